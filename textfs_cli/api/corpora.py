"""Corpora, keywords and counts, for Python programs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textfs_cli import keywords
from textfs_cli.api.arguments import (
    Documents,
    File,
    Words,
    corpus_options,
    load_one,
    one_of,
    whole,
    with_labels,
)
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import OptionError
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.split import divide
from textfs_cli.text.counting import count_phrases, count_terms
from textfs_cli.text.lexicon import entry_keys


def load_corpus(
    path: Documents,
    labels: Any = None,
    *,
    encoding: str | None = None,
    segmenter: str | None = None,
    user_dict: Words | None = None,
    stop_words: Words | None = None,
    synonyms: Words | None = None,
    metadata: File | None = None,
    columns: Mapping[str, str] | None = None,
    several_labels: str | None = None,
    ocr: str | None = None,
    no_cache: bool = False,
    jobs: int | None = None,
) -> Corpus:
    """Read anything that a command takes as CORPUS, or a DataFrame, or a list of texts.

    `labels` has one for each text or row, with None or NaN where it is not known; or it names a column. The
    other arguments are the command line's options. A word list may be a file or a list.
    """
    options = corpus_options(locals())
    if isinstance(path, Corpus):
        raise OptionError(f"{path.name} is already loaded; give its path or texts")
    return load_one(*with_labels(path, labels, options))


def split(corpus: Documents, test_share: float = 0.5, *, seed: int = 0) -> tuple[Corpus, Corpus]:
    """`textfs split`: a training and a test set, class by class. Copies of a paper stay on one side."""
    if not 0 < test_share < 1:
        raise OptionError(f"test_share must be between 0 and 1, not {test_share}")
    loaded = load_one(corpus, CorpusOptions())
    train, test = divide(loaded, test_share, whole("seed", seed, 0))
    return replace(train, name=f"{loaded.name} (train)"), replace(test, name=f"{loaded.name} (test)")


def extract_keywords(
    corpus: Documents,
    top: int | None = None,
    *,
    method: str = "ranker",
    hide_keywords: bool = False,
    jobs: int | None = None,
) -> dict[str, list[keywords.Keyword]]:
    """Each document's keywords, best first, by its id: the rows of `extract`'s keywords.csv."""
    top, method = whole("top", top), one_of(keywords.METHODS, method, "method")
    corpus = load_one(corpus, corpus_options({"jobs": jobs}))
    lists = keywords.extract_keywords(
        corpus.without_keywords() if hide_keywords else corpus, top, Workers(jobs), method
    )
    return {entry.id: found for entry, found in zip(corpus.entries, lists, strict=True)}


def term_counts(corpus: Documents, terms: Any = None) -> tuple[csr_array, list[str]]:
    """A (documents, terms) matrix of counts, and its terms. Give a test corpus the training `terms`.

    Given terms are matched as `classify --features` matches them, so they may be phrases. They may also be a
    table from `select`.
    """
    corpus = load_one(corpus, CorpusOptions())
    if terms is None:
        counts = count_terms(corpus)
        present = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]))
        return counts[:, present], corpus.written(present)
    terms = list(terms["term"] if hasattr(terms, "columns") else terms)
    keys = entry_keys(terms, corpus.tokeniser)
    column = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return count_phrases(corpus, list(column))[:, [column[key] for key in keys]], terms
