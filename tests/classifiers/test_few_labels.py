"""`classify` with few labels or none: unlabelled documents, class names, confidence and corrections."""

import csv
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SAMPLE, read_rows, write_files
from scipy.sparse import random_array

from textfs_cli.classifiers.confidence import DOUBTFUL, FORMULAS, Calibration
from textfs_cli.classifiers.linear import ridge
from textfs_cli.classifiers.methods import CLASSIFIERS
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import scale_rows
from textfs_cli.vectors.space import Examples

CLASSES = ("farm", "ward", "bank")


def word(topic, number):
    """No two share a stem."""
    return "bcdfghjklm"[number // 10] + "bcdfghjklm"[number % 10] + topic


def papers(count, seed, topics=CLASSES):
    """Each has six of its topic's sixty words and four common ones, so two examples show few of them."""
    draw = random.Random(seed)

    def paper(number):
        topic = topics[number % len(topics)]
        words = [word(topic, at) for at in draw.sample(range(60), 6)]
        words += [word("any", at) for at in draw.sample(range(30), 4)]
        return {"id": f"{seed}-{number}", "label": topic, "text": " ".join(words)}

    return list(map(paper, range(count)))


def save(name, records, labelled=None):
    shown = [r if labelled is None or at < labelled else r | {"label": ""} for at, r in enumerate(records)]
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in shown))
    return name


