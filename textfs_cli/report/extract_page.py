"""The report of `textfs extract`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from textfs_cli.core.corpus import Corpus
from textfs_cli.keywords import Keyword
from textfs_cli.keywords.class_markers import class_markers
from textfs_cli.keywords.literature import Literature, Pair, Paper
from textfs_cli.keywords.review import Review
from textfs_cli.report.charts import bar_chart
from textfs_cli.report.language import tr, tr_count
from textfs_cli.report.pages import MOST_PLAIN_BYTES, packed, script_json, write_page
from textfs_cli.report.review_notes import how_bursts_are_found, undated_papers, whose_keywords
from textfs_cli.store.atomic import encoded

_MOST_CLASSES, _MARKERS = 120, 12
_HUBS, _COMPANIONS = 10, 6
_OPENING_TOKENS = 120
# The papers' share of a page that can still be sent by mail, and the lengths tried for abstracts to fit it.
MOST_PACKED_BYTES = 14_000_000
_ABSTRACT_LENGTHS = (None, 1000, 700, 500, 350, 250, 180, 120, 80, 50, 30)
_SAMPLED_PAPERS = 1000


class _Listed(NamedTuple):
    """A paper as extract.js reads it: as a list, since the page holds thousands."""

    id: str
    label: str
    year: str
    title: str
    cited: str
    note: str
    terms: list[int]
    by_authors: int
    uncounted: str
    text: str
    is_opening: int

    def cut(self, length: int | None) -> "_Listed":
        return self._replace(text=self.text[:length] + "…") if length and len(self.text) > length else self


def write_extract_page(
    path: Path,
    corpus: Corpus,
    keywords: Sequence[Sequence[Keyword]],
    feature_layers: Sequence[int],
    review: Review,
    charts: Mapping[str, Markup],
    class_names: Mapping[str, str],
) -> None:
    """`class_names` has each label as it is to be shown, in order."""
    literature = review.literature
    sizes = Counter(paper.label for paper in literature.papers)
    largest = dict(sizes.most_common(_MOST_CLASSES)) if len(sizes) > 1 else {}
    shown = [label for label in class_names if label in largest]
    markers = class_markers(review.counts, sizes, _MARKERS) if shown else {}
    skipped: dict[str, list[str]] = defaultdict(list)
    for entry in corpus.listing:
        if entry.status == "skipped":
            skipped[entry.note].append(entry.id)
    papers = [
        _listed(corpus, paper, class_names[paper.label], keywords[paper.row], literature)
        for paper in literature.papers
    ]
    length = _fitting_length(papers, literature.terms)
    write_page(
        path,
        "extract.html",
        title=tr("Keywords of {papers}", papers=tr_count(len(papers), "paper")),
        figures=[
            (tr("Records read"), len(corpus)),
            (tr("Skipped"), sum(map(len, skipped.values()))),
            (tr("Duplicates"), len(corpus) - len(papers)),
            *([(tr("Classes"), len(sizes.keys() - {""}))] if any(sizes) else []),
            (tr("With author keywords"), sum(paper.by_authors > 0 for paper in papers)),
            (tr("With an abstract"), sum(not paper.is_opening for paper in papers)),
            (tr("Distinct keywords"), len(literature.terms)),
        ],
        whose_keywords=whose_keywords(literature),
        undated=undated_papers(literature),
        how_bursts_are_found=how_bursts_are_found(),
        charts=charts,
        review=review,
        classes=[(class_names[label], sizes[label], markers[label]) for label in shown],
        classes_left_out=len(sizes) - len(shown),
        labels=[name for label, name in class_names.items() if label in sizes] if shown else [],
        years=sorted({paper.year for paper in papers} - {""}, reverse=True),
        keyword_chart=_by_layer([keyword.layer for found in keywords for keyword in found], tr("Keywords")),
        feature_chart=_by_layer(feature_layers, tr("Four-layer features")),
        hubs=_hubs(review.pairs),
        skipped=skipped,
        abstract_length=length,
        data={"terms": literature.terms, "papers": [paper.cut(length) for paper in papers]},
    )


def _by_layer(layers: Sequence[int], title: str) -> str:
    names = tr("Title and keywords"), tr("Abstract"), tr("Introduction, conclusion"), tr("Body")
    counts = Counter(layers)
    return bar_chart({f"{layer} {name}": counts[layer] for layer, name in enumerate(names, 1)}, title)


def _hubs(pairs: Sequence[Pair]) -> list[tuple[str, list[tuple[str, int]]]]:
    """The best connected keywords, each with its commonest companions. `pairs` come heaviest first."""
    companions: dict[str, list[tuple[str, int]]] = defaultdict(list)
    # One paper ties all its keywords together, which says nothing.
    for source, target, weight in takewhile(lambda pair: pair.weight > 1, pairs):
        for term, other in ((source, target), (target, source)):
            if len(companions[term]) < _COMPANIONS:
                companions[term].append((other, weight))
    return sorted(companions.items(), key=lambda hub: -sum(weight for _, weight in hub[1]))[:_HUBS]


def _opening(corpus: Corpus, row: int) -> str:
    parts = (corpus.part(row, part)[: _OPENING_TOKENS + 1].tolist() for part in ("introduction", "body"))
    tokens = [token for part in parts for token in part]
    text = "".join(map(corpus.forms.__getitem__, tokens[:_OPENING_TOKENS])).strip()
    return text + "…" * (len(tokens) > _OPENING_TOKENS)


def _listed(
    corpus: Corpus, paper: Paper, class_name: str, keywords: Sequence[Keyword], literature: Literature
) -> _Listed:
    entry = corpus.entries[paper.row]
    copies = ", ".join(corpus.entries[row].id for row in paper.copies)
    notes = entry.note, copies and tr("also read as {records}", records=copies)
    uncounted = (keyword.term for keyword in keywords if literature.keys.get(keyword.key) not in paper.terms)
    return _Listed(
        id=entry.id,
        label=class_name,
        year=paper.year,
        title=entry.title,
        cited=" · ".join(filter(None, ["; ".join(entry.authors), entry.source])),
        note=" · ".join(filter(None, notes)),
        terms=paper.terms,
        by_authors=paper.by_authors,
        uncounted="; ".join(uncounted),
        text=entry.abstract or _opening(corpus, paper.row),
        is_opening=int(not entry.abstract),
    )


def _fitting_length(papers: Sequence[_Listed], terms: Sequence[str]) -> int | None:
    """The most characters of an abstract that the page has room for, or None for all, judged by a sample."""
    sample = papers[:: len(papers) // _SAMPLED_PAPERS + 1]
    scale, names = len(papers) / max(len(sample), 1), encoded(script_json(terms))
    if scale * len(encoded(script_json(sample))) + len(names) <= MOST_PLAIN_BYTES:
        return None
    room = MOST_PACKED_BYTES - len(packed(names))
    for length in _ABSTRACT_LENGTHS:
        if scale * len(packed(encoded(script_json([paper.cut(length) for paper in sample])))) <= room:
            break
    return length
