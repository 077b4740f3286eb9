from collections import Counter

import pyarrow.parquet as pq
import pytest
from helpers import SAMPLE, write_files

from textfs_cli.loading.corpora import load_corpus
from textfs_cli.metrics.folds import fold_numbers


@pytest.fixture
def split(textfs):
    def run(corpus, *options):
        textfs("split", corpus, "--train", "a.parquet", "--test", "b.parquet", *options)
        return [pq.read_table(name).to_pydict() for name in ("a.parquet", "b.parquet")]

    return run


def with_copies():
    return write_files(
        "c", {f"{c}/{n}-{k}.txt": f"{c} word{n}" for c in "xy" for n in range(12) for k in range(n % 3 + 1)}
    )


def test_every_class_is_split_by_the_share(split):
    train, test = split(SAMPLE, "--test-share", 0.3)
    assert set(Counter(test["label"]).values()) == {3}
    assert len({*train["id"], *test["id"]}) == len(train["id"]) + len(test["id"]) == 40


def test_the_seed_decides(split):
    assert split(SAMPLE, "--seed", 1) == split(SAMPLE, "--seed", 1) != split(SAMPLE, "--seed", 2)


@pytest.mark.parametrize("seed", range(4))
def test_copies_stay_on_one_side(split, seed):
    train, test = split(with_copies(), "--seed", seed)
    assert not set(train["fingerprint"]) & set(test["fingerprint"])
    assert abs(len(train["id"]) - len(test["id"])) <= 4


def test_copies_stay_in_one_fold_and_folds_are_even(textfs):
    corpus = load_corpus(with_copies())
    folds = fold_numbers(corpus, 4)
    assert (folds == folds[corpus.originals]).all()
    per_class = Counter(zip(corpus.labels, folds, strict=True))
    assert len(per_class) == 8
    assert max(per_class.values()) - min(per_class.values()) <= 3


def test_a_flat_folder_takes_labels_from_a_spreadsheet_and_a_lone_document_trains(split):
    write_files("flat", {"a.txt": "小麦", "b.txt": "水稻", "c.txt": "病毒"})
    write_files(".", {"labels.csv": "文件名,类别\na.txt,农业\nb.txt,农业\nc.txt,医学\n".encode("gbk")})
    train, test = split("flat", "--metadata", "labels.csv")
    assert (train["label"], test["label"]) == (["农业", "医学"], ["农业"])


def test_no_labels_is_an_error_that_names_the_fix(textfs):
    write_files("flat", {"a.txt": "小麦", "b.txt": "水稻"})
    assert (
        "--metadata" in textfs("split", "flat", "--train", "a.parquet", "--test", "b.parquet", code=1).stderr
    )
