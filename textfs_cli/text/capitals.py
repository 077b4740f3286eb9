"""Words whose capitals carry their meaning: IT is not it, As is not as, and Co is not CO."""

import re
from functools import cache

from textfs_cli.text.lines import HAN
from textfs_cli.text.stop_words import built_in_stop_words

# The symbols of two letters, up to curium.
ELEMENTS = frozenset(
    re.findall(
        "..",
        "HeLiBeNeNaMgAlSiClArCaScTiCrMnFeCoNiCuZnGaGeAsSeBrKrRbSrZrNbMoTcRuRhPdAgCdInSnSbTeXeCsBaLaCePrNdPm"
        "SmEuGdTbDyHoErTmYbLuHfTaReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaNpPuAmCm",
    )
)
_ELEMENT = "|".join(sorted(ELEMENTS))
_ALSO_WORDS = frozenset({"Am", "As", "At", "Be", "He", "In"})
_ALSO_PREFIXES = _ALSO_WORDS | {"Bi", "Co", "Re"}
# English words and units that papers also use as acronyms.
_HOMONYMS = """
ACE ACT ADD AGE AID AIM AIR ANT ARC ARM ART BAT BUN CAM CAP CAR CAT COD CUP DOT EAR ERA FAN FAT FIT GAG GAP
GAS GEM GO HIP HIT ICE LAB LAD LAG LED LID MAC MAN MAP MAT MET OAT PAD PAN PEG PEN PET PIN PIT POP RAM RAT
RED ROD SAC SAD SAP SAT SEA SEE SET SOD TAG TAP TEA TIN TIP TOP VAT CARE CART CAST CORE DASH FACE FAIR FAST
FISH LAMP MAST PACE PEST SEAL SIFT SOFA STAR STEM SURF TRAP CM HR KD MG ML MM MS NG NM NS PG PT AD HA WT
"""
# Capitals only stress these.
_NEVER_ACRONYMS = frozenset(
    {"THE", "AND", "OF", "FOR", "NOT", "BUT", "WITH", "FROM", "THIS", "THAT", "BOTH", "ONLY", "MUST", "VS"}
)
# Before one other word in capitals, these are still acronyms: IT GOVERNANCE, but IN VITRO.
_OPEN_NAMES = frozenset({"IT", "US", "WHO", "CAN"})

_IN_CAPITALS = re.compile(r"\b[A-Z]+\b")
_ORDINARY_TEXT = re.compile(f"[a-z{HAN}]")
_RUN_BEFORE = re.compile(r"(?:\b[A-Z]+[ -])*$")
_RUN_AFTER = re.compile(r"(?:[ -][A-Z]+\b)*")

# In the patterns below, \0 stands for the word itself.
_IN_COMPOUND = re.compile(r"[A-Za-z]{3}-\0|\0-[A-Za-z]{3}")  # Built-In, Co-author; but Co-Cr
_OPENS_CLAUSE = re.compile(
    r"\0[ -](?i:an?|the|this|these|our|we|order|addition|particular|vitro|vivo|situ|silico|utero|et)\b"
)
_AS_SYMBOL = re.compile(
    "|".join(
        [
            r"^\0$",
            r"\0[)）、/(（+”；。]",  # arsenic (As), As(III)
            rf"\0 ?[,，]? ?[{HAN}]|[{HAN}、] ?\0(?! [A-Za-z])",  # 土壤As污染
            rf"\0(?:, ?| and | or |-)(?:{_ELEMENT})\b|\b(?:{_ELEMENT})(?:, ?|[-/])\0",  # As, Cd and Pb
            r"\b[a-z]+,? \0(?! [A-Z][a-z]{2})",  # soil As levels, where no sentence begins
        ]
    )
)


@cache
def cased_words() -> frozenset[str]:
    """The spellings that are acronyms or symbols, unless `is_ordinary` says otherwise."""
    acronyms = {word.upper() for word in built_in_stop_words() if word.isascii() and 2 <= len(word) <= 4}
    return ELEMENTS | {*filter(str.isalpha, acronyms), *_HOMONYMS.split()} - _NEVER_ACRONYMS


@cache
def doubtful_words() -> frozenset[str]:
    """The `cased_words` that the text around them can turn into ordinary words."""
    return cased_words() - ELEMENTS | _ALSO_WORDS


def is_ordinary(before: str, word: str, after: str) -> bool:
    """Whether one of `cased_words` owes its capitals only to its place, given the text on either side.

    >>> is_ordinary("企业", "IT", "治理"), is_ordinary("USE ", "IT", " NOW")
    (False, True)
    >>> is_ordinary("soil ", "As", " levels"), is_ordinary("It fell. ", "As", " rain came")
    (False, True)
    """
    before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    if word.isupper():
        return _is_shouted(before, word, after)
    around = f"{before}\0{after}"
    if word in _ALSO_PREFIXES and _IN_COMPOUND.search(around):
        return True
    return word in _ALSO_WORDS and bool(_OPENS_CLAUSE.search(around) or not _AS_SYMBOL.search(around))


def _is_shouted(before: str, word: str, after: str) -> bool:
    """Whether the word stands among others that are set in capitals, and are not just acronyms themselves."""
    if _ORDINARY_TEXT.search(before + after):
        runs = _RUN_BEFORE.search(before), _RUN_AFTER.match(after)
        others, enough = _IN_CAPITALS.findall(" ".join(run[0] for run in runs if run)), 2
    else:
        others, enough = (
            _IN_CAPITALS.findall(f"{before} {after}"),
            2 if word in _OPEN_NAMES and not before else 1,
        )
    return len(others) >= enough and any(
        len(other) > 3 or other.lower() in built_in_stop_words() for other in others
    )
