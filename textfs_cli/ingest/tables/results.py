"""What `evaluate` scores: predictions, cluster assignments and extracted keywords."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.labels import label_key, one_spelling, split_labels
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.paths import require_existing
from textfs_cli.ingest.tables.headers import describe_columns, has_header, read_columns
from textfs_cli.ingest.tables.keyword_tables import KeywordFile, keyword_file
from textfs_cli.metrics.assessment import Answer
from textfs_cli.store.guard import protect
from textfs_cli.store.provenance import read_sidecar

_FLAGS = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(
    ("", "0", "0.0", "false", "no"), False
)
_KINDS = (("label", "predicted"), ("label", "cluster"), ("doc", "rank", "term"))
_HOW = "give predictions (doc,label,predicted), assignments (doc,label,cluster) or keywords (doc,rank,term)"


class PredictionFile(NamedTuple):
    answers: list[Answer]
    unlabelled: int


class AssignmentFile(NamedTuple):
    labels: list[str]
    clusters: list[str]
    unlabelled: int


Result = PredictionFile | AssignmentFile | KeywordFile


def read_result(path: Path, encoding: str | None = None, several_labels: str | None = None) -> Result:
    """Read a file by its columns, or a folder by the files in it."""
    require_existing(path)
    if path.is_dir():
        held = [path / name for name in ("keywords.csv", "assignments.csv") if (path / name).exists()]
        if len(held) == 2:
            raise InputError(f"{path} holds both keywords.csv and assignments.csv; name the one to score")
        if not held:
            raise InputError(f"{path} holds no keywords.csv or assignments.csv; {_HOW}")
        path = protect(held[0])
    columns = _read_table(path, encoding)
    result = result_of(path, columns, several_labels)
    # Another method's table may be saved in the same folder, and the sidecar says nothing of that.
    if isinstance(result, KeywordFile) and "layer" in columns:
        provenance = read_sidecar(path.with_name("features.csv"))
        return result._replace(hidden=provenance.options.get("hide_keywords") if provenance else None)
    return result


def result_of(path: Path, cells: dict[str, list[str]], several_labels: str | None) -> Result:
    """From a table's columns, by lower-cased name. `path` is what messages call it."""
    columns = {re.sub(r"[ -]", "_", name): column for name, column in cells.items()}
    if not any(columns.keys() >= set(required) for required in _KINDS):
        raise InputError(f"{path} has nothing to score ({describe_columns(cells)}); {_HOW}")
    if not {"predicted", "cluster"} & columns.keys():
        return keyword_file(path, columns)
    columns["label"] = _single_labels(path, columns["label"], several_labels)
    labelled = [row for row, label in enumerate(columns["label"]) if label]
    unlabelled = len(columns["label"]) - len(labelled)
    if not labelled:
        cause = "no true labels" if unlabelled else "no rows"
        raise InputError(f"{path} has {cause}, so there is nothing to score; use a corpus with labels")
    if unlabelled:
        log.warning("%s: left out %s with no true label", path, counted(unlabelled, "row"))
    if "predicted" in columns:
        columns["predicted"] = _single_labels(path, columns["predicted"], several_labels)
        answers = _answers(columns, path)
        return PredictionFile([answers[row] for row in labelled], unlabelled)
    labels, clusters = (
        _spelt_alike([columns[name][row] for row in labelled]) for name in ("label", "cluster")
    )
    return AssignmentFile(labels, clusters, unlabelled)


def _spelt_alike(labels: list[str]) -> list[str]:
    return list(map(one_spelling(labels).__getitem__, labels))


def _single_labels(path: Path, cells: list[str], several_labels: str | None) -> list[str]:
    """A skipped cell is left empty: a row with no true label, or no prediction."""
    known = set(map(label_key, set(cells)))
    single = {}
    for cell in dict.fromkeys(cells):
        labels = split_labels(cell, known)
        if len(labels) > 1 and not several_labels:
            raise InputError(f"{path}: {cell!r} is several labels; choose --several-labels first or skip")
        single[cell] = labels[0] if len(labels) == 1 or (labels and several_labels == "first") else ""
    return [single[cell] for cell in cells]


def _read_table(path: Path, encoding: str | None) -> dict[str, list[str]]:
    data = path.read_bytes()
    for required in _KINDS:
        with naming(path):
            is_kind = has_header(data, path.suffix, encoding, partial(_names_among, required))
        if is_kind:
            return read_columns(path, required, encoding)
    return read_columns(path, [], encoding)


def _names_among(required: Sequence[str], row: Sequence[str]) -> int:
    return len(required) if {cell.lower() for cell in row}.issuperset(required) else 0


def _answers(columns: dict[str, list[str]], path: Path) -> list[Answer]:
    blank = [""] * len(columns["label"])
    docs = [doc or f"row {number}" for number, doc in enumerate(columns.get("doc", blank), 1)]
    groups = [original or doc for original, doc in zip(columns.get("copy_of", blank), docs, strict=True)]
    flags = [flag.lower() for flag in columns.get("seen_in_training", blank)]
    if unknown := set(flags).difference(_FLAGS):
        raise InputError(f"{path}: seen_in_training holds {min(unknown)!r}; write 1 or 0")
    seen, keys = map(_FLAGS.__getitem__, flags), columns.get("key", blank)
    return list(map(Answer, docs, columns["label"], columns["predicted"], groups, seen, keys))
