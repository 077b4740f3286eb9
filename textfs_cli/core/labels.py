"""The one rule for when two labels name the same class, and when one cell holds several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Set

from textfs_cli.core.list_cells import list_as_lines

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
# "农 业" and "C1 农业", but not "tea tree".
_SPACE_BY_CHINESE = re.compile(" (?=[\u2e80-\u9fff])|(?<=[\u2e80-\u9fff]) ")
# Spreadsheets turn 01 into 1, and pandas turns 1 into 1.0. The codes 1.1 and 1.10 stay apart.
_WHOLE_NUMBER = re.compile(r"(-?)0*(\d+)(?:\.0+)?")
_SEPARATOR = re.compile("[\n;；|]")
# These also stand inside names, such as "Chemistry, Physical".
_WEAK_SEPARATOR = re.compile("[,，、]")
# How pandas and databases write an empty cell.
MISSING_VALUES = frozenset(("nan", "NaN", "<NA>", "NULL", "\\N"))


def label_key(label: str) -> str:
    """
    >>> [label_key(label) for label in ("1.0", "01", " Tea ", "农 业", "1.10")]
    ['1', '1', 'tea', '农业', '1.10']
    """
    folded = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", label)).casefold().split())
    number = _WHOLE_NUMBER.fullmatch(folded)
    return number[1] + number[2] if number else _SPACE_BY_CHINESE.sub("", folded)


def one_spelling(labels: Iterable[str], established: Iterable[str] = ()) -> dict[str, str]:
    """Each label's class, spelt as in `established` (a training set's labels), or else as most of `labels`.

    >>> one_spelling(["tea", "Tea", "Tea", "1.0"], established=["1"])
    {'tea': 'Tea', 'Tea': 'Tea', '1.0': '1'}
    """
    counts = Counter(labels)
    names = {"": ""} | {label_key(label): label for label in set(established)}
    for label in sorted(counts, key=lambda label: (-counts[label], len(label), label)):
        names.setdefault(label_key(label), unicodedata.normalize("NFC", label.strip()))
    return {label: names[label_key(label)] for label in counts}


def split_labels(cell: str, known_keys: Set[str] = frozenset()) -> tuple[str, ...]:
    """The distinct labels in a cell. A comma separates only labels that are in `known_keys`.

    >>> split_labels("['crude', 'ship']"), split_labels("Tea; tea"), split_labels("茶,稻", {"茶", "稻"})
    (('crude', 'ship'), ('Tea',), ('茶', '稻'))
    """
    if cell in MISSING_VALUES:
        return ()
    cell = list_as_lines(cell)
    pieces = _WEAK_SEPARATOR.split(cell)
    if len(pieces) == 1 or not all(label_key(piece) in known_keys for piece in pieces):
        pieces = _SEPARATOR.split(cell)
    labels: dict[str, str] = {}
    for piece in pieces:
        labels.setdefault(label_key(piece), piece.strip())
    return tuple(label for key, label in labels.items() if key)
