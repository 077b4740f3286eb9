"""`textfs select`: a corpus's best terms, as a table."""

from pathlib import Path
from typing import Any, NamedTuple

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.corpora import labelled, load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.selection.selectors import DEFAULT_SELECTOR, SELECTORS, select_terms
from textfs_cli.store.commands import File, writes
from textfs_cli.store.provenance import Provenance, write_fitted_csv

COLUMNS = ("rank", "term", "score", "label")


class FeatureTable(NamedTuple):
    columns: list[str]
    rows: list[tuple[object, ...]]
    provenance: Provenance


@writes(target=File(".csv"))
def select(
    source: Path,
    target: Path,
    options: CorpusOptions,
    method: str = DEFAULT_SELECTOR,
    top: int | None = None,
    **method_options: Any,
) -> None:
    settings = settle_options(SELECTORS, method, "selector", method_options)
    columns, rows, provenance = feature_table(
        load_corpus(source, options), method, top, options.workers, settings
    )
    write_fitted_csv(target, columns, rows, provenance)
    fewer = f", all that it has of the {top:,} asked for" if top and len(rows) < top else ""
    log.info("Wrote %s chosen by %s to %s%s", counted(len(rows), "term"), method, target, fewer)


def feature_table(
    corpus: Corpus, method: str, top: int | None, workers: Workers, settings: dict[str, Any]
) -> FeatureTable:
    if SELECTORS[method].needs_labels:
        corpus = labelled(corpus, f"the selector {method}")
    _, terms, scores, labels, layers = select_terms(corpus, method, top, workers=workers, **settings)
    columns = dict(zip(COLUMNS, (range(1, len(terms) + 1), terms, scores, labels), strict=True))
    if layers is not None:
        columns["layer"] = layers
    rows = list(zip(*columns.values(), strict=True))
    return FeatureTable(list(columns), rows, Provenance.of(corpus, method=method, top=top, **settings))
