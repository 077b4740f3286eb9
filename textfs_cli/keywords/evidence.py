"""What the ranker is told about a candidate: how its paper's digest uses it, and how other papers do."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.keywords.candidates import Candidates, Text, salted
from textfs_cli.keywords.words import CHARACTERS, LATIN, MEANS, TAGS, Words

Columns = Iterator[NDArray[Any]]

# A larger corpus is scaled down to this size, about the largest that the ranker has seen.
_MOST_PAPERS = 3000
# What share of the papers that have a phrase have each of its habits, before any is counted.
_USUAL_HABITS = (0.2, 0.5, 0.5, 0.2, 0.3)


class Evidence(NamedTuple):
    """`numbers` is (candidates, features); `words` has each one's first and last word and its neighbours."""

    numbers: NDArray[np.float32]
    words: NDArray[np.int32]


def habits(text: Text, found: Candidates) -> NDArray[np.bool_]:
    """(candidates, 6): it occurs at all, in the title, free on the left, on the right, twice, and alone."""
    runs_on = text.runs_on()
    free_left, free_right = ~runs_on[found.start], ~runs_on[found.stop]
    in_title, left, right, alone = map(
        found.total, (text.layer[found.start] == 1, free_left, free_right, free_left & free_right)
    )
    return np.stack([found.count, in_title, left, right, found.count - 1, alone], axis=1) > 0


def worth_scoring(text: Text, found: Candidates) -> NDArray[np.bool_]:
    """A long phrase that occurs once, outside the title, is hardly ever a keyword."""
    start, stop = found.first
    return (stop - start <= 3) | (found.count > 1) | (text.layer[start] == 1)


def gather_evidence(
    text: Text, found: Candidates, words: Words, elsewhere: NDArray[np.number], papers: NDArray[np.intp] | int
) -> Evidence:
    """`elsewhere` sums each candidate's `habits` over the other papers of a corpus of `papers`."""
    columns = [
        *_places(text, found),
        *_boundaries(text, found, words),
        *_make_up(text, found, words),
        *_as_characters(text, found, words),
        *_in_corpus(found, elsewhere, np.broadcast_to(papers, len(found))),
    ]
    start, stop = found.first
    return Evidence(
        np.array(columns, np.float32).T, text.word[np.stack([start, stop - 1, start - 1, stop], 1)]
    )


def _log(counts: NDArray[Any]) -> NDArray[np.float32]:
    return np.log1p(counts.astype(np.float32))


def _of(values: NDArray[Any], candidates: NDArray[np.int32]) -> NDArray[Any]:
    """The value of each candidate, and 0 for -1."""
    return np.append(values, values.dtype.type(0))[candidates]


def _places(text: Text, found: Candidates) -> Columns:
    """How often and where the candidate occurs."""
    start, stop = found.first
    paper = text.paper[start]
    lengths = np.bincount(text.paper)
    opening = (lengths.cumsum() - lengths)[paper]
    title = np.bincount(text.paper, text.layer == 1)[paper]
    rest = lengths[paper] - title
    yield from (_log(title), _log(rest), np.log(found.count / (title + rest + 10)), found.count == 1)

    is_title = text.layer[found.start] == 1
    in_title = found.total(is_title)
    in_rest = found.count - in_title
    yield from (in_title.clip(max=2), _log(in_rest), in_rest == 0)
    for distance in (start - opening, opening + title - stop):
        yield (in_title > 0) * distance / title.clip(min=1)

    last = np.zeros(len(found), np.intp)
    np.maximum.at(last, found.owner, found.start)
    first = np.where(in_rest, found.earliest(is_title)[0] - opening - title, rest)
    yield from (
        _log(first),
        first / rest.clip(min=1),
        (last - opening - title).clip(min=0) / rest.clip(min=1),
    )
    for side in (0, 1):
        yield found.over_longer(side, (in_title > 0) * in_rest) / in_rest.clip(min=1)


def _boundaries(text: Text, found: Candidates, words: Words) -> Columns:
    """Whether the candidate is whole: what stands beside it, and how common its relatives are."""
    count, runs_on = found.count, text.runs_on()
    free = (~runs_on[found.start], ~runs_on[found.stop])
    for side, shorter in enumerate(found.shorter):
        free_count, in_longer = found.total(free[side]), found.over_longer(side, count)
        yield from (free_count / count, _log(free_count))
        yield from (
            in_longer / count,
            (in_longer > 1) * in_longer / count,
            _log((count - in_longer).clip(min=0)),
        )
        yield _log(np.bincount(shorter + 1, minlength=len(found) + 1)[1:])
        yield count / np.maximum(_of(count, shorter), count)
    yield _log(found.total(free[0] & free[1]))
    yield found.total(text.hyphenated[found.start] | text.hyphenated[found.stop]) / count
    tags = words.signs[text.word, 0]
    for mark in (tags == TAGS.index("list comma"), tags == TAGS.index("quote")):
        yield (found.total(mark[found.start - 1]) + found.total(mark[found.stop])) / count

    start, stop = found.first
    run_starts = np.append(np.flatnonzero(~runs_on), len(runs_on))
    run = (~runs_on).cumsum() - 1
    yield from (_log(start - run_starts[run[start]]), _log(run_starts[run[stop - 1] + 1] - stop))


