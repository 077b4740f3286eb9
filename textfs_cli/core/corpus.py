"""A corpus in memory: a catalogue, and one pool of token numbers that every document points into."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textfs_cli.core.document import PARTS, TAG_PARTS
from textfs_cli.core.tokeniser import Tokeniser

ALL_PARTS = PARTS + TAG_PARTS
# Small enough for the arrays made from one chunk to stay in the processor's cache.
CHUNK_TOKENS = 250_000


class Entry(NamedTuple):
    """A document's line in the catalogue."""

    id: str
    label: str = ""
    year: str = ""
    title: str = ""
    keywords: tuple[str, ...] = ()
    abstract: str = ""
    # A digest of the text as it now stands. A document that was skipped or excluded has none.
    fingerprint: str = ""
    note: str = ""
    # A digest of the record as it was read, which no correction changes.
    key: str = ""
    authors: tuple[str, ...] = ()
    source: str = ""
    doi: str = ""
    # The letters below the title: their number, and their `text.sketches` summary.
    length: int = 0
    sketch: bytes = b""
    corrected: bool = False
    excluded: bool = False
    # The label is a prediction that was fed back unchecked.
    guessed: bool = False
    # The id of the fullest record of the same paper, unless this is it.
    duplicate_of: str = ""
    # A record that has several labels is in no class, so its `label` is empty.
    several_labels: tuple[str, ...] = ()

    @property
    def skipped(self) -> bool:
        return not self.fingerprint

    @property
    def status(self) -> str:
        return "excluded" if self.excluded else "skipped" if self.skipped else "ok"

    @property
    def paper(self) -> str:
        """What a paper's records share, and no other record of their corpus."""
        return self.duplicate_of or self.id

    @property
    def content(self) -> tuple[str, str, str, tuple[str, ...]]:
        """Equal for documents that are the same word for word, so that work on one serves for all."""
        return self.fingerprint, self.title, self.abstract, self.keywords

    @property
    def written_label(self) -> str:
        return ";".join(self.several_labels) or self.label

    @property
    def remark(self) -> str:
        return self.note or (f"copy of {self.duplicate_of}" if self.duplicate_of else "")

    def left_out(self, note: str) -> "Entry":
        return self._replace(fingerprint="", excluded=True, note=note)


class Chunk(NamedTuple):
    """The tokens of documents `rows`, end to end; `lengths` is (documents, parts)."""

    rows: range
    tokens: NDArray[np.int32]
    lengths: NDArray[np.int64]


