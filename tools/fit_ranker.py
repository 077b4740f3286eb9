"""Fit the keyword ranker on JSON Lines papers, each with a title, an abstract and its authors' keywords.

    python tools/fit_ranker.py csl-train.jsonl csl-dev.jsonl

The shipped ranker was fitted on papers from CSL (Li et al. 2022, https://github.com/ydli-ai/CSL, Apache-2.0).
It holds weights only: no word or phrase of the papers.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit
from threadpoolctl import threadpool_limits

from textfs_cli import keywords
from textfs_cli.core.corpus import ALL_PARTS, Corpus
from textfs_cli.keywords.candidates import (
    MOST_WORDS,
    READ_PARTS,
    Candidates,
    Text,
    find_candidates,
    salted,
)
from textfs_cli.keywords.digests import make_digest
from textfs_cli.keywords.evidence import gather_evidence, habits, worth_scoring
from textfs_cli.keywords.ranker import RANKER_FILE, SIGN_OFFSETS, VECTOR_STEP, Ranker
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.words import SIGN_RANGES, Words, describe_words
from textfs_cli.loading.corpora import load_corpora
from textfs_cli.store.atomic import output
from textfs_cli.text.lexicon import entry_keys
from textfs_cli.text.phrases import hash_keys

Array = NDArray[np.float32]

NETWORKS = 4
VECTOR_SIZE = 12
HIDDEN = (96, 32)
# Each pass over the papers deals them into corpora of one size, so that the ranker suits any corpus.
CORPUS_SIZES = (1, 5, 30, 200, 1000, 1000, 10_000, 1, 5, 30, 200, 1000)
# The share of papers that lose their title in a pass, and the share that lose their abstract.
LOST_PARTS = 0.04
NEGATIVES_KEPT = 0.5
# Only the first output ships. Learning the others, on how a phrase overlaps the keywords, makes it better.
TARGET_WEIGHTS = np.array([1] + [0.3] * 6, np.float32)
BATCH = 512
RATE, VECTOR_RATE = 0.003, 15.0
DECAY, VECTOR_DECAY = 0.05, 0.0002
DROPOUT, SIGN_DROPOUT = 0.2, 0.5


class Examples(NamedTuple):
    """`signs` is (examples, 4 words, 4 signs), as rows of the vectors; `targets` are the `overlaps`."""

    numbers: Array
    signs: NDArray[np.int32]
    targets: NDArray[np.bool_]
    weight: Array


def one_pass(corpus: Corpus, words: Words, size: int, random: np.random.Generator) -> Examples:
    """Every candidate that its authors listed, and a sample of the others."""
    spans, luck = corpus.spans.copy(), random.random(len(corpus))
    spans[luck < LOST_PARTS, ALL_PARTS.index("title")] = 0
    spans[luck > 1 - LOST_PARTS, ALL_PARTS.index("abstract")] = 0
    (chunk,) = replace(corpus, spans=spans).chunks(list(READ_PARTS), len(corpus.tokens), len(corpus))
    text = make_digest(chunk, words).text
    found = find_candidates(text, words)
    paper, marks = text.paper[found.first[0]], habits(text, found)

    group = deal(paper[marks[:, 1]], found.phrase[marks[:, 1]], len(corpus), size, random)
    grouped = salted(found.phrase, group[paper])
    elsewhere = Tally.of(grouped, marks).look_up(grouped) - marks
    evidence = gather_evidence(text, found, words, elsewhere, np.bincount(group)[group[paper]])

    lengths = np.array([len(entry.keywords) for entry in corpus.entries])
    targets = overlaps(corpus, words, text, found)
    kept = worth_scoring(text, found) & (targets[:, 0] | (random.random(len(found)) < NEGATIVES_KEPT))
    # A hit among few keywords is worth more, and the longest lists were made by a program, not by authors.
    weight = np.power(10 / (5 + lengths[paper]), 1.5).astype(np.float32)
    signs = words.signs[evidence.words[kept]] + SIGN_OFFSETS
    return Examples(evidence.numbers[kept], signs, targets[kept], weight[kept])


def overlaps(corpus: Corpus, words: Words, text: Text, found: Candidates) -> NDArray[np.bool_]:
    """(candidates, 7): it is one of its paper's keywords, holds one, lies in one, starts one or ends one;
    its first word starts one; its last word ends one.
    """
    owners = [row for row, entry in enumerate(corpus.entries) for _ in entry.keywords]
    keys = entry_keys((keyword for entry in corpus.entries for keyword in entry.keywords), corpus.tokeniser)
    pieces = [
        (key[start:stop], owner, start == 0, stop == len(key))
        for key, owner in zip(keys, owners, strict=True)
        for start, stop in combinations(range(len(key) + 1), 2)
    ]
    piece_keys, *columns = zip(*pieces, strict=True)
    owner, starts, ends = map(np.array, columns)
    places = Tally.of(
        salted(hash_keys(piece_keys).value, owner),
        np.stack([starts & ends, starts | True, starts, ends], axis=1),
    )
    whole, *inside = places.look_up(found.identity).T > 0
    holds = whole
    for _ in range(MOST_WORDS):
        holds = holds | np.append(holds, False)[np.stack(found.shorter)].any(axis=0)
    first, last = (
        places.look_up(salted(words.hashes.value[text.word[place]], text.paper[place])) > 0
        for place in (found.first[0], found.first[1] - 1)
    )
    return np.stack([whole, holds, *inside, first[:, 2], last[:, 3]], axis=1)


def deal(
    paper: NDArray[np.int32], phrase: NDArray[np.uint64], papers: int, size: int, random: np.random.Generator
) -> NDArray[np.intp]:
    """A corpus for each paper. Half are dealt at random, and half by a phrase that their titles share."""
    _, topics, counts = np.unique(phrase, return_inverse=True, return_counts=True)
    misfit = np.abs(np.log(counts / size)) + random.random(len(counts))
    order = np.argsort(-misfit[topics], kind="stable")
    topic = np.zeros(papers, np.intp)
    topic[paper[order]] = topics[order]
    topic[random.random(papers) < 0.5] = -1
    return np.lexsort((random.random(papers), topic)).argsort() // size


def gradients(parameters: list[Array], batch: Examples, random: np.random.Generator) -> Iterator[Any]:
    """Of the weighted log loss, for each of `Ranker`'s arrays. The vectors' comes as rows and values."""
    vectors, weights_1, bias_1, weights_2, bias_2, weights_3, bias_3 = parameters

    def dropout(shape: tuple[int, ...], share: float) -> Array:
        return np.divide(random.random(shape, np.float32) > share, 1 - share, dtype=np.float32)

    signs = batch.signs.reshape(-1, len(SIGN_RANGES))
    present = dropout(signs.shape, SIGN_DROPOUT)
    present[:, 0] = 1  # a word always has its tag
    rows, columns = np.unique(signs.ravel(), return_inverse=True)
    sums = csr_array((present.ravel(), columns, np.arange(0, signs.size + 1, signs.shape[1])))
    inputs = np.hstack([batch.numbers, (sums @ vectors[rows]).reshape(len(batch.numbers), -1)])
    alive = dropout((len(inputs), len(bias_1)), DROPOUT)
    first = np.maximum(inputs @ weights_1 + bias_1, 0) * alive
    second = np.maximum(first @ weights_2 + bias_2, 0)

    error = expit(second @ weights_3 + bias_3) - batch.targets
    error *= np.outer(batch.weight / len(inputs), TARGET_WEIGHTS)
    second_error = error @ weights_3.T * (second > 0)
    first_error = second_error @ weights_2.T * (first > 0) * alive
    yield rows, sums.T @ (first_error @ weights_1[batch.numbers.shape[1] :].T).reshape(len(signs), -1)
    for values, errors in ((inputs, first_error), (first, second_error), (second, error)):
        yield from (values.T @ errors, errors.sum(axis=0))


def fit_network(examples: Examples, random: np.random.Generator) -> list[Array]:
    """One sweep: Adam for the layers, and plain steps for the vectors, so that rare ones stay small."""
    inputs = examples.numbers.shape[1] + examples.signs.shape[1] * VECTOR_SIZE
    vectors = np.zeros((sum(SIGN_RANGES), VECTOR_SIZE), np.float32)
    layers = []
    for shape in pairwise((inputs, *HIDDEN, len(TARGET_WEIGHTS))):
        layers += [
            random.standard_normal(shape, np.float32) / shape[0] ** 0.5,
            np.zeros(shape[1:], np.float32),
        ]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = np.array_split(random.permutation(len(examples.weight)), len(examples.weight) // BATCH + 1)
    for step, chosen in enumerate(batches, 1):
        pace = min(step / 50, 1) * (1 - step / (len(batches) + 1))
        batch = Examples._make(column[chosen] for column in examples)
        (rows, on_vectors), *on_layers = gradients([vectors, *layers], batch, random)
        vectors *= 1 - pace * VECTOR_RATE * VECTOR_DECAY
        vectors[rows] -= pace * VECTOR_RATE * on_vectors
        for layer, mean, square, gradient in zip(layers, means, squares, on_layers, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= pace * RATE * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * layer)
    return [vectors, *layers]


def fit_ranker(corpus: Corpus, seed: int = 0) -> Ranker:
    random = np.random.default_rng(seed)
    words = describe_words(corpus)
    passes = [one_pass(corpus, words, size, random) for size in CORPUS_SIZES]
    examples = Examples(*map(np.concatenate, zip(*passes, strict=True)))
    centre, scale = examples.numbers.mean(axis=0), examples.numbers.std(axis=0).clip(min=0.01)
    examples = examples._replace(numbers=(examples.numbers - centre) / scale)
    with threadpool_limits(1):
        networks = [fit_network(examples, random) for _ in range(NETWORKS)]
    vectors, weights_1, bias_1, weights_2, bias_2, weights_3, bias_3 = map(
        np.stack, zip(*networks, strict=True)
    )
    # Fold the standardising into the first layer, and the sampling of negatives into the last.
    weights_1[:, : len(scale)] /= scale[:, np.newaxis]
    bias_1 -= centre @ weights_1[:, : len(scale)]
    bias_3 += np.log(NEGATIVES_KEPT)
    vectors = (vectors / VECTOR_STEP).round().clip(-127, 127).astype(np.int8)
    return Ranker(vectors, weights_1, bias_1, weights_2, bias_2, weights_3[..., 0], bias_3[:, 0])


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, default=Path(keywords.__file__).with_name(RANKER_FILE))
    arguments = parser.parse_args(command_line)
    corpora = load_corpora(arguments.files)
    entries = [entry for corpus in corpora for entry in corpus.entries]
    corpus = replace(corpora[0], listing=entries, spans=np.concatenate([corpus.spans for corpus in corpora]))
    corpus = corpus.subset([bool(entry.keywords) for entry in entries])
    if not len(corpus):
        parser.error("no paper has keywords")
    with output(arguments.output) as file:
        np.savez_compressed(file, **fit_ranker(corpus)._asdict())
    print(f"Fitted on {len(corpus):,} papers; wrote {arguments.output}")


if __name__ == "__main__":
    main()
