"""Text to tokens. No segmenter drops a character, so the tokens join to the text."""

import logging
import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from string import ascii_letters

from textfs_cli.core.errors import look_up
from textfs_cli.core.tokeniser import FIRST_RULES, RULES
from textfs_cli.text.keys import LETTERS
from textfs_cli.text.lines import has_han
from textfs_cli.text.scripts import all_simplified

Cut = Callable[[str], list[str]]

# The "ïve" of "naïve".
_FROM_AN_ACCENT = re.compile(f"[{LETTERS.removeprefix('a-zA-Z')}][{LETTERS}]*")
_SPACED_TOKEN = re.compile(r"\w+(?:[-./·'&]\w+)*[+#%]*|.", re.DOTALL)


def _keeping_accented_words(cut: Cut) -> Cut:
    """jieba knows only ASCII words, and would cut "naïve" in three."""

    def cut_around(text: str) -> list[str]:
        tokens: list[str] = []
        done = 0
        while not text.isascii() and (found := _FROM_AN_ACCENT.search(text, done)):
            before = text[done : found.start()].rstrip(ascii_letters)
            tokens += [*cut(before), text[done + len(before) : found.end()]]
            done = found.end()
        return tokens + cut(text[done:]) if done else cut(text)

    return cut_around


def _rjieba(words: tuple[str, ...]) -> Cut:
    import rjieba

    segmenter = rjieba.Jieba() if words else rjieba
    for word in words:
        segmenter.add_word(word, None, None)
    return _keeping_accented_words(segmenter.cut)


def _jieba(words: tuple[str, ...]) -> Cut:
    with warnings.catch_warnings(action="ignore"):  # about its own old escapes and imports
        import jieba

    jieba.setLogLevel(logging.WARNING)
    segmenter = jieba.Tokenizer()
    for word in words:
        segmenter.add_word(word)
    return _keeping_accented_words(segmenter.lcut)


def _whitespace(words: tuple[str, ...]) -> Cut:
    return lambda text: [token.replace("_", " ") for token in _SPACED_TOKEN.findall(text)]


SEGMENTERS = {"rjieba": _rjieba, "jieba": _jieba, "whitespace": _whitespace}


@lru_cache(maxsize=2)
def segmenter(name: str, user_dict: tuple[str, ...] = (), rules: int = RULES) -> Cut:
    """Only Chinese entries go to the segmenter, which would cut art out of smart.

    The others are joined later, by `text.lexicon`.
    """
    make = look_up(SEGMENTERS, name, "segmenter")
    words = tuple(word for word in user_dict if word.isalnum())
    if rules == FIRST_RULES:
        cut = make(words)
        return lambda text: cut(all_simplified(text))
    return make(tuple(filter(has_han, words)))
