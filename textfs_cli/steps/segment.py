"""`textfs segment`: a corpus as a file that loads fast."""

from pathlib import Path

from textfs_cli.core.messages import counted, log
from textfs_cli.loading.corpora import load_segmented
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.store.commands import File, writes
from textfs_cli.store.segmented import SUFFIXES, check_name, write_segmented


@writes(target=File(*SUFFIXES))
def segment(source: Path, target: Path, options: CorpusOptions, keep_stop_words: bool = False) -> None:
    check_name(target)
    (corpus,) = load_segmented([source], options)
    write_segmented(target, corpus, keep_stop_words, encoding=options.encoding)
    log.info("Wrote %s to %s", counted(len(corpus), "document"), target)
