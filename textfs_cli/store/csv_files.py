"""CSV that Excel opens with Chinese intact and no cell run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from textfs_cli.store.atomic import is_stream, output

# Text that already starts with quotes gets one more, so that `unguard` is exact.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(text: str) -> str:
    """
    >>> guard("=1+1"), guard("小麦")
    ("'=1+1", '小麦')
    """
    return "'" + text if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def spelled_cell(value: object) -> object:
    if isinstance(value, str):
        return guard(value)
    # Six digits hide the last bits, which differ between processors.
    return f"{value + 0.0:.6g}" if isinstance(value, float) else value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write rows of str, int and float. A file gets the mark that Excel needs; a pipe does not."""
    with output(path) as file:
        text = io.TextIOWrapper(file, "utf-8" if is_stream(path) else "utf-8-sig", "replace", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(spelled_cell, header))
        writer.writerows(map(spelled_cell, row) for row in rows)
        text.detach()
