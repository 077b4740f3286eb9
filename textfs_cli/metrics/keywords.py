"""Ranked keywords against the authors' own."""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cache

import numpy as np
import Stemmer

from textfs_cli.metrics.classification import Scores, class_scores

# A Chinese character, or a word with any signs that end it: "C++ 语言" is c++, 语, 言.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+[+#]*")

MATCHES = {
    "exact": "exact match with case folded",
    "stem": "Porter stems, ignoring case and punctuation",
}


def matcher(match: str) -> Callable[[str], str]:
    """The function under which two phrases that match are equal.

    >>> matcher("exact")("Neural  Networks"), matcher("stem")("Neural-Networks")
    ('neural networks', 'neural network')
    """
    from textfs_cli.text.normalise import normalise

    stem = Stemmer.Stemmer("porter").stemWord

    @cache
    def matched_form(phrase: str) -> str:
        # The authors' keywords were normalised on reading, and lost any full stop. Another tool's were not.
        folded = " ".join(normalise(phrase).casefold().split()).rstrip(". ")
        if match == "exact":
            return folded
        # Porter's own program leaves words of one or two letters alone: OS is not O.
        return " ".join(stem(word) if len(word) > 2 else word for word in _WORD.findall(folded)) or folded

    return matched_form


def keyword_scores(ranked: Sequence[Sequence[str]], authors: Sequence[Set[str]], k: int) -> Scores:
    """Each paper's P = hits / k, R = hits / its author keywords, and F1.

    A list shorter than `k` is still charged for `k` places, and a repeated term hits once.

    >>> keyword_scores([["svm", "模型"]], [{"svm", "分类", "特征选择"}], k=5).f1.tolist()
    [0.25]
    """
    hits = [len(set(terms[:k]) & keywords) for terms, keywords in zip(ranked, authors, strict=True)]
    return class_scores(np.array(hits), k, np.array([len(keywords) for keywords in authors]))


def leads_with_answers(ranked: Iterable[Sequence[str]], authors: Iterable[Set[str]]) -> bool:
    """Whether most lists open with the authors' keywords and nothing else, as no method's do unaided."""
    opens_so = [
        set(terms[: len(keywords)]) <= keywords
        for terms, keywords in zip(ranked, authors, strict=True)
        if min(len(terms), len(keywords)) > 1
    ]
    return 2 * sum(opens_so) > len(opens_so)
