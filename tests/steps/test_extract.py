import json
import shutil
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows, write_files

from textfs_cli.keywords import literature

RESULTS = ("keywords.csv", "features.csv", "terms.csv", "cooccurrence.csv")

PAPERS = [
    {
        "id": "svm",
        "label": "计算机",
        "year": 2020,
        "title": "基于支持向量机的文本分类",
        "abstract": "用支持向量机做文本分类，并比较信息增益与文档频率两种特征选择的效果。",
        "keywords": ["支持向量机", "文本分类"],
    },
    {
        "id": "short",
        "label": "计算机",
        "year": 2021,
        "title": "SVM与文本分类",
        "abstract": "SVM的核函数影响文本分类的召回率。",
        "keywords": ["SVM", "文本分类", "研究"],
    },
    {
        "id": "wheat",
        "label": "农业",
        "year": 2021,
        "title": "节水灌溉对冬小麦产量的影响",
        "abstract": "节水灌溉提高了冬小麦的水分利用效率。用支持向量机估计土壤水分。",
    },
]


def write_papers(papers, name="papers.jsonl"):
    Path(name).write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    return name


def lists(folder="out"):
    found = defaultdict(list)
    for row in read_rows(Path(folder, "keywords.csv")):
        found[row["doc"]].append(row["term"])
    return found


def results(folder):
    return [Path(folder, name).read_bytes() for name in RESULTS]


@pytest.fixture
def keywords_of(textfs):
    def run(paper, *options):
        if isinstance(paper, str):
            write_files(".", {"paper.txt": paper})
        source = "paper.txt" if isinstance(paper, str) else write_papers([paper])
        textfs("extract", source, "-o", "out", *options)
        return [row["term"] for row in read_rows("out/keywords.csv")]

    return run


def test_writes_every_file_with_its_columns(textfs):
    result = textfs("extract", write_papers(PAPERS), "-o", "out", "--top", 4)
    headers = {path.name: ",".join(read_rows(path)[0]) for path in Path("out").glob("*.csv")}
    assert headers == {
        "keywords.csv": "doc,label,rank,term,score,layer",
        "documents.csv": "doc,label,status,note,year,title,author_keywords,abstract,key,authors,source,doi,duplicate_of",
        "features.csv": "rank,term,score,layer,label",
        "terms.csv": "term,label,year,documents,by_authors",
        "cooccurrence.csv": "source,target,weight",
    }
    assert "author keywords in 2 documents and an abstract in 3" in result.stderr
    options = json.loads(Path("out/features.csv.textfs.json").read_bytes())["options"]
    assert (options["top"], options["hide_keywords"]) == (4, False)


def test_author_keywords_lead_and_scores_fall(textfs):
    textfs("extract", write_papers(PAPERS), "-o", "out", "--top", 4)
    rows = [row for row in read_rows("out/keywords.csv") if row["doc"] == "svm"]
    assert [(row["rank"], row["term"], row["score"]) for row in rows[:2]] == [
        ("1", "支持向量机", "1"),
        ("2", "文本分类", "1"),
    ]
    assert 1 > float(rows[2]["score"]) >= float(rows[3]["score"]) > 0
    assert [row["layer"] for row in rows] == ["1", "1", "2", "2"]
    textfs("extract", "papers.jsonl", "-o", "out", "--top", 1)
    assert lists()["svm"] == ["支持向量机"]


def test_author_keywords_teach_the_other_papers(textfs):
    def score(*options):
        textfs("extract", write_papers(PAPERS), "-o", "out", *options)
        rows = read_rows("out/keywords.csv")
        return sum(
            float(row["score"]) for row in rows if (row["doc"], row["term"]) == ("wheat", "支持向量机")
        )

    assert score() > 1.5 * score("--hide-keywords")


def test_hidden_keywords_are_as_if_never_there(textfs):
    bare = [{field: value for field, value in paper.items() if field != "keywords"} for paper in PAPERS]
    textfs("extract", write_papers(PAPERS), "-o", "hidden", "--hide-keywords")
    textfs("extract", write_papers(bare, "bare.jsonl"), "-o", "bare")
    assert results("hidden") == results("bare")
    assert read_rows("hidden/documents.csv")[0]["author_keywords"] == "支持向量机;文本分类"


