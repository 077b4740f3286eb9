"""Every method that draws random numbers follows --seed, and none uses more cores than --jobs."""

from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLE
from threadpoolctl import threadpool_info, threadpool_limits

from textfs_cli.classifiers.methods import CLASSIFIERS
from textfs_cli.clustering.methods import CLUSTERERS
from textfs_cli.core.parallel import Workers
from textfs_cli.selection.iaca import Distances
from textfs_cli.selection.selectors import SELECTORS

COMMANDS = [
    *(f"select --method {name} --top 20 --seed 7 -o out.csv" for name in SELECTORS),
    "select --method four-layer --seeding entropy --seed 7 -o out.csv",
    "layer-extract --seeding entropy --seed 7 -o out.csv",
    *(f"cluster --method {name} --seed 7 -o out" for name in CLUSTERERS),
    *(f"classify --classifier {name} -o out.csv --test SAMPLE --train" for name in CLASSIFIERS),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_method_gets_the_seed_and_the_jobs(textfs, monkeypatch, command):
    seeds, jobs, generator = set(), set(), np.random.default_rng
    monkeypatch.setattr(np.random, "default_rng", lambda seed: seeds.add(seed) or generator(seed))
    monkeypatch.setattr(Workers, "cores", property(lambda workers: jobs.add(workers.jobs) or 1))
    textfs(*(SAMPLE if word == "SAMPLE" else word for word in command.split()), SAMPLE, "-j", 1)
    assert jobs == {1}
    if command.startswith("cluster"):
        assert 7 in seeds  # hashes of rows have a fixed seed besides
    elif "reduct" not in command:  # its hashes are random, but its result is not
        assert seeds <= {7}


def test_four_layer_terms_change_with_the_seed(textfs):
    for seed in (0, 1):
        textfs(
            "select",
            SAMPLE,
            "--method",
            "four-layer",
            "--seeding",
            "entropy",
            "--seed",
            seed,
            "-o",
            f"{seed}.csv",
        )
    assert Path("0.csv").read_bytes() != Path("1.csv").read_bytes()


def test_iaca_multiplies_on_no_more_threads_than_jobs(textfs, monkeypatch):
    threads, between = set(), Distances.between

    def watched(*arguments):
        threads.update(pool["num_threads"] for pool in threadpool_info())
        return between(*arguments)

    monkeypatch.setattr(Distances, "between", watched)
    with threadpool_limits(2):
        textfs("select", SAMPLE, "--method", "iaca", "--top", 5, "-j", 1, "-o", "out.csv")
    assert threads <= {1}
