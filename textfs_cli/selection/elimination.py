"""Recursive feature elimination: train an SVM, drop the least salient terms, and repeat."""

import numpy as np
from scipy.sparse import csr_array, hstack

from textfs_cli.classifiers.linear import class_costs, fit_planes
from textfs_cli.core.numeric import Floats, Floats32, Integers
from textfs_cli.selection.ranking import Ranking, Sample, best_first, take_turns, with_classes
from textfs_cli.selection.term_scores import information_gain
from textfs_cli.vectors.rows import members, scale_rows, term_weights, weigh, with_values

_CANDIDATES = 12_800
# Two rounds halve the terms, until this few are left.
_KEPT_SHARE = 0.5**0.5
_FEWEST = 20
_COST = 0.5
# The length of the vector of title and keywords, beside 1 for the whole document.
_HEAD_LENGTH = 0.5
# Each round rescales a term by this power of its saliency, so that one of two redundant terms drops out.
_FEEDBACK = 0.1


def _saliency(x: csr_array, planes: Floats32, classes: Integers, costs: Floats32) -> Floats:
    """For each column, the sum over classes of w^2 * sqrt(the objective's curvature in w).

    By w^2 alone a rare term would outlast a common one that decides many more documents.
    """
    y = np.where(classes[:, np.newaxis] == np.arange(planes.shape[1]), 1, -1)
    inside = y * (x @ planes[:-1] + planes[-1]) < 1
    curvature = 1 + with_values(x, x.data**2).T @ (2 * costs * inside)
    return np.asarray((planes[:-1] ** 2 * np.sqrt(curvature)).sum(axis=1, dtype=np.float64))


def _candidates(sample: Sample, top: int | None) -> Integers:
    """The ranking of `ig --combine turns`, at a cost that does not multiply classes by terms.

    A class favours only terms that it holds, and its gain needs only itself and the rest.
    """
    sizes, df, total = sample.sizes.ravel(), sample.document_frequencies, len(sample.classes)
    table = members(sample.classes, len(sizes), np.float32) @ sample.counts.sign()
    table.sort_indices()

    def best_terms(number: int) -> Integers:
        cells, size = slice(*table.indptr[number : number + 2]), sizes[number]
        columns, inside = table.indices[cells], table.data[cells].astype(np.float64)
        favoured = total * inside > size * df[columns]
        columns, inside = columns[favoured], inside[favoured]
        gains = information_gain(np.array([inside, df[columns] - inside]), np.array([[size], [total - size]]))
        return columns[best_first(gains[0], df[columns], top)]

    lists = list(sample.workers.threads(best_terms, range(len(sizes))))
    # Last come the terms that favour no class, the commonest first.
    lists.append(np.argsort(-df, kind="stable")[: np.count_nonzero(df)][:top])
    classes, columns = np.repeat(np.arange(len(lists)), list(map(len, lists))), np.concatenate(lists)
    return columns[take_turns(classes, columns, np.ones(len(lists)), classes == len(sizes))[:top]]


def eliminate(sample: Sample, top: int | None) -> Ranking:
    """A term's score is the number of rounds that it survived, plus a fraction for its place in the last.

    The candidates are the best terms by information gain, classes taking turns. Others follow, and score 0.
    """
    columns = _candidates(sample, top and max(top, _CANDIDATES))
    scores = np.zeros(len(columns))
    size = min(len(columns), _CANDIDATES)
    classes, copies = sample.classes, np.ones(len(sample.classes), np.float32)
    blocks = [block[:, columns[:size]] for block in (sample.counts, sample.heads) if block is not None]
    weights = np.array([term_weights(block, classes, copies) for block in blocks])
    planes, rounds = None, 0
    while size:
        x = scale_rows(hstack(list(map(weigh, blocks, weights, (1, _HEAD_LENGTH))), format="csr"))
        costs = _COST * class_costs(x, classes, copies)
        planes = fit_planes(x, classes, costs, sample.workers, planes)
        saliency = _saliency(x, planes, classes, costs).reshape(len(blocks), size).sum(axis=0) + 1e-12
        order = np.argsort(-saliency.astype(np.float32), kind="stable")
        kept = order[: round(size * _KEPT_SHARE) if size > _FEWEST else 0]
        rounds += 1
        columns[:size] = columns[order]
        scores[:size] = rounds - 1 + saliency[order] / saliency[order[len(kept)]]
        blocks = [block[:, kept] for block in blocks]
        weights = weights[:, kept] * (saliency[kept] / saliency.mean()).astype(np.float32) ** _FEEDBACK
        planes = planes[np.concatenate([*(kept + size * at for at in range(len(blocks))), [-1]])]
        size = len(kept)
    return with_classes(sample, columns[:top], scores[:top])
