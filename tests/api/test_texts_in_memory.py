"""DataFrames, texts and word lists are read as the same things in files are."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from frames import assert_same_table
from helpers import SAMPLE, write_files

from textfs_cli import api
from textfs_cli.api import InputError, load_corpus
from textfs_cli.loading.corpora import load_corpora
from textfs_cli.vectors.counts import count

TEXTS = ["小麦的产量与灌溉", "患者的血压与随访", "水稻的产量与施肥", "患者的血糖与运动"]


@pytest.fixture(scope="module")
def papers():
    """Shuffled, with numeric ids and labels."""
    table = api.documents(SAMPLE)
    return pd.DataFrame(
        {
            "id": range(101, 141),
            "题名": table["title"],
            "摘要": table["abstract"],
            "keywords": table["author_keywords"].str.split(";"),
            "year": table["year"].astype(float),
            "label": table["label"].map({"农业": 2, "医学": 10, "经济": 0, "计算机": 1}),
        }
    ).sample(frac=1, random_state=0)


def as_arrow(table):
    return pd.read_parquet(io.BytesIO(table.to_parquet()), dtype_backend="pyarrow")


@pytest.mark.parametrize(
    "vary",
    [
        lambda table: table,
        lambda table: table.set_index("id"),
        lambda table: table.astype({"label": "category"}),
        lambda table: table.astype({"label": "float32"}),
        lambda table: table.assign(
            year=pd.to_datetime(table["year"].astype("Int64").astype("string"), format="%Y")
        ),
        lambda table: table.convert_dtypes(),
        lambda table: pd.read_parquet(io.BytesIO(table.to_parquet())),
        as_arrow,
        lambda table: table.assign(scan=b"\x89PNG", vector=list(np.eye(40))),
        lambda table: table.to_dict("records"),
    ],
)
def test_a_dataframe_is_read_as_its_file_is(tmp_path, papers, vary):
    papers.astype({"year": "Int64"}).to_json(tmp_path / "papers.jsonl", orient="records", lines=True)
    assert load_corpus(vary(papers)).listing == load_corpus(tmp_path / "papers.jsonl").listing


def test_dataframes_are_classified_as_their_files_are(textfs, papers):
    train, test = papers[:24].copy(), papers[24:]
    train.loc[train.index[:2], "label"] = np.nan
    for name, table in (("train", train.astype({"label": "Int64"})), ("test", test)):
        table.to_json(f"{name}.jsonl", orient="records", lines=True)
    textfs("classify", "--train", "train.jsonl", "--test", "test.jsonl", "-o", "p.csv")
    before = train.copy()
    assert_same_table(api.classify(train, test), "p.csv")
    assert train.equals(before)


def test_results_go_back_into_their_own_rows(papers):
    train, test = api.split(papers)
    predictions = api.classify(train, test)
    for table in (predictions, api.cluster(papers, 4).assignments, api.documents(test)):
        assert (table["doc"] == papers["id"][table.index]).all()
        assert (table["label"] == papers["label"][table.index]).all()
    assert (predictions["predicted"] == predictions["label"]).mean() > 0.6


def test_every_text_keeps_its_place():
    texts, labels = [TEXTS[0], None, " ", np.nan, "水稻\ud83d", 2019], [1, 2.0, None, pd.NA, np.nan, ""]
    table = api.documents(load_corpus(texts, labels))
    assert table["status"].tolist() == ["ok", "skipped", "skipped", "skipped", "ok", "ok"]
    assert table["doc"].tolist() == list("123456")
    assert table["label"].fillna(0).tolist() == [1, 2, 0, 0, 0, 0]


@pytest.mark.parametrize("form", [list, tuple, iter, np.array, pd.Series, lambda items: np.c_[items]])
def test_texts_and_labels_come_in_any_sequence(form):
    corpus = load_corpus(form(TEXTS), form([0, 1, 0, 1]))
    assert corpus.listing == load_corpus(pd.DataFrame({"text": TEXTS, "label": list("0101")})).listing


def test_labels_replace_a_column_or_name_one():
    table = pd.DataFrame({"评论": TEXTS, "label": list("wxyz"), "组": [["a"], ["b", "a"], [], ["b"]]})
    columns = {"text": "评论"}
    assert load_corpus(table, [[1], [2], [1], [2]], columns=columns).labels.tolist() == list("1212")
    assert load_corpus(table, list("abab"), columns=columns).labels.tolist() == list("abab")
    assert load_corpus(table, "组", columns=columns, several_labels="first").labels.tolist() == [
        *"ab",
        "",
        "b",
    ]
    with pytest.raises(InputError, match="several labels"):
        api.select(load_corpus(table, "组", columns=columns))


def test_columns_may_be_numbered_and_terms_a_table():
    corpus = load_corpus(pd.DataFrame({0: TEXTS, 1: [1, 2, 1, 2]}), columns={"text": 0, "label": 1})
    counts, terms = api.term_counts(TEXTS, api.select(corpus, "chi", 2))
    assert (terms, counts.toarray().tolist()) == (["产量", "患者"], [[1, 0], [0, 1]] * 2)


def test_word_lists_are_read_as_their_files_are(textfs):
    write_files(
        ".", {"u.txt": "节水灌溉\nＡＩ 芯片", "s.txt": "研究\n方法", "y.txt": "小麦,冬小麦", "s2.txt": "方法"}
    )
    expected = load_corpus(TEXTS, user_dict="u.txt", stop_words=Path("s.txt"), synonyms="y.txt").tokeniser
    user_dict = pd.Series(["节水灌溉", None, "ＡＩ 芯片"])
    for stop_words, synonyms in [
        ({"研究", "方法"}, [("小麦", "冬小麦")]),
        (["研究", "s2.txt"], {"小麦": "冬小麦"}),
        (np.array(["研究", "方法"]), {"小麦": ["冬小麦"]}),
    ]:
        corpus = load_corpus(TEXTS, user_dict=user_dict, stop_words=stop_words, synonyms=synonyms)
        assert corpus.tokeniser == expected
    textfs("segment", SAMPLE, "-o", "stored.parquet")
    assert "小麦" not in api.term_counts(load_corpus("stored.parquet", stop_words=["小麦"]))[1]


def test_test_texts_are_read_as_the_training_corpus_was():
    train = load_corpus(TEXTS, ["Crop", "Care"] * 2, synonyms=[["小麦", "wheat"]])
    table = api.classify(train, pd.DataFrame({"text": ["wheat"], "label": ["crop"]}))
    assert table.loc[0, ["label", "predicted"]].tolist() == ["Crop", "Crop"]
    with pytest.raises(InputError, match="loaded with another --synonyms"):
        api.classify(train, load_corpus(["wheat"]))


def test_corpora_loaded_apart_are_counted_as_if_loaded_together(tmp_path):
    write_files(
        tmp_path, {"a.txt": "维生素D与2型糖尿病。ROCK ART OF THE NORTH", "b.txt": "hepatitis B, IT 与维生素D"}
    )
    paths = [SAMPLE / "农业", tmp_path / "a.txt", SAMPLE / "医学", tmp_path / "b.txt"]
    for apart, together in zip(load_corpora(list(map(load_corpus, paths))), load_corpora(paths), strict=True):
        assert api.term_counts(apart)[1] == api.term_counts(together)[1]
        for keys in (None, together.terms[::3]):
            for ours, theirs in zip(count(apart, keys).blocks, count(together, keys).blocks, strict=True):
                assert (ours != theirs).nnz == 0


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "no documents"),
        ([None, ""], {}, "none of its 2 documents"),
        (TEXTS, {"labels": [1]}, "1 labels for 4 documents"),
        (TEXTS, {"labels": np.eye(4)}, "one item a document"),
        (set(TEXTS), {}, "one item a document"),
        ([("小麦", "农业")], {}, "labels="),
        ("小麦" * 300, {}, "put it in a list"),
        (TEXTS, {"stop_words": "的"}, "does not exist"),
        ([b"wheat"], {}, "decode"),
        (list(SAMPLE.glob("*/*.md")), {}, "paths, not texts"),
        (list(map(str, SAMPLE.glob("*/*.md"))), {}, "paths, not texts"),
        (pd.DataFrame({"评论": TEXTS}), {}, "its columns are: 评论"),
        (SAMPLE, {"labels": [1] * 40}, "subfolders or metadata"),
        (TEXTS, {"synonyms": ["小麦", "冬小麦"]}, "must be lists"),
        (TEXTS, {"stop_words": [["小麦"]]}, "must be a word"),
        (TEXTS, {"metadata": pd.DataFrame()}, "must be a file"),
    ],
)
def test_what_cannot_be_read_is_refused(documents, options, message):
    with pytest.raises(InputError, match=message):
        load_corpus(documents, **options)


def run_script(folder, text):
    (folder / "script.py").write_text(text, "utf-8")
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_heavy_libraries_load_only_when_needed(tmp_path):
    script = f"""
import sys
from textfs_cli import api
print(sorted({{"numpy", "pandas", "sklearn"}} & set(sys.modules)))
api.extract_keywords(api.load_corpus({str(SAMPLE)!r}, stop_words=["wheat"]))
print(sorted({{"pandas", "sklearn"}} & set(sys.modules)))
print(all(getattr(api, name).__name__ == name for name in api.__all__))
"""
    assert run_script(tmp_path, script) == ["[]", "[]", "True"]


def test_workers_need_neither_fork_nor_a_main_guard(tmp_path):
    """A second thread, as a notebook has, makes workers start as they do on Windows."""
    script = f"""
import threading
from textfs_cli import api
from textfs_cli.loading import reading
threading.Thread(target=threading.Event().wait, daemon=True).start()
reading._SMALL_BYTES = 0
print("started")
texts = {TEXTS!a} * 5
print(api.load_corpus(texts, jobs=2).listing == api.load_corpus(texts, jobs=1).listing)
"""
    assert run_script(tmp_path, script) == ["started", "True"]
