"""From the files to score to their scores in one format."""

import json
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textfs_cli.core.errors import OptionError, look_up
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.tables.keyword_tables import KeywordFile
from textfs_cli.ingest.tables.results import AssignmentFile, PredictionFile, Result, read_result
from textfs_cli.metrics.keywords import MATCHES
from textfs_cli.report.language import tr
from textfs_cli.report.table_formats import write_tables
from textfs_cli.steps.evaluate.clusters import score_clusters
from textfs_cli.steps.evaluate.evaluation import Evaluation, Fields
from textfs_cli.steps.evaluate.keywords import score_keywords
from textfs_cli.steps.evaluate.predictions import score_predictions
from textfs_cli.store.atomic import STDOUT, write_text
from textfs_cli.store.commands import File, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.versions import MADE_BY

if TYPE_CHECKING:
    from textfs_cli.loading.corpora import Loadable

FORMAT_SUFFIXES = {
    "table": (".txt", ""),
    "json": (".json", ".jsonl"),
    "csv": (".csv",),
    "markdown": (".md", ".markdown"),
    "latex": (".tex",),
    "html": (".html", ".htm"),
    "docx": (".docx",),
}
CUT_OFFS = (5, 10)


@writes(output=File(*chain(*FORMAT_SUFFIXES.values())))
def evaluate(
    paths: Sequence[Path],
    output: Path | None = STDOUT,
    format: str | None = None,
    *,
    names: Sequence[str] = (),
    baseline: Path | None = None,
    details: bool = False,
    seed: int = 0,
    encoding: str | None = None,
    truth: Path | None = None,
    cut_offs: Sequence[int] = (),
    match: str | None = None,
    several_labels: str | None = None,
) -> list[Fields]:
    """Write the scores to `output`, unless that is None, and return each input's JSON record."""
    files = _named(paths, names)
    against = ""
    if baseline:
        same = [name for name, path in files if path.resolve() == baseline.resolve()]
        against = same[0] if same else str(baseline)
        files = files if same else [(against, baseline), *files]
    if output:
        format = _format(output, format)
    results = {name: read_result(path, encoding, several_labels) for name, path in dict(files).items()}
    if baseline and isinstance(results[against], AssignmentFile):
        raise OptionError(f"--baseline {baseline} holds clusters, which have no paired tests")
    named = tr("Method") if names else tr("File")
    evaluations = score_results(results, named, against, details, seed, encoding, truth, cut_offs, match)
    scored = {name: record for evaluation in evaluations for name, record in evaluation.records.items()}
    records = [
        {"file": str(path), "name": name, **scored[name], "generator": MADE_BY} for name, path in files
    ]
    if output and format:
        _write(output, format, records, evaluations)
    documents = counted(sum(record["documents"] for record in scored.values()), "document")
    written = f"; wrote {output}" if output and output != STDOUT else ""
    log.info("Scored %s in %s%s", documents, counted(len(results), "input"), written)
    return records


def score_results(
    results: Mapping[str, Result],
    named: str,
    against: str,
    details: bool,
    seed: int,
    encoding: str | None,
    truth: "Loadable | None",
    cut_offs: Sequence[int],
    match: str | None,
) -> list[Evaluation]:
    """One for each kind of result. `named` heads the column of names, and `against` names any baseline."""
    if (truth or cut_offs or match) and not any(isinstance(one, KeywordFile) for one in results.values()):
        raise OptionError("--truth, -k and --match are for keywords (doc,rank,term), and no input holds any")
    cut_offs, match = sorted(set(cut_offs or CUT_OFFS)), match or "exact"
    look_up(MATCHES, match, "match")

    kinds: dict[type, Callable[[Any], Evaluation]] = {
        PredictionFile: lambda found: score_predictions(found, named, against, details, seed),
        KeywordFile: lambda found: score_keywords(
            found, named, truth, cut_offs, match, against, seed, encoding
        ),
        AssignmentFile: lambda found: score_clusters(found, named),
    }
    return [
        score(found)
        for kind, score in kinds.items()
        if (found := {name: result for name, result in results.items() if isinstance(result, kind)})
    ]


def score_sheet(evaluations: list[Evaluation], paths: Mapping[str, str]) -> tuple[list[str], list[list[Any]]]:
    """The columns and rows of `--format csv`. `paths` has the file of each name."""
    rows = [row for evaluation in evaluations for row in evaluation.rows]
    header = list(dict.fromkeys(["file", "class", *(name for row in rows for name in row)]))
    if any(name != path for name, path in paths.items()):
        header.append("name")
        rows = [row | {"file": paths[row["file"]], "name": row["file"]} for row in rows]
    return header, [[row.get(name) for name in header] for row in rows]


def _named(paths: Sequence[Path], names: Sequence[str]) -> list[tuple[str, Path]]:
    """Each file with what the tables call it."""
    if not names:
        return [(str(path), path) for path in paths]
    names = [name.strip() for name in names]
    if len(names) != len(paths):
        given = f"{counted(len(names), 'name')} for {counted(len(paths), 'file')}"
        raise OptionError(f"{given}; give --name once for each file, in the same order")
    if len(set(names) - {""}) < len(names):
        raise OptionError("a --name is blank or repeated; give each file a name of its own")
    return list(zip(names, paths, strict=True))


def _format(output: Path, format: str | None) -> str:
    if format:
        look_up(FORMAT_SUFFIXES, format, "format")
        return format
    for name, suffixes in FORMAT_SUFFIXES.items():
        if output.suffix.lower() in suffixes:
            return name
    usual = ", ".join(suffixes[0] for suffixes in FORMAT_SUFFIXES.values())
    raise OptionError(f"-o {output} does not say which format to write; end it in {usual}, or give --format")


def _write(output: Path, format: str, records: list[Fields], evaluations: list[Evaluation]) -> None:
    if format == "json":
        write_text(output, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))
    elif format == "csv":
        write_csv(output, *score_sheet(evaluations, {record["name"]: record["file"] for record in records}))
    else:
        write_tables(output, [table for evaluation in evaluations for table in evaluation.tables], format)
