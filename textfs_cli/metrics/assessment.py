"""Everything that is reported about predictions: scores, intervals and tests between methods."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from textfs_cli.core.parallel import Workers
from textfs_cli.metrics.classification import Confusion
from textfs_cli.metrics.intervals import Interval, Reason, intervals, why_no_macro_interval
from textfs_cli.metrics.significance import holm, paired_test, shuffles_for
from textfs_cli.metrics.tallies import Measures


class Answer(NamedTuple):
    """One labelled document's prediction. Copies share a `group`; `seen` marks one of a training document."""

    doc: str
    label: str
    predicted: str
    group: str
    seen: bool
    key: str = ""

    def is_same_document(self, other: "Answer") -> bool:
        keys_differ = self.key and other.key and self.key != other.key
        return self.doc == other.doc and self.label == other.label and not keys_differ


@dataclass(frozen=True, eq=False)
class Assessment:
    """One method's answers, of which there is at least one."""

    name: str
    answers: Sequence[Answer]
    seed: int = 0

    @cached_property
    def ordered(self) -> list[Answer]:
        """In an order that every method on the same documents shares."""
        return sorted(self.answers, key=lambda answer: answer[:2])

    @cached_property
    def columns(self) -> tuple[tuple[str, ...], ...]:
        """Documents, labels, predictions and groups."""
        return tuple(zip(*self.ordered, strict=True))[:4]

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(*self.columns[1:3])

    @property
    def measures(self) -> Measures[float]:
        return Measures(self.confusion.accuracy, self.confusion.macro.f1)

    @cached_property
    def intervals(self) -> Measures[Interval | None]:
        _, labels, predicted, groups = self.columns
        return intervals(labels, predicted, groups, self.seed)

    @cached_property
    def why_no_interval(self) -> Reason | None:
        _, labels, _, groups = self.columns
        return why_no_macro_interval(labels, groups)

    @property
    def interval_note(self) -> str:
        """Why an interval is missing, or "". For CSV and JSON, which are always in English."""
        reason = self.why_no_interval
        return f"No interval for macro-F1: {reason.message.format_map(reason.counts)}." if reason else ""

    @cached_property
    def unseen(self) -> "Assessment | None":
        """Without the copies of training documents: itself if there are none, None if all are."""
        answers = [answer for answer in self.answers if not answer.seen]
        if len(answers) == len(self.answers):
            return self
        return Assessment(self.name, answers, self.seed) if answers else None

    def covers_same(self, other: "Assessment") -> bool:
        same_number = len(self.answers) == len(other.answers)
        return same_number and all(map(Answer.is_same_document, self.ordered, other.ordered))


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

    def test(pair: tuple[Assessment, Assessment]) -> Measures[float]:
        (_, labels, first, groups), (_, _, second, _) = (side.columns for side in pair)
        return paired_test(labels, first, second, groups, pair[0].seed, shuffles_for(len(family)))

    p_values = list(workers.threads(test, family) if workers else map(test, family))
    corrected = zip(*(holm(column).tolist() for column in zip(*p_values, strict=True)), strict=True)
    return [
        Comparison(first, second, _minus(first.measures, second.measures), p, Measures(*adjusted))
        for (first, second), p, adjusted in zip(family, p_values, corrected, strict=True)
    ]


def _minus(first: Measures[float], second: Measures[float]) -> Measures[float]:
    return Measures(first.accuracy - second.accuracy, first.macro_f1 - second.macro_f1)
