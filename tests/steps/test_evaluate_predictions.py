"""Intervals, labels and marks, within a file of predictions and across files."""

import json
from pathlib import Path

import docx
import pytest
from helpers import read_rows, write_files


@pytest.fixture
def scores(textfs):
    def run(*options, **files):
        write_files(".", {f"{name}.csv": "\n".join(rows) + "\n" for name, rows in files.items()})
        result = textfs("evaluate", *(f"{name}.csv" for name in files), *options, "--format", "json")
        return list(map(json.loads, result.stdout.splitlines()))

    return run


def test_ten_right_of_ten_is_not_certainty(scores):
    (record,) = scores(p=["label,predicted", *["a,a", "b,b"] * 5])
    assert record["intervals"]["accuracy"] == pytest.approx([0.717, 1], abs=0.001)
    assert record["intervals"]["macro_f1"] == pytest.approx([0.7, 1], abs=0.04)
    assert record["interval_note"] is None


@pytest.mark.parametrize("suffix", ["txt", "csv", "md", "tex", "html", "docx"])
def test_tiny_classes_get_a_reason_and_no_interval(textfs, scores, suffix):
    (record,) = scores(p=["label,predicted", *(f"c{n % 30},c{n % 7}" for n in range(45))])
    reason = "30 of the 30 classes have only one or two distinct documents"
    assert record["intervals"]["macro_f1"] is None
    assert reason in record["interval_note"]
    textfs("evaluate", "p.csv", "-o", f"s.{suffix}")
    if suffix == "docx":
        assert any(reason in paragraph.text for paragraph in docx.Document("s.docx").paragraphs)
    else:
        assert reason in Path(f"s.{suffix}").read_text(encoding="utf-8")
    if suffix == "csv":
        assert {row["f1_low"] for row in read_rows("s.csv")} == {""}


def rows(header, extra, documents=range(20)):
    return [
        f"doc,label,predicted{header}",
        *(f"{n},{'ab'[n % 2]},{'ab'[n % 3 % 2]}{extra(n)}" for n in documents),
    ]


def test_marks_in_one_file_hold_for_the_others(scores):
    marked = rows(",seen_in_training,copy_of", lambda n: f",{int(n < 4)},{n - 6 if n > 15 else ''}")
    first, second, part = scores(a=marked, b=rows("", lambda n: ""), c=rows("", lambda n: "", range(2, 12)))
    assert [record["unseen"]["documents"] for record in (first, second, part)] == [16, 16, 8]
    assert first["intervals"] == second["intervals"] == scores(a=marked)[0]["intervals"]
    assert second["unseen"]["tests"][0]["against"] == "a.csv"


def test_files_trained_on_different_documents_leave_out_both_sets(scores):
    files = {
        name: rows(",seen_in_training", lambda n, at=at: f",{int(n == at)}") for at, name in enumerate("ab")
    }
    assert [record["unseen"]["documents"] for record in scores(**files)] == [18, 18]


def test_the_same_id_with_another_key_or_label_is_another_document(textfs, scores):
    marked = rows(",key,seen_in_training", lambda n: f",k{n},{int(n < 4)}")
    other_labels = ["doc,label,predicted", *(f"{n},a,a" for n in range(20))]
    records = scores(a=marked, b=rows(",key", lambda n: f",k{n + 2 * (n > 0)}"), c=other_labels)
    assert [(r["unseen"]["documents"], r["tests"]) for r in records] == [(16, []), (19, []), (20, [])]
    assert "do not all score the same documents" in textfs("evaluate", "a.csv", "b.csv").stdout


def test_labels_as_people_type_them(scores):
    clean = ["label,predicted", "1,1", "Tea,Tea", "Tea,Tea", "农业,农业", "café,café"]
    typed = ["label,predicted", "1.0,1", "tea,TEA", "Tea,['tea']", "农 业,农业", "cafe\u0301,café"]
    for record in scores(a=clean, b=typed):
        assert (record["accuracy"], list(record["classes"])) == (1, ["1", "Tea", "café", "农业"])
        assert len(record["tests"]) == 1
    (clusters,) = scores(c=["label,cluster", "Tea,1", "tea,1.0", "农业,2", "农 业,2"])
    assert (clusters["labels"], clusters["clusters"], clusters["nmi"]) == (2, 2, 1)


def test_a_list_of_labels_is_no_class(textfs, scores):
    write_files(".", {"p.csv": 'label,predicted\n"[""crude"", ""nat-gas""]",crude\nship,ship\n'})
    assert "several labels" in textfs("evaluate", "p.csv", code=1).stderr
    for choice, classes in {"first": ["crude", "ship"], "skip": ["ship"]}.items():
        assert list(scores("p.csv", "--several-labels", choice)[0]["classes"]) == classes


def test_predictions_that_share_no_label_with_the_truth(textfs):
    write_files(".", {"p.csv": "label,predicted\n农业,0\n医学,1\n"})
    assert "no prediction is one of its true labels" in textfs("evaluate", "p.csv").stderr


def test_micro_scores_and_unclassified_documents(textfs, scores):
    (record,) = scores(p=["label,predicted", "a,a", "a,a", "a,", "b,", "b,a"])
    assert record["micro"] == pytest.approx({"precision": 2 / 3, "recall": 2 / 5, "f1": 1 / 2})
    assert record["unclassified"] == record["unseen"]["unclassified"] == 2
    header, _, row = (line.split() for line in textfs("evaluate", "p.csv").stdout.splitlines()[1:4])
    assert (header[2], row[2], header[-3], row[-2]) == ("Unclassified", "2", "Micro-F1", "50.00")
    textfs("evaluate", "p.csv", "-o", "s.csv")
    assert [(row["micro_f1"], row["unclassified"]) for row in read_rows("s.csv")][2] == ("0.5", "2")


def test_tables_grow_with_the_classes_and_not_their_square(textfs):
    answers = (f"c{n % 300},c{(n + (n < 400)) % 300}\n" for n in range(900))
    write_files(".", {"p.csv": "label,predicted\n" + "".join(answers)})
    page = textfs("evaluate", "p.csv", "--format", "html").stdout
    assert page.count("<td") < 7 * 300
    assert "100 of 300 confused pairs" in page
    assert '<td>c0</td><td>c1</td><td class="number">2</td>' in page
