"""Each paper's final list: its authors' keywords, then the best phrases that repeat none before them."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import chain, islice, tee
from typing import NamedTuple

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords.acronyms import defined_acronyms
from textfs_cli.keywords.baselines import by_textrank, by_tfidf
from textfs_cli.keywords.scoring import Phrase, Ranking, rank_phrases
from textfs_cli.text.keys import LETTERS, term_keys
from textfs_cli.text.lexicon import entry_keys

_BASELINES = {"tfidf": by_tfidf, "textrank": by_textrank}
METHODS = ("ranker", *_BASELINES)
_USUAL_LENGTH = 10
# A list of no set length adds only likely phrases to the authors' own. A paper that has none gets a few
# whatever their scores, and then those that are possible.
_LIKELY, _POSSIBLE, _SHORTEST = 0.2, 0.09, 5
_WORD_START = re.compile(f"(?<![ {LETTERS}0-9])(?=[{LETTERS}0-9])")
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

    A list has `top` keywords where there are that many candidates. Without `top` it has all the authors'
    own, and others up to ten; the ranker's ends where the chance gets low.
    """
    if not len(corpus):
        return []
    tokeniser = corpus.tokeniser
    given = author_keywords(corpus, range(len(corpus)))
    copies: dict[Hashable, list[int]] = {}
    for row, entry in enumerate(corpus.entries):
        copies.setdefault(entry.content, []).append(row)
    listed = [{keyword.key for row in rows for keyword in given[row]} for rows in copies.values()]
    vocabulary = list({*entry_keys(tokeniser.user_dict, tokeniser), *corpus.preferred})

    distinct = corpus.subset([rows[0] for rows in copies.values()])
    if method == "ranker":
        rankings = rank_phrases(distinct, listed, vocabulary, workers or Workers())
    else:
        rankings = (Ranking(phrases, {}) for phrases in _BASELINES[method](distinct))
    lists = list(given)
    for rows, ranking in zip(copies.values(), rankings, strict=True):
        for row, phrases in zip(rows, tee(ranking.phrases, len(rows)), strict=True):
            if method == "ranker":
                shortest = top or (0 if given[row] else _SHORTEST)
                added = _distinct(given[row], phrases, ranking.definitions, shortest)
            else:
                added = (phrase for phrase in phrases if all(phrase.key != own.key for own in given[row]))
            keywords = chain(given[row], (_keyword(phrase, corpus) for phrase in added))
            lists[row] = list(islice(keywords, top or max(_USUAL_LENGTH, len(given[row]))))
    return lists


def author_keywords(corpus: Corpus, rows: Iterable[int]) -> list[list[Keyword]]:
    """All the authors' own keywords in each of `rows`, but for the user's stop words."""
    unwanted = set(entry_keys(corpus.tokeniser.stop_words, corpus.tokeniser))
    return [_author_keywords(corpus, row, unwanted) for row in rows]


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


def _keyword(phrase: Phrase, corpus: Corpus) -> Keyword:
    score = min(max(round(phrase.score, 4), 0.0001), 0.9999)
    return Keyword(corpus.preferred.get(phrase.key, phrase.term), phrase.key, score, phrase.layer)


def _distinct(
    given: list[Keyword],
    phrases: Iterable[Phrase],
    definitions: Mapping[str, Callable[[], str]],
    shortest: int,
) -> Iterator[Phrase]:
    """The phrases that repeat no keyword before them. Past the `shortest` list, an unlikely one ends it."""
    keys = [keyword.key for keyword in given]
    delimited = list(map(_delimited, keys))
    names = [name for key in keys for name in _full_names(key, definitions)]
    taken: list[Phrase] = []
    for phrase in phrases:
        if len(keys) >= shortest and phrase.score < (_LIKELY if given else _POSSIBLE):
            return
        if phrase.score < _LIKELY and _straddles(phrase, taken):
            continue
        if _nests(own := _delimited(phrase.key), delimited):
            continue
        own_names = _full_names(phrase.key, definitions)
        if (names and _are_named([phrase.key], names)) or (own_names and _are_named(keys, own_names)):
            continue
        keys.append(phrase.key)
        delimited.append(own)
        names += own_names
        taken.append(phrase)
        yield phrase


def _full_names(key: str, definitions: Mapping[str, Callable[[], str]]) -> list[str]:
    """The keys of what the paper says that an acronym stands for. A Chinese one may start too early."""
    if key not in definitions:
        return []
    defined = defined_acronyms(definitions[key](), lambda _: True)
    return term_keys(name for name, acronym in defined if term_keys([acronym]) == [key])


def _are_named(keys: list[str], names: list[str]) -> bool:
    return any(name in key or (name.endswith(key) and not key.isascii()) for name in names for key in keys)


def _delimited(key: str) -> str:
    """A space before each English word too, so that "art" is not found in "smart"."""
    return _WORD_START.sub(" ", key) if " " in key else key


def _nests(key: str, others: list[str]) -> bool:
    return key in "\n".join(others) or any(map(key.__contains__, others))


def _straddles(phrase: Phrase, others: list[Phrase]) -> bool:
    """Whether it takes words from another phrase where it first stands, and is no commoner than that one."""
    *_, uses, start, stop = phrase
    return any(start < other.stop and other.start < stop and uses <= other.uses for other in others)
