"""The further inputs of the few candidates that pass the ranker's sieve."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from textfs_cli.keywords.candidates import Candidates, identities
from textfs_cli.keywords.evidence import SIDES, Inputs, log_count, value_of, word_precedents
from textfs_cli.keywords.peers import MOST_PEERS, USAGES
from textfs_cli.keywords.precedents import Precedents
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.texts import PAPERS_AT_ONCE, Text
from textfs_cli.keywords.words import ACRONYM, CAPITAL, LATIN, MEANS, TAGS
from textfs_cli.text.phrases import hash_keys

# The words whose vectors the ranker sees.
SEEN_WORDS = (
    *("first", "last", "before first use", "after first use"),
    *("before last use", "after last use", "two before last use", "two after last use"),
)
# What share of the papers that have a phrase have each of these usages, before any is counted.
_USUAL_SHARES = {"titles": 0.2, "free left": 0.5, "free right": 0.5, "alone": 0.3, "twice": 0.2}
_LONGEST_SUBSTRING = 4


def seen_words(found: Candidates) -> NDArray[np.int32]:
    """(candidates, SEEN_WORDS), as rows of `Words`."""
    (start, stop), (last_start, last_stop) = found.first, _last_use(found)
    places = [start, stop - 1, start - 1, stop, last_start - 1, last_stop, last_start - 2, last_stop + 1]
    # A line feed stands in for a word of another paper.
    text = found.text
    ends = text.sizes.sum(axis=1).cumsum()
    return text.word[np.clip(places, np.append(0, ends)[found.paper] - 1, ends[found.paper] - 1).T]


def _last_use(found: Candidates) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The last in the front, if there is one."""
    end = len(found.text.word)
    return found.earliest(np.where(found.text.in_front[found.start], end - found.start, end + 1))


def on_its_own(found: Candidates, precedents: Precedents) -> Inputs:
    yield from _places(found)
    yield from _surroundings(found, precedents)
    yield from _make_up(found, precedents)
    yield from _roots(found)
    yield from _as_characters(found)
    yield from _as_definition(found)


def _places(found: Candidates) -> Inputs:
    text, paper = found.text, found.paper
    start, stop = found.first
    lengths, title = text.sizes.sum(axis=1), text.sizes[paper, 0]
    opening = (lengths.cumsum() - lengths)[paper]
    below_title = ((lengths - text.rest_length)[paper] - title).clip(min=1)
    layer = text.layer[found.start]
    in_title, in_front = found.total(layer == 1), found.total(text.in_front[found.start])
    yield "paper has an abstract", text.sizes[paper, 1] > 0
    yield "share of capitals in the front", (text.in_each_front(CAPITAL) / (text.in_each_front() + 1))[paper]
    yield "occurs once", found.count == 1
    yield "is in the front", in_front > 0
    yield "is in the front below the title", in_front > in_title
    yield "is in the rest", found.count > in_front
    yield "uses in the introduction and conclusion", log_count(found.total(layer == 3))
    yield "share of the title before it", (in_title > 0) * (start - opening) / title.clip(min=1)
    yield "share of the title after it", (in_title > 0) * (opening + title - stop) / title.clip(min=1)
    first = np.where(found.count > in_title, found.earliest(layer == 1)[0] - opening - title, below_title)
    yield "words between the title and it", log_count(first.clip(min=0))
    yield "first place in the front", (first / below_title).clip(0, 1)
    yield "last place in the front", ((_last_use(found)[0] - opening - title) / below_title).clip(0, 1)
    place = (found.start - opening[found.owner]) / lengths[paper][found.owner]
    mean = found.total(place) / found.count
    yield "mean place", mean
    yield "spread of places", np.sqrt(found.total((place - mean[found.owner]) ** 2) / found.count)


def _surroundings(found: Candidates, precedents: Precedents) -> Inputs:
    """What stands beside the candidate, over all its uses."""
    text, count = found.text, found.count
    start, stop = found.first
    for side, edge, beside, onward in (
        ("left", found.start, found.start - 1, "closes"),
        ("right", found.stop, found.stop, "opens"),
    ):
        counts = word_precedents(found, precedents, beside)
        # How often the neighbour is in a keyword that goes on in this direction.
        pull = (np.exp(counts["in keywords"]) - np.exp(counts[onward])).clip(0, 1) * text.runs_on[edge]
        tag = text.words.attributes[text.word[beside], 0]
        yield f"pull of {side} neighbours", found.total(np.sqrt(pull)) / count
        yield (
            f"{side} neighbours are new words",
            found.total(text.runs_on[edge] & (counts["holders"] == 0)) / count,
        )
        yield f"{side} hyphens", found.total(text.hyphenated[edge]) / count
        yield f"{side} capitals", found.total(text.runs_on[edge] & (text.role[beside] & CAPITAL > 0)) / count
        for mark in ("list comma", "comma", "quote"):
            yield f"{side} {mark}", found.total(tag == TAGS.index(mark)) / count
    below_title = text.layer[found.start] > 1
    for name, place in (("first", found.start), ("last", found.stop - 1)):
        capitals = found.total(below_title & (text.role[place] & CAPITAL > 0))
        yield f"{name} word: capitals below the title", capitals / count
    run_starts = np.append(np.flatnonzero(~text.runs_on), len(text.word))
    yield (
        "words of its run before it",
        log_count(start - run_starts[run_starts.searchsorted(start, "right") - 1]),
    )
    yield "words of its run after it", log_count(run_starts[run_starts.searchsorted(stop)] - stop)


