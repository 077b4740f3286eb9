"""The acronyms that a text defines, as in 支持向量机(SVM) and support vector machine (SVM)."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# SVM, IoT, CNNs, 3D-CNN or R&D: a word with two capitals.
_ACRONYM = r"(?=[\w&/-]*[A-Z][a-z\d&/-]*[A-Z])[A-Za-z\d][A-Za-z\d&/-]{1,11}"
_ENGLISH = r"[A-Za-z][A-Za-z\d '’&/-]{3,90}?"
_ALIAS = r"(?:以下)?(?:简称|简写|缩写|简记)为?[:：]? ?"
# (SVM), (简称SVM) or (support vector machine, SVM)
_BRACKETED = re.compile(
    rf"[(（] ?(?:(?P<inside>{_ENGLISH}) ?[,，;；] ?)?(?:{_ALIAS})?(?P<acronym>{_ACRONYM}) ?[)）]", re.ASCII
)
# SVM (support vector machine)
_SPELLED_OUT = re.compile(rf"\b(?P<acronym>{_ACRONYM}) ?[(（] ?(?P<inside>{_ENGLISH}) ?[)）]", re.ASCII)
# Both are matched against the reversed text before a bracket.
_CHINESE_BEFORE = re.compile(r"[一-鿿][一-鿿A-Za-z\d-]{1,19}")
_ENGLISH_BEFORE = re.compile(r"[A-Za-z\d '’&/–-]+")
_REACH = 100


class Definition(NamedTuple):
    name: str
    acronym: str


def defined_acronyms(text: str, is_term: Callable[[str], bool]) -> list[Definition]:
    """Each name that `text` gives an acronym, once, with both as written.

    An English name is known by its letters. Nothing shows where a Chinese name starts, so it is the longest
    string before the bracket that `is_term` accepts.

    >>> terms = {"向量机", "支持向量机"}
    >>> defined_acronyms("采用支持向量机(SVM)分类", terms.__contains__)
    [Definition(name='支持向量机', acronym='SVM')]
    >>> defined_acronyms("We study the Internet of Things (IoT) in Ohio (USA).", terms.__contains__)
    [Definition(name='Internet of Things', acronym='IoT')]
    """
    return list(dict.fromkeys(_definitions(text, is_term)))


def _definitions(text: str, is_term: Callable[[str], bool]) -> Iterator[Definition]:
    if "(" not in text and "（" not in text:
        return
    for match in _BRACKETED.finditer(text):
        acronym, inside = match["acronym"], _spelling(match["inside"] or "", match["acronym"])
        if match["inside"] and not inside:  # a list, as in (CT, MRI)
            continue
        backwards = text[max(match.start() - _REACH, 0) : match.start()].rstrip(' ”"')[::-1]
        name = ""
        if run := _CHINESE_BEFORE.match(backwards):
            endings = (run[0][:length][::-1] for length in range(len(run[0]), 1, -1))
            name = next(filter(is_term, endings), "")
        elif run := _ENGLISH_BEFORE.match(backwards):
            name = _spelling(run[0][::-1], acronym)
        yield from (Definition(found, acronym) for found in (name, inside) if found)
    for match in _SPELLED_OUT.finditer(text):
        if _spelling(match["inside"], match["acronym"]) == match["inside"]:
            yield Definition(match["inside"], match["acronym"])


def _spelling(words: str, acronym: str) -> str:
    """The last of `words` that hold the acronym's letters in order, the first as an initial, or "".

    This is the rule of Schwartz and Hearst (2003), except that a run of initials is preferred.

    >>> _spelling("by a principal component analysis", "PCA"), _spelling("an electrocardiogram", "ECG")
    ('principal component analysis', 'electrocardiogram')
    """
    letters = [letter for letter in acronym.removesuffix("s").lower() if letter.isalnum()]
    starts = [word.start() for word in re.finditer(r"[^ /–-]+", words)]
    lower = words.lower()
    if [lower[start] for start in starts[-len(letters) :]] == letters:
        return words[starts[-len(letters)] :]
    for start in reversed(starts[-min(len(letters) + 5, 2 * len(letters)) :]):
        rest = iter(lower[start + 1 :])
        if lower[start] == letters[0] and all(letter in rest for letter in letters[1:]):
            name = words[start:]
            return name if len(name) > len(acronym) + 2 and acronym not in name.split() else ""
    return ""
