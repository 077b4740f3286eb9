"""`textfs segment` and `textfs split`: a corpus, or two halves of one, as files that load fast."""

from pathlib import Path

import numpy as np

from textfs_cli.core.corpus import Corpus, Segmented
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.loading.corpora import load_segmented, without_unlabelled
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.metrics.folds import held_out
from textfs_cli.steps.targets import refuse_overwriting
from textfs_cli.store.atomic import is_stream, output, together
from textfs_cli.store.corpus_file import write_corpus
from textfs_cli.store.provenance import Provenance, write_sidecar
from textfs_cli.text.lexicon import with_terms


def segment(source: Path, target: Path, options: CorpusOptions, keep_stop_words: bool = False) -> None:
    _check_targets(source, options, target)
    (corpus,) = load_segmented([source], options)
    _write(target, corpus, keep_stop_words, encoding=options.encoding)
    log.info("Wrote %s to %s", counted(len(corpus), "document"), target)


def split(
    source: Path, train: Path, test: Path, options: CorpusOptions, test_share: float, seed: int
) -> None:
    _check_targets(source, options, train, test)
    (corpus,) = load_segmented([source], options)
    if (corpus.labels == "").all():
        raise InputError(f"{source} has no labels; use a subfolder per class, or give them with --metadata")
    corpus = without_unlabelled(corpus)
    in_test = held_out(corpus, test_share, seed)
    if not in_test.any():
        raise InputError(
            f"{source} has no class with two different documents, so it cannot be split; add more"
        )
    if untested := sorted(set(corpus.labels.tolist()) - set(corpus.labels[in_test].tolist())):
        log.warning("Too small to test, so only in the training set: %s", ", ".join(untested))
    with together():
        for target, side, rows in ((train, "train", ~in_test), (test, "test", in_test)):
            _write(target, corpus.subset(rows), False, split=side, test_share=test_share, seed=seed)
    log.info(
        "Wrote %s to %s and %s to %s", counted(int((~in_test).sum()), "document"), train, in_test.sum(), test
    )


def _check_targets(source: Path, options: CorpusOptions, *targets: Path) -> None:
    for target in targets:
        if not is_stream(target) and target.suffix.lower() not in (".parquet", ".txt"):
            raise OptionError(f"cannot tell the format of {target}; end its name in .parquet or .txt")
    refuse_overwriting([source, *options.files], targets)


def _write(target: Path, corpus: Segmented, keep_stop_words: bool, **settings: object) -> None:
    if target.suffix.lower() == ".parquet":
        write_corpus(target, corpus, settings)
        return
    with together():
        write_sidecar(target, Provenance({}, corpus.tokeniser, settings), "tokens")
        _write_token_lines(target, with_terms([corpus])[0], keep_stop_words)


def _write_token_lines(target: Path, corpus: Corpus, keep_stop_words: bool) -> None:
    names = (
        corpus.preferred.get(key, form) for form, key in zip(corpus.forms, corpus.form_keys, strict=True)
    )
    words = np.array(["_".join(name.split()) for name in names], dtype=object)
    shown = words != "" if keep_stop_words else corpus.term_of_form >= 0
    with output(target) as file:
        for chunk in corpus.chunks():
            documents = np.split(chunk.tokens, chunk.lengths.sum(axis=1).cumsum()[:-1])
            for row, tokens in zip(chunk.rows, documents, strict=True):
                cells = (*corpus.entries[row][:2], " ".join(words[tokens[shown[tokens]]].tolist()))
                file.write(("\t".join(map(_one_cell, cells)) + "\n").encode())


def _one_cell(text: str) -> str:
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")
