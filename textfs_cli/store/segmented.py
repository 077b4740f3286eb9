"""A segmented corpus on its way out: as a Parquet file, or as lines of tokens."""

from pathlib import Path

import numpy as np

from textfs_cli.core.corpus import Corpus, Segmented
from textfs_cli.core.errors import OptionError
from textfs_cli.store.atomic import is_stream, output
from textfs_cli.store.corpus_file import write_corpus
from textfs_cli.store.provenance import Provenance, write_sidecar
from textfs_cli.text.lexicon import with_terms

SUFFIXES = (".parquet", ".txt")


def check_name(target: Path) -> None:
    if not is_stream(target) and target.suffix.lower() not in SUFFIXES:
        raise OptionError(f"cannot tell the format of {target}; end its name in .parquet or .txt")


def write_segmented(target: Path, corpus: Segmented, keep_stop_words: bool, **settings: object) -> None:
    if target.suffix.lower() == ".parquet":
        write_corpus(target, corpus, settings)
        return
    write_sidecar(target, Provenance({}, corpus.tokeniser, settings), "tokens")
    _write_token_lines(target, with_terms([corpus])[0], keep_stop_words)


def _write_token_lines(target: Path, corpus: Corpus, keep_stop_words: bool) -> None:
    names = (
        corpus.preferred.get(key, form) for form, key in zip(corpus.forms, corpus.form_keys, strict=True)
    )
    words = np.array(["_".join(name.split()) for name in names], dtype=object)
    shown = words != "" if keep_stop_words else corpus.term_of_form >= 0
    with output(target) as file:
        for chunk in corpus.chunks():
            documents = np.split(chunk.tokens, chunk.lengths.sum(axis=1).cumsum()[:-1])
            for row, tokens in zip(chunk.rows, documents, strict=True):
                entry = corpus.entries[row]
                cells = (entry.id, entry.written_label, " ".join(words[tokens[shown[tokens]]].tolist()))
                file.write(("\t".join(map(_one_cell, cells)) + "\n").encode())


def _one_cell(text: str) -> str:
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")
