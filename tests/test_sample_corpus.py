import re

from helpers import SAMPLE

from textfs_cli.loading.corpora import load_corpus


def test_every_layout_gives_all_four_layers_and_no_masthead():
    corpus = load_corpus(SAMPLE)
    assert len(corpus) == len(corpus.listing) == 40
    assert sum(bool(entry.keywords) for entry in corpus.entries) == 36
    assert sum(bool(entry.year) for entry in corpus.entries) == 35
    for row, entry in enumerate(corpus.entries):
        for part in ("title", "abstract", "introduction", "conclusion", "body"):
            text = corpus.text(row, part)
            assert text, (entry.id, part)
            assert not re.search("示例[学农医经计]|Example", text), (entry.id, part)
