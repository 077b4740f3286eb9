"""The names of the clusters in an assignments.csv that serves as `--metadata`."""

from collections import Counter, defaultdict
from pathlib import Path

from textfs_cli.ingest.tables.headers import MissingHeaderError, read_sections
from textfs_cli.ingest.tables.sheets import Row

_COLUMNS = ("cluster", "cluster_name")


def read_cluster_names(path: Path, encoding: str | None = None) -> dict[str, str]:
    """By cluster number, or none for any other table. A row that was moved by hand keeps its old name, so
    the commonest one counts.
    """

    def score(row: Row) -> int:
        return len(_COLUMNS) * (set(_COLUMNS) <= set(map(str.casefold, row)))

    try:
        sections = read_sections(path.read_bytes(), path.suffix, encoding, score)
    except MissingHeaderError:
        return {}
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for section in sections:
        number, name = map([cell.casefold() for cell in section.header].index, _COLUMNS)
        for row in section.rows:
            if row[name]:
                names[row[number]][row[name]] += 1
    return {number: counts.most_common(1)[0][0] for number, counts in names.items()}
