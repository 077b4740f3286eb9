"""Plain text and Markdown."""

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.structure import parse_paper
from textfs_cli.text.normalise import normalise


def read_text(data: bytes, options: ReadOptions) -> Document:
    text = normalise(decode(data, options.encoding))
    if not text.strip():
        raise InputError("the file is empty; remove it or restore its text")
    return parse_paper(text, keep_spaces=options.keep_spaces)


def read_markdown(data: bytes, options: ReadOptions) -> Document:
    return read_text(data, options)
