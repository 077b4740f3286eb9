"""What scoring gives, whichever kind of result was scored."""

from typing import Any, NamedTuple

from textfs_cli.report.tables import Table

# A JSON object or a CSV row.
Fields = dict[str, Any]


class Evaluation(NamedTuple):
    """The scores of inputs of one kind: a record for each by its name, tables to read, and CSV rows."""

    records: dict[str, Fields]
    tables: list[Table]
    rows: list[Fields]
