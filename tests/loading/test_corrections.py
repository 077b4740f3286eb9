"""`--metadata` and labels: each row reaches its own record, and counts in every command."""

import csv
import shutil
import unicodedata
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows, write_files

TITLES = [
    f"{crop}的{topic}研究" for crop in ("小麦", "水稻", "玉米") for topic in ("灌溉", "病害", "施肥", "价格")
]


def write_rows(path, rows, without=()):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(
            file, [name for name in rows[0] if name not in without], extrasaction="ignore"
        )
        writer.writeheader()
        writer.writerows(rows)


def write_titles(titles):
    write_rows("t.csv", [{"title": title, "keywords": title[:2]} for title in titles])


@pytest.fixture
def documents(textfs):
    def read(corpus, *options):
        textfs("extract", corpus, "-o", "read", *options)
        return read_rows("read/documents.csv")

    return read


@pytest.mark.parametrize("now", [TITLES[3:], TITLES[::-1], ["广告", *TITLES[:5], *TITLES[6:]]])
def test_rows_follow_their_records_when_those_move(textfs, documents, now):
    write_titles(TITLES)
    rows = [row | {"title": row["title"] + "补", "label": row["title"]} for row in documents("t.csv")]
    write_rows("m.csv", rows)
    textfs("cluster", "t.csv", "-k", 3, "-o", "topics")
    topics = {row["title"]: row["cluster"] for row in read_rows("topics/assignments.csv")}
    write_titles(now)
    assert [(row["title"], row["label"]) for row in documents("t.csv", "--metadata", "m.csv")] == [
        (title + "补", title) if title in TITLES else (title, "") for title in now
    ]
    assert [row["label"] for row in documents("t.csv", "--metadata", "topics/assignments.csv")] == [
        topics.get(title, "") for title in now
    ]


def test_a_row_follows_a_renamed_file_and_not_its_name(documents):
    write_files("c", {"1.txt": "小麦产量", "2.txt": "水稻灌溉"})
    write_rows("m.csv", [row | {"year": f"200{row['doc'][0]}"} for row in documents("c")])
    write_files("c", {"1.txt": "玉米价格", "2.txt": "小麦产量"})
    assert [row["year"] for row in documents("c", "--metadata", "m.csv")] == ["", "2001"]


def test_a_row_still_fits_a_paper_whose_body_was_edited(documents):
    paper = "小麦灌溉研究\n摘要：少浇水也能增产。\n1 引言\n华北缺水。"
    write_files("c", {"a.txt": paper})
    write_rows("m.csv", [row | {"label": "农业"} for row in documents("c")])
    write_files("c", {"a.txt": paper + "地下水位下降。"})
    assert documents("c", "--metadata", "m.csv")[0]["label"] == "农业"


@pytest.mark.parametrize("now", [TITLES[1:], TITLES[::-1], [title + "综述" for title in TITLES]])
def test_a_catalogue_without_keys_is_refused_once_it_no_longer_fits(textfs, documents, now):
    write_titles(TITLES)
    write_rows("m.csv", documents("t.csv"), without=["key"])
    assert [row["title"] for row in documents("t.csv", "--metadata", "m.csv")] == TITLES
    write_titles(now)
    assert "no longer fits" in textfs("extract", "t.csv", "--metadata", "m.csv", "-o", "out", code=1).stderr


@pytest.mark.parametrize("now", [TITLES[1:], ["广告", *TITLES]])
def test_so_are_clusters_without_keys(textfs, now):
    write_rows("m.csv", [{"doc": n, "label": "", "cluster": n % 2 + 1} for n in range(1, len(TITLES) + 1)])
    write_titles(now)
    assert "no longer fits" in textfs("extract", "t.csv", "--metadata", "m.csv", "-o", "out", code=1).stderr


def test_an_excluded_record_is_in_no_command(textfs, documents):
    rows = documents(SAMPLE)
    gone = rows[0]["doc"]
    write_rows("m.csv", [rows[0] | {"status": "Excluded"}, *rows[1:]])
    textfs("segment", SAMPLE, "--metadata", "m.csv", "-o", "c.parquet")
    for corpus in ([SAMPLE, "--metadata", "m.csv"], ["c.parquet"]):
        assert [row["status"] for row in documents(*corpus)] == ["excluded"] + ["ok"] * 39
        textfs("classify", "--train", SAMPLE, "--test", *corpus, "-o", "p.csv")
        textfs("cluster", *corpus, "-o", "topics")
        for table in ("read/keywords.csv", "p.csv", "topics/assignments.csv"):
            assert gone not in {row["doc"] for row in read_rows(table)}
    write_rows("m.csv", rows)
    assert "segment" in textfs("extract", "c.parquet", "--metadata", "m.csv", "-o", "out", code=1).stderr


def test_a_mistyped_status_is_refused(textfs, documents):
    write_rows("m.csv", [row | {"status": "exlcuded"} for row in documents(SAMPLE)])
    assert "exlcuded" in textfs("extract", SAMPLE, "--metadata", "m.csv", "-o", "out", code=1).stderr


def test_predictions_serve_as_labels_where_there_are_none(textfs, documents):
    write_rows(
        "t.csv", [{"title": "水稻产量与氮肥", "label": ""}, {"title": "小麦产量与灌溉", "label": "经济"}]
    )
    textfs("classify", "--train", SAMPLE, "--test", "t.csv", "-o", "p.csv")
    assert [row["label"] for row in documents("t.csv", "--metadata", "p.csv")] == ["农业", "经济"]


