import io
import zipfile

import docx
import pytest

from textfs_cli.core.errors import InputError
from textfs_cli.ingest import limits
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.word import reader as word

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
STYLES = """
<w:style w:styleId="1"><w:name w:val="heading 1"/>
  <w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="2"><w:name w:val="heading 2"/><w:basedOn w:val="1"/>
  <w:pPr><w:numPr><w:ilvl w:val="1"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="10"><w:name w:val="toc 1"/></w:style>"""
NUMBERING = """<w:abstractNum w:abstractNumId="0">
<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1章"/></w:lvl>
<w:lvl w:ilvl="1"><w:start w:val="1"/><w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl>
</w:abstractNum><w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num>"""


def run(text, form=""):
    return f"<w:r><w:rPr>{form}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, style="", size=12):
    runs = text if text.startswith("<") else run(text, f'<w:sz w:val="{2 * size}"/>')
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def row(*cells):
    return "<w:tbl><w:tr>" + "".join(f"<w:tc>{cell}</w:tc>" for cell in cells) + "</w:tr></w:tbl>"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_docx(*blocks, namespace=TRANSITIONAL):
    def links(**targets):
        entries = (f'<Relationship Type="x/{kind}" Target="{target}"/>' for kind, target in targets.items())
        return f"<Relationships>{''.join(entries)}</Relationships>"

    def part(content):
        return f'<w:root xmlns:w="{namespace}" xmlns:mc="urn:mc">{content}</w:root>'

    return zipped(
        {
            "_rels/.rels": links(officeDocument="/word/main.xml"),
            "word/_rels/main.xml.rels": links(styles="styles.xml", numbering="numbering.xml"),
            "word/main.xml": part(f"<w:body>{''.join(blocks)}</w:body>"),
            "word/styles.xml": part(STYLES),
            "word/numbering.xml": part(NUMBERING),
        }
    )


def read(data):
    return word.read_docx(data, ReadOptions())


def all_text(*blocks):
    return "".join(read(make_docx(*blocks)).texts())


def test_a_paper_with_words_own_styles():
    source = docx.Document()
    source.add_heading("小麦产量研究", 0)
    source.add_paragraph("摘　要：研究灌溉。")
    source.add_paragraph("关 键 词：小麦；灌溉")
    sections = {"引言": "土壤水分影响小麦产量。", "试验田概况": "田间试验。", "结论": "水稻需要灌溉。"}
    for heading, text in sections.items():
        source.add_heading(heading, 1)
        source.add_paragraph(text)
    source.sections[0].header.paragraphs[0].text = "某某学报"
    source.save(buffer := io.BytesIO())
    paper = read(buffer.getvalue())
    assert (paper.title, paper.abstract, paper.keywords) == ("小麦产量研究", "研究灌溉。", ("小麦", "灌溉"))
    assert (paper.introduction, paper.conclusion) == ("土壤水分影响小麦产量。", "水稻需要灌溉。")
    assert paper.body == "试验田概况\n田间试验。"


COVERS = {
    "two lines": paragraph("灌溉对冬小麦", size=22) + paragraph("产量的影响", size=22),
    "table": row(paragraph("论文题目"), paragraph("灌溉对冬小麦产量的影响"))
    + row(paragraph("作者"), paragraph("某某")),
    "label": paragraph("题　目：灌溉对冬小麦产量的影响", size=16) + paragraph("学　院：某某学院", size=16),
}


