"""Documents to token numbers: a batch at a time in the workers, then all batches into one pool."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from textfs_cli.core.arrow import terminated_array, to_numpy, without_terminators
from textfs_cli.core.corpus import ALL_PARTS, CHUNK_TOKENS, Entry
from textfs_cli.core.document import LAYERS, PARTS, Document
from textfs_cli.core.identity import digest, with_key
from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.text.scripts import all_simplified
from textfs_cli.text.segmenters import segmenter
from textfs_cli.text.sketches import sketches

_BELOW_THE_TITLE = [part for part in PARTS if part not in LAYERS[1]]
_CATALOGUED = ("id", "label", "year", "title", "keywords", "abstract", "note", "authors", "source", "doi")


class Batch(NamedTuple):
    """Tokens as numbers into the batch's own `forms`. `lengths` is (documents, ALL_PARTS)."""

    forms: pa.Array
    tokens: NDArray[Any]
    lengths: NDArray[np.int32]


def catalogue(documents: Sequence[Document]) -> list[Entry]:
    """Keywords count only where there is nothing else, so hiding them does not change what is a copy."""
    texts = ["".join([getattr(document, part) for part in _BELOW_THE_TITLE]) for document in documents]
    return [
        with_key(
            Entry(
                **{name: getattr(document, name) for name in _CATALOGUED},
                fingerprint=digest(all_simplified(document.title + text or "\n".join(document.keywords))),
                length=sketch.letters,
                sketch=sketch.bins,
            )
        )
        for document, text, sketch in zip(documents, texts, sketches(texts), strict=True)
    ]


def segment_batch(documents: Iterable[Document], tokeniser: Tokeniser) -> Batch:
    cut = segmenter(tokeniser.segmenter, tokeniser.user_dict, tokeniser.rules)
    lengths: list[int] = []
    joined: list[bytes] = []

    def add(text: str) -> int:
        # Joined and freed at once, while the strings are still in the processor's cache.
        tokens = cut(text)
        tokens.append("\n\0")
        joined.append("\0".join(tokens).encode())
        return len(tokens)

    for document in documents:
        lengths += [add(text) if text else 0 for text in document.texts()]
    stream = terminated_array(b"".join(joined))
    if len(stream) != sum(lengths):
        raise ValueError("text must be normalised before it is segmented, and this holds a NUL")
    encoded = stream.dictionary_encode()
    narrow = np.min_scalar_type(len(encoded.dictionary))
    numbers = to_numpy(encoded.indices).astype(narrow)
    return Batch(
        without_terminators(encoded.dictionary),
        numbers,
        np.array(lengths, np.int32).reshape(-1, len(ALL_PARTS)),
    )


def pool_batches(
    batches: list[Batch], workers: Workers
) -> tuple[list[str], NDArray[np.int32], NDArray[np.int64]]:
    """The forms, tokens and spans of a `Segmented`. Empties `batches` as it goes, to spare memory."""
    lengths = np.concatenate([batch.lengths for batch in batches])
    stops = lengths.cumsum(dtype=np.int64).reshape(lengths.shape)
    encoded = pa.concat_arrays([batch.forms for batch in batches]).dictionary_encode()
    renumbering = to_numpy(encoded.indices)
    tokens = np.empty(int(lengths.sum()), np.int32)
    form_starts = np.cumsum([0, *(len(batch.forms) for batch in batches)])
    token_starts = np.cumsum([0, *(len(batch.tokens) for batch in batches)])

    def renumber(numbered: tuple[int, Batch]) -> None:
        number, batch = numbered
        table, target = renumbering[form_starts[number] :], tokens[token_starts[number] :]
        for at in range(0, len(batch.tokens), CHUNK_TOKENS):  # `take` widens its indices to 64 bits
            piece = batch.tokens[at : at + CHUNK_TOKENS]
            table.take(piece, out=target[at : at + len(piece)], mode="clip")

    list(workers.threads(renumber, ((number, batches.pop(0)) for number in range(len(batches)))))
    return encoded.dictionary.to_pylist(), tokens, np.stack([stops - lengths, stops], axis=2)
