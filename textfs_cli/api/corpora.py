"""Corpora, keywords and counts, for Python programs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from textfs_cli import keywords
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, look_up
from textfs_cli.core.parallel import Workers
from textfs_cli.loading import corpora as loading
from textfs_cli.loading.options import OPTIONS, CorpusOptions
from textfs_cli.text.counting import count_phrases, count_terms
from textfs_cli.text.lexicon import entry_keys

File = str | Path


def load_corpus(
    path: File,
    *,
    encoding: str | None = None,
    segmenter: str | None = None,
    user_dict: File | None = None,
    stop_words: File | None = None,
    synonyms: File | None = None,
    metadata: File | None = None,
    columns: Mapping[str, str] | None = None,
    several_labels: str | None = None,
    ocr: str | None = None,
    no_cache: bool = False,
    jobs: int | None = None,
) -> Corpus:
    """Read anything that a command takes as CORPUS. The arguments are the command line's options."""
    given = {name: value for name, value in locals().items() if name in OPTIONS and value}
    return loading.load_corpus(Path(path), CorpusOptions.checked(given))


def extract_keywords(
    corpus: Corpus,
    top: int | None = None,
    *,
    method: str = "ranker",
    hide_keywords: bool = False,
    jobs: int | None = None,
) -> dict[str, list[keywords.Keyword]]:
    """Each document's keywords, best first, by its id: the rows of `extract`'s keywords.csv."""
    if top is not None and top < 1:
        raise InputError("top must be at least 1")
    look_up(dict.fromkeys(keywords.METHODS), method, "method")
    lists = keywords.extract_keywords(
        corpus.without_keywords() if hide_keywords else corpus, top, Workers(jobs), method
    )
    return {entry.id: found for entry, found in zip(corpus.entries, lists, strict=True)}


def term_counts(corpus: Corpus, terms: Sequence[str] | None = None) -> tuple[csr_array, list[str]]:
    """A (documents, terms) matrix of counts, and its terms. Give a test corpus the training `terms`.

    Given terms are matched as `classify --features` matches them, so they may be phrases.
    """
    if terms is None:
        counts = count_terms(corpus)
        present = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]))
        return counts[:, present], corpus.written(present)
    keys = entry_keys(terms, corpus.tokeniser)
    column = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return count_phrases(corpus, list(column))[:, [column[key] for key in keys]], list(terms)
