"""What scoring gives, and which files are tested against which, whatever kind of result they hold."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from textfs_cli.core.messages import counted, log
from textfs_cli.report.tables import Table

# A JSON object or a CSV row.
Fields = dict[str, Any]

# Past this many files, a test of every pair would be too long to read, and too weak once corrected.
_MOST_FOR_ALL_PAIRS = 10


class Evaluation(NamedTuple):
    """The scores of inputs of one kind: a record for each by its name, tables to read, and CSV rows."""

    records: dict[str, Fields]
    tables: list[Table]
    rows: list[Fields]


def pairs_to_test(names: Sequence[str], baseline: str) -> list[tuple[str, str]]:
    if baseline not in names:
        if len(names) <= _MOST_FOR_ALL_PAIRS:
            return list(combinations(names, 2))
        baseline = names[0]
        log.info("Testing each file against the first, %s; choose another with --baseline", baseline)
    return [(name, baseline) for name in names if name != baseline]


def warn_of_untested(pairs: int) -> None:
    if pairs:
        log.warning("No paired test for %s of files whose documents or labels differ", counted(pairs, "pair"))


def comparison_fields(side: str, first: str, second: str, measures: Mapping[str, Sequence[float]]) -> Fields:
    """A paired test as the file `side` sees it, from each measure's first minus second, p and corrected p."""
    other, sign = (second, 1) if side == first else (first, -1)
    return {"against": other} | {
        name: {"difference": sign * difference + 0.0, "p": p, "p_holm": corrected}
        for name, (difference, p, corrected) in measures.items()
    }
