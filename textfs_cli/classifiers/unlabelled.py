"""An SVM that learns from unlabelled documents too.

The labels are spread over the graph of nearest neighbours, and the terms' weights are fitted to the result.
So the model is a plain linear one, which needs neither the graph nor any other document to predict.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.classifiers.linear import Linear, ridge
from textfs_cli.clustering.kmeans import unit
from textfs_cli.clustering.latent import LatentSpace, centred
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import log
from textfs_cli.core.numeric import Floats32, Integers, Mask
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.counts import WHOLE, Counts
from textfs_cli.vectors.rows import Points, scale_rows, with_values
from textfs_cli.vectors.space import Examples, Space, fit_space, vectors_of

# More unlabelled documents than this gain little for their time, so a sample is taken.
MOST_UNLABELLED = 5000
# With fewer unlabelled documents than this for each labelled one, there is nothing to gain.
_LEAST_UNLABELLED = 0.1
# A class's guesses together weigh as much as this many labelled documents.
_GUESSES_WORTH = 2
# The shares taken from any class's lead in mean score, and from the part that its number of labels explains.
_LEAD_CUT, _SIZE_CUT = 0.1, 0.7
# How many times at most a document's scores are replaced by the mean of its neighbours'.
_STEPS = 4
# Up to this many labels a class, the SVM on latent vectors has its full say. With more, terms are better.
_FEW = 5
# Turns standardised scores into each class's share of a document.
_SHARPNESS = 1.5
# The least share that the SVM on the labelled documents alone has in the model.
_PLAIN = 0.35
# A class's name is seldom a word of its papers, but its characters are in many.
_CHARACTER_BONUS = 4
# What a document's own use of a name counts, beside its neighbours'.
_OWN_USE = 0.25

Fit = Callable[[Points, Integers, Floats32], Linear]


def _teachers(counts: Counts) -> tuple[Mask, Mask]:
    """Of the documents that hold a term: the labelled ones, and the others that are not copies of them."""
    has_terms, is_labelled = np.diff(counts.blocks[WHOLE].indptr)[counts.rows] > 0, counts.labels != ""
    return has_terms & is_labelled, has_terms & ~np.isin(counts.rows, counts.rows[is_labelled])


def has_enough_unlabelled(counts: Counts) -> bool:
    labelled, unlabelled = _teachers(counts)
    return bool(unlabelled.sum() > _LEAST_UNLABELLED * labelled.sum())


@dataclass(frozen=True, eq=False, repr=False)
class Pool:
    """The distinct labelled documents and a sample of the others, whose `guesses` are weak labels or ""."""

    counts: Counts
    guesses: NDArray[np.str_]
    copies: Integers
    weighting: str
    workers: Workers

    @classmethod
    def of(cls, counts: Counts, guesses: NDArray[np.str_], weighting: str, workers: Workers) -> Self:
        kept = np.logical_or(*_teachers(counts))
        # In the order of their texts' digests, which is as good as random, and ignores file names.
        distinct, places = counts.subset(kept).distinct()
        guesses = guesses[kept]
        by_place = np.lexsort((guesses, places))
        copies = np.bincount(places)
        guesses = guesses[by_place[copies.cumsum() - 1]]
        is_labelled = distinct.labels != ""
        taken = is_labelled | ((~is_labelled).cumsum() <= MOST_UNLABELLED)
        taken[np.unique(guesses, return_index=True)[1]] = True  # so that no class is lost
        return cls(distinct.subset(taken), guesses[taken], copies[taken], weighting, workers)

    @cached_property
    def is_labelled(self) -> Mask:
        return np.asarray(self.counts.labels != "")

    def vectorised(self, labels: NDArray[np.str_]) -> tuple[Space, csr_array]:
        space = fit_space(replace(self.counts, labels=labels), self.weighting)
        return space, vectors_of(space, self.counts, self.workers)

    def standardised(self, scores: Floats32) -> Floats32:
        """Each document's scores about their mean, on one scale whatever gave them."""
        scores = scores - scores.mean(axis=1, keepdims=True)
        return np.asarray(scores / max(scores[~self.is_labelled].std(), 1e-6))


class _Neighbourhood(NamedTuple):
    """The graph, whose rows sum to 1, and each document's latent vector, averaged over it."""

    graph: csr_array
    points: Floats32

    @classmethod
    def of(cls, vectors: csr_array, workers: Workers) -> Self:
        shared = np.flatnonzero(np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1)
        latent = LatentSpace(scale_rows(vectors[:, shared]) if len(shared) else vectors, workers=workers)
        links = latent.links.copy()
        links.resize((links.shape[0], links.shape[0]))
        graph = links + links.T
        graph.data /= np.repeat(graph.sum(axis=1), np.diff(graph.indptr))
        points = centred(latent.points)
        for _ in range(_STEPS):
            points = unit(graph @ points)
        return cls(graph, centred(points))

    def smoothed(self, scores: Floats32, classes: int) -> Floats32:
        """Small classes take fewer steps, which would soon lead out of them."""
        for _ in range(np.clip(int(np.log2(len(scores) / classes / 4)), 1, _STEPS)):
            scores = self.graph @ scores
        return scores


