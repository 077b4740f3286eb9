"""One paper is one record: in documents.csv, counts, splits, predictions and the leak guard."""

import json
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from helpers import read_rows, write_files

from textfs_cli.core.document import Document
from textfs_cli.core.identity import Identity, letters
from textfs_cli.loading.duplicates import paper_numbers, similarity
from textfs_cli.text import sketches as sketching
from textfs_cli.text.batches import catalogue

ABSTRACT = (
    "We sowed winter wheat at three densities on a dry farm and weighed the grain over four harvests. "
    "Thin stands kept more water in the soil until flowering, and lost less of their yield in a dry year."
)
OTHER = (
    "Forty nurses kept diaries through a year of night shifts, noting when they slept and what they ate. "
    "Those who rested before midnight made fewer slips with medicines and stayed longer in their posts."
)
PAPER = {"title": "Sowing density and drought", "abstract": ABSTRACT, "year": "2021", "authors": "Wu, L."}


def write_records(name, records):
    write_files(".", {name: "".join(json.dumps(record) + "\n" for record in records)})


def chinese(random_source, length):
    return "".join(
        random_source.choices("小麦水稻玉米产量灌溉土壤病毒疫苗患者血压市场价格银行利率网络算法", k=length)
    )


@pytest.fixture
def duplicates(textfs):
    def of(*records):
        write_records("t.jsonl", records)
        textfs("extract", "t.jsonl", "-o", "out")
        return [row["duplicate_of"] for row in read_rows("out/documents.csv")]

    return of


@pytest.mark.parametrize(
    "twin",
    [
        {"doi": "https://doi.org/10.5555/WHEAT.1", "title": "SOWING DENSITY AND DROUGHT"},
        {"doi": "10.5555/wheat.1", "title": "播种密度与干旱", "authors": "吴丽", "year": "2022"},
        {"title": "Sowing Density and Drought.", "authors": "Li Wu", "year": "2021"},
        {"title": "Sowing density and drought", "abstract": ABSTRACT[:90] + "..."},
        {"abstract": ABSTRACT + " © 2021 Elsevier Ltd. All rights reserved."},
        {"title": "Sowing densty", "abstract": ABSTRACT.upper().replace("FOUR", "4"), "year": "2020"},
    ],
)
def test_a_twin_points_at_the_fullest_record(duplicates, twin):
    assert duplicates(twin, PAPER | {"doi": "10.5555/wheat.1"}) == ["2", ""]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"title": "论社会思潮", "authors": "张三"}, {"title": "论社会思潮", "authors": "李四"}),
        ({"title": "论社会思潮", "year": "1990"}, {"title": "论社会思潮", "year": "2011"}),
        (PAPER, PAPER | {"abstract": OTHER}),
        ({"title": "Editorial", "doi": "10.5555/a"}, {"title": "Editorial", "doi": "10.5555/b"}),
        (PAPER | {"doi": "10.5555/a"}, PAPER | {"doi": "10.5555/b", "title": "Sowing density, part II"}),
        (
            PAPER | {"doi": "10.5555/book"},
            {"doi": "10.5555/book", "title": "Night shifts", "authors": "Ng, A."},
        ),
        ({"text": "Vaccines against hepatitis B"}, {"text": "Vaccines against hepatitis C"}),
        ({"title": "Programming in C++"}, {"title": "Programming in C#"}),
    ],
)
def test_different_papers_stay_apart(duplicates, first, second):
    assert duplicates(first, second) == ["", ""]


def test_a_bare_title_does_not_join_two_papers(duplicates):
    years = ({"title": "论社会思潮", "year": year} for year in ("1990", "", "2011", "1990"))
    assert duplicates(*years) == ["", "", "", "1"]


def test_a_whole_paper_is_fuller_than_its_record(duplicates):
    assert duplicates(PAPER, {"title": PAPER["title"], "abstract": ABSTRACT, "text": OTHER * 4}) == ["2", ""]


def test_copies_are_listed_but_counted_once(textfs):
    paper = "小麦灌溉\n关键词：小麦；灌溉\n少浇水也能增产。"
    write_files("c", {"a.txt": paper, "b.txt": paper, "c.txt": paper.replace("\n", "\r\n").encode("utf-16")})
    assert "(2 duplicates of others)" in textfs("extract", "c", "-o", "out").stderr
    rows = read_rows("out/documents.csv")
    assert [(row["duplicate_of"], row["note"]) for row in rows] == [
        ("", ""),
        *[("a.txt", "copy of a.txt")] * 2,
    ]
    assert len({row["key"] for row in rows}) == 1
    assert {row["documents"] for row in read_rows("out/terms.csv")} == {"1"}
    assert {row["weight"] for row in read_rows("out/cooccurrence.csv")} == {"1"}


