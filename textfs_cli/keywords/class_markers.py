"""The keywords that tell one class of papers from the others."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from textfs_cli.keywords.literature import TermCount


def class_markers(
    counts: Iterable[TermCount], sizes: Mapping[str, int], most: int
) -> dict[str, list[tuple[str, int]]]:
    """For each class of `sizes`, its best keywords with the number of its papers that have each.

    A keyword scores n ln(1 + p / q), where n of the class's papers have it, p is their share of the class,
    and q is its smoothed share of the other papers. With one class, that ranks by n. Ties, which small
    classes are full of, go to authors' keywords, and then to Chinese ones.

    >>> rows = [("模型", "农业", 3), ("模型", "医学", 4), ("小麦", "农业", 2)]
    >>> class_markers([TermCount(t, c, "", n, 0) for t, c, n in rows], {"农业": 4, "医学": 4}, 1)
    {'农业': [('小麦', 2)], '医学': [('模型', 4)]}
    """
    in_class: dict[str, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    by_authors: Counter[str] = Counter()
    for count in counts:
        by_authors[count.term] += count.by_authors
        in_class[count.label][count.term] += count.documents
        overall[count.term] += count.documents
    papers = sum(sizes.values())

    def best(label: str) -> list[tuple[str, int]]:
        def score(item: tuple[str, int]) -> tuple[float, int, bool]:
            term, n = item
            elsewhere = (overall[term] - n + 0.5) / (papers - sizes[label] + 1)
            return n * math.log1p(n / sizes[label] / elsewhere), by_authors[term], not term.isascii()

        return heapq.nlargest(most, in_class[label].items(), key=score)

    return {label: best(label) for label in sizes}
