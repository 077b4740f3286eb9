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
from textfs_cli.core.document import PARTS, Document
from textfs_cli.core.identity import record_key, with_key
from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.store.atomic import output
from textfs_cli.store.versions import check_header, damaged, header
from textfs_cli.text.batches import Batch, catalogue

_GROUP_TOKENS = 4_000_000
_TEXTS = pa.list_(pa.string())
# The fields of an `Entry` that are stored. The rest are worked out on loading.
_CATALOGUE = {
    **dict.fromkeys(("id", "label", "year", "title"), pa.string()),
    "keywords": _TEXTS,
    **dict.fromkeys(("abstract", "fingerprint", "note", "key"), pa.string()),
    "authors": _TEXTS,
    **dict.fromkeys(("source", "doi"), pa.string()),
    "length": pa.int64(),
    "sketch": pa.binary(),
    **dict.fromkeys(("corrected", "excluded", "guessed"), pa.bool_()),
}
_SCHEMA = pa.schema(
    {
        **_CATALOGUE,
        "part_lengths": pa.list_(pa.int32()),
        "tokens": pa.list_(pa.dictionary(pa.int32(), pa.string())),
    }
)


def _lists(lengths: Any, values: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(number_array(np.cumsum([0, *lengths], dtype=np.int32)), values)


def _column(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        return string_array(values)
    if kind == _TEXTS:
        return _lists(map(len, values), string_array([text for texts in values for text in texts]))
    if kind == pa.binary():
        offsets = np.cumsum([0, *map(len, values)], dtype=np.int32)
        return pa.Array.from_buffers(
            kind, len(values), [None, *map(pa.py_buffer, (offsets, b"".join(values)))]
        )
    return number_array(np.array(values, np.int64)).cast(kind)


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
        written = [entry._replace(label=entry.written_label) for entry in entries]
        columns = [
            _column([getattr(entry, name) for entry in written], kind) for name, kind in _CATALOGUE.items()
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
        columns = [
            map(tuple, group[name].to_pylist()) if kind == _TEXTS else group[name].to_pylist()
            for name, kind in _CATALOGUE.items()
            if name in group.column_names
        ]
        tokens = group["tokens"].chunk(0).values
        lengths = to_numpy(group["part_lengths"].chunk(0).values).reshape(-1, len(ALL_PARTS))
        batch = Batch(tokens.dictionary, to_numpy(tokens.indices), lengths)
        entries = list(map(Entry, *columns))
        return entries if "key" in group.column_names else _from_version_1(entries, batch), batch

    with _opened(path) as file:
        groups = file.num_row_groups
    return workers.threads(read_group, range(groups))


def _from_version_1(entries: list[Entry], batch: Batch) -> list[Entry]:
    """Version 1 has no keys or sketches, so they are made from the text. It noted copies."""
    forms = np.array(batch.forms.to_pylist(), object)
    starts = batch.lengths.cumsum().reshape(batch.lengths.shape) - batch.lengths
    below_title = slice(PARTS.index("abstract"), len(PARTS))
    spans = zip(starts[:, below_title.start], batch.lengths[:, below_title].sum(axis=1), strict=True)
    texts = (Document(body="".join(forms[batch.tokens[start : start + size]])) for start, size in spans)
    sketched = iter(catalogue(list(texts)))

    def upgraded(entry: Entry) -> Entry:
        if entry.skipped:
            return entry._replace(key=record_key(entry.id))
        new = next(sketched)
        note = "" if entry.note.startswith("copy of ") else entry.note
        return with_key(entry._replace(note=note, length=new.length, sketch=new.sketch))

    return list(map(upgraded, entries))
