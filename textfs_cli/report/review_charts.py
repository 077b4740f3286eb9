"""The charts of a literature review, for its page and as files."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from textfs_cli.keywords.bursts import Burst
from textfs_cli.keywords.literature import Literature
from textfs_cli.keywords.review import Review
from textfs_cli.report.charts import colour
from textfs_cli.report.coword_chart import co_word_chart
from textfs_cli.report.language import tr
from textfs_cli.report.svg import INK, figure, linked, tag, text_at
from textfs_cli.report.year_charts import YearRow, counts_by_year, papers_by_year, row_names, year_marks

CHARTS = ("keywords", "years", "trends", "bursts", "coword")
_LEADING, _FEWEST_LEADING, _MOST_BURSTS = 20, 5, 25
_TOP, _ROW = 32, 20
_BEFORE_USE, _IN_USE, _IN_BURST = "#e4e8ec", "#8dbbd9", "#c0262d"


def review_charts(review: Review) -> dict[str, Markup]:
    """Those of `CHARTS` for which there is something to draw."""
    literature, years = review.literature, review.literature.papers_by_year
    charts = {}
    if literature.terms:
        charts["keywords"] = _leading_keywords(literature)
    if years:
        charts["years"] = papers_by_year(years, tr("Papers by year"))
    if len(years) > 1 and (rows := _year_rows(literature)):
        charts["trends"] = counts_by_year(rows, years, tr("Leading keywords by year"))
    if review.bursts:
        charts["bursts"] = _burst_timeline(review.bursts[:_MOST_BURSTS], years)
    if review.map.nodes:
        charts["coword"] = co_word_chart(review.map)
    return charts


def _leading_terms(literature: Literature) -> list[str]:
    """Keywords of a single paper are left out, unless there is little else, since hundreds of them tie."""
    repeated = sum(total > 1 for total in literature.totals[:_LEADING])
    return literature.terms[: repeated if repeated >= _FEWEST_LEADING else _LEADING]


def _leading_keywords(literature: Literature) -> Markup:
    terms, longest = _leading_terms(literature), 240
    labels, left = row_names(terms)
    parts = []
    for number, (term, label, total) in enumerate(zip(terms, labels, literature.totals, strict=False)):
        y, length = _TOP + number * _ROW, longest * total / literature.totals[0]
        bar = tag("rect", x=left, y=y, width=length, height=14, fill=colour(0))
        texts = text_at(left - 8, y + 11, label, "end") + text_at(left + length + 6, y + 11, f"{total:,}")
        parts.append(linked(bar + texts, {"keyword": term}, term))
    bottom = _TOP + _ROW * len(terms)
    parts.append(text_at(left + longest / 2, bottom + 14, tr("Papers"), "middle"))
    return figure(left + longest + 52, bottom + 22, tr("Leading keywords"), parts, role="group")


def _year_rows(literature: Literature) -> list[YearRow]:
    table = literature.by_year[:_LEADING].toarray().tolist()
    return [
        YearRow(term, dict(zip(literature.papers_by_year, counts, strict=True)), {"keyword": term})
        for term, counts in zip(_leading_terms(literature), table, strict=False)
        if any(counts)
    ]


def _burst_timeline(bursts: Sequence[Burst], papers: Mapping[int, int]) -> Markup:
    """A row a burst, in order of their starts, along a line that runs through all the years."""
    bursts = sorted(bursts, key=lambda burst: (burst.start, burst.end))
    labels, left = row_names([tr("Keyword"), *(burst.term for burst in bursts)])
    first, last = min(papers), max(papers)
    room, axis = min(48.0, 440 / (last - first + 1)), left + 196
    right, head = axis + room * (last - first + 1), _TOP + 14

    def cells(y: float, label: str, *values: str) -> str:
        figures = (text_at(left + 56 + 60 * at, y, value, "end") for at, value in enumerate(values))
        return text_at(4, y, label) + "".join(figures)

    def span(y: float, start: int, end: int, thickness: int, fill: str) -> str:
        x, length = axis + room * (start - first), room * (end - start + 1)
        return tag("rect", x=x, y=y - 4 - thickness / 2, width=length, height=thickness, fill=fill)

    parts = [cells(head, labels[0], tr("Strength"), tr("Begin"), tr("End"))]
    for year in year_marks(first, last, room):
        x = axis + room * (year - first + 0.5)
        parts += [text_at(x, head, str(year), "middle"), tag("path", d=f"M{x:.1f} {head + 3}v4", stroke=INK)]
    for number, (burst, label) in enumerate(zip(bursts, labels[1:], strict=True), 1):
        y = head + 4 + number * _ROW
        row = cells(y, label, f"{burst.strength:.2f}", str(burst.start), str(burst.end))
        row += span(y, first, last, 4, _BEFORE_USE) + span(y, burst.first_year, last, 4, _IN_USE)
        row += span(y, burst.start, burst.end, 10, _IN_BURST)
        parts.append(linked(row, {"keyword": burst.term}, burst.term))
    bottom = head + 12 + len(bursts) * _ROW
    parts += [tag("path", d=f"M4 {y}H{right:.1f}", stroke=INK) for y in (head - 16, head + 7, bottom)]
    key = ((tr("Not yet used"), 4, _BEFORE_USE), (tr("In use"), 4, _IN_USE), (tr("Burst"), 10, _IN_BURST))
    for place, (name, thickness, fill) in enumerate(key):
        x, y = 4 + 120 * place, bottom + 16
        parts.append(tag("rect", x=x, y=y - thickness / 2, width=20, height=thickness, fill=fill))
        parts.append(text_at(x + 26, y + 4, name))
    return figure(right + 16, bottom + 28, tr("Keywords with the strongest bursts"), parts, role="group")
