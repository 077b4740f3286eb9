"""Tokens that belong to a paper's apparatus and say nothing of its subject, so that no level takes them.

Each token is judged as it is written, since case tells the particle de from the algorithm DE.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.arrow import string_array
from textfs_cli.core.corpus import Corpus
from textfs_cli.text.capitals import ELEMENTS
from textfs_cli.text.keys import term_keys
from textfs_cli.text.pool import matching

_EXHIBIT = "(?:图|表|式|公式)"
_EXHIBITS = r"(?i:fig(?:ure)?s?|tab(?:le)?s?|eqn?s?|sect(?:ion)?s?|chap(?:ter)?s?|refs?|appendix|vol)"
_PREFIX = "[pnμµumcdkKMG]?"
_UNIT = (
    rf"(?:{_PREFIX}(?:[mglLs]|mol|eq|Hz|Pa|Wh?|VA?|J|eV|bps|bit|rad)|[kKMGT][Bb]|[mμ][AM]|kN|hm|ha|min|hr|rpm|ppm|ppb"
    r"|mmHg|dB|k?cal|wt|°[CF])"
)
# With its power, and any further units: cm2, mol-1, km2.a
_UNITS = rf"(?:-?[123])?(?:[./·](?:{_UNIT}|[adht])(?:-?[123])?)*%?"

_NEVER_TERMS = (
    # 见表, 如图, 式中, 所示
    rf"(?:[见如由从将按据]|参见|详见|见[上下]|如[上下]|[上下左右附]|该){_EXHIBIT}中?|[图表式]中|.{{0,2}}所[示述列]|可知",
    # Fig.1, Table2, Eq.3a, No.7
    rf"(?:{_EXHIBITS}\.?|(?i:no|pp)\.|{_EXHIBIT})\d[\d.-]*[a-z]?",
    # The particles of names and of foreign phrases, and Latin tags.
    "[Dd][aeiu]|de[lnrs]|l[ae]s?|[Vv]on|van|und|en|[Ii]bid|cf|viz",
    # bbs.fudan.edu.cn, www.cnki.net, doi
    r"https?|(?i:www|doi|e-?mail|.+\.(?:com|org|edu|gov|html?|cn)|www\..+|.+@.+)",
)
# These may be the subject of a paper that has them in its title: 图, fig, 400m.
_DEBRIS_IN_PROSE = (
    rf"图|表|式|{_EXHIBITS}|图[示表]|示意图|[一二三四五六七]是",
    # 106km2, 1.0mg, 48h and 14th, but not 5G or 3D
    rf"[\d.]+(?:[-~][\d.]+)?(?:{_UNIT}|[adht]|st|nd|rd|th){_UNITS}",
    # A unit alone, and 万公顷
    rf"{_UNIT}{_UNITS}|[ht]-?[123]",
    "[十百千万亿多余]*(?:平方|立方)?(?:公[斤里顷]|千[克米瓦]|[毫厘微][米升克]|[吨亩])",
    # 一百五十二, 两千多, 万台
    "(?:[一二两三四五六七八九十百千万亿几多余]{2,}|[万亿])(?:[个名位件份台张套场次年天岁元人辆户株条篇]|美元)?",
    # Variables: x1, t-1, A1, α1, Δt, ij, Kp
    r"[A-Za-z][-+]?\d|\p{Greek}[A-Za-z\p{Greek}]?\d?|[A-Za-z]\p{Greek}|[A-Za-z][a-z]",
    # A variable with the noun that introduces it: 矩阵A, 阈值β
    r"\p{Han}*(?:[数量阵值点集度率式图表]|状态|区间|时间|半径)[A-Za-z\p{Greek}]\d?",
    "sin|cos|tan|exp|max|lim|sup|inf|log",
)
# They only look like variables or units.
_TERMS = ELEMENTS | {"pH", "Eh", "Hb", "H2", "N2", "O2", "O3", "C3", "C4", "ML", "KL", "TB", "KB", "MV"}
# jieba's tags for conjunctions, adverbs, numerals, prepositions, pronouns, particles and the like.
_FUNCTION_TAGS = frozenset("cdefhkmopqruy")
# The key of an adverb or numeral: finally, namely and three, but not family, anomaly or assembly.
_ENGLISH_FUNCTION_WORD = re.compile(
    r"(?:[a-z]{2,}(?:al|e|t|s|ng|d|ar|ic|gh|ul|in|ri|ck|w|[ai]b|er(?<!elder))ly|simply|newly|easily|fully"
    r"|three|four|five|six|seven|eight|nine|ten|beyond|despite|instead|together|due) "
).fullmatch


class TermTables(NamedTuple):
    """`Corpus.term_of_form` for titles and keywords, and for the other layers."""

    head: NDArray[np.int32]
    prose: NDArray[np.int32]


def without_debris(corpus: Corpus) -> TermTables:
    """What the user's dictionary or synonyms name is never debris."""
    texts = list(corpus.forms)
    for form, (before, after) in corpus.compounds.items():
        texts[form] = before + texts[form] + after
    strings, tokeniser = string_array(texts), corpus.tokeniser
    wanted = {*term_keys(tokeniser.user_dict, tokeniser.rules), *corpus.preferred}

    def dropping(patterns: tuple[str, ...]) -> NDArray[np.int32]:
        terms = corpus.term_of_form.copy()
        for form in np.flatnonzero(matching(strings, f"^(?:{'|'.join(patterns)})$") & (terms >= 0)).tolist():
            if texts[form] not in _TERMS and corpus.terms[terms[form]] not in wanted:
                terms[form] = -1
        return terms

    return TermTables(dropping(_NEVER_TERMS), dropping(_NEVER_TERMS + _DEBRIS_IN_PROSE))


def is_function_word(word: str) -> bool:
    """`word` is a key. Verbs and adjectives are none, since they serve as nouns too and the tagger errs.

    >>> [is_function_word(word) for word in ("灌溉", "特征选择", "逐渐", "soil ", "finally ")]
    [False, False, True, False, True]
    """
    if min(word) < "一":
        return bool(_ENGLISH_FUNCTION_WORD(word))
    import rjieba

    return {tag[0] for _, tag in rjieba.tag(word)} <= _FUNCTION_TAGS
