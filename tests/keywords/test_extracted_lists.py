import json
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows, write_files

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


@pytest.fixture
def keywords_of(textfs):
    def run(paper, *options):
        if isinstance(paper, str):
            write_files(".", {"paper.txt": paper})
        source = "paper.txt" if isinstance(paper, str) else write_papers([paper])
        textfs("extract", source, "-o", "out", *options)
        return [row["term"] for row in read_rows("out/keywords.csv")]

    return run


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


def test_sample_corpus_gets_whole_phrases_that_authors_chose(textfs):
    textfs("extract", SAMPLE, "-o", "out", "--hide-keywords", "--top", 10)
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