def test_sample_corpus_gets_whole_phrases_that_authors_chose(textfs):
    textfs("extract", SAMPLE, "-o", "out", "--hide-keywords")
    found, hits, given = lists(), 0, 0
    for document in read_rows("out/documents.csv"):
        terms = [term.lower() for term in found[document["doc"]]]
        assert 5 <= len(terms) <= 10
        if not document["title"].isascii():
            assert not [(a, b) for a, b in combinations(terms, 2) if a in b or b in a]
        authors = set(document["author_keywords"].lower().split(";")) - {""}
        hits, given = hits + len(authors & set(terms)), given + len(authors)
    assert hits > 0.5 * given
    assert {row["layer"] for row in read_rows("out/keywords.csv")} == set("1234")


def test_same_bytes_from_parquet_with_any_jobs(textfs):
    textfs("extract", SAMPLE, "-o", "raw", "--jobs", 1)
    textfs("segment", SAMPLE, "-o", "sample.parquet")
    textfs("extract", "sample.parquet", "-o", "stored", "--jobs", 3)
    assert results("raw") == results("stored")


def test_order_of_papers_and_length_of_lists_change_no_ranking(textfs):
    textfs("extract", write_papers(PAPERS), "-o", "out")
    textfs("extract", write_papers(PAPERS[::-1]), "-o", "reversed", "--top", 4)
    assert lists("reversed") == {doc: terms[:4] for doc, terms in lists().items()}


def test_copies_keep_their_own_author_keywords(textfs):
    copy = PAPERS[0] | {"id": "copy", "keywords": ["机器学习"]}
    textfs("extract", write_papers([*PAPERS, copy]), "-o", "out")
    assert lists()["copy"][0] == "机器学习"
    assert {"支持向量机", "文本分类"} <= set(lists()["copy"])
    assert "机器学习" not in lists()["svm"]


def test_stop_words_saved_by_notepad(keywords_of):
    write_files(".", {"stop.txt": "\ufeff研究\r\nDNA\r\n"})
    assert keywords_of("研究小麦DNA", "--stop-words", "stop.txt") == ["小麦"]


def test_a_stop_word_never_starts_a_phrase(keywords_of):
    paper = {"title": "非平稳信号", "abstract": "非平稳信号，非平稳信号。"}
    assert "非平稳信号" in keywords_of(paper)
    write_files(".", {"stop.txt": "非"})
    assert not any("非" in term for term in keywords_of(paper, "--stop-words", "stop.txt"))


def test_dictionary_terms_stay_whole(keywords_of):
    write_files(".", {"terms.txt": "random forest\nβ-葡聚糖\n"})
    terms = keywords_of("用random forest预测β-葡聚糖", "--user-dict", "terms.txt")
    assert set(terms[:2]) == {"random forest", "β-葡聚糖"}
    write_files(".", {"terms.txt": "reward signal\ndegree of freedom\n"})
    terms = keywords_of("A reward signal for each degree of freedom", "--user-dict", "terms.txt")
    assert set(terms) == {"reward signal", "degree of freedom"}


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("小麦，产量：2019，2019，12.5%，……，---", {"小麦", "产量"}),
        ("CO2，2019，铅", {"CO2", "铅"}),
        ("第三届，小麦", {"小麦"}),
        ("art, smart, 12, x", {"art", "smart"}),
    ],
)
def test_no_list_is_padded(keywords_of, text, terms):
    assert sorted(keywords_of(text, "--top", 5)) == sorted(terms)


def test_english_terms_are_noun_phrases_as_the_text_writes_them(keywords_of):
    terms = keywords_of(
        {
            "title": "Random Forests Predict Soil Moisture",
            "abstract": "We propose random forests for soil moisture. Random forests significantly "
            "outperform neural networks, and the results show that soil moisture depends on rainfall.",
        }
    )
    assert set(terms[:2]) == {"random forests", "soil moisture"}
    assert "neural networks" in terms
    assert not {"propose", "significantly", "outperform", "show", "neural"} & set(terms)


def test_a_phrase_that_only_the_body_repeats_is_found(keywords_of):
    body = "\n".join(f"第{n}天，观察叶片。根据蒸腾速率，调整水量。蒸腾速率与温度有关。" for n in range(40))
    paper = {"title": "温室番茄的灌溉", "abstract": "比较温室番茄的三种灌溉方案。", "text": body}
    assert "蒸腾速率" in keywords_of(paper, "--top", 5)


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
