import io
import quopri

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.readers import read_document

TEXT = "土壤水分影响小麦产量。"
PAGE = f"<html><style>p {{}}</style><p>{TEXT}</p></html>".encode()
ARCHIVE = (
    b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n%s\n--b--\n"
) % quopri.encodestring(PAGE)


def word_file(*blocks):
    """A block is a paragraph's text, or the suffix and bytes of an imported part."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        part = Part(PackURI(f"/word/chunk{block[0]}"), "text/plain", block[1], document.part.package)
        link = {qn("r:id"): document.part.relate_to(part, RELATIONSHIP_TYPE.A_F_CHUNK)}
        document.element.body.sectPr.addprevious(OxmlElement("w:altChunk", link))
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def read(*blocks):
    return read_document(word_file(*blocks), ".docx", ReadOptions())


PARTS = {".html": PAGE, ".mht": ARCHIVE, ".txt": TEXT.encode("utf-16"), ".docx": word_file(TEXT)}


@pytest.mark.parametrize("suffix", PARTS)
def test_an_imported_part_is_read_in_its_place(suffix):
    paper = read("先做试验。", (suffix, PARTS[suffix]), "再做分析。")
    assert (paper.introduction, paper.body, paper.conclusion) == ("先做试验。", TEXT, "再做分析。")
    assert not paper.note


def test_a_paper_that_is_all_one_imported_page():
    page = f"<h1>小麦产量研究</h1><p>摘要：研究灌溉。<p>关键词：小麦；灌溉<h1>结论</h1><p>{TEXT}"
    paper = read((".html", page.encode()))
    assert (paper.title, paper.keywords, paper.conclusion) == ("小麦产量研究", ("小麦", "灌溉"), TEXT)


def test_a_part_that_is_not_read_is_never_passed_over_in_silence():
    rich_text = (".rtf", rb"{\rtf1 wheat}")
    assert "imported text" in read(TEXT, rich_text).note
    with pytest.raises(InputError, match="imported text"):
        read(rich_text)
