import json
import math
import random
from itertools import groupby, pairwise, product

import numpy as np
import pytest
from helpers import read_rows, write_files
from openpyxl import load_workbook

from textfs_cli.keywords.bursts import burst_gains, burst_states


def slow_bursts(counts, papers):
    """Try every sequence of states. Returns the cheapest, and each year's saving in a burst."""
    usual = sum(counts) / sum(papers)
    if usual in (0, 1):
        return [0] * len(papers), [0] * len(papers)
    costs = [
        [-math.log(math.comb(d, r) * p**r * (1 - p) ** (d - r)) for p in (usual, min(2 * usual, 0.9999))]
        for r, d in zip(counts, papers, strict=True)
    ]

    def cost(states):
        entries = sum(after > before for before, after in pairwise((0, *states)))
        fit = sum(year[state] for year, state in zip(costs, states, strict=True))
        return round(fit + entries * math.log(len(papers)), 8), sum(states)

    return list(min(product((0, 1), repeat=len(papers)), key=cost)), [low - high for low, high in costs]


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_agrees_with_trying_every_sequence(seed):
    generator = np.random.default_rng(seed)
    papers = generator.integers(1, 40, generator.integers(2, 9))
    counts = generator.binomial(papers, generator.random((12, len(papers))) ** generator.integers(1, 6))
    counts = np.vstack([counts, papers, 0 * papers])
    found = burst_states(burst_gains(counts, papers)).tolist()
    assert found == [slow_bursts(row, papers.tolist())[0] for row in counts.tolist()]


def test_the_files_have_the_bursts_of_the_slow_way(textfs):
    generator = random.Random(1)
    papers = {2011: 30, 2012: 1, 2013: 30, 2015: 40, 2016: 25, 2017: 35, 2018: 30}
    busy = {"小麦": (2011, 2013), "水稻": (2015,), "玉米": (2011, 2018), "大豆": ()}
    records = [
        {"title": f"论文{year}第{n}号", "year": year, "keywords": ["农业"]}
        for year, count in papers.items()
        for n in range(count)
    ]
    for record, (term, years) in product(records, busy.items()):
        if generator.random() < (0.7 if record["year"] in years else 0.05):
            record["keywords"].append(term)
    undated = {"title": "没有年份", "keywords": ["小麦"]}
    write_files(".", {"c.jsonl": "\n".join(map(json.dumps, [*records, undated]))})
    textfs("extract", "c.jsonl", "-o", "out")

    rows, bursts = set(), set()
    for term in ("农业", *busy):
        counts = [sum(r["year"] == year and term in r["keywords"] for r in records) for year in papers]
        states, savings = slow_bursts(counts, list(papers.values()))
        years = list(zip(papers, counts, states, savings, strict=True))
        rows |= {(term, str(y), str(n), f"{n / papers[y]:.6g}", str(s)) for y, n, s, _ in years if n or s}
        for run in (list(run) for state, run in groupby(years, key=lambda year: year[2]) if state):
            bursts.add((term, round(sum(year[3] for year in run), 4), run[0][0], run[-1][0]))
    assert {tuple(row.values()) for row in read_rows("out/trends.csv")} == rows
    assert {row[:4] for row in list(load_workbook("out/review.xlsx")["Bursts"].values)[1:]} == bursts
    assert sorted(term for term, *_ in bursts) == ["小麦", "水稻", "玉米", "玉米"]
    assert ("小麦", "2012", "0", "0", "1") in rows
