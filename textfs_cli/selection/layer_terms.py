"""Each paper's terms of levels 1 to 3: layer 1's words, then the representatives of layers 2 and 3."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from textfs_cli.clustering import entropy_kmeans as kmeans
from textfs_cli.clustering.entropy_kmeans import BETA, Blocks
from textfs_cli.core.corpus import CHUNK_TOKENS, Corpus
from textfs_cli.core.document import LAYERS
from textfs_cli.core.errors import look_up
from textfs_cli.core.messages import track
from textfs_cli.core.numeric import Floats, Integers, Mask, ranges
from textfs_cli.core.parallel import Workers
from textfs_cli.selection.debris import TermTables, without_debris

# Whether a layer's first centres are the terms of the level before, or come from a trial clustering.
SEEDINGS = {"terms": True, "entropy": False}
# Bounds the work when a "title" turns out to be pages long.
MOST_CLUSTERS = 100

_PARTS = [part for parts in LAYERS.values() for part in parts]
_LAYER_OF_PART = np.array([layer for layer, parts in LAYERS.items() for _ in parts])
_SENTENCE_ENDS = frozenset("。.!?;！？；\n")
_END = -2
_TOKENS_WORTH_PROCESSES = 20_000_000


class _Batch(NamedTuple):
    """Papers end to end. A code is a term's column, -1 for any other token, or `_END` after a sentence."""

    codes: NDArray[np.int32]
    lengths: NDArray[np.int64]
    terms: int


class _Points(NamedTuple):
    """The terms in layers 1 to 3 of each paper, by paper and term, as unit vectors over its sentences."""

    vectors: Blocks
    term: Integers
    in_layer: Mask  # (layers 1 to 3, points)
    prominence: Floats  # 1 + ln(count), relative to the paper's commonest such term


class _Level(NamedTuple):
    """Rows of `_Points`, by paper and then from the best score down."""

    rows: Integers
    scores: Floats


