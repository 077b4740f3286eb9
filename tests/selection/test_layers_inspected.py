"""The ablation of the four layers, the text of each, and the debris that none may hold."""

import pytest
from helpers import ROOT, SAMPLE, read_rows, write_files

DEBRIS = (
    "de von 106km2 48h 1.5mg 14th mL GHz cm-1 万公顷 三十五 所示 见表 如图 图 "
    "Fig.1 Table Eq.3 x1 t-1 α1 Δt ij "
    "矩阵A sin www.example.org"
)
TERMS = "5G 3D CO2 O3 pH Cd p53 DE ML 维生素D 图像 表面 模式 灌溉 family"


def paper(title, abstract, introduction, body):
    return f"{title}\n摘要：{abstract}。\n1 引言\n{introduction}。\n2 方法\n{body}。\n3 结论\n。"


def four_layers(textfs, corpus, *options):
    textfs("select", corpus, "--method", "four-layer", *options, "-o", "terms.csv")
    return {row["term"]: row["layer"] for row in read_rows("terms.csv")}


@pytest.fixture
def one_term_a_layer(textfs):
    return write_files("in", {"a.txt": paper("小麦", "产量", "土壤", "灌溉，灌溉")})


@pytest.mark.parametrize("layers", ["1", "2", "3", "4", "1,2", "4，2", "1,2,3,4"])
def test_only_the_chosen_layers_give_terms(textfs, one_term_a_layer, layers):
    every = {"小麦": "1", "产量": "2", "土壤": "3", "灌溉": "4"}
    expected = {term: layer for term, layer in every.items() if layer in layers}
    assert four_layers(textfs, "in", "--layers", layers) == expected


def test_the_whole_set_is_the_union_of_each_layer_s(textfs):
    textfs("segment", SAMPLE, "-o", "in.parquet")
    alone = {layer: four_layers(textfs, "in.parquet", "--layers", layer) for layer in "1234"}
    together = four_layers(textfs, "in.parquet")
    assert together.keys() == set().union(*alone.values())
    assert all(term in alone[layer] for term, layer in together.items())


@pytest.mark.parametrize("options", [("four-layer", "5"), ("four-layer", ""), ("chi", "1")])
def test_wrong_layers_are_refused(textfs, one_term_a_layer, options):
    given = "--method", options[0], "--layers", options[1]
    assert "layers" in textfs("select", "in", *given, "-o", "terms.csv", code=2).stderr


def test_the_ablation_s_config_runs_and_each_layer_has_its_own_size(textfs):
    textfs("compare", ROOT / "configs/paper1-layers.toml", "-o", "out")
    sizes = {row["selector"]: int(row["features"]) for row in read_rows("out/summary.csv")[2::3]}
    assert sizes["layer 1"] < sizes["layers 1+2"] < sizes["layers 1+2+3"] < sizes["layers 1+2+3+4"]


@pytest.mark.parametrize("layer", [2, 3, 4])
def test_debris_is_in_no_level_and_terms_that_look_like_it_are(textfs, layer):
    """A paper for each word, since a layer with one term keeps it."""
    files = {}
    for number, word in enumerate(f"{DEBRIS} {TERMS}".split()):
        texts = ["小麦", "", "", ""]
        texts[layer - 1] = f"小麦的（{word}）和（{word}）"
        files[f"class {number}/a.txt"] = paper(*texts)
    found = four_layers(textfs, write_files("in", files))
    assert found.keys() - {"小麦", "矩阵", "维生素"} == set(TERMS.split())


def test_adverbs_are_not_in_level_4(textfs):
    write_files("in", {"a.txt": paper("小麦", "产量", "", "逐渐，finally，逐渐，finally")})
    assert four_layers(textfs, "in") == {"小麦": "1", "产量": "2"}


def test_a_title_or_the_dictionary_makes_a_term_of_it(textfs):
    write_files(".", {"in/a.txt": paper("Fig，图，de", "其中的x1和其中的x2", "", ""), "words.txt": "x1\n"})
    assert four_layers(textfs, "in", "--user-dict", "words.txt") == {"Fig": "1", "图": "1", "x1": "2"}


def test_each_layer_s_text_can_be_read(textfs, one_term_a_layer):
    textfs("layer-extract", "in", "--text", "-o", "text.csv")
    assert [(row["layer"], row["part"], row["text"]) for row in read_rows("text.csv")] == [
        ("1", "title", "小麦"),
        ("2", "abstract", "产量。"),
        ("3", "introduction", "土壤。"),
        ("3", "conclusion", "。"),
        ("4", "body", "灌溉，灌溉。"),
    ]