class _Seeds(NamedTuple):
    """The rows whose classes are given or guessed, and what each weighs."""

    rows: Integers
    classes: Integers
    weights: Floats32
    labels: NDArray[np.str_]

    @classmethod
    def of(cls, pool: Pool, guesses: NDArray[np.str_], is_sure: Mask) -> Self:
        given = np.where(pool.is_labelled, pool.counts.labels, guesses)
        rows = np.flatnonzero(given != "")
        if not len(rows):
            raise InputError("no labelled document holds any of the terms; choose other features")
        labels, classes = np.unique(given[rows], return_inverse=True)
        guess_weights = _GUESSES_WORTH / np.bincount(classes, ~is_sure[rows]).clip(_GUESSES_WORTH + 1)
        weights = np.where(is_sure[rows], pool.copies[rows], guess_weights[classes])
        return cls(rows, classes, weights.astype(np.float32), labels)

    def train(self, fit: Fit, points: Points) -> Linear:
        """Each class weighs the same, however many labels it was given."""
        sizes = np.bincount(self.classes, self.weights)
        weights = self.weights * (sizes.mean() / sizes)[self.classes]
        return fit(points[self.rows], self.classes, weights.astype(np.float32))

    def levelled(self, scores: Floats32, is_unlabelled: Mask) -> Floats32:
        """Take most of its head start from a class that merely has more labels.

        Smoothing shrinks every difference but that one, so such a class would win nearly all documents.
        """
        leads = scores[is_unlabelled].mean(axis=0)
        leads -= leads.mean()
        sizes = np.log(np.bincount(self.classes, self.weights))
        sizes -= sizes.mean()
        due_to_size = sizes * max(0, sizes @ leads) / (sizes @ sizes + 0.01)
        return np.asarray(scores - _LEAD_CUT * leads - _SIZE_CUT * due_to_size, np.float32)

    def examples(self, vectors: csr_array) -> Examples:
        return Examples(vectors[self.rows], self.classes, self.weights, self.labels)


def learn_with_unlabelled(pool: Pool, fit: Fit, by_name: bool = False) -> tuple[Space, Linear, Examples]:
    """With `by_name`, the labelled documents are only the classes' names and words."""
    is_labelled, given = pool.is_labelled, pool.counts.labels
    space, vectors = pool.vectorised(np.full(len(given), ""))
    neighbourhood = _Neighbourhood.of(vectors, pool.workers)
    if by_name:
        seeds = _Seeds.of(
            pool, _guess_by_name(pool, space, vectors, neighbourhood), np.zeros_like(is_labelled)
        )
    else:
        seeds = _Seeds.of(pool, pool.guesses, is_labelled)
    labels, points = seeds.labels, neighbourhood.points

    def standing(scores: Floats32) -> Floats32:
        return pool.standardised(seeds.levelled(scores, ~is_labelled))

    by_topic = standing(seeds.train(fit, points).scores(points))

    def by_neighbours(classifier: Linear, vectors: csr_array) -> Floats32:
        return standing(neighbourhood.smoothed(classifier.scores(vectors), len(labels)))

    # The weighting favours terms that few classes use, which a first guess at every document shows best.
    first = (by_neighbours(seeds.train(fit, vectors), vectors) + by_topic).argmax(axis=1)
    space, vectors = pool.vectorised(np.where(is_labelled, given, labels[first]))
    plain = seeds.train(fit, vectors)

    say = min(1, _FEW * len(labels) / seeds.weights.sum())
    spread = pool.standardised(by_neighbours(plain, vectors) + say / 2 * by_topic)
    shares = np.exp(_SHARPNESS * (spread - spread.max(axis=1, keepdims=True)))
    shares /= shares.sum(axis=1, keepdims=True)
    shares[is_labelled] = given[is_labelled, np.newaxis] == labels
    taught = ridge(vectors, 2 * shares - 1, pool.workers)  # from -1 to 1, as the SVM's targets are

    share = np.float32(_PLAIN + (1 - _PLAIN) * is_labelled.mean())
    weights = share * plain.weights + (1 - share) * taught.weights
    biases = share * plain.biases + (1 - share) * taught.biases
    return space, Linear(weights, biases, False), seeds.examples(vectors)


def _guess_by_name(pool: Pool, space: Space, vectors: csr_array, near: _Neighbourhood) -> NDArray[np.str_]:
    """For each document, the class whose words it and its neighbours use most unusually often."""
    labels, names = pool.counts.labels[pool.is_labelled], vectors[np.flatnonzero(pool.is_labelled)]
    # What many names share, such as 学 or "science", says little.
    sharers = np.bincount(names.indices, minlength=names.shape[1]).clip(1)
    worth = np.where(space.weighting.terms < 0, _CHARACTER_BONUS, 1) / sharers
    likeness = (vectors @ with_values(names, names.data * worth[names.indices]).T).toarray()
    likeness[pool.is_labelled] = 0
    is_found = likeness.any(axis=0)
    if not is_found.any():
        raise InputError("no document uses any class's name or words; add words that the papers use")
    if not is_found.all():
        log.warning(
            "No document uses the name or words of %s; add words for it", ", ".join(labels[~is_found])
        )
    scores = _unusual(likeness[:, is_found])
    scores = _OWN_USE * scores + _unusual(near.smoothed(scores, len(labels)))
    return np.asarray(labels[is_found][scores.argmax(axis=1)])


def _unusual(scores: Floats32) -> Floats32:
    return np.asarray((scores - scores.mean(axis=0)) / scores.std(axis=0).clip(1e-9))
