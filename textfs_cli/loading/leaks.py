"""The guard against scoring features or a projection on the documents that they were fitted on."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path, PurePosixPath

from textfs_cli.core.corpus import Segmented
from textfs_cli.core.errors import InputError
from textfs_cli.core.identity import Identity
from textfs_cli.core.messages import counted
from textfs_cli.loading.duplicates import paper_numbers

# A fitted file's documents: each one's `Identity` as text, by id.
Fitted = Mapping[str, str]


def refuse_leak(path: Path, fitted: Fitted, training: Fitted, test: Segmented) -> None:
    if leaked := count_leak(fitted, training, test):
        raise InputError(
            f"{path} was fitted on {counted(leaked, 'document')} of the test corpus {test.name}, "
            "which would inflate the scores; make it again from the training corpus alone"
        )


def count_leak(fitted: Fitted, training: Fitted, test: Segmented) -> int:
    """How many test documents a file was fitted on, or 0 if they are only duplicates of a few of its own.

    Real test sets hold such duplicates, so they are marked and not refused.
    """
    fitted_papers, training_papers, test_papers = _papers(
        _recognised(fitted, test, training), _recognised(training, test), map(Identity.of, test.entries)
    )
    seen, tested = set(fitted_papers), set(test_papers)
    by_id = dict(zip(fitted, fitted_papers, strict=True))
    under_same_id = {
        paper for entry, paper in zip(test.entries, test_papers, strict=True) if by_id.get(entry.id) == paper
    }
    untrained = tested - set(training_papers)
    # Fitted on papers/, and tested on papers/ with a few more added.
    is_whole = tested >= seen and 2 * len(seen) > len(tested)
    # Fitted on papers/, and tested on some of its files, or on most of them under other names.
    is_part = under_same_id == tested or (tested <= seen and 2 * len(tested) > len(seen))
    # Fitted on papers/, which was only then split into a training and a test set.
    is_held_out = bool(under_same_id & untrained) or 2 * len(untrained & seen) > len(untrained)
    return sum(paper in seen for paper in test_papers) if is_whole or is_part or is_held_out else 0


def seen_in_training(fitted: Iterable[Fitted], test: Segmented) -> list[bool]:
    """For each test document, whether a record of the same paper is among any of `fitted`."""
    known = [record for documents in fitted for record in _recognised(documents, test)]
    seen, tested = _papers(known, map(Identity.of, test.entries))
    return list(map(set(seen).__contains__, tested))


def _papers(*groups: Iterable[Identity]) -> list[list[int]]:
    lists = list(map(list, groups))
    numbers = iter(paper_numbers([record for records in lists for record in records]))
    return [list(islice(numbers, len(records))) for records in lists]


def _recognised(fitted: Fitted, test: Segmented, training: Fitted | None = None) -> list[Identity]:
    """The fitted documents, with the test corpus's identity for each whose text has only been read otherwise.

    A correction changes the text but not the key. 0.1.0 stored no keys, and read some texts differently; so
    its ids count where other ids show that this is the same corpus, and where they name a PDF.
    """
    records = {id: Identity.from_text(text) for id, text in fitted.items()}
    namesakes = {entry.id: entry for entry in test.entries if entry.id in records}
    unchanged = sum(records[id].fingerprint == entry.fingerprint for id, entry in namesakes.items())
    for id, entry in namesakes.items():
        if records[id].key:
            is_same = records[id].key == entry.key
        else:
            path = PurePosixPath(id)
            names_pdf = (
                path.suffix.lower() == ".pdf" and not path.stem.isdigit() and id not in (training or ())
            )
            is_same = names_pdf or 10 * unchanged > len(namesakes)
        if is_same:
            records[id] = Identity.of(entry)
    return list(records.values())
