"""Lists of papers in a format that we cannot read, which must not pass for one paper."""

import re
from collections import Counter
from itertools import pairwise

from textfs_cli.ingest.decoding import decode_unchecked
from textfs_cli.ingest.tables.columns import candidate_columns

_HEAD = 32_768  # bytes; enough for a few long records
_TOP = 1024
# "TI  - ", "TI ", "%T ", "Title: ", "【标题】" and "{Title}".
_TAG = re.compile(
    r"[%.][A-Z](?= |$)|[A-Z][A-Z\d]{1,3}(?=[ \t-])|[【\[{][^\d】\]}][^】\]}]{0,24}[】\]}]"
    r"|[^\W\d][\w ()/-]{0,24}(?=[:：=\t])"
)
# The same before decoding, roughly. The escapes are ： and 】 in UTF-8, GBK and Big5.
_TAG_BYTES = re.compile(
    rb"\n([%.][A-Z]\b|[A-Z][A-Z\d]{1,3}[ -]"
    rb"|[^\r\n]{1,30}?(?:[:=\t\]}]|\xef\xbc\x9a|\xe3\x80\x91|\xa3\xba|\xa1[\xbfGj]))",
)
_WEB_PAGE = re.compile(rb"<(?:html|head|body|title|meta|h1|a href|!doctype)\b", re.IGNORECASE)
_CODE = re.compile(r"[%.][A-Z]|\W?[A-Z][A-Z\d]{1,3}\W?")
# PubMed's "Abstract" format, and CNKI's citations with abstracts: numbered, with a line that each one has.
_NUMBERED_LISTS = {
    b"1. ": re.compile(r"^PMID: \d", re.MULTILINE),
    b"[1]": re.compile(r"^摘要[:：]", re.MULTILINE),
}
_TAGS_TRIED = 6
_FEWEST_TAGS = 3
_LEAST_TAGGED_SHARE = 0.6


def is_unknown_export(data: bytes, encoding: str | None = None) -> bool:
    """Whether a file is mostly tagged lines, whose tags come round again as those of records do."""
    head = data[:_HEAD]
    if b"\0" in head[:100]:  # UTF-16
        head, encoding = decode_unchecked(head, encoding).encode(), "utf-8"
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in head:
        head = head.replace(b"\r", b"\n")
    in_each_item = _NUMBERED_LISTS.get(head[:3])
    if _WEB_PAGE.search(head, 0, _TOP) or not (in_each_item or _repeats_tags(head)):
        return False
    text = decode_unchecked(head.rpartition(b"\n")[0] if len(data) > _HEAD else head, encoding)
    return bool(in_each_item and len(in_each_item.findall(text)) > 1) or _has_records(text)


def _repeats_tags(head: bytes) -> bool:
    """A quick test that spares nearly every paper a second decoding."""
    tags = list(dict.fromkeys(_TAG_BYTES.findall(b"\n" + head[:_TOP])))[:_TAGS_TRIED]
    return len(tags) > 1 and sum(head.count(b"\n" + tag) + head.startswith(tag) > 1 for tag in tags) > 1


def _has_records(text: str) -> bool:
    lines = [line for line in text.splitlines() if line[:1].strip() and any(map(str.isalpha, line))]
    tags = [tag[0].strip() for line in lines if (tag := _TAG.match(line))]
    counts = Counter(tags)
    first = next((tag for tag in tags if counts[tag] > 1), None)
    if first is None:
        return False
    starts = [index for index, tag in enumerate(tags) if tag == first]
    records = [set(tags[start:end]) for start, end in pairwise([*starts, len(tags)])]
    presence = Counter(tag for record in records for tag in record)
    usual = [tag for tag, count in presence.items() if count > max(1, len(records) / 2)]
    fields = candidate_columns(usual, {})
    if {"title", "abstract"} <= fields.keys() and len(records) > 2:  # however its abstracts are wrapped
        return True
    # The speakers of an interview come round too, but are neither fields nor codes.
    are_fields = len(fields) > 1 or sum(bool(_CODE.fullmatch(tag)) for tag in usual) >= _FEWEST_TAGS
    return are_fields and len(usual) >= _FEWEST_TAGS and len(tags) >= _LEAST_TAGGED_SHARE * len(lines)
