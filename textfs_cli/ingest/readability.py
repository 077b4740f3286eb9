"""Telling text from garbage, which is what bytes give when they are read in the wrong encoding."""

import codecs
import re
from functools import cache

from textfs_cli.core.errors import InputError

_WINDOWS = 6
_WINDOW_CHARACTERS = 250

# Of the characters beyond plain ASCII. An English paper has few, and all are wrong if it is misread.
_SUSPECT_SHARE = 0.25
# Of all characters but spaces. Below this, a text with garbled stretches is still worth reading.
_GARBLED_SHARE = 0.4
_FEWEST_GARBLED = 16  # A title or a short list may well be all rare characters.

# The encodings that a message may suggest, as `--encoding` takes them, and Python's codec for each.
_SUGGESTIONS = {"utf-8": "utf-8", "gbk": "gb18030", "windows-1252": "cp1252", "big5": "cp950"}
_WIDE_SUGGESTIONS = {"utf-16le": "utf-16-le", "utf-16be": "utf-16-be"}

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_PLAIN_ASCII = r"\t-\r\x1a -~"
_PLAIN_BYTES = bytes([*range(9, 14), 0x1A, *range(32, 127)])
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
# Other encodings hardly ever give valid UTF-8 with a character of three bytes, or an accent inside a word.
_NO_ACCIDENT = re.compile(r"[^\x00-\u07ff]|[a-z][^\x00-\x7f]|[^\x00-\x7f][a-z]")
_HAN = "\u3400-\u9fff"
_BORROWED = "Ѐ-џ─-▕ぁ-ㄩ"
_ACCENTED = "À-ÖØ-öø-ɏ"
_WINDOWS_1252 = "\x80-ÿŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™"
# Those that take two bytes in UTF-8: accented and phonetic letters, Greek, Cyrillic, Armenian with Hebrew.
_ALPHABETS = (_ACCENTED, "ɐ-˿", "Ͱ-Ͽ", "Ѐ-ԯ", "԰-׿")
_MISREADINGS = (
    # Control codes, private codes, half-width kana, and the mark of a byte that could not be read.
    r"[\x00-\x08\x0e-\x19\x1b-\x1f\x7f-\x9f\ue000-\uf8ff\uff61-\uff9f\ufffd]",
    "锟斤拷",  # That mark twice, read as GBK.
    f"[{_ACCENTED}][{_WINDOWS_1252}]{{3,}}",  # Ñ§Ï° is 学习 read as Windows-1252.
    f"[{_ACCENTED}][¡-ª¬-º¼-¿€‚ƒ†‡ˆ‰˜][{_WINDOWS_1252}]?",  # Ã© is é, and â€™ is ’.
    "[¡-³¶-¿][@-~][¡-±´-¿]",  # ³W½d is 規範 in Big5.
    "¡[¢£ª®-±]",  # ¡¯ is ’ in GBK.
    f"[â€][™œ“”][{_WINDOWS_1252}]?",  # What is left of â€™ when a byte is missing.
    # い媚 is 中藥 in Big5, read as GBK: a lone Cyrillic letter, kana or box line in Chinese.
    f"(?<![{_BORROWED}])[{_BORROWED}](?=[{_HAN}])|(?<=[{_HAN}])[{_BORROWED}](?![{_BORROWED}])",
    # The rest are GBK read as UTF-8. Ŀ¼ is 目录: a short word with no plain letter.
    f"(?<![A-Za-z¡-߿])(?=[¡-߿]?[{_ACCENTED}ɐ-˿Ґ-ԯ])[¡-ª¬-º¼-߿]{{2,3}}(?![A-Za-z¡-߿])",
    # ũҵ is 农业: two alphabets in one word.
    *(f"[{each}](?![{each}])[{''.join(_ALPHABETS)}]" for each in _ALPHABETS),
    # ѧϰ is 学习: letters that are no longer written, and an accent that follows no letter.
    r"[Ͱ-΅ϗ-ϳϷ-ϿѠ-҉Ҽ-ҿԀ-ԯ]|(?<![^\s])[\u0300-\u036f]",
)


def check_readable(text: str, data: bytes | None = None) -> None:
    """Refuse garbage. With the `data` that it was decoded from, name the encoding that reads it.

    >>> check_readable("Müller’s café, Dvořák, β受体, 魑魅魍魉")
    >>> check_readable("M黮ler抯", "Müller’s".encode("cp1252"))
    Traceback (most recent call last):
    textfs_cli.core.errors.InputError: its text reads as garbage, and seems to be in windows-1252; ...
    """
    if data is not None and (encoding := likelier_encoding(text, data)):
        cause = "utf-8, perhaps with a damaged byte" if encoding == "utf-8" else encoding
        raise InputError(
            f"its text reads as garbage, and seems to be in {cause}; "
            f"add --encoding {encoding}, or save it again as UTF-8"
        )
    if _is_garbled(_sample(text)):
        raise InputError(
            "its text is garbage, as a wrong encoding or font leaves; get it again from its source"
            if data is None
            else "not text in a known encoding, or garbled before it was saved; "
            "name its encoding with --encoding, or get it again from its source"
        )


