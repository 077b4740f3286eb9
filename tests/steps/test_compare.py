import json
import random
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, read_rows, write_files
from selectolax.lexbor import LexborHTMLParser

from textfs_cli.report import grid_files
from textfs_cli.steps.compare import cells, selecting
from textfs_cli.store.own_outputs import is_own_output

SPLIT = 'train = "train.parquet"\ntest = "test.parquet"\n'
FOLDS = 'corpus = "papers"\nfolds = 2\nsegmenter = "whitespace"\n'
GRID = 'selectors = ["chi", "df"]\ntop = [3, 8]\nclassifiers = ["knn", "svm"]\n'


def papers(per_class=6, labels=("农业", "医学", "经济")):
    chance = random.Random(0)
    return {
        f"{label}/{number}.txt": " ".join(
            [f"w{chance.randrange(30)}x" for _ in range(12)]
            + [f"c{kind}t{chance.randrange(4)}" for _ in range(2)]
        )
        for kind, label in enumerate(labels)
        for number in range(per_class)
    }


@pytest.fixture
def compare(textfs, monkeypatch):
    monkeypatch.delitem(grid_files._TABLE_FILES, "tables.docx")  # most of a small run's time
    write_files("papers", papers())

    def run(config, *options, code=0, out="out"):
        write_files(".", {"grid.toml": config})
        result = textfs("compare", "grid.toml", "-o", out, *options, code=code)
        return result.stderr if code else read_rows(f"{out}/results.csv")

    return run


@pytest.fixture
def split(textfs):
    textfs("split", SAMPLE, "--train", "train.parquet", "--test", "test.parquet")


@pytest.fixture
def calls(monkeypatch):
    """The names of the selectors and classifiers that were really run."""
    made = []

    def spy(real):
        return lambda data, method, *rest, **options: (
            made.append(method) or real(data, method, *rest, **options)
        )

    monkeypatch.setattr(selecting, "select_terms", spy(selecting.select_terms))
    monkeypatch.setattr(cells, "train", spy(cells.train))
    return made


def outputs(folder):
    files = (path for path in Path(folder).rglob("*.*") if ".textfs" not in path.as_posix())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def untimed(folder):
    return {
        name: data for name, data in outputs(folder).items() if name not in ("timings.csv", "report.html")
    }


def test_cells_equal_the_steps_chained_by_hand(textfs, compare, split):
    rows = compare(
        SPLIT + 'selectors = ["all", "chi", "four-layer", "reduct", "rfe"]\ntop = [15, 60]\n'
        'projections = ["none", {method = "scatter", dims = 3}]\n'
        'classifiers = [{method = "knn", k = 3}, "svm"]'
    )
    assert ",".join(rows[0]).startswith(
        "selector,top,projection,classifier,fold,features,accuracy,macro_precision,macro_recall,macro_f1,"
    )
    assert len(rows) == 36
    for row in rows[::3]:
        given = []
        if row["top"]:
            textfs("select", "train.parquet", "--method", row["selector"], "--top", row["top"], "-o", "f.csv")
            given = ["--features", "f.csv"]
        if row["projection"] != "none":
            textfs("project", "train.parquet", *given, "--method", "scatter", "--dims", 3, "-o", "p.npz")
            given = ["--projection", "p.npz"]
        given += ["--classifier", row["classifier"], *["-k", 3] * (row["classifier"] == "knn")]
        textfs("classify", "--train", "train.parquet", "--test", "test.parquet", *given, "-o", "hand.csv")
        assert Path("out", row["predictions"]).read_bytes() == Path("hand.csv").read_bytes(), row


def test_a_fold_equals_the_same_split_made_by_hand(textfs, compare):
    (_, second) = compare(FOLDS + 'selectors = "ig"\ntop = 9')
    answers = [row for row in read_rows(Path("out", second["predictions"])) if row.pop("fold") == "2"]
    held = {row["doc"] for row in answers}
    write_files(".", {f"{'test' if doc in held else 'train'}/{doc}": text for doc, text in papers().items()})
    spaces = ("--segmenter", "whitespace")
    textfs("select", "train", "--method", "ig", "--top", 9, "-o", "f.csv", *spaces)
    textfs("classify", "--train", "train", "--test", "test", "--features", "f.csv", "-o", "hand.csv", *spaces)
    assert read_rows("hand.csv") == answers


