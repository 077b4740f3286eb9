import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLE, read_rows, write_files
from slow_entropy_kmeans import slow_settle, slow_weights

from textfs_cli.core.document import LAYERS
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.selection import layer_terms as module
from textfs_cli.selection.four_layer import four_layer_features
from textfs_cli.selection.layer_terms import SEEDINGS, layer_terms

NO_ABSTRACT = "小麦产量研究\n1 引言\n土壤水分影响小麦产量。\n2 方法\n田间试验。\n3 结论\n水稻需要灌溉。"


@pytest.fixture(scope="module")
def sample():
    return load_corpus(SAMPLE)


def paper(title, body, abstract=""):
    return (
        f"{title}\n" + (f"摘要：{abstract}\n" if abstract else "") + f"1 引言\n。\n2 方法\n{body}\n3 结论\n。"
    )


def features_of(folder, files):
    corpus = load_corpus(write_files(folder, files))
    found = four_layer_features(corpus)
    return dict(zip(corpus.written(found.columns), zip(found.layers, found.labels, strict=True), strict=True))


def terms_by_layer(path):
    rows = read_rows(path)
    assert all(0 < float(row["score"]) <= 1 for row in rows)
    return [{row["term"] for row in rows if row["layer"] == layer} for layer in "123"]


def slow_levels(layers):
    """From each layer's sentences, as lists of words, to the scores of the terms of levels 1 to 3."""
    sentences = [sentence for layer in layers for sentence in layer]
    words = [sorted({word for sentence in layer for word in sentence}) for layer in layers[:3]]
    counts = {word: np.array([s.count(word) for s in sentences]) for layer in words for word in layer}
    vectors = {word: row / np.linalg.norm(row) for word, row in counts.items()}
    greatest = max(1 + math.log(row.sum()) for row in counts.values())
    prominence = {word: (1 + math.log(row.sum())) / greatest for word, row in counts.items()}
    levels = [{word: prominence[word] for word in words[0]}]
    for layer in words[1:]:
        x = np.array([vectors[word] for word in layer])
        seeds = sorted(levels[-1], key=lambda word: (-round(levels[-1][word], 9), word))
        clusters = np.array(slow_settle(x, [vectors[word] for word in seeds]))
        x, level = x * np.sqrt(slow_weights(x)), {}
        for cluster in set(clusters):
            mean = x[clusters == cluster].mean(axis=0)
            scores = {
                layer[row]: prominence[layer[row]]
                * x[row]
                @ mean
                / np.linalg.norm(x[row])
                / np.linalg.norm(mean)
                for row in np.flatnonzero(clusters == cluster)
            }
            ranked = sorted(scores, key=lambda word: (-round(scores[word], 9), word))
            fresh = [word for word in ranked if not any(word in earlier for earlier in levels)]
            level |= {word: scores[word] for word in ranked[:1] + fresh[:1]}
        levels.append(level)
    return levels


def test_agrees_with_one_paper_at_a_time_by_the_plain_algorithm(tmp_path):
    random = np.random.default_rng(0)
    vocabulary = [f"w{number}" for number in range(10, 50)]
    papers, files = [], {}
    for number in range(8):
        shapes = [(1, random.integers(2, 5)), (4, 12), (8, 12), (20, 12)]
        papers.append([random.choice(vocabulary, shape).tolist() for shape in shapes])
        title, abstract, opening, body = ("。".join(map(" ".join, layer)) for layer in papers[-1])
        files[f"{number}.txt"] = (
            f"{title}\n摘要：{abstract}。\n1 引言\n{opening}。\n2 方法\n{body}。\n3 结论\n。"
        )
    corpus = load_corpus(write_files(tmp_path, files), CorpusOptions(segmenter="whitespace"))
    levels = layer_terms(corpus)
    for row, layers in enumerate(papers):
        for level, expected in zip(levels, slow_levels(layers), strict=True):
            found = level[[row]]
            assert dict(zip(corpus.written(found.indices), found.data, strict=True)) == pytest.approx(
                expected
            )


@pytest.mark.parametrize("seeding", SEEDINGS)
def test_a_paper_has_the_same_terms_in_any_company(sample, seeding):
    together = layer_terms(sample, seeding=seeding)
    for rows in ([0], [17], [39, 5, 22, 5]):
        for some, every in zip(layer_terms(sample.subset(rows), seeding=seeding), together, strict=True):
            assert (some != every[rows]).nnz == 0


def test_processes_give_the_same_terms(sample, monkeypatch):
    monkeypatch.setattr(module, "_TOKENS_WORTH_PROCESSES", 0)
    for one, many in zip(*(layer_terms(sample, workers=Workers(jobs)) for jobs in (1, 2)), strict=True):
        assert (one != many).nnz == 0


