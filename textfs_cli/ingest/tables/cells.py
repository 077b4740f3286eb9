"""What one cell of a table, or one field of an export, says."""

import html
import re

from textfs_cli.core.list_cells import list_as_lines
from textfs_cli.ingest.paper.keyword_lists import split_keywords
from textfs_cli.ingest.tables.subscripts import join_subscripts
from textfs_cli.text.lines import HAN
from textfs_cli.text.normalise import normalise

_WANFANG_SEPARATOR = re.compile(r"(?<=[^\d\s])%(?=\w)")
# The 6-10 of a table's name, the 4.0 of 工业 4.0 or the C of C 语言.
_FRAGMENT = re.compile(r"\d[\d.-]*|[A-Za-zα-ω]")
# Only tags that catalogues leave in, so that "p<0.05 and n>30" stays. (#br) is CNKI's line break.
_ATTRIBUTES = r"""(?: [\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))* ?/?>"""
_LINE_TAG = re.compile(rf"\(#br\)|</?(?:br|p|div|jats:p){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:su[bp]|inf|[abiu]|em|strong|span|font|italic){_ATTRIBUTES}", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_BETWEEN_AUTHORS = re.compile(r"[;；|、\n]|,? (?:and|&) ")
# "Ann Lee, Bo Wu and Cy Ng", unlike BibTeX's "Lee, Ann and Wu, Bo".
_LAST_AUTHOR = re.compile(r" (?:and|&) [^,]+$")
_CHINESE_NAMES = re.compile(rf"[{HAN}·,，\s]+")
# Marks that point to an affiliation, as in 张三[1,2], and Scopus's number for an author.
_AUTHOR_MARK = re.compile(rf"\[[\d,， ]+\]|\(\d+\)|\*|(?<=[{HAN}])\d[\d,]*(?<!,)")
_INITIALS = re.compile(r"(?:[A-Z]\.?[ -]?){1,3}|Jr\.?")
_NO_AUTHOR = re.compile(r"\[(?:no author.*|anonymous)\]|anonymous|佚名|et al\.?|others|等", re.IGNORECASE)


def parse_keywords(cell: str) -> tuple[str, ...]:
    """Split a typed list, one with a keyword a line, or one that JSON or Python wrote.

    >>> parse_keywords("['random forest', '小麦']"), parse_keywords("小麦\\n产量")
    (('random forest', '小麦'), ('小麦', '产量'))
    """
    text = ";".join(_WANFANG_SEPARATOR.sub(";", clean_cell(list_as_lines(cell))).splitlines())
    keywords = split_keywords(text)
    return _with_ends_joined(keywords) if " ".join(keywords) == text.strip(" ;；") else keywords


def _with_ends_joined(pieces: tuple[str, ...]) -> tuple[str, ...]:
    """In a list divided by spaces, a number or letter at either end belongs to the keyword beside it.

    >>> _with_ends_joined(("C", "语言", "教学", "工业", "4.0"))
    ('C 语言', '教学', '工业 4.0')
    """
    if len(pieces) > 1 and _FRAGMENT.fullmatch(pieces[0]):
        pieces = (" ".join(pieces[:2]), *pieces[2:])
    if len(pieces) > 1 and _FRAGMENT.fullmatch(pieces[-1]):
        pieces = (*pieces[:-2], " ".join(pieces[-2:]))
    return pieces


def parse_year(cell: str) -> str:
    """
    >>> [parse_year(cell) for cell in ("2019.0", "２０１９年", "21/12/2019 15:17", "20191221", "n.d.")]
    ['2019', '2019', '2019', '2019', '']
    """
    year = re.search(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:\d\d|\d{4})?(?!\d)", normalise(cell))
    return year[1] if year else ""


def clean_cell(cell: str) -> str:
    """Normalise a cell, without the markup left in it.

    >>> clean_cell("CO<sub>2</sub> &amp; R&D, p<0.05, n>30")
    'CO2 & R&D, p<0.05, n>30'
    """
    cell = join_subscripts(_INLINE_TAG.sub("", _LINE_TAG.sub("\n", cell)))
    return normalise(_ENTITY.sub(lambda entity: html.unescape(entity[0]), cell))


def parse_authors(cell: str) -> tuple[str, ...]:
    """Each name as it is written.

    >>> parse_authors("张三;李四;"), parse_authors("Wu, Li"), parse_authors("Wu L., Ng A.B.")
    (('张三', '李四'), ('Wu, Li',), ('Wu L.', 'Ng A.B.'))
    """
    if not cell:
        return ()
    cell = _AUTHOR_MARK.sub("", clean_cell(list_as_lines(cell)))
    parts = [part.strip() for part in _BETWEEN_AUTHORS.split(cell)]
    # Where a list has a separator of its own, a single comma stands inside a name.
    is_separated = len(parts) > 1 and not _LAST_AUTHOR.search(cell)
    names: list[str] = []
    for part in parts:
        is_one = is_separated and part.count(",") == 1 and not _CHINESE_NAMES.fullmatch(part)
        names += [part] if is_one else _names(part)
    return tuple(name for name in names if name and not _NO_AUTHOR.fullmatch(name))


def _names(text: str) -> list[str]:
    """A comma may stand between two names, or inside one. So may a space, in Chinese."""
    if _CHINESE_NAMES.fullmatch(text):
        words = re.split(r"[,，\s]+", text)
        return (
            words
            if min(map(len, filter(None, words)), default=0) > 1
            else re.split("[,，]", "".join(text.split()))
        )
    names: list[str] = []
    for piece in filter(None, map(str.strip, re.split("[,，]", text))):
        if names and "," not in names[-1] and (_INITIALS.fullmatch(piece) or " " not in names[-1]):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    # García Moll, Xavier
    return [", ".join(names)] if len(names) == 2 and " " not in names[1] else names
