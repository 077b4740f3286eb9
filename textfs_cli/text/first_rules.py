"""The keys that 0.1.0 gave, with every English word stemmed. Its models are stored by them."""

import re
import unicodedata
from collections.abc import Iterable

import Stemmer

_WORD_OR_GAP = re.compile(r"([a-zA-ZÀ-ÖØ-öø-ɏЀ-ӿ0-9]+)|[ _\-‐‑–]+")
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s(?![A-Za-z0-9])")


def stemmed_keys(texts: Iterable[str]) -> list[str]:
    """
    >>> stemmed_keys(["Random Forests", "transitions", "SVMs模型"])
    ['random forest ', 'transit ', 'svm 模型']
    """
    stem = Stemmer.Stemmer("english", 0).stemWord  # one per call, since a stemmer is not thread-safe

    def replace(match: re.Match[str]) -> str:
        return stem(match[1]) + " " if match[1] else ""

    folded = (unicodedata.normalize("NFKC", _ACRONYM_PLURAL.sub("", text)).casefold() for text in texts)
    return [_WORD_OR_GAP.sub(replace, text) for text in folded]
