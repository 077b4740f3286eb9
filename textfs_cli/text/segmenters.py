"""Text to tokens. No segmenter drops a character, so the tokens join to the text."""

import logging
import re
import warnings
from collections.abc import Callable
from functools import lru_cache

from textfs_cli.core.errors import look_up
from textfs_cli.core.tokeniser import FIRST_RULES, RULES
from textfs_cli.text.keys import LETTERS
from textfs_cli.text.lines import has_han
from textfs_cli.text.scripts import all_simplified

Cut = Callable[[str], list[str]]

_ACCENTED = re.compile(f"[{LETTERS.removeprefix('a-zA-Z')}]")
_WORD = re.compile(f"([{LETTERS}]+)")
_SPACED_TOKEN = re.compile(r"\w+(?:[-./·'&]\w+)*[+#%]*|.", re.DOTALL)


def _keeping_accented_words(cut: Cut) -> Cut:
    """jieba knows only ASCII words, and would cut "naïve" in three."""

    def cut_around(text: str) -> list[str]:
        if not _ACCENTED.search(text):
            return cut(text)
        tokens: list[str] = []
        done = 0
        for word in _WORD.finditer(text):
            if not word[0].isascii():
                tokens += [*cut(text[done : word.start()]), word[0]]
                done = word.end()
        return tokens + cut(text[done:])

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
