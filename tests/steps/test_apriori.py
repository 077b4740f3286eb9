import random
from collections import Counter
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows, write_files

from textfs_cli.store.provenance import read_sidecar

THRESHOLD = "soil rain\n" * 7 + "cell\n" * 93
COPIES = (" ".join(f"word{number}" for number in range(40)) + "\n") * 2


@pytest.fixture
def mine(textfs):
    """Mine files into out.csv, and give the counts by items, or by label and items."""

    def mine(files, *arguments):
        write_files(".", files)
        textfs("apriori", Path(next(iter(files))).parts[0], "-o", "out.csv", *arguments)
        rows = read_rows("out.csv")
        return {f"{row['label']} {row['items']}".strip(): int(row["count"]) for row in rows}

    return mine


@pytest.mark.parametrize(
    ("support", "expected"),
    [
        *((same, {"cell": 93, "rain": 7, "soil": 7, "rain;soil": 7}) for same in ("0.07", "7%", "7/100")),
        ("0.071", {"cell": 93}),
        ("0.94", {}),
    ],
)
def test_support_is_exact(mine, support, expected):
    assert mine({"b.dat": THRESHOLD}, "--min-support", support, "--rules", "rules.csv") == expected
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbflabel,items,size,count,support\n")


def test_the_tables_in_full(textfs):
    write_files(".", {"b.txt": "10 9\n9 10 9\n10\n10\n3\n"})
    result = textfs("apriori", "b.txt", "-o", "-", "--rules", "rules.csv", "--min-confidence", "0.5")
    assert result.stdout == "label,items,size,count,support\n,10,1,4,0.8\n,9,1,2,0.4\n,9;10,2,2,0.4\n"
    assert Path("rules.csv").read_text("utf-8-sig").splitlines() == [
        "label,antecedent,consequent,count,support,confidence,lift",
        ",9,10,2,0.4,1,1.25",
        ",10,9,2,0.4,0.5,1.25",
    ]
    assert "Read 5 baskets" in result.stderr and "3 itemsets" in result.stderr and "2 rules" in result.stderr


def test_copies_explode_unless_limited(textfs, mine):
    files = {"b.dat": COPIES}
    write_files(".", files)
    refusal = textfs("apriori", "b.dat", "-o", "out.csv", "--min-support", "1", code=1)
    assert "--max-length" in refusal.stderr and "5,000,000" in refusal.stderr
    assert not Path("out.csv").exists()
    found = mine(files, "--min-support", "1.0", "--max-length", 3)
    assert Counter(items.count(";") + 1 for items in found) == {1: 40, 2: 780, 3: 9880}
    for kind in ("closed", "maximal"):
        assert mine(files, "--kind", kind) == {";".join(sorted(set(COPIES.split()))): 2}


def test_a_length_that_hides_closed_itemsets_is_pointed_out(textfs):
    write_files(".", {"b.dat": COPIES})
    result = textfs("-q", "apriori", "b.dat", "-o", "out.csv", "--kind", "closed", "--max-length", 3)
    assert read_rows("out.csv") == [] and "--max-length" in result.stderr


def test_too_many_rules_leave_no_file(textfs):
    write_files(".", {"b.dat": "a b c d e f\n"})
    refusal = textfs("apriori", "b.dat", "-o", "out.csv", "--rules", "rules.csv", "--limit", 100, code=1)
    assert "100 rules" in refusal.stderr and "--min-confidence" in refusal.stderr
    assert [path.name for path in Path().iterdir()] == ["b.dat"]


def test_rules_do_not_depend_on_the_kind(mine):
    for kind in ("all", "maximal"):
        mine({"b.dat": "a b c\na b\nb c\n"}, "--min-support", "1/3", "--kind", kind, "--rules", f"{kind}.csv")
    assert read_rows("all.csv") == read_rows("maximal.csv") != []


def test_the_order_of_baskets_and_items_changes_nothing(mine):
    rng = random.Random(0)
    rows = [rng.sample("abcdefgh", 5) for _ in range(30)]
    outputs = set()
    for _ in range(3):
        text = "\n".join(" ".join(rng.sample(row, 5)) for row in rng.sample(rows, 30))
        mine({"b.dat": text}, "--min-support", "0.1", "--rules", "rules.csv")
        outputs.add(Path("out.csv").read_bytes() + Path("rules.csv").read_bytes())
    assert len(outputs) == 1


def test_items_stay_text_and_can_be_split_again(textfs, mine):
    found = mine({"b.csv": '=1+1,"a;b"\n=1+1,"a;b"\n'})
    assert found == {"'=1+1": 2, "a；b": 2, "'=1+1;a；b": 2}
    write_files(".", {"b.csv": '"a;b",a；b\n'})
    assert "differ only" in textfs("apriori", "b.csv", "-o", "out.csv", code=1).stderr


