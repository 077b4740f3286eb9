"""CNKI's plain-text spelling of subscripts and superscripts: CO_2, PM_(2.5) and Ca~(2+)."""

import re

_ELEMENT = (
    "A[cglmrstu]|B[aeir]?|C[adelmorsu]?|Dy|E[ru]|F[er]?|G[ade]|H[efgo]?|I[nr]?|Kr?|L[aiu]|M[gno]|N[abdeip]?|Os?"
    "|P[abdmortu]?|R[abehnu]|S[bceimnr]?|T[abcehilm]|U|V|W|Xe|Yb?|Z[nr]"
)
# Measures that are written like formulas: PM_10, SpO_2, FEV_1.
_MEASURE = "PM|Sp|Hb?A|FEV|GA|[EL][CD]|FT|TXA|TXB|PGE"
_WORD_WITH_UNDERSCORE = re.compile(r"(?<![A-Za-zα-ω\d_()])[A-Za-zα-ω\d()]*+_[A-Za-zα-ω\d_()]*")
# Al_2O_3, (NH_4)_2SO_4, NO_x, T_3 and β_2, but not layer_2, UTF_8 or ISO_9001.
_FORMULA = re.compile(
    rf"(?:{_MEASURE}|{_ELEMENT}|[\d()]|(?<=[^_])_(?:\d\d?(?!\d)|[xy])c?(?![a-z]))++|\(?[A-Zα-ω]_\d\)?"
)
_BRACKETED_SUBSCRIPT = re.compile(r"(?<=[A-Za-zα-ωΑ-Ω\d)])_\(([\w.,+/ -]{1,12})\)")
_SUPERSCRIPT = re.compile(
    r"~\((\d?[+-]|\[[\d,-]+\]|st|nd|rd|th)\)"  # Ca~(2+), 21~(st), and a citation's ~([3])
    r"|(?<=[A-Za-zα-ω])(?<![a-z]{4})~\(([\d.+/-]{1,8})\)"  # kg~(-1), but not -5~(-3) or LaTeX's Table~(3)
    r"|(?<![\d)])~\((\d{1,3}m?)\)(?=[A-Z])"  # ~(60)Co
    r"|(?<=[A-Za-z\d)])~([+-])(?![\d.+])"  # Na~+, but not the range -5~-3
)
# hm~2 and χ~2, but not the ranges 1h~2h and 1 h~2 h.
_POWER = re.compile(r"(?<![A-Za-zχ])([A-Za-zχ]{1,3})~([23])(?![\dA-Za-z]|\.\d| \1\b)")


def join_subscripts(text: str) -> str:
    """
    >>> join_subscripts("Al_2O_3、PM_(2.5)和Ca~(2+), max_len, 3~5")
    'Al2O3、PM2.5和Ca2+, max_len, 3~5'
    """
    if "_" in text:
        text = _WORD_WITH_UNDERSCORE.sub(_join_formula, _BRACKETED_SUBSCRIPT.sub(r"\1", text))
    if "~" in text:
        text = _SUPERSCRIPT.sub(lambda raised: raised[raised.lastindex or 0], text.replace("~(TM)", "™"))
        text = _POWER.sub(r"\1\2", text)
    return text


def _join_formula(word: re.Match[str]) -> str:
    return word[0].replace("_", "") if _FORMULA.fullmatch(word[0]) else word[0]
