import json
import random
import runpy
from collections import Counter
from importlib.resources import files

import numpy as np
import pytest
from helpers import ROOT, SAMPLE

from textfs_cli.keywords.candidates import MOST_WORDS, READ_PARTS, find_candidates, read_text
from textfs_cli.keywords.digests import make_digest
from textfs_cli.keywords.ranker import RANKER_FILE, Ranker, shipped_ranker
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.words import CLOSES, CONTINUES, MEANS, OPENS, describe_words
from textfs_cli.loading.corpora import load_corpus

PIECES = [
    "小麦",
    "产量",
    "土壤",
    "水分",
    "非",
    "比",
    "的",
    "，",
    "-",
    " ",
    "β",
    "12",
    " soil ",
    " the ",
    "DNA",
]


@pytest.fixture(scope="module")
def tool():
    return runpy.run_path(str(ROOT / "tools" / "fit_ranker.py"))


def random_corpus(folder, seed):
    choices = random.Random(seed).choices
    lengths = {"title": 6, "abstract": 30, "text": 600}
    papers = [{part: "".join(choices(PIECES, k=n)) for part, n in lengths.items()} for _ in range(4)]
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, papers)))
    corpus = load_corpus(folder / "papers.jsonl")
    return corpus, describe_words(corpus), next(corpus.chunks(list(READ_PARTS)))


def phrase_at(corpus, words, text, start, stop):
    return int(text.paper[start]), "".join(
        corpus.form_keys[form] for form in words.form[text.word[start:stop]]
    )


def count_slowly(corpus, words, text):
    counts = Counter()
    for start in range(len(text.word)):
        for stop in range(start + 1, min(start + MOST_WORDS, len(text.word)) + 1):
            roles = text.role[start:stop]
            unbroken = all(roles[1:] & CONTINUES) and all(text.joined[start + 1 : stop])
            if unbroken and roles[0] & OPENS and roles[-1] & CLOSES and any(roles & MEANS):
                counts[phrase_at(corpus, words, text, start, stop)] += 1
    return counts


@pytest.mark.parametrize("seed", range(3))
def test_candidates_and_their_counts_agree_with_trying_every_span(tmp_path, seed):
    corpus, words, chunk = random_corpus(tmp_path, seed)
    whole, _ = read_text(chunk, words)
    expected = count_slowly(corpus, words, whole)

    def named(text, counts=None):
        found = find_candidates(text, words)
        names = [phrase_at(corpus, words, text, *span) for span in zip(*found.first, strict=True)]
        return dict(zip(names, found.count if counts is None else counts, strict=True))

    assert named(whole) == expected
    digest = make_digest(chunk, words)
    assert len(digest.text.word) < len(whole.word) / 2
    assert named(digest.text, digest.usage.uses).items() <= expected.items()


def test_tallies_agree_with_a_counter():
    generator = np.random.default_rng(0)
    phrases, marks = generator.integers(5, 40, 200, np.uint64), generator.random((200, 2)) < 0.5
    asked = generator.integers(0, 50, 100, np.uint64)
    expected = [[Counter(phrases[column])[phrase] for column in marks.T] for phrase in asked]
    assert Tally.of(phrases, marks).look_up(asked).tolist() == expected


def test_the_shipped_ranker_is_small_and_holds_only_numbers():
    assert len(files("textfs_cli.keywords").joinpath(RANKER_FILE).read_bytes()) < 1_000_000
    assert {array.dtype.name for array in shipped_ranker()} == {"int8", "float32"}


def test_gradients_agree_with_finite_differences(tool, monkeypatch):
    for name in ("DROPOUT", "SIGN_DROPOUT"):
        monkeypatch.setitem(tool["gradients"].__globals__, name, 0)
    generator = np.random.default_rng(0)
    normal = generator.standard_normal
    batch = tool["Examples"](
        normal((9, 3)), generator.integers(0, 5, (9, 4, 4)), normal((9, 7)) > 0, normal(9) ** 2
    )
    parameters = [normal(shape) / 3 for shape in ((5, 2), (11, 6), 6, (6, 4), 4, (4, 7), 7)]

    def loss():
        vectors, weights_1, bias_1, weights_2, bias_2, weights_3, bias_3 = parameters
        inputs = np.hstack([batch.numbers, vectors[batch.signs].sum(axis=2).reshape(9, -1)])
        scores = ((inputs @ weights_1 + bias_1).clip(0) @ weights_2 + bias_2).clip(0) @ weights_3 + bias_3
        return batch.weight @ (np.logaddexp(0, scores) - scores * batch.targets) @ tool["TARGET_WEIGHTS"] / 9

    (_, on_vectors), *on_layers = tool["gradients"](parameters, batch, generator)
    for parameter, gradient in zip(parameters, [on_vectors, *on_layers], strict=True):
        step, before = 1e-7 * normal(parameter.shape), loss()
        parameter += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_a_refitted_ranker_is_repeatable_and_fits_in_place_of_the_shipped_one(tool, tmp_path):
    entries = load_corpus(SAMPLE).entries[:10]
    papers = [{"title": e.title, "abstract": e.abstract, "keywords": e.keywords} for e in entries]
    (tmp_path / "papers.jsonl").write_text("\n".join(map(json.dumps, papers)))
    for name in ("a.npz", "b.npz"):
        tool["main"]([str(tmp_path / "papers.jsonl"), "-o", str(tmp_path / name)])
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    with np.load(tmp_path / "a.npz") as arrays:
        assert [array.shape for array in Ranker(**arrays)] == [array.shape for array in shipped_ranker()]
