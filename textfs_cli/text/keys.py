"""The key by which a word or phrase is matched, however it is written or segmented."""

import re
import unicodedata
from collections.abc import Iterable

from textfs_cli.core.tokeniser import FIRST_RULES, RULES
from textfs_cli.text.capitals import cased_words, is_ordinary
from textfs_cli.text.plurals import singular

# Letters of the alphabets that put spaces between words. Greek is left out: papers use it for symbols.
LETTERS = "a-zA-ZÀ-ÖØ-öø-ɏЀ-ӿ"
QUOTES = '“”"「」『』《》'
NAME_DOTS = "·•・‧"
_WORD_OR_GAP = re.compile(rf"([{LETTERS}0-9]+)(?:['’][sS](?![{LETTERS}]))?|[ _\-‐‑–−{QUOTES}]+")
_COMPOUND_BEFORE = re.compile(r"(?:[A-Za-z0-9]+-)*$")
_COMPOUND_AFTER = re.compile(r"(?:-[A-Za-z0-9]+)*")
_ACRONYM_PLURAL = re.compile(r"(?:[A-Z]{2}|[A-Z][a-z][B-Z])s$").search  # CNNs and PhDs, but not GaAs
_ONE_SPELLING = str.maketrans({"’": "'", "‘": "'", **dict.fromkeys(NAME_DOTS, "·")})
_IS_CHINESE = re.compile("[一-鿿]+").fullmatch
_LONGEST_ACRONYM = 4


def term_keys(texts: Iterable[str], rules: int = RULES) -> list[str]:
    """Fold case and plurals, drop quotation marks, and end each word with a space in place of any hyphen.

    The key of a phrase is then its tokens' keys joined, wherever a segmenter cuts it. Capitals stay only
    where they tell one term from another.

    >>> term_keys(["Random Forests", "random-forest", "LDA模型", "“中国梦”", "IT治理", "Co", "CO"])
    ['random forest ', 'random forest ', 'lda 模型', '中国梦', 'IT 治理', 'Co ', 'co ']
    """
    if rules == FIRST_RULES:
        from textfs_cli.text.first_rules import stemmed_keys

        return stemmed_keys(texts)
    return [text if _IS_CHINESE(text) else _key(text) for text in texts]


def _key(text: str) -> str:
    if text.isascii():
        if text.isalnum():
            return _word_key(text)
    else:
        text = unicodedata.normalize("NFKC", text).translate(_ONE_SPELLING)
        text = "".join(letter.casefold() if "Α" <= letter <= "ω" else letter for letter in text)
    return _WORD_OR_GAP.sub(_key_in_place, text)


def _key_in_place(match: re.Match[str]) -> str:
    if not (word := match[1]):
        return ""
    if word.isdigit():
        return word + " "
    if word in cased_words():
        before, after = match.string[: match.start(1)], match.string[match.end(1) :]
        # A hyphenated compound is one token, whose key cannot depend on its neighbours.
        head, tail = _COMPOUND_BEFORE.search(before), _COMPOUND_AFTER.match(after)
        if head and tail and (head[0] or tail[0]):
            before, after = head[0], tail[0]
        if is_ordinary(before, word, after):
            word = word.lower()
    return _word_key(word)


def _word_key(word: str) -> str:
    if word[-1].isdigit():
        return word.casefold() + " "
    if not word.islower():
        if word[-1] == "s" and _ACRONYM_PLURAL(word):
            word = word[:-1]
        if word in cased_words():
            return word + " "
        if len(word) <= _LONGEST_ACRONYM and word.isupper():
            return word.casefold() + " "
    return singular(word.casefold()) + " "