def twinned_records(count):
    """Records, and each again as another catalogue has it: with only its DOI and title, or only its text."""
    source = random.Random(0)
    records = [
        {
            "label": "ab"[n % 2],
            "title": chinese(source, 12),
            "abstract": chinese(source, 300),
            "doi": f"10.5555/{n}",
        }
        for n in range(count)
    ]
    twins = [
        record | ({"abstract": ""} if n % 3 else {"title": "", "doi": "", "abstract": record["abstract"][3:]})
        for n, record in enumerate(records)
    ]
    return records, twins[::-1]


def test_twins_stay_on_one_side_of_a_split(textfs):
    records, twins = twinned_records(20)
    write_records("t.jsonl", records + twins)
    textfs("split", "t.jsonl", "--train", "train.txt", "--test", "test.txt")
    tested = {int(line.split("\t")[0]) for line in Path("test.txt").read_text("utf-8").splitlines()}
    assert tested
    assert tested == {41 - number for number in tested}


def test_twins_of_training_documents_are_marked_also_by_a_saved_model(textfs):
    records, twins = twinned_records(20)
    write_records("train.jsonl", records[:12])
    write_records("test.jsonl", records[12:] + twins[-3:])
    textfs(
        "classify", "--train", "train.jsonl", "--test", "test.jsonl", "-o", "a.csv", "--save-model", "m.npz"
    )
    textfs("classify", "--model", "m.npz", "--test", "test.jsonl", "-o", "b.csv")
    assert [row["seen_in_training"] for row in read_rows("a.csv")] == ["0"] * 8 + ["1"] * 3
    assert read_rows("a.csv") == read_rows("b.csv")


def test_features_fitted_on_another_export_of_the_test_papers_are_refused(textfs):
    records, twins = twinned_records(20)
    write_records("train.jsonl", records[:10])
    write_records("test.jsonl", records[10:])
    write_records("twins.jsonl", twins)
    textfs("select", "twins.jsonl", "--method", "df", "-o", "df.csv")
    sides = ["--train", "train.jsonl", "--test", "test.jsonl"]
    assert (
        "fitted on 10 documents"
        in textfs("classify", *sides, "--features", "df.csv", "-o", "p.csv", code=1).stderr
    )


def slow_similarity(first, second):
    one, other = ({text[at : at + 8] for at in range(len(text))} for text in map(letters, (first, second)))
    return len(one & other) / len(one | other)


def edited(source, text, slips):
    characters = list(text)
    for _ in range(slips):
        characters[source.randrange(len(characters))] = "甲"
    return "".join(characters)


@pytest.mark.parametrize("seed", range(5))
def test_sketches_estimate_the_shared_runs_of_letters(seed):
    source = random.Random(seed)
    errors = []
    for length in source.choices([30, 200, 3000, 40_000], k=20):
        text = chinese(source, length)
        other = edited(source, text, source.randrange(length // 10))
        first, second = (np.frombuffer(sketch.bins, "<u2") for sketch in sketching.sketches([text, other]))
        errors.append(similarity(first, second) - slow_similarity(text, other))
    assert abs(np.mean(errors)) < 0.04
    assert np.abs(errors).max() < 0.2


def test_a_sketch_does_not_depend_on_the_texts_beside_it():
    source = random.Random(0)
    texts = [chinese(source, source.choice([0, 1, 7, 8, 9, 500, 20_000])) for _ in range(40)]
    assert sketching.sketches(texts) == [sketching.sketches([text])[0] for text in texts]


def test_stored_sketches_and_keys_keep_their_meaning():
    (entry,) = catalogue([Document(title="小麦", abstract=ABSTRACT)])
    assert (entry.key, entry.length, entry.sketch[:8].hex()) == ("k09ee299f01f680e", 157, "c1405e3a0000d03f")


@pytest.mark.parametrize("seed", range(3))
def test_near_copies_are_those_that_comparing_every_pair_finds(seed):
    source = random.Random(seed)
    texts = [chinese(source, source.randrange(400, 2000)) for _ in range(20)]
    texts += [edited(source, text, source.choice([1, 2, len(text) // 15])) for text in texts]
    source.shuffle(texts)
    papers = paper_numbers(
        [Identity.of(entry) for entry in catalogue([Document(body=text) for text in texts])]
    )
    for a, b in combinations(range(len(texts)), 2):
        assert (papers[a] == papers[b]) == (slow_similarity(texts[a], texts[b]) > 0.8)
