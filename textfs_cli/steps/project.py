"""`textfs project`: fit a projection, for `classify` to use."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.loading.corpora import labelled, load_corpus
from textfs_cli.loading.feature_lists import count_features, read_feature_files
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.store.commands import File, writes
from textfs_cli.store.projection_file import Origin, write_projection
from textfs_cli.store.provenance import Provenance
from textfs_cli.vectors.projections import PROJECTIONS
from textfs_cli.vectors.space import DEFAULT_PROJECTION, fit_projection
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING


@writes(target=File(".npz"))
def project(
    source: Path,
    target: Path,
    options: CorpusOptions,
    features: Sequence[Path] = (),
    method: str = DEFAULT_PROJECTION,
    dims: int | None = None,
    weighting: str = DEFAULT_WEIGHTING,
    **method_options: Any,
) -> None:
    settings = settle_options(PROJECTIONS, method, "projection", method_options)
    files = read_feature_files(features, options.encoding)
    corpus = load_corpus(source, options)
    if PROJECTIONS[method].needs_labels:
        corpus = labelled(corpus, f"the projection {method}")
    counts, written = count_features(files, corpus, options.workers)
    space = fit_projection(counts, method, dims, weighting, **settings)
    assert space.projection
    dims = len(space.projection.offset)
    provenance = Provenance.of(corpus, method=method, dims=dims, weighting=weighting, **settings)
    earlier = [dict(file.provenance.documents) for file in files if file.provenance]
    write_projection(target, space, Origin(provenance, written, earlier))
    shape = f"{counted(space.weighting.term_count, 'term')} onto {counted(dims, 'dimension')}"
    log.info("Wrote the %s projection of %s to %s", method, shape, target)
