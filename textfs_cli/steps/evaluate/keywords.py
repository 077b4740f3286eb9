"""Extracted keywords against the authors' own."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from textfs_cli.core.corpus import Entry, Segmented
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.tables.keyword_tables import KeywordFile, Paper, listed_papers
from textfs_cli.metrics.classification import Scores
from textfs_cli.metrics.keywords import MATCHES, keyword_scores, leads_with_answers, matcher
from textfs_cli.metrics.significance import holm, paired_mean_test, shuffles_for
from textfs_cli.report.language import tr, tr_count
from textfs_cli.report.scores import best_in_bold, differences_table
from textfs_cli.report.tables import Table, sentences
from textfs_cli.steps.evaluate.evaluation import (
    Evaluation,
    Fields,
    comparison_fields,
    pairs_to_test,
    warn_of_untested,
)
from textfs_cli.store.guard import protect

if TYPE_CHECKING:
    from textfs_cli.loading.corpora import Loadable

_IN_VIEW = "Most lists in {name} begin with the authors' own keywords, so the method probably saw them."


class _Scored(NamedTuple):
    """One file's scores by cut-off, each with a value for every paper that has author keywords."""

    authors: dict[str, set[str]]
    groups: list[str]
    by_k: dict[int, Scores]
    without_keywords: int
    missing: int
    warning: str

    def mean(self, k: int) -> Scores:
        return Scores(*(float(each.mean()) for each in self.by_k[k]))


class _Test(NamedTuple):
    """For each cut-off: the first file's F1 minus the second's, p, and p after Holm's correction."""

    first: str
    second: str
    by_k: dict[int, tuple[float, float, float]]


def score_keywords(
    found: dict[str, KeywordFile],
    named: str,
    truth: "Loadable | None",
    cut_offs: Sequence[int],
    match: str,
    baseline: str,
    seed: int,
    encoding: str | None,
) -> Evaluation:
    true_papers = _corpus_papers(truth, encoding) if truth else None
    source = truth if truth is None or isinstance(truth, Path) else Path(truth.name)
    scored = {
        name: _score(name, file, _papers_for(file, source, true_papers, encoding), cut_offs, match)
        for name, file in found.items()
    }
    tests = _paired_tests(scored, baseline, cut_offs, seed)
    tables = [_table(scored, named, cut_offs, match)]
    if tests:
        rows = [(a, b, [(difference, p) for difference, _, p in by_k.values()]) for a, b, by_k in tests]
        tables.append(differences_table(tr("Paired tests of keywords"), [f"F1@{k}" for k in cut_offs], rows))
    records = {name: _record(name, one, tests) | {"match": match} for name, one in scored.items()}
    csv_rows = [
        {"file": name, "k": k, **one.mean(k)._asdict(), "support": len(one.authors)}
        | {"match": match, "missing": one.missing, "warning": one.warning}
        for name, one in scored.items()
        for k in cut_offs
    ]
    return Evaluation(records, tables, csv_rows)


def _corpus_papers(truth: "Loadable", encoding: str | None) -> dict[str, Paper]:
    from textfs_cli.loading.corpora import load_segmented
    from textfs_cli.loading.options import CorpusOptions

    if isinstance(truth, Segmented):
        return papers_of(truth.listing)
    # Labels play no part here, so several on a record need no remark.
    (corpus,) = load_segmented([truth], CorpusOptions(encoding=encoding, several_labels="first"))
    return papers_of(corpus.listing)


def papers_of(listing: Sequence[Entry]) -> dict[str, Paper]:
    return {
        entry.id: Paper(entry.keywords, "" if entry.skipped else entry.paper, entry.title)
        for entry in listing
    }


def _papers_for(
    file: KeywordFile, truth: Path | None, true_papers: dict[str, Paper] | None, encoding: str | None
) -> dict[str, Paper]:
    """The papers to score `file` on, once sure that it may be scored on them."""
    listed = file.listed
    listing = protect(file.path.with_name("documents.csv")) if listed is None else file.path
    if true_papers is None and not (listing.exists() if listed is None else listed):
        raise InputError(f"{file.path} has no author keywords to be scored against; add --truth CORPUS")
    if listed is None:
        listed = listed_papers(listing, encoding) if true_papers is None or file.hidden is not None else {}
    if file.hidden is False and any(paper.keywords for paper in listed.values()):
        raise InputError(
            f"{file.path} was made with the author keywords in view, so its lists lead with the answers; "
            "run extract again with --hide-keywords"
        )
    if file.hidden is None:
        log.warning("%s: nothing says that the author keywords were hidden from the method", file.path)
    papers, source = listed if true_papers is None else true_papers, truth or listing
    if not any(paper.keywords and paper.group for paper in papers.values()):
        raise InputError(f"{source}: no paper has author keywords to score against; name a --truth with some")
    _check_ids(file, papers, source)
    titles = {paper.title for paper in papers.values()} - {""}
    for doc, paper in listed.items():
        if doc in papers and paper.title != papers[doc].title and paper.title in titles:
            raise InputError(f"{doc} is another paper in {source} than in {listing}; run extract again")
    return papers


