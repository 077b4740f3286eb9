"""A command's table as a DataFrame, in the terms of the DataFrame that its documents came from."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from textfs_cli.api.cells import cell, document_section, header_of
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.labels import label_key
from textfs_cli.ingest.tables.columns import find_columns
from textfs_cli.loading.listing import HeldTable

ColumnsAndRows = tuple[Sequence[str], Iterable[Sequence[object]]]

_ID_COLUMNS = ("doc", "copy_of", "duplicate_of")
_LABEL_COLUMNS = ("label", "predicted")
_NOTES = "textfs"


@dataclass(frozen=True, eq=False)
class HeldFrame(HeldTable):
    frame: pd.DataFrame

    @classmethod
    def of(cls, frame: pd.DataFrame, name: str) -> Self:
        return cls(name, partial(document_section, frame), frame)


@dataclass(frozen=True, eq=False, repr=False)
class FrameCorpus(Corpus):
    """A corpus from memory. It recalls each document's row, and the ids and labels that were not text."""

    index: Any = None
    row_of_id: Any = None
    given_ids: Any = None
    given_labels: Any = None

    @classmethod
    def of(cls, corpus: Corpus, source: object, columns: Mapping[str, str]) -> Corpus:
        """`corpus` has just been loaded from `source`."""
        plain = {field.name: getattr(corpus, field.name) for field in fields(Corpus)}
        if isinstance(source, cls):
            return cls(**{field.name: getattr(source, field.name) for field in fields(cls)} | plain)
        if not isinstance(source, HeldFrame):
            return Corpus(**plain)
        found = find_columns(header_of(source.frame), columns)
        ids, labels = (
            originals(source.frame.iloc[:, found[name]].tolist() if name in found else [])
            for name in ("id", "label")
        )
        rows = {entry.id: row for row, entry in enumerate(corpus.listing)}
        return cls(**plain, index=source.frame.index, row_of_id=rows, given_ids=ids, given_labels=labels)


def originals(values: Iterable[Any]) -> dict[str, Any]:
    """Each number or truth value among `values`, by its `label_key`."""
    numbers = (value for value in values if pd.api.types.is_number(value) or pd.api.types.is_bool(value))
    return {label_key(text): np.asarray(value).item() for value in set(numbers) if (text := cell(value))}


def as_given(texts: Sequence[Any], given: Mapping[str, Any]) -> Sequence[Any]:
    """All of them or none, so that a column has one type."""
    keys = {text: label_key(text) for text in set(texts) if text} if given else {}
    if not keys or not given.keys() >= set(keys.values()):
        return texts
    return [given[keys[text]] if text else None for text in texts]


def given_labels(corpus: Corpus | None) -> dict[str, Any]:
    return dict(corpus.given_labels) if isinstance(corpus, FrameCorpus) else {}


def to_frame(
    table: ColumnsAndRows, corpus: Corpus | None = None, trained: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The table is about `corpus`. `trained` has the `given_labels` of a training corpus."""
    header, rows = table
    columns = dict(zip(header, list(zip(*rows, strict=True)) or [()] * len(header), strict=True))
    given = given_labels(corpus) | dict(trained or {})
    values: dict[str, Sequence[Any]] = dict(columns)
    values |= {name: as_given(columns[name], given) for name in _LABEL_COLUMNS if name in columns}
    if "year" in columns:
        values["year"] = [int(year) if year else None for year in columns["year"]]
    index = None
    if isinstance(corpus, FrameCorpus) and "doc" in columns:
        values |= {name: as_given(columns[name], corpus.given_ids) for name in _ID_COLUMNS if name in columns}
        # Only a table with a row a document has keys. With their index, its columns can be assigned back.
        if "key" in columns:
            index = corpus.index[[corpus.row_of_id[doc] for doc in columns["doc"]]]
    frame = pd.DataFrame({name: _series(column) for name, column in values.items()})
    return frame if index is None else frame.set_axis(index)


def _series(values: Sequence[Any]) -> pd.Series:
    """An empty cell is a missing value, and whole numbers stay whole beside it."""
    cells = [None if value == "" else value for value in values]
    kind = pd.api.types.infer_dtype(cells)
    if kind == "empty" or not any(value is not None for value in cells):
        return pd.Series(cells, dtype=pd.Series([""]).dtype)
    if kind == "integer" and None in cells:
        return pd.Series(cells, dtype="Int64")
    return pd.Series(cells)


class Tables(dict[str, pd.DataFrame]):
    """The tables in a command's folder: `tables.keywords`, or `tables["keywords"]`, is keywords.csv."""

    @classmethod
    def of(cls, tables: Mapping[str, ColumnsAndRows], corpus: Corpus | None = None) -> Self:
        return cls({name: to_frame(table, corpus) for name, table in tables.items()})

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise AttributeError(f"no table {name!r}; there are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return f"Tables({', '.join(f'{name}: {len(frame):,} rows' for name, frame in self.items())})"


def annotate(frame: pd.DataFrame, notes: Mapping[str, Any]) -> None:
    """Keep what a sidecar would. As JSON text, since pandas copies `attrs` at each step and saves them."""
    frame.attrs[_NOTES] = json.dumps(notes, ensure_ascii=False)


def notes_of(table: object) -> dict[str, Any]:
    return dict(json.loads(getattr(table, "attrs", {}).get(_NOTES, "{}")))
