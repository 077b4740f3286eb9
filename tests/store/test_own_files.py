"""Which files textfs takes for its own, and what it does with those of 0.1.0."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, write_files

from textfs_cli.core.errors import OptionError
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.select import select
from textfs_cli.store.atomic import write_text
from textfs_cli.store.ledger import LEDGER, read_ledger

RELEASED = ROOT / "tests/released/0.1.0"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "file,class,text\na,农业,小麦\n"),
        ("a.csv", "doc,label,cluster,text\na,农业,1,小麦\n"),
        ("a.csv", "doc,label,predicted,text\na,农业,医学,小麦\n"),
        ("a.csv", "source,target,weight,text\na,b,1,小麦\n"),
        ("a.txt", "小麦\n\nThe tables were made by textfs 0.1.0\n"),
        ("a.txt", "made by textfs 0.1.0, a review\n\n小麦\n"),
        ("a.md", "# 小麦\n\nEach table ends in <!-- made by textfs 0.1.0 -->\n"),
        ("a.html", "<html><body><p>小麦</p><p>made by textfs 0.1.0</p></body></html>"),
        ("a.jsonl", '{"text": "小麦 made by textfs 0.1.0"}\n'),
    ],
)
def test_a_users_file_that_resembles_an_output_is_read_and_not_replaced(textfs, name, content):
    write_files("c", {name: content})
    assert "小麦" in textfs("segment", "c", "-o", "-").stdout
    assert "is an input" in textfs("layer-extract", "c", "-o", f"c/{name}", code=2).stderr


def test_a_paper_saved_over_an_output_is_not_passed_over_in_silence(textfs):
    write_files("c", {"a.txt": "小麦"})
    textfs("segment", "c", "-o", "c/b.txt")
    textfs("segment", "c", "-o", "c/b.txt")
    write_files("c", {"b.txt": "水稻"})
    assert "Passed over b.txt" in textfs("-q", "segment", "c", "-o", "-").stderr


def test_the_first_releases_outputs_are_not_papers(textfs):
    shutil.copytree(RELEASED, "c", ignore=shutil.ignore_patterns("*.jsonl", "*.sh"))
    write_files("c", {"paper.txt": "小麦"})
    result = textfs("segment", "c", "-o", "-")
    assert result.stdout == "paper.txt\t\t小麦\n"
    assert "0 skipped" in result.stderr


def test_the_first_releases_tables_are_kept_once_since_they_may_have_been_edited(textfs):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    edited = Path("cluster/assignments.csv").read_bytes().replace(b",1\n", b",7\n")
    Path("cluster/assignments.csv").write_bytes(edited)
    assert "kept in cluster/kept-1" in textfs("cluster", "train.jsonl", "-k", 2, "-o", "cluster").stderr
    assert Path("cluster/kept-1/assignments.csv").read_bytes() == edited
    assert "kept in" not in textfs("cluster", "train.jsonl", "-k", 3, "-o", "cluster").stderr

    # These are known to be unedited: by a digest, or because nobody edits them.
    textfs("extract", "test.jsonl", "-o", "extract")
    assert [Path("extract/kept-1", name).exists() for name in ("terms.csv", "documents.csv")] == [True, False]
    assert "kept in" not in textfs("segment", "test.jsonl", "-o", "train.parquet").stderr
    assert "kept in" not in textfs("project", "test.jsonl", "-o", "model.npz").stderr


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        ("extract c --metadata out/documents.csv --stop-words out/documents.csv -o out", "out/documents.csv"),
        ("extract out/documents.csv -o out", "out/documents.csv"),
        ("extract c --metadata out/terms.csv -o out", "out/terms.csv"),
        ("cluster c --metadata out/assignments.csv -o out", "out/assignments.csv"),
        ("evaluate out -o out/keywords.csv", "out/keywords.csv"),
        ("evaluate out -o out/documents.csv", "out/documents.csv"),
        ("evaluate out/keywords.csv -o out/documents.csv", "out/documents.csv"),
        ("compare grid.toml -o out", "out/results.csv"),
        ("select c --stop-words out/terms.csv -o linked.csv", "out/terms.csv"),
    ],
)
def test_an_input_with_an_outputs_name_is_refused_before_the_work(textfs, typed, source):
    write_files("c", {"a.txt": "小麦产量\n关键词：小麦；产量\n土壤水分影响小麦产量。"})
    textfs("extract", "c", "--hide-keywords", "-o", "out")
    table = "doc,label,text\na.txt,农业,小麦\n"
    write_files(".", {"grid.toml": 'corpus = "out/results.csv"', "out/results.csv": table})
    if "cluster" in typed:
        write_files("out", {"assignments.csv": table})
    os.link("out/terms.csv", "linked.csv")
    before = Path(source).read_bytes()
    said = textfs(*typed.split(), code=2).stderr
    assert "is an input" in said and "Read " not in said
    assert Path(source).read_bytes() == before


def test_extracts_own_documents_csv_may_come_back_as_metadata(textfs):
    table = Path("out/documents.csv")
    again = [
        "extract",
        write_files("c", {"a.txt": "小麦产量\n\n土壤水分。"}),
        "-o",
        "out",
        "--metadata",
        table,
    ]
    write_files("out", {"documents.csv": "doc,label\na.txt,农业\n"})
    assert "is an input" in textfs(*again, code=2).stderr  # the user's own
    textfs(*again[:4])
    assert "is kept" not in textfs(*again).stderr
    edited = table.read_bytes().replace("小麦产量".encode(), "水稻产量".encode()).replace(b"\n", b"\r\n")
    table.write_bytes(edited)
    assert "documents.edited-1.csv" in textfs(*again).stderr
    assert Path("out/documents.edited-1.csv").read_bytes() == edited
    assert "水稻产量" in table.read_text("utf-8")


def test_a_step_called_from_python_is_guarded_too(tmp_path):
    words = write_files(tmp_path, {"stop.csv": "研究\n"}) / "stop.csv"
    with pytest.raises(OptionError, match="is an input"):
        select(SAMPLE, words, CorpusOptions(stop_words=[words]))


@pytest.mark.parametrize(
    "typed", ["select -o x.arff", "select -o x.NPZ", "reduce -o x.json", "project -o x.csv"]
)
def test_a_name_may_not_promise_another_format(textfs, typed):
    assert "end its name in" in textfs(*typed.split(), SAMPLE, code=2).stderr
    assert not list(Path().iterdir())


def test_a_makefile_may_write_to_a_temporary_or_empty_file(textfs):
    Path("x.csv.tmp").touch()
    assert textfs("-q", "select", SAMPLE, "--method", "df", "-o", "x.csv.tmp").stderr == ""


def test_an_edited_file_that_compare_no_longer_writes_is_kept(textfs):
    def compare(selector):
        write_files(".", {"grid.toml": f'folds = 2\nselectors = ["{selector}"]\ntop = 20'})
        return textfs("compare", "grid.toml", "--corpus", SAMPLE, "-o", "out", "-j", 1).stderr

    compare("df")
    (first,) = Path("out/predictions").iterdir()
    first.write_text("my notes")
    assert first.name in compare("chi")
    assert not first.exists()
    assert first.with_stem(f"{first.stem}.edited-1").read_text() == "my notes"


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot lock a folder")
def test_commands_that_finish_together_all_enter_the_ledger(tmp_path):
    names = {f"{number}.csv" for number in range(40)}
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda name: write_text(tmp_path / name, name), names))
    assert read_ledger(tmp_path).keys() == names
    assert {path.name for path in tmp_path.iterdir()} == {*names, LEDGER}
