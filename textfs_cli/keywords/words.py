"""What is known of each word before any paper is read: its role in a phrase, its tag and how common it is.

In an English paper a word is described as a Chinese word of its kind, so that one ranker serves both.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.core.corpus import Corpus
from textfs_cli.keywords.background import COMMON_WORDS, look_up_words
from textfs_cli.keywords.english import kind_of
from textfs_cli.text.lexicon import entry_keys
from textfs_cli.text.lines import has_han
from textfs_cli.text.phrases import Hashes, hash_keys
from textfs_cli.text.pool import matching

# A word's role is a set of these flags. A phrase needs one word that MEANS something.
OPENS, CONTINUES, CLOSES, MEANS, SPACE, HYPHEN, LATIN, CAPITAL = (np.uint8(1 << bit) for bit in range(8))
_ANYWHERE = OPENS | CONTINUES | CLOSES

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

# Characters from U+4E00 to U+9FA5 are numbered from 1, and all others are 0.
_BEFORE_HAN = 0x4DFF
CHARACTERS = 0x9FA6 - _BEFORE_HAN
# How many values each of a word's signs has.
SIGN_RANGES = (len(TAGS), COMMON_WORDS, CHARACTERS, CHARACTERS)

# For each kind of English word: the roles that it loses, and the Chinese word that stands in for it.
_ENGLISH: dict[str, tuple[np.uint8 | int, str]] = {
    "function": (_ANYWHERE | MEANS, "的"),
    "verb": (_ANYWHERE | MEANS, "提出"),
    "general": (0, "方法"),
    "modifier": (CLOSES, "线性"),
    "noun": (0, "算法"),
}


class Words(NamedTuple):
    """A row for each form, then a second one for each English word; `in_english` leads a form to that row.

    English words that differ only in case share a `spelling`.
    `signs` is (rows, 4): the numbers of the tag, the common word, and the first and last character.
    `length` is in Chinese characters, and `frequency` is the logarithm of jieba's count.
    `reach` is (rows, 2): how far the term of a letter or numeral goes before and after it.
    """

    forms: list[str]
    form: NDArray[np.int32]
    spelling: NDArray[np.int32]
    in_english: NDArray[np.int32]
    role: NDArray[np.uint8]
    hashes: Hashes
    signs: NDArray[np.int32]
    length: NDArray[np.float32]
    frequency: NDArray[np.float32]
    reach: NDArray[np.int32]


def describe_words(corpus: Corpus) -> Words:
    forms = string_array(corpus.forms)
    role = _roles(corpus, forms)
    signs, length, frequency = _describe(corpus.forms)
    length[role & LATIN > 0] = length[role & LATIN > 0].clip(max=3)

    reach = np.zeros((len(forms), 2), np.int32)
    for label, sides in corpus.compounds.items():
        reach[label] = _reach(*sides)
    latin = np.flatnonzero((role & LATIN > 0) & matching(forms, r"\pL") & ~reach.any(axis=1))
    texts = [corpus.forms[form] for form in latin.tolist()]
    kinds = np.array(list(map(kind_of, texts, (corpus.term_of_form[latin] >= 0).tolist())), np.str_)
    form = np.concatenate([np.arange(len(forms)), latin]).astype(np.int32)
    in_english = np.arange(len(forms), dtype=np.int32)
    in_english[latin] = np.arange(len(forms), len(form))
    spellings: dict[str, int] = {}
    spelling = np.zeros(len(form), np.int32)
    spelling[len(forms) :] = [spellings.setdefault(text.lower(), len(spellings)) for text in texts]
    hashes = Hashes(*(column[form] for column in hash_keys(corpus.form_keys)))
    words = Words(
        corpus.forms,
        form,
        spelling,
        in_english,
        role[form],
        hashes,
        signs[form],
        length[form],
        frequency[form],
        reach[form],
    )

    stand_ins = zip(*_describe([word for _, word in _ENGLISH.values()]), strict=True)
    for (kind, (lost, _)), stand_in in zip(_ENGLISH.items(), stand_ins, strict=True):
        rows = in_english[latin[kinds == kind]]
        words.role[rows] &= ~np.uint8(lost)
        words.signs[rows], words.length[rows], words.frequency[rows] = stand_in
        if kind in ("noun", "modifier"):
            words.signs[rows, 1:] = 0
    if wanted := [*corpus.tokeniser.user_dict, *corpus.preferred.values()]:
        is_wanted = _among(corpus, wanted) & (corpus.term_of_form >= 0)
        words.role[is_wanted[form]] |= _ANYWHERE | MEANS
    return words


def _reach(before: str, after: str) -> tuple[int, int]:
    """1 for a word, but Chinese after the letter is measured in characters, since it can be two words.

    >>> _reach("维生素", ""), _reach("", "型糖尿病"), _reach("type ", " diabetes")
    ((1, 0), (0, 4), (1, 1))
    """
    if (before, after) == ("", "型"):
        return 0, 2  # 2型 alone names nothing, so no phrase ends there
    return int(bool(before)), len(after.lstrip("-–")) if has_han(after) else int(bool(after))


def _roles(corpus: Corpus, forms: pa.Array) -> NDArray[np.uint8]:
    role = (corpus.term_of_form >= 0) * (_ANYWHERE | MEANS)
    for pattern, flags in (
        (rf"^({_PREFIXES}|\d\d?)$", OPENS | CONTINUES),
        (rf"^({_SUFFIXES})$", CONTINUES | CLOSES),
        (r"^[A-Z\p{Greek}]$", _ANYWHERE),
        ("^/$", CONTINUES),
        ("^ $", SPACE),
        ("^[-–−]$", HYPHEN),
        (r"^([\p{Latin}\p{Cyrillic}\d]|\p{Greek}\P{Han}|\.N)\P{Han}*$", LATIN),
        (r"^\p{Lu}", CAPITAL),
    ):
        role[matching(forms, pattern)] |= flags
    role[matching(forms, f"^({_ENDINGS})$")] &= ~OPENS
    role[matching(forms, f"^({_COUNTING})$")] = 0
    if corpus.tokeniser.stop_words:
        role[_among(corpus, corpus.tokeniser.stop_words)] &= ~_ANYWHERE
    return role


def _among(corpus: Corpus, entries: Iterable[str]) -> NDArray[np.bool_]:
    """Whether each form is one of a user's entries."""
    keys = set(entry_keys(entries, corpus.tokeniser))
    return np.array([key in keys for key in corpus.form_keys])


def _describe(texts: list[str]) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    """The signs, length and frequency of distinct words."""
    strings = string_array(texts)
    uses, tag, common = look_up_words(strings, TAGS)
    untagged = np.flatnonzero(uses == 0)
    for shape, pattern in _SHAPES.items():
        fits = matching(strings.take(number_array(untagged)), pattern)
        tag[untagged[fits]] = TAGS.index(shape)
        untagged = untagged[~fits]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.int32) - _BEFORE_HAN
    characters[(characters < 0) | (characters >= CHARACTERS)] = 0
    length = to_numpy(pc.utf8_length(strings))
    ends = length.cumsum()
    signs = np.stack([tag, common, characters[ends - length], characters[ends - 1]], axis=1)
    return signs.astype(np.int32), length.astype(np.float32), np.log1p(uses, dtype=np.float32)
