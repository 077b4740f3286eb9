"""`textfs cluster`: a corpus to a folder that says which topics it holds."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from textfs_cli.clustering.findings import LEAST_STABLE, Clustered
from textfs_cli.clustering.languages import link_languages
from textfs_cli.clustering.methods import CLUSTERERS, DEFAULT_CLUSTERER
from textfs_cli.clustering.names import name_clusters
from textfs_cli.clustering.tag_weights import DEFAULT_WEIGHTS, TagWeights, weighted_counts
from textfs_cli.clustering.topics import UNPLACED, find_topics
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.core.parallel import Workers
from textfs_cli.ingest.tag_weights import read_tag_weights
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.report.chart_files import write_charts
from textfs_cli.report.cluster_charts import CHARTS, cluster_charts
from textfs_cli.report.cluster_page import cluster_page, is_cluster_page
from textfs_cli.store.atomic import write_text
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.own_outputs import is_own_output

MOST_CLUSTERS = 500
_PAGE, _SHARED_PAGE = "clusters.html", "report.html"


@writes(folder=Folder("assignments.csv", "clusters.csv", "cluster_years.csv", _PAGE, _SHARED_PAGE))
def cluster(
    source: Path,
    folder: Path,
    options: CorpusOptions,
    method: str = DEFAULT_CLUSTERER,
    k: int | None = None,
    tag_weights: Path | None = None,
    **method_options: Any,
) -> Clustered:
    settle_options(CLUSTERERS, method, "clustering method", method_options)  # to refuse them before reading
    weights = read_tag_weights(tag_weights) if tag_weights else DEFAULT_WEIGHTS
    found = find_clusters(load_corpus(source, options), method, k, weights, options.workers, **method_options)
    for name, (columns, rows) in tables(found).items():
        write_csv(folder / f"{name}.csv", columns, rows)
    page = _write_reports(folder, found)
    if found.scores:
        log.info("Against the labels: NMI %.3f, adjusted Rand index %.3f, purity %.3f", *found.scores)
    clusters = counted(len(found.phrases), "cluster") + ("" if k else " (-k sets another number)")
    log.info("Wrote %s to %s: assignments.csv, clusters.csv, charts and %s", clusters, folder, page)
    return found


def find_clusters(
    records: Corpus, method: str, k: int | None, weights: TagWeights, workers: Workers, **method_options: Any
) -> Clustered:
    """Find all that `cluster` writes, and write nothing."""
    settings = settle_options(CLUSTERERS, method, "clustering method", method_options)
    corpus = records.subset(records.counted_rows)
    if min(k or 0, len(corpus)) > MOST_CLUSTERS:
        raise OptionError(f"-k {k} is past the limit of {MOST_CLUSTERS} clusters; ask for fewer")
    counts = weighted_counts(corpus, weights, workers)
    if not counts.nnz:
        raise InputError(
            f"{records.name} has only stop words, numbers or text that weighs 0; check the options"
        )
    counts, languages = link_languages(corpus, counts, workers)
    with threadpool_limits(1):  # threads round sums differently, and the result must not depend on them
        topics = find_topics(counts, method, k, workers, **settings)
    phrases = name_clusters(corpus, topics.members, workers)
    found = Clustered(records, corpus, topics, phrases, languages, method, k, settings)
    _warn(found)
    return found


def tables(found: Clustered) -> dict[str, tuple[Sequence[str], Iterable[Sequence[object]]]]:
    """The columns and rows of each CSV file, by its stem."""
    return {
        "assignments": (("doc", "label", "cluster", "key", "title", "cluster_name"), _assignment_rows(found)),
        "clusters": (
            ("cluster", "size", "terms", "typical", "typical_titles", "stability"),
            _cluster_rows(found),
        ),
        "cluster_years": (("cluster", "cluster_name", "year", "documents", "share"), _year_rows(found)),
    }


def _assignment_rows(found: Clustered) -> Iterator[tuple[object, ...]]:
    """A duplicate gets the cluster of the record that stands for its paper."""
    numbers = found.topics.numbers[found.paper_of_record].tolist()
    for entry, number in zip(found.records.entries, numbers, strict=True):
        yield entry.id, entry.label, number, entry.key, entry.title, found.name(number)


def _cluster_rows(found: Clustered) -> Iterator[tuple[object, ...]]:
    for number in found.numbers:
        typical = found.typical(number)
        yield (
            number,
            found.sizes[number],
            "" if number == UNPLACED else ";".join(found.phrases[number - 1]),
            ";".join(found.corpus.entries[row].id for row in typical),
            ";".join(found.title(row).replace(";", ",") for row in typical),
            found.stability(number),
        )


def _year_rows(found: Clustered) -> Iterator[tuple[object, ...]]:
    for number, counts in found.by_year.items():
        for year, papers in found.papers_by_year.items():
            yield number, found.name(number), year, counts[year], counts[year] / papers


def _write_reports(folder: Path, found: Clustered) -> str:
    """Returns the name of the page to open."""
    charts = cluster_charts(found)
    write_charts(folder, CHARTS, charts, "cluster_")
    page = cluster_page(found, charts)
    write_text(folder / _PAGE, page)
    # Other commands write a report.html too. Theirs is left alone, and ours outlasts theirs as `_PAGE`.
    shared = folder / _SHARED_PAGE
    if shared.is_file() and is_own_output(data := shared.read_bytes()) and not is_cluster_page(data):
        return f"{_PAGE} ({_SHARED_PAGE} is another command's, and was kept)"
    write_text(shared, page)
    return _SHARED_PAGE


def _warn(found: Clustered) -> None:
    k, asked = len(found.phrases), found.k
    if unplaced := found.sizes[UNPLACED]:
        log.warning("Put %s that no term ties to the rest in cluster 0", counted(unplaced, "document"))
    if asked and k < asked:
        texts = sum(map(len, found.topics.members))
        log.warning(
            "Found %s, not %s, among %s", counted(k, "cluster"), asked, counted(texts, "distinct text")
        )
    if found.follows_language:
        chinese, english, linked = (f"{flags.sum():,}" for flags in found.languages)
        log.warning(
            "The clusters follow language: of %s Chinese and %s English papers, translated abstracts link %s "
            "to the other language; to find topics within each, cluster them apart",
            chinese,
            english,
            f"only {linked}" if found.languages.linked.any() else "none",
        )
    if unstable := found.unstable:
        log.info(
            "Stability is under %s in %s, which other samples of the papers divide otherwise",
            LEAST_STABLE,
            f"cluster {unstable[0]}" if len(unstable) == 1 else f"{len(unstable)} of the {k} clusters",
        )
