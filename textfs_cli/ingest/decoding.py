"""Bytes to text."""

import chardetng_py
import webencodings


def decode(data: bytes, encoding: str | None = None) -> str:
    """Decode a document, word list or table. A byte order mark wins over `encoding`, as in a browser."""
    name = encoding or chardetng_py.detect(data, allow_utf8=True, tld=b"cn")
    text: str = webencodings.decode(data, name)[0]
    return text
