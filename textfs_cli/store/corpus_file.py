"""The Parquet file of a segmented corpus: a row per document, skipped ones too."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.core.corpus import ALL_PARTS, Entry, Segmented
from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.store.atomic import output
from textfs_cli.store.versions import check_header, damaged, header
from textfs_cli.text.batches import Batch

_GROUP_TOKENS = 4_000_000
_SCHEMA = pa.schema(
    [
        *((name, pa.list_(pa.string()) if name == "keywords" else pa.string()) for name in Entry._fields),
        ("part_lengths", pa.list_(pa.int32())),
        ("tokens", pa.list_(pa.dictionary(pa.int32(), pa.string()))),
    ]
)


def _lists(lengths: Any, values: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(number_array(np.cumsum([0, *lengths], dtype=np.int32)), values)


def _row_groups(corpus: Segmented) -> Iterator[pa.Table]:
    forms = string_array(corpus.forms)
    # Each group ends just before the next group's first document, so it takes the skipped ones between.
    places = [place for place, entry in enumerate(corpus.listing) if not entry.skipped]
    edges = [0, *places[1:], len(corpus.listing)]
    for chunk in corpus.chunks(ALL_PARTS, _GROUP_TOKENS, most_rows=100_000):
        entries = corpus.listing[edges[chunk.rows.start] : edges[chunk.rows.stop]]
        was_read = np.array([not entry.skipped for entry in entries])
        totals = np.zeros(len(entries), np.int64)
        totals[was_read] = chunk.lengths.sum(axis=1)
        encoded = number_array(chunk.tokens).dictionary_encode()
        tokens = pa.DictionaryArray.from_arrays(encoded.indices, forms.take(encoded.dictionary))
        columns = [
            _lists(map(len, values), string_array([word for words in values for word in words]))
            if name == "keywords"
            else string_array(values)
            for name, values in zip(Entry._fields, zip(*entries, strict=True), strict=True)
        ]
        lengths = _lists(was_read * len(ALL_PARTS), number_array(chunk.lengths.astype(np.int32).ravel()))
        yield pa.Table.from_arrays([*columns, lengths, _lists(totals, tokens)], schema=_SCHEMA)


def write_corpus(path: Path, corpus: Segmented, options: Mapping[str, Any]) -> None:
    about = header("corpus", tokeniser=corpus.tokeniser.to_json(), options=options, parts=ALL_PARTS)
    with (
        output(path) as file,
        pq.ParquetWriter(
            file,
            _SCHEMA.with_metadata({"textfs": json.dumps(about)}),
            compression="zstd",
            dictionary_pagesize_limit=1 << 30,  # the tokens must stay numbers, to be read back as numbers
            write_statistics=False,
            write_page_checksum=True,
        ) as writer,
    ):
        for group in _row_groups(corpus):
            writer.write_table(group)


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    with path.open("rb") as file:
        try:
            yield pq.ParquetFile(file, page_checksum_verification=True)
        except (pa.ArrowException, OSError, KeyError, json.JSONDecodeError) as error:
            raise damaged(path, "corpus") from error


def read_tokeniser(path: Path) -> Tokeniser:
    with _opened(path) as file:
        about = check_header(path, json.loads((file.schema_arrow.metadata or {})[b"textfs"]), "corpus")
        return Tokeniser.from_json(about["tokeniser"])


def read_corpus(path: Path, workers: Workers) -> Iterator[tuple[list[Entry], Batch]]:
    def read_group(number: int) -> tuple[list[Entry], Batch]:
        with _opened(path) as file:
            group = file.read_row_group(number, use_threads=False).combine_chunks()
        columns = {name: group[name].to_pylist() for name in Entry._fields}
        columns["keywords"] = list(map(tuple, columns["keywords"]))
        tokens = group["tokens"].chunk(0).values
        lengths = to_numpy(group["part_lengths"].chunk(0).values).reshape(-1, len(ALL_PARTS))
        batch = Batch(tokens.dictionary, to_numpy(tokens.indices), lengths)
        return list(map(Entry, *columns.values())), batch

    with _opened(path) as file:
        groups = file.num_row_groups
    return workers.threads(read_group, range(groups))
