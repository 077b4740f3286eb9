"""From a config to a folder of results."""

import json
from contextlib import suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from textfs_cli.core.messages import counted, log
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.metrics.grid import Grid, GridResult
from textfs_cli.report.grid_files import write_grid
from textfs_cli.report.grid_sheets import settings_record
from textfs_cli.report.grid_wording import cell_name, mean_count, verdict
from textfs_cli.report.language import writing_in
from textfs_cli.steps.compare.config import read_config
from textfs_cli.steps.compare.datasets import Sources
from textfs_cli.steps.compare.measure import measure
from textfs_cli.store.atomic import withdraw, write_text
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.versions import MADE_BY, SIGNATURE

SETTINGS = "settings.json"
_OUTPUT = Folder(SETTINGS, "results.csv", "summary.csv", "report.html")


@writes(folder=_OUTPUT)
def compare(
    config_path: Path, folder: Path, options: CorpusOptions | None = None, sources: Sources | None = None
) -> GridResult:
    result = measure(read_config(config_path, sources, options), folder)
    write_results(result, folder)
    for grid in result.grids:
        _summarise(grid, f"{grid.corpus}: " if len(result.grids) > 1 else "")
    log.info("Wrote %s to %s; open %s", counted(len(result.cells), "cell"), folder, folder / "report.html")
    return result


def write_results(result: GridResult, folder: Path) -> None:
    # The result is no argument of the step, or its every answer would be searched for paths.
    @writes(folder=_OUTPUT)
    def write(folder: Path) -> None:
        earlier = _earlier_files(folder)
        with threadpool_limits(1):
            written = write_grid(folder, result)
        record = {"generator": MADE_BY, **settings_record(result), "files": written}
        write_text(folder / SETTINGS, json.dumps(record, ensure_ascii=False, indent=1, default=str) + "\n")
        _withdraw(folder, set(earlier) - set(written))

    write(folder)


def _earlier_files(folder: Path) -> list[str]:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        record = json.loads((folder / SETTINGS).read_bytes())
        return list(map(str, record["files"])) if record["generator"].startswith(SIGNATURE) else []
    return []


def _withdraw(folder: Path, names: set[str]) -> None:
    """Delete what only an earlier run wrote, lest it pass for this one's. Its work stays in the cache."""
    for name in names:
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            withdraw(folder / name)


def _summarise(grid: Grid, prefix: str) -> None:
    best = grid.best
    if copies := grid.copies:
        log.warning(
            "%sThe same text was trained on for %s; the report also scores without those",
            prefix,
            counted(copies, "test document"),
        )
    with writing_in("en"):
        log.info(
            "%sBest macro-F1: %s, %.2f (accuracy %.2f, micro-F1 %.2f, %s unclassified)",
            prefix,
            cell_name(best),
            *(100 * best.mean(score) for score in ("macro_f1", "accuracy", "micro_f1")),
            mean_count(best.unclassified),
        )
        if grid.lead:
            log.info("%s%s", prefix, verdict(grid))
