"""Letters and numerals that belong to a term: 维生素D, T细胞, 2型糖尿病, hepatitis B and type 2 diabetes.

Their tokens stay apart, so hepatitis still counts as itself. The letter counts as the whole term.
"""

import re

import numpy as np
import pyarrow.compute as pc

from textfs_cli.core.arrow import string_array
from textfs_cli.text.dictionary import tagged
from textfs_cli.text.lines import HAN
from textfs_cli.text.pool import Mask, Neighbours, Places, Pool, as_mask, matching
from textfs_cli.text.stop_words import built_in_stop_words

_CAPITAL, _SMALL, _GREEK = "[A-Z]", "[a-z]", r"\p{Greek}"
_ROMAN = "(?:I{1,3}|IV|VI{0,3}|IX|XI{1,3})[ABab]?"
_NUMBER, _VERSION, _CODE = r"[1-9]\d?", r"[1-9]\.0", r"[A-Z]\d\d?"
LABELS = f"^(?:{'|'.join([_CAPITAL, _SMALL, _GREEK, _ROMAN, _NUMBER, _VERSION, _CODE])})$"

_CHINESE, _ENGLISH = r"\p{Han}+", r"\p{Latin}[\p{Latin}-]+\p{Latin}"
_MODIFIER = "(?i:.{2,}(?:ed|ing|ly|al|ic|ive|ous|ar)|human|murine)"
# Words that a letter follows, most of them the names of substances.
_ALWAYS_LETTERED = ".*维生素|(?i:.*vitamins?|hepatitis|influenza|ha?emophilia)"
_LETTERED = (
    r"\p{Han}*(?:[^因要元像]素|蛋白|酶|酚|苷|甙|醇|因子|肝炎)"
    r"|(?i:.*vitamins?|group|.{3,}(?:[^aeu]in|tein|ase|ol)|factor|complex)"
)
_NUMBERED = r"\p{Han}*(?:介素|酶|因子|蛋白|受体)|(?i:interleukin|caspase)"
_VERSIONED = r"\p{Han}{2,}|(?i:web|industry|library|government|science|health|education|society)"
# Words that follow a letter.
_AFTER_LETTER = (
    r"(?:淋巴)?细胞.*|射线.*|染色体|受体.*|反应|检验|变换|学习|均值|近邻|[线波超股值]"
    r"|(?i:(?:cell|lymphocyte|ray|wave|chromosome|receptor|value|test|band|protein|blocker)s?|helper|means|reactive)"
)
# With a letter or numeral, these only say which kind of a thing is meant: 2型糖尿病, type 2 diabetes.
_KIND_AFTER, _KIND_BEFORE = "[型期级类]", "(?i:(?:sub|sero)?type|stage|phase|grade|class)"
_AFTER_AMOUNT = r"[%~～±×万亿].*|\d.*|[mμnkc]?(?:[gmlL]|mol)|[UhdsM]|min|IU"
_SPACE_BY_CHINESE = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")


def bind_labels(pool: Pool, labels: Places) -> None:
    """Give each letter or numeral that belongs to a term its own form, given where the `LABELS` stand."""
    gaps = matching(pool.strings(), "^[ \\-–]$")
    words = matching(pool.strings(), f"^(?:{_CHINESE}|{_ENGLISH})$")
    words = words & ~as_mask(
        pc.is_in(pc.ascii_lower(pool.strings()), string_array(list(built_in_stop_words())))
    )

    def beside(places: Places, step: int) -> Places:
        return places + step * (1 + gaps[pool.at(places + step)])

    left, right = beside(labels, -1), beside(labels, 1)
    hopeful = words[pool.at(left)] | words[pool.at(right)]
    labels, left, right = labels[hopeful], left[hopeful], right[hopeful]
    if not len(labels):
        return
    further = beside(right, 1)
    starts, stops = _extents(pool, words, labels, left, right, further)
    bound = stops - starts > 1
    labels, starts, stops = labels[bound], starts[bound], stops[bound]
    readings = zip(
        pool.texts(starts, labels), pool.at(labels).tolist(), pool.texts(labels + 1, stops), strict=True
    )
    numbers: dict[tuple[str, int, str], int] = {}
    pool.tokens[labels] = [
        numbers.setdefault(reading, len(pool.forms) + len(numbers)) for reading in readings
    ]
    pool.add([pool.forms[form] for _, form, _ in numbers], [pool.keys[form] for _, form, _ in numbers])
    for (before, _, after), number in numbers.items():
        pool.compounds[number] = _SPACE_BY_CHINESE.sub("", before), _SPACE_BY_CHINESE.sub("", after)


