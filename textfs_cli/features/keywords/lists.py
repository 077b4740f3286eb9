"""Each paper's final list: its authors' keywords, then the best phrases that repeat none before them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.features.keywords.scoring import Phrase, score_phrases
from textfs_cli.text.keys import LETTERS
from textfs_cli.text.lexicon import entry_keys

# Most of a paper's best phrases overlap each other, so a list is drawn from this many times its length.
_SHORTLIST = 8
_LEAST_SCORE = 0.0
_NESTED_SCORE = 0.25
_NESTED_RATIO = 1.01
_WORD = re.compile(f"[{LETTERS}0-9]+ ")


class Keyword(NamedTuple):
    """`term` is as the paper writes it, and `key` is the same for all its spellings and synonyms.

    An author's keyword scores 1, and any other less. `layer` is the first of the four that holds the term.
    """

    term: str
    key: str
    score: float
    layer: int
    by_author: bool = False


def extract_keywords(corpus: Corpus, top: int = 10, workers: Workers | None = None) -> list[list[Keyword]]:
    """At most `top` keywords for each of `corpus.entries`, best first. A text's copies are scored once."""
    if not len(corpus):
        return []
    tokeniser = corpus.tokeniser
    unwanted = set(entry_keys(tokeniser.stop_words, tokeniser))
    given = [_author_keywords(corpus, row, unwanted) for row in range(len(corpus))]
    copies: dict[tuple[str, ...], list[int]] = {}
    for row, entry in enumerate(corpus.entries):
        copies.setdefault((entry.fingerprint, entry.title, entry.abstract), []).append(row)
    listed = [{keyword.key for row in rows for keyword in given[row]} for rows in copies.values()]
    vocabulary = [key for keys in listed for key in keys]
    vocabulary += {*entry_keys(tokeniser.user_dict, tokeniser), *corpus.preferred}

    distinct = corpus.subset([rows[0] for rows in copies.values()])
    has_keywords = np.array([bool(keys) for keys in listed])
    shortlists = score_phrases(
        distinct, vocabulary, has_keywords, _SHORTLIST * max(top, 10), workers or Workers()
    )
    lists = list(given)
    for rows, phrases in zip(copies.values(), shortlists, strict=True):
        shortlist = list(phrases) if len(rows) > 1 else phrases
        for row in rows:
            lists[row] = _fill(given[row][:top], shortlist, top, corpus)
    return lists


def _author_keywords(corpus: Corpus, row: int, unwanted: set[str]) -> list[Keyword]:
    """Keys come from the tokens, as a candidate's do, so that a synonym inside a phrase counts alike."""
    keys = "".join(map(corpus.form_keys.__getitem__, corpus.part(row, "keywords").tolist())).split("\n")
    keywords: dict[str, Keyword] = {}
    for term, key in zip(corpus.entries[row].keywords, keys, strict=False):
        if key not in unwanted:
            keywords.setdefault(key, Keyword(corpus.preferred.get(key, term), key, 1.0, 1, by_author=True))
    return list(keywords.values())


def _fill(given: list[Keyword], shortlist: Iterable[Phrase], top: int, corpus: Corpus) -> list[Keyword]:
    keywords = list(given)
    taken: list[tuple[str, Phrase | None]] = [(_delimited(keyword.key), None) for keyword in given]
    for phrase in shortlist:
        if len(keywords) == top or (keywords and phrase.score < _LEAST_SCORE):
            break
        key = "".join(map(corpus.form_keys.__getitem__, phrase.forms))
        delimited = _delimited(key)
        if not any(_repeats(delimited, phrase, *earlier) for earlier in taken):
            term = corpus.preferred.get(key) or "".join(map(corpus.forms.__getitem__, phrase.forms))
            keywords.append(Keyword(term, key, min(round(phrase.score, 4), 0.9999), phrase.layer))
            taken.append((delimited, phrase))
    return keywords


def _delimited(key: str) -> str:
    """A space before each English word too, so that "art" is not found in "smart"."""
    return _WORD.sub(r" \g<0>", key) if " " in key else key


def _repeats(key: str, phrase: Phrase, earlier_key: str, earlier: Phrase | None) -> bool:
    if key in earlier_key:
        return not (earlier and phrase.score >= _NESTED_SCORE and phrase.uses >= _NESTED_RATIO * earlier.uses)
    if earlier_key in key:
        return not (earlier and phrase.score >= _NESTED_SCORE and earlier.uses >= _NESTED_RATIO * phrase.uses)
    return bool(
        earlier
        and phrase.start < earlier.stop
        and earlier.start < phrase.stop
        and phrase.uses <= earlier.uses
    )
