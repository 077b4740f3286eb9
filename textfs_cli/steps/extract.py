"""`textfs extract`: a corpus to a folder of keywords, features and counts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.corpus import Corpus, Entry
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.parallel import Workers
from textfs_cli.ingest.tables.cluster_names import read_cluster_names
from textfs_cli.keywords import Keyword, extract_keywords
from textfs_cli.keywords.bursts import Trend
from textfs_cli.keywords.literature import Pair, TermCount
from textfs_cli.keywords.review import Review, review_keywords
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.report.chart_files import write_charts
from textfs_cli.report.extract_page import write_extract_page
from textfs_cli.report.language import tr
from textfs_cli.report.review_charts import CHARTS, review_charts
from textfs_cli.report.review_workbook import write_review_workbook
from textfs_cli.selection.four_layer import four_layer_features
from textfs_cli.store.atomic import write_text
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.guard import same_file
from textfs_cli.store.provenance import Provenance, read_sidecar, write_fitted_csv
from textfs_cli.store.versions import MADE_BY

_TABLES = ("keywords.csv", "documents.csv", "features.csv", "terms.csv", "cooccurrence.csv", "trends.csv")
_REPORTS = ("report.html", "review.xlsx")
KEYWORD_COLUMNS = ("doc", "label", "rank", "term", "score", "layer")
DOCUMENT_COLUMNS = (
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
    catalogue as read, with the authors' keywords even if hidden.
    """

    corpus: Corpus
    listing: list[Entry]
    hide_keywords: bool
    keywords: list[list[Keyword]]
    features: list[Feature]
    provenance: Provenance
    review: Review


@writes(folder=Folder(*_TABLES, *_REPORTS, feeds_back="documents.csv"))
def extract(
    source: Path,
    folder: Path,
    options: CorpusOptions,
    top: int | None = None,
    hide_keywords: bool = False,
    min_weight: int | None = None,
    method: str = "ranker",
    count: str = "authors",
) -> Extraction:
    corpus = load_corpus(source, options)
    found = analyse(corpus, method, top, hide_keywords, count, min_weight, options.workers)
    _warn_of_lost_corrections(folder, found.listing)
    for name, (columns, rows) in tables(found).items():
        if name == "features":
            write_fitted_csv(folder / "features.csv", columns, rows, found.provenance)
        else:
            write_csv(folder / f"{name}.csv", columns, rows)
    _write_synonyms(folder / "synonyms.suggested.txt", found.review.synonyms, options.synonyms)
    _write_reports(folder, found, _class_names(found.corpus, options))
    _summarise(found, folder)
    return found


def tables(found: Extraction) -> dict[str, tuple[Sequence[str], Iterable[Sequence[object]]]]:
    """The columns and rows of each CSV file, by its stem."""
    return {
        "documents": (DOCUMENT_COLUMNS, map(document_row, found.listing)),
        "keywords": (KEYWORD_COLUMNS, keyword_rows(found.corpus, found.keywords)),
        "features": (Feature._fields, found.features),
        "terms": (TermCount._fields, found.review.counts),
        "cooccurrence": (Pair._fields, found.review.pairs),
        "trends": (Trend._fields, found.review.trends),
    }


def _class_names(corpus: Corpus, options: CorpusOptions) -> dict[str, str]:
    """Each label as readers see it, with 2 before 10. A topic from `cluster` has its name too."""
    labels = {entry.label for entry in corpus.entries}
    numbers = sorted(sorted(filter(str.isdecimal, labels)), key=int)
    topics = read_cluster_names(options.metadata, options.encoding) if options.metadata and numbers else {}
    ordered = [*numbers, *sorted(labels.difference(numbers))]
    return {label: f"{label} {topics[label]}" if topics.get(label) else label for label in ordered}


def _write_reports(folder: Path, found: Extraction, class_names: dict[str, str]) -> None:
    review = found.review
    write_review_workbook(folder / "review.xlsx", found.corpus.entries, review, class_names)
    charts = review_charts(review)
    write_charts(folder, CHARTS, charts)
    layers = [feature.layer for feature in found.features]
    write_extract_page(
        folder / "report.html", found.corpus, found.keywords, layers, review, charts, class_names
    )


def _write_synonyms(path: Path, groups: list[list[str]], in_use: Sequence[Path]) -> None:
    # A list that was pruned where it lay and passed back is the user's.
    if not any(same_file(path, given) for given in in_use):
        advice = tr(
            "Delete what is no synonym, then pass this as --synonyms. A line counts as its first term."
        )
        write_text(path, "\n".join([f"# {advice}", *map(", ".join, groups), f"# {MADE_BY}\n"]))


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


def analyse(
    read: Corpus,
    method: str,
    top: int | None,
    hide_keywords: bool,
    count: str,
    min_weight: int | None,
    workers: Workers,
) -> Extraction:
    """Find all that `extract` writes, and write nothing."""
    corpus = read.without_keywords() if hide_keywords else read
    keywords = extract_keywords(corpus, top, workers, method)
    columns, *others = four_layer_features(corpus, workers=workers)
    rows = zip(corpus.written(columns), *(values.tolist() for values in others), strict=True)
    features = [Feature(rank, *row) for rank, row in enumerate(rows, 1)]
    provenance = Provenance.of(
        corpus,
        method="four-layer",
        keyword_method=method,
        top=top,
        hide_keywords=hide_keywords,
        corrected=sorted(entry.key for entry in read.listing if entry.corrected),
    )
    review = review_keywords(corpus, keywords, count, min_weight)
    return Extraction(corpus, read.listing, hide_keywords, keywords, features, provenance, review)


def document_row(entry: Entry) -> tuple[str, ...]:
    return (
        *(entry.id, entry.written_label, entry.status, entry.remark, entry.year, entry.title),
        *(";".join(entry.keywords), entry.abstract, entry.key, ";".join(entry.authors)),
        *(entry.source, entry.doi, entry.duplicate_of),
    )


def keyword_rows(corpus: Corpus, lists: Sequence[Sequence[Keyword]]) -> Iterator[tuple[object, ...]]:
    for entry, keywords in zip(corpus.entries, lists, strict=True):
        for rank, keyword in enumerate(keywords, 1):
            yield entry.id, entry.label, rank, keyword.term, keyword.score, keyword.layer


def _summarise(found: Extraction, folder: Path) -> None:
    review, least = found.review, found.review.min_weight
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
        counted(len(review.pairs), "pair"),
        f" (those in {least} documents or more; see --min-weight)" if least > 1 else "",
        folder,
    )
    if review.synonyms:
        log.info(
            "See synonyms.suggested.txt for %s of keywords that may be one term",
            counted(len(review.synonyms), "group"),
        )
