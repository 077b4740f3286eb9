"""Each paper's final list: its authors' keywords, then the best phrases that repeat none before them."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords.scoring import Phrase, score_phrases
from textfs_cli.text.keys import LETTERS
from textfs_cli.text.lexicon import entry_keys

# A list ends early rather than take a phrase under both this score and this share of the paper's best.
_LEAST_SCORE, _LEAST_SHARE = 0.01, 0.03
_WORD = re.compile(f"[{LETTERS}0-9]+ ")
_QUOTED = re.compile('[“"「『]([^“”"「」『』]+)[”"」』]')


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
    copies: dict[Hashable, list[int]] = {}
    for row, entry in enumerate(corpus.entries):
        copies.setdefault(entry.content, []).append(row)
    listed = [{keyword.key for row in rows for keyword in given[row]} for rows in copies.values()]
    vocabulary = [key for keys in listed for key in keys]
    vocabulary += {*entry_keys(tokeniser.user_dict, tokeniser), *corpus.preferred}

    distinct = corpus.subset([rows[0] for rows in copies.values()])
    has_keywords = np.array([bool(keys) for keys in listed])
    shortlists = score_phrases(distinct, vocabulary, has_keywords, top, workers or Workers())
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
        if key and key not in unwanted:
            keywords.setdefault(
                key, Keyword(corpus.preferred.get(key) or _bare(term), key, 1.0, 1, by_author=True)
            )
    return list(keywords.values())


def _bare(keyword: str) -> str:
    """
    >>> _bare("“中国梦”"), _bare("“一带一路”倡议"), _bare("COVID–19")
    ('中国梦', '“一带一路”倡议', 'COVID-19')
    """
    quoted = _QUOTED.fullmatch(keyword)
    return (quoted[1] if quoted else keyword).replace("–", "-")


def _fill(given: list[Keyword], shortlist: Iterable[Phrase], top: int, corpus: Corpus) -> list[Keyword]:
    keywords = list(given)
    keys = [_delimited(keyword.key) for keyword in given]
    taken: list[Phrase] = []
    least = None
    for phrase in shortlist:
        least = least or min(_LEAST_SCORE, _LEAST_SHARE * phrase.score)
        if len(keywords) == top or phrase.score < least:
            break
        key = "".join(map(corpus.form_keys.__getitem__, phrase.forms))
        delimited = _delimited(key)
        if not _nests(delimited, keys) and not _straddles(phrase, taken):
            term = corpus.preferred.get(key) or "".join(map(corpus.forms.__getitem__, phrase.forms))
            keywords.append(Keyword(term, key, min(round(phrase.score, 4), 0.9999), phrase.layer))
            keys.append(delimited)
            taken.append(phrase)
    return keywords


def _delimited(key: str) -> str:
    """A space before each English word too, so that "art" is not found in "smart"."""
    return _WORD.sub(r" \g<0>", key) if " " in key else key


def _nests(key: str, others: list[str]) -> bool:
    return key in "\n".join(others) or any(map(key.__contains__, others))


def _straddles(phrase: Phrase, others: list[Phrase]) -> bool:
    """Whether it takes words from another phrase where it first stands, and is no commoner than that one."""
    _, _, _, uses, start, stop = phrase
    return any(start < other.stop and other.start < stop and uses <= other.uses for other in others)
