"""Term weights, and the counts that they are made from."""

import numpy as np
import pytest
from helpers import write_files
from scipy.sparse import csr_array
from scipy.stats import entropy

from textfs_cli.loading.corpora import load_corpora, load_corpus
from textfs_cli.vectors.counts import OPENING, OPENING_TOKENS, count
from textfs_cli.vectors.rows import term_weights
from textfs_cli.vectors.weighting import fit_weighting


def test_supervised_weights_follow_the_entropy_of_class_rates():
    random = np.random.default_rng(5)
    classes, copies = random.choice(3, 120, p=[0.6, 0.3, 0.1]), random.integers(1, 3, 120).astype(np.float32)
    x = csr_array(random.poisson(np.geomspace(2, 0.001, 20), (120, 20)).astype(np.float32))
    held = (x.toarray() > 0) * copies[:, np.newaxis]
    rates = [held[classes == c].sum(axis=0) / copies[classes == c].sum() for c in range(3)]
    concentration = 1 - entropy(np.array(rates) + 0.5 / copies.sum()) / np.log(3)
    idf = np.log((1 + copies.sum()) / (1 + held.sum(axis=0))) + 1
    expected = np.sqrt(idf * (concentration + 0.01)) * held.any(axis=0)
    assert term_weights(x, classes, copies) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("scheme", ["tfidf", "layered"])
def test_weights_come_from_training_alone(tmp_path, scheme):
    training = {"a/1.txt": "wheat soil", "a/2.txt": "wheat rain", "b/3.txt": "virus cell"}
    alone = {"0.txt": "wheat soil moon"}
    crowd = alone | {f"copy{number}.txt": "wheat" for number in range(10)}
    vectors = []
    for name, files in (("alone", alone), ("crowd", crowd)):
        train, test = load_corpora(
            [write_files(tmp_path / "train", training), write_files(tmp_path / name, files)]
        )
        weighting = fit_weighting(count(train), scheme)
        vectors.append(weighting.vectoriser(test.terms)(count(test)).toarray()[0])
        assert weighting.keys == ["cell ", "rain ", "soil ", "virus ", "wheat "]
    assert vectors[0].tolist() == vectors[1].tolist()
    if scheme == "tfidf":
        assert vectors[0] * np.hypot(1.2877, 1.6931) == pytest.approx([0, 0, 1.6931, 0, 1.2877], abs=1e-4)


def test_the_opening_ends_with_its_document(tmp_path):
    text = "rain " * (OPENING_TOKENS // 2 - 1) + "wheat soil "
    rows = "".join(f'{{"abstract": "{text}{last}"}}\n' for last in ("one", "two"))
    corpus = load_corpus(write_files(tmp_path, {"a.jsonl": rows}) / "a.jsonl")
    counts = count(corpus, ["soil ", "wheat ", "wheat rain "])
    assert counts.matrix(OPENING).toarray().tolist() == [[0, 1, 0]] * 2


def test_a_word_shares_its_stem_with_its_relatives_unless_features_are_listed(tmp_path):
    training = {"a/1.txt": "diagnosis 小麦 cell", "b/2.txt": "diagnostic harvest COVID"}
    train, test = load_corpora(
        [
            write_files(tmp_path / "train", training),
            write_files(tmp_path / "test", {"0.txt": "harvester cell"}),
        ]
    )

    def columns(corpus, keys=None):
        weighting = fit_weighting(count(train, keys))
        counts = count(corpus, keys)
        names = weighting.column_names([key.strip() for key in weighting.keys])
        held = np.unique(weighting.vectoriser(counts.keys)(counts).indices)
        return {names[column] for column in held if weighting.owners[column] == 3}

    assert columns(train) >= {"diagn-", "harve-", "小", "麦", "cell"}
    assert not columns(train) & {"diagnosis", "harvest"}
    assert columns(test) == {"harve-", "cell"}
    assert columns(test, ["cell ", "harvest "]) == {"cell"}
