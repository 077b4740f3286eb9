"""From some papers to the ranker's inputs. Fitting and extracting both come this way."""

from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textfs_cli.keywords.candidates import Candidates
from textfs_cli.keywords.evidence import Inputs, first_look
from textfs_cli.keywords.peers import Peers
from textfs_cli.keywords.precedents import Precedents
from textfs_cli.keywords.scrutiny import among_peers, among_rivals, on_its_own

SHORTLIST = 40


class InputMatrix(NamedTuple):
    """`values` is (names, candidates)."""

    names: tuple[str, ...]
    values: NDArray[np.float32]

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        names, values = zip(*inputs, strict=True)
        return cls(names, np.array(values, np.float32))


class Field:
    """All the candidates of some papers, and what the sieve is told of them."""

    def __init__(self, found: Candidates, precedents: Precedents, peers: Peers) -> None:
        self.found, self._precedents, self._peers = found, precedents, peers
        self._usages = peers.usages(found)
        self.inputs = InputMatrix.of(first_look(found, precedents, self._usages))

    def shortlist(self, chance: NDArray[np.float32]) -> tuple[NDArray[np.intp], Candidates, InputMatrix]:
        """Each paper's best by the sieve's `chance`: their numbers, themselves, and all their inputs."""
        found = self.found
        order = best_first(found, chance)
        paper = found.paper[order]
        chosen = order[np.arange(len(order)) - paper.searchsorted(paper) < SHORTLIST]
        few = found.only(chosen)
        inputs = dict(zip(*self.inputs, strict=True))
        table = InputMatrix.of(
            chain(
                ((name, values[chosen]) for name, values in inputs.items()),
                on_its_own(few, self._precedents),
                among_rivals(found, chosen, chance, inputs),
                among_peers(found, chosen, self._usages, self._peers.papers),
            )
        )
        return chosen, few, table


def best_first(found: Candidates, chance: NDArray[np.float32]) -> NDArray[np.intp]:
    """The candidates by paper, and in each by chance. The earlier and then the shorter wins a tie."""
    start, stop = found.first
    # One key sorts several times as fast as three. Rounding also hides bits that vary by processor.
    doubt = (-np.log(chance.clip(1e-12, 1)) * 100_000).astype(np.int64)
    return ((found.paper << 54) | (doubt << 32) | (start << 3) | (stop - start)).argsort()
