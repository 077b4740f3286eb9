"""The tagged text that CNKI, Wanfang and other catalogues export: a field a line, record after record."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.tables.columns import TEXT_FIELDS, candidate_columns


@dataclass(frozen=True)
class _Format:
    # How a record's first line begins. It must also match bytes read as Latin-1.
    opening: str
    # A line that starts a field; the group is its tag.
    tagged_line: str
    # The tags that hold each field, best first, separated by bars.
    tags: dict[str, str]
    # A second title starts a new record.
    one_title: bool = False
    # An indented line is never a new field, whatever it starts with.
    indents_to_continue: bool = False


_TaggedValues = dict[str, list[list[str]]]


_CNKI_TAGS = (
    "SrcDatabase|Title|Author|Organ|Source|Keyword|Summary|PubTime|FirstDuty|Fund|Year|Volume|Roll|Period|"
    "PageCount|Page|CLC|ISSN|CN|URL|Link|DOI|Teacher|Degree"
)
# Listed, because a line of an abstract may start with any other two capitals, such as "AI ".
_REFWORKS_TAGS = (
    "RT|SR|ID|A[1-6]|T[1-3]|K1|U[1-9]|AB|AD|AN|AV|CL|CN|CR|DB|DO|DS|ED|FD|IS|JF|JO|LA|LK|NO|OP|OT|PB|PP|"
    "SF|SN|SP|ST|UL|VO|vo|YR"
)
_FORMATS = {
    "RefWorks": _Format(
        r"RT +[A-Z][a-z]",
        rf"({_REFWORKS_TAGS})(?:[ \t]|$)",
        {
            "title": "T1",
            "abstract": "AB",
            "keywords": "K1",
            "year": "YR|FD",
            "authors": "A1",
            "source": "JF|JO|T2|PB",
            "doi": "DO|LK|UL",
        },
    ),
    "NoteExpress": _Format(
        r"\{Reference Type\}",
        r"\{([A-Za-z][\w /.-]{1,40})\} ?[:：]",
        {
            "title": "Title",
            "abstract": "Abstract",
            "keywords": "Keywords",
            "year": "Year|Date",
            "authors": "Author",
            "source": "Journal|Secondary Title|Publisher|University",
            "doi": "DOI|URL",
        },
    ),
    "EndNote": _Format(
        r"%0[ \t]",
        r"%([!-~])(?:[ \t]|$)",
        {
            "title": "T",
            "abstract": "X",
            "keywords": "K",
            "year": "D|8",
            "authors": "A",
            "source": "J|B|I",
            "doi": "R|U",
        },
    ),
    "RIS": _Format(
        r"TY {1,2}-",
        r"([A-Z][A-Z0-9]) {1,2}-(?:[ \t]|$)",
        {
            "title": "TI|T1",
            "abstract": "AB|N2",
            "keywords": "KW",
            "year": "PY|Y1|DA",
            "authors": "AU|A1",
            "source": "JF|T2|JO|JA|BT|PB",
            "doi": "DO|UR",
        },
    ),
    "CNKI custom": _Format(
        rf"DataType:|(?:{_CNKI_TAGS})-[^\x00-\x7f]",
        r"(DataType|[A-Z][A-Za-z]{1,20}(?=-))(?:-(?:[^\x00-\x7f：]|[A-Z/]){1,30})? ?[:：]",
        {
            "title": "Title",
            "abstract": "Summary",
            "keywords": "Keyword",
            "year": "Year|PubTime",
            "authors": "Author",
            "source": "Source",
            "doi": "DOI",
        },
        one_title=True,
    ),
    "Web of Science": _Format(
        r"PT [A-Z]\b",
        r"([A-Z][A-Z0-9])(?: |$)",
        {
            "title": "TI",
            "abstract": "AB",
            "keywords": "DE",
            "year": "PY|EA",
            "authors": "AF|AU",
            "source": "SO",
            "doi": "DI",
        },
        indents_to_continue=True,
    ),
}
_OPENING = re.compile("|".join(f"({form.opening})" for form in _FORMATS.values()))
# Some catalogues, and some people, write a few lines above the first record.
_OPENING_WITHIN_LINES = 8
_HEAD = 2048


def is_export(head: bytes, encoding: str | None = None) -> bool:
    """Tell from its first bytes whether a text file is a list of papers, tagged or tab-separated."""
    head = head[:_HEAD].removeprefix(codecs.BOM_UTF8)
    # Tags are ASCII, so only UTF-16 needs decoding.
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in head[:100]
    text = decode(head, encoding) if is_wide else head.replace(b"\xc2\xa0", b" ").decode("latin-1")
    if _find_format(text):
        return True
    if "\t" not in text.lstrip().partition("\n")[0].strip():
        return False
    whole_lines = text if is_wide else decode(head.rpartition(b"\n")[0] or head, encoding)
    fields = candidate_columns(re.split(r"[\r\n]", whole_lines.lstrip())[0].split("\t"), {})
    return len(fields) > 1 and not fields.keys().isdisjoint(TEXT_FIELDS)


def parse_export(text: str) -> list[dict[str, str]]:
    """Each record's title, abstract, keywords and year; no records if `text` is in no tagged format."""
    text = text.replace("\ufeff", "").replace("\xa0", " ")
    form = _find_format(text[:_HEAD])
    return [_fields(record, form) for record in _records(text, form)] if form else []


