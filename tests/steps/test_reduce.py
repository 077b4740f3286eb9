from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLE, read_rows, write_files
from scipy.sparse import csr_array

from textfs_cli.ingest.tables.arff import read_arff
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.selection import reduct as module
from textfs_cli.selection.class_correlation import correlation, frequencies, rank_by_correlation
from textfs_cli.selection.ranking import Sample
from textfs_cli.selection.reduct import reduct
from textfs_cli.text.counting import count_terms
from textfs_cli.text.lexicon import entry_keys

# The decision is rain XOR wind; soil says nothing.
TABLE = "rain,soil,wind,sow\n0,a,0,no\n0,a,1,yes\n1,b,0,yes\n1,a,1,no\n0,b,0,no\n1,a,0,yes\n"
ARFF = """@relation r
@attribute rain real
@attribute soil {a,b}
@attribute wind real
@attribute sow {no,yes}
@data
"""


def distributions(table, decisions, columns):
    groups = defaultdict(Counter)
    rows = [tuple(row) for row in table[:, columns].tolist()]
    for row, decision in zip(rows, decisions, strict=True):
        groups[row][decision] += 1
    return [{d: Fraction(n, groups[row].total()) for d, n in groups[row].items()} for row in rows]


def slow_reduct(table, decisions):
    kept = list(range(table.shape[1]))
    whole = distributions(table, decisions, kept)
    while spare := [c for c in kept if distributions(table, decisions, [k for k in kept if k != c]) == whole]:
        kept.remove(spare[-1])
    return kept


def random_table(seed):
    random = np.random.default_rng(seed)
    patterns = random.integers(random.integers(1, 4, 12), size=(random.integers(2, 16), 12))
    table = patterns[random.integers(len(patterns), size=random.integers(2, 30))]  # so that rows repeat
    return table, random.integers(2 + seed % 2, size=len(table))


def reduced(textfs, *arguments):
    textfs("reduce", *arguments, "-o", "out.csv")
    return [row["term"] for row in read_rows("out.csv")]


def test_q_is_the_paper_s_formula():
    random = np.random.default_rng(0)
    counts, classes = random.poisson(1.5, (30, 8)), np.arange(30) % 3
    df = [[(counts[classes == j, f] >= 2).sum() for f in range(8)] for j in range(3)]
    q = [[sum(((own[f] - other[f]) / sum(own)) ** 2 for other in df) for f in range(8)] for own in df]
    np.testing.assert_allclose(correlation(frequencies(csr_array(counts), classes, 2, 3)), q)
    best = np.max(q, axis=0)
    above = rank_by_correlation(
        Sample(csr_array(counts), classes), None, min_count=2, threshold=np.median(best)
    )
    assert set(above.columns) == set(np.flatnonzero(best >= np.median(best)))


def test_n_is_raised_where_single_mentions_are_noise():
    random = np.random.default_rng(0)
    classes = np.arange(120) % 2
    counts = random.integers(2, size=(120, 400))
    counts[:, :2] = np.where(classes[:, np.newaxis] == [0, 1], 30, random.random((120, 2)) < 0.9)
    assert set(rank_by_correlation(Sample(csr_array(counts), classes), None).columns[:2]) == {0, 1}


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_deleting_one_attribute_at_a_time(seed):
    table, decisions = random_table(seed)
    assert np.flatnonzero(reduct(csr_array(table), decisions)).tolist() == slow_reduct(table, decisions)


def test_colliding_signatures_change_nothing(monkeypatch):
    numbers = module._random_numbers
    monkeypatch.setattr(
        module, "_random_numbers", lambda c, seed: numbers(c, seed) << np.uint64(63 * (seed < 2))
    )
    for table, decisions in map(random_table, range(10)):
        assert np.flatnonzero(reduct(csr_array(table), decisions)).tolist() == slow_reduct(table, decisions)


@pytest.mark.parametrize(("second", "kept"), [([0, 0, 1, 1], False), ([0, 0, 1], True)])
def test_inconsistent_rows_are_compared_by_their_shares(second, kept):
    table = csr_array([[0]] * 2 + [[1]] * len(second))
    assert reduct(table, np.array([0, 1, *second])).tolist() == [kept]


