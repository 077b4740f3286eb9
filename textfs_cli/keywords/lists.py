"""Each paper's final list: its authors' keywords, then the best phrases that repeat none before them."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, islice, takewhile, tee
from typing import NamedTuple

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords.baselines import by_textrank, by_tfidf
from textfs_cli.keywords.scoring import Phrase, score_phrases
from textfs_cli.text.keys import LETTERS
from textfs_cli.text.lexicon import entry_keys

_BASELINES = {"tfidf": by_tfidf, "textrank": by_textrank}
METHODS = ("ranker", *_BASELINES)
_USUAL_LENGTH = 10
# A list of no set length ends below this score, but not before a paper without keywords has a few.
_LEAST_SCORE, _SHORTEST = 0.12, 5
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


def extract_keywords(
    corpus: Corpus, top: int | None = None, workers: Workers | None = None, method: str = "ranker"
) -> list[list[Keyword]]:
    """Keywords for each of `corpus.entries`, best first. A text's copies are scored once.

    A list has `top` keywords where there are that many candidates. Without `top` it has at most ten, and the
    ranker's ends where the chance gets low.
    """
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
    most = top or _USUAL_LENGTH
    if method == "ranker":
        shortlists = score_phrases(distinct, vocabulary, has_keywords, most, workers or Workers())
    else:
        shortlists = _BASELINES[method](distinct)
    lists = list(given)
    for rows, phrases in zip(copies.values(), shortlists, strict=True):
        for row, shortlist in zip(rows, tee(phrases, len(rows)), strict=True):
            added = _additions(given[row], shortlist, corpus, distinct_words=method == "ranker")
            if top is None and method == "ranker":
                added = _while_likely(added, 0 if given[row] else _SHORTEST)
            lists[row] = list(islice(chain(given[row], added), most))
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


def _additions(
    given: list[Keyword], shortlist: Iterable[Phrase], corpus: Corpus, distinct_words: bool
) -> Iterator[Keyword]:
    """The phrases that repeat no keyword before them, nor, with `distinct_words`, a part of one."""
    keys = [_delimited(keyword.key) for keyword in given]
    taken: list[Phrase] = []
    for phrase in shortlist:
        key = _delimited(phrase.key)
        if key in keys or (distinct_words and (_nests(key, keys) or _straddles(phrase, taken))):
            continue
        keys.append(key)
        taken.append(phrase)
        term = corpus.preferred.get(phrase.key, phrase.term)
        yield Keyword(term, phrase.key, min(max(round(phrase.score, 4), 0.0001), 0.9999), phrase.layer)


def _while_likely(keywords: Iterator[Keyword], regardless: int) -> Iterator[Keyword]:
    yield from islice(keywords, regardless)
    yield from takewhile(lambda keyword: keyword.score >= _LEAST_SCORE, keywords)


def _delimited(key: str) -> str:
    """A space before each English word too, so that "art" is not found in "smart"."""
    return _WORD.sub(r" \g<0>", key) if " " in key else key


def _nests(key: str, others: list[str]) -> bool:
    return key in "\n".join(others) or any(map(key.__contains__, others))


def _straddles(phrase: Phrase, others: list[Phrase]) -> bool:
    """Whether it takes words from another phrase where it first stands, and is no commoner than that one."""
    *_, uses, start, stop = phrase
    return any(start < other.stop and other.start < stop and uses <= other.uses for other in others)
