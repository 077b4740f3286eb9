"""Tables as LaTeX with booktabs rules, to be taken into a paper with \\input."""

import re
from collections.abc import Sequence

from textfs_cli.report.tables import Number, Table
from textfs_cli.report.text import one_line
from textfs_cli.store.versions import MADE_BY

_PREAMBLE = rf"""% {MADE_BY}
% Needs \usepackage{{booktabs,graphicx,longtable}}, and ctex for Chinese."""

# What fits an article's page, in characters and rows.
_PAGE_WIDTH, _PAGE_ROWS = 70, 40

_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    # At the start of a row, these would be read as arguments of the line break before them.
    | {mark: "{" + mark + "}" for mark in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "±": r"\ensuremath{\pm}",
    }
)


def _escaped(text: str) -> str:
    # A rule takes a parenthesis after it for an argument, and two hyphens would join into a dash.
    return re.sub(r"^(?=\()|(?<=-)(?=-)", "{}", one_line(text).translate(_ESCAPES))


def _row(cells: list[Number]) -> str:
    return (
        " & ".join(rf"\textbf{{{_escaped(text)}}}" if bold else _escaped(text) for text, bold in cells)
        + r" \\"
    )


def _table(table: Table) -> list[str]:
    columns = "".join("r" if right else "l" for right in table.numeric)
    caption = rf"\caption{{{_escaped(table.title)}}}"
    head = [r"\toprule", _row(table.shown_header), r"\midrule"]
    body = [*map(_row, table.shown), r"\bottomrule"]
    note = [rf"\par\smallskip{{\footnotesize {_escaped(table.note)}\par}}"] if table.note else []
    pages_wide = (sum(table.widths) + 2 * len(table.widths)) / _PAGE_WIDTH
    if len(table.rows) > _PAGE_ROWS:  # it must break across pages, so it cannot be scaled
        size = r"\tiny" if pages_wide > 1.5 else r"\scriptsize"
        size = size + r"\setlength{\tabcolsep}{3pt}" if pages_wide > 1 else ""
        start = [rf"{{{size}\begin{{longtable}}{{{columns}}}", caption + r" \\"]
        return [*start, *head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}}", *note]
    tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}"]
    if pages_wide > 1:
        tabular = [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *tabular[:-1],
            tabular[-1] + "}",
        ]
    return [r"\begin{table}[htbp]", r"\centering", caption, *tabular, *note, r"\end{table}"]


def latex_tables(tables: Sequence[Table]) -> str:
    return "\n\n".join([_PREAMBLE, *("\n".join(_table(table)) for table in tables)]) + "\n"
