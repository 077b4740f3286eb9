"""Mending the words that a segmenter cuts: R&D, .NET, NF-κB, Ca2+, Parkinson's and 马克斯·韦伯."""

import re

import numpy as np

from textfs_cli.text.capitals import ELEMENTS
from textfs_cli.text.dictionary import tagged
from textfs_cli.text.keys import NAME_DOTS, QUOTES
from textfs_cli.text.pool import Neighbours, Places, Pool, matching

_ALPHABETIC = r"[\p{Latin}\p{Greek}\d]"
_ENDS_ALPHABETIC, _STARTS_ALPHABETIC = f".*{_ALPHABETIC}", f"{_ALPHABETIC}.*"
_HYPHEN = "[-–−]"
# The forms at which a word may have been cut. The last are entries of the segmenter's own, such as A股.
SEAMS = (
    rf"^(?:{_HYPHEN}|[&'’{NAME_DOTS}]|[+#][.-]*|\p{{Greek}}+|NET|Net)$"
    r"|^[A-Za-z\d]+\p{Han}|\p{Han}[A-Za-z\d]+$"
)
_CHARGED = "|".join([*sorted(ELEMENTS), "[HK]", r"[A-Z][A-Za-z]*\d+"])  # Na+, H+, Ca2+, CD4+
_PRONOUNS = "(?i:it|he|she|that|there|here|what|who|where|how|let|one|other|another)"
# The characters that spell foreign names, which the segmenter cuts at random: 弗莱/雷.
_TRANSCRIBED = (
    "[阿埃艾爱安昂奥巴拜班邦保鲍贝比彼毕宾波伯博勃布查茨达戴丹道德登迪狄蒂丁杜顿多厄恩尔菲费芬冯佛夫弗福盖甘戈哥格根古哈海汉"
    "豪赫亨胡华霍基吉加杰金卡凯坎康柯科克肯库夸奎拉莱赖兰朗劳勒雷蕾黎里利丽莉列林琳隆卢鲁伦罗洛马玛迈麦曼芒梅蒙米密缪摩莫默姆穆"
    "纳娜奈内尼妮涅宁纽努诺欧帕潘佩彭皮珀普齐奇契恰乔切琼丘萨塞赛桑瑟森沙莎舍什施舒斯丝松苏索塔泰坦汤特滕提廷图托瓦威韦维温文"
    "沃乌西希锡谢辛欣休逊雅亚耶伊因尤约泽扎詹兹佐]+"
)
_NEW_CUT = re.compile("(?<=[ -~])(?=[^ -~])|(?<=[^ -~])(?=[ -~])|(?<=[+#])(?=[.-]+$)")
_AS_SHOWN = str.maketrans("–−", "--", QUOTES)
# More pieces than this are a formula or a ruled line, and no word.
_MOST_PIECES = 12


def as_shown(text: str) -> str:
    """Tokens that become one, with plain hyphens and without the quotation marks between them."""
    return text.translate(_AS_SHOWN)


def mend_words(pool: Pool, seams: Places) -> Places:
    """Join the pieces of words, given where the `SEAMS` stand. Returns the places that are gone."""
    _move_cuts(pool, seams)
    joins = np.union1d(_joins(pool, seams), _joins_in_names(pool, seams))
    if not len(joins):
        return joins
    apart = np.diff(joins) > 1
    starts, stops = joins[np.append(True, apart)] - 1, joins[np.append(apart, True)] + 1
    starts, stops = (edge[stops - starts <= _MOST_PIECES] for edge in (starts, stops))
    return pool.join(starts, stops, list(map(as_shown, pool.texts(starts, stops))))


