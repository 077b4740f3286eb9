import io
import json
import random
import runpy
from collections import Counter
from importlib import import_module
from importlib.resources import files

import numpy as np
import pytest
from helpers import ROOT, SAMPLE

from textfs_cli.core.errors import InputError
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords import extract_keywords, scoring
from textfs_cli.keywords.candidates import MOST_WORDS, SHORT_REST, find_candidates
from textfs_cli.keywords.peers import USAGES, AuthorKeywords, Peers
from textfs_cli.keywords.ranker import RANKER_FILE, Ranker, shipped_ranker
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.texts import read_text, whole_papers
from textfs_cli.keywords.words import CLOSES, CONTINUES, LINKS, MEANS, OPENS, describe_words
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.text.phrases import hash_keys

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
    " water ",
    " the ",
    " of ",
    " and ",
    "DNA",
]


@pytest.fixture
def tools(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return lambda name: import_module(f"ranker.{name}")


def write_lines(path, papers):
    path.write_text("\n".join(map(json.dumps, papers)))
    return path


def random_papers(folder, seed):
    choices = random.Random(seed).choices
    shapes = [
        {"title": 6, "abstract": 30, "text": 600},
        {"title": 6, "text": 900},
        {"abstract": 20, "text": 50},
    ] * 2
    papers = [{part: "".join(choices(PIECES, k=n)) for part, n in shape.items()} for shape in shapes]
    corpus = load_corpus(write_lines(folder / "papers.jsonl", papers))
    return corpus, read_text(next(whole_papers(corpus)), describe_words(corpus, shipped_ranker().precedents))


def phrase_at(text, start, stop):
    return int(text.paper[start]), "".join(text.words.keys[form] for form in text.word[start:stop])


def count_slowly(text):
    """Each paper's phrases: in all, and in its front."""
    counts, in_front = Counter(), Counter()
    uses = Counter(phrase_at(text, place, place + 1) for place in range(len(text.word)))
    usable = text.in_front | (text.rest_length < SHORT_REST)[text.paper] | (text.role & MEANS == 0)
    usable |= [uses[phrase_at(text, place, place + 1)] > 1 for place in range(len(text.word))]
    for start in range(len(text.word)):
        for stop in range(start + 1, min(start + MOST_WORDS, len(text.word)) + 1):
            roles = text.role[start:stop] * usable[start:stop]
            unbroken = all(roles[1:] & CONTINUES) and all(text.joined[start + 1 : stop])
            if unbroken and roles[0] & OPENS and roles[-1] & CLOSES and any(roles & MEANS):
                phrase = phrase_at(text, start, stop)
                if (
                    not any(roles & LINKS)
                    or shipped_ranker().precedents.were_listed(hash_keys(phrase[1:]).value)[0]
                ):
                    counts[phrase] += 1
                    in_front[phrase] += int(text.in_front[stop - 1])
    return counts, +in_front


@pytest.mark.parametrize("seed", range(3))
def test_candidates_and_their_peers_agree_with_trying_every_span(tmp_path, seed):
    corpus, text = random_papers(tmp_path, seed)
    counts, in_front = count_slowly(text)
    precedents = shipped_ranker().precedents
    found = find_candidates(text, precedents)
    names = [phrase_at(text, *span) for span in zip(*found.first, strict=True)]
    assert dict(zip(names, found.count, strict=True)) == {
        phrase: count
        for phrase, count in counts.items()
        if count > 1 or phrase in in_front or text.rest_length[phrase[0]] < SHORT_REST
    }

    peers = Peers(corpus, text.words, precedents, AuthorKeywords([[]] * len(corpus)), [], Workers(1))
    holders = Counter(key for _, key in in_front)
    expected = [holders[name[1]] - (name in in_front) for name in names]
    assert peers.usages(found)[USAGES.index("holders")].tolist() == expected


def test_tallies_agree_with_a_counter():
    generator = np.random.default_rng(0)
    phrases, marks = generator.integers(5, 40, 200, np.uint64), generator.random((200, 2)) < 0.5
    asked = generator.integers(0, 50, 100, np.uint64)
    expected = [[Counter(phrases[column])[phrase] for column in marks.T] for phrase in asked]
    assert Tally.of(phrases, marks).look_up(asked).tolist() == expected


def shipped_arrays():
    with files("textfs_cli.keywords").joinpath(RANKER_FILE).open("rb") as file:
        return dict(np.load(file, allow_pickle=False))


def test_the_shipped_ranker_is_small_and_holds_numbers_names_and_credit():
    assert len(files("textfs_cli.keywords").joinpath(RANKER_FILE).read_bytes()) < 3_000_000
    texts = {name for name, array in shipped_arrays().items() if array.dtype.kind not in "biuf"}
    assert texts == {"layout", "credit", "sieve.inputs", "judges.inputs"}
    assert "CSL" in shipped_ranker().credit
    assert len(set(shipped_ranker().judges.inputs)) == len(shipped_ranker().judges.inputs)


@pytest.mark.parametrize("names", ["layout", "sieve.inputs", "judges.inputs"])
@pytest.mark.parametrize(("change", "cause"), [(np.flip, "another order"), (np.char.upper, "such as")])
def test_a_ranker_fitted_on_other_inputs_is_refused(monkeypatch, tmp_path, names, change, cause):
    arrays, file = shipped_arrays(), io.BytesIO()
    np.savez(file, **arrays | {names: change(arrays[names])})
    monkeypatch.setattr(scoring, "shipped_ranker", lambda: Ranker.load(io.BytesIO(file.getvalue())))
    with pytest.raises(InputError, match=f"fitted on other inputs.*{cause}"):
        extract_keywords(load_corpus(write_lines(tmp_path / "one.jsonl", [{"title": "小麦产量"}])))


def test_gradients_agree_with_finite_differences(tools):
    networks = tools("networks")
    settings = networks.Settings(1, (6, 4), 2, dropout=0, attribute_dropout=0)
    generator = np.random.default_rng(0)
    normal = generator.standard_normal
    batch = networks.Examples(
        normal((9, 3)), generator.integers(0, 5, (9, 4, 4)), normal((9, 2)) > 0, normal(9) ** 2
    )
    parameters = [normal(shape) / 3 for shape in ((5, 2), (11, 6), 6, (6, 4), 4, (4, 2), 2)]

    def loss():
        vectors, weights_1, bias_1, weights_2, bias_2, weights_3, bias_3 = parameters
        inputs = np.hstack([batch.numbers, vectors[batch.attributes].sum(axis=2).reshape(9, -1)])
        scores = ((inputs @ weights_1 + bias_1).clip(0) @ weights_2 + bias_2).clip(0) @ weights_3 + bias_3
        return (
            batch.weight
            @ (np.logaddexp(0, scores) - scores * batch.targets)
            @ [1, settings.other_targets]
            / 9
        )

    for parameter, gradient in zip(
        parameters, list(networks.gradients(parameters, batch, settings, generator)), strict=True
    ):
        step, before = 1e-7 * normal(parameter.shape), loss()
        parameter += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


def sample_papers():
    entries = [entry for entry in load_corpus(SAMPLE).entries if entry.keywords]
    return [
        {"title": entry.title, "abstract": entry.abstract, "keywords": entry.keywords} for entry in entries
    ]


def test_papers_taken_out_of_the_precedents_are_as_if_never_counted(tools, tmp_path):
    corpus = load_corpus(write_lines(tmp_path / "papers.jsonl", sample_papers()))
    counts = tools("counting").Counts
    taken_out = counts([corpus]).precedents(0, np.arange(5))
    never_counted = counts([corpus.subset(np.arange(5, len(corpus)))]).precedents()
    for one, other in zip(taken_out[:2], never_counted[:2], strict=True):
        assert one.sums.any()
        assert np.array_equal(one.sums, other.look_up(one.phrases))


def test_refitting_is_repeatable_and_leaves_out_what_is_held_out(tools, tmp_path, monkeypatch, capsys):
    papers = sample_papers()[:12]
    write_lines(tmp_path / "train.jsonl", papers)
    write_lines(tmp_path / "dev.jsonl", [{"title": papers[0]["title"]}, {"abstract": papers[1]["abstract"]}])
    recipe = tmp_path / "sources.toml"
    recipe.write_text(
        'held_out = ["dev.jsonl"]\nsources = [{path = "train.jsonl", draws = 20, credit = "us"}]'
    )
    main = runpy.run_path(str(ROOT / "tools" / "fit_ranker.py"))["main"]
    for name in ("a.npz", "b.npz"):
        main([str(tmp_path), "--sources", str(recipe), "-o", str(tmp_path / name), "-j", "1"])
    assert "Fitted on 10 papers" in capsys.readouterr().out
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    with (tmp_path / "a.npz").open("rb") as file:
        refitted = Ranker.load(file)
    monkeypatch.setattr(scoring, "shipped_ranker", lambda: refitted)
    assert all(extract_keywords(load_corpus(tmp_path / "dev.jsonl")))
