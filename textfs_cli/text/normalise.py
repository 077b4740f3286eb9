"""One spelling for each character, and one line for each paragraph."""

import re
import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from textfs_cli.text.lines import HAN, unwrap
from textfs_cli.text.scripts import conversions, simplify_lines

__all__ = ["normalise", "unwrap"]

# The CJK Radicals Supplement from U+2E80 on, by Unicode's Equivalent_Unified_Ideograph. NFKC knows only two.
_RADICALS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂"
    "肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_EXCEPTIONS = {
    # Chinese punctuation is shown to users. The wide gaps tell words apart where a plain space does not.
    **{character: character for character in "，；：？！（）…\u3000\t\n"},
    **dict.fromkeys("\r\v\f\x1c\x1d\x1e\x85\u2028\u2029", "\n"),
    **dict(zip(map(chr, range(0x2E80, 0x2EF4)), _RADICALS, strict=True)),
    # NFKC would glue these to the word before as letters or digits.
    **{character: character for character in ["℃", "℉", "™", *map(chr, range(0x2460, 0x249C))]},
    "\u2003": "\u3000",
    "\u2010": "-",
    "\u2011": "-",
    "\u034f": "",
    **dict.fromkeys(map(chr, [*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)]), ""),  # variation selectors
}
_LINE_END = re.compile("\r\r?\n")  # text mode on Windows doubles the carriage return
_SOFT_BREAK = re.compile("\xad *\n")
# Converters to traditional characters leave readings inside words: 動態(tài)聚類.
_READING = re.compile(rf"\((?<=[{HAN}]\()[a-z]{{0,4}}[āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ][a-z]{{0,3}}\)")
_NOT_PLAIN_ASCII = re.compile("[^ -~\n\t]")
_IN_CONTEXT = 0xFFFF  # stands in the table for a character that no single other one replaces


def normalise(text: str) -> str:
    """Fold the characters that have several spellings, and drop invisible ones. Lines and spaces stay.

    >>> normalise("基於ＳＶＭ的分類：⽔稻⽣⻓")
    '基于SVM的分类：水稻生长'
    """
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    if text.isascii() and not _NOT_PLAIN_ASCII.search(text):
        return text
    if "\xad" in text:
        text = _SOFT_BREAK.sub("-\n", text)  # there it was printed, and `unwrap` needs it to join the word
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), dtype="<u2")
    folded = _table().take(units)
    result = str(folded.data, "utf-16-le")
    if chr(_IN_CONTEXT) not in result:
        return result
    source = np.where(folded == _IN_CONTEXT, units, folded).tobytes().decode("utf-16-le", "surrogatepass")
    lines, sources = result.split("\n"), source.split("\n")
    slow = [number for number, line in enumerate(lines) if chr(_IN_CONTEXT) in line]
    for number in slow:
        lines[number] = _fold_line(sources[number])
    return "\n".join(simplify_lines(lines, slow))


def _fold_line(line: str) -> str:
    """The slow and complete way, for the few lines that need it."""
    line = unicodedata.normalize("NFC", line.translate(_FOLDS))
    while (bare := _READING.sub("", line)) != line:
        line = unicodedata.normalize("NFC", bare)
    return line


def _fold(character: str) -> str:
    if character in _EXCEPTIONS:
        return _EXCEPTIONS[character]
    if unicodedata.category(character) in ("Cc", "Cf", "Co", "Cs") or character in "\ufffe\uffff":
        return ""
    folded = unicodedata.normalize("NFKC", character)
    if folded == character or (folded[0] == " " and len(folded) > 1):  # a lone accent is no space
        return character
    return "".join(_EXCEPTIONS.get(part, part) for part in folded)


class _Folds(dict[int, str]):
    """`_fold` as a table for `str.translate`."""

    def __missing__(self, code: int) -> str:
        self[code] = _fold(chr(code))
        return self[code]


_FOLDS = _Folds()


@cache
def _table() -> NDArray[np.uint16]:
    """What each UTF-16 code unit folds to, or `_IN_CONTEXT`."""
    table = np.arange(0x10000, dtype="<u2")
    table[list(map(ord, conversions()))] = _IN_CONTEXT
    # Other scripts, surrogates and private codes take the slow way, which keeps this loop short.
    table[0x0500:0x2000] = table[0xA000:0xAC00] = table[0xD800:0xFF00] = _IN_CONTEXT
    for code in (*range(0x500), *range(0x2000, 0x3400), *range(0xFF00, 0x10000)):
        folded = _fold(chr(code))
        is_simple = len(folded) == 1 and folded < "\uffff" and not unicodedata.combining(folded)
        table[code] = ord(folded) if is_simple else _IN_CONTEXT
    return table.take(table)  # a radical can stand for a traditional character