def test_a_corpus_gives_a_true_reduct_which_top_fills_up(textfs):
    terms = reduced(textfs, SAMPLE)
    corpus = load_corpus(SAMPLE)
    table = count_terms(corpus)[:, corpus.find_terms(entry_keys(terms, corpus.tokeniser))].toarray() > 0
    everything = list(range(len(terms)))
    assert all(len(shares) == 1 for shares in distributions(table, corpus.labels, everything))
    assert slow_reduct(table, corpus.labels) == everything
    longer = reduced(textfs, SAMPLE, "--top", 50)
    assert longer[: len(terms)] == terms and len(set(longer)) == 50
    assert "is no reduct" in textfs("reduce", SAMPLE, "--top", 2, "-o", "-").stderr


def test_features_limit_the_candidates(textfs):
    files = {
        "in/农业/a.txt": "小麦产量，土壤",
        "in/医学/b.txt": "病毒，产量，小麦",
        "list.txt": "小麦产量\n小麦\n银河",
    }
    write_files(".", files | {"t.csv": TABLE, "columns.txt": "Rain\nsoil"})
    assert reduced(textfs, "in", "--features", "list.txt") == ["小麦产量"]
    assert Path("out.csv.textfs.json").exists()
    assert "wind" not in reduced(textfs, "t.csv", "--features", "columns.txt")
    assert not Path("out.csv.textfs.json").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", TABLE),
        ("t.csv", TABLE.replace(",", ";").replace("\n", "\r\n").encode("utf-16")),
        ("t.csv", "Sowing trials,,,\n\n" + TABLE + "Source: made up\n"),
        ("t.csv", TABLE.replace("sow\n", "sow\nmm,,m/s,\n")),
        ("t.csv", TABLE + TABLE.replace("\n1,", "\n1.0,")),
        ("t.csv", "".join(f"{n or ''},{line}\n" for n, line in enumerate(TABLE.splitlines()))),
        ("t.csv", TABLE.replace("\n1,b", "\n?,b").replace("\n1,", "\n,")),
        ("t.arff", ARFF + TABLE.partition("\n")[2]),
        (
            "t.txt",
            "% trials\n" + ARFF + "{}\n{2 1,3 yes}\n{0 1,1 b,3 yes}\n{0 1,2 1}\n{1 b}\n{0 1.0, 3 'yes'}",
        ),
    ],
)
def test_a_table_is_read_however_it_is_saved(textfs, name, text):
    write_files(".", {name: text})
    assert sorted(reduced(textfs, name)) == ["rain", "wind"]


def test_a_table_may_lack_a_header_or_have_a_column_named_title(textfs):
    write_files(".", {"bare.csv": TABLE.partition("\n")[2], "t.csv": TABLE.replace("rain", "title")})
    assert sorted(reduced(textfs, "bare.csv")) == ["column 1", "column 3"]
    assert sorted(reduced(textfs, "t.csv", "--as", "table")) == ["title", "wind"]


def test_arff_quotes_keep_separators_and_comment_marks():
    text = (
        "@ATTRIBUTE \"天 气\"{'a,b',c}\n@attribute d string\n@DATA\n'a,b' , \"5% it\\'s\" % note\nc\t?\nc d"
    )
    assert read_arff(text) == (["天 气", "d"], [["a,b", "5% it's"], ["c", "?"], ["c", "d"]])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "", "is no decision table"),
        ("t.csv", "rain,sow\n", "is no decision table"),
        ("t.csv", "rain,sow\n0,no\n1,no\n", "only one value"),
        ("t.csv", TABLE.replace("soil", "rain"), "two columns are named rain"),
        ("t.csv", TABLE.replace("0,a,1,yes", "0,1,yes"), "row 2 under the header has 3 cells"),
        ("t.arff", ARFF + "0,a,0,no\n0,a,1", "line 8 has 3 values"),
        ("t.arff", ARFF + "{9 1}", "no attribute 9"),
        ("t.arff", ARFF + "0,a,0,no,{5}", "weight"),
        ("t.arff", ARFF.replace("@data", ""), "no @data"),
    ],
)
def test_a_bad_table_is_refused_by_name(textfs, name, text, cause):
    write_files(".", {name: text})
    message = textfs("reduce", name, "-o", "out.csv", code=1).stderr
    assert name in message and cause in message
    assert not Path("out.csv").exists()


def test_a_threshold_that_nothing_reaches_names_the_highest_q(textfs):
    assert "the highest Q is" in textfs("reduce", SAMPLE, "--threshold", 99, "-o", "-", code=1).stderr
