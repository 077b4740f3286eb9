import json
import shutil
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows, write_files
from three_papers import PAPERS, lists, write_papers

from textfs_cli.keywords import literature

RESULTS = ("keywords.csv", "features.csv", "terms.csv", "cooccurrence.csv")


def results(folder):
    return [Path(folder, name).read_bytes() for name in RESULTS]


def test_writes_every_file_with_its_columns(textfs):
    result = textfs("extract", write_papers(PAPERS), "-o", "out", "--top", 4)
    headers = {path.name: ",".join(read_rows(path)[0]) for path in Path("out").glob("*.csv")}
    assert headers == {
        "keywords.csv": "doc,label,rank,term,score,layer",
        "documents.csv": "doc,label,status,note,year,title,author_keywords,abstract,"
        "key,authors,source,doi,duplicate_of",
        "features.csv": "rank,term,score,layer,label",
        "terms.csv": "term,label,year,documents,by_authors",
        "cooccurrence.csv": "source,target,weight",
        "trends.csv": "term,year,documents,share,burst",
    }
    assert "author keywords in 2 documents and an abstract in 3" in result.stderr
    options = json.loads(Path("out/features.csv.textfs.json").read_bytes())["options"]
    assert (options["top"], options["hide_keywords"]) == (4, False)


def test_hidden_keywords_are_as_if_never_there(textfs):
    bare = [{field: value for field, value in paper.items() if field != "keywords"} for paper in PAPERS]
    textfs("extract", write_papers(PAPERS), "-o", "hidden", "--hide-keywords")
    textfs("extract", write_papers(bare, "bare.jsonl"), "-o", "bare")
    assert results("hidden") == results("bare")
    assert read_rows("hidden/documents.csv")[0]["author_keywords"] == "支持向量机;文本分类"


def test_same_bytes_from_parquet_with_any_jobs(textfs):
    textfs("extract", SAMPLE, "-o", "raw", "--jobs", 1)
    textfs("segment", SAMPLE, "-o", "sample.parquet")
    textfs("extract", "sample.parquet", "-o", "stored", "--jobs", 3)
    assert results("raw") == results("stored")


def test_synonyms_and_stop_words_apply_to_author_keywords(textfs):
    write_files(".", {"synonyms.txt": "支持向量机,SVM\n", "stop.txt": "研究\n"})
    options = ("--synonyms", "synonyms.txt", "--stop-words", "stop.txt")
    textfs("extract", write_papers(PAPERS), "-o", "out", *options)
    assert lists()["short"][:2] == ["支持向量机", "文本分类"]
    assert not {"SVM", "研究"} & {row["term"] for row in read_rows("out/terms.csv")}
    counts = [row for row in read_rows("out/terms.csv") if row["term"] == "支持向量机"]
    assert [tuple(row.values())[1:] for row in counts] == [
        ("农业", "2021", "1", "0"),
        ("计算机", "2020", "1", "1"),
        ("计算机", "2021", "1", "1"),
    ]
    assert tuple(read_rows("out/cooccurrence.csv")[0].values()) == ("支持向量机", "文本分类", "2")


def test_spellings_of_a_keyword_are_counted_together(textfs):
    spellings = ["Neural Networks", "neural network", "neural network"]
    papers = [{"title": f"论文{n}", "keywords": [term]} for n, term in enumerate(spellings)]
    textfs("extract", write_papers(papers), "-o", "out", "--top", 1)
    assert [terms[0] for terms in lists().values()] == spellings
    assert [(row["term"], row["documents"]) for row in read_rows("out/terms.csv")] == [
        ("neural network", "3")
    ]


def test_pairs_agree_with_the_lists_and_say_when_they_are_cut(textfs, monkeypatch):
    def pairs():
        return {
            (row["source"], row["target"]): int(row["weight"]) for row in read_rows("out/cooccurrence.csv")
        }

    groups = ["甲;乙;丙", "乙;甲;丁", "甲;乙;丙", "戊;己;甲"]
    source = write_papers([{"title": f"论文{n}", "keywords": group} for n, group in enumerate(groups)])
    expected = Counter(pair for group in groups for pair in combinations(sorted(group.split(";")), 2))
    textfs("extract", source, "-o", "out", "--top", 3)
    assert pairs() == expected
    monkeypatch.setattr(literature, "MOST_PAIRS", 4)
    assert "in 2 documents or more" in textfs("extract", source, "-o", "out", "--top", 3).stderr
    assert pairs() == {pair: weight for pair, weight in expected.items() if weight >= 2}
    textfs("extract", source, "-o", "out", "--top", 3, "--min-weight", 1)
    assert pairs() == expected