def likelier_encoding(text: str, data: bytes) -> str:
    """The encoding in which `data` reads far better than it does as `text`, or "" if there is none."""
    sample = _sample(text)
    special = _count_special(sample)
    if not special or len(_uncommon().findall(sample)) < _SUSPECT_SHARE * special:
        return ""
    garbage = _count_garbage(sample)
    if garbage < max(1, _SUSPECT_SHARE * special) or data.startswith(_BYTE_ORDER_MARKS):
        return ""
    if _NO_ACCIDENT.search(sample) and text.encode(errors="replace") == data:
        return ""
    better = {}
    for name, codec in (_SUGGESTIONS | (_WIDE_SUGGESTIONS if "\0" in sample else {})).items():
        other = _sample(data.decode(codec, "replace"))
        left = _count_garbage(other)
        if name == "windows-1252" and 2 * _count_special(other) > len(other.strip()):
            is_better = False  # European languages are mostly plain letters.
        elif (
            name == "utf-8"
        ):  # Text in any other encoding is nearly all garbage in this one, so a tie will do.
            is_better = other != sample and left <= garbage
        else:
            is_better = left < garbage and 2 * left / max(1, _count_special(other)) <= garbage / special
        if is_better:
            better[name] = left
    return min(better, key=better.__getitem__, default="")


def _sample(text: str) -> str:
    """Stretches from all over a long text, each around a character beyond ASCII if there is one."""
    text = text.rstrip("\0")  # Old editors pad files with zeros.
    if len(text) <= _WINDOWS * _WINDOW_CHARACTERS:
        return text
    step = len(text) // _WINDOWS
    windows = []
    for start in range(0, step * _WINDOWS, step):
        if not text.isascii() and (found := _BEYOND_ASCII.search(text, start, start + step)):
            start = max(start, found.start() - 1)
        windows.append(text[start : start + _WINDOW_CHARACTERS])
    return "\n".join(windows)


def _is_garbled(sample: str) -> bool:
    uncommon = len(_uncommon().findall(sample))
    if uncommon < _FEWEST_GARBLED:
        return False
    printed = len("".join(sample.split()))
    # Most texts stop at the first, cheaper count.
    return uncommon >= _SUSPECT_SHARE * printed and _count_garbage(sample) >= max(
        _FEWEST_GARBLED, _GARBLED_SHARE * printed
    )


def _count_special(sample: str) -> int:
    """How many characters are not plain ASCII."""
    in_ascii = sample.encode("ascii", "ignore")
    return len(sample) - len(in_ascii) + len(in_ascii.translate(None, _PLAIN_BYTES))


def _count_garbage(sample: str) -> float:
    """How many characters look misread. GB2312's less common ones count half, since names use them."""
    rest = _garbage().sub("", sample)
    return len(sample) - len(rest) + len(_rare().findall(rest)) / 2


def _characters(codec: str, leads: range, trails: list[int]) -> str:
    """The characters in some rows of a national standard. Both list the commonest in rows of their own."""
    return "".join(
        bytes(byte for trail in trails for byte in (lead, trail, ord(" "))).decode(codec, "ignore")
        for lead in leads
    ).translate(dict.fromkeys(range(128)))


def _simplified(leads: range) -> str:
    return _characters("gb2312", leads, [*range(0xA1, 0xFF)])


def _common_simplified() -> str:
    return _simplified(range(0xB0, 0xD8))


def _common_traditional() -> str:
    return _characters("big5", range(0xA4, 0xC6), [*range(0x40, 0x7F), *range(0xA1, 0xFF)])


@cache
def _uncommon() -> re.Pattern[str]:
    """Any character but those that make up nearly all of a simplified Chinese or an English text."""
    return re.compile(f"[^{_PLAIN_ASCII}{_common_simplified()}\u2010-\u2027\u3000-\u301f\uff01-\uff5e]")


@cache
def _rare() -> re.Pattern[str]:
    return re.compile(f"(?=[{_HAN}])[^{_common_simplified()}{_common_traditional()}]")


@cache
def _garbage() -> re.Pattern[str]:
    unlisted = f"(?=[{_HAN}])[^{_simplified(range(0xB0, 0xF8))}{_common_traditional()}]"
    # In M黮ler, GBK has joined the byte of ü to the letter after it.
    among_letters = f"(?<![^ -~])(?=[{_HAN}])[^{_common_simplified()}](?=[ -~])"
    return re.compile("|".join((*_MISREADINGS, unlisted, among_letters)))
