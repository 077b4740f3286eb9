"""The results of a grid of selectors, sizes, projections and classifiers, on one corpus or several."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, NamedTuple, TypeVar

from textfs_cli.metrics.across_runs import Ranking
from textfs_cli.metrics.assessment import Assessment
from textfs_cli.metrics.tallies import Measures

K = TypeVar("K")

KINDS = ("selector", "projection", "classifier")
NO_SELECTION, NO_PROJECTION = "all", "none"


class Design(NamedTuple):
    """How a corpus was divided. `test_to_train` is a test set's size over its training set's."""

    folds: int
    repeats: int
    test_share: float | None
    test_to_train: float

    @property
    def runs(self) -> int:
        return self.folds * self.repeats


class Sweep(NamedTuple):
    """One method at several settings. `points` has the swept options' values, by each setting's name."""

    kind: str
    name: str
    points: dict[str, dict[str, Any]]


def scores_of(scored: Assessment) -> dict[str, Any]:
    """By their columns' names. The `unseen` ones are None if every document is a copy of a training one."""
    confusion = scored.confusion
    accuracy, macro_f1 = scored.unseen.measures if scored.unseen else (None, None)
    return {
        "accuracy": confusion.accuracy,
        **{f"macro_{name}": value for name, value in confusion.macro._asdict().items()},
        "weighted_f1": confusion.weighted.f1,
        "unseen_accuracy": accuracy,
        "unseen_macro_f1": macro_f1,
        "micro_f1": confusion.micro.f1,
        "unclassified": confusion.unclassified,
    }


class FoldResult(NamedTuple):
    """`predictions` fetches the rows that `classify` would write, which are too many to keep in memory."""

    repeat: int
    number: int
    scores: dict[str, Any]
    class_f1: dict[str, float]
    features: int
    dims: int | None
    seconds: dict[str, float]
    predictions: Callable[[], list[list[Any]]]


@dataclass(frozen=True, eq=False)
class Cell:
    """`top` is None where the selector chose its own size. `scored` pools the predictions of all `folds`.

    A cell that is not `main` is only a point of a sweep.
    """

    corpus: str
    selector: str
    top: int | None
    projection: str
    classifier: str
    scored: Assessment
    folds: list[FoldResult]
    settings: str
    leak_checked: bool = True
    main: bool = True

    @property
    def names(self) -> tuple[str, int | None, str, str]:
        return self.selector, self.top, self.projection, self.classifier

    @property
    def features(self) -> int:
        return round(fmean(fold.features for fold in self.folds))

    @property
    def is_short(self) -> bool:
        """Whether the selector had fewer terms than it was asked for."""
        return self.top is not None and self.features < self.top

    @property
    def unclassified(self) -> float:
        """The documents with no prediction, in the average repeat."""
        return self.scored.confusion.unclassified / self.folds[-1].repeat

    def values(self, score: str) -> list[float]:
        return [fold.scores[score] for fold in self.folds]

    def mean(self, score: str) -> float:
        return fmean(self.values(score))

    def sd(self, score: str) -> float | None:
        return stdev(self.values(score)) if len(self.folds) > 1 else None

    def class_f1(self, label: str) -> float:
        """The mean over the runs that test the class."""
        return fmean(fold.class_f1[label] for fold in self.folds if label in fold.class_f1)

    def others(self, kind: str) -> tuple[str, ...]:
        """The names of its methods of the other kinds."""
        return tuple(getattr(self, other) for other in KINDS if other != kind)


def grouped(cells: Iterable[Cell], key: Callable[[Cell], K]) -> dict[K, list[Cell]]:
    groups: dict[K, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def best_first(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: (-cell.mean("macro_f1"), -cell.mean("accuracy")))


class Difference(NamedTuple):
    """`difference` is first minus second; `corrected` is `p` after Holm's correction over its family."""

    first: Cell
    second: Cell
    difference: Measures[float]
    p: Measures[float]
    corrected: Measures[float]


class Grid(NamedTuple):
    """One corpus's cells. `tests` has a family for each of `KINDS`; `lead` tests the two best main cells.

    `data` describes the corpus, or its training and test sets, and `tokeniser` how it was read.
    """

    corpus: str
    design: Design
    cells: list[Cell]
    tests: dict[str, list[Difference]]
    lead: Difference | None
    data: dict[str, dict[str, Any]]
    tokeniser: dict[str, Any]
    drop_duplicates: bool
    largest_classes: int | None

    @property
    def best(self) -> Cell:
        return self.lead.first if self.lead else self.main_cells[0]

    @property
    def main_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.main]

    @property
    def tested(self) -> int:
        """The test documents of the average repeat."""
        return round(len(self.best.scored.answers) / self.design.repeats)

    @property
    def copies(self) -> int:
        """How many test documents are copies of training documents."""
        return len({answer.doc for answer in self.best.scored.answers if answer.seen})


class Contest(NamedTuple):
    """Methods of one kind, all else being equal. `cells` is (methods, corpora). One alone has no ranks."""

    top: int | None
    cells: list[list[Cell]]
    rankings: Measures[Ranking] | None


class GridResult(NamedTuple):
    """`contests` has those of each kind of method, if there are several corpora."""

    title: str
    grids: list[Grid]
    sweeps: list[Sweep]
    contests: dict[str, list[Contest]]
    settings: dict[str, Any]

    @property
    def cells(self) -> list[Cell]:
        return [cell for grid in self.grids for cell in grid.cells]

    @property
    def varied(self) -> str:
        """The kind of method that the main tables compare: the first of which there are several."""
        cells = self.grids[0].main_cells
        return next((kind for kind in KINDS if len({getattr(cell, kind) for cell in cells}) > 1), KINDS[0])
