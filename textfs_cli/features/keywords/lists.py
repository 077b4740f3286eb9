"""Each paper's final list."""

from collections import Counter
from typing import NamedTuple

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.text.lexicon import entry_keys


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
    """At most `top` keywords for each of `corpus.entries`, best first."""
    lists = []
    for row, entry in enumerate(corpus.entries):
        keys = entry_keys(entry.keywords, corpus.tokeniser)
        found = {
            key: Keyword(term, key, 1.0, 1, True) for term, key in zip(entry.keywords, keys, strict=True)
        }
        for layer, part in enumerate(("title", "abstract", "introduction", "body"), 1):
            for form, count in Counter(corpus.part(row, part)[:300].tolist()).most_common():
                if corpus.term_of_form[form] >= 0:
                    key = corpus.form_keys[form]
                    found.setdefault(key, Keyword(corpus.forms[form], key, count / (count + layer), layer))
        lists.append(sorted(found.values(), key=lambda keyword: -keyword.score)[:top])
    return lists
