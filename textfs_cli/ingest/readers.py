"""Which reader a file goes to."""

from importlib import import_module

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.files import BINARY_SUFFIXES, REMEDIES, check_size
from textfs_cli.ingest.limits import MAX_DOCUMENT_BYTES
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.readability import check_readable
from textfs_cli.ingest.tables.exports import is_export
from textfs_cli.ingest.tables.records import EXPORT_SUFFIXES, JSON_SUFFIXES, SHEET_SUFFIXES

# By name, so that a folder of text files never pays for importing the PDF and Word libraries.
_READERS = {
    **dict.fromkeys((".txt", ".text", ""), "plain.read_text"),
    **dict.fromkeys((".md", ".markdown"), "plain.read_markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "web.reader.read_html"),
    ".pdf": "pdf.reader.read_pdf",
    ".docx": "word.reader.read_docx",
}
TABLE_SUFFIXES = JSON_SUFFIXES + SHEET_SUFFIXES + EXPORT_SUFFIXES

# Formats whose parsers a damaged file can crash or hang, so that they run in a process of their own.
RISKY_SUFFIXES = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".shtml")


def reader_suffix(suffix: str) -> str:
    """A dot in a name such as `1.引言` or `article.0042` starts no suffix."""
    return suffix if suffix.isascii() and suffix[1:].isalnum() and not suffix[1:].isdigit() else ""


def may_be_document(suffix: str) -> bool:
    """False for pictures, scripts and the like, which are not worth a line among the skipped documents."""
    return reader_suffix(suffix) in _READERS or suffix in TABLE_SUFFIXES or suffix in REMEDIES


def holds_records(data: bytes, suffix: str, options: ReadOptions) -> bool:
    return suffix in TABLE_SUFFIXES or (suffix not in (".pdf", ".docx") and is_export(data, options.encoding))


def read_document(data: bytes, suffix: str, options: ReadOptions) -> Document:
    if reader_suffix(suffix) not in _READERS:
        raise InputError(
            f"{suffix} files are not read; use txt, md, pdf, docx, html, jsonl, csv, tsv or xlsx"
        )
    if suffix not in BINARY_SUFFIXES:
        check_size(len(data), MAX_DOCUMENT_BYTES)
    module, function = _READERS[reader_suffix(suffix)].rsplit(".", 1)
    document: Document = getattr(import_module(f"textfs_cli.ingest.{module}"), function)(data, options)
    if suffix in RISKY_SUFFIXES:  # the text of the others is their whole file, which decoding has checked
        check_readable("\n".join(document.texts()))
    return document
