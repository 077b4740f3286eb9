"""A function and a row are all that a new method needs to reach the commands, configs and Python."""

from importlib import import_module, reload
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
from helpers import SAMPLE, read_rows

from textfs_cli.api import TermSelector
from textfs_cli.classifiers.linear import Linear
from textfs_cli.classifiers.methods import CLASSIFIERS
from textfs_cli.clustering.methods import CLUSTERERS
from textfs_cli.core.methods import option_parameters
from textfs_cli.selection.ranking import with_classes
from textfs_cli.selection.selectors import SELECTORS, Selector
from textfs_cli.vectors.projections import PROJECTIONS

TABLES = {"select": SELECTORS, "project": PROJECTIONS, "classify": CLASSIFIERS, "cluster": CLUSTERERS}


@pytest.fixture
def add_row():
    """Commands read their table when they are imported, so they are imported again."""
    commands = []

    def add(command, row):
        commands.append(command)
        TABLES[command]["new"] = row
        reload(import_module(f"textfs_cli.cli.{command}"))

    yield add
    for command in commands:
        del TABLES[command]["new"]
        reload(import_module(f"textfs_cli.cli.{command}"))


@pytest.mark.parametrize("command", TABLES)
def test_the_command_has_every_option_of_its_methods(command):
    offered = {option.name for option in import_module(f"textfs_cli.cli.{command}").command.params}
    assert {name for row in TABLES[command].values() for name in option_parameters(row)} <= offered


def test_a_new_selector(textfs, add_row):
    def first_terms(sample, top, *, at_most: Annotated[int, "terms to keep"] = 1):
        return with_classes(sample, np.arange(at_most), np.ones(at_most))

    add_row("select", Selector(first_terms))
    assert "new: terms to keep.  [default: 1]" in textfs("select", "--help").stdout
    textfs("select", SAMPLE, "--method", "new", "--at-most", 3, "-o", "f.csv")
    assert len(read_rows("f.csv")) == 3
    Path("c.toml").write_text('selectors = [{ method = "new", at-most = 400 }]\nfolds = 2')
    textfs("compare", "c.toml", "--corpus", SAMPLE, "-o", "out")
    assert all(1 < int(row["features"]) <= 400 for row in read_rows("out/results.csv"))
    assert TermSelector("new", options={"at_most": 2}).fit(np.eye(4), [0, 0, 1, 1]).ranking_.tolist() == [
        0,
        1,
    ]


def test_a_new_classifier(textfs, add_row):
    def constant(x, classes, copies, workers, *, answer: Annotated[int, "the class to give"] = 0):
        biases = np.eye(classes.max() + 1, dtype=np.float32)[answer]
        return Linear(np.zeros((x.shape[1], len(biases)), np.float32), biases, False)

    add_row("classify", constant)
    textfs(
        "classify", "--train", SAMPLE, "--test", SAMPLE, "--classifier", "new", "--answer", 1, "-o", "p.csv"
    )
    rows = read_rows("p.csv")
    assert {row["predicted"] for row in rows} == {sorted({row["label"] for row in rows})[1]}


def test_a_new_clustering_method(textfs, add_row):
    def dealt(counts, k, workers, *, piles: Annotated[int, "clusters to deal into"] = 2):
        return CLUSTERERS["kmeans"](counts, 1, workers)._replace(clusters=np.arange(counts.shape[0]) % piles)

    add_row("cluster", dealt)
    textfs("cluster", SAMPLE, "--method", "new", "--piles", 5, "-o", "out")
    assert len(read_rows("out/clusters.csv")) == 5
