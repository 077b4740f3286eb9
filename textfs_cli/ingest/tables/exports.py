"""The tagged text that CNKI, Wanfang and other catalogues export: a field a line, record after record."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from textfs_cli.ingest.decoding import decode_unchecked
from textfs_cli.ingest.tables.columns import TEXT_FIELDS, candidate_columns
from textfs_cli.ingest.tables.export_formats import FORMATS, ExportFormat
from textfs_cli.ingest.tables.sheets import CODE_FENCE
from textfs_cli.ingest.tables.unknown_exports import is_unknown_export

_TaggedValues = dict[str, list[list[str]]]

BIBTEX_SUFFIXES = (".bib", ".bibtex")

_OPENING = re.compile("|".join(f"({form.opening})" for form in FORMATS.values()))
# Some catalogues, and some people, write a few lines above the first record.
_OPENING_WITHIN_LINES = 8
_HEAD = 2048
# Such as "@article{key," with "title =" next. A paper that quotes an entry has prose or a heading above it.
_BIBTEX = re.compile(
    r"(?:\s*+%.*+)*+(?:\s*+(?![#`<]).{1,60}+$){0,3}?\s*+"
    r"@(?:(?:string|comment|preamble)\s*\{|[a-z]+\s*[{(](?:[^,=]*,)?\s*[\w-]+\s*=)",
    re.IGNORECASE | re.MULTILINE,
)
# A link under a tag of its own, or none, does not continue the field above.
_LINK_LINE = re.compile(r"(?:[A-Z]{2,4} ?[:：-]? *)?https?://\S+")


def is_export(data: bytes, encoding: str | None = None) -> bool:
    """Tell from its start whether a text file is a list of papers, even one that we cannot read."""
    return (
        is_known_export(data, encoding)
        or _is_tab_separated(data, encoding)
        or is_unknown_export(data, encoding)
    )


def is_known_export(data: bytes, encoding: str | None = None) -> bool:
    head = data[:_HEAD].removeprefix(codecs.BOM_UTF8)
    # Tags are ASCII, so only UTF-16 needs decoding.
    text = (
        decode_unchecked(head, encoding)
        if _is_wide(head)
        else head.replace(b"\xc2\xa0", b" ").decode("latin-1")
    )
    return _is_bibtex(text) or _find_format(text) is not None


def _is_wide(head: bytes) -> bool:
    return head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in head[:100]


def _is_bibtex(head: str) -> bool:
    return "@" in head and _BIBTEX.match(head.replace("\r", "\n")) is not None


def _is_tab_separated(data: bytes, encoding: str | None) -> bool:
    head = data[:_HEAD].removeprefix(codecs.BOM_UTF8)
    is_wide = _is_wide(head)
    text = decode_unchecked(head, encoding) if is_wide else head.decode("latin-1")
    if "\t" not in text.lstrip().partition("\n")[0].strip():
        return False
    whole_lines = text if is_wide else decode_unchecked(head.rpartition(b"\n")[0] or head, encoding)
    fields = candidate_columns(re.split(r"[\r\n]", whole_lines.lstrip())[0].split("\t"), {})
    return len(fields) > 1 and not fields.keys().isdisjoint(TEXT_FIELDS)


def parse_export(text: str, suffix: str = "") -> list[dict[str, str]]:
    """Each record's fields; no records if `text` is in no format that we know."""
    text = text.replace("\ufeff", "").replace("\xa0", " ")
    form = _find_format(text[:_HEAD])
    if form:
        return [_fields(record, form) for record in _records(text, form)]
    if suffix in BIBTEX_SUFFIXES or _is_bibtex(text[:_HEAD]):
        from textfs_cli.ingest.tables.bibtex import parse_bibtex

        return parse_bibtex(re.sub(r"\r+\n?", "\n", text))
    return []


def _find_format(head: str) -> ExportFormat | None:
    """The format whose opening line is near the top, with another of its tagged lines right below."""
    lines = head.lstrip().split("\n" if "\n" in head else "\r", _OPENING_WITHIN_LINES)
    for number, line in enumerate(lines[:_OPENING_WITHIN_LINES]):
        if opening := _OPENING.match(line.lstrip()):
            form = list(FORMATS.values())[(opening.lastindex or 1) - 1]
            following = next((line.strip() for line in lines[number + 1 :] if line.strip()), "")
            if re.match(f"{form.tagged_line}|{form.opening}", following):
                return form
    return None


def _records(text: str, form: ExportFormat) -> Iterator[_TaggedValues]:
    """Each record's values by tag, each value as its lines: an untagged line continues the one above."""
    opening, tagged_line = re.compile(form.opening), re.compile(form.tagged_line)
    first_tag = None
    record: _TaggedValues = {}
    value: list[str] = []
    for line in re.split(r"[\r\n]+", text):
        line = line.rstrip() if form.indents_to_continue else line.strip()
        tagged = tagged_line.match(line)
        if not tagged or not (first_tag or opening.match(line)):
            if CODE_FENCE.fullmatch(line):
                value = []
            elif form.wraps and value:
                value[-1] += f" {line.strip()}"
            elif not _LINK_LINE.fullmatch(line):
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


def _fields(record: _TaggedValues, form: ExportFormat) -> dict[str, str]:
    def values(field: str) -> list[list[str]]:
        for tag in form.tags[field].split("|"):
            if found := [list(filter(None, lines)) for lines in record.get(tag, []) if any(lines)]:
                return found
        return [[]]

    # A second title is the first one's translation.
    title = "\n".join(values("title")[0])
    keywords = list(map(_keyword_lines, values("keywords")))
    if form is FORMATS["PubMed"]:
        # It ends a title with a full stop, puts a translated one in brackets, and stars main keywords.
        title = title.removesuffix(".")
        title = title[1:-1] if re.fullmatch(r"\[[^\]]*\]", title) else title
        keywords = [keyword.lstrip("*") for keyword in keywords]
    return {
        "title": title,
        "abstract": "\n".join(chain(*values("abstract"))),
        "keywords": "\n".join(keywords),
        "year": " ".join(values("year")[0]),
        "authors": "\n".join(chain(*values("authors"))),
        "source": " ".join(values("source")[0]),
        "doi": " ".join(chain(*values("doi"))),
    }


def _keyword_lines(lines: list[str]) -> str:
    """A list with semicolons may be wrapped anywhere; one without has a keyword a line."""
    return (" " if any(";" in line or "；" in line for line in lines) else "\n").join(lines)
