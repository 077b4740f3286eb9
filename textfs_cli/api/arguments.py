"""What a program passes, checked as the command line would check it, in the form that the steps take."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError, look_up
from textfs_cli.ingest.paths import require_existing
from textfs_cli.loading.corpora import Loadable, load_corpora
from textfs_cli.loading.options import OPTIONS, CorpusOptions, WordLists

File = str | os.PathLike[str]
# A path, a loaded corpus, a DataFrame, or a list or Series of texts.
Documents = Any
# A file, or a list of words.
Words = File | Iterable[Any]

_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".dic", ".dict")
_GIVEN_LABELS = "given labels"
_LONGEST_SHOWN = 200


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def whole(name: str, value: Any, least: int = 1) -> Any:
    """`value` as an int, unless it is None."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise OptionError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise OptionError(f"{name} must be at least {least}")
    return int(value)


def one_of(names: Iterable[str], name: str, kind: str) -> str:
    return look_up({known: known for known in names}, name, kind)


def plain(value: Any) -> Any:
    """As TOML would give it: with lists for tuples, ranges and arrays, and Python's numbers for NumPy's."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if type(value) in (list, tuple, range) else value


def given_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """A method's own options, without those that are None."""
    whole("seed", options.get("seed"), 0)
    return {name: plain(value) for name, value in options.items() if value is not None}


def corpus_options(given: Mapping[str, Any]) -> CorpusOptions:
    """From those of `given` that are options of every corpus."""
    values = {name: value for name, value in given.items() if name in OPTIONS}
    if not (values.get("metadata") is None or is_path(values["metadata"])):
        raise OptionError("metadata must be a file; for a table in memory, put the labels in its own columns")
    words = {}
    for name in WordLists._fields:
        values[name], entries = files_and_words(values.get(name), name)
        words[name] = _synonym_groups(entries) if name == "synonyms" else strings(entries, name)
    values["jobs"] = whole("jobs", values.get("jobs"))
    if isinstance(columns := values.get("columns"), Mapping):  # a DataFrame's may be numbered
        values["columns"] = {field: str(header) for field, header in columns.items()}
    options = CorpusOptions.checked({name: value for name, value in values.items() if value})
    for file in options.files:
        require_existing(file)
    return replace(options, words=WordLists(**words)) if any(words.values()) else options


def files_and_words(given: Any, name: str) -> tuple[list[Path], list[Any]]:
    """A string alone is a path. In a list it is a word, unless it ends as a file's name does."""
    if given is None or is_path(given):
        return [Path(given)] if given else [], []
    if isinstance(given, Mapping) and name == "synonyms":
        return [], [[term, *([rest] if isinstance(rest, str) else rest)] for term, rest in given.items()]
    if getattr(given, "ndim", 1) != 1 or not isinstance(given, Iterable):
        raise OptionError(f"{name} must be a file or a list of words, not a {type(given).__name__}")
    files, words = [], []
    for item in given:
        if isinstance(item, os.PathLike) or (isinstance(item, str) and item.lower().endswith(_LIST_SUFFIXES)):
            files.append(Path(item))
        else:
            words.append(item)
    return files, words


def strings(words: Sequence[Any], name: str) -> list[str]:
    """Without the gaps that a DataFrame's column may have."""
    if all(isinstance(word, str) for word in words):
        return list(map(str, words))
    from textfs_cli.api.cells import cell

    if several := [word for word in words if isinstance(word, Iterable) and not isinstance(word, str)]:
        raise OptionError(f"each of {name} must be a word, not {several[0]!r}")
    return list(filter(None, map(cell, words)))


def _synonym_groups(groups: Sequence[Any]) -> list[Any]:
    if any(isinstance(group, str) or not isinstance(group, Sequence) for group in groups):
        raise OptionError(
            'synonyms must be lists, each with its preferred term first: [["支持向量机", "SVM"]]'
        )
    return [strings(group, "synonyms") for group in groups]


def loadable(documents: Documents, name: str = "the texts") -> Loadable:
    if isinstance(documents, Loadable):
        return documents
    if isinstance(documents, str) and not os.path.exists(documents):  # noqa: PTH110 (it takes any length)
        shown = documents if len(documents) < _LONGEST_SHOWN else f"{documents[:_LONGEST_SHOWN]}…"
        raise InputError(f"the path {shown!r} does not exist; check it or, if it is a text, put it in a list")
    if is_path(documents):
        return Path(documents)
    from textfs_cli.api.cells import document_frame
    from textfs_cli.api.frames import HeldFrame

    frame = document_frame(documents)
    if not len(frame):
        raise InputError(f"{name}: there are no documents")
    return HeldFrame.of(frame, name)


def with_labels(documents: Documents, labels: Any, options: CorpusOptions) -> tuple[Documents, CorpusOptions]:
    """`labels` has one for each document, in place of any that it has; or names a DataFrame's column."""
    if labels is None:
        return documents, options
    if is_path(documents) or isinstance(documents, Corpus):
        raise OptionError("labels go with texts or a DataFrame; for files, use subfolders or metadata")
    if not isinstance(labels, str):
        import pandas as pd

        from textfs_cli.api.cells import document_frame, label_column

        frame = document_frame(documents)
        values = pd.Series(label_column(labels, frame.index), dtype=object).to_numpy()
        documents, labels = frame.assign(**{_GIVEN_LABELS: values}), _GIVEN_LABELS
    return documents, replace(options, columns={**options.columns, "label": labels})


def load(named: Mapping[str, Documents], options: CorpusOptions, **settings: Any) -> list[Corpus]:
    """`load_corpora`, for documents in any form. Messages call those in memory by their names here."""
    sources = [loadable(documents, name) for name, documents in named.items()]
    corpora = load_corpora(sources, options, **settings)
    if all(type(source) is Corpus or isinstance(source, Path) for source in sources):
        return corpora
    from textfs_cli.api.frames import FrameCorpus

    return [FrameCorpus.of(*pair, options.columns) for pair in zip(corpora, sources, strict=True)]


def load_one(documents: Documents, options: CorpusOptions) -> Corpus:
    """A corpus that is loaded already comes back as it is, whichever rules it was read by."""
    return documents if isinstance(documents, Corpus) else load({"the texts": documents}, options)[0]
