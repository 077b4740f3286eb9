import random
from collections import Counter
from itertools import combinations
from math import log

import pytest
from helpers import SAMPLE, read_rows, write_files
from three_papers import PAPERS, lists, write_papers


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


def test_other_authors_and_the_dictionary_raise_a_new_term(textfs):
    def score(papers, *options):
        textfs("extract", write_papers(papers), "-o", "out", "--top", 15, *options)
        (row,) = (
            row for row in read_rows("out/keywords.csv") if (row["doc"], row["term"]) == ("wheat", "墒情曲线")
        )
        return float(row["score"])

    wheat = PAPERS[2] | {"abstract": "节水灌溉提高了冬小麦的水分利用效率。用墒情曲线估计土壤水分。"}
    papers = [wheat, *({"title": f"{crop}的旱情", "keywords": ["墒情曲线"]} for crop in ("玉米", "水稻"))]
    assert score(papers) > 1.1 * score(papers, "--hide-keywords")
    write_files(".", {"terms.txt": "墒情曲线"})
    assert score([wheat], "--user-dict", "terms.txt") > 1.1 * score([wheat])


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
    textfs("extract", write_papers(PAPERS), "-o", "out", "--top", 50)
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


LONG = {
    "title": "节水灌溉对冬小麦产量的影响",
    "abstract": "在华北平原设置滴灌、喷灌和漫灌三种处理，测定土壤水分、叶面积指数、蒸腾速率与千粒重。"
    "结果表明，节水灌溉提高了冬小麦的水分利用效率，"
    "滴灌的效果最好，方法具有优越性，可为农户和管理部门提供参考。",
}


def scores():
    return [float(row["score"]) for row in read_rows("out/keywords.csv")]


def test_a_default_list_ends_where_the_chance_gets_low_and_top_does_not(keywords_of):
    longest, all_scores = keywords_of(LONG, "--top", 15), scores()
    assert len(longest) == 15
    assert all_scores == sorted(all_scores, reverse=True)
    likely = sum(score >= 0.09 for score in all_scores)
    assert likely < 10
    assert keywords_of(LONG) == longest[: max(likely, 5)]


def test_a_paper_with_its_own_keywords_gets_only_likely_ones(keywords_of):
    assert len(keywords_of(LONG | {"keywords": ["节水灌溉", "冬小麦", "产量"]})) < 10
    assert min(scores()) >= 0.2
    assert keywords_of({"title": "的一些结果", "keywords": ["小麦"]}, "--top", 2) == ["小麦", "结果"]


def test_no_author_keyword_is_cut_from_a_default_list(keywords_of):
    own = ["SARS", "SAR", "AIDS", "aid", "AIS", "AI", "Co", "CO"]
    own += ["transit", "transition", "positive", "position"]
    assert keywords_of(LONG | {"keywords": own}) == own


@pytest.mark.parametrize(
    ("title", "abstract", "phrase"),
    [
        (
            "Quality of life after stroke",
            "We measured quality of life in stroke survivors.",
            "quality of life",
        ),
        (
            "Taxes and research and development",
            "Firms fund research and development.",
            "research and development",
        ),
    ],
)
def test_a_phrase_may_hold_a_function_word(keywords_of, title, abstract, phrase):
    assert phrase in keywords_of({"title": title, "abstract": abstract})


@pytest.mark.parametrize("name", ["支持向量机", "support vector machine"])
@pytest.mark.parametrize("part", ["abstract", "text"])
def test_a_defined_acronym_takes_one_place(keywords_of, name, part):
    def listed(definition, **more):
        paper = {"title": f"{name}: SVM", part: f"{definition}. SVM, {name}, SVM."} | more
        return [term for term in keywords_of(paper, "--top", 10) if term in (name, "SVM")]

    assert len(listed(name)) == 2
    assert len(listed(f"{name}(SVM)")) == 1
    for own in ([name], ["SVM"], [name, "SVM"]):
        assert listed(f"{name}(SVM)", keywords=own) == own


def test_tfidf_weighs_counts_by_rarity(textfs):
    papers = [{"title": "小麦，小麦，土壤，水稻"}, {"title": "小麦，土壤"}, {"title": "的"}]
    textfs("extract", write_papers(papers), "-o", "out", "--method", "tfidf")
    assert list(lists().values()) == [["小麦", "水稻", "土壤"], ["小麦", "土壤"]]
    common, rare = 1 + log(4 / 3), 1 + log(4 / 2)
    weights = [2 * common, rare, common]
    assert scores()[:3] == pytest.approx([weight / sum(weights) for weight in weights], abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_textrank_agrees_with_a_plain_page_rank(keywords_of, seed):
    words = random.Random(seed).choices(["soil", "wheat", "rice", "rain", "maize", "frost", "the"], k=40)
    edges = Counter()
    for place, word in enumerate(words):
        for other in words[place + 1 : place + 5]:
            if word != other and "the" not in (word, other):
                edges.update([(word, other), (other, word)])
    rank = dict.fromkeys(set(words) - {"the"}, 1.0)
    degree = {word: sum(edges[word, other] for other in rank) for word in rank}
    for _ in range(100):
        rank = {
            one: 0.15 + 0.85 * sum(edges[one, two] / degree[two] * rank[two] for two in rank) for one in rank
        }
    terms = keywords_of({"abstract": " ".join(words)}, "--method", "textrank")
    expected = {word: value / sum(rank.values()) for word, value in rank.items()}
    assert dict(zip(terms, scores(), strict=True)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", ["tfidf", "textrank"])
def test_baselines_follow_the_authors_and_keep_terms_whole(keywords_of, method):
    terms = keywords_of({"title": "维生素D与小麦与产量", "keywords": ["小麦"]}, "--method", method)
    assert terms[0] == "小麦"
    assert sorted(terms[1:]) == ["产量", "维生素", "维生素D"]