def _make_up(found: Candidates, precedents: Precedents) -> Inputs:
    text, words = found.text, found.text.words
    start, stop = found.first
    size = stop - start
    inside, bounds = found.members.indices, found.members.indptr[:-1]
    length = found.members @ words.length[text.word]
    yield from ((f"is {n} words", size == n) for n in (2, 3))
    yield from ((f"is {n} characters", length == n) for n in range(1, 7))
    yield "hyphens inside", found.members @ words.pieces[text.word] - size
    yield "words of one character", np.add.reduceat(words.length[text.word[inside]] == 1, bounds, dtype=int)
    yield "share of Latin words", np.add.reduceat(text.role[inside] & LATIN > 0, bounds, dtype=int) / size

    in_title, in_front = text.uses(text.layer == 1) > 0, log_count(text.uses(text.in_front))
    counts = word_precedents(found, precedents, inside)
    for name, values in (
        ("is in the title", in_title[text.entry[inside]].astype(np.float32)),
        ("uses in the front", in_front[text.entry[inside]]),
        ("length", np.log(words.length[text.word[inside]])),
        ("in keywords", counts["in keywords"]),
    ):
        yield f"first word: {name}", values[bounds]
        yield f"last word: {name}", values[bounds + size - 1]
        yield f"mean word: {name}", np.add.reduceat(values, bounds) / size
    yield "first word: closes", counts["closes"][bounds]
    yield "last word: opens", counts["opens"][bounds + size - 1]
    yield "rarest word: holders", np.minimum.reduceat(counts["holders"], bounds)
    yield "least word: kept", np.minimum.reduceat(counts["kept"], bounds)
    yield "greatest word: kept", np.maximum.reduceat(counts["kept"], bounds)
    for side, place in zip(SIDES, (start - 1, stop), strict=True):
        yield f"{side} neighbour: uses in the front", in_front[text.entry[place]]
        yield f"{side} neighbour: frequency", words.frequency[text.word[place]]


def _in_fronts(text: Text, things: NDArray[np.uint64], places: NDArray[np.intp]) -> Tally:
    """Count things that stand at `places`: in the title, and below it."""
    in_title = text.layer[places] == 1
    return Tally.of(things, np.stack([in_title, ~in_title], axis=1))


def _roots(found: Candidates) -> Inputs:
    """How many words of the front are related to the candidate's first and last."""
    text = found.text

    def roots(places: NDArray[np.intp]) -> NDArray[np.uint64]:
        return (text.words.roots[text.word[places]].T * PAPERS_AT_ONCE + text.paper[places]).astype(np.uint64)

    means = text.front[text.role[text.front] & MEANS > 0]
    tally = _in_fronts(text, roots(means).ravel(), np.tile(means, 2))
    for name, place in (("first", found.first[0]), ("last", found.first[1] - 1)):
        counts = np.stack([tally.look_up(root) for root in roots(place)])
        yield f"{name} word: roots in the title", (counts[..., 0] > 0).mean(axis=0)
        yield f"{name} word: roots below the title", log_count(counts[..., 1]).mean(axis=0)


def _as_characters(found: Candidates) -> Inputs:
    """A short Chinese candidate's count in the front, also where it is part of a longer word."""
    text = found.text
    places = text.front[~text.english[text.paper[text.front]]]
    forms = list(map(text.words.forms.__getitem__, text.word[places].tolist()))
    places = places.repeat(text.words.length[text.word[places]].astype(np.intp))
    letters, base = np.frombuffer("".join(forms).encode("utf-32-le"), np.uint32), hash_keys([" "]).shift

    def substrings() -> Iterator[NDArray[np.uint64]]:
        hashes = letters * base
        for size in range(2, _LONGEST_SUBSTRING + 1):
            hashes = (hashes + np.roll(letters, 1 - size)) * base
            yield identities(hashes, text.paper[places])

    tally = _in_fronts(text, np.concatenate(list(substrings())), np.tile(places, _LONGEST_SUBSTRING - 1))
    in_title, below = log_count(tally.look_up(found.identity)).T
    yield "substrings in the title", in_title
    yield "substrings below the title", below


