import os
import sys

import pyarrow.parquet as pq
import pytest
from helpers import write_files


@pytest.fixture
def lines(textfs):
    def run(corpus, *options):
        return [
            line.split("\t") for line in textfs("segment", corpus, "-o", "-", *options).stdout.splitlines()
        ]

    return run


@pytest.fixture
def catalogue(textfs):
    def run(corpus, *options):
        textfs("segment", corpus, "-o", "out.parquet", *options)
        return {row["id"]: row for row in pq.read_table("out.parquet").to_pylist()}

    return run


def test_mixed_encodings_in_one_folder(lines):
    write_files(
        "c", {f"{name}.txt": "小麦产量".encode(name) for name in ("utf-8", "utf-8-sig", "gbk", "utf-16")}
    )
    assert [line[2] for line in lines("c")] == ["小麦 产量"] * 4


@pytest.mark.parametrize("options", [[], ["--encoding", "gbk"], ["--encoding", "cp936"]])
def test_rare_characters_survive_gbk(catalogue, options):
    write_files("c", {"a.txt": "镕铸工艺", "b.txt": "小麦产量的研究和𬭊元素"})
    write_files(
        "gbk", {"a.txt": "镕铸工艺".encode("gbk"), "b.txt": "小麦产量的研究和𬭊元素".encode("gb18030")}
    )
    assert catalogue("gbk", *options) == catalogue("c")


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_bad_usage(textfs, name):
    write_files("c", {"a.txt": "小麦"})
    assert "unknown encoding" in textfs("segment", "c", "-o", "-", "--encoding", name, code=2).stderr


def test_clutter_is_not_read(textfs, lines):
    clutter = [
        ".DS_Store",
        "农业/.DS_Store",
        "农业/._a.txt",
        "医学/Thumbs.db",
        "医学/desktop.ini",
        "医学/~$b.docx",
    ]
    clutter += [".ipynb_checkpoints/c.txt", "__MACOSX/农业/._a.txt", "README.md", "医学/figure.png"]
    write_files("c", {"农业/a.txt": "小麦", "医学/deep/b.TXT": "病毒", **dict.fromkeys(clutter, "杂物")})
    assert lines("c") == [["农业/a.txt", "农业", "小麦"], ["医学/deep/b.TXT", "医学", "病毒"]]
    assert "2 documents in 2 classes from c; 0 skipped" in textfs("segment", "c", "-o", "-").stderr


def test_outputs_and_word_lists_inside_the_folder_are_not_documents(textfs, lines):
    write_files("c", {"a.txt": "小麦产量", "stop.txt": "产量"})
    for target in ("c/tokens.txt", "c/c.parquet"):
        textfs("segment", "c", "-o", target)
    assert lines("c", "--stop-words", "c/stop.txt") == [["a.txt", "", "小麦"]]


def test_a_table_in_a_folder_adds_its_rows(lines):
    write_files("c", {"农业/t.csv": "title,label\n小麦,\n病毒,医学\n"})
    assert lines("c") == [["农业/t.csv#1", "农业", "小麦"], ["农业/t.csv#2", "医学", "病毒"]]


def test_repeated_ids_lose_no_row(lines):
    write_files(".", {"t.csv": "id,title\n007,小麦\n007,水稻\n007,玉米\n"})
    assert [line[0] for line in lines("t.csv")] == ["007", "007#2", "007#3"]


def test_an_unreadable_document_is_named_with_its_remedy(textfs):
    write_files("c", {"a.txt": "小麦", "b.caj": "CAJ", "c.doc": "old"})
    stderr = textfs("segment", "c", "-o", "-").stderr
    assert "b.caj: CAJ is CNKI's closed format; download the PDF" in stderr
    assert "save it as .docx" in stderr
    assert "2 skipped" in stderr


def test_a_file_past_the_limit_is_refused_unread(textfs, tmp_path):
    write_files("c", {"a.txt": "小麦", "huge.txt": ""})
    os.truncate(tmp_path / "c/huge.txt", 600 * 2**20)
    assert "huge.txt: 600 MiB is past the limit" in textfs("segment", "c", "-o", "-").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs links and raw bytes in names")
def test_link_loops_broken_links_and_gbk_names(textfs, lines, tmp_path):
    write_files("c", {os.fsdecode("计算机/小麦.txt".encode("gbk")): "小麦"})
    (tmp_path / "c/loop").symlink_to(tmp_path / "c")
    (tmp_path / "c/gone.txt").symlink_to("nowhere")
    assert lines("c") == [["计算机/小麦.txt", "计算机", "小麦"]]
    assert "Skipped gone.txt" in textfs("segment", "c", "-o", "-").stderr


PAPER = "错误标题\n摘要：研究灌溉。\n关键词：小麦；灌溉\n1 引言\n土壤水分。"


def test_metadata_replaces_what_was_found(catalogue, lines):
    write_files(
        ".", {"c/x/a.txt": PAPER, "m.csv": "doc,label,title,keywords\nx/a.txt,农业,玉米密度,玉米;产量\n"}
    )
    row = catalogue("c", "--metadata", "m.csv")["x/a.txt"]
    assert (row["label"], row["title"], row["keywords"]) == ("农业", "玉米密度", ["玉米", "产量"])
    assert lines("c", "--metadata", "m.csv")[0][2] == "玉米 密度 玉米 产量 研究 灌溉 土壤水分"


@pytest.mark.parametrize("doc", ["x/007.txt", "x\\007.txt", "007.TXT", "007", "7", "D:\\papers\\x\\007.txt"])
def test_metadata_finds_a_document_as_people_name_it(lines, doc):
    write_files(".", {"c/x/007.txt": "小麦", "m.csv": f"doc,label\n{doc},农业\n"})
    assert lines("c", "--metadata", "m.csv")[0][1] == "农业"


def test_a_blank_cell_keeps_the_field_unless_the_table_is_a_whole_catalogue(catalogue):
    write_files(".", {"c/a.txt": PAPER, "sparse.csv": "doc,title,keywords\na.txt,玉米,\n"})
    write_files(".", {"documents.csv": "doc,label,status,note,title,author_keywords\na.txt,,ok,,玉米,\n"})
    assert catalogue("c", "--metadata", "sparse.csv")["a.txt"]["keywords"] == ["小麦", "灌溉"]
    assert catalogue("c", "--metadata", "documents.csv")["a.txt"]["keywords"] == []


@pytest.mark.parametrize(("doc", "message"), [("a.txt", "could be x/a.txt or y/a.txt"), ("b", "names none")])
def test_metadata_that_fits_no_one_document_is_refused(textfs, doc, message):
    write_files(".", {"c/x/a.txt": "小麦", "c/y/a.txt": "水稻", "m.csv": f"doc,label\n{doc},农业\n"})
    assert message in textfs("segment", "c", "-o", "-", "--metadata", "m.csv", code=1).stderr
