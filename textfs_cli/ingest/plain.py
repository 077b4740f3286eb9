"""Plain text and Markdown."""

import re

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.dois import find_doi
from textfs_cli.ingest.limits import MAX_LOST_SHARE
from textfs_cli.ingest.markdown import split_front_matter, strip_markup
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.paper.keyword_lists import split_keywords
from textfs_cli.ingest.paper.mail import split_header
from textfs_cli.ingest.paper.mastheads import find_year
from textfs_cli.ingest.paper.structure import parse_paper
from textfs_cli.ingest.signatures import refuse_other_kinds
from textfs_cli.ingest.tables.cells import parse_authors
from textfs_cli.text.normalise import normalise, unwrap

_UNMAPPED = re.compile(r"\(cid:\d+\)")


def read_text(data: bytes, options: ReadOptions) -> Document:
    text = _read(data, options)
    if "&nbsp" in text:  # left by whatever took the text from a web page
        text = text.replace("&nbsp;", " ").replace("&nbsp", " ")
    stated, text = split_header(text)
    return _parse(text, stated, "", options) if stated else parse_paper(text, keep_spaces=options.keep_spaces)


def read_markdown(data: bytes, options: ReadOptions) -> Document:
    stated, source = split_front_matter(_read(data, options))
    heading, text = strip_markup(source)
    return _parse(text, stated, heading, options)


def _parse(text: str, stated: dict[str, str], heading: str, options: ReadOptions) -> Document:
    """What a header or front matter has `stated` wins over what is found in the text."""

    def value(*names: str) -> str:
        return next(filter(None, map(stated.get, names)), "")

    title = unwrap(value("title", "标题").replace("\n", " ") or heading, options.keep_spaces)
    document = parse_paper(text, title=title, keep_spaces=options.keep_spaces)
    document.keywords = split_keywords(value("keywords", "关键词")) or document.keywords
    document.keywords = document.keywords or split_keywords(value("tags"))
    document.abstract = unwrap(value("abstract", "摘要"), options.keep_spaces) or document.abstract
    document.abstract = document.abstract or unwrap(value("summary", "description"), options.keep_spaces)
    document.year = find_year(value("year", "date")) or document.year
    document.authors = parse_authors(value("authors", "author", "作者")) or document.authors
    document.source = (
        value("journal", "container-title", "venue", "期刊", "source", "来源") or document.source
    )
    document.doi = find_doi(value("doi")) or document.doi
    return document


def _read(data: bytes, options: ReadOptions) -> str:
    """The normalised text of a file that holds some."""
    if data.startswith((b"%PDF-", b"{\\rtf")):  # these would pass for text
        refuse_other_kinds(data, "")
    try:
        text = decode(data, options.encoding)
    except InputError:
        refuse_other_kinds(data, "html")
        raise
    text = normalise(_without_unmapped(text) if "(cid:" in text else text)
    if not text or text.isspace():
        raise InputError("the file is empty; download or save it again")
    return text


def _without_unmapped(text: str) -> str:
    """PDF converters write `(cid:88)` for a glyph whose character they do not know."""
    text, lost = _UNMAPPED.subn("", text)
    if lost > MAX_LOST_SHARE * (lost + len("".join(text.split()))):
        raise InputError("its text is the (cid:N) codes of a PDF's unmapped fonts; run OCR on that PDF")
    return text