@pytest.mark.parametrize(
    ("table", "warning"),
    [("Sales in May\na,b\na,c\n", "first row"), ("a,Egg\na,egg\n", "two items"), ("a b\na b\n", ".dat")],
)
def test_doubtful_baskets_get_a_warning(textfs, table, warning):
    write_files(".", {"b.csv": table})
    assert warning in textfs("-q", "apriori", "b.csv", "-o", "out.csv").stderr


def test_a_corpus_is_mined_by_class_from_the_bodies(mine):
    def paper(body):
        return f"气候研究\n1 引言\n降雨。\n2 方法\n{body}\n3 结论\n温度。\n"

    bodies = {
        "农/a": "小麦，土壤。",
        "农/b": "小麦，土壤，灌溉。",
        "医/a": "Viruses。",
        "医/b": "Viruses，virus。",
    }
    found = mine({f"c/{name}.txt": paper(body) for name, body in bodies.items()}, "--min-support", "1")
    assert found == {"农 小麦": 2, "农 土壤": 2, "农 土壤;小麦": 2, "医 Viruses": 2}
    assert len(read_sidecar(Path("out.csv")).documents) == 4
    mine({"b.dat": THRESHOLD})
    assert read_sidecar(Path("out.csv")) is None


def test_records_without_a_body_or_label(mine):
    table = "title,abstract\n小麦,土壤。\n水稻,土壤，小麦。\n病毒,细胞。\n"
    assert mine({"papers.csv": table}) == {"小麦": 2, "土壤": 2, "土壤;小麦": 2}
    assert mine({"papers.csv": table}, "--as", "baskets") == {}


def test_a_lone_paper_is_mined_by_paragraph(mine):
    paper = "气候研究\n1 引言\n降雨。\n2 方法\n小麦，土壤。\n小麦，土壤，灌溉。\n水稻。\n3 结论\n温度。\n"
    assert mine({"paper.txt": paper}) == {"小麦": 2, "土壤": 2, "土壤;小麦": 2}
    assert read_rows("out.csv")[0]["support"] == "0.666667"
    assert mine({"paper.txt": "的，了。\n"}, "--kind", "maximal", "--rules", "rules.csv") == {}


@pytest.mark.parametrize(("limit", "length", "rows"), [(28, 3, 28), (27, 2, 20), (19, 1, 8)])
def test_a_corpus_gets_the_greatest_length_that_fits(textfs, limit, length, rows):
    write_files(".", {"c.csv": "label,abstract\n" + "a,wheat soil rain rice\nb,virus cell drug gene\n" * 2})
    result = textfs("apriori", "c.csv", "-o", "out.csv", "--limit", limit)
    assert f"--max-length {length}" in result.stderr and len(read_rows("out.csv")) == rows
    assert read_sidecar(Path("out.csv")).options["max_length"] == length
    textfs("apriori", "c.csv", "-o", "out.csv", "--limit", rows - 1, "--max-length", length, code=1)


def test_a_segmented_corpus_gives_the_same_bytes(textfs):
    textfs("segment", SAMPLE, "-o", "c.parquet")
    textfs("apriori", SAMPLE, "-o", "a.csv", "--min-support", "0.3")
    textfs("apriori", "c.parquet", "-o", "b.csv", "--min-support", "0.3", "--jobs", 1)
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes() and read_rows("a.csv")


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("b.dat -o out.csv --min-support 40", 2, "40%"),
        ("b.dat -o out.csv --min-support 0", 2, "above 0"),
        ("b.dat -o out.csv --min-support nan", 2, "--min-support"),
        ("b.dat -o out.csv --min-confidence 0.5", 2, "--rules"),
        ("b.dat -o out.csv --stop-words b.dat", 2, "as written"),
        ("b.dat -o out.csv --as table", 2, "--as baskets"),
        ("b.dat -o b.dat", 2, "is an input"),
        ("b.dat -o out.csv --rules out.csv", 1, "twice"),
        ("b.dat -o out.csv --rules b.dat/rules.csv", 1, "cannot write"),
        ("missing.dat -o out.csv", 1, "missing.dat"),
        ("missing.dat -o out.csv --as baskets", 1, "missing.dat"),
    ],
)
def test_mistakes(textfs, arguments, code, words):
    write_files(".", {"b.dat": THRESHOLD})
    assert words in textfs("apriori", *arguments.split(), code=code).stderr
    assert [path.read_text() for path in Path().iterdir()] == [THRESHOLD]