@dataclass(frozen=True, eq=False, repr=False)
class Segmented:
    """Documents as tokens, before stop words and stems.

    `listing` has every document in input order, and `entries` those that were read: the rows of every
    array. `forms` are the distinct tokens as written, spaces and punctuation too, so a part's tokens join
    to its text. A part that is not empty ends in a line feed token. `spans` is (entries, ALL_PARTS, 2):
    where each part starts and stops in `tokens`. Corpora loaded together, and subsets, share one pool, so
    a form or term need not occur in this corpus.
    """

    name: str
    listing: list[Entry]
    forms: list[str]
    tokens: NDArray[np.int32]
    spans: NDArray[np.int64]
    tokeniser: Tokeniser

    def __len__(self) -> int:
        return len(self.spans)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} documents: {self.name}>"

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for entry in self.listing if not entry.skipped]

    @cached_property
    def labels(self) -> NDArray[np.str_]:
        """Each document's label, or "" where it has none."""
        return np.array([entry.label for entry in self.entries], dtype=np.str_)

    @cached_property
    def originals(self) -> NDArray[np.intp]:
        """For each document, the row that stands for its paper: that of the fullest record here."""
        chosen = {entry.id: row for row, entry in enumerate(self.entries) if not entry.duplicate_of}
        rows = [chosen.setdefault(entry.paper, row) for row, entry in enumerate(self.entries)]
        return np.array(rows, dtype=np.intp)

    @property
    def counted_rows(self) -> list[int]:
        """One row for each paper."""
        return list(map(int, np.unique(self.originals)))

    def subset(self, rows: ArrayLike) -> Self:
        """The documents at `rows`, given as numbers or as a mask."""
        chosen = np.asarray(rows)
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.intp)
        return replace(self, listing=[self.entries[row] for row in chosen], spans=self.spans[chosen])

    def without_keywords(self) -> Self:
        """The same corpus, as if no paper had author keywords."""
        spans = self.spans.copy()
        spans[:, ALL_PARTS.index("keywords")] = 0
        return replace(self, listing=[entry._replace(keywords=()) for entry in self.listing], spans=spans)

    def part(self, row: int, part: str) -> NDArray[np.int32]:
        start, stop = self.spans[row, ALL_PARTS.index(part)]
        return self.tokens[start:stop]

    def text(self, row: int, part: str) -> str:
        return "".join(map(self.forms.__getitem__, self.part(row, part).tolist())).removesuffix("\n")

    def chunks(
        self, parts: Sequence[str] = PARTS, most_tokens: int = CHUNK_TOKENS, most_rows: int = 4096
    ) -> Iterator[Chunk]:
        """Walk the chosen parts of all documents, in pieces of whole documents."""
        spans = self.spans[:, [ALL_PARTS.index(part) for part in parts]]
        lengths = spans[:, :, 1] - spans[:, :, 0]
        before = np.concatenate([[0], lengths.sum(axis=1).cumsum()])
        first = 0
        while first < len(self):
            fitting = int(np.searchsorted(before, before[first] + most_tokens, "right")) - 1
            last = min(max(fitting, first + 1), first + most_rows)
            filled = spans[first:last][lengths[first:last] > 0].tolist()
            pieces = [self.tokens[start:stop] for start, stop in filled] or [self.tokens[:0]]
            yield Chunk(range(first, last), np.concatenate(pieces), lengths[first:last])
            first = last


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Segmented):
    """Segmented documents and their terms.

    A term is known by its key (see `text.keys`). `terms` is sorted, and numbers the columns of every count
    matrix. `form_keys` holds each form's key, and `term_of_form` its term, or -1 for a stop word, number or
    punctuation mark. `preferred` gives the name of each group of synonyms, by key. A letter or numeral stands
    for the term that it belongs to, as D does for 维生素D: `compounds` has the text before and after each
    such form. The `shouted` forms are ordinary words in capitals, as ART is in ROCK ART, which alone would be
    taken for acronyms. So two forms may have the same text.
    """

    form_keys: list[str]
    terms: list[str]
    term_of_form: NDArray[np.int32]
    preferred: dict[str, str]
    compounds: dict[int, tuple[str, str]] = field(default_factory=dict)
    shouted: frozenset[int] = frozenset()
    # Set only by `without_tokens`.
    kept_form_counts: NDArray[Any] | None = None

    def without_tokens(self, spellings: bool) -> Self:
        """For freeing the tokens once they are counted. With `spellings`, `written` still works."""
        kept = self.form_counts if spellings else None
        return replace(self, tokens=self.tokens[:0].copy(), kept_form_counts=kept)

    def find_terms(self, keys: Sequence[str]) -> NDArray[np.intp]:
        """The column of each key, or -1."""
        terms = self.terms
        places = ((bisect_left(terms, key), key) for key in keys)
        return np.array([at if at < len(terms) and terms[at] == key else -1 for at, key in places], np.intp)

    @cached_property
    def form_counts(self) -> NDArray[Any]:
        """How often each form occurs in this corpus."""
        if self.kept_form_counts is not None:
            return self.kept_form_counts
        counts = np.zeros(len(self.forms), np.int64)
        for chunk in self.chunks(most_tokens=16 * CHUNK_TOKENS):
            counts += np.bincount(chunk.tokens, minlength=len(counts))
        return counts

    def written(self, columns: ArrayLike) -> list[str]:
        """Each term as this corpus most often writes it."""
        wanted = np.asarray(columns, dtype=np.intp)
        spellings = np.flatnonzero(np.isin(self.term_of_form, wanted))
        terms = self.term_of_form[spellings]
        ambiguous = len(np.unique(terms)) < len(terms)
        counts = self.form_counts[spellings] if ambiguous else np.zeros_like(terms)
        best: dict[int, tuple[int, str]] = {}
        for term, form, count in zip(terms.tolist(), spellings.tolist(), counts.tolist(), strict=True):
            before, after = self.compounds.get(form, ("", ""))
            text = self.forms[form].lower() if form in self.shouted else self.forms[form]
            candidate = (-count, before + text + after)
            best[term] = min(best.get(term, candidate), candidate)
        return [self.preferred.get(self.terms[term]) or best[term][1] for term in wanted.tolist()]