@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
@pytest.mark.parametrize("cover", COVERS)
def test_a_thesis_with_a_cover_contents_and_automatic_numbers(cover, namespace):
    blocks = [paragraph("某某大学", size=36), paragraph("硕士学位论文", size=36), COVERS[cover]]
    blocks += map(paragraph, ["摘要", "研究灌溉制度。", "比较三种方案。", "关键词：小麦；灌溉", "目　录"])
    blocks += [paragraph("第一章 绪论1", "10"), paragraph("第三章 结论..........9")]
    blocks += [paragraph("绪论", "1"), paragraph("旱地农业", "2"), paragraph("土壤水分影响小麦产量。")]
    blocks += [paragraph("田间试验", "1"), paragraph("小区设计", "2"), paragraph("共设九个小区。")]
    blocks += [paragraph("结论", "1"), paragraph("小麦需要灌溉。")]
    thesis = read(make_docx(*blocks, namespace=namespace))
    assert (thesis.title, thesis.keywords) == ("灌溉对冬小麦产量的影响", ("小麦", "灌溉"))
    assert thesis.abstract == "研究灌溉制度。\n比较三种方案。"
    assert thesis.introduction == "1.1 旱地农业\n土壤水分影响小麦产量。"
    assert "2.1 小区设计" in thesis.body
    assert thesis.conclusion == "小麦需要灌溉。"


BOX = f"<w:txbxContent>{paragraph('产量。')}</w:txbxContent>"
CONTENTS = '<w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj></w:sdtPr>'


@pytest.mark.parametrize(
    "rest",
    [
        f"<w:del>{run('水稻')}</w:del><w:ins>{run('产量。')}</w:ins>",
        f"<w:moveFrom>{run('产量。')}</w:moveFrom><w:moveTo>{run('产量。')}</w:moveTo>",
        f"<w:sdt><w:sdtContent>{run('产量。')}</w:sdtContent></w:sdt>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('单击此处输入')}</w:sdt>{run('产量。')}",
        f"<w:sdt>{CONTENTS}{run('绪论')}</w:sdt>{run('产量。')}",
        f"<w:r><w:instrText>REF a</w:instrText></w:r><w:hyperlink>{run('产量。')}</w:hyperlink>",
        f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>"
        "</mc:AlternateContent></w:r>",
        f"<w:r><w:ruby><w:rt>{run('chan')}</w:rt><w:rubyBase>{run('产')}</w:rubyBase></w:ruby></w:r>{run('量。')}",
        run("隐藏", "<w:vanish/>") + run("产量。"),
        run("[3-5]", '<w:vertAlign w:val="superscript"/>') + run("产量。"),
    ],
)
def test_only_what_a_reader_sees_is_read_and_only_once(rest):
    assert all_text(paragraph(run("小麦") + rest)).replace("\n", "") == "小麦产量。"


def test_an_abstract_laid_out_in_a_table():
    rows = row(paragraph("摘要"), paragraph("研究灌溉。")), row(paragraph("关键词"), paragraph("小麦；灌溉"))
    paper = read(make_docx(paragraph("小麦产量研究"), *rows))
    assert (paper.title, paper.abstract, paper.keywords) == ("小麦产量研究", "研究灌溉。", ("小麦", "灌溉"))


UNREADABLE = {
    "old or encrypted": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Word file.*password"),
    "rtf": (rb"{\rtf1 wheat}", "RTF"),
    "pdf": (b"%PDF-1.4", r"rename it \.pdf"),
    "cut short": (make_docx(paragraph("小麦"))[:200], "damaged"),
    "broken xml": (make_docx("<w:p>"), "damaged"),
    "endless nesting": (make_docx("<w:tc>" * 5000, "</w:tc>" * 5000), "damaged"),
    "another zip": (zipped({"a.txt": "wheat"}), "not a Word document"),
    "pictures only": (make_docx(paragraph("<w:r><w:drawing/></w:r>")), "no text.*OCR"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_gives_the_reason_and_the_remedy(name):
    data, message = UNREADABLE[name]
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize(("module", "limit"), [(limits, "MAX_UNPACKED_BYTES"), (word, "MAX_WORD_XML_BYTES")])
def test_a_file_that_unpacks_past_a_limit_is_refused(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, limits.MIB)
    with pytest.raises(InputError, match="past the limit of 1 MiB"):
        read(make_docx(paragraph("a" * 2 * limits.MIB)))
