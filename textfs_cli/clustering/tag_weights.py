"""Paper 4's term frequency: a word counts for more in a title, a heading or bold type."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from textfs_cli.core.corpus import ALL_PARTS, Corpus
from textfs_cli.core.document import LAYERS, PARTS, TAGS
from textfs_cli.core.parallel import Workers
from textfs_cli.text.counting import count_terms


class TagWeights(NamedTuple):
    """What one occurrence counts for, where plain text counts 1: by tag in web pages, else by layer."""

    tags: Mapping[str, float]
    layers: Mapping[int, float]


DEFAULT_WEIGHTS = TagWeights(
    {"title": 4, "h1": 3, "h2": 3, "h3": 3, "b": 2, "strong": 2, "u": 2, "i": 2, "meta": 2, "big": 2},
    {1: 2, 2: 1.5, 3: 1, 4: 1},
)


def weighted_counts(corpus: Corpus, weights: TagWeights, workers: Workers | None = None) -> csr_array:
    """TF(t, d) = count in plain text + Σ weight × count in the tag or layer: (documents, terms)."""
    filled = corpus.spans[:, :, 1] > corpus.spans[:, :, 0]
    is_page = filled[:, len(PARTS) :].any(axis=1)
    # All text is counted once, so a tag or layer adds what it weighs beyond that. <meta> is in no text.
    extras = {f"<{tag}>": (weights.tags[tag] - (tag != "meta")) * is_page for tag in TAGS}
    layered = {part: (weights.layers[layer] - 1) * ~is_page for layer in LAYERS for part in LAYERS[layer]}
    added = csr_array((len(corpus), len(corpus.terms)), dtype=np.float32)
    for part, extra in (extras | layered).items():
        if np.any(extra * filled[:, ALL_PARTS.index(part)]):
            added += diags_array(extra.astype(np.float32)) @ count_terms(corpus, [part], workers=workers)
    added.sort_indices()
    counts = count_terms(corpus, list(layered), workers=workers) + added
    counts.data[counts.data < 1e-4] = 0  # under a weight of 0, nested tags take a word away twice
    counts.eliminate_zeros()
    return counts
