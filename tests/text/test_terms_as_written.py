"""A term comes back as its author wrote it: whole, in its own case and script, and apart from other words."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from helpers import ROOT, read_rows, write_files

from textfs_cli.core.tokeniser import RULES
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.text.counting import count_phrases
from textfs_cli.text.keys import term_keys
from textfs_cli.text.lexicon import entry_keys
from textfs_cli.text.normalise import normalise

ACRONYMS = [
    "IT",
    "WHO",
    "CAN",
    "NO",
    "US",
    "OR",
    "IS",
    "ALL",
    "PET",
    "As",
    "In",
    "He",
    "Be",
    "Al",
    "Co",
    "CO",
]
WITH_SYMBOLS = ["R&D", ".NET", "C#", "F#", "C++", "5G", "NF-κB", "TNF-α", "IL-1β", "Ca2+", "COVID-19", "SARS"]
CHINESE = [
    *(
        "维生素D",
        "维生素B12",
        "2型糖尿病",
        "II型糖尿病",
        "T细胞",
        "B超",
        "X射线",
        "A股",
        "β受体",
        "α-淀粉酶",
        "t检验",
    ),
    *("C反应蛋白", "双酚A", "白介素-6", "马克斯·韦伯", "克莱顿·克里斯坦森", "乾县", "乾隆", "瞭望"),
]
ENGLISH = ["hepatitis B", "hepatitis C", "vitamin A", "T cells", "type 2 diabetes", "Web 2.0", "Crohn's"]


def write_records(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return name


@pytest.fixture
def features(textfs):
    """The terms that `select` finds in a title."""

    def find(title, *options):
        write_records("one.jsonl", [{"title": title}])
        textfs("select", "one.jsonl", "--method", "df", "--top", "100", "-o", "terms.csv", *options)
        return {row["term"] for row in read_rows("terms.csv")}

    return find


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("土壤As污染与NO排放", "土壤|As|污染|NO|排放"),
        ("企业IT治理", "企业|IT|治理"),
        ("CAN bus and WHO guidelines", "CAN|bus|WHO|guidelines"),
        ("It can be used as it is. In it, no more. As he did", "used"),
        ("IT CAN BE USED AS IT IS", "USED"),
        ("WHO IS AT RISK OF SARS?", "RISK|SARS"),
        ("Learning In Context As We Do", "Learning|Context"),
        ("Growth and In Vitro Tests", "Growth|Vitro|Tests"),
        ("Uptake of As, Cd and Be", "Uptake|As|Cd|Be"),
        ("PET scans of a pet", "PET|scans|pet"),
        ("维生素D缺乏与2型糖尿病", "维生素|维生素D|缺乏|2型糖尿病|型|糖尿病"),
        ("Ⅱ型糖尿病", "II型糖尿病|型|糖尿病"),
        ("John F. Kennedy", "John|Kennedy"),
        ("COVID–19 at a rate of 1e-5 or 2.5E-3", "COVID-19|rate"),
        ("理论·方法·实践", "理论|方法|实践"),
        ("SVM+LDA与CO2+H2O", "SVM|LDA|CO2|H2O"),
        ("THE ROCK ART OF PERU", "ROCK|art|PERU"),
        ("Scans by MRCP, MRI, US, PET, SPECT and CT", "Scans|MRCP|MRI|US|PET|SPECT|CT"),
        ("Resistant mutant E. coli in group B.", "Resistant|mutant|coli|group|group B"),
        ("USB超高速", "USB|超|高速"),
    ],
)
def test_features(features, title, expected):
    assert features(title) == set(expected.split("|"))


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
def test_a_dictionary_entry_is_a_whole_word(features, segmenter):
    write_files(".", {"dict.txt": "art\n2型\n"})
    found = features("smart与art，12型", "--user-dict", "dict.txt", "--segmenter", segmenter)
    assert {"smart", "art"} <= found
    assert not found & {"sm", "2型"}


def test_a_stop_list_takes_the_word_and_leaves_the_acronym(features):
    write_files(".", {"stop.txt": "it\nwho\nNO\n"})
    assert features("IT与WHO与NO", "--stop-words", "stop.txt") == {"IT", "WHO"}


def counted_keywords(textfs, *lists):
    records = [{"title": f"第{n}篇", "keywords": keywords} for n, keywords in enumerate(lists)]
    textfs("extract", write_records("papers.jsonl", records), "--top", "20", "-o", "out")
    return {
        row["term"]: int(row["documents"]) for row in read_rows("out/terms.csv") if row["by_authors"] != "0"
    }


def test_different_words_stay_apart(textfs):
    words = ["SARS", "SAR", "AIDS", "aid", "AIS", "AI", "Co", "CO", "transit", "transition"]
    words += ["positive", "position", "mining", "mine", "news", "new"]
    words += ["economics", "economic", "GPS", "GP", "mems", "mem", "organ", "organization", "IT", "it"]
    assert counted_keywords(textfs, words[:14], words[14:]) == dict.fromkeys(words, 1)


@pytest.mark.parametrize(
    "spellings",
    [
        ["neural network", "Neural Networks", "NEURAL NETWORKS", "neural-network"],
        ["CNN", "CNNs", "cnn"],
        ["SARS", "sars", "Sars"],
        ["case study", "Case Studies"],
        ["virus", "viruses"],
        ["meta-analysis", "meta-analyses"],
        ["child", "children"],
        ["movie", "movies"],
        ["hearing aid", "hearing aids"],
        ["co-occurrence", "Co-occurrence", "CO-OCCURRENCE"],
        ["in vitro", "In Vitro", "IN VITRO"],
        ["IT governance", "IT Governance", "IT GOVERNANCE"],
        ["rock art", "ROCK ART"],
        ["Alzheimer's disease", "Alzheimer’s Disease", "Alzheimer disease"],
        ["COVID-19", "COVID–19", "covid-19"],
        ["中国梦", "“中国梦”"],
        ["机器学习", "機器學習"],
        ["干燥", "乾燥"],
    ],
)
def test_spellings_of_one_term_are_counted_together(textfs, spellings):
    assert list(counted_keywords(textfs, *([spelling] for spelling in spellings)).values()) == [
        len(spellings)
    ]


def test_a_quoted_keyword_is_shown_bare(textfs):
    assert counted_keywords(textfs, ["“中国梦”", "COVID–19"]) == {"中国梦": 1, "COVID-19": 1}


@pytest.mark.parametrize(
    ("title", "whole", "pieces"),
    [
        ("维生素D缺乏与2型糖尿病", ["维生素D", "2型糖尿病"], ["D缺乏", "2型", "维生素"]),
        ("土壤As污染与NO排放", ["As", "NO"], []),
        ("企业IT治理", ["IT"], []),
        ("H型钢的焊接", ["H型钢"], []),
        ("1型和2型", [], ["1型", "2型"]),
        ("CAN bus and WHO guidelines", ["CAN", "WHO"], []),
        ("Hepatitis B and type 2 diabetes", ["Hepatitis B", "type 2 diabetes"], ["Hepatitis", "type 2"]),
        ("NF-κB in T cells", ["NF-κB", "T cells"], ["NF", "cells"]),
        ("二噁英与昇腾", ["二噁英", "昇腾"], []),
    ],
)
def test_keywords(textfs, title, whole, pieces):
    textfs("extract", write_records("one.jsonl", [{"title": title}]), "-o", "out")
    keywords = [row["term"] for row in read_rows("out/keywords.csv")]
    assert [term for term in whole if not any(term in keyword for keyword in keywords)] == []
    assert not set(keywords) & set(pieces)


@pytest.mark.parametrize(
    "kinds", [("hepatitis B", "hepatitis C"), ("hepatitis b", "hepatitis c"), ("1型糖尿病", "2型糖尿病")]
)
def test_a_letter_tells_classes_apart(textfs, kinds):
    for name, frames in (
        ("train", ["{} in children", "Treating {}", "{} vaccines"]),
        ("test", ["On {} today"]),
    ):
        records = [{"title": frame.format(kind), "label": kind} for kind in kinds for frame in frames]
        write_records(f"{name}.jsonl", records)
    textfs("classify", "--train", "train.jsonl", "--test", "test.jsonl", "-o", "out.csv")
    assert [row["predicted"] for row in read_rows("out.csv")] == list(kinds)


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
@pytest.mark.parametrize("seed", range(10))
def test_a_term_in_any_sentence_comes_back_as_written_and_is_counted_from_a_list(textfs, seed, segmenter):
    rng = random.Random(seed)
    titles, written = [], []
    for _ in range(20):
        if rng.random() < 0.5:
            terms = rng.choices(ACRONYMS + WITH_SYMBOLS + CHINESE, k=3)
            frame = rng.choice(["关于{}的研究：{}与{}", "{}、{}和{}", "论“{}”，兼论{}（{}）"])
        else:
            terms = rng.choices(ACRONYMS + WITH_SYMBOLS + ENGLISH, k=3)
            frame = rng.choice(["It is about {} and about {}, as in {}.", "In a study of {} with {} ({})"])
        titles.append({"title": frame.format(*terms)})
        written.append(Counter(terms))
    corpus = load_corpus(Path(write_records("c.jsonl", titles)), CorpusOptions(segmenter=segmenter))
    terms = sorted(set().union(*written))
    keys = entry_keys(terms, corpus.tokeniser)
    assert corpus.written(corpus.find_terms(keys)) == terms
    for title, counts, expected in zip(titles, count_phrases(corpus, keys).toarray(), written, strict=True):
        assert +Counter(dict(zip(terms, counts.tolist(), strict=True))) == expected, title
    assert [corpus.text(row, "title") for row in range(len(corpus))] == [row["title"] for row in titles]


@pytest.mark.parametrize("seed", range(10))
def test_every_term_is_found_again_by_the_name_that_it_is_shown_under(textfs, seed):
    rng = random.Random(seed)
    pieces = [
        *ACRONYMS,
        *WITH_SYMBOLS,
        *CHINESE,
        *ENGLISH,
        *"-–&·+#.'“”，的2型αB",
        "s",
        "Networks",
        *" " * 30,
    ]
    titles = [{"title": "论" + "".join(rng.choices(pieces, k=12))} for _ in range(30)]
    corpus = load_corpus(Path(write_records("c.jsonl", titles)))
    assert term_keys(corpus.written(range(len(corpus.terms)))) == corpus.terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (text, text)
            for text in [
                "二噁英",
                "乾县",
                "昇腾",
                "王昇",
                "噁唑",
                "二噁英与昇腾",
                "乾隆年间的瞭望塔",
                "张堃与李喆的论文",
            ]
        ),
        ("乾县的苹果\n乾燥", "乾县的苹果\n乾燥"),
        ("機器學習\n乾燥\n以後", "机器学习\n干燥\n以后"),
        ("二噁英的檢測", "二噁英的检测"),
        ("行為", "行为"),
        ("这篇论文谈昇腾处理器\n這篇論文談處理器", "这篇论文谈昇腾处理器\n这篇论文谈处理器"),
    ],
)
def test_only_traditional_text_is_converted(text, expected):
    assert normalise(text) == expected


def test_files_from_the_first_release_mix_with_new_ones(textfs):
    old = ROOT / "tests" / "released" / "0.1.0"
    textfs("select", old / "train.parquet", "--method", "df", "--top", "999", "-o", "new.csv")
    textfs("segment", old / "test.jsonl", "-o", "test.parquet")
    assert json.loads(Path("new.csv.textfs.json").read_text("utf-8"))["tokeniser"]["rules"] == RULES
    lists = ["--features", old / "chi.csv", "--features", "new.csv"]
    textfs("classify", "--train", old / "train.parquet", "--test", "test.parquet", *lists, "-o", "mixed.csv")
    textfs("classify", "--model", old / "model.npz", "--test", "test.parquet", "-o", "old.csv")
    then = [row["predicted"] for row in read_rows(old / "model.pred.csv")]
    assert [[row["predicted"] for row in read_rows(name)] for name in ("mixed.csv", "old.csv")] == [
        then,
        then,
    ]
