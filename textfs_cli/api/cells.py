"""A program's texts, labels and DataFrames as the cells that the readers find in a file."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import log
from textfs_cli.ingest.tables.columns import candidate_columns
from textfs_cli.ingest.tables.headers import Section

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_SEVERAL = list | tuple | Set | Mapping | np.ndarray


def cell(value: Any) -> str:
    """A list has an item a line, as it has when read from JSON.

    >>> [cell(value) for value in (2019.0, np.nan, None, pd.NA, ["小麦", None, 3], " a ")]
    ['2019', '', '', '', '小麦\\n3', 'a']
    """
    if isinstance(value, str):
        return _LONE_SURROGATE.sub("", value).strip()
    if isinstance(value, bytes):
        raise InputError(f"{value[:20]!r} is bytes, not text; decode it first")
    if isinstance(value, _SEVERAL):
        items = list(filter(None, map(cell, value.values() if isinstance(value, Mapping) else value)))
        return "\n".join(sorted(items) if isinstance(value, Set) else items)
    if pd.isna(value):
        return ""
    # One missing value turns a column of whole numbers into floats.
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


def header_of(frame: pd.DataFrame) -> list[str]:
    return list(map(cell, frame.columns))


def section(frame: pd.DataFrame, unread: Set[int] = frozenset()) -> Section:
    """Every row, even an empty one, so that results line up with the rows given.

    The columns at `unread` keep only their strings, since they may hold anything, such as images or vectors.
    """
    columns = [
        list(map(_if_string if place in unread else cell, column.tolist()))
        for place, (_, column) in enumerate(frame.items())
    ]
    return Section(header_of(frame), list(map(list, zip(*columns, strict=True))))


def _if_string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def document_section(frame: pd.DataFrame, chosen: Mapping[str, str]) -> Section:
    claimed = candidate_columns(header_of(frame), chosen).values()
    return section(frame, set(range(frame.shape[1])).difference(*claimed))


def document_frame(documents: Any) -> pd.DataFrame:
    """A DataFrame with its named index among its columns, or texts as one with the column `text`."""
    if isinstance(documents, pd.DataFrame):
        names = [name for name in documents.index.names if name is not None and name not in documents]
        return documents.reset_index(names).set_axis(documents.index) if names else documents
    texts = column(documents, "the documents")
    if len(texts) and all(isinstance(text, Mapping) for text in texts):
        return pd.DataFrame(texts.tolist(), texts.index)
    if strange := [text for text in texts if isinstance(text, _SEVERAL)]:
        raise InputError(
            f"each text must be a string, not a {type(strange[0]).__name__}; "
            'give labels with labels=, and join words that are already cut with " ".join'
        )
    if any(isinstance(text, PurePath) for text in texts) or (len(texts) and all(map(_names_file, texts))):
        raise InputError("these are paths, not texts; give their folder, or read each file first")
    return document_frame(texts.to_frame("text"))


def _names_file(text: Any) -> bool:
    # Unlike Path.is_file, this takes any text, however long.
    return isinstance(text, str) and "." in text and os.path.isfile(text)  # noqa: PTH113


def column(values: Any, name: str) -> pd.Series:
    """One value a document, each as it was given."""
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        return values.iloc[:, 0]
    if isinstance(values, pd.Series):
        return values
    if isinstance(values, np.ndarray) and values.shape[1:] == (1,):
        values = values[:, 0]
    is_ordered = isinstance(values, Iterable) and not isinstance(values, str | bytes | Set | Mapping)
    if not is_ordered or len(getattr(values, "shape", [0])) != 1:
        raise OptionError(
            f"{name} must be a list or Series with one item a document, not a {type(values).__name__}"
        )
    return pd.Series(values.tolist() if isinstance(values, np.ndarray) else list(values), dtype=object)


def label_column(labels: Any, index: pd.Index) -> list[Any]:
    """The labels of the documents in `index`, matched by position as scikit-learn does."""
    found = column(labels, "labels")
    if len(found) != len(index):
        raise InputError(f"{len(found):,} labels for {len(index):,} documents; give one each, or None")
    if isinstance(labels, pd.Series) and not found.index.equals(index) and set(found.index) == set(index):
        log.warning("The labels' index is in another order than the documents'; they are matched by position")
    return list(found.tolist())
