"""Which reader a file goes to."""

from importlib import import_module

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.folders import Source
from textfs_cli.ingest.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, MAX_TEXT_BYTES, MIB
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
_BINARY_SUFFIXES = (".pdf", ".docx", ".xlsx", ".xlsm", ".xls")

# Formats whose parsers a damaged file can crash or hang, so that they run in a process of their own.
RISKY_SUFFIXES = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".shtml")

_REMEDIES = {
    **dict.fromkeys(
        (".caj", ".kdh", ".nh", ".teb"),
        "CAJ is CNKI's closed format; download the PDF instead, or print it to PDF from CAJViewer",
    ),
    **dict.fromkeys(
        (".doc", ".wps", ".rtf", ".odt", ".pages"), "this word processor format is not read; save it as .docx"
    ),
    **dict.fromkeys((".zip", ".rar", ".7z", ".tar", ".gz", ".xz"), "an archive is not read; unpack it"),
    **dict.fromkeys((".mht", ".mhtml"), "a web archive is not read; save the page as HTML"),
    **dict.fromkeys((".ppt", ".pptx", ".epub", ".djvu", ".ps"), "this format is not read; convert it to PDF"),
}


def reader_suffix(suffix: str) -> str:
    """A dot in a name such as `1.引言` or `article.0042` starts no suffix."""
    return suffix if suffix.isascii() and suffix[1:].isalnum() and not suffix[1:].isdigit() else ""


def may_be_document(suffix: str) -> bool:
    """False for pictures, scripts and the like, which are not worth a line among the skipped documents."""
    return reader_suffix(suffix) in _READERS or suffix in TABLE_SUFFIXES or suffix in _REMEDIES


def read_bytes(source: Source) -> bytes:
    if problem := source.problem or _REMEDIES.get(source.suffix):
        raise InputError(problem)
    _check_size(source.size, MAX_FILE_BYTES if source.suffix in _BINARY_SUFFIXES else MAX_TEXT_BYTES)
    try:
        with open(source.path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.readall()
    except OSError as error:
        raise InputError(f"{error.strerror}; check that the file exists and may be read") from error


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{size // MIB:,} MiB is past the limit of {limit // MIB} MiB; split it")


def holds_records(data: bytes, suffix: str, options: ReadOptions) -> bool:
    return suffix in TABLE_SUFFIXES or (suffix not in (".pdf", ".docx") and is_export(data, options.encoding))


def read_document(data: bytes, suffix: str, options: ReadOptions) -> Document:
    if reader_suffix(suffix) not in _READERS:
        raise InputError(
            f"{suffix} files are not read; use txt, md, pdf, docx, html, jsonl, csv, tsv or xlsx"
        )
    if suffix not in _BINARY_SUFFIXES:
        _check_size(len(data), MAX_DOCUMENT_BYTES)
    module, function = _READERS[reader_suffix(suffix)].rsplit(".", 1)
    document: Document = getattr(import_module(f"textfs_cli.ingest.{module}"), function)(data, options)
    if suffix in RISKY_SUFFIXES:  # the text of the others is their whole file, which decoding has checked
        check_readable("\n".join(document.texts()))
    return document