def save_rows(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name


def accuracy(rows, records):
    return np.mean([row["predicted"] == record["label"] for row, record in zip(rows, records, strict=True)])


def confidences(rows):
    return np.array([float(row["confidence"] or 0) for row in rows])


POOL, TEST = papers(240, 0), papers(90, 1)


@pytest.fixture
def classify(textfs):
    save("few.jsonl", POOL, labelled=6)
    save("test.jsonl", TEST)

    def run(*options, test="test.jsonl", code=0):
        Path("p.csv").unlink(missing_ok=True)
        run.stderr = textfs("classify", *options, "--test", test, "-o", "p.csv", code=code).stderr
        return run.stderr if code else read_rows("p.csv")

    return run


def test_unlabelled_documents_are_used_by_default_and_in_a_saved_model(classify):
    rows = classify("--train", "few.jsonl", "--save-model", "m.npz")
    assert "from 6 labelled and 234 unlabelled documents" in classify.stderr
    assert accuracy(rows, TEST) > 0.95
    assert classify("--model", "m.npz") == rows
    without = classify("--train", "few.jsonl", "--ignore-unlabelled")
    assert accuracy(without, TEST) < 0.85
    assert classify("--train", save("six.jsonl", POOL[:6])) == without


@pytest.mark.parametrize("classifier", [name for name in CLASSIFIERS if name != "svm"])
def test_the_other_classifiers_learn_from_labels_alone(classify, classifier):
    rows = classify("--train", "few.jsonl", "--classifier", classifier)
    assert "Left out 234 documents with no label" in classify.stderr
    assert rows == classify("--train", save("six.jsonl", POOL[:6]), "--classifier", classifier)


def test_a_stray_unlabelled_document_changes_nothing(classify):
    rows = classify("--train", save("most.jsonl", POOL[:61], labelled=60))
    assert "Left out 1 document with no label" in classify.stderr
    assert rows == classify("--train", save("all.jsonl", POOL[:60]))


def test_a_prediction_ignores_the_other_test_documents_the_order_of_training_and_the_cores(classify):
    rows = classify("--train", "few.jsonl", "-j", 2)
    save("turned.jsonl", (POOL[:6] + [record | {"label": ""} for record in POOL[6:]])[::-1])
    assert classify("--train", "turned.jsonl", "-j", 1, test=save("some.jsonl", TEST[:5])) == rows[:5]


def test_only_a_sample_of_many_unlabelled_documents_is_used(classify, monkeypatch):
    monkeypatch.setattr("textfs_cli.classifiers.unlabelled.MOST_UNLABELLED", 150)
    assert accuracy(classify("--train", "few.jsonl"), TEST) > 0.9
    assert "from 6 labelled and 150 unlabelled documents" in classify.stderr


def test_labels_given_unevenly_do_not_decide_the_classes_sizes(classify):
    more = [record for record in POOL[6:] if record["label"] == "farm"][:20]
    uneven = POOL[:6] + more + [record for record in POOL[6:] if record not in more]
    assert accuracy(classify("--train", save("uneven.jsonl", uneven, labelled=26)), TEST) > 0.9


@pytest.mark.parametrize("others", [["wheat"], ["the of"], ["moon", "star"], ["wheat soil"] * 3])
def test_unlabelled_documents_that_teach_nothing_do_no_harm(classify, others):
    records = [{"label": "A", "text": "wheat soil"}, {"label": "B", "text": "virus cell"}]
    save("tiny.jsonl", records + [{"text": text} for text in others])
    rows = classify("--train", "tiny.jsonl", test=save("two.jsonl", records))
    assert [row["predicted"] for row in rows] == ["A", "B"]


def test_a_document_trained_on_without_its_label_is_no_leak(classify, textfs):
    textfs("select", "few.jsonl", "--method", "chi", "-o", "chi.csv")
    rest = save("rest.jsonl", POOL[6:])
    for features in ([], ["--features", "chi.csv"]):
        rows = classify("--train", "few.jsonl", *features, "--save-model", "m.npz", test=rest)
        assert {row["seen_in_training"] for row in rows} == {"0"}
        rows = classify("--model", "m.npz", test="few.jsonl")
        assert [row["seen_in_training"] for row in rows] == ["1"] * 6 + ["0"] * 234


@pytest.mark.parametrize("labelled", [6, 240])
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_paper_that_fits_no_class_is_doubtful(classify, classifier, labelled):
    strangers = papers(30, 2, ["moon"])
    training = save("train.jsonl", POOL, labelled)
    rows = classify("--train", training, "--classifier", classifier, test=save("t.jsonl", TEST + strangers))
    own, strange = np.split(confidences(rows), [len(TEST)])
    assert 0 <= strange.min() <= own.max() <= 1
    assert np.median(strange) < np.median(own)
    # From six documents alone, most words of any paper are unknown.
    if classifier == "svm" or labelled == len(POOL):
        assert np.median(strange) < DOUBTFUL
    doubtful = sum(float(row["confidence"]) < DOUBTFUL for row in rows if row["predicted"])
    assert f"; {doubtful} doubtful" in classify.stderr


def test_a_topic_that_nobody_labelled_stays_doubtful_though_it_was_trained_on(classify):
    folder = save("folder.jsonl", POOL + papers(60, 2, ["moon"]), labelled=15)
    own, strange = np.split(confidences(classify("--train", folder, test=folder)), [len(POOL)])
    assert np.median(strange) < DOUBTFUL < np.median(own)


def test_a_model_of_the_first_release_gives_no_confidence(classify):
    released = ROOT / "tests/released/0.1.0"
    rows = classify("--model", released / "model.npz", test=released / "test.jsonl")
    assert {row["confidence"] for row in rows} == {""}
    assert "gives no confidence; train it again" in classify.stderr


def test_every_classifier_has_a_formula():
    assert FORMULAS.keys() >= CLASSIFIERS.keys()


@pytest.mark.parametrize("column", ["label", "predicted"])
@pytest.mark.parametrize("classifier", ["svm", "knn"])
def test_corrections_are_learned_and_unchecked_guesses_stay_guesses(classify, textfs, classifier, column):
    folder = write_files("papers", {f"{at:03}.txt": record["text"] for at, record in enumerate(POOL)})
    textfs("extract", folder, "-o", "out")
    catalogue = read_rows("out/documents.csv")
    for row, record in zip(catalogue[:6], POOL, strict=False):
        row["label"] = record["label"]

    def next_round(rows):
        fed = save_rows("fed.csv", rows)
        return classify("--train", folder, "--metadata", fed, "--classifier", classifier, test=folder)

    first = next_round(catalogue)
    second = next_round(first)
    assert [row["label"] for row in second] == [row["label"] for row in catalogue]
    assert confidences(second).mean() == pytest.approx(confidences(first).mean(), abs=0.08)

    at = 6 + confidences(second)[6:].argmin()
    correction = second[at][column] = next(name for name in CLASSES if name != second[at]["predicted"])
    third = next_round(second)
    assert third[at]["label"] == third[at]["predicted"] == correction
    assert [place for place, row in enumerate(third) if row["seen_in_training"] == "1"] == [*range(6), at]


def test_guesses_stay_guesses_in_a_segmented_corpus_and_never_replace_a_label(classify, textfs):
    save_rows("fed.csv", classify("--train", "few.jsonl", test="few.jsonl"))
    textfs("segment", "few.jsonl", "--metadata", "fed.csv", "-o", "few.parquet")
    rows = classify("--train", "few.parquet", test="few.parquet")
    assert sum(row["label"] != "" for row in rows) == 6
    wrong = [row | {"label": "", "predicted": "bank", "candidates": "bank;farm"} for row in rows]
    textfs("extract", "few.jsonl", "--metadata", save_rows("wrong.csv", wrong), "-o", "out")
    assert [row["label"] for row in read_rows("out/documents.csv")] == [*CLASSES * 2, *["bank"] * 234]


def write_classes():
    Path("classes.txt").write_text("".join(f"{name},{word(name, 0)},{word(name, 1)}\n" for name in CLASSES))
    return "classes.txt"


def test_class_names_sort_a_folder_without_looking_at_its_labels(classify):
    rows = classify("--classes", write_classes(), "--save-model", "m.npz", test=save("all.jsonl", POOL))
    assert accuracy(rows, POOL) > 0.9
    assert {row["seen_in_training"] for row in rows} == {"0"}
    bare = classify("--classes", "classes.txt", test=save("none.jsonl", POOL, labelled=0))
    assert [row | {"label": ""} for row in rows] == bare
    assert accuracy(classify("--model", "m.npz"), TEST) > 0.9


@pytest.mark.parametrize("classifier", ["svm", "nb"])
def test_the_guesses_from_class_names_can_be_fed_back(classify, classifier):
    folder = save("none.jsonl", POOL, labelled=0)
    rows = classify("--classes", write_classes(), test=folder)
    rows[0]["label"] = "farm"
    options = "--train", folder, "--metadata", save_rows("fed.csv", rows), "--classifier", classifier
    assert accuracy(classify(*options, test=folder), POOL) > 0.9


def test_chinese_class_names_sort_the_sample(classify):
    Path("类别.txt").write_text(
        "农业：小麦、土壤\n医学：患者，临床\n经济：企业，市场\n计算机：算法\n", "utf-8"
    )
    rows = classify("--classes", "类别.txt", test=SAMPLE)
    assert np.mean([row["predicted"] == row["label"] for row in rows]) > 0.8


@pytest.mark.parametrize(
    ("name", "text", "classes"),
    [
        ("c.txt", "A,wheat\nB,virus", "A B"),
        ("c.txt", "\ufeff# two classes\r\n\r\nA， wheat\r\nB\tvirus\r\nb,cell\r\n", "A B"),
        ("c.csv", "class,words\nA,wheat,soil\nB,virus,\n", "A B"),
        ("c.csv", "A;wheat;soil\nB;virus\n", "A B"),
        ("c.txt", "A: wheat, soil\nB: virus\n", "A B"),
        ("c.txt", "X:A,wheat\nX:B,virus\n", "X:A X:B"),
        ("c.txt", '"A,1",wheat\n图书馆、情报/档案,virus\n', "A,1 图书馆、情报/档案"),
        ("c.txt", "wheat\nvirus\n", "wheat virus"),
    ],
)
def test_a_list_of_classes_as_people_type_it(classify, name, text, classes):
    write_files(".", {name: text, "two/1.txt": "wheat soil rain", "two/2.txt": "virus cell drug"})
    assert [row["predicted"] for row in classify("--classes", name, test="two")] == classes.split()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "two classes or more"),
        ("farm,ward,bank", "two classes or more"),
        ("A,x\n,y\nB,z", "no name"),
        ("农业\n医学", "no document uses any class's name or words"),
    ],
)
def test_a_list_of_classes_that_cannot_serve_is_refused(classify, text, message):
    write_files(".", {"c.txt": text})
    assert message in classify("--classes", "c.txt", code=1)


