"""`evaluate`: scores of predictions, clusters and keywords, and the tests between them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from textfs_cli.api.arguments import Documents, is_path, loadable, one_of, whole
from textfs_cli.api.cells import section
from textfs_cli.api.frames import Tables, notes_of, to_frame
from textfs_cli.core.errors import OptionError
from textfs_cli.ingest.tables.keyword_tables import KeywordFile, Paper
from textfs_cli.ingest.tables.results import Result, read_result, result_of
from textfs_cli.steps.evaluate.evaluation import Evaluation
from textfs_cli.steps.evaluate.run import score_results, score_sheet

_TEST_COLUMNS = ("file", "against", "measure", "difference", "p", "p_holm")


def evaluate(
    results: Any,
    *,
    truth: Documents = None,
    k: int | Sequence[int] = (),
    match: str | None = None,
    several_labels: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """`textfs evaluate --format csv`.

    `results` is what `classify`, `cluster` or `extract` returned, a table with the same columns, or a path;
    or several of these, in a dict by name. The column `file` has the names.
    """
    return to_frame(score_sheet(_evaluations(results, None, truth, k, match, several_labels, seed), {}))


def paired_tests(results: Any, baseline: str | None = None, **options: Any) -> pd.DataFrame:
    """The `tests` of `textfs evaluate --format json`: each result against `baseline`, or every other.

    `results` and `options` are as in `evaluate`.
    """
    rows = [
        (name, test["against"], measure, *figures.values())
        for evaluation in _evaluations(results, baseline, **options)
        for name, record in evaluation.records.items()
        for test in record.get("tests", ())
        for measure, figures in test.items()
        if measure != "against" and name != baseline
    ]
    if not rows:
        raise OptionError("a paired test needs predictions or keywords of the same documents by two methods")
    return to_frame((_TEST_COLUMNS, rows))


def _evaluations(
    results: Any,
    baseline: str | None,
    truth: Documents = None,
    k: Any = (),
    match: str | None = None,
    several_labels: str | None = None,
    seed: int = 0,
) -> list[Evaluation]:
    if several_labels:
        one_of(("first", "skip"), several_labels, "several_labels")
    found = {name: _result(name, result, several_labels) for name, result in _named(results).items()}
    if not found:
        raise OptionError("there are no results to score")
    return score_results(
        found,
        named="",
        against=one_of(found, baseline, "baseline") if baseline else "",
        details=False,
        seed=whole("seed", seed, 0),
        encoding=None,
        truth=None if truth is None else loadable(truth, "the truth"),
        cut_offs=[whole("k", each) for each in (k if pd.api.types.is_list_like(k) else [k])],
        match=match,
    )


def _named(results: Any) -> dict[str, Any]:
    if isinstance(results, Mapping) and not isinstance(results, Tables):
        return {str(name): result for name, result in results.items()}
    listed = results if isinstance(results, list | tuple) else [results]
    return {str(one) if is_path(one) else f"result {place}": one for place, one in enumerate(listed, 1)}


def _result(name: str, table: Any, several_labels: str | None) -> Result:
    if is_path(table):
        return read_result(Path(table), None, several_labels)
    if isinstance(table, Tables):
        table = table.get("keywords", table.get("assignments"))
    if not isinstance(table, pd.DataFrame):
        raise OptionError(f"{name} is no table of predictions, clusters or keywords; give one, or its path")
    header, rows = section(table)
    columns = {column.lower(): [row[place] for row in rows] for place, column in enumerate(header)}
    result = result_of(Path(name), columns, several_labels)
    if not isinstance(result, KeywordFile):
        return result
    notes = notes_of(table)
    listed = {
        doc: Paper(tuple(keywords), *rest) for doc, (keywords, *rest) in notes.get("papers", {}).items()
    }
    return result._replace(hidden=notes.get("hidden"), listed=listed)
