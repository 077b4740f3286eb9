"""The report of `textfs extract`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.messages import counted
from textfs_cli.keywords import Keyword
from textfs_cli.keywords.class_markers import class_markers
from textfs_cli.keywords.literature import Pair, TermCount
from textfs_cli.report.charts import bar_chart
from textfs_cli.report.pages import write_page

_LAYER_NAMES = {1: "1 Title and keywords", 2: "2 Abstract", 3: "3 Introduction, conclusion", 4: "4 Body"}
_MOST_CLASSES = 120
_HUBS, _COMPANIONS = 18, 6
_OPENING_TOKENS = 120


def write_extract_page(
    path: Path,
    corpus: Corpus,
    keywords: Sequence[Sequence[Keyword]],
    feature_layers: Sequence[int],
    counts: Sequence[TermCount],
    pairs: Sequence[Pair],
) -> None:
    entries = corpus.entries
    sizes = Counter(entries[row].label for row in corpus.counted_rows)
    markers = class_markers(counts, sizes, 40 if len(sizes) == 1 else 12)
    shown = sorted(label for label, _ in sizes.most_common(_MOST_CLASSES))
    skipped: dict[str, list[str]] = defaultdict(list)
    for entry in corpus.listing:
        if entry.status == "skipped":
            skipped[entry.note].append(entry.id)
    write_page(
        path,
        "extract.html",
        title=f"Keywords of {counted(len(entries), 'paper')}",
        figures=[
            ("Read", len(entries)),
            ("Skipped", sum(map(len, skipped.values()))),
            ("Duplicates", sum(bool(entry.duplicate_of) for entry in entries)),
            ("Classes", len(sizes.keys() - {""})),
            ("With author keywords", sum(bool(entry.keywords) for entry in entries)),
            ("With an abstract", sum(bool(entry.abstract) for entry in entries)),
            ("Features", len(feature_layers)),
        ],
        classes=[(label, sizes[label], markers[label]) for label in shown],
        labels=sorted(sizes.keys() - {""}),
        years=sorted({entry.year for entry in entries} - {""}, reverse=True),
        classes_left_out=len(sizes) - len(shown),
        keyword_chart=_by_layer([keyword.layer for found in keywords for keyword in found], "Keywords"),
        feature_chart=_by_layer(feature_layers, "Features"),
        hubs=_hubs(pairs),
        skipped=skipped,
        papers=[_paper(corpus, row, found) for row, found in enumerate(keywords)],
    )


def _by_layer(layers: Sequence[int], title: str) -> str:
    counts = Counter(layers)
    return bar_chart({name: counts[layer] for layer, name in _LAYER_NAMES.items()}, title)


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
    text = "".join(corpus.forms[token] for token in tokens[:_OPENING_TOKENS]).strip()
    return text + "…" * (len(tokens) > _OPENING_TOKENS)


def _paper(corpus: Corpus, row: int, keywords: Sequence[Keyword]) -> list[object]:
    """A list rather than an object, since the page holds thousands; extract.js names the places."""
    entry = corpus.entries[row]
    terms, by_authors = [keyword.term for keyword in keywords], sum(keyword.by_author for keyword in keywords)
    text = entry.abstract or _opening(corpus, row)
    return [
        entry.id,
        entry.label,
        entry.year,
        entry.title,
        entry.remark,
        terms,
        by_authors,
        text,
        not entry.abstract,
    ]
