"""What the ranker cannot learn from Chinese abstracts: full text, English, and the corpus's own keywords.

Each adds to its log-odds. The weights are rounded logistic regressions on the papers of Fudan's training
half that have author keywords; for English, on their English abstracts and keywords.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from textfs_cli.keywords.candidates import Candidates
from textfs_cli.keywords.digests import Digest
from textfs_cli.keywords.words import TAGS, Words

# Text beyond the front counts half when it has this many words.
_HALF_TRUSTED = 200


def for_full_text(log_odds: NDArray[np.float32], digest: Digest, found: Candidates) -> NDArray[Any]:
    """A keyword recurs, on its own, after the abstract. Nothing changes for a paper that ends there."""
    start, stop = found.first
    paper, usage = digest.text.paper[start], digest.usage
    rest = digest.rest_length[paper]
    change = 1.15 - 0.32 * log_odds - 0.22 * np.log(rest + 100)
    for values, with_abstract, without in (
        (usage.in_front == 0, -1.6, -0.8),
        (np.log1p(usage.in_front), -0.25, -0.55),
        (digest.text.layer[start] == 1, 0.3, 1.0),
        (usage.in_rest == 0, -1.1, -1.4),
        (np.log1p(usage.in_rest) * (stop - start > 1), 0.17, 0.24),
        (np.log1p(usage.alone), 0.4, 0.4),
        ((usage.in_longer > 1) * (usage.in_longer / usage.uses) ** 2, -0.6, -0.7),
    ):
        change += values * np.where(digest.has_abstract[paper], with_abstract, without)
    return change * rest / (rest + _HALF_TRUSTED)


def for_english(digest: Digest, found: Candidates, words: Words) -> NDArray[Any]:
    """With verbs left out, a run of English words is one noun phrase, and its pieces are seldom terms."""
    start, stop = found.first
    text, usage = digest.text, digest.usage
    is_acronym = (stop - start == 1) & (words.signs[text.word[start], 0] >= TAGS.index("capitals"))
    enclosed = (0.4 * usage.open_left + 0.6 * usage.open_right) / usage.uses
    return digest.english[text.paper[start]] * (1 - enclosed - is_acronym)


def for_vocabulary(listed: NDArray[np.integer], holders: NDArray[np.integer]) -> NDArray[Any]:
    """`listed` papers have the phrase as an author's keyword; `holders` papers with keywords use it."""
    return 0.85 * (listed > 0) + 0.22 * np.log1p(listed) - 0.17 * np.log1p(holders)
