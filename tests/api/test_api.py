import pytest
from helpers import SAMPLE, read_rows, write_files
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from textfs_cli.api import (
    DensityKNN,
    InputError,
    Projector,
    TermSelector,
    extract_keywords,
    load_corpus,
    term_counts,
)
from textfs_cli.selection.selectors import SELECTORS
from textfs_cli.vectors.projections import PROJECTIONS


@parametrize_with_checks(
    [
        DensityKNN(),
        *(Projector(method, 1) for method in PROJECTIONS),
        *(TermSelector(method, 2) for method, row in SELECTORS.items() if not row.needs_text),
    ]
)
def test_scikit_learn_accepts_the_estimators(estimator, check):
    check(estimator)


def test_paper_2_as_a_pipeline():
    corpus = load_corpus(str(SAMPLE))
    counts, _ = term_counts(corpus)
    pipeline = make_pipeline(
        TermSelector("chi", 300), TfidfTransformer(), Projector("scatter", 3), DensityKNN(5)
    )
    assert cross_val_score(pipeline, counts, corpus.labels, cv=4).mean() > 0.7


def test_the_selector_ranks_as_the_command_does(textfs):
    textfs("select", SAMPLE, "--method", "ig", "--top", 30, "-o", "f.csv")
    corpus = load_corpus(SAMPLE)
    counts, terms = term_counts(corpus)
    ranking = TermSelector("ig", 30).fit(counts, corpus.labels).ranking_
    assert [terms[column] for column in ranking] == [row["term"] for row in read_rows("f.csv")]


def test_keywords_are_the_commands(textfs):
    textfs("extract", SAMPLE, "--top", 5, "--hide-keywords", "-o", "out")
    found = extract_keywords(load_corpus(SAMPLE), 5, hide_keywords=True)
    rows = [(row["doc"], row["term"]) for row in read_rows("out/keywords.csv")]
    assert [(doc, keyword.term) for doc, keywords in found.items() for keyword in keywords] == rows


def test_a_test_corpus_is_counted_in_the_training_terms(tmp_path):
    write_files(
        tmp_path, {"a.txt": "wheat soil rain", "b.txt": "Soils, soil and the moon", "stop.txt": "rain"}
    )
    _, terms = term_counts(load_corpus(tmp_path / "a.txt", stop_words=tmp_path / "stop.txt"))
    assert terms == ["soil", "wheat"]
    assert term_counts(load_corpus(tmp_path / "b.txt"), terms)[0].toarray().tolist() == [[2, 0]]


def test_bad_input_raises_input_error(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        load_corpus(tmp_path / "nowhere")


def test_given_terms_are_counted_however_the_text_was_cut(tmp_path):
    write_files(
        tmp_path, {"a.txt": "支持向量机优于随机森林。Random forests, a random forest and random soil."}
    )
    terms = ["支持向量机", "random forest", "soil", "Soils", "moon", ""]
    counts, _ = term_counts(load_corpus(tmp_path / "a.txt"), terms)
    assert counts.toarray().tolist() == [[1, 2, 1, 1, 0, 0]]
    assert term_counts(load_corpus(tmp_path / "a.txt"), [])[0].shape == (1, 0)