def layer_terms(
    corpus: Corpus,
    *,
    seeding: str = "terms",
    beta: float = BETA,
    seed: int = 0,
    workers: Workers | None = None,
    tables: TermTables | None = None,
) -> list[csr_array]:
    """A (documents, terms) matrix for each of levels 1 to 3, with a score in (0, 1] for every chosen term."""
    work = partial(_levels, from_terms=look_up(SEEDINGS, seeding, "seeding"), beta=beta, seed=seed)
    firsts: dict[object, int] = {}
    originals = np.array([firsts.setdefault(entry.content, row) for row, entry in enumerate(corpus.entries)])
    distinct = np.unique(originals)
    # A batch is as wide as its greatest K, so papers with as many words in layer 1 go together.
    lengths = np.diff(corpus.spans[distinct])[:, :, 0]
    distinct = distinct[np.argsort(lengths[:, : len(LAYERS[1])].sum(axis=1), kind="stable")]
    tokens = int(lengths.sum())
    results = (workers or Workers()).map(
        work,
        _batches(corpus.subset(distinct), tables or without_debris(corpus)),
        small=tokens < _TOKENS_WORTH_PROCESSES,
    )
    place = np.zeros(len(corpus), np.intp)
    place[distinct] = np.arange(len(distinct))
    by_level = zip(*track(results, "Clustering layers", tokens // CHUNK_TOKENS + 1), strict=True)
    return [vstack(pieces, format="csr")[place[originals]] for pieces in by_level]


def _batches(corpus: Corpus, tables: TermTables) -> Iterator[_Batch]:
    is_end = np.array([text in _SENTENCE_ENDS for text in corpus.forms], bool)
    head, prose = (np.where(is_end, _END, table) for table in tables)
    for chunk in corpus.chunks(_PARTS):
        codes, sizes = prose.take(chunk.tokens), chunk.lengths.sum(axis=1)
        _, in_heads = ranges(sizes.cumsum() - sizes, chunk.lengths[:, _LAYER_OF_PART == 1].sum(axis=1))
        codes[in_heads] = head.take(chunk.tokens[in_heads])
        yield _Batch(codes, chunk.lengths, len(corpus.terms))


def _levels(batch: _Batch, from_terms: bool, beta: float, seed: int) -> list[csr_array]:
    points = _points(batch)
    paper, papers = points.vectors.block_of_point, points.vectors.count
    first = np.flatnonzero(points.in_layer[0])
    levels = [_ranked(first, points.prominence[first], paper)]
    taken = np.zeros(len(paper), bool)
    k = np.zeros(papers, np.intp)
    for in_layer in points.in_layer[1:]:
        before = levels[-1].rows
        taken[before] = True
        sizes = np.bincount(paper[before], minlength=papers)
        k = np.where(sizes > 0, np.minimum(sizes, MOST_CLUSTERS), k)
        seeds = before if from_terms else before[:0]
        levels.append(_representatives(points, in_layer, taken, k, seeds, beta, seed))
    shape = (papers, batch.terms)
    return [csr_array((scores, (paper[rows], points.term[rows])), shape) for rows, scores in levels]


def _run_starts(values: NDArray[np.int64]) -> Integers:
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return np.flatnonzero(starts)


def _points(batch: _Batch) -> _Points:
    # Every part ends in a line feed, so no sentence spans two.
    ends = np.flatnonzero(batch.codes == _END)
    part_of_sentence = batch.lengths.cumsum().searchsorted(ends, "right")
    paper_of_sentence, part = np.divmod(part_of_sentence, len(_PARTS))
    places = np.flatnonzero(batch.codes >= 0)
    sentences = np.repeat(np.arange(len(ends)), np.diff(places.searchsorted(ends), prepend=0))

    # One sort of (paper, term, sentence), packed into an integer, counts everything.
    term_bits, sentence_bits = batch.terms.bit_length(), len(ends).bit_length()
    cells = (paper_of_sentence[sentences] << term_bits | batch.codes[places]) << sentence_bits | sentences
    cells.sort()
    starts = _run_starts(cells)
    counts, cells = np.diff(starts, append=len(cells)).astype(np.float64), cells[starts]
    owners, sentences = cells >> sentence_bits, cells & ((1 << sentence_bits) - 1)
    starts = _run_starts(owners)
    matrix = csr_array((counts, sentences, np.append(starts, len(cells))), (len(starts), len(ends)))

    by_layer = matrix @ (_LAYER_OF_PART[part, np.newaxis] == list(LAYERS))
    early = np.flatnonzero(by_layer[:, :3] @ np.ones(3))
    matrix, by_layer, owners = matrix[early], by_layer[early], owners[starts[early]]
    matrix.data /= np.repeat(np.sqrt(matrix**2 @ np.ones(len(ends))), np.diff(matrix.indptr))
    paper = owners >> term_bits
    prominence = 1 + np.log(by_layer.sum(axis=1))
    greatest = np.ones(len(batch.lengths))
    np.maximum.at(greatest, paper, prominence)
    vectors = Blocks(matrix, paper, paper_of_sentence, len(batch.lengths))
    return _Points(vectors, owners & ((1 << term_bits) - 1), by_layer.T[:3] > 0, prominence / greatest[paper])


def _ranked(rows: Integers, scores: Floats, paper: Integers) -> _Level:
    # Rounded, so that the last bits decide no tie.
    scores = scores.round(9)
    order = np.lexsort((-scores, paper[rows]))
    return _Level(rows[order], scores[order])


def _representatives(
    points: _Points, in_layer: Mask, taken: Mask, k: Integers, seeds: Integers, beta: float, seed: int
) -> _Level:
    """Cluster a layer's terms. Each cluster gives its best term, and its best that no earlier level has."""
    paper, papers = points.vectors.block_of_point, points.vectors.count
    clustered = in_layer & (np.bincount(paper[in_layer], minlength=papers) > k)[paper]
    blocks, columns = points.vectors.keep(clustered)
    blocks, factors = kmeans.weighted(blocks)
    clusters = np.zeros(len(blocks.block_of_point), np.intp)

    def solve(chosen: Mask, method: Callable[[Blocks, Mask], Integers]) -> None:
        if (rows := chosen[blocks.block_of_point]).any():
            clusters[rows] = method(*blocks.keep(rows))

    def from_terms(some: Blocks, kept: Mask) -> Integers:
        numbers = np.arange(len(seeds)) - paper[seeds].searchsorted(paper[seeds])
        used = (some.sizes[paper[seeds]] > 0) & (numbers < MOST_CLUSTERS)
        centres = kmeans.as_centres(
            points.vectors.points[seeds[used]], numbers[used], numbers[used].max() + 1
        )
        return kmeans.settle(
            some, centres[np.flatnonzero(columns)[kept]] * factors[kept, np.newaxis], k, beta
        )

    def from_trial(some: Blocks, kept: Mask) -> Integers:
        wanted = k * (some.sizes > 0)
        return kmeans.settle(some, kmeans.tightest_centres(some, wanted, seed), wanted, beta)

    seeded = np.bincount(paper[seeds], minlength=papers) > 0
    solve(seeded, from_terms)
    solve(~seeded & (k > 0), from_trial)
    solve(k == 0, lambda some, _: kmeans.best_clusters(some, beta, seed))

    # Where K ≥ n, every term is a cluster of its own.
    cluster_of, scores = np.arange(len(paper)), points.prominence.copy()
    cluster_of[clustered] = clusters
    scores[clustered] *= blocks.cosines(clusters)
    rows, scores = _ranked(np.flatnonzero(in_layer), scores[in_layer], paper)
    groups = paper[rows] * len(paper) + cluster_of[rows]
    fresh = np.flatnonzero(~taken[rows])
    best = np.union1d(
        np.unique(groups, return_index=True)[1], fresh[np.unique(groups[fresh], return_index=True)[1]]
    )
    return _Level(rows[best], scores[best])
