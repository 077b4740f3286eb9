import numpy as np
from helpers import SAMPLE, write_files

from textfs_cli.clustering.names import excerpts
from textfs_cli.core.document import PARTS
from textfs_cli.keywords import extract_keywords
from textfs_cli.loading.corpora import load_corpus


def test_excerpts_of_short_papers_have_the_keywords_of_a_plain_subset(tmp_path):
    files = {path.name: path.read_bytes() for path in SAMPLE.glob("*/*")}
    files |= {"0.txt": "维生素D缺乏与2型糖尿病\n维生素D缺乏常见。", "1.txt": "THE ROCK ART OF THE NORTH"}
    corpus, rows = load_corpus(write_files(tmp_path, files)), np.array([30, 1, 7, 0])
    small = excerpts(corpus, rows)
    assert len(small.forms) < len(corpus.forms) / 2
    assert extract_keywords(small, 10) == extract_keywords(corpus.subset(rows), 10)


def test_a_long_part_is_cut_and_still_ends_its_line(monkeypatch):
    monkeypatch.setattr("textfs_cli.clustering.names._TOKENS_OF_A_PART", 9)
    corpus = load_corpus(SAMPLE)
    small = excerpts(corpus, np.array([5]))
    for part in PARTS:
        whole = [corpus.forms[form] for form in corpus.part(5, part)]
        assert [small.forms[form] for form in small.part(0, part)] == whole[:-1][:8] + whole[-1:]