def test_a_class_whose_words_no_document_uses_is_named(classify):
    Path("c.txt").write_text(Path(write_classes()).read_text() + "astronomy,comet\n")
    assert accuracy(classify("--classes", "c.txt", test=save("all.jsonl", POOL)), POOL) > 0.9
    assert re.search("No document uses .* of astronomy", classify.stderr)


@pytest.mark.parametrize(
    "other", [["--train", "few.jsonl"], ["--classifier", "knn"], ["--features", "f.txt"]]
)
def test_classes_refuse_options_that_they_would_ignore(classify, other):
    assert other[0] in classify("--classes", write_classes(), *other, code=2)


def test_classify_does_not_import_scikit_learn(classify):
    program = (
        "import sys; from textfs_cli.cli.main import main\n"
        "for train in ('few.jsonl', 'test.jsonl'):\n"
        "    main(f'classify --train {train} --test few.jsonl -o p.csv'.split(), standalone_mode=False)\n"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("seed", range(3))
def test_ridge_regression_agrees_with_the_normal_equations(seed):
    draw = np.random.default_rng(seed)
    x = scale_rows(random_array((30, 12), density=0.4, format="csr", dtype=np.float32, rng=draw))
    targets, dense = draw.normal(size=(30, 3)), x.toarray()
    centred = dense - dense.mean(axis=0)
    weights = np.linalg.solve(centred.T @ centred + np.eye(12), centred.T @ targets)
    fitted = ridge(x, targets, Workers(1), steps=20)
    assert fitted.scores(x) == pytest.approx(centred @ weights + targets.mean(axis=0), abs=1e-4)


def test_a_profile_is_its_class_s_mean_over_how_alike_two_of_its_documents_are():
    x = scale_rows(random_array((20, 9), density=0.6, format="csr", dtype=np.float32, rng=0))
    examples = Examples(x, np.zeros(20, np.intp), np.ones(20, np.float32), np.array(["A"]))
    rows = x.toarray()
    alike = np.mean([a @ b for i, a in enumerate(rows) for b in rows[:i]])
    profile = Calibration.of("svm", examples, 20).profiles.toarray()[0]
    assert profile == pytest.approx(rows.mean(axis=0) / alike, rel=1e-4)