def _extents(
    pool: Pool, words: Mask, labels: Places, left: Places, right: Places, further: Places
) -> tuple[Places, Places]:
    """The start and stop of each label's term, given the word before it and the two after it."""
    near = Neighbours(pool, left, labels - 2, labels - 1, labels, labels + 1, right, further)
    before, two_back, just_before, label, just_after, after, second_after = near.rows
    fits = near.fits
    word_before, word_after, word_further = (words[pool.at(places)] for places in (left, right, further))
    chinese_before, chinese_after = word_before & fits(before, _CHINESE), word_after & fits(after, _CHINESE)
    chinese_further = word_further & fits(second_after, _CHINESE)
    asked = np.concatenate([before[chinese_before], after[chinese_after], second_after[chinese_further]])
    is_noun, is_measure = tagged(near.strings, asked, "n.*|vn|an|j|l|", "[mq].*")

    # A unit, a variable or part of a chemical name: 5 m, P<0.05, 1,3-丙二醇.
    is_apart = fits(before, r"[\d.]+|/") | fits(just_after, "[<>=≤≥/'’]")
    is_symbol = fits(label, f"{_CAPITAL}|{_GREEK}") & ~is_apart
    is_letter = is_symbol | (fits(label, _SMALL) & ~is_apart)
    is_roman, is_number = fits(label, _ROMAN), fits(label, _NUMBER)
    is_locant = fits(just_before, "[,，]") & fits(two_back, r"(?:.*-)?\d|[A-Z]")
    is_locant |= fits(just_before, "-") & fits(just_after, "[-,]")
    is_number &= ~is_apart
    is_article = fits(label, "[aAI]") & ~chinese_before & ~chinese_after
    is_amount = is_measure[after] | fits(after, _AFTER_AMOUNT)
    kind_after = fits(after, _KIND_AFTER) & (is_letter | is_roman | (is_number & fits(after, "型")))
    kind_before = fits(before, _KIND_BEFORE) & (is_symbol | is_roman | is_number)
    is_initial = fits(just_after, r"\.")  # John F. Kennedy, E. coli
    english_noun_before = word_before & ~chinese_before & ~fits(before, _MODIFIER) & ~is_initial

    # The first rule that fits a label says on which side its term is.
    to_left, to_right = np.zeros((2, len(labels)), bool)
    for side, fitting in (
        (to_right, kind_after),
        (to_left, kind_before),
        (to_left, is_letter & fits(before, _ALWAYS_LETTERED)),
        (to_right, is_letter & fits(after, _AFTER_LETTER) & ~is_article),
        (to_right, (is_letter | is_number) & chinese_after & fits(just_after, "-") & ~is_locant),  # 5-羟色胺
        (to_left, is_letter & word_before & fits(before, _LETTERED) & ~(is_article & fits(label, "a"))),
        (to_left, fits(label, f"{_ROMAN}|{_CODE}") & word_before & fits(before, _LETTERED)),
        (to_left, is_number & chinese_before & fits(just_before, "-") & ~is_amount & ~is_locant),  # 白介素-6
        (to_left, is_number & fits(before, _NUMBERED) & ~is_amount),
        (to_left, fits(label, _VERSION) & fits(before, _VERSIONED) & is_noun[before] & ~is_amount),
        (to_right, is_letter & chinese_after & is_noun[after]),
        (to_left, is_symbol & chinese_before & is_noun[before] & ~is_initial),
        (to_right, is_symbol & chinese_after),
        (to_left, is_symbol & english_noun_before & fits(before, "[a-z].*") & ~fits(label, "I")),
        # After a capitalised word, A opens a subtitle.
        (to_left, is_symbol & english_noun_before & ~is_article & fits(just_after, "[ \n:]")),
    ):
        side |= fitting & ~to_left & ~to_right

    # The thing whose kind is named stands after it (2型糖尿病, type 2 diabetes) or before it (病毒2型).
    thing_after = kind_after & chinese_further & is_noun[second_after]
    thing_after |= to_right & fits(after, "反应") & fits(second_after, "蛋白")
    to_left |= kind_after & ~thing_after & chinese_before & is_noun[before]
    to_right |= kind_before & word_after & ~fits(after, _MODIFIER)
    stops = np.where(thing_after, further, np.where(to_right, right, labels)) + 1
    return np.where(to_left, left, labels), stops
