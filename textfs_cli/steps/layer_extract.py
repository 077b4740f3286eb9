"""`textfs layer-extract`: each paper's terms of levels 1 to 3, or the text of its layers, as a table."""

from pathlib import Path

import numpy as np
from scipy.sparse import hstack

from textfs_cli.clustering.entropy_kmeans import BETA
from textfs_cli.core.document import LAYERS
from textfs_cli.core.messages import counted, log
from textfs_cli.loading.corpora import load_corpus, load_segmented
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.selection.layer_terms import layer_terms
from textfs_cli.store.commands import File, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.provenance import Provenance, write_fitted_csv

COLUMNS = ("doc", "label", "layer", "term", "score")
TEXT_COLUMNS = ("doc", "label", "layer", "part", "text")


@writes(target=File(".csv"))
def layer_extract(
    source: Path,
    target: Path,
    options: CorpusOptions,
    *,
    seeding: str = "terms",
    beta: float = BETA,
    seed: int = 0,
) -> None:
    corpus = load_corpus(source, options)
    levels = layer_terms(corpus, seeding=seeding, beta=beta, seed=seed, workers=options.workers)
    cells = hstack(levels, format="coo")
    layers, columns = np.divmod(cells.col, max(len(corpus.terms), 1))
    distinct, places = np.unique(columns, return_inverse=True)
    names = corpus.written(distinct)
    order = np.lexsort((columns, -cells.data, layers, cells.row))
    fields = (field[order].tolist() for field in (cells.row, layers + 1, places, cells.data))
    rows = (
        (*corpus.entries[row][:2], layer, names[place], score)
        for row, layer, place, score in zip(*fields, strict=True)
    )
    provenance = Provenance.of(corpus, command="layer-extract", seeding=seeding, beta=beta, seed=seed)
    write_fitted_csv(target, COLUMNS, rows, provenance)
    log.info(
        "Wrote %s to %s: %s, %s and %s rows for layers 1, 2 and 3",
        counted(len(distinct), "distinct term"),
        target,
        *(f"{level.nnz:,}" for level in levels),
    )


@writes(target=File(".csv"))
def layer_text(source: Path, target: Path, options: CorpusOptions) -> None:
    """A row for each paragraph, since a whole body would not fit in a spreadsheet's cell."""
    (corpus,) = load_segmented([source], options)
    rows = (
        (entry.id, entry.written_label, layer, part, paragraph)
        for row, entry in enumerate(corpus.entries)
        for layer, parts in LAYERS.items()
        for part in parts
        for paragraph in corpus.text(row, part).split("\n")
        if paragraph.strip()
    )
    write_csv(target, TEXT_COLUMNS, rows)
    log.info("Wrote the layers of %s to %s", counted(len(corpus), "document"), target)
