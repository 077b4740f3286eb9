"""What is known of each word before any paper is read: its role in a phrase, its kind and its counts."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.core.corpus import Corpus
from textfs_cli.keywords.background import look_up_words
from textfs_cli.keywords.precedents import WORD_COUNTS, Precedents, as_logarithms, short_hash
from textfs_cli.text.lexicon import entry_keys
from textfs_cli.text.lines import has_han
from textfs_cli.text.phrases import Hashes, hash_keys
from textfs_cli.text.pool import matching

# A word's role is a set of these flags. A phrase needs one word that MEANS something. One that holds a word
# which LINKS, as "research and development" does, needs a precedent.
OPENS, CONTINUES, CLOSES, MEANS, LINKS, SPACE, HYPHEN, LATIN, CAPITAL, ACRONYM, LABEL = (
    np.uint16(1 << bit) for bit in range(11)
)
_ANYWHERE = OPENS | CONTINUES | CLOSES
_LINKING = "and|for|in|on|to|the"
# An English word is no part of a keyword, or no end of one, if fewer of its papers than this made it so.
_HARDLY_EVER = 0.002

# Stop words that also build terms, as in 可持续发展, 细胞内钙 and 信噪比.
_PREFIXES = "非|自|可|不|再|无|未|内|外|中|上|下|前|后|间|过|被|最|太|去|给|地|一|二|三|四|五|六|比较"
_SUFFIXES = "比|能"
# Endings that the segmenter cuts off their word, as in 获得/性/肺炎, and counting words such as 第三届.
_ENDINGS = "性|化|型|式|率|状"
_COUNTING = "第[一二三四五六七八九十]+[届位期卷章节名页]|[一两几][个种些笔].*"

_DICTIONARY_TAGS = "n nr ns nt nz nrt nrfg ng v vn vg a ad an ag b d i j l m q r s t z zg f p c u uj ul k"
# A word that the dictionary lacks is tagged by the first of these that it matches.
_SHAPES = {
    "unlisted": r"\p{Han}",
    "capitals": r"^[A-Z]{2,}s?$",
    "compound": r"^[A-Za-z]+(-[A-Za-z][a-z]*)+$",
    "code": r"^[A-Za-z].*[\dA-Z]|^\d.*[A-Za-z]",
    "name": r"^[A-Z][a-z]",
    "lower case": r"^[a-z].",
    "number": r"^\d",
    "letter": r"^[\p{Latin}\p{Greek}]$",
    "line end": r"^\n",
    "full stop": r"^[。.!?！？;；]",
    "comma": r"^[,，]",
    "list comma": r"^、",
    "colon": r"^[:：—]",
    "quote": r"^[“”\"《》‘’'「」]",
    "opening bracket": r"^[(（\[]",
    "closing bracket": r"^[)）\]]",
}
TAGS = ("other", *_DICTIONARY_TAGS.split(), *_SHAPES)

# Characters from U+4E00 to U+9FA5 are numbered from 1. English endings are hashed to the numbers after them.
_BEFORE_HAN = 0x4DFF
_CHARACTERS = 0x9FA6 - _BEFORE_HAN
_ENDINGS_HASHED = 4093
ATTRIBUTES = ("tag", "first character or last two letters", "last character or last four letters", "word")
# Where each attribute's vectors start. Words come last, as their number depends on the training papers.
ATTRIBUTE_OFFSETS = np.cumsum([0, len(TAGS), *[_CHARACTERS + _ENDINGS_HASHED] * 2], dtype=np.int32)


class Words(NamedTuple):
    """A row for each form of a corpus.

    Forms with one key share a `term`, and those that differ only in case share a `spelling`. `precedent` is
    the row in the precedents' words, or -1. `attributes` has the rows of the vectors for `ATTRIBUTES`.
    Related words often share one of their two `roots`: the end characters, or the first five letters.
    `pieces` counts the English words in a form, and `frequency` is the logarithm of jieba's count.
    `reach` is (rows, 2): how far the term of a letter or numeral goes before and after it.
    """

    forms: list[str]
    keys: list[str]
    hashes: Hashes
    term: NDArray[np.intp]
    spelling: NDArray[np.int32]
    precedent: NDArray[np.intp]
    role: NDArray[np.uint16]
    attributes: NDArray[np.int32]
    roots: NDArray[np.int64]
    initial: NDArray[np.int64]
    length: NDArray[np.float32]
    pieces: NDArray[np.float32]
    frequency: NDArray[np.float32]
    reach: NDArray[np.int32]


def describe_words(corpus: Corpus, precedents: Precedents) -> Words:
    forms, hashes = string_array(corpus.forms), hash_keys(corpus.form_keys)
    distinct, term = np.unique(hashes.value, return_inverse=True)
    precedent = precedents.words.rows(short_hash(distinct))[term]
    role = _roles(corpus, forms, as_logarithms(precedents.words.at(precedent)))
    reach = np.zeros((len(forms), 2), np.int32)
    for label, sides in corpus.compounds.items():
        reach[label] = _reach(*sides)
        role[label] |= LABEL

    lower = pc.ascii_lower(forms)
    uses, tag = _tags(forms)
    length, opening, ending = _ends(lower)
    latin = role & LATIN > 0
    characters = np.stack([opening[0], ending[0]]) - _BEFORE_HAN
    characters[(characters < 0) | (characters >= _CHARACTERS)] = 0
    endings = _CHARACTERS + np.stack([_packed(ending[:2]), _packed(ending[:4])]) % _ENDINGS_HASHED
    vector = np.append(precedents.has_vector.cumsum() * precedents.has_vector, 0)[precedent]
    attributes = np.column_stack([tag, *np.where(latin, endings, characters), vector]) + ATTRIBUTE_OFFSETS
    return Words(
        forms=corpus.forms,
        keys=corpus.form_keys,
        hashes=hashes,
        term=term,
        spelling=to_numpy(lower.dictionary_encode().indices),
        precedent=precedent,
        role=role,
        attributes=attributes.astype(np.int32),
        roots=np.where(latin, _packed(opening), characters).T,
        initial=opening[0],
        length=length.astype(np.float32),
        pieces=to_numpy(pc.count_substring(forms, "-")).astype(np.float32) + 1,
        frequency=np.log1p(uses, dtype=np.float32),
        reach=reach,
    )


def _reach(before: str, after: str) -> tuple[int, int]:
    """1 for a word, but Chinese after the letter is measured in characters, since it can be two words.

    >>> _reach("维生素", ""), _reach("", "型糖尿病"), _reach("type ", " diabetes")
    ((1, 0), (0, 4), (1, 1))
    """
    if (before, after) == ("", "型"):
        return 0, 2  # 2型 alone names nothing, so no phrase ends there
    return int(bool(before)), len(after.lstrip("-–")) if has_han(after) else int(bool(after))


def _roles(corpus: Corpus, forms: pa.Array, log_counts: NDArray[np.float32]) -> NDArray[np.uint16]:
    role = (corpus.term_of_form >= 0) * (_ANYWHERE | MEANS)
    for pattern, flags in (
        (rf"^({_PREFIXES}|\d\d?)$", OPENS | CONTINUES),
        (rf"^({_SUFFIXES})$", CONTINUES | CLOSES),
        (r"^[A-Z\p{Greek}]$", _ANYWHERE),
        ("^(/|[Oo]f|OF)$", CONTINUES),
        ("^ $", SPACE),
        ("^[-–−]$", HYPHEN),
        (r"^([\p{Latin}\p{Cyrillic}\d]|\p{Greek}\P{Han}|\.N)\P{Han}*$", LATIN),
        (r"^\p{Lu}", CAPITAL),
        (r"^[A-Za-z\d&/-]*[A-Z][a-z\d&/-]*[A-Z][A-Za-z\d&/-]*$", ACRONYM),  # SVM, IoT, 3D-CNN
    ):
        role[matching(forms, pattern)] |= flags
    role[matching(forms, "[A-Z]{7}")] &= ~ACRONYM
    role[list(corpus.shouted)] &= ~ACRONYM
    role[matching(forms, f"^({_ENDINGS})$")] &= ~OPENS
    role[matching(forms, f"^({_COUNTING})$")] = 0
    role[matching(forms, f"(?i)^({_LINKING})$") & (role & MEANS == 0)] |= CONTINUES | LINKS

    counts = dict(zip(WORD_COUNTS, log_counts.T, strict=True))
    ordinary = role & (LATIN | MEANS | ACRONYM) == LATIN | MEANS
    ordinary[list(corpus.compounds)] = False
    for count, lost in (("in keywords", _ANYWHERE | MEANS), ("closes", CLOSES)):
        role[ordinary & (counts[count] - counts["holders"] < np.log(_HARDLY_EVER))] &= ~lost

    if wanted := [*corpus.tokeniser.user_dict, *corpus.preferred.values()]:
        role[_among(corpus, wanted) & (corpus.term_of_form >= 0)] |= _ANYWHERE | MEANS
    if corpus.tokeniser.stop_words:
        role[_among(corpus, corpus.tokeniser.stop_words)] &= ~_ANYWHERE
    return role


def _among(corpus: Corpus, entries: Iterable[str]) -> NDArray[np.bool_]:
    """Whether each form is one of a user's entries."""
    keys = set(entry_keys(entries, corpus.tokeniser))
    return np.array([key in keys for key in corpus.form_keys])


