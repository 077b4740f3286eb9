"""Bytes to text."""

import codecs

import webencodings
from chardet import EncodingEra
from chardet.pipeline.orchestrator import _run_pipeline_core

from textfs_cli.core.errors import OptionError
from textfs_cli.ingest.readability import check_readable

# Given Big5 or Windows-1252 as well, the detector takes them for English papers in GBK and for damaged GBK
# files, which are commoner. Files in other encodings fail the check, whose message names theirs.
_DETECTED = frozenset({"ascii", "utf-8", "gb18030"})
# A page can declare its encoding, which settles that doubt, and Windows-1252 is the web's default.
_DETECTED_IN_PAGES = _DETECTED | {"big5hkscs", "cp1252"}


def _named(name: str) -> webencodings.Encoding:
    try:
        codec = known.codec_info if (known := webencodings.lookup(name)) else codecs.lookup(name)
        codec.decode(b"", "replace")[0].encode()  # fails for codecs such as hex, which give no text
    except (LookupError, ValueError, AssertionError, AttributeError, TypeError):
        raise OptionError(f"unknown encoding {name!r}; try utf-8, gbk, big5 or utf-16") from None
    # The web's GBK includes GB18030's rare characters; Python's does not.
    return webencodings.Encoding(name, codecs.lookup("gb18030") if codec.name == "gbk" else codec)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a document, word list or table. Garbage is refused."""
    text = decode_unchecked(data, encoding)
    check_readable(text, data)
    return text


def decode_unchecked(data: bytes, encoding: str | None = None, *, is_page: bool = False) -> str:
    """For a look at a file's first bytes, or a caller that checks. A byte order mark wins over `encoding`."""
    name = encoding or _detect(data, _DETECTED_IN_PAGES if is_page else _DETECTED)
    text: str = webencodings.decode(data, _named(name))[0]
    return text


def _detect(data: bytes, among: frozenset[str]) -> str:
    # `chardet.detect` is this and then a guess at the language, which takes 15 times as long for UTF-8.
    found = _run_pipeline_core(
        data, EncodingEra.ALL, len(data) + 1, include_encodings=among, no_match_encoding=None
    )
    return found[0].encoding or "gb18030"