def test_selection_stays_inside_the_folds(compare):
    chance = random.Random(0)
    texts = (" ".join(f"t{term}x" for term in range(2000) if chance.random() < 0.1) for _ in range(100))
    write_files("noise", {f"{'ab'[number % 2]}/{number}.txt": text for number, text in enumerate(texts)})
    rows = compare('corpus = "noise"\nfolds = 5\nselectors = ["chi"]\ntop = [50]\nclassifiers = ["svm"]')
    assert [row["features"] for row in rows] == ["50"] * 5
    assert sum(float(row["accuracy"]) for row in rows) / 5 < 0.7


def test_evaluate_gives_the_same_intervals_and_tests(textfs, compare):
    write_files("papers", {"农业/copy.txt": papers()["农业/0.txt"]})
    compare(FOLDS.replace("folds = 2", "test_share = 0.5") + 'selectors = ["chi", "df"]\ntop = 4')
    files = [f"out/predictions/{name}_4_svm.csv" for name in ("df", "chi")]
    record = json.loads(textfs("evaluate", *files, "--format", "json").stdout.splitlines()[0])
    summary, test = read_rows("out/summary.csv")[1], read_rows("out/significance.csv")[1]
    ours = [summary["macro_f1_low"], summary["macro_f1_high"], test["difference"], test["p"], test["p_holm"]]
    theirs = [*record["intervals"]["macro_f1"], *record["tests"][0]["macro_f1"].values()]
    assert list(map(float, ours)) == pytest.approx(theirs, abs=1e-5)


def test_copies_never_straddle_folds(compare):
    write_files("papers", {f"{doc}.copy.txt": text for doc, text in papers().items()})
    rows = read_rows(Path("out", compare(FOLDS + 'selectors = "all"')[0]["predictions"]))
    folds = {row["doc"]: row["fold"] for row in rows}
    assert all(folds[doc] == folds[f"{doc}.copy.txt"] for doc in papers())
    assert {row["seen_in_training"] for row in rows} == {"0"}


def test_duplicates_and_small_classes_are_dropped(compare):
    known = papers()
    write_files("papers", {"农业/copy.txt": known["农业/0.txt"], "医学/clash.txt": known["经济/0.txt"]})
    fresh = {
        "农业/new.txt": "c0t1 c0t2",
        "农业/same.txt": "c0t1 c0t2",
        "医学/new.txt": "c1t1",
        "经济/new.txt": "c2t1",
    }
    write_files("test", {**fresh, "农业/seen.txt": known["农业/1.txt"]})
    config = 'train = "papers"\ntest = "test"\nselectors = "all"\n'
    assert compare(config)[0]["unseen_accuracy"] == "1"
    (row,) = compare(config + "drop-duplicates = true\nlargest_classes = 2")
    assert [row["doc"] for row in read_rows(Path("out", row["predictions"]))] == [
        "农业/new.txt",
        "医学/new.txt",
    ]
    assert json.loads(Path("out/settings.json").read_bytes())["data"]["train"]["documents"] == 12


def test_a_ranking_serves_every_size_and_an_interrupted_run_resumes(compare, calls, monkeypatch):
    compare(FOLDS + GRID, out="whole")
    assert (calls.count("chi"), calls.count("svm")) == (2, 8)
    calls.clear()
    with monkeypatch.context() as patch:
        spy = cells.train
        patch.setattr(cells, "train", lambda *a, **k: spy(*a, **k) if calls.count("svm") < 3 else interrupt())
        compare(FOLDS + GRID, code=1)
    assert outputs("out") == {}
    compare(FOLDS + GRID)
    assert (calls.count("chi"), calls.count("svm")) == (2, 8)
    assert untimed("out") == untimed("whole")


