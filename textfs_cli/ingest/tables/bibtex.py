"""BibTeX files, with their LaTeX turned into text."""

import logging
import re
from collections.abc import Mapping

import bibtexparser
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from textfs_cli.core.errors import InputError

# Their own messages would repeat ours.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_NAMES = {
    "title": ("title",),
    "abstract": ("abstract",),
    "keywords": ("author_keywords", "keywords", "keyword"),
    "year": ("year", "date", "earlyaccessdate"),
    "authors": ("author",),
    "source": ("journal", "journaltitle", "booktitle", "school", "institution", "publisher"),
}
# "@article{author = ", as some catalogues write it.
_WITHOUT_KEY = re.compile(r"^(\s?@(?!string)\w+\s*\{)(?=\s*[\w-]+\s*=)", re.IGNORECASE | re.MULTILINE)
# Catalogues do not escape these: 5%, R&D, and the ~ of 3~5 or Ca~(2+). In "J.~Doe" it is a space.
_UNESCAPED = re.compile(r"(?<!\\)[%&#]")
_TIE = re.compile(r"(?<=[A-Za-z.,])~(?=[A-Za-z\\{])")
_LITERAL_TILDE = re.compile(r"(?<!\\)~")
_PRICE = re.compile(r"(?<!\\)\$(?=\d[\d,.]*+(?:[ ;)]|$)(?![^$]*[\\^_=<>][^$]*\$))")
_ESCAPED = re.compile(r"\\([%&#_])")
_RAISED = re.compile(r"(?<=[A-Za-z])\^(?=[\d+-])")

_CONTEXT = get_default_latex_context_db()
_SIGNS = {"textless": "<", "textgreater": ">", "textasciitilde": "~", "textunderscore": "_", "textbar": "|"}
_SIGNS |= {"LaTeX": "LaTeX", "TeX": "TeX", "copyright": "©"}
_CONTEXT.add_context_category("signs", [MacroTextSpec(*sign) for sign in _SIGNS.items()], prepend=True)
_CONVERTER = LatexNodes2Text(_CONTEXT)


def parse_bibtex(text: str) -> list[dict[str, str]]:
    """Each entry's fields. An entry that repeats a key counts too, since joined files do that."""
    library = bibtexparser.parse_string(_WITHOUT_KEY.sub(r"\1unnamed,", text), parse_stack=[])
    strings = {string.key.lower(): string.value for string in library.strings}
    records = []
    for block in library.blocks:
        read = block
        while isinstance(read, ParsingFailedBlock):
            if read.ignore_error_block is None:
                line = (block.start_line or 0) + 1
                raise InputError(f"line {line}: not a valid BibTeX entry; check its braces and commas")
            read = read.ignore_error_block
        if isinstance(read, Entry):
            values = {_field_name(field.key): field.value for field in read.fields}
            records.append(_fields({key: _expand(value, strings) for key, value in values.items()}))
    return records


def _field_name(key: str) -> str:
    """The parser counts all that follows the last field, such as a comment, into the next one's name."""
    return key.rpartition("\n")[2].strip().lower()


def _expand(value: str, strings: Mapping[str, str]) -> str:
    """A value without its quotes or outer braces. It may be pieces joined by #, and names from @string."""
    pieces = re.split(r'(?<=[}"\w])\s+#\s+(?=[{"])|(?<=[}"])\s+#\s+(?=\w)', value)
    pieces = [strings.get(piece.lower(), piece) for piece in pieces]
    return "".join(piece[1:-1] if piece[:1] + piece[-1:] in ("{}", '""') else piece for piece in pieces)


def _fields(values: dict[str, str]) -> dict[str, str]:
    if values.get("source") == "Scopus" or "scopus.com" in values.get("url", ""):
        values.pop("keywords", None)  # there they are its index terms
    fields = {
        field: _latex_to_text(next(filter(None, map(values.get, names)), ""))
        for field, names in _NAMES.items()
    }
    return fields | {"doi": re.sub(r"[\\{}]", "", values.get("doi") or values.get("url", ""))}


def _latex_to_text(latex: str) -> str:
    r"""
    >>> _latex_to_text(r"M{\"u}ller on {DNA}: 5% of R\&D, 3~5 $\alpha$")
    'Müller on DNA: 5% of R&D, 3~5 α'
    """
    latex = _TIE.sub(" ", " ".join(latex.split()))
    plain = _ESCAPED.sub(r"\1", latex)
    if not any(sign in plain for sign in ("\\", "$", "--", "``")):  # the converter is slow, and few need it
        return plain.replace("{", "").replace("}", "")
    latex = _PRICE.sub(r"\\$", _UNESCAPED.sub(r"\\\g<0>", latex))
    return _RAISED.sub("", _CONVERTER.latex_to_text(_LITERAL_TILDE.sub(r"{\\textasciitilde}", latex)))
