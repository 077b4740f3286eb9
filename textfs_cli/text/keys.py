"""The key by which a word or phrase is matched, however it is written or segmented."""

import re
import unicodedata
from collections.abc import Iterable

import Stemmer

# Letters of the alphabets that put spaces between words. Greek is left out: papers use it for symbols.
LETTERS = "a-zA-ZÀ-ÖØ-öø-ɏЀ-ӿ"
_WORD_OR_GAP = re.compile(rf"([{LETTERS}0-9]+)|[ _\-‐‑–]+")
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s(?![A-Za-z0-9])")  # the stemmer leaves SVMs and GPUs alone


def term_keys(texts: Iterable[str]) -> list[str]:
    """Fold case, stem English words, and end each alphabetic word with a space in place of any hyphen.

    The key of a phrase is then its tokens' keys joined, wherever a segmenter cuts it.

    >>> term_keys(["Random Forests", "random-forest", "LDA模型", "特征选择"])
    ['random forest ', 'random forest ', 'lda 模型', '特征选择']
    """
    stem = Stemmer.Stemmer("english", 0).stemWord  # one per call, since a stemmer is not thread-safe

    def replace(match: re.Match[str]) -> str:
        return stem(match[1]) + " " if match[1] else ""

    def key(text: str) -> str:
        if "s" in text and not text.islower():
            text = _ACRONYM_PLURAL.sub("", text)
        if text.isascii() and text.isalnum():
            return str(stem(text.lower())) + " "
        return _WORD_OR_GAP.sub(replace, unicodedata.normalize("NFKC", text).casefold())

    return [text if text.isalpha() and min(text) >= "一" else key(text) for text in texts]
