"""jieba's dictionary, as a table of Chinese words."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from textfs_cli.core.arrow import number_array, to_numpy
from textfs_cli.text.pool import Mask, matching


@cache
def dictionary() -> list[pa.Array]:
    """The words, their counts and their tags."""
    package = find_spec("jieba")  # found but not imported, which is slow
    assert package and package.origin
    table = csv.read_csv(
        Path(package.origin).with_name("dict.txt"),
        csv.ReadOptions(column_names=["word", "count", "tag"], use_threads=False),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        csv.ConvertOptions(column_types={"word": "string", "count": "int64", "tag": "string"}),
    )
    return [column.combine_chunks() for column in table.columns]


def tagged(strings: pa.Array, asked: NDArray[np.int32], *patterns: str) -> list[Mask]:
    """For each pattern, the `strings` whose tag it matches. Only those numbered in `asked` are looked up.

    A word that the dictionary lacks has the empty tag.
    """
    masks = [np.full(len(strings), bool(re.fullmatch(pattern, ""))) for pattern in patterns]
    if len(asked := np.unique(asked)):
        entries, _, tags = dictionary()
        places = pc.index_in(entries, strings.take(number_array(asked)))
        found, tags = asked[to_numpy(places.drop_null())], tags.filter(places.is_valid())
        for mask, pattern in zip(masks, patterns, strict=True):
            mask[found] = matching(tags, f"^(?:{pattern})$")
    return masks
