"""Bytes to text."""

import codecs

import chardetng_py
import webencodings

from textfs_cli.core.errors import OptionError


def _named(name: str) -> webencodings.Encoding:
    try:
        codec = known.codec_info if (known := webencodings.lookup(name)) else codecs.lookup(name)
        codec.decode(b"", "replace")[0].encode()  # fails for codecs such as hex, which give no text
    except (LookupError, ValueError, AssertionError, AttributeError, TypeError):
        raise OptionError(f"unknown encoding {name!r}; try utf-8, gbk, big5 or utf-16") from None
    # The web's GBK includes GB18030's rare characters; Python's does not.
    return webencodings.Encoding(name, codecs.lookup("gb18030") if codec.name == "gbk" else codec)


def decode(data: bytes, encoding: str | None = None) -> str:
    """Decode a document, word list or table. A byte order mark wins over `encoding`, as in a browser."""
    name = encoding or chardetng_py.detect(data, allow_utf8=True, tld=b"cn")
    text: str = webencodings.decode(data, _named(name))[0]
    return text


# For a look at a file's first bytes, which must not be refused as garbage.
decode_unchecked = decode