def _find_format(head: str) -> _Format | None:
    """The format whose opening line is near the top, with another of its tagged lines right below."""
    lines = head.lstrip().split("\n" if "\n" in head else "\r", _OPENING_WITHIN_LINES)
    for number, line in enumerate(lines[:_OPENING_WITHIN_LINES]):
        if opening := _OPENING.match(line.lstrip()):
            form = list(_FORMATS.values())[(opening.lastindex or 1) - 1]
            following = next((line.strip() for line in lines[number + 1 :] if line.strip()), "")
            if re.match(f"{form.tagged_line}|{form.opening}", following):
                return form
    return None


def _records(text: str, form: _Format) -> Iterator[_TaggedValues]:
    """Each record's values by tag, each value as its lines: an untagged line continues the one above."""
    opening, tagged_line = re.compile(form.opening), re.compile(form.tagged_line)
    first_tag = None
    record: _TaggedValues = {}
    value: list[str] = []
    for line in re.split(r"[\r\n]+", text):
        line = line.rstrip() if form.indents_to_continue else line.strip()
        tagged = tagged_line.match(line)
        if not tagged or not (first_tag or opening.match(line)):
            value.append(line.strip())
            continue
        tag = tagged[1]
        first_tag = first_tag or tag
        # In the custom format any field may come first, and a record may lack it.
        is_second_title = form.one_title and tag == "Title" and tag in record
        if record and (is_second_title or (tag == first_tag and opening.match(line))):
            yield record
            record = {}
        value = [line[tagged.end() :].strip()]
        record.setdefault(tag, []).append(value)
    if record:
        yield record


def _fields(record: _TaggedValues, form: _Format) -> dict[str, str]:
    def values(field: str) -> list[list[str]]:
        for tag in form.tags[field].split("|"):
            if found := [list(filter(None, lines)) for lines in record.get(tag, []) if any(lines)]:
                return found
        return [[]]

    return {
        # A second title is the first one's translation.
        "title": "\n".join(values("title")[0]),
        "abstract": "\n".join(chain(*values("abstract"))),
        "keywords": "\n".join(map(_keyword_lines, values("keywords"))),
        "year": " ".join(values("year")[0]),
        "authors": "\n".join(chain(*values("authors"))),
        "source": " ".join(values("source")[0]),
        "doi": " ".join(chain(*values("doi"))),
    }


def _keyword_lines(lines: list[str]) -> str:
    """A list with semicolons may be wrapped anywhere; one without has a keyword a line."""
    return (" " if any(";" in line or "；" in line for line in lines) else "\n").join(lines)
