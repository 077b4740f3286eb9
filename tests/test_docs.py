"""The manual's commands, programs and links work."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from frames import assert_same_table
from helpers import ROOT, SAMPLE

from textfs_cli.cli.main import main

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
# The other pages' examples name files of the reader's own.
TUTORIALS = ["README.md", "README.zh.md", "docs/walkthrough.md", "docs/walkthrough.zh.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").replace("&&", "\n").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.strip().startswith("textfs ")]


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_tutorial_runs_from_top_to_bottom(textfs, name):
    for copy in ("sample_corpus", "papers"):
        shutil.copytree(SAMPLE, copy)
    shutil.copytree(ROOT / "configs", "configs")
    for config in blocks(ROOT / name, "toml"):
        Path("experiment.toml").write_text(config, "utf-8")
    assert commands(ROOT / name)
    for arguments in commands(ROOT / name):
        textfs(*arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_is_a_valid_command_and_every_link_leads_somewhere(page):
    for name, *arguments in commands(page):
        assert main.get_command(None, name).make_context(name, arguments, **main.context_settings).params
    for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_python_examples_run_and_predict_as_the_commands_do(textfs, capsys):
    page, names = ROOT / "docs/python.md", {}
    shutil.copytree(SAMPLE, "sample_corpus")
    exec("".join(blocks(page, "python")), names)
    assert float(capsys.readouterr().out.splitlines()[-1]) > 0.7
    for arguments in commands(page):
        textfs(*arguments)
    assert_same_table(names["predictions"], "chi.pred.csv")


def test_the_command_reference_is_current():
    generated = runpy.run_path(str(ROOT / "tools/command_reference.py"))["command_reference"]()
    assert (ROOT / "docs/commands.md").read_text("utf-8") == generated, "run: make docs"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
