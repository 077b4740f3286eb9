"""Fitting small networks by gradient descent, in numpy."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from textfs_cli.keywords.ranker import VECTOR_STEP, Networks
from textfs_cli.keywords.words import ATTRIBUTES

Array = NDArray[np.float32]


class Examples(NamedTuple):
    """`attributes` is (examples, words, ATTRIBUTES) of vector rows. Only the first of `targets` is predicted
    in use, but learning the others, on how a phrase overlaps the keywords, makes it better.
    """

    numbers: NDArray[Any]
    attributes: NDArray[np.int32]
    targets: NDArray[np.bool_]
    weight: Array


class Settings(NamedTuple):
    networks: int
    hidden: tuple[int, int]
    vector_size: int
    dropout: float
    attribute_dropout: float = 0.4
    other_targets: float = 0.3
    sweeps: int = 1
    batch: int = 1024
    rate: float = 0.004
    decay: float = 0.05
    vector_rate: float = 40.0
    vector_decay: float = 0.00003


def gradients(
    parameters: list[Array], batch: Examples, settings: Settings, random: np.random.Generator
) -> Iterator[Any]:
    """Of the weighted log loss, for each array of a network."""
    vectors, weights_1, bias_1, weights_2, bias_2, weights_3, bias_3 = parameters

    def dropout(shape: tuple[int, ...], share: float) -> Array:
        return (random.integers(256, size=shape, dtype=np.uint8) >= 256 * share) * np.float32(1 / (1 - share))

    attributes = batch.attributes.reshape(-1, len(ATTRIBUTES))
    present = dropout(attributes.shape, settings.attribute_dropout)
    present[:, 0] = 1  # a word always has its tag
    sums = csr_array(
        (present.ravel(), attributes.ravel(), np.arange(0, attributes.size + 1, len(ATTRIBUTES))),
        shape=(len(attributes), len(vectors)),
    )
    numbers = batch.numbers.shape[1]
    inputs = np.hstack(
        [batch.numbers, (sums @ vectors).reshape(len(batch.numbers), len(weights_1) - numbers)]
    )
    first = np.maximum(inputs @ weights_1 + bias_1, 0)
    alive = dropout(first.shape, settings.dropout) * (first > 0)
    first *= alive
    second = np.maximum(first @ weights_2 + bias_2, 0)

    error = (expit(second @ weights_3 + bias_3) - batch.targets) * (batch.weight / len(inputs))[:, np.newaxis]
    error[:, 1:] *= settings.other_targets
    second_error = error @ weights_3.T * (second > 0)
    first_error = second_error @ weights_2.T * alive
    yield sums.T @ (first_error @ weights_1[numbers:].T).reshape(len(attributes), vectors.shape[1])
    for values, errors in ((inputs, first_error), (first, second_error), (second, error)):
        yield from (values.T @ errors, errors.sum(axis=0))


def _fit_network(
    examples: Examples, attributes: int, settings: Settings, random: np.random.Generator
) -> list[Array]:
    """Adam for the layers, and plain steps for the vectors, so that rare ones stay small."""
    inputs = examples.numbers.shape[1] + examples.attributes.shape[1] * settings.vector_size
    vectors = np.zeros((attributes, settings.vector_size), np.float32)
    layers = []
    for shape in pairwise((inputs, *settings.hidden, examples.targets.shape[1])):
        layers += [
            random.standard_normal(shape, np.float32) / shape[0] ** 0.5,
            np.zeros(shape[1:], np.float32),
        ]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    order = np.concatenate([random.permutation(len(examples.weight)) for _ in range(settings.sweeps)])
    batches = np.array_split(order, len(order) // settings.batch + 1)
    for step, chosen in enumerate(batches, 1):
        pace = min(step / 50, 1) * (1 - step / (len(batches) + 1))
        batch = Examples._make(column[chosen] for column in examples)
        on_vectors, *on_layers = gradients([vectors, *layers], batch, settings, random)
        vectors *= 1 - pace * settings.vector_rate * settings.vector_decay
        on_vectors *= pace * settings.vector_rate
        vectors -= on_vectors
        for layer, mean, square, gradient in zip(layers, means, squares, on_layers, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= (
                pace
                * settings.rate
                * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + settings.decay * layer)
            )
    return [vectors, *layers]


def fit_networks(
    names: tuple[str, ...],
    examples: Examples,
    attributes: int,
    settings: Settings,
    random: np.random.Generator,
) -> Networks:
    """`attributes` is the number of vectors. The examples' numbers are overwritten, to save memory."""
    numbers = examples.numbers
    lowest, highest = numbers.min(axis=0), numbers.max(axis=0)
    highest = np.maximum(highest, lowest + 0.1)
    sample = numbers[:: len(numbers) // 100_000 + 1]
    centre, spread = sample.mean(axis=0), sample.std(axis=0).clip(min=0.1)
    numbers -= centre
    numbers /= spread
    fitted = [_fit_network(examples, attributes, settings, random) for _ in range(settings.networks)]
    vectors, weights_1, bias_1, weights_2, bias_2, weights_3, bias_3 = map(
        np.stack, zip(*fitted, strict=True)
    )
    # The standardising goes into the first layer.
    weights_1[:, : len(names)] /= spread[:, np.newaxis]
    bias_1 -= centre @ weights_1[:, : len(names)]
    vectors = (vectors / VECTOR_STEP).round().clip(-127, 127).astype(np.int8)
    return Networks(
        np.array(names),
        lowest,
        highest,
        vectors,
        weights_1,
        bias_1,
        weights_2,
        bias_2,
        weights_3[..., 0],
        bias_3[:, 0],
    )