def _joins(pool: Pool, seams: Places) -> Places:
    """The places of the tokens that continue the one before."""
    near = Neighbours(pool, *(seams + offset for offset in range(-2, 2)))
    (second_before, before, seam, after), fits = near.rows, near.fits
    follows_word, precedes_word = fits(before, _ENDS_ALPHABETIC), fits(after, _STARTS_ALPHABETIC)
    is_greek, is_apostrophe, is_plus = fits(seam, r"\p{Greek}+"), fits(seam, "['’]"), fits(seam, r"\+")
    is_possessive = fits(after, "[sS]") & fits(before, r".*\p{Latin}") & ~fits(before, _PRONOUNS)
    # Each rule says which seams join the token before them, the one after them, or both.
    to_both = (
        (fits(seam, _HYPHEN) & follows_word & precedes_word)
        | (fits(seam, "&") & fits(before, "[A-Z]{1,3}|[a-z]") & fits(after, "[A-Z]{1,3}s?(-.+)?|[a-z]"))
        | (is_apostrophe & is_possessive)
        | (is_apostrophe & fits(before, "[OD]") & fits(after, "[A-Z][a-z].*"))  # O'Brien
        | (is_apostrophe & fits(before, "[A-Z][a-z]+") & fits(after, "an"))  # Xi'an
    )
    is_sum = fits(after, rf"{_STARTS_ALPHABETIC}|\+") & ~fits(after, "[TB]")  # CO2+H2O, but CD4+T细胞
    to_before = (
        (is_greek & follows_word)
        | (is_plus & fits(before, _CHARGED) & ~is_sum)
        | (is_plus & fits(second_before, "“") & fits(before, r"\p{Han}+") & fits(after, "”"))  # “互联网+”
        | (fits(seam, "#") & fits(before, "[A-Z]") & ~precedes_word)
        | (fits(seam, "NET|Net") & fits(before, r"\.") & ~fits(second_before, _ENDS_ALPHABETIC))
    )
    return np.concatenate([seams[to_both | to_before], seams[to_both | (is_greek & precedes_word)] + 1])


def _joins_in_names(pool: Pool, seams: Places) -> Places:
    """As `_joins`, for names with a dot. Between two ordinary words, as in 理论·方法, it only lists them."""
    dots = seams[matching(pool.strings(), f"^[{NAME_DOTS}]$")[pool.at(seams)]]
    near = Neighbours(pool, *(dots + offset for offset in range(-3, 4)))
    fits, before, after = near.fits, near.rows[2], near.rows[4]
    between_words = fits(before, r"\p{Han}+") & fits(after, r"\p{Han}+")
    (is_name,) = tagged(near.strings, np.append(before[between_words], after[between_words]), "nr.*|nz|")
    in_name = between_words & np.logical_or.reduce(
        [is_name[side] | fits(side, _TRANSCRIBED) for side in (before, after)]
    )
    joins = [dots[in_name], dots[in_name] + 1]
    for step in (-1, 1):
        goes_on = in_name & fits(near.rows[3 + step], _TRANSCRIBED)
        for offset in (2 * step, 3 * step):
            goes_on &= fits(near.rows[3 + offset], _TRANSCRIBED) & ~fits(
                near.rows[3 + offset], "[比因文里内]"
            )
            joins.append(dots[goes_on] + offset + (step < 0))
    return np.concatenate(joins)


def _move_cuts(pool: Pool, seams: Places) -> None:
    """Cut pairs of tokens anew where the segmenter's own entries, or its runs of signs, split a word.

    DN/A股 is DNA/股, US/B超 is USB/超, and F/#. is F#/.
    """
    near = Neighbours(pool, seams - 1, seams, seams + 1)
    (before, seam, after), fits = near.rows, near.fits
    ends_pair = (
        (fits(seam, r"[A-Za-z\d]+\p{Han}+") & fits(before, r"[ -~]*[A-Za-z\d]"))
        | (fits(seam, "#[.-]+") & fits(before, "[A-Z]"))
        | (fits(seam, r"\+[.-]+") & fits(before, _CHARGED))
    )
    starts_pair = fits(seam, r"\p{Han}+[A-Za-z\d]+") & fits(after, r"[A-Za-z\d][ -~]*")
    firsts = np.concatenate([seams[ends_pair] - 1, seams[starts_pair]])
    firsts = firsts[~np.isin(firsts - 1, firsts)]  # a token between two entries is changed only once
    if len(firsts):
        pieces = [piece for pair in pool.texts(firsts, firsts + 2) for piece in _NEW_CUT.split(pair, 1)]
        pool.tokens[firsts], pool.tokens[firsts + 1] = pool.number(pieces).reshape(-1, 2).T
