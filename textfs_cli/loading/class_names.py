"""`--classes`: each class's name and words stand in for a labelled document."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from textfs_cli.core.corpus import Segmented
from textfs_cli.core.document import Document
from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.text.batches import catalogue, pool_batches, segment_batch
from textfs_cli.text.lexicon import with_terms
from textfs_cli.text.normalise import normalise
from textfs_cli.vectors.counts import Counts, count, joined


def with_class_names(
    classes: Mapping[str, Sequence[str]], documents: Counts, tokeniser: Tokeniser, workers: Workers
) -> Counts:
    """A labelled document for each class, and then `documents` without any labels that they have."""
    names = [
        Document(id=name, label=name, keywords=tuple(map(normalise, (name, *words))))
        for name, words in classes.items()
    ]
    tokens = pool_batches([segment_batch(names, tokeniser)], workers)
    (corpus,) = with_terms([Segmented("the classes", catalogue(names), *tokens, tokeniser)])
    return joined(count(corpus, workers=workers), replace(documents, labels=np.full(len(documents), "")))
