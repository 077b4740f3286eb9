"""Corpora that were loaded apart, as if they had been loaded together."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from textfs_cli.core.corpus import Corpus


def sharing_terms(corpora: Sequence[Corpus]) -> list[Corpus]:
    """Lay the pools end to end, and number the terms alike. The corpora must have one tokeniser."""
    if all(corpus.terms is corpora[0].terms for corpus in corpora):
        return list(corpora)
    terms = sorted({term for corpus in corpora for term in corpus.terms})
    column = {term: number for number, term in enumerate(terms)}
    first_forms = list(accumulate((len(corpus.forms) for corpus in corpora[:-1]), initial=0))
    first_tokens = accumulate((len(corpus.tokens) for corpus in corpora[:-1]), initial=0)
    placed = list(zip(corpora, first_forms, strict=True))

    def renumbered(corpus: Corpus) -> np.ndarray:
        return np.array([*map(column.__getitem__, corpus.terms), -1], np.int32)[corpus.term_of_form]

    pool = replace(
        corpora[0],
        forms=[form for corpus in corpora for form in corpus.forms],
        form_keys=[key for corpus in corpora for key in corpus.form_keys],
        tokens=np.concatenate([corpus.tokens + first for corpus, first in placed]),
        terms=terms,
        term_of_form=np.concatenate(list(map(renumbered, corpora))),
        compounds={
            first + form: sides for corpus, first in placed for form, sides in corpus.compounds.items()
        },
        shouted=frozenset(first + form for corpus, first in placed for form in corpus.shouted),
    )
    return [
        replace(pool, name=corpus.name, listing=corpus.listing, spans=corpus.spans + first)
        for corpus, first in zip(corpora, first_tokens, strict=True)
    ]
