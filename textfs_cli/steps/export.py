"""`textfs export`: the vectors that `classify` learns from, for other programs."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import look_up
from textfs_cli.core.messages import counted, log
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.corpora import labelled
from textfs_cli.loading.feature_lists import read_feature_files
from textfs_cli.loading.leaks import seen_in_training
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.loading.training_sets import Counted, count_training, load_for_features, without_guesses
from textfs_cli.store.atomic import output, withdraw
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.matrix_files import FORMATS, Matrix
from textfs_cli.store.own_outputs import Standing, standing
from textfs_cli.vectors.counts import HEAD, OPENING, WHOLE
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING, Weighting, fit_weighting

COLUMNS = ("column", "term", "view", "weight")
ROWS = ("set", "row", "doc", "label", "class", "seen_in_training", "copy_of", "key", "title")
_STRETCHES = {WHOLE: "text", HEAD: "head", OPENING: "opening"}


@writes(folder=Folder("columns.csv", "rows.csv"))
def export(
    train_path: Path,
    test_path: Path | None,
    folder: Path,
    options: CorpusOptions,
    format: str,
    features: Sequence[Path] = (),
    weighting: str | None = None,
) -> None:
    write_matrix, workers = look_up(FORMATS, format, "format"), options.workers
    files = read_feature_files(features, options.encoding)
    training, *tests = load_for_features([train_path, *filter(None, [test_path])], options, files)
    training = labelled(training, "export")
    tests = list(map(without_guesses, tests))  # another program would score itself against them
    counts, origin = count_training(training, tests[0] if tests else None, files, None, workers)
    weights = fit_weighting(counts, weighting or DEFAULT_WEIGHTING)
    columns = _columns(weights, training, origin.written)
    write_csv(folder / "columns.csv", COLUMNS, ((at, *column) for at, column in enumerate(columns, 1)))

    sets = {"train": Counted(training, counts)}
    if tests:
        sets["test"] = Counted.of(tests[0], origin.written, workers)
    # A label that only the test set has comes last, so that it changes no other's number.
    labels = sorted(set(training.labels.tolist()))
    labels += sorted({e.label for test in tests for e in test.listing if not e.excluded} - {"", *labels})
    numbers = {label: number for number, label in enumerate(["", *labels])}
    names = [term if view == "text" else f"{view}:{term}" for term, view, _ in columns]
    rows: list[tuple[object, ...]] = []
    for name, (corpus, _) in sets.items():
        vectors = _vectors(weights, sets[name], workers)
        classes = [numbers[entry.label] for entry in corpus.listing if not entry.excluded]
        with output(folder / f"{name}.{format}") as file:
            write_matrix(file, Matrix(name, vectors, names, classes, labels))
        seen = seen_in_training(origin.all_documents, corpus) if name == "test" else [False] * len(corpus)
        rows += _rows(name, corpus, numbers, seen)
        if empty := int((np.diff(vectors.indptr) == 0).sum()):
            log.warning(
                "%s.%s has an empty row for %s with no known term", name, format, counted(empty, "document")
            )
        if copies := sum(seen):
            log.warning("Marked %s as seen_in_training in rows.csv", counted(copies, "test document"))
    write_csv(folder / "rows.csv", ROWS, rows)
    _clear_earlier_run(folder, format, bool(tests))
    log.info("Wrote %s by %s to %s", counted(len(rows), "row"), counted(len(columns), "column"), folder)


def _columns(
    weights: Weighting, training: Corpus, written: Mapping[str, str]
) -> list[tuple[str, str, float]]:
    """Each column's term or character, its view and its weight."""
    keys = weights.keys
    spelt = [written[key] for key in keys] if written else training.written(training.find_terms(keys))
    views = [_STRETCHES[view.block] + ("-characters" if view.by_character else "") for view in weights.views]
    owners = (views[owner] for owner in weights.owners.tolist())
    return list(zip(weights.column_names(spelt), owners, weights.weights.tolist(), strict=True))


def _vectors(weights: Weighting, documents: Counted, workers: Workers) -> csr_array:
    """With an empty row for each skipped document, so that rows are those of `classify`'s predictions."""
    corpus, counts = documents
    vectors = vstack(list(workers.threads(weights.vectoriser(counts.keys), counts.batches())), "csr")
    vectors.sort_indices()
    read_before = np.cumsum([0, *(not entry.skipped for entry in corpus.listing if not entry.excluded)])
    shape = len(read_before) - 1, vectors.shape[1]
    return csr_array((vectors.data, vectors.indices, vectors.indptr[read_before]), shape)


def _rows(
    name: str, corpus: Corpus, numbers: Mapping[str, int], seen: Sequence[bool]
) -> Iterator[tuple[object, ...]]:
    marks = zip(seen, (corpus.entries[row].id for row in corpus.originals.tolist()), strict=True)
    for row, entry in enumerate((entry for entry in corpus.listing if not entry.excluded), 1):
        is_seen, first = (False, entry.id) if entry.skipped else next(marks)
        copy_of = first if first != entry.id else ""
        yield (
            name,
            row,
            entry.id,
            entry.label,
            numbers[entry.label],
            int(is_seen),
            copy_of,
            entry.key,
            entry.title,
        )


def _clear_earlier_run(folder: Path, format: str, has_test: bool) -> None:
    """Its test set would pass for this one's, with other columns. Its other formats are still a pair."""
    test = folder / f"test.{format}"
    if not has_test and test.is_file() and standing(test) is not Standing.FOREIGN:
        log.warning("Removed %s, which belonged to an earlier training set", test)
        withdraw(test)
    for other in FORMATS:
        if other != format and (path := folder / f"train.{other}").exists():
            log.warning(
                "%s is from an earlier run, which columns.csv and rows.csv may no longer describe", path
            )
