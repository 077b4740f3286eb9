"""Tables as LaTeX with booktabs rules, to be taken into a paper of one or two columns with \\input."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from textfs_cli.report.language import tr
from textfs_cli.report.page_fit import COLUMN_WIDTH, PAGE_WIDTH, Part, fitted
from textfs_cli.report.tables import Number, Table
from textfs_cli.report.text import one_line, width
from textfs_cli.store.versions import MADE_BY

_PREAMBLE = rf"""% {MADE_BY}
% Needs \usepackage{{booktabs,graphicx}}, and ctex for Chinese."""

# A longer table continues in another float, since longtable refuses to work in two columns.
_PAGE_LINES = 36
# LaTeX stops with "Too many unprocessed floats" once 52 are waiting for a page.
_MOST_WAITING_FLOATS = 30
_EMS_A_CHARACTER = 0.52
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"

# LaTeX's text fonts lack these, and XeLaTeX would leave a blank.
_MATHS = {
    letter: "\\" + name.lower().replace("lamda", "lambda") if letter.islower() else "\\" + name.title()
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"
    for name in unicodedata.name(letter).split()[-1:]
} | {"Λ": r"\Lambda", "±": r"\pm", "×": r"\times", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "−": "-"}
_MATHS |= {digit: f"^{number}" for number, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_MATHS |= {digit: f"_{number}" for number, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_MATHS |= {"↑": r"\uparrow", "↓": r"\downarrow", "→": r"\rightarrow", "∞": r"\infty"}

_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    # At the start of a row, these would be read as arguments of the line break before them.
    | {mark: "{" + mark + "}" for mark in "[]*"}
    | {symbol: rf"\ensuremath{{{command}}}" for symbol, command in _MATHS.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "–": r"\textendash{}",
        "†": r"\textdagger{}",
        "‡": r"\textdaggerdbl{}",
    }
)
# Where a name without spaces may break: runs/|chi_|1000.|csv, Random|Forest, and after 12 letters.
_PIECE = re.compile(r".+?(?:[/\\_.:-](?=\w)|[a-z](?=[A-Z])|(?<=[A-Za-z0-9]{12})(?=\w{3})|$)")


def _escaped(text: str) -> str:
    # A rule takes a parenthesis after it for an argument, and two hyphens would join into a dash.
    return re.sub(r"^(?=\()|(?<=-)(?=-)", "{}", one_line(text).translate(_ESCAPES))


def _cell(cell: Number, room: int, numeric: bool, longest_mark: str, is_header: bool) -> str:
    wraps = width(cell.text) > room
    text = re.sub("^-", "−", cell.text) if numeric and not is_header else cell.text
    text = r"\allowbreak{}".join(map(_escaped, _PIECE.findall(text))) if wraps else _escaped(text)
    if cell.bold:
        text = rf"\textbf{{{text}}}"
    mark = cell.mark and rf"\textsuperscript{{{_escaped(cell.mark)}}}"
    if cell.mark != longest_mark and longest_mark:
        mark = (mark and rf"\rlap{{{mark}}}") + rf"\hphantom{{\textsuperscript{{{_escaped(longest_mark)}}}}}"
    if not wraps:
        return text + mark
    box = rf"\parbox[{'b' if is_header else 't'}]{{{room * _EMS_A_CHARACTER:.1f}em}}"
    return rf"{box}{{\ragged{'left' if numeric else 'right'}\strut {text}{mark}\strut}}"


def _tabular(part: Part) -> list[str]:
    table = part.table

    def row(cells: list[Number], is_header: bool = False) -> str:
        columns = zip(cells, part.widths, table.numeric, table.longest_marks, strict=True)
        return " & ".join(_cell(*column, is_header) for column in columns) + r" \\"

    return [
        rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in table.numeric)}}}",
        *(r"\toprule", row(table.shown_header, is_header=True), r"\midrule"),
        *map(row, table.shown),
        r"\bottomrule",
    ]


def _floats(table: Table, label: str) -> Iterator[str]:
    parts = fitted(table, _PAGE_LINES)
    # All parts are floats of one kind, which keeps them in order.
    kind, room = (
        ("table*", PAGE_WIDTH) if max(p.width for p in parts) > COLUMN_WIDTH else ("table", COLUMN_WIDTH)
    )
    for number, part in enumerate(parts, 1):
        caption = rf"\caption{{{_escaped(table.title)}}}\label{{tab:{label}}}"
        if number > 1:
            title = _escaped(tr("{title} (continued)", title=table.title))
            caption = rf"\addtocounter{{table}}{{-1}}\caption[]{{{title}}}"
        lines = [
            rf"\begin{{{kind}}}[htbp]",
            r"\centering",
            caption,
            r"\smallskip\linespread{1.1}\footnotesize\setlength{\tabcolsep}{4pt}",
            _SHRINK_TO_FIT,
            *_tabular(part),
            r"\end{tabular}}",
        ]
        if table.note and number == len(parts):
            alignment = r"\raggedright" if width(table.shown_note) > room else ""
            lines.append(rf"\par\smallskip{alignment} {_escaped(table.shown_note)}\par")
        yield "\n".join([*lines, rf"\end{{{kind}}}"])


def _labels(tables: Sequence[Table]) -> Iterator[str]:
    used: Counter[str] = Counter()
    for table in tables:
        label = re.sub(r"[^\w:]+", "-", table.label).strip("-:").replace("_", "-") or "table"
        used[label] += 1
        yield label if used[label] == 1 else f"{label}:{used[label]}"


def latex_tables(tables: Sequence[Table]) -> str:
    floats = [one for pair in zip(tables, _labels(tables), strict=True) for one in _floats(*pair)]
    for place in reversed(range(_MOST_WAITING_FLOATS, len(floats), _MOST_WAITING_FLOATS)):
        floats.insert(place, r"\clearpage")
    return "\n\n".join([_PREAMBLE, *floats]) + "\n"
