"""The tagged text that CNKI, Wanfang and other catalogues export: a field a line, record after record."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from textfs_cli.ingest.columns import TEXT_FIELDS, candidate_columns
from textfs_cli.ingest.decoding import decode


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
    # Long values are wrapped, so a line may end inside a keyword.
    wraps: bool = False


_Record = dict[str, list[list[str]]]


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
        {"title": "T1", "abstract": "AB", "keywords": "K1", "year": "YR|FD"},
    ),
    "NoteExpress": _Format(
        r"\{Reference Type\}",
        r"\{([A-Za-z][\w /.-]{1,40})\} ?[:：]",
        {"title": "Title", "abstract": "Abstract", "keywords": "Keywords", "year": "Year|Date"},
    ),
    "EndNote": _Format(
        r"%0[ \t]",
        r"%([!-~])(?:[ \t]|$)",
        {"title": "T", "abstract": "X", "keywords": "K", "year": "D|8"},
    ),
    "RIS": _Format(
        r"TY {1,2}-",
        r"([A-Z][A-Z0-9]) {1,2}-(?:[ \t]|$)",
        {"title": "TI|T1", "abstract": "AB|N2", "keywords": "KW", "year": "PY|Y1|DA"},
    ),
    "CNKI custom": _Format(
        rf"DataType:|(?:{_CNKI_TAGS})-[^\x00-\x7f]",
        r"(DataType|[A-Z][A-Za-z]{1,20}(?=-))(?:-(?:[^\x00-\x7f：]|[A-Z/]){1,30})? ?[:：]",
        {"title": "Title", "abstract": "Summary", "keywords": "Keyword", "year": "Year|PubTime"},
        one_title=True,
    ),
    "Web of Science": _Format(
        r"PT [A-Z]\b",
        r"([A-Z][A-Z0-9])(?: |$)",
        {"title": "TI", "abstract": "AB", "keywords": "DE", "year": "PY"},
        wraps=True,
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
    text = decode(head, encoding) if is_wide else head.decode("latin-1")
    if _find_format(text):
        return True
    if "\t" not in text.strip().partition("\n")[0].strip():
        return False
    fields = candidate_columns(
        decode(head.rpartition(b"\n")[0], encoding).strip().splitlines()[0].split("\t"), {}
    )
    return len(fields) > 1 and not fields.keys().isdisjoint(TEXT_FIELDS)


def parse_export(text: str) -> list[dict[str, str]]:
    """Each record's title, abstract, keywords and year; no records if `text` is in no tagged format."""
    form = _find_format(text[:_HEAD])
    return [_fields(record, form) for record in _records(text, form)] if form else []


def _find_format(head: str) -> _Format | None:
    lines = head.lstrip().replace("\r", "\n").replace("\n\n", "\n").split("\n", _OPENING_WITHIN_LINES)
    for number, line in enumerate(lines[:_OPENING_WITHIN_LINES]):
        if opening := _OPENING.match(line.lstrip()):
            form = list(_FORMATS.values())[(opening.lastindex or 1) - 1]
            following = next((line.strip() for line in lines[number + 1 :] if line.strip()), "")
            if re.match(f"{form.tagged_line}|{form.opening}", following):
                return form
    return None


def _records(text: str, form: _Format) -> Iterator[_Record]:
    """Each record's values by tag, each value as its lines: an untagged line continues the one above."""
    opening, tagged_line = re.compile(form.opening), re.compile(form.tagged_line)
    first_tag = None
    record: _Record = {}
    value: list[str] = []
    for line in re.split(r"[\r\n]+", text.replace("\ufeff", "")):
        tagged = tagged_line.match(line) or (
            opening.match(line.lstrip()) and tagged_line.match(line.lstrip())
        )
        if not tagged or not (first_tag or opening.match(tagged.string)):
            value.append(line.strip())
            continue
        tag = tagged[1]
        first_tag = first_tag or tag
        # In the custom format any field may come first, and a record may lack it.
        starts_record = tag == first_tag and opening.match(tagged.string)
        if record and (starts_record or (form.one_title and tag == "Title" and tag in record)):
            yield record
            record = {}
        value = [tagged.string[tagged.end() :].strip()]
        record.setdefault(tag, []).append(value)
    if record:
        yield record


def _fields(record: _Record, form: _Format) -> dict[str, str]:
    fields = {}
    for field, tags in form.tags.items():
        line_end = " " if form.wraps else "\n"
        for tag in tags.split("|"):
            values = [line_end.join(filter(None, lines)) for lines in record.get(tag, [])]
            if any(values):
                # CNKI writes a line break in foreign abstracts as (#br).
                fields[field] = "\n".join(values).replace("(#br)", "\n")
                break
    return fields
