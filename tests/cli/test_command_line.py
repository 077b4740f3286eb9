"""What holds for every command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import ROOT, SAMPLE, write_files

from textfs_cli.cli.main import main

# {} is the corpus, and every output goes below out/.
COMMANDS = {
    "extract": "extract {} -o out/keywords",
    "segment": "segment {} -o out/corpus.parquet",
    "split": "split {} --train out/train.parquet --test out/test.parquet",
    "layer-extract": "layer-extract {} -o out/layers.csv",
    "apriori": "apriori {} -o out/itemsets.csv",
    "select": "select {} -o out/features.csv",
    "reduce": "reduce {} -o out/reduct.csv",
    "project": "project {} -o out/projection.npz",
    "classify": "classify --train {} --test {} -o out/predictions.csv --save-model out/model.npz",
    "cluster": "cluster {} -o out/topics",
}
NEED_CLASSES = {"select", "reduce", "project", "classify"}
every_command = pytest.mark.parametrize("name", COMMANDS)


def arguments(name, corpus):
    return [corpus if word == "{}" else word for word in COMMANDS[name].split()]


def outputs():
    return {path.as_posix(): path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def error(result):
    assert result.stderr.count("Error: ") == 1
    last = result.stderr.splitlines()[-1]
    assert last.startswith("Error: ")
    return last


@every_command
@pytest.mark.parametrize("corpus", ["missing", "hollow", "blank.txt"])
def test_nothing_to_read_is_one_line_that_names_the_input(textfs, name, corpus):
    Path("hollow").mkdir()
    Path("blank.txt").touch()
    assert corpus in error(textfs(*arguments(name, corpus), code=1))
    assert not outputs()


@every_command
def test_an_unwritable_output_is_one_line_and_leaves_nothing(textfs, name):
    write_files(".", {"out": "a file where the folder should be"})
    assert "out" in error(textfs(*arguments(name, SAMPLE), code=1))
    assert [path.name for path in Path().iterdir()] == ["out"]


@every_command
def test_one_class_without_abstracts_works_or_says_why_not(textfs, name):
    write_files(
        "c/农业", {"a.txt": "小麦产量\n\n土壤水分影响小麦产量。", "b.txt": "水稻灌溉\n\n水稻需要灌溉。"}
    )
    result = textfs(*arguments(name, "c"), code=int(name in NEED_CLASSES))
    assert "class" in error(result) if name in NEED_CLASSES else outputs()


@every_command
def test_the_same_bytes_from_a_folder_and_its_parquet_on_any_cores(textfs, name):
    textfs("segment", SAMPLE, "-o", "c.parquet")
    textfs(*arguments(name, SAMPLE), "--jobs", 1)
    first = outputs()
    textfs(*arguments(name, "c.parquet"), "--jobs", 3)
    assert outputs() == first != {}


def test_no_output_is_ever_read_as_a_document(textfs):
    for name in COMMANDS:
        textfs(*arguments(name, SAMPLE))
    textfs("apriori", SAMPLE, "-o", "out/itemsets.csv", "--max-length", 2, "--rules", "out/rules.csv")
    textfs("compare", ROOT / "configs/paper2.toml", "-o", "out/results")
    textfs("extract", SAMPLE, "--hide-keywords", "-o", "out/hidden")
    for suffix in ("txt", "json", "csv", "md", "tex", "html", "docx"):
        for scored in ("predictions.csv", "topics", "hidden"):
            textfs("evaluate", f"out/{scored}", "-o", f"out/{scored}-scores.{suffix}")
    write_files("out", {"paper.txt": "小麦"})
    result = textfs("segment", "out", "-o", "-")
    assert result.stdout == "paper.txt\t\t小麦\n"
    assert "0 skipped" in result.stderr


def test_a_pipe_is_utf_8_under_a_chinese_windows_code_page(tmp_path):
    write_files(tmp_path, {"论文 一/农业/小麦 (1).txt": "小麦产量"})
    result = subprocess.run(
        [sys.executable, "-m", "textfs_cli", "layer-extract", "论文 一", "-o", "-"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "gbk"},
        capture_output=True,
        check=True,
    )
    assert result.stdout.decode().startswith("doc,label,layer,term,score\n农业/小麦 (1).txt,农业,1,")
    assert "论文 一" in result.stderr.decode()


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "textfs_cli", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "extract" in result.stdout
    assert "click" in result.stderr and "numpy" not in result.stderr


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("textfs ext", "plain,extract"),
        ("textfs select x --method ch", "plain,chi"),
        ("textfs extract p", "file,p"),
    ],
)
def test_shell_completion(words, offered):
    env = {"_TEXTFS_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert CliRunner().invoke(main, prog_name="textfs", env=env).output.split() == [offered]


def test_method_names_are_taken_in_any_case(textfs):
    upper, lower = (textfs("select", SAMPLE, "--method", name, "-o", "-").stdout for name in ("CHI", "chi"))
    assert upper == lower != ""


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [("extract my papers -o out", '"quotes"'), ("extract papers -o out -q", "before the command")],
)
def test_a_slip_in_typing_gets_its_remedy(textfs, typed, remedy):
    assert remedy in error(textfs(*typed.split(), code=2))


@pytest.mark.parametrize("name", [name for name, typed in COMMANDS.items() if ".csv" in typed])
def test_csv_is_never_written_under_a_workbook_name(textfs, name):
    typed = [str(word).replace(".csv", ".xlsx") for word in arguments(name, SAMPLE)]
    assert ".csv" in error(textfs(*typed, code=2))
    assert not outputs()
