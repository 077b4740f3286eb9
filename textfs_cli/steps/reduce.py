"""`textfs reduce`: a rough-set reduct of a corpus's terms or of a decision table's attributes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.paths import require_existing
from textfs_cli.ingest.tables.decision_tables import holds_decision_table, read_decision_table
from textfs_cli.loading.corpora import labelled, load_corpus
from textfs_cli.loading.feature_lists import FeatureFile, count_features, read_feature_files
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.selection.reduct import reduce_attributes, reduce_terms
from textfs_cli.steps.select import COLUMNS
from textfs_cli.store.commands import File, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.provenance import Provenance, write_fitted_csv


@writes(target=File(".csv"))
def reduce(
    source: Path,
    target: Path,
    options: CorpusOptions,
    features: Sequence[Path] = (),
    top: int | None = None,
    *,
    candidates: int | None = None,
    min_count: int | None = None,
    threshold: float | None = None,
) -> None:
    require_existing(source)
    if options.kind == "baskets":
        raise OptionError("baskets have no decision to reduce for; use --as table or --as corpus")
    files = read_feature_files(features, options.encoding)
    settings = {"candidates": candidates, "min_count": min_count, "threshold": threshold}
    reading = ReadOptions(options.encoding, columns=options.columns)
    if options.kind == "table" or (not options.kind and holds_decision_table(source, reading)):
        if given := [name for name, value in settings.items() if value is not None]:
            raise OptionError(
                f"--{given[0].replace('_', '-')} is for a corpus, and {source} is a decision table"
            )
        written = _reduce_table(source, target, options.encoding, files, top)
    else:
        written = _reduce_corpus(source, target, options, files, top, settings)
    log.info("Wrote %s to %s", written, target)


def _reduce_corpus(
    source: Path,
    target: Path,
    options: CorpusOptions,
    files: Sequence[FeatureFile],
    top: int | None,
    settings: dict[str, Any],
) -> str:
    corpus = labelled(load_corpus(source, options), "a reduct")
    counts, listed = count_features(files, corpus, options.workers)
    if files and not settings["candidates"]:
        settings = settings | {"candidates": len(counts.keys)}
    labels, classes = np.unique(corpus.labels, return_inverse=True)
    columns, scores, indicated, _ = reduce_terms(counts.matrix(), classes, top, **settings)
    terms = [listed[counts.keys[column]] for column in columns] if files else corpus.written(columns)
    rows = zip(range(1, len(terms) + 1), terms, scores, np.append(labels, "")[indicated], strict=True)
    provenance = Provenance.of(corpus, method="reduct", top=top, **settings)
    # The result also depends on whatever the feature lists were fitted on.
    documents = dict(provenance.documents)
    for file in files:
        for id, identity in file.provenance.documents.items() if file.provenance else ():
            if documents.setdefault(id, identity) != identity:
                documents[f"{file.path.name}:{id}"] = identity
    write_fitted_csv(target, COLUMNS, rows, replace(provenance, documents=documents))
    return counted(len(terms), "term")


def _reduce_table(
    source: Path, target: Path, encoding: str | None, files: Sequence[FeatureFile], top: int | None
) -> str:
    names, values, decision, decisions = read_decision_table(source, encoding)
    log.info(
        "Read %s with %s and %s of %s from %s",
        counted(len(values), "row"),
        counted(len(names), "attribute"),
        counted(int(decisions.max()) + 1, "value"),
        decision,
        source,
    )
    if not decisions.any():
        raise InputError(f"{source}: the decision {decision} has only one value; put the decision last")
    if files:
        wanted = {entry.casefold() for file in files for entry in file.entries}
        places = [place for place, name in enumerate(names) if name.casefold() in wanted]
        if not places:
            raise InputError(f"no entry of --features names a column of {source}; check the list")
        log.info("Matched %s of %s", len(places), counted(len(wanted), "feature"))
        names, values = [names[place] for place in places], values[:, places]
    columns, scores, *_ = reduce_attributes(values, decisions, top)
    for column in columns:
        if values[:, column].max() >= max(10, len(values) // 2):
            log.warning(
                "%s has a different value in most rows; delete it if it is an id, or group it into ranges",
                names[column],
            )
    rows = zip(range(1, len(columns) + 1), (names[column] for column in columns), scores, strict=True)
    write_csv(target, COLUMNS[:3], rows)
    return counted(len(columns), "attribute")
