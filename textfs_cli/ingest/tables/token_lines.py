"""Text that is already segmented, a document a line, as `textfs segment` writes it."""

from textfs_cli.ingest.tables.records import RawDocument


def token_records(text: str) -> list[RawDocument]:
    """A line is id, label and tokens between tabs; or label and tokens; or tokens alone.

    >>> [(r.id, r.label, r.text) for r in token_records("a.txt\\t农业\\t小麦 产量\\n病毒 细胞\\n")]
    [('a.txt', '农业', '小麦 产量'), ('', '', '病毒 细胞')]
    """
    lines = [line.rstrip("\r").split("\t", 2) for line in text.split("\n") if line.strip()]
    cells = (["", "", *line][-3:] for line in lines)
    return [RawDocument(id, label, text=tokens, row=row) for row, (id, label, tokens) in enumerate(cells, 1)]
