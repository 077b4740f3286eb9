"""`textfs split`: a labelled corpus as a training and a test set."""

from pathlib import Path
from typing import TypeVar

from textfs_cli.core.corpus import Segmented
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.loading.classes import refuse_several_labels
from textfs_cli.loading.corpora import load_segmented, without_unlabelled
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.metrics.folds import held_out
from textfs_cli.store.commands import File, writes
from textfs_cli.store.segmented import SUFFIXES, check_name, write_segmented

C = TypeVar("C", bound=Segmented)


@writes(train=File(*SUFFIXES), test=File(*SUFFIXES))
def split(
    source: Path, train: Path, test: Path, options: CorpusOptions, test_share: float, seed: int
) -> None:
    check_name(train)
    check_name(test)
    (corpus,) = load_segmented([source], options)
    training, tested = divide(corpus, test_share, seed)
    for target, side, part in ((train, "train", training), (test, "test", tested)):
        write_segmented(target, part, False, split=side, test_share=test_share, seed=seed)
    log.info("Wrote %s to %s and %s to %s", counted(len(training), "document"), train, len(tested), test)


def divide(corpus: C, test_share: float, seed: int) -> tuple[C, C]:
    """The training set and the test set."""
    source = corpus.name
    refuse_several_labels(corpus)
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
    return corpus.subset(~in_test), corpus.subset(in_test)
