"""Word documents (.docx)."""

import io
import posixpath
import re
import zipfile
import zlib
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.limits import MAX_WORD_XML_BYTES, MIB, check_archive
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.paper.titles import CONTENTS_HEADING
from textfs_cli.ingest.signatures import refuse_other_kinds
from textfs_cli.ingest.word.imported import imported_paragraphs
from textfs_cli.ingest.word.layout import read_layout
from textfs_cli.ingest.word.paragraphs import Paragraph, ParagraphReader
from textfs_cli.text.normalise import normalise

CONTENTS_STYLES = ("toc ", "table of figures", "contents ", "目录")
# The end of "绪论……………1" or "绪论\t1"
CONTENTS_ENTRY = re.compile(r"(?:(?:[.·…] ?){6}\W{0,3}|\t)[\dIVXivx]{1,4}\W?$")
UNREAD_IMPORT = "holds imported text that is not read; open it in Word and save it again"


class _Link(NamedTuple):
    kind: str  # The last word of its type, such as "styles".
    part: str


def read_docx(data: bytes, options: ReadOptions) -> Document:
    found, is_whole = _read_paragraphs(data, options.encoding)
    paragraphs = [
        paragraph._replace(text=text)
        for paragraph in found
        if (text := normalise(paragraph.text).strip())
        and not paragraph.style.startswith(CONTENTS_STYLES)
        and not CONTENTS_HEADING.fullmatch(text)
        and not CONTENTS_ENTRY.search(text[-30:])
    ]
    if not paragraphs and not is_whole:
        raise InputError(UNREAD_IMPORT)
    if not paragraphs:
        raise InputError("the document has no text; if its pages are pictures, run OCR on them")
    document = read_layout(paragraphs, options.keep_spaces)
    if not is_whole:
        document.note = "; ".join(filter(None, [document.note, UNREAD_IMPORT]))
    return document


def _read_paragraphs(data: bytes, encoding: str | None) -> tuple[list[Paragraph], bool]:
    """The paragraphs, and whether those of every imported part are among them."""
    refuse_other_kinds(data, "zip")
    check_archive(data)
    parts_read: list[bool] = []

    def imported(link_id: str) -> list[Paragraph]:
        paragraphs, is_whole = _read_imported(archive, links.get(link_id, _Link("", "")).part, encoding)
        parts_read.append(is_whole)
        return paragraphs

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            main = dict(_links(archive, "").values()).get("officeDocument", "")
            if (body := _parse(archive, main).find("body")) is None:
                raise InputError("not a Word document, whatever its suffix says; correct the suffix")
            links = _links(archive, main)
            parts = dict(links.values())
            styles, numbering = (_parse(archive, parts.get(name, "")) for name in ("styles", "numbering"))
            paragraphs = list(ParagraphReader(styles, numbering, imported).read(body))
        return paragraphs, all(parts_read)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ParseError, RuntimeError, ValueError) as error:
        raise InputError(
            "a damaged Word document; open it in Word, let it repair, and save it again"
        ) from error


def _read_imported(archive: zipfile.ZipFile, part: str, encoding: str | None) -> tuple[list[Paragraph], bool]:
    if part not in archive.namelist():
        return [], False
    data = _unpack(archive, part)
    if zipfile.is_zipfile(io.BytesIO(data)):
        return _read_paragraphs(data, encoding)
    paragraphs = imported_paragraphs(data, posixpath.splitext(part)[1].lower(), encoding)
    return paragraphs or [], paragraphs is not None


def _links(archive: zipfile.ZipFile, part: str) -> dict[str, _Link]:
    """The parts that `part` refers to, by their id."""
    folder, name = posixpath.split(part)
    return {
        link.get("Id", str(number)): _Link(
            posixpath.basename(link.get("Type", "")),
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for number, link in enumerate(_parse(archive, posixpath.join(folder, "_rels", f"{name}.rels")))
    }


def _unpack(archive: zipfile.ZipFile, part: str) -> bytes:
    if archive.getinfo(part).file_size > MAX_WORD_XML_BYTES:
        raise InputError(f"its text unpacks past the limit of {MAX_WORD_XML_BYTES // MIB} MiB; split it")
    return archive.read(part)


def _parse(archive: zipfile.ZipFile, part: str) -> Element:
    """A part's XML, empty if it is absent. Namespaces are removed, since strict documents have other ones."""
    if part not in archive.namelist():
        return Element("absent")
    root = fromstring(_unpack(archive, part))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if attributes := element.items():
            element.attrib = {name.rpartition("}")[2]: value for name, value in attributes}
    return root
