"""Which tokens are terms: stop words, stems, dictionary phrases and synonyms, applied on loading."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np
import pyarrow.compute as pc

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.core.corpus import Corpus, Segmented
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.text.keys import term_keys
from textfs_cli.text.normalise import normalise
from textfs_cli.text.phrases import PhraseFinder, hash_keys, leftmost_longest

# A term has a Chinese character, or a letter and something more: 铅, CO2 and C++, but not x or 12.5%.
_TERM = r"\p{Han}|\pL.|.\pL"


@cache
def built_in_stop_words() -> frozenset[str]:
    return frozenset(files("textfs_cli.text").joinpath("stop_words.txt").read_text("utf-8").split())


def _synonym_keys(tokeniser: Tokeniser) -> dict[str, str]:
    """Each synonym's key, and the key of the first term in its group."""
    groups = [term_keys(group) for group in tokeniser.synonyms]
    return {key: group[0] for group in groups for key in group}


def entry_keys(entries: Iterable[str], tokeniser: Tokeniser) -> list[str]:
    """The keys of words or phrases from outside the corpus, such as a feature list or author keywords."""
    synonyms = _synonym_keys(tokeniser)
    return [synonyms.get(key, key) for key in term_keys(normalise(entry).strip() for entry in entries)]


def _join_phrases(
    corpora: Sequence[Segmented], form_keys: list[str], phrases: Sequence[str]
) -> Sequence[Segmented]:
    """Make each run of tokens that spells one of `phrases` a single token. Extends `form_keys` to match."""
    forms, tokens = corpora[0].forms, corpora[0].tokens
    matches = leftmost_longest(PhraseFinder(hash_keys(form_keys), phrases).find(tokens))
    starts, stops, _ = (column[matches.stop - matches.start > 1] for column in matches)
    if not len(starts):
        return corpora
    numbers = {form: number for number, form in enumerate(forms)}
    runs = ("".join(map(forms.__getitem__, tokens[a:b].tolist())) for a, b in zip(starts, stops, strict=True))
    joined = [numbers.setdefault(run, len(numbers)) for run in runs]
    all_forms = list(numbers)
    form_keys += term_keys(all_forms[len(forms) :])
    tails = stops - starts - 1
    absorbed = np.repeat(stops - tails.cumsum(), tails) + np.arange(tails.sum())
    tokens = np.delete(tokens, absorbed)
    tokens[starts - np.searchsorted(absorbed, starts)] = joined
    return [
        replace(
            corpus, forms=all_forms, tokens=tokens, spans=corpus.spans - absorbed.searchsorted(corpus.spans)
        )
        for corpus in corpora
    ]


def with_terms(corpora: Sequence[Segmented]) -> list[Corpus]:
    """Find the terms of corpora that share one pool of tokens and one tokeniser."""
    tokeniser = corpora[0].tokeniser
    synonyms = _synonym_keys(tokeniser)
    wanted = {*term_keys(tokeniser.user_dict), *synonyms} - {""}
    unwanted = set(term_keys(tokeniser.stop_words)) - {""}
    form_keys = term_keys(corpora[0].forms)
    if wanted or unwanted:
        corpora = _join_phrases(corpora, form_keys, sorted(wanted | unwanted))
    if synonyms:
        form_keys = [synonyms.get(key, key) for key in form_keys]
        unwanted = {synonyms.get(key, key) for key in unwanted}

    forms, keys = string_array(corpora[0].forms), string_array(form_keys)
    common = pc.is_in(pc.ascii_lower(forms), string_array(list(built_in_stop_words())))
    is_term = pc.and_not(pc.match_substring_regex(forms, _TERM), common)
    if wanted:
        is_term = pc.or_(is_term, pc.is_in(keys, string_array(list(wanted))))
    if unwanted:
        is_term = pc.and_not(is_term, pc.is_in(keys, string_array(list(unwanted))))
    kept = to_numpy(pc.indices_nonzero(is_term))
    encoded = keys.take(number_array(kept)).dictionary_encode()
    order = pc.array_sort_indices(encoded.dictionary)
    rank = np.empty(len(order), np.int32)
    rank[to_numpy(order)] = np.arange(len(order))
    term_of_form = np.full(len(forms), -1, np.int32)
    term_of_form[kept] = rank[to_numpy(encoded.indices)]
    terms = encoded.dictionary.take(order).to_pylist()
    preferred = {term_keys(group[:1])[0]: group[0] for group in tokeniser.synonyms}
    return [
        Corpus(
            c.name,
            c.listing,
            c.forms,
            c.tokens,
            c.spans,
            tokeniser,
            form_keys,
            terms,
            term_of_form,
            preferred,
        )
        for c in corpora
    ]