def test_csv_for_excel(textfs):
    terms = ["小麦", "null", "nan", "a,b", "=SUM(A1)"]
    textfs("extract", write_papers([{"id": "007", "title": "小麦", "keywords": terms}]), "-o", "out")
    data = Path("out/keywords.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf") and b'"a,b"' in data and b"\r" not in data and b"\n\n" not in data
    assert lists() == {"007": [*terms[:4], "'=SUM(A1)"]}


@pytest.mark.parametrize(
    "paper", [{"title": "2019，……"}, {"title": "的", "keywords": ["小麦"]}, {"title": "", "keywords": ["麦"]}]
)
def test_a_paper_with_no_word_gets_an_empty_list(textfs, paper):
    result = textfs("extract", write_papers([paper]), "-o", "out", "--hide-keywords")
    assert "No word could be a keyword in 1 document" in result.stderr
    assert not lists()
    textfs("extract", write_papers([paper | {"id": "empty"}, *PAPERS, paper]), "-o", "out", "--hide-keywords")
    assert set(lists()) == {"svm", "short", "wheat"}


def test_skipped_documents_are_listed_and_outputs_are_not_read_again(textfs):
    write_files("papers", {"a.txt": "小麦产量", "b.txt": ""})
    for _ in range(2):
        textfs("extract", "papers", "-o", "papers/out")
        rows = read_rows("papers/out/documents.csv")
        assert [(row["doc"], row["status"], bool(row["note"])) for row in rows] == [
            ("a.txt", "ok", False),
            ("b.txt", "skipped", True),
        ]


def test_an_unwritable_output_leaves_nothing(textfs):
    source = write_papers(PAPERS)
    assert "it is a file" in textfs("extract", source, "-o", source, code=1).stderr
    textfs("extract", source, "-o", "-", code=2)
    Path("out/keywords.csv").mkdir(parents=True)
    assert "keywords.csv" in textfs("extract", source, "-o", "out", code=1).stderr
    assert [path.name for path in Path("out").iterdir()] == ["keywords.csv"]


def test_the_input_is_never_overwritten(textfs):
    textfs("extract", write_papers(PAPERS), "-o", "out")
    shutil.copy("out/documents.csv", "before.csv")
    write_files("out", {"keywords.csv": "title,abstract\n小麦,产量\n"})
    assert "is an input" in textfs("extract", "out/keywords.csv", "-o", "out", code=2).stderr
    assert Path("out/documents.csv").read_bytes() == Path("before.csv").read_bytes()


def test_edits_to_documents_csv_survive_the_next_run(textfs):
    write_files("c", {"a.txt": "小麦产量"})
    textfs("extract", "c", "-o", "out")
    write_files("c", {"b.txt": "水稻灌溉"})
    textfs("extract", "c", "-o", "out")
    assert not list(Path("out").glob("*edited*"))

    table, edits = Path("out/documents.csv"), []
    for label in ("农业", "作物"):
        edits.append(f"doc,label,备注\r\na.txt,{label},已读\r\n".encode("gbk"))
        table.write_bytes(edits[-1])
        assert "documents.edited-" in textfs("extract", "c", "-o", "out").stderr
    textfs("extract", "c", "-o", "out")
    assert [path.read_bytes() for path in sorted(Path("out").glob("*edited*"))] == edits


def test_an_unedited_documents_csv_is_not_kept_when_its_digest_is_gone(textfs):
    textfs("extract", SAMPLE, "-o", "out")
    textfs("select", SAMPLE, "--method", "df", "-o", "out/features.csv")
    textfs("extract", SAMPLE, "-o", "out")
    assert not list(Path("out").glob("*edited*"))