def _tags(forms: pa.Array) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each form's count in jieba's dictionary, and its place in `TAGS`."""
    uses, tag = np.zeros((2, len(forms)), np.intp)
    if len(chinese := np.flatnonzero(matching(forms, r"\p{Han}"))):
        uses[chinese], tag[chinese] = look_up_words(forms.take(number_array(chinese)), TAGS)
    untagged = np.flatnonzero(uses == 0)
    for shape, pattern in _SHAPES.items():
        fits = matching(forms.take(number_array(untagged)), pattern)
        tag[untagged[fits]] = TAGS.index(shape)
        untagged = untagged[~fits]
    return uses, tag


def _ends(forms: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]:
    """Each form's length, and its five characters from either end, as (5, forms) padded with 0."""
    characters = np.frombuffer("".join(forms.to_pylist()).encode("utf-32-le"), np.int32).astype(np.int64)
    length = to_numpy(pc.utf8_length(forms))
    stops, steps = length.cumsum(), np.arange(5)[:, np.newaxis]
    opening, ending = (
        characters.take(places, mode="clip") * (steps < length)
        for places in (stops - length + steps, stops - 1 - steps)
    )
    return length, opening, ending


def _packed(letters: NDArray[np.int64]) -> NDArray[np.int64]:
    return 131 ** np.arange(len(letters)) @ letters
