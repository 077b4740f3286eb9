import io
import re

import docx
import pytest

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.readers import read_document

SIMPLIFIED = "土壤水分影响小麦产量，我们在田间比较了三种灌溉制度。"
TRADITIONAL = "土壤水分影響小麥產量，我們在田間比較了三種灌溉制度。"
ENGLISH = "Wheat needs water in spring. " * 200
MISREAD = {
    "big5": (TRADITIONAL.encode("big5"), "小麦"),
    "utf-8": (SIMPLIFIED.encode()[:-2] + b".", "小麦"),
    "windows-1252": (f"{ENGLISH} Müller’s trial".encode("cp1252"), "Müller"),
}
FORMATS = {
    "a.txt": b"%s",
    "a.md": b"%s",
    "a.csv": b"id,text\n1,%s\n",
    "a.ris": b"TY  - JOUR\nAB  - %s\nER  - \n",
}
GARBLED = [
    SIMPLIFIED.encode("gbk").decode("latin-1"),
    SIMPLIFIED.encode().decode("cp1252", "replace"),
    SIMPLIFIED.encode().decode("gbk", "replace"),
    "锟斤拷" * 20,
]


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("encoding", MISREAD)
def test_a_refusal_names_the_encoding_that_reads_the_file(textfs, tmp_path, name, encoding):
    data, word = MISREAD[encoding]
    (tmp_path / name).write_bytes(FORMATS[name] % data)
    assert re.search(
        f"{name}: .*add --encoding {encoding},", textfs("segment", name, "-o", "-", code=1).stderr
    )
    assert word.lower() in textfs("segment", name, "--encoding", encoding, "-o", "-").stdout.lower()


def test_utf_8_is_named_whichever_byte_is_missing():
    data = SIMPLIFIED.encode()
    for lost in range(len(data) - 3):
        with pytest.raises(InputError, match="--encoding utf-8"):
            decode(data[:lost] + data[lost + 1 :])


@pytest.mark.parametrize(("saved", "named"), [("gbk", "utf-8"), ("utf-8", "gbk"), ("gbk", "windows-1252")])
def test_a_wrong_option_gives_no_garbage(saved, named):
    with pytest.raises(InputError, match=f"--encoding {saved}"):
        decode(SIMPLIFIED.encode(saved), named)


@pytest.mark.parametrize("words", ["学习\r\n模式\r\n", "目录\n", "系统\n"])
def test_a_gbk_list_that_is_also_valid_utf_8_is_refused(textfs, tmp_path, words):
    (tmp_path / "stop.txt").write_bytes(words.encode("gbk"))
    (tmp_path / "a.txt").write_bytes(SIMPLIFIED.encode())
    result = textfs("segment", "a.txt", "--stop-words", "stop.txt", "-o", "-", code=1)
    assert re.search(r"stop\.txt: .*--encoding gbk", result.stderr)


@pytest.mark.parametrize(
    "text",
    [
        "Müller’s café",
        "Příští rok žížaly zmizí. Łódź leży nad rzeką.",
        "Üçüncü gün buğday tarlası güneş ışığı aldı.",
        "Lúa được người dân trồng ở đồng bằng.",
        "Пшенице нужна вода, и её мало в степи.",
        "小麦の収量と土の水分を調べた研究の記録です。",
        "α\nβ\nγ\n±\n°C\nμm\n",
        "茯苓\n薏苡仁\n蟾蜍\n枸杞\n芍药\n菟丝子\n鳜鱼\n鲈鱼\n" * 3,
        TRADITIONAL,
        f"{ENGLISH} MÃ¼ller",
    ],
    ids=range(10),
)
def test_real_text_is_no_garbage(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "text", [f"{ENGLISH} the farmer’s “rule”", f"{ENGLISH} 小麦", "朱镕基", TRADITIONAL], ids=range(4)
)
def test_gbk_is_read_however_little_there_is(text):
    assert decode(text.encode("gbk")) == text


def test_damaged_gbk_is_read():
    line = f"{SIMPLIFIED}\n".encode("gbk")
    assert decode(line * 5 + line[1:] + line * 5).count(SIMPLIFIED) == 10


@pytest.mark.parametrize("garbled", GARBLED, ids=range(4))
def test_text_that_was_garbled_before_it_was_saved(textfs, tmp_path, garbled):
    garbled = re.sub("[\x80-\x9f]", "", garbled) * 2
    (papers := tmp_path / "papers").mkdir()
    document = docx.Document()
    document.add_paragraph(garbled)
    document.save(saved := io.BytesIO())
    (papers / "a.docx").write_bytes(saved.getvalue())
    (papers / "b.txt").write_bytes(garbled.encode())
    (papers / "c.html").write_bytes(f"<script>{ENGLISH}</script><p>{garbled}".encode())
    (papers / "d.txt").write_bytes(SIMPLIFIED.encode())
    result = textfs("segment", papers, "-o", "-")
    assert [line.split("\t")[0] for line in result.stdout.splitlines()] == ["d.txt"]
    assert len(re.findall("Skipped .*garb", result.stderr)) == 3


@pytest.mark.parametrize(("text", "encoding"), [("Müller’s trial", "cp1252"), (TRADITIONAL * 3, "big5")])
def test_a_page_is_read_in_more_encodings(text, encoding):
    def read(data):
        return read_document(data, ".html", ReadOptions())

    assert read(f"<p>{text}".encode(encoding)) == read(f"<p>{text}".encode())


def test_a_page_is_not_lost_for_one_garbled_name():
    page = read_document(f"<p>{ENGLISH} (さとう)".encode("euc-jp"), ".html", ReadOptions())
    assert "garbage" in page.note
