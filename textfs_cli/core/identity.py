"""What tells one paper from another, in a form that a fitted file can keep without keeping the paper."""

import base64
import hashlib
import re
import unicodedata
from typing import NamedTuple, Self

from textfs_cli.core.corpus import Entry

# The size of a sketch; see `text.sketches`.
BINS = 64
# What counts when texts are compared. C++ is not C#.
LETTER = re.compile(r"[^\W_]|[+#]")
_NOT_LETTERS = re.compile(r"[^\w+#]+|_")
_ACCENTS = re.compile("[\u0300-\u036f]")
# A name without its initials: "smith" of "Smith JK", and all of 张三.
_NAME = re.compile(r"[^\W\d_]{2,}")
_SPACE_IN_CHINESE = re.compile(r"\s+(?=[\u2e80-\u9fff])")
_OPENING_LETTERS = 40


def digest(content: str | bytes) -> str:
    data = content.encode("utf-16-le", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()[:16]


def record_key(content: str | bytes) -> str:
    """A letter comes first, or Excel would take some keys for numbers."""
    return "k" + digest(content)[1:]


def is_record_key(text: str) -> bool:
    return bool(re.fullmatch("k[0-9a-f]{15}", text))


def with_key(entry: Entry) -> Entry:
    """Name a record by what its file says of it. Ids move and labels are edited, so they do not count."""
    fields = (entry.fingerprint, entry.year, entry.source, entry.doi, *entry.authors, "", *entry.keywords)
    return entry._replace(key=record_key("\n".join(fields)))


def letters(text: str) -> str:
    """
    >>> letters("Café-Society: C++"), letters("《论 社会思潮》")
    ('cafesocietyc++', '论社会思潮')
    """
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold())


class Identity(NamedTuple):
    """`title`, `doi` and the abstract's `opening` are digests, and `author` has the first author's names.

    `length` counts the letters of the text below the title, and `sketch` summarises them. Whatever is not
    known is empty; of the documents that 0.1.0 fitted a file on, only the fingerprint is known.
    """

    fingerprint: str
    key: str = ""
    title: str = ""
    doi: str = ""
    author: str = ""
    year: str = ""
    opening: str = ""
    length: int = 0
    sketch: bytes = b""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        title = letters(entry.title)
        opening = letters(entry.abstract[: 2 * _OPENING_LETTERS])[:_OPENING_LETTERS]
        return cls(
            entry.fingerprint,
            entry.key,
            title and digest(title),
            entry.doi and digest(entry.doi),
            _names(entry.authors[0]) if entry.authors else "",
            entry.year,
            opening and digest(opening),
            entry.length,
            entry.sketch,
        )

    def to_text(self) -> str:
        return " ".join([*self[:-2], str(self.length), base64.b64encode(self.sketch).decode()])

    @classmethod
    def from_text(cls, text: str) -> Self:
        if " " not in text:
            return cls(text)
        *names, length, sketch = text.split(" ")
        return cls._make([*names, int(length), base64.b64decode(sketch)])


def _names(author: str) -> str:
    """
    >>> _names("Müller, J. K."), _names("张 三")
    ('muller', '张三')
    """
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", _SPACE_IN_CHINESE.sub("", author))).casefold()
    return ",".join(_NAME.findall(plain))


def identities(entries: list[Entry]) -> dict[str, str]:
    """By id, as a fitted file stores them."""
    return {entry.id: Identity.of(entry).to_text() for entry in entries}