def test_a_run_that_fails_keeps_the_earlier_results(compare, monkeypatch):
    compare(FOLDS + GRID)
    before = outputs("out")
    monkeypatch.setattr(cells, "train", lambda *a, **k: interrupt())
    compare(FOLDS + 'selectors = "ig"', code=1)
    assert outputs("out") == before


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("files", "config"),
    [
        ({"papers/农业/0.txt": "c1t1 c1t2 c1t3"}, GRID),
        ({"labels.csv": "doc,label\n农业/0.txt,医学\n"}, GRID + 'metadata = "labels.csv"'),
        ({"stop.txt": "c0t0\nc1t1\nc2t2\n"}, GRID + 'stop_words = "stop.txt"'),
        ({}, GRID + "seed = 1"),
        ({}, GRID + 'weighting = "tfidf"'),
        ({}, GRID.replace('"knn"', '{method = "knn", k = 1}')),
        ({}, GRID.replace('"chi"', '{method = "chi", combine = "mean"}')),
        ({}, GRID.replace("3, 8", "5")),
    ],
    ids=["text", "label", "stop words", "seed", "weighting", "classifier", "selector", "top"],
)
def test_a_change_is_never_answered_from_old_results(compare, files, config):
    compare(FOLDS + GRID)
    before = untimed("out")
    write_files(".", {**files, "out/notes.txt": "mine", "fresh/notes.txt": "mine"})
    compare(FOLDS + config)
    compare(FOLDS + config, out="fresh")
    assert untimed("out") == untimed("fresh")
    assert untimed("out")["results.csv"] != before["results.csv"]


def test_a_damaged_cache_is_made_again(compare):
    first = compare(FOLDS + GRID)
    for path in Path("out/.textfs-cache").iterdir():
        path.write_bytes(path.read_bytes()[:20])
    assert compare(FOLDS + GRID) == first


def test_processes_and_dask_give_the_same_bytes(compare, monkeypatch):
    distributed = pytest.importorskip("distributed")
    compare(FOLDS + GRID, "--jobs", 1)
    monkeypatch.setattr(cells, "_SMALL_WORK", 0)
    compare(FOLDS + GRID, "--jobs", 2, out="two")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
    ) as cluster:
        compare(FOLDS + GRID, "--scheduler", cluster.scheduler_address, out="dask")
    assert untimed("out") == untimed("two") == untimed("dask")


OWN = """
def score(counts, labels, terms, prefix="c"):
    assert counts.shape == (9, len(terms)) == (len(labels), len(terms)) and counts.sum(axis=0).min() > 0
    return [term.startswith(prefix) for term in terms]
"""


def test_an_own_function_sees_only_its_fold_and_is_the_baseline(compare):
    write_files(".", {"mine.py": OWN})
    config = FOLDS + 'top = 8\nselectors = ["df", "mine.py:score", {method = "mine.py:score", prefix = "w"}]'

    def deciders(name):
        rows = read_rows(f"out/predictions/{name}_8_svm.csv")
        return {term[0] for row in rows for term in row["deciding_terms"].split(";") if term}

    assert [row["selector"] for row in compare(config)[::2]] == ["df", "score", "score prefix=w"]
    assert (deciders("score"), deciders("score-prefix-w")) == ({"c"}, {"w"})
    assert {row["against"] for row in read_rows("out/significance.csv")} == {"score 8 svm"}
    write_files(".", {"mine.py": OWN.replace('"c"', '"w"')})
    compare(config)
    assert deciders("score") == {"w"}


def test_a_scorer_from_scikit_learn_joins(compare):
    rows = compare(FOLDS + 'top = 5\nselectors = "sklearn.feature_selection:chi2"')
    assert [(row["selector"], row["features"]) for row in rows] == [("chi2", "5")] * 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def score(counts, labels):\n    return 1 / 0", "mine.py, line 2: ZeroDivisionError"),
        ("def score(counts, labels):\n    pass", "scores, one a column"),
        ("def score(counts, labels):\n    return counts", "shape (9, "),
        ("def score(:", "SyntaxError"),
    ],
)
def test_a_fault_in_an_own_function_is_one_line(compare, code, message):
    write_files(".", {"mine.py": code})
    assert message in compare(FOLDS + 'selectors = "mine.py:score"', code=1).splitlines()[-1]


def test_a_ranked_list_is_cut_in_its_own_order(textfs, compare, split):
    textfs("select", "train.parquet", "--method", "chi", "--top", 50, "-o", "table.csv")
    write_files(
        ".", {"words.txt": "\r\n".join(row["term"] for row in read_rows("table.csv")).encode("utf-16")}
    )
    rows = compare(SPLIT + 'selectors = ["chi", "table.csv", "words.txt"]\ntop = 12')
    assert len({Path("out", row["predictions"]).read_bytes() for row in rows}) == 1