@pytest.mark.parametrize("seeding", SEEDINGS)
def test_every_term_comes_from_its_layer(textfs, sample, seeding):
    assert "Wrote" in textfs("layer-extract", SAMPLE, "-o", "layers.csv", "--seeding", seeding).stderr
    assert Path("layers.csv.textfs.json").exists()
    rows, places = read_rows("layers.csv"), {entry.id: row for row, entry in enumerate(sample.entries)}
    assert list(rows[0]) == ["doc", "label", "layer", "term", "score"]
    assert {row["layer"] for row in rows} == {"1", "2", "3"}
    for row in filter(lambda row: not re.search("[A-Za-z]", row["term"]), rows):
        assert any(row["term"] in sample.text(places[row["doc"]], part) for part in LAYERS[int(row["layer"])])


@pytest.mark.parametrize("seeding", SEEDINGS)
def test_a_missing_layer_is_passed_over(textfs, seeding):
    write_files(".", {"a.txt": NO_ABSTRACT, "b.txt": NO_ABSTRACT.replace("\n", "\n摘　要：研究灌溉。\n", 1)})
    textfs("layer-extract", "a.txt", "-o", "a.csv", "--seeding", seeding)
    first, second, third = terms_by_layer("a.csv")
    assert (first, second) == ({"小麦", "产量", "研究"}, set())
    assert third and third <= {"土壤水分", "影响", "小麦", "产量", "水稻", "需要", "灌溉"}
    textfs("layer-extract", "b.txt", "-o", "b.csv", "--seeding", seeding)
    assert terms_by_layer("b.csv")[1] == {"研究", "灌溉"}  # K ≥ n keeps all


def test_with_no_earlier_level_k_is_searched_for(textfs):
    write_files(".", {"a.jsonl": '{"abstract": "小麦产量提高。病毒感染细胞。小麦需要灌溉。药物抑制病毒。"}'})
    textfs("layer-extract", "a.jsonl", "-o", "a.csv")
    first, second, _ = terms_by_layer("a.csv")
    assert not first and 2 <= len(second) <= 3


@pytest.mark.parametrize(
    ("text", "terms"), [("小麦，产量：2019，2019，12.5%，……，---", {"小麦", "产量"}), ("2019，……", set())]
)
def test_numbers_and_rules_are_no_terms(textfs, text, terms):
    assert set(features_of("in", {"a.txt": text})) == terms
    textfs("layer-extract", "in", "-o", "a.csv")
    assert set().union(*terms_by_layer("a.csv")) == terms


def test_level_4_is_each_class_s_frequent_nouns(tmp_path):
    bodies = ["灌溉，逐渐。"] * 6 + ["化肥。"] * 5 + ["。化验。"] * 4
    files = {f"农业/{number}.txt": paper(f"小麦{number}", body) for number, body in enumerate(bodies)}
    found = features_of(tmp_path, files | {"医学/a.txt": paper("病毒", "细胞，细胞，疫苗，病毒。")})
    # 6 of 15 is exactly 40%; 逐渐 is an adverb, and 疫苗 occurs once.
    assert found == {"小麦": (1, "农业"), "灌溉": (4, "农业"), "病毒": (1, "医学"), "细胞": (4, "医学")}


def test_a_lone_paper_s_transactions_are_its_paragraphs(tmp_path):
    body = "灌溉。\n\n灌溉。\n\n化肥，化肥，化肥。\n\n农药。\n\n水稻。"
    assert features_of(tmp_path, {"a.txt": paper("小麦", body)}) == {"小麦": (1, ""), "灌溉": (4, "")}


def test_the_set_is_the_union_of_all_levels_and_classes_take_turns(sample):
    found = four_layer_features(sample)
    chosen = {column for level in layer_terms(sample) for column in level.indices}
    assert len(set(found.columns)) == len(found.columns)
    assert chosen | set(found.columns[found.layers == 4]) == set(found.columns)
    assert set(found.layers) == {1, 2, 3, 4}
    assert np.isfinite(found.scores).all()
    assert all(count >= 4 for count in Counter(found.labels[:20]).values())
    assert len(set(found.labels[:4])) == 4


def test_in_one_class_a_title_word_outranks_a_word_of_every_body(tmp_path):
    files = {f"{number}.txt": paper(title, "数据，数据，数据。") for number, title in enumerate("稻稻麦豆")}
    assert list(features_of(tmp_path, files)) == ["稻", "豆", "麦", "数据"]