def _check_ids(file: KeywordFile, papers: dict[str, Paper], source: Path) -> None:
    """A table may cover more papers than the truth, or fewer. If both, it probably numbers them otherwise."""
    if not (strangers := file.ranked.keys() - papers.keys()):
        return
    if absent := [doc for doc, paper in papers.items() if paper.group and doc not in file.ranked]:
        raise InputError(
            f"{file.path} has the doc {min(strangers)!r}, which {source} lacks, and lacks its {absent[0]!r}; "
            "give the papers the same ids in both"
        )
    log.warning("%s: left out %s that %s lacks", file.path, counted(len(strangers), "paper"), source)


def _score(
    name: str,
    file: KeywordFile,
    papers: dict[str, Paper],
    cut_offs: Sequence[int],
    match: str,
) -> _Scored:
    form = matcher(match)
    read = {doc: papers[doc] for doc in sorted(papers) if papers[doc].group}
    authors = {doc: set(map(form, paper.keywords)) for doc, paper in read.items() if paper.keywords}
    ranked = [list(map(form, file.ranked.get(doc, []))) for doc in authors]
    if match == "stem":  # as in the keyphrase literature, a term's other inflections take no place
        ranked = [list(dict.fromkeys(terms)) for terms in ranked]
    if missing := ranked.count([]):
        log.warning("%s has no keywords for %s; each scores 0", name, counted(missing, "paper"))
    if (longest := max(map(len, file.ranked.values()))) < max(cut_offs):
        most = counted(longest, "keyword")
        log.warning("%s lists at most %s a paper, so scores past that count misses; raise --top", name, most)
    warning = _IN_VIEW.format(name=name) if leads_with_answers(ranked, authors.values()) else ""
    if warning:
        log.warning("%s", warning)
    by_k = {k: keyword_scores(ranked, list(authors.values()), k) for k in cut_offs}
    groups = [read[doc].group for doc in authors]
    return _Scored(authors, groups, by_k, len(read) - len(authors), missing, warning)


def _paired_tests(
    scored: dict[str, _Scored], baseline: str, cut_offs: Sequence[int], seed: int
) -> list[_Test]:
    pairs = pairs_to_test(list(scored), baseline)
    tests = [_Test(a, b, {}) for a, b in pairs if scored[a].authors == scored[b].authors]
    warn_of_untested(len(pairs) - len(tests))
    for k in cut_offs:
        differences = [scored[a].by_k[k].f1 - scored[b].by_k[k].f1 for a, b, _ in tests]
        p_values = [
            paired_mean_test(each, scored[test.first].groups, seed, shuffles_for(len(tests)))
            for test, each in zip(tests, differences, strict=True)
        ]
        for test, each, p, corrected in zip(tests, differences, p_values, holm(p_values), strict=True):
            test.by_k[k] = float(each.mean()), p, float(corrected)
    return tests


def _table(scored: dict[str, _Scored], named: str, cut_offs: Sequence[int], match: str) -> Table:
    header = [named, tr("Papers"), *(f"{measure}@{k}" for k in cut_offs for measure in ("P", "R", "F1"))]
    means = [[score for k in cut_offs for score in one.mean(k)] for one in scored.values()]
    columns = map(best_in_bold, zip(*means, strict=True))
    rows = list(zip(scored, (len(one.authors) for one in scored.values()), *columns, strict=True))
    notes = [tr("Means over the papers that have author keywords, by {match}.", match=tr(MATCHES[match]))]
    for name, one in scored.items():
        if one.missing:
            papers = tr_count(one.missing, "missing paper")
            notes.append(tr("{name} scores 0 for {papers}.", name=name, papers=papers))
        if one.warning:
            notes.append(tr(_IN_VIEW, name=name))
    return Table(tr("Keywords against the authors' (%)"), header, rows, sentences(*notes), "keywords")


def _record(name: str, scored: _Scored, tests: Sequence[_Test]) -> Fields:
    return {
        "documents": len(scored.authors),
        **{f"at_{k}": scored.mean(k)._asdict() for k in scored.by_k},
        "without_keywords": scored.without_keywords,
        "missing": scored.missing,
        "warning": scored.warning or None,
        "tests": [
            comparison_fields(name, a, b, {f"at_{k}": figures for k, figures in by_k.items()})
            for a, b, by_k in tests
            if name in (a, b)
        ],
    }
