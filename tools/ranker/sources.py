"""The training papers: those with authors' keywords, each once, and none that is held out for scoring."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from textfs_cli.api import load_corpus
from textfs_cli.core.corpus import Corpus, Entry
from textfs_cli.keywords import author_keywords

_NOT_A_LETTER = re.compile(r"[\W\d_]+")
# So many letters, at the least, make a title or the opening of an abstract one paper's own.
_TELLING, _OPENING = 8, 80


def training_papers(sources: Sequence[Path], held_out: Sequence[Path], jobs: int | None) -> Iterator[Corpus]:
    def load(path: Path) -> Corpus:
        return load_corpus(path, several_labels="first", jobs=jobs)

    seen = {mark for path in held_out for entry in load(path).entries for mark in _marks(entry)}
    for corpus in map(load, sources):
        rows, listed = [], author_keywords(corpus, corpus.counted_rows)
        for row, keywords in zip(corpus.counted_rows, listed, strict=True):
            if keywords and seen.isdisjoint(marks := _marks(corpus.entries[row])):
                rows.append(row)
                seen.update(marks)
        print(f"{corpus.name}: {len(rows):,} of {sum(map(bool, listed)):,} papers with keywords", flush=True)
        yield corpus.subset(rows)


def _marks(entry: Entry) -> list[str]:
    """Records that share any of these are taken for one paper."""
    title, abstract = (_NOT_A_LETTER.sub("", text[:300].lower()) for text in (entry.title, entry.abstract))
    return [mark for mark in (entry.fingerprint, title, abstract[:_OPENING]) if len(mark) >= _TELLING]
