"""What the ranker is told of each Chinese word from jieba's dictionary: its tag, and how common it is."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.text.dictionary import dictionary


def look_up_words(words: pa.Array, tags: Sequence[str]) -> NDArray[np.intp]:
    """(2, words): each one's count, and its tag's place in `tags`. Both are 0 where unknown."""
    entries, counts, entry_tags = dictionary()
    distinct = words.dictionary_encode()
    rows, found = _matches(entries, distinct.dictionary)
    known_tags, tag_numbers = _matches(entry_tags.take(number_array(rows)), string_array(tags))
    listed = np.zeros((2, len(distinct.dictionary)), np.intp)
    listed[0, found] = to_numpy(counts)[rows]
    listed[1, found[known_tags]] = tag_numbers
    return listed[:, to_numpy(distinct.indices)]


def _matches(strings: pa.Array, others: pa.Array) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """The places of equal strings in the two arrays."""
    places = pc.index_in(strings, others)
    return to_numpy(pc.indices_nonzero(places.is_valid())), to_numpy(places.drop_null())
