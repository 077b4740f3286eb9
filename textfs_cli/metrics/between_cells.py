"""Which cells of a grid are tested or ranked against which, and by what test."""

from collections.abc import Iterator, Sequence

import numpy as np

from textfs_cli.core.parallel import Workers
from textfs_cli.metrics.across_runs import Ranking, corrected_t_test, friedman
from textfs_cli.metrics.assessment import compare_pairs
from textfs_cli.metrics.grid import Cell, Contest, Design, Difference, Grid, grouped
from textfs_cli.metrics.significance import holm
from textfs_cli.metrics.tallies import Measures


def baseline_pairs(cells: Sequence[Cell], kind: str, baseline: str) -> Iterator[tuple[Cell, Cell]]:
    """Pair each cell with the baseline of one kind, all else being equal.

    A selector at its own size is paired with another's cells of every size.
    """
    references = [cell for cell in cells if getattr(cell, kind) == baseline]
    for cell in cells:
        if getattr(cell, kind) == baseline:
            continue
        alike = [reference for reference in references if reference.others(kind) == cell.others(kind)]
        same_size = [reference for reference in alike if reference.top == cell.top]
        for reference in same_size or [r for r in alike if None in (r.top, cell.top)]:
            yield cell, reference


def differences(pairs: Sequence[tuple[Cell, Cell]], design: Design, workers: Workers) -> list[Difference]:
    """Test the pairs as one family: over the documents of a single split, or else over the runs."""
    if design.runs == 1:
        cells = {cell.scored: cell for pair in pairs for cell in pair}
        tests = compare_pairs([(first.scored, second.scored) for first, second in pairs], workers)
        return [Difference(cells[test.first], cells[test.second], *test[2:]) for test in tests]
    if not pairs:
        return []
    # (pairs, measures, runs)
    gaps = np.array(
        [[np.subtract(a.values(name), b.values(name)) for name in Measures._fields] for a, b in pairs]
    )
    p = np.apply_along_axis(corrected_t_test, 2, gaps, design.test_to_train)
    figures = zip(
        gaps.mean(axis=2).tolist(), p.tolist(), np.apply_along_axis(holm, 0, p).tolist(), strict=True
    )
    return [
        Difference(*pair, *(Measures(*column) for column in columns))
        for pair, columns in zip(pairs, figures, strict=True)
    ]


def contests(grids: Sequence[Grid], kind: str) -> Iterator[Contest]:
    """Rank the methods of one kind on each corpus. A selector at its own size joins those of every size."""
    across = grouped((cell for grid in grids for cell in grid.main_cells), lambda cell: cell.names)
    for alike in grouped(grids[0].main_cells, lambda cell: cell.others(kind)).values():
        for top, sized in grouped(alike, lambda cell: cell.top).items():
            present = {getattr(cell, kind) for cell in sized}
            joining = [cell for cell in alike if cell.top is None and getattr(cell, kind) not in present]
            if (
                top is None
                and present.isdisjoint(getattr(c, kind) for c in alike if c.top)
                and alike != sized
            ):
                continue
            cells = [across[cell.names] for cell in alike if cell in sized or cell in joining]
            yield Contest(top, cells, _rankings(cells) if len(cells) > 1 else None)


def _rankings(cells: list[list[Cell]]) -> Measures[Ranking]:
    means = (np.array([[cell.mean(name) for cell in row] for row in cells]) for name in Measures._fields)
    return Measures(*(friedman(table.T) for table in means))
