"""No command loses a file. Each test runs for every command, and every output of it."""

import os
import shutil
import stat
import sys
from pathlib import Path

import pytest
from helpers import SAMPLE, write_files

from textfs_cli.cli.main import COMMANDS
from textfs_cli.store.ledger import LEDGER
from textfs_cli.store.own_outputs import SIDECAR_SUFFIX

# Inputs are in the working folder, and every output goes below out/.
TYPED = {
    "extract": "papers -o out",
    "segment": "papers -o out/tokens.txt",
    "split": "papers --train out/train.parquet --test out/test.parquet",
    "layer-extract": "papers -o out/layers.csv",
    "apriori": "papers -o out/itemsets.csv --rules out/rules.csv --max-length 2",
    "select": "papers --method chi -o out/features.csv",
    "reduce": "papers --features words.txt -o out/reduct.csv",
    "project": "papers --features words.txt -o out/projection.npz",
    "classify": "--train papers --test papers -o out/predictions.csv --save-model out/model.npz",
    "export": "--train papers --features words.txt --format libsvm -o out",
    "evaluate": "scored -o out/scores.md",
    "cluster": "papers -k 2 --tag-weights weights.toml -o out",
    "compare": "grid.toml -o out",
}
INPUTS = {
    "words.txt": "小麦\n水稻\n患者\n治疗\n土壤\n",
    "stop.txt": "研究\n",
    "labels.csv": "doc,label\n农业/cover-crops.txt,农业\n",
    "weights.toml": "[tags]\nb = 2\n",
    "scored/assignments.csv": "doc,label,cluster\na,x,1\nb,y,2\n",
    "grid.toml": 'corpus = "papers"\nfolds = 2\nselectors = ["words.txt"]\nsynonyms = "same.txt"\n',
    "same.txt": "小麦,冬小麦\n",
}
SHARED = "--stop-words stop.txt --metadata labels.csv -j 1"
TIMED = {"timings.csv", "report.html", LEDGER}


def test_every_command_is_tried():
    assert TYPED.keys() == COMMANDS.keys()


@pytest.fixture(params=TYPED)
def run(request, textfs):
    write_files(".", INPUTS)
    for label in ("农业", "医学"):
        for paper in sorted((SAMPLE / label).iterdir())[:4]:
            write_files(f"papers/{label}", {paper.name: paper.read_bytes()})
    name = request.param
    typed = f"{TYPED[name]} {'' if name == 'evaluate' else SHARED}"

    def run_command(code=0, **renamed):
        words = ["/".join(renamed.get(part, part) for part in word.split("/")) for word in typed.split()]
        return textfs(name, *words, code=code)

    run_command.name = name
    return run_command


def contents(folder="out"):
    """Every file, hidden ones too, but for compare's cache."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and ".textfs-cache" not in path.parts)
    return {path: path.read_bytes() for path in sorted(files)}


def outputs():
    return [path for path in contents() if path.name != LEDGER and not path.name.endswith(SIDECAR_SUFFIX)]


def test_a_rerun_is_silent_and_keeps_permissions(run):
    said = run().stderr
    before = contents()
    assert [path for path in before if path.name.startswith(".")] == [Path("out", LEDGER)]
    for path in before:
        path.chmod(0o640)
        os.utime(path, (1, 1))
    mode = path.stat().st_mode
    assert "is kept" not in said + run().stderr
    assert contents().keys() == before.keys()
    for path, data in contents().items():
        assert data == before[path] or (run.name == "compare" and path.name in TIMED)
        assert stat.S_IMODE(path.stat().st_mode) == stat.S_IMODE(mode)
        assert path.stat().st_mtime > 1  # or make would run it again for ever


@pytest.mark.parametrize("word", ["edited", "kept"])
def test_edited_outputs_and_the_users_own_files_are_kept(run, word):
    run()
    mine = {path: f"my work on {path}".encode() for path in outputs()}
    if word == "kept":
        shutil.rmtree("out")
    write_files(".", mine)
    said = run().stderr
    for path, data in mine.items():
        copy = path.with_stem(f"{path.stem}.{word}-1")
        assert copy.read_bytes() == data != path.read_bytes()
        assert str(copy) in said
    assert "is kept" not in run().stderr


@pytest.fixture(scope="module")
def opened():
    """The names of the files that this process opens, as Python itself reports them."""
    names = []
    listening = [True]
    sys.addaudithook(lambda event, details: listening and event == "open" and names.append(details[0]))
    yield names
    listening.clear()


def test_no_file_that_is_read_can_be_replaced(run, opened):
    given = contents(".")
    opened.clear()
    run()
    names = {os.path.realpath(name) for name in opened if isinstance(name, str | Path)}
    read = {path.parts[0]: path for path in given if os.path.realpath(path) in names}
    targets = outputs()
    assert read and targets
    # Every output is tried with one input, and every input with one output.
    first, *others = read.values()
    for source, target in [*((first, each) for each in targets), *((each, targets[-1]) for each in others)]:
        for path in contents():
            path.unlink()
        target.symlink_to(source.resolve())
        assert "is an input" in run(code=2).stderr
        assert source.read_bytes() == given[source]
        assert list(contents()) == [target]


def test_a_file_open_in_excel_leaves_every_output_as_it_was(run, monkeypatch):
    run()
    for path in outputs():
        path.write_bytes(path.read_bytes() + b"\n")
    before = contents()
    replace = os.replace
    for held in {outputs()[0], outputs()[-1], Path("out", LEDGER)}:

        def as_on_windows(source, target, held=held):
            if held.resolve() in (Path(source), Path(target)):
                raise PermissionError(13, "Access is denied")
            replace(source, target)

        monkeypatch.setattr(os, "replace", as_on_windows)
        said = run(code=1).stderr
        assert f"cannot write {held}: Access is denied; close it" in said
        assert "rote " not in said
        assert contents() == before


def test_no_output_is_read_as_a_paper_even_once_moved_or_kept(run, textfs):
    run()
    for path in outputs():
        path.write_text("title,abstract\n改过的,表格\n", "utf-8")
    run()
    write_files(Path("out").rename("moved"), {"paper.txt": "小麦"})
    result = textfs("segment", "moved", "-o", "-")
    assert result.stdout == "paper.txt\t\t小麦\n"
    assert "0 skipped" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_paths_that_are_not_utf_8(run):
    names = {name: os.fsdecode("论文".encode("gbk") + name.encode()) for name in ("papers", "scored", "out")}
    if run.name == "compare":
        write_files(names["scored"], {name: INPUTS[name] for name in ("grid.toml", "words.txt", "same.txt")})
        Path("papers").rename(Path(names["scored"], "papers"))
        names["grid.toml"] = f"{names['scored']}/grid.toml"
    else:
        for name in ("papers", "scored"):
            Path(name).rename(names[name])
    run(**names)
    assert contents(names["out"])