def _as_definition(found: Candidates) -> Inputs:
    """Whether a bracketed acronym follows it, and fits it; and whether it is such an acronym."""
    text, words = found.text, found.text.words

    def is_bracketed_acronym(places: NDArray[np.intp]) -> NDArray[np.bool_]:
        before = words.attributes[text.word.take(places - 1, mode="clip"), 0] == TAGS.index("opening bracket")
        return before & (text.role.take(places, mode="clip") & ACRONYM > 0)

    defining = is_bracketed_acronym(found.stop + 1)
    start, stop = found.earliest(~defining)
    defines = found.total(defining) > 0
    place = (stop + 1) * defines
    acronym = text.word[place]
    pieces = np.append(0, (words.pieces[text.word] * (text.role & MEANS > 0)).cumsum(dtype=int))
    yield "defines an acronym", defines
    yield "starts as its acronym", defines & (words.initial[acronym] == words.initial[text.word[start]])
    yield (
        "words more than its acronym's letters",
        defines * (pieces[stop] - pieces[start] - words.length[acronym]).clip(-3, 3),
    )
    yield "uses of its acronym", defines * log_count(text.uses()[text.entry[place]])
    yield (
        "is a defined acronym",
        found.total(is_bracketed_acronym(found.start) & (found.stop - found.start == 1)) > 0,
    )


def among_rivals(
    found: Candidates,
    chosen: NDArray[np.intp],
    chance: NDArray[np.float32],
    inputs: dict[str, NDArray[np.float32]],
) -> Inputs:
    """How the `chosen` candidates compare with those that overlap them, given the sieve's `chance` of all."""
    text, paper = found.text, found.paper[chosen]
    start, stop = found.first
    strength = np.log1p(chance * 1000)
    best = np.zeros(len(text.rows), np.float32)
    np.maximum.at(best, found.paper, strength)
    yield "sieve", strength[chosen]
    yield "sieve: paper's best", best[paper]
    yield "sieve: paper's sum", log_count(np.bincount(found.paper, chance))[paper]
    yield "sieve: rank", log_count(np.arange(len(paper)) - paper.searchsorted(paper))
    # Precedents say less about a paper from a field that the training papers lack.
    compound = (stop - start == 2) & text.in_front[start]
    known = np.bincount(found.paper, compound & (inputs["precedents: listed"] > 0))
    yield "paper's share of known phrases", (known / (np.bincount(found.paper, compound) + 5))[paper]

    count = found.count.astype(np.float32)
    compared = {
        "sieve": strength,
        **{name: inputs[name] for name in ("precedents: listed", "peers: holders")},
    }
    for side, name in enumerate(SIDES):
        shorter = found.shorter[side][chosen]
        for measure, values in compared.items():
            yield f"{name} extension: {measure}", found.over_longer(side, values)[chosen]
            yield f"without its {name} word: {measure}", value_of(values, shorter)
        further = np.maximum(found.over_longer(0, strength), found.over_longer(1, strength))
        yield f"further {name} extension: sieve", found.over_longer(side, further)[chosen]
        yield (
            f"{name} extension: in the title",
            found.over_longer(side, inputs["is in the title"] * count)[chosen] / count[chosen],
        )
        yield (
            f"{name} extensions",
            log_count(np.bincount(found.shorter[side] + 1, minlength=len(found) + 1)[1:][chosen]),
        )
        yield (
            f"share of the uses without its {name} word",
            count[chosen] / np.maximum(value_of(count, shorter), count[chosen]),
        )
    claims = np.bincount(text.entry, found.members.T @ chance)
    for name, place in (("first", start[chosen]), ("last", stop[chosen] - 1)):
        yield (
            f"{name} word: rivals' claim",
            np.sqrt((claims[text.entry[place]] - chance[chosen]).clip(0, 4)) * (text.entry[place] > 0),
        )


def among_peers(
    found: Candidates, chosen: NDArray[np.intp], usages: NDArray[np.float32], papers: NDArray[np.intp]
) -> Inputs:
    """How the corpus's other papers use the `chosen` candidates, and their first and last words."""
    counts = dict(zip(USAGES, usages, strict=True))
    papers = papers[found.text.rows][found.paper[chosen]].clip(max=MOST_PEERS)
    yield "peers", log_count(papers)
    yield "peers: share of holders", np.sqrt(counts["holders"][chosen] / (papers + 10))
    yield "peers: hits", log_count(counts["hits"][chosen])
    yield "peers: is listed", counts["listed"][chosen] > 0
    start, stop = (place[chosen] for place in found.first)
    for name, which in (
        ("peers", chosen.astype(np.int32)),
        ("first word's peers", found.at(start, start + 1)),
        ("last word's peers", found.at(stop - 1, stop)),
    ):
        holders = value_of(counts["holders"], which)
        yield f"{name}: spread", log_count(holders)
        for usage, usual in _USUAL_SHARES.items():
            yield f"{name}: share {usage}", (value_of(counts[usage], which) + 2 * usual) / (holders + 2)
