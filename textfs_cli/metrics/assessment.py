"""Everything that is reported about predictions: scores, intervals and tests between methods."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from textfs_cli.core.parallel import Workers
from textfs_cli.metrics.classification import Confusion
from textfs_cli.metrics.significance import SHUFFLES, Interval, Measures, holm, intervals, paired_test


class Answer(NamedTuple):
    """One labelled document's prediction. Copies share a `group`; `seen` marks one of a training document."""

    doc: str
    label: str
    predicted: str
    group: str
    seen: bool


@dataclass(frozen=True, eq=False)
class Assessment:
    """One method's answers, of which there is at least one."""

    name: str
    answers: Sequence[Answer]
    seed: int = 0

    @cached_property
    def columns(self) -> tuple[tuple[str, ...], ...]:
        """Documents, labels, predictions and groups, in an order that every method on them shares."""
        return tuple(zip(*sorted(self.answers, key=lambda answer: answer[:2]), strict=True))[:4]

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(*self.columns[1:3])

    @property
    def measures(self) -> Measures[float]:
        return Measures(self.confusion.accuracy, self.confusion.macro.f1)

    @cached_property
    def intervals(self) -> Measures[Interval]:
        _, labels, predicted, groups = self.columns
        return intervals(labels, predicted, groups, self.seed)

    @cached_property
    def unseen(self) -> "Assessment | None":
        """Without the copies of training documents: itself if there are none, None if all are."""
        answers = [answer for answer in self.answers if not answer.seen]
        if len(answers) == len(self.answers):
            return self
        return Assessment(self.name, answers, self.seed) if answers else None

    def covers_same(self, other: "Assessment") -> bool:
        return self.columns[:2] == other.columns[:2]


class Comparison(NamedTuple):
    """`difference` is first minus second; `corrected` is `p` after Holm's correction over its family."""

    first: Assessment
    second: Assessment
    difference: Measures[float]
    p: Measures[float]
    corrected: Measures[float]


def compare_pairs(
    pairs: Iterable[tuple[Assessment, Assessment]], workers: Workers | None = None
) -> list[Comparison]:
    """Test, as one family, those of the pairs that cover the same documents."""
    family = [(first, second) for first, second in pairs if first.covers_same(second)]
    # The least p is about 1 / shuffles, and the correction multiplies it by the size of the family.
    shuffles = max(SHUFFLES, 100 * len(family))

    def test(pair: tuple[Assessment, Assessment]) -> Measures[float]:
        (_, labels, first, groups), (_, _, second, other_groups) = (side.columns for side in pair)
        # Only one of the two files may say which documents are copies.
        groups = min(groups, other_groups, key=lambda names: len(set(names)))
        return paired_test(labels, first, second, groups, pair[0].seed, shuffles)

    p_values = list(workers.threads(test, family) if workers else map(test, family))
    corrected = zip(*(holm(column).tolist() for column in zip(*p_values, strict=True)), strict=True)
    return [
        Comparison(first, second, _minus(first.measures, second.measures), p, Measures(*adjusted))
        for (first, second), p, adjusted in zip(family, p_values, corrected, strict=True)
    ]


def _minus(first: Measures[float], second: Measures[float]) -> Measures[float]:
    return Measures(first.accuracy - second.accuracy, first.macro_f1 - second.macro_f1)
