"""`extract` and `cluster`: what a corpus holds."""

from pathlib import Path
from typing import Any

import pandas as pd

from textfs_cli.api.arguments import Documents, File, corpus_options, given_options, load_one, one_of, whole
from textfs_cli.api.features import remember_provenance
from textfs_cli.api.frames import Tables, annotate, to_frame
from textfs_cli.clustering.methods import CLUSTERERS, DEFAULT_CLUSTERER
from textfs_cli.clustering.tag_weights import DEFAULT_WEIGHTS
from textfs_cli.core.methods import settle_options
from textfs_cli.ingest.tag_weights import read_tag_weights
from textfs_cli.keywords import METHODS
from textfs_cli.keywords.bursts import Burst
from textfs_cli.keywords.literature import COUNTS
from textfs_cli.steps import cluster as clustering
from textfs_cli.steps import extract as extraction
from textfs_cli.steps.evaluate.keywords import papers_of


def documents(corpus: Documents) -> pd.DataFrame:
    """`extract`'s documents.csv alone: what was read of each document, or why it was skipped."""
    loaded = load_one(corpus, corpus_options({}))
    return to_frame((extraction.DOCUMENT_COLUMNS, map(extraction.document_row, loaded.listing)), loaded)


def extract(
    corpus: Documents,
    top: int | None = None,
    *,
    method: str = "ranker",
    hide_keywords: bool = False,
    count: str = "authors",
    min_weight: int | None = None,
    jobs: int | None = None,
) -> Tables:
    """`textfs extract`: the tables documents, keywords, features, terms, cooccurrence, trends and bursts."""
    options, top, min_weight = corpus_options(locals()), whole("top", top), whole("min_weight", min_weight)
    method, count = one_of(METHODS, method, "method"), one_of(COUNTS, count, "count")
    loaded = load_one(corpus, options)
    found = extraction.analyse(loaded, method, top, hide_keywords, count, min_weight, options.workers)
    tables = Tables.of(extraction.tables(found) | {"bursts": (Burst._fields, found.review.bursts)}, loaded)
    remember_provenance(tables.features, found.provenance)
    annotate(tables.keywords, {"hidden": bool(hide_keywords), "papers": papers_of(loaded.listing)})
    return tables


def cluster(
    corpus: Documents,
    k: int | None = None,
    *,
    method: str = DEFAULT_CLUSTERER,
    tag_weights: File | None = None,
    jobs: int | None = None,
    **options: Any,
) -> Tables:
    """`textfs cluster`: the tables assignments and clusters. `options` are the method's own, and `seed`."""
    reading, k = corpus_options({"jobs": jobs}), whole("k", k)
    settings = settle_options(CLUSTERERS, method, "clustering method", given_options(options))
    weights = read_tag_weights(Path(tag_weights)) if tag_weights else DEFAULT_WEIGHTS
    loaded = load_one(corpus, reading)
    found = clustering.find_clusters(loaded, method, k, weights, reading.workers, **settings)
    return Tables.of(clustering.tables(found), loaded)
