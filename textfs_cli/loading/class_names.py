"""`--classes`: each class's name and words stand in for a labelled document."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from textfs_cli.core.corpus import Segmented
from textfs_cli.core.document import Document
from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.text.batches import catalogue, pool_batches, segment_batch
from textfs_cli.text.lexicon import with_terms
from textfs_cli.text.lines import HAN
from textfs_cli.text.normalise import normalise
from textfs_cli.vectors.counts import Counts, count, joined

_LONGEST_WORD = 8


def with_class_names(
    classes: Mapping[str, Sequence[str]], documents: Counts, tokeniser: Tokeniser, workers: Workers
) -> Counts:
    """A labelled document for each class, and then `documents` without any labels that they have."""
    known = set(documents.keys)
    names = []
    for name, words in classes.items():
        given = list(map(normalise, (name, *words)))
        inner = [part for word in given for part in _inner_words(word) if part in known]
        names.append(Document(id=name, label=name, keywords=(*given, *inner)))
    tokens = pool_batches([segment_batch(names, tokeniser)], workers)
    (corpus,) = with_terms([Segmented("the classes", catalogue(names), *tokens, tokeniser)])
    return joined(count(corpus, workers=workers), replace(documents, labels=np.full(len(documents), "")))


def _inner_words(name: str) -> list[str]:
    """The stretches of a Chinese name that may be words, since the segmenter keeps a long name whole.

    >>> _inner_words("口腔医学")
    ['口腔', '腔医', '医学', '口腔医', '腔医学']
    """
    sizes = range(2, min(len(name), _LONGEST_WORD + 1))
    return [part for size in sizes for part in re.findall(f"(?=([{HAN}]{{{size}}}))", name)]
