"""The results of a grid of selectors, sizes, projections and classifiers."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from textfs_cli.metrics.assessment import Assessment, Comparison

KINDS = ("selector", "projection", "classifier")


class FoldResult(NamedTuple):
    number: int
    scored: Assessment
    features: int
    dims: int | None
    seconds: dict[str, float]


class Cell(NamedTuple):
    """`top` is None where the selector chose its own size. `scored` pools the predictions of all `folds`."""

    selector: str
    top: int | None
    projection: str
    classifier: str
    scored: Assessment
    folds: list[FoldResult]
    settings: str
    file: str

    @property
    def features(self) -> int:
        return round(sum(fold.features for fold in self.folds) / len(self.folds))


class GridResult(NamedTuple):
    """`tests` has a family of comparisons for each of `KINDS`."""

    title: str
    cells: list[Cell]
    tests: dict[str, list[Comparison]]
    settings: dict[str, Any]

    @property
    def best(self) -> Cell:
        return max(self.cells, key=lambda cell: cell.scored.measures[::-1])


def baseline_pairs(
    cells: Sequence[Cell], kind: str, baseline: str
) -> Iterator[tuple[Assessment, Assessment]]:
    """Pair each cell with the baseline of one kind, all else being equal.

    A selector at its own size is paired with another's cells of every size.
    """
    references = [cell for cell in cells if getattr(cell, kind) == baseline]
    others = [other for other in KINDS if other != kind]
    for cell in cells:
        if getattr(cell, kind) == baseline:
            continue
        alike = [r for r in references if all(getattr(r, other) == getattr(cell, other) for other in others)]
        same_size = [reference for reference in alike if reference.top == cell.top]
        for reference in same_size or [r for r in alike if None in (r.top, cell.top)]:
            yield cell.scored, reference.scored
