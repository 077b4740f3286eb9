"""What the authors of the training papers did with each word and phrase. Only hashes and counts are kept."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.keywords.tallies import Tally

# Papers whose front has the word; of those, the ones with it in a keyword; and all papers with it in a
# keyword, at the start of one, and at the end of one.
WORD_COUNTS = ("holders", "kept", "in keywords", "opens", "closes")
# Papers whose front has the phrase, and whose title has it; holders that list it; and all papers that do.
PHRASE_COUNTS = ("holders", "titles", "hits", "listed")
# A count is stored in a byte, as its level: ln(1 + count) in these steps.
LEVEL_STEP = 1 / 6


class Precedents(NamedTuple):
    """Levels of `WORD_COUNTS` and `PHRASE_COUNTS`, by `short_hash`. `has_vector` marks the commoner words."""

    words: Tally
    phrases: Tally
    has_vector: NDArray[np.bool_]

    def were_listed(self, phrases: NDArray[np.uint64]) -> NDArray[np.bool_]:
        return self.phrases.look_up(short_hash(phrases))[:, PHRASE_COUNTS.index("listed")] > 0


def short_hash(hashes: NDArray[np.uint64]) -> NDArray[np.uint32]:
    return (hashes >> np.uint64(32)).astype(np.uint32)


def as_levels(counts: NDArray[Any]) -> NDArray[np.uint8]:
    levels: NDArray[np.uint8] = np.rint(np.log1p(counts, dtype=np.float32) / LEVEL_STEP).astype(np.uint8)
    return levels


def as_logarithms(levels: NDArray[np.uint8]) -> NDArray[np.float32]:
    return levels * np.float32(LEVEL_STEP)
