"""`textfs extract`: a corpus to a folder of keywords, features and counts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.corpus import Corpus, Entry
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords import Keyword, extract_keywords
from textfs_cli.keywords.literature import Pair, TermCount, count_keywords, count_pairs, term_names
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.report.extract_page import write_extract_page
from textfs_cli.selection.four_layer import four_layer_features
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.provenance import Provenance, read_sidecar, write_fitted_csv

_FILES = ("keywords.csv", "documents.csv", "features.csv", "terms.csv", "cooccurrence.csv", "report.html")
_KEYWORD_COLUMNS = ("doc", "label", "rank", "term", "score", "layer")
_DOCUMENT_COLUMNS = (
    *("doc", "label", "status", "note", "year", "title", "author_keywords", "abstract"),
    *("key", "authors", "source", "doi", "duplicate_of"),
)


class Feature(NamedTuple):
    """A row of features.csv."""

    rank: int
    term: str
    score: float
    layer: int
    label: str


@dataclass(frozen=True)
class Extraction:
    """All that one run finds.

    `corpus` is what the methods saw, and `keywords` has a list for each of its entries. `listing` is the
    catalogue as read, with the authors' keywords even if hidden. `pairs` has all of `min_weight` or more.
    """

    corpus: Corpus
    listing: list[Entry]
    hide_keywords: bool
    keywords: list[list[Keyword]]
    features: list[Feature]
    counts: list[TermCount]
    pairs: list[Pair]
    min_weight: int


@writes(folder=Folder(*_FILES, feeds_back="documents.csv"))
def extract(
    source: Path,
    folder: Path,
    options: CorpusOptions,
    top: int | None = None,
    hide_keywords: bool = False,
    min_weight: int | None = None,
    method: str = "ranker",
) -> Extraction:
    found = _analyse(load_corpus(source, options), method, top, hide_keywords, min_weight, options.workers)
    corrected = sorted(entry.key for entry in found.listing if entry.corrected)
    _warn_of_lost_corrections(folder, found.listing)
    write_csv(folder / "documents.csv", _DOCUMENT_COLUMNS, map(_document_row, found.listing))
    provenance = Provenance.of(
        found.corpus,
        method="four-layer",
        keyword_method=method,
        top=top,
        hide_keywords=hide_keywords,
        corrected=corrected,
    )
    write_fitted_csv(folder / "features.csv", Feature._fields, found.features, provenance)
    write_csv(folder / "terms.csv", TermCount._fields, found.counts)
    write_csv(folder / "cooccurrence.csv", Pair._fields, found.pairs)
    layers = [feature.layer for feature in found.features]
    page = folder / "report.html"
    write_extract_page(page, found.corpus, found.keywords, layers, found.counts, found.pairs)
    write_csv(folder / "keywords.csv", _KEYWORD_COLUMNS, _keyword_rows(found))
    _summarise(found, folder)
    return found


def _warn_of_lost_corrections(folder: Path, listing: list[Entry]) -> None:
    with suppress(InputError):
        earlier = read_sidecar(folder / "features.csv")
        keys = set(earlier.options.get("corrected", ()) if earlier else ())
        keys -= {entry.key for entry in listing if entry.corrected}
        if lost := [entry.id for entry in listing if entry.key in keys]:
            log.warning(
                "This run leaves out the last one's corrections to %s, such as %s; give them as --metadata",
                counted(len(lost), "document"),
                lost[0],
            )


def _analyse(
    read: Corpus, method: str, top: int | None, hide_keywords: bool, min_weight: int | None, workers: Workers
) -> Extraction:
    corpus = read.without_keywords() if hide_keywords else read
    keywords = extract_keywords(corpus, top, workers, method)
    columns, *others = four_layer_features(corpus, workers=workers)
    rows = zip(corpus.written(columns), *(values.tolist() for values in others), strict=True)
    features = [Feature(rank, *row) for rank, row in enumerate(rows, 1)]
    papers = corpus.counted_rows
    lists = [keywords[row] for row in papers]
    names = term_names(lists)
    counts = count_keywords([corpus.entries[row] for row in papers], lists, names)
    pairs, min_weight = count_pairs(lists, names, min_weight)
    return Extraction(corpus, read.listing, hide_keywords, keywords, features, counts, pairs, min_weight)


def _document_row(entry: Entry) -> tuple[str, ...]:
    return (
        *(entry.id, entry.written_label, entry.status, entry.remark, entry.year, entry.title),
        *(";".join(entry.keywords), entry.abstract, entry.key, ";".join(entry.authors)),
        *(entry.source, entry.doi, entry.duplicate_of),
    )


def _keyword_rows(found: Extraction) -> Iterator[tuple[object, ...]]:
    for entry, keywords in zip(found.corpus.entries, found.keywords, strict=True):
        for rank, keyword in enumerate(keywords, 1):
            yield entry.id, entry.label, rank, keyword.term, keyword.score, keyword.layer


def _summarise(found: Extraction, folder: Path) -> None:
    log.info(
        "Found author keywords in %s%s and an abstract in %s",
        counted(sum(bool(entry.keywords) for entry in found.listing), "document"),
        " (hidden)" if found.hide_keywords else "",
        f"{sum(bool(entry.abstract) for entry in found.listing):,}",
    )
    lists = zip(found.corpus.entries, found.keywords, strict=True)
    if empty := [entry.id for entry, keywords in lists if not keywords]:
        log.warning("No word could be a keyword in %s, such as %s", counted(len(empty), "document"), empty[0])
    log.info(
        "Wrote %s, %s and %s of keywords%s to %s",
        counted(sum(map(len, found.keywords)), "keyword"),
        counted(len(found.features), "feature"),
        counted(len(found.pairs), "pair"),
        f" (those in {found.min_weight} documents or more; see --min-weight)" if found.min_weight > 1 else "",
        folder,
    )
