"""A full paper cut down to what the ranker was fitted on, a title and an abstract, and what the rest adds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import Chunk
from textfs_cli.keywords.candidates import MOST_WORDS, Text, find_candidates, read_text
from textfs_cli.keywords.words import Words

# In words: the opening that stands in for a missing abstract, and the most that is taken of an abstract.
_OPENING = 120
_LONGEST_ABSTRACT = 400
# A phrase of the rest can join the digest if it recurs, or if the rest has fewer words than this.
_SHORT_REST = 300
BORROWED = 30


class Usage(NamedTuple):
    """How the whole paper uses each of its digest's candidates, in numbers of occurrences.

    An occurrence is open on a side where its run of words goes on, and alone if on neither. `in_longer`
    counts the commonest phrase that is one word longer.
    """

    in_front: NDArray[np.float32]
    in_rest: NDArray[np.float32]
    open_left: NDArray[np.float32]
    open_right: NDArray[np.float32]
    alone: NDArray[np.float32]
    in_longer: NDArray[np.float32]

    @property
    def uses(self) -> NDArray[np.float32]:
        return self.in_front + self.in_rest


class Digest(NamedTuple):
    """The digests of some papers. The last three fields have a value for each paper."""

    text: Text
    usage: Usage
    english: NDArray[np.bool_]
    has_abstract: NDArray[np.bool_]
    rest_length: NDArray[np.intp]


def make_digest(chunk: Chunk, words: Words, borrowed: int = BORROWED) -> Digest:
    """Each paper's front (title and abstract), then one use each of `borrowed` phrases from the rest."""
    text, english = read_text(chunk, words)
    papers = len(chunk.rows)
    title, abstract = (np.bincount(text.paper[text.layer == layer], minlength=papers) for layer in (1, 2))
    length = np.bincount(text.paper, minlength=papers)
    front_length = np.minimum(
        title + np.where(abstract, abstract.clip(max=_LONGEST_ABSTRACT), _OPENING), length
    )
    in_front = np.arange(len(text.word)) < (length.cumsum() - length + front_length)[text.paper]

    whole = find_candidates(text, words)
    runs_on = text.runs_on()
    open_left, open_right = runs_on[whole.start], runs_on[whole.stop]
    enclosed = open_left | open_right
    front_count, alone = whole.total(in_front[whole.start]), whole.total(~enclosed)
    in_longer = np.maximum(whole.over_longer(0, whole.count), whole.over_longer(1, whole.count))

    kept = in_front.copy()
    kept[length.cumsum()[length > 0] - 1] = True  # the last line feed
    start, stop = whole.earliest(enclosed)
    weight = (whole.count - in_longer + alone) * np.minimum(stop - start, 2)
    notable = (whole.count > 1) | (length - front_length < _SHORT_REST)[text.paper[start]]
    others = np.flatnonzero((front_count == 0) & (alone > 0) & notable)
    best = others[best_of_each(text.paper[start[others]], weight[others], (start + stop)[others], borrowed)]
    for offset in range(-1, MOST_WORDS + 1):  # with a word on either side
        kept[np.minimum(start[best] + offset, stop[best])] = True
    short = Text(*(column[kept] for column in text._replace(joined=text.joined & np.roll(kept, 1))))

    same = whole.identity.searchsorted(find_candidates(short, words).identity)
    counts = (
        front_count,
        whole.count - front_count,
        whole.total(open_left),
        whole.total(open_right),
        alone,
        in_longer,
    )
    usage = Usage(*(count[same].astype(np.float32) for count in counts))
    return Digest(short, usage, english, abstract > 0, length - front_length)


def best_of_each(
    paper: NDArray[np.integer], score: NDArray[np.number], place: NDArray[np.intp], most: int
) -> NDArray[np.intp]:
    """The indices of each paper's highest scores, by paper and best first. The earlier place wins a tie."""
    order = np.lexsort((place, -score, paper))
    rank = np.arange(len(order)) - paper[order].searchsorted(paper[order])
    return order[rank < most]
