"""What a review's figures count, in words that the page and the workbook share."""

from textfs_cli.keywords.literature import Literature
from textfs_cli.report.language import tr, tr_count


def whose_keywords(literature: Literature) -> str:
    by_authors = sum(paper.by_authors > 0 for paper in literature.papers)
    others = sum(bool(paper.terms) for paper in literature.papers) - by_authors
    if not by_authors:
        return tr(
            "No author keywords were used: all counts are of keywords that textfs extracted from the text."
        )
    if literature.count == "all":
        return tr("Counts include both the authors' keywords and those that textfs extracted from the text.")
    if not others:
        return tr("All counts are of the authors' own keywords.")
    return tr(
        "Counts are of authors' keywords for {papers}, and of extracted ones for the {others} with none.",
        papers=tr_count(by_authors, "paper"),
        others=tr_count(others, "paper"),
    )


def undated_papers(literature: Literature) -> str:
    undated = len(literature.papers) - sum(literature.papers_by_year.values())
    message = tr("Counts by year leave out {papers} with no year.", papers=tr_count(undated, "paper"))
    return message if undated else ""


def how_bursts_are_found() -> str:
    return tr(
        "A burst is a run of years in which a keyword's share of the papers is well above its usual share "
        "(Kleinberg's method, s = 2, γ = 1)."
    )
