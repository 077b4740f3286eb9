"""How the other papers of a corpus use each phrase, in their fronts and in their authors' keywords."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import Chunk, Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords.candidates import Candidates, find_candidates, identities
from textfs_cli.keywords.precedents import Precedents
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.texts import fronts, read_text
from textfs_cli.keywords.words import Words
from textfs_cli.text.phrases import hash_keys

USAGES = ("holders", "titles", "free left", "free right", "alone", "twice", "with keywords", "hits", "listed")
# A larger corpus is scaled down to this size, the largest that the ranker has seen.
MOST_PEERS = 3000
_SALT = np.uint64(0xD6E8FEB86659FD93)


class AuthorKeywords:
    """The hashes of each paper's keywords, given their keys."""

    def __init__(self, keys: Sequence[Collection[str]]) -> None:
        self.lengths = np.fromiter(map(len, keys), np.intp, len(keys))
        self.row = np.repeat(np.arange(len(keys)), self.lengths)
        self.hashes = hash_keys([key for listed in keys for key in listed]).value

    def include(self, found: Candidates) -> NDArray[np.bool_]:
        """Whether each candidate is one of its paper's."""
        rows = found.text.rows
        here = slice(*self.row.searchsorted([rows.start, rows.stop]))
        listed = identities(self.hashes[here], self.row[here] - rows.start)
        return Tally.of(listed, np.zeros((len(listed), 0), bool)).rows(found.identity) >= 0


class Peers:
    """A paper's peers are the others of its circle. Only fitting has several, to learn corpora of any size.

    Each key of `vocabulary` counts as listed once more.
    """

    def __init__(
        self,
        corpus: Corpus,
        words: Words,
        precedents: Precedents,
        keywords: AuthorKeywords,
        vocabulary: Sequence[str],
        workers: Workers,
        circle: NDArray[np.intp] | None = None,
    ) -> None:
        self._keywords = keywords
        circle = np.zeros(len(corpus), np.intp) if circle is None else circle
        self._salt = circle.astype(np.uint64) * _SALT
        self.papers = np.bincount(circle)[circle]

        def count(chunk: Chunk) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
            found = find_candidates(read_text(chunk, words), precedents)
            usages = self._usages(found)
            usages[:, -1] = False  # listings are counted below, since a text need not spell its keywords
            return self._salted(found), usages

        phrases, usages = zip(*workers.threads(count, fronts(corpus)), strict=True)
        listed = np.append(
            identities(keywords.hashes) + self._salt[keywords.row], identities(hash_keys(vocabulary).value)
        )
        listings = np.broadcast_to(np.array(USAGES) == "listed", (len(listed), len(USAGES)))
        self._tally = Tally.of(np.concatenate([*phrases, listed]), np.concatenate([*usages, listings]))

    def usages(self, found: Candidates) -> NDArray[np.float32]:
        """(USAGES, candidates): how many of each one's peers have each."""
        others = (self._tally.look_up(self._salted(found)) - self._usages(found)).clip(min=0)
        scale = np.minimum(MOST_PEERS / self.papers[found.text.rows], 1).astype(np.float32)
        return others.T.astype(np.float32, order="C") * scale[found.paper]

    def _salted(self, found: Candidates) -> NDArray[np.uint64]:
        return found.phrase + self._salt[found.text.rows][found.paper]

    def _usages(self, found: Candidates) -> NDArray[np.bool_]:
        text = found.text
        in_front = np.flatnonzero(text.in_front[found.stop - 1])
        owner, start, stop = found.owner[in_front], found.start[in_front], found.stop[in_front]
        left, right = ~text.runs_on[start], ~text.runs_on[stop]
        usages = np.zeros((len(USAGES), len(found)), bool)
        for row, chosen in enumerate((slice(None), text.layer[start] == 1, left, right, left & right)):
            usages[row, owner[chosen]] = True
        held, listed = usages[0], self._keywords.include(found)
        has_keywords = self._keywords.lengths[text.rows] > 0
        twice = np.bincount(owner, minlength=len(found)) > 1
        usages[5:] = twice, held & has_keywords[found.paper], held & listed, listed
        return usages.T