def _make_up(text: Text, found: Candidates, words: Words) -> Columns:
    """The candidate's length, and its words and their neighbours: how common they are here and in general."""
    start, stop = found.first
    size = stop - start
    ends = np.append(0, size.cumsum())
    members = np.repeat(start - ends[:-1], size) + np.arange(ends[-1])
    holds = csr_array((np.ones(ends[-1], np.float32), members, ends), shape=(len(found), len(text.word)))

    length = words.length[text.word]
    characters = holds @ length
    yield from (
        size,
        *(size == n for n in range(1, 4)),
        _log(characters),
        *(characters == n for n in range(1, 7)),
    )
    yield from (
        holds @ (text.role & MEANS == 0),
        holds @ (length == 1),
        holds @ (text.role & LATIN > 0) / size,
    )

    single = found.stop - found.start == 1
    as_candidate = np.full(len(text.word), -1, np.int32)
    as_candidate[found.start[single]] = found.owner[single]
    count = _log(_of(found.count, as_candidate))
    in_title = _of(found.total(text.layer[found.start] == 1) > 0, as_candidate)
    for values in (count, words.frequency[text.word], length):
        yield from (values[start - 1], values[stop])
    title_characters, character_count = _shared_characters(text, words)
    for values in (
        *(count, words.frequency[text.word], length, in_title),
        *(np.maximum(title_characters, in_title), np.maximum(character_count, count)),
    ):
        yield from (values[start], values[stop - 1], holds @ values / size)


def _shared_characters(text: Text, words: Words) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For each word's end characters: whether they also end words of the title, and how many words in all."""
    characters = words.signs[text.word, 2:].T
    _, cells = np.unique(text.paper * CHARACTERS + characters, return_inverse=True)
    in_title = np.zeros(cells.size, bool)
    in_title[cells[:, text.layer == 1]] = True
    known = characters > 0
    counts = _log(np.bincount(cells.ravel()))[cells]
    return (in_title[cells] & known).mean(axis=0, dtype=np.float32), (counts * known).mean(axis=0)


def _as_characters(text: Text, found: Candidates, words: Words) -> Columns:
    """A short candidate's count in the title and elsewhere, also where it is part of a longer word."""
    texts = list(map(words.forms.__getitem__, words.form[text.word].tolist()))
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    offsets = np.append(0, lengths.cumsum())
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
    paper, is_title = text.paper.repeat(lengths), (text.layer == 1).repeat(lengths)
    start, stop = (offsets[place] for place in found.first)
    in_title = found.total(text.layer[found.start] == 1)
    counts = np.stack([in_title, found.count - in_title])
    packed = characters.astype(np.uint64)
    for size in range(2, 5):
        packed = (packed << np.uint64(16)) + np.roll(characters, 1 - size)
        _, runs = np.unique(salted(packed, paper), return_inverse=True)
        sized = np.flatnonzero(stop - start == size)
        for row, chosen in zip(counts, (is_title, ~is_title), strict=True):
            row[sized] = np.maximum(
                row[sized], np.bincount(runs[chosen], minlength=len(runs))[runs[start[sized]]]
            )
    yield from _log(counts)


def _in_corpus(found: Candidates, elsewhere: NDArray[np.number], papers: NDArray[np.intp]) -> Columns:
    """How other papers use the candidate, its first and last word, and its relatives."""
    holders, *with_habit = (elsewhere.T * np.minimum(_MOST_PAPERS / papers, 1)).astype(np.float32)
    papers = papers.clip(max=_MOST_PAPERS)
    spread = _log(holders)
    shares = [
        (count + 2 * usual) / (holders + 2) - usual
        for count, usual in zip(with_habit, _USUAL_HABITS, strict=True)
    ]
    yield from (_log(papers), spread, holders.clip(max=1), np.sqrt(holders / (papers + 10)))
    yield from (*shares, _log(with_habit[0]), _log(with_habit[-1]))
    start, stop = found.first
    for word in (found.at(start, start + 1), found.at(stop - 1, stop)):
        yield from (_of(values, word) for values in (spread, *shares[:4]))
    for side, shorter in enumerate(found.shorter):
        yield from (_of(spread, shorter), found.over_longer(side, holders) / (holders + 1))