def test_a_corrected_copy_is_classified_by_its_own_text(textfs):
    write_files("c", dict.fromkeys(["a.txt", "b.txt"], "一项研究\n摘要：小麦水稻的产量与土壤灌溉。"))
    write_rows("m.csv", [{"doc": "b.txt", "abstract": "患者的临床疗效与随机对照试验。"}])
    textfs("classify", "--train", SAMPLE, "--test", "c", "--metadata", "m.csv", "-o", "p.csv")
    assert [(row["predicted"], row["copy_of"]) for row in read_rows("p.csv")] == [("农业", ""), ("医学", "")]


def test_compare_reuses_nothing_that_a_correction_changes(textfs, documents):
    rows = documents(SAMPLE)
    write_rows("m.csv", [row | {"abstract": rows[~at]["abstract"]} for at, row in enumerate(rows)])
    write_files(".", {"c.toml": "corpus = 'c'\nselectors = ['chi']\ntop = [30]\n"})
    shutil.copytree(SAMPLE, "c")
    textfs("compare", "c.toml", "-o", "used")
    before = read_rows("used/predictions/chi_30_svm.csv")
    for folder in ("used", "fresh"):
        textfs("compare", "c.toml", "--metadata", "m.csv", "-o", folder)
    assert (
        before
        != read_rows("used/predictions/chi_30_svm.csv")
        == read_rows("fresh/predictions/chi_30_svm.csv")
    )


def test_a_skipped_file_whose_text_is_typed_in_becomes_a_document(documents):
    write_files("c", {"a.txt": "小麦产量", "scan.caj": "CAJ\0"})
    first, scan = documents("c")
    write_rows("m.csv", [first, scan | {"title": "水稻灌溉制度", "abstract": "水稻灌溉可以节水。"}])
    Path("c/scan.caj").rename("c/z.caj")
    assert [(row["status"], row["note"]) for row in documents("c", "--metadata", "m.csv")] == [("ok", "")] * 2
    assert "z.caj" in {row["doc"] for row in read_rows("read/keywords.csv")}


def test_a_rerun_says_that_it_leaves_out_corrections(textfs):
    write_files(".", {"c/a.txt": "小麦产量", "m.csv": "doc,year\na.txt,2020\n"})
    for _ in range(2):
        assert "leaves out" not in textfs("extract", "c", "--metadata", "m.csv", "-o", "out").stderr
    assert "corrections to 1 document, such as a.txt" in textfs("extract", "c", "-o", "out").stderr


SPELLINGS = [("1", "1.0"), ("Tea", "tea"), ("农业", "农 业"), ("café", unicodedata.normalize("NFD", "café"))]


@pytest.mark.parametrize(("usual", "other"), SPELLINGS)
def test_a_class_has_one_spelling_within_and_across_files(textfs, documents, usual, other):
    labels = [usual, usual, other, "x", "x", "x"]
    write_rows(
        "train.csv", [{"title": title, "label": label} for title, label in zip(TITLES, labels, strict=False)]
    )
    write_rows("test.csv", [{"title": "小麦的灌溉", "label": other}])
    assert {row["label"] for row in documents("train.csv")} == {usual, "x"}
    textfs("classify", "--train", "train.csv", "--test", "test.csv", "-o", "a.csv", "--save-model", "m.npz")
    textfs("classify", "--model", "m.npz", "--test", "test.csv", "-o", "b.csv")
    assert [row["label"] for name in ("a.csv", "b.csv") for row in read_rows(name)] == [usual] * 2


def test_a_test_set_of_other_labels_gets_a_warning(textfs):
    write_rows("t.csv", [{"title": "小麦产量", "label": "Agriculture"}])
    assert (
        "None of the labels" in textfs("classify", "--train", SAMPLE, "--test", "t.csv", "-o", "p.csv").stderr
    )


@pytest.mark.parametrize(
    "several", ['["crude", "gas"]', '"crude; gas"', '"crude,gas"', "\"['crude', 'gas']\""]
)
def test_several_labels_are_refused_or_resolved(textfs, documents, several):
    labels = ['"crude"', '["gas"]', several]
    lines = (
        f'{{"title": "{title}", "label": {label}}}\n' for title, label in zip(TITLES, labels, strict=False)
    )
    write_files(".", {"t.jsonl": "".join(lines)})
    textfs("segment", "t.jsonl", "-o", "t.parquet")
    for corpus in ("t.jsonl", "t.parquet"):
        assert "--several-labels first" in textfs("select", corpus, "-o", "f.csv", code=1).stderr
        textfs("split", corpus, "--train", "a.parquet", "--test", "b.parquet", code=1)
        assert documents(corpus)[2]["label"] == "crude;gas"
        assert {row["label"] for row in read_rows("read/terms.csv")} == {"crude", "gas", ""}
        assert documents(corpus, "--several-labels", "first")[2]["label"] == "crude"
        assert documents(corpus, "--several-labels", "skip")[2]["status"] == "excluded"


def test_a_comma_or_a_folders_semicolon_is_part_of_a_name(documents):
    write_files("c", {"a;b/x.txt": "小麦产量", "t.csv": 'title,label\n水稻,"Chemistry, Physical"\n'})
    documents("c")
    assert {row["label"] for row in read_rows("read/terms.csv")} == {"a;b", "Chemistry, Physical"}