def test_leaks_are_refused(textfs, compare, split):
    textfs("select", SAMPLE, "--method", "chi", "-o", "whole.csv")
    assert "would inflate" in compare(SPLIT + 'selectors = "whole.csv"', code=1)
    assert "would inflate" in compare('selectors = "whole.csv"', "--corpus", SAMPLE, code=1)
    assert "would inflate" in compare('train = "papers"\ntest = "papers"', code=1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('selector = ["chi"]', "unknown key 'selector' (perhaps selectors); choose from train, test"),
        ('selectors = ["CHI"]', "unknown selector 'CHI' (perhaps chi); choose from all,"),
        ('classifiers = [{method = "knn", kk = 3}]', "unknown knn option 'kk' (perhaps k)"),
        ('classifiers = [{method = "knn", k = "3"}]', "k must be a whole number"),
        ("classifiers = [{k = 3}]", "lacks method"),
        ('projections = ["lsi"]', "choose from none, scatter"),
        ('selectors = ["chi", "chi"]', "two selectors are called chi"),
        ('selectors = ["mine.py"]', "mine.py:FUNCTION"),
        ('selectors = ["mine.py:rank"]', "it defines score"),
        ('selectors = [{method = "mine.py:score", prefx = "a"}]', "perhaps prefix"),
        ('classifiers = [{method = "knn", vote = "x"}]', "unknown vote"),
        ('selectors = [{method = "chi", combine = "x"}]', "choose from"),
        ('selectors = [{method = "four-layer", seeding = "x"}]', "unknown seeding"),
        ("[knn]\nk = 3", "give options in the lists"),
        ("top = [0]", "top must be 1 or more"),
        ("top = []", "top is empty"),
        ("folds = true", "folds must be a whole number"),
        ('test = "b"', "cannot stand beside"),
        ('baseline = "ig"', "unknown baseline"),
        ('weighting = "tf"', "unknown weighting"),
    ],
)
def test_a_bad_config_is_refused_before_any_work(compare, line, message):
    write_files(".", {"mine.py": OWN})
    error = compare(f'corpus = "missing"\n{line}', code=2)
    assert error.startswith("Error: grid.toml: ")
    assert message in error
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (r'corpus = "C:\Users\papers"', "'single quotes'"),
        (r'corpus = "data\train"', "'single quotes'"),
        ("corpus = “papers”", "ASCII"),
        ("corpus = papers", '"quotes"'),
    ],
)
def test_slips_in_typing_are_explained(compare, line, message):
    assert message in compare(line, code=1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_config_from_windows_with_paths_relative_to_it(textfs, compare, encoding):
    shutil.move("papers", "论文")
    text = "# 比较特征选择方法的实验\r\ncorpus = '..\\论文'\r\nselectors = ['df']\r\n"
    write_files("configs", {"a.toml": text.encode(encoding)})
    textfs("compare", "configs/a.toml", "-o", "out")
    assert len(read_rows("out/results.csv")) == 4


def test_the_report_keeps_names_as_text(compare):
    name = "<img src=x>&../"
    compare(FOLDS + GRID.replace('"df"', f'{{method = "df", name = "{name}"}}'))
    page = LexborHTMLParser(Path("out/report.html").read_text("utf-8"))
    assert not page.css("img, link")
    assert {name, "农业"} <= {node.text() for node in page.css("svg text")}
    assert len(list(Path("out/predictions").iterdir())) == 8


@pytest.mark.parametrize("paper", [1, 2, 3])
def test_the_papers_configs_run_as_shipped(textfs, paper):
    textfs("compare", ROOT / f"configs/paper{paper}.toml", "-o", "out")
    # Chance is 0.25. Little more can be asked where paper 1's 20 neighbours are all the training papers.
    assert max(float(row["macro_f1"]) for row in read_rows("out/summary.csv")) > 0.4
    assert all(map(is_own_output, outputs("out").values()))
    assert {"tables.docx", "tables.tex", "tables.md"} <= outputs("out").keys()
