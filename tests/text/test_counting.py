"""The array code for counting and phrases, against plain loops."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import write_files

from textfs_cli.core.document import PARTS
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.text.counting import count_phrases, count_terms
from textfs_cli.text.keys import term_keys

WORDS = ["小麦", "产量", "小", "麦", "的", "，", "wheat", "Wheats", "in", "form", "inform", "-", "12"]


def random_corpus(rng, **options):
    texts = {f"{n}.txt": " ".join(rng.choices(WORDS, k=rng.randint(1, 40))) + " 。" for n in range(12)}
    return load_corpus(write_files("c", texts), CorpusOptions(segmenter="whitespace", **options))


def random_phrases(rng):
    return [" ".join(rng.choices(WORDS[:5] + WORDS[6:11], k=rng.randint(1, 3))) for _ in range(25)]


@pytest.mark.parametrize("seed", range(10))
def test_term_counts(textfs, seed):
    rng = random.Random(seed)
    corpus = random_corpus(rng)
    parts = rng.sample(PARTS, 5)
    expected = np.zeros((len(corpus), len(corpus.terms) + 1))
    for row in range(len(corpus)):
        for part in parts:
            for form in corpus.part(row, part):
                expected[row, corpus.term_of_form[form]] += 1
    expected[:, -1] = 0
    assert (count_terms(corpus, parts).toarray() == expected[:, :-1]).all()


@pytest.mark.parametrize("seed", range(10))
def test_phrase_counts(textfs, seed):
    rng = random.Random(seed)
    corpus = random_corpus(rng)
    keys = sorted(set(term_keys(random_phrases(rng))))
    counts = count_phrases(corpus, keys).toarray()
    assert counts.any()
    for row in range(len(corpus)):
        stream = [corpus.form_keys[form] for part in PARTS for form in corpus.part(row, part)]
        stream = [key for key in stream if key]
        runs = Counter("".join(stream[a:b]) for b in range(len(stream) + 1) for a in range(b))
        assert counts[row].tolist() == [runs[key] for key in keys]


@pytest.mark.parametrize("seed", range(10))
def test_joining_dictionary_phrases_changes_no_text(textfs, seed):
    write_files(".", {"dict.txt": "\n".join(random_phrases(random.Random(seed)))})
    plain = random_corpus(random.Random(seed))
    joined = random_corpus(random.Random(seed), user_dict=[Path("dict.txt")])
    assert len(joined.tokens) < len(plain.tokens)
    for row in range(len(plain)):
        assert [joined.text(row, part) for part in PARTS] == [plain.text(row, part) for part in PARTS]


def test_chunks_cover_every_document_once(textfs):
    corpus = random_corpus(random.Random(0))
    chunks = list(corpus.chunks(most_tokens=50, most_rows=3))
    assert [row for chunk in chunks for row in chunk.rows] == list(range(len(corpus)))
    assert np.array_equal(np.concatenate([chunk.tokens for chunk in chunks]), corpus.tokens)


def test_a_term_is_shown_as_it_is_most_often_written(textfs):
    corpus = load_corpus(write_files("c", {"a.txt": "Networks networks networks network"}))
    assert corpus.written([0]) == ["networks"]
