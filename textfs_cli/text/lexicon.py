"""Which tokens are terms: whole words, stop words, dictionary phrases and synonyms, applied on loading."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.core.corpus import Corpus, Segmented
from textfs_cli.core.tokeniser import FIRST_RULES, Tokeniser
from textfs_cli.text.capitals import cased_words, doubtful_words, is_ordinary
from textfs_cli.text.compounds import LABELS, bind_labels
from textfs_cli.text.joins import SEAMS, as_shown, mend_words
from textfs_cli.text.keys import term_keys
from textfs_cli.text.normalise import normalise
from textfs_cli.text.phrases import PhraseFinder, hash_keys, leftmost_longest
from textfs_cli.text.pool import Mask, Places, Pool, as_mask, matching
from textfs_cli.text.stop_words import built_in_stop_words

# A term has a Chinese character, or a letter and something more: 铅, CO2 and C++, but not x or 12.5%.
_TERM = r"\p{Han}|\pL.|.\pL"
_WITH_EXPONENT = r"^[\d.]+[eE](?:-\d+|\d\d?)$"  # 1e-5
# How many tokens on either side tell a symbol from a word, and a list of acronyms from a title in capitals.
_NEAR, _FAR = 6, 30


def _synonym_keys(tokeniser: Tokeniser) -> dict[str, str]:
    """Each synonym's key, and the key of the first term in its group."""
    groups = [term_keys(group, tokeniser.rules) for group in tokeniser.synonyms]
    return {key: group[0] for group in groups for key in group}


def entry_keys(entries: Iterable[str], tokeniser: Tokeniser) -> list[str]:
    """The keys of words or phrases from outside the corpus, such as a feature list or author keywords."""
    synonyms = _synonym_keys(tokeniser)
    keys = term_keys((normalise(entry).strip() for entry in entries), tokeniser.rules)
    return [synonyms.get(key, key) for key in keys]


def with_terms(corpora: Sequence[Segmented], reuse_pool: bool = False) -> list[Corpus]:
    """Find the terms of corpora that share one pool of tokens and one tokeniser.

    With `reuse_pool` their tokens are overwritten, which spares a copy.
    """
    forms, tokens, tokeniser = corpora[0].forms, corpora[0].tokens, corpora[0].tokeniser
    rules = tokeniser.rules
    spans = [corpus.spans for corpus in corpora]
    pool = Pool(list(forms), term_keys(forms, rules), tokens if reuse_pool else tokens.copy(), spans, rules)
    synonyms = _synonym_keys(tokeniser)
    wanted = {*term_keys(tokeniser.user_dict, rules), *synonyms} - {""}
    unwanted = set(term_keys(tokeniser.stop_words, rules)) - {""}
    if rules == FIRST_RULES:
        _join_phrases(pool, wanted | unwanted)
    else:
        _read_words(pool, wanted | unwanted)

    form_keys, own_keys = pool.keys, list(pool.keys)
    sides = list({side for pair in pool.compounds.values() for side in pair})
    side_keys = dict(zip(sides, term_keys(sides), strict=True))
    for form, (before, after) in pool.compounds.items():
        own_keys[form] = side_keys[before] + form_keys[form] + side_keys[after]
    if synonyms:
        form_keys, own_keys = ([synonyms.get(key, key) for key in keys] for keys in (form_keys, own_keys))
        unwanted = {synonyms.get(key, key) for key in unwanted}
    keys = string_array(own_keys)
    kept = np.flatnonzero((_says_something(pool, keys) | _among(keys, wanted)) & ~_among(keys, unwanted))

    encoded = keys.take(number_array(kept)).dictionary_encode()
    order = pc.array_sort_indices(encoded.dictionary)
    rank = np.empty(len(order), np.int32)
    rank[to_numpy(order)] = np.arange(len(order))
    term_of_form = np.full(len(keys), -1, np.int32)
    term_of_form[kept] = rank[to_numpy(encoded.indices)]
    terms = encoded.dictionary.take(order).to_pylist()
    preferred = {term_keys(group[:1], rules)[0]: group[0] for group in tokeniser.synonyms}
    lexicon = form_keys, terms, term_of_form, preferred, pool.compounds, pool.shouted
    return [
        Corpus(corpus.name, corpus.listing, pool.forms, pool.tokens, spans, tokeniser, *lexicon)
        for corpus, spans in zip(corpora, pool.spans, strict=True)
    ]


def _among(strings: pa.Array, others: Iterable[str]) -> Mask:
    return as_mask(pc.is_in(strings, string_array(list(others))))


def _says_something(pool: Pool, keys: pa.Array) -> Mask:
    """Whether each form is more than a function word, a number, a lone letter or punctuation."""
    forms = pool.strings()
    is_common = _among(pc.ascii_lower(forms), built_in_stop_words())
    if pool.rules == FIRST_RULES:
        return matching(forms, _TERM) & ~is_common
    is_cased = _among(keys, (word + " " for word in cased_words()))
    says = matching(forms, _TERM) & ~matching(forms, _WITH_EXPONENT) & (is_cased | ~is_common)
    for form, sides in pool.compounds.items():
        says[form] = sides != ("", "型") or not pool.forms[form].isdigit()
    return says


def _read_words(pool: Pool, phrases: set[str]) -> None:
    """Mend words, and read those whose meaning depends on their place. All are found in one pass."""
    forms = pool.strings()
    kinds = matching(forms, SEAMS), _among(forms, doubtful_words()), matching(forms, LABELS)
    places = pool.places(np.logical_or.reduce(kinds))

    def remaining(gone: Places) -> Places:
        if not len(gone):
            return places
        passed = gone.searchsorted(places)
        return (places - passed)[gone[passed.clip(max=len(gone) - 1)] != places]

    def of_kind(kind: Mask) -> Places:
        """A token that has become part of a longer word is no longer of its kind."""
        return places[np.append(kind, False).take(pool.tokens[places], mode="clip")]

    places = remaining(mend_words(pool, of_kind(kinds[0])))
    _lower_ordinary_words(pool, of_kind(kinds[1]))
    places = remaining(_join_phrases(pool, phrases))
    bind_labels(pool, of_kind(kinds[2]))


def _lower_ordinary_words(pool: Pool, doubtful: Places) -> None:
    """Where IT, As or MAP is only the ordinary word, give it a second form with that word's key."""
    reach = np.where(as_mask(pc.ascii_is_upper(pool.strings()))[pool.at(doubtful)], _FAR, _NEAR)
    edges = doubtful - reach, doubtful, doubtful + 1, doubtful + 1 + reach
    texts = map(pool.texts, edges[:-1], edges[1:])
    ordinary = doubtful[np.fromiter(map(is_ordinary, *texts), bool, len(doubtful))]
    forms, which = np.unique(pool.tokens[ordinary], return_inverse=True)
    words = [pool.forms[form] for form in forms.tolist()]
    second_forms = pool.add(words, term_keys(map(str.lower, words)))
    pool.tokens[ordinary], pool.shouted = second_forms[which], frozenset(second_forms.tolist())


def _join_phrases(pool: Pool, phrases: set[str]) -> Places:
    """Make one token of each run that spells one of `phrases`. Returns the places now gone."""
    if not phrases:
        return np.zeros(0, np.intp)
    matches = leftmost_longest(PhraseFinder(hash_keys(pool.keys), sorted(phrases)).find(pool.tokens))
    starts, stops, _ = (column[matches.stop - matches.start > 1] for column in matches)
    return pool.join(starts, stops, list(map(as_shown, pool.texts(starts, stops))))
