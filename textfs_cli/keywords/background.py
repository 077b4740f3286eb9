"""What the ranker is told of each Chinese word from jieba's dictionary: its tag, and how common it is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.text.dictionary import dictionary

# The ranker has a vector for each word that the dictionary counts this often.
_COMMON = 200
COMMON_WORDS = 25_000


class Listed(NamedTuple):
    """For each word: its count, its tag, and its number among the common words. All are 0 where unknown."""

    uses: NDArray[np.int64]
    tag: NDArray[np.intp]
    common: NDArray[np.intp]


def look_up_words(words: pa.Array, tags: Sequence[str]) -> Listed:
    """`words` must be distinct. A tag is given by its place in `tags`."""
    entries, counts, entry_tags = dictionary()
    rows, found = _matches(entries, words)
    known_tags, tag_numbers = _matches(entry_tags.take(number_array(rows)), string_array(tags))
    is_common = to_numpy(counts) >= _COMMON
    listed = Listed(*np.zeros((3, len(words)), np.intp))
    listed.uses[found] = to_numpy(counts)[rows]
    listed.tag[found[known_tags]] = tag_numbers
    listed.common[found] = (is_common.cumsum() * is_common)[rows] % COMMON_WORDS
    return listed


def _matches(strings: pa.Array, others: pa.Array) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """The places of equal strings in the two arrays."""
    places = pc.index_in(strings, others)
    return to_numpy(pc.indices_nonzero(places.is_valid())), to_numpy(places.drop_null())
