"""Applying `--metadata`: labels, text and details that replace those found, and records to leave out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textfs_cli.core.corpus import ALL_PARTS, Entry, Segmented
from textfs_cli.core.document import PARTS, Document
from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.boilerplate import without_boilerplate
from textfs_cli.ingest.dois import find_doi
from textfs_cli.ingest.tables.cells import parse_authors, parse_keywords, parse_year
from textfs_cli.ingest.tables.metadata import Correction, read_metadata
from textfs_cli.loading.matching import match_rows
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.text.batches import catalogue, segment_batch
from textfs_cli.text.normalise import normalise, unwrap

_TEXT_FIELDS = ("title", "keywords", "abstract")
_PARSERS: dict[str, Callable[[str], Any]] = {
    "label": str,
    "year": parse_year,
    "keywords": parse_keywords,
    "authors": parse_authors,
    "source": str,
    "doi": find_doi,
}
_EXAMPLES = {"year": "2019", "doi": "10.1000/182"}


def apply_metadata(corpora: Sequence[Segmented], path: Path, options: CorpusOptions) -> list[Segmented]:
    """Correct corpora that share one pool of tokens. New text is segmented and added to the pool."""
    everything = [entry for corpus in corpora for entry in corpus.listing]
    with naming(path):
        rows = read_metadata(path, options.encoding, options.columns)
        matched = match_rows(rows, everything)
    if not matched:
        raise InputError(
            f"{path} names none of the documents; it needs their keys, "
            f"or a doc column with ids such as {min(entry.id for entry in everything)}"
        )
    used = set(map(id, matched.values()))
    if unused := [row.doc or row.key for row in rows if id(row) not in used]:
        log.warning("%s: %s matched no document, such as %s", path, counted(len(unused), "row"), min(unused))
    log.info("Applied %s to %s", path, counted(len(matched), "document"))

    corrected = []
    forms, tokens = corpora[0].forms, corpora[0].tokens
    keep_spaces = corpora[0].tokeniser.segmenter == "whitespace"
    for corpus in corpora:
        listing = [
            _corrected(entry, row, keep_spaces) if (row := matched.get((entry.id, entry.key))) else entry
            for entry in corpus.listing
        ]
        corrected.append(_with_new_text(replace(corpus, forms=forms, tokens=tokens), listing))
        forms, tokens = corrected[-1].forms, corrected[-1].tokens
    return [replace(corpus, forms=forms, tokens=tokens) for corpus in corrected]


def _corrected(entry: Entry, row: Correction, keep_spaces: bool) -> Entry:
    if row.excluded:
        return entry.left_out("")._replace(corrected=True)
    if entry.excluded:
        if row.is_catalogue:
            raise InputError(f"{entry.id} was excluded before its text was stored; segment the papers again")
        return entry
    changes: dict[str, Any] = {}
    for field, cell in row.values.items():
        found = getattr(entry, field)
        if cell.split() != (found if isinstance(found, str) else ";".join(found)).split():
            parse = _PARSERS.get(field)
            changes[field] = parse(cell) if parse else unwrap(normalise(cell), keep_spaces).strip()
            # A slip of the hand must not erase what was found.
            if field in _EXAMPLES and found and cell and not changes[field]:
                raise InputError(
                    f"--metadata gives {entry.id} the {field} {cell!r}; "
                    f"write one such as {_EXAMPLES[field]}, or leave the cell blank"
                )
    if "abstract" in changes:
        changes["abstract"] = without_boilerplate(changes["abstract"])
    if _moved_to_another_class(entry, row):
        changes.pop("label", None)
    elif row.guessed and entry.label and not entry.guessed:
        changes.pop("label", None)  # a guess never replaces a known label
    elif "label" in row.values:
        changes["guessed"] = row.guessed
    corrected = entry._replace(**changes)
    return corrected._replace(corrected=True) if corrected != entry else entry


def _moved_to_another_class(entry: Entry, row: Correction) -> bool:
    """The row's label is only the folder that the file was in, so the folder that it is in now is newer."""
    label = row.values.get("label")
    return bool(row.key) and row.doc.startswith(f"{label}/") and entry.id.startswith(f"{entry.label}/")


def _with_new_text(corpus: Segmented, listing: list[Entry]) -> Segmented:
    """`listing` is the corpus's own, corrected. A skipped file whose text was typed in becomes a document."""
    spans = np.zeros((len(listing), len(ALL_PARTS), 2), np.int64)
    was_read = np.array([not entry.skipped for entry in corpus.listing])
    spans[was_read] = corpus.spans
    edited = [
        place
        for place, (old, new) in enumerate(zip(corpus.listing, listing, strict=True))
        if not new.excluded and any(getattr(old, field) != getattr(new, field) for field in _TEXT_FIELDS)
    ]
    rows = was_read.cumsum() - 1
    fronts = [
        Document(**{field: getattr(listing[place], field) for field in _TEXT_FIELDS}) for place in edited
    ]
    for place, front in zip(edited, fronts, strict=True):
        rest = [part for part in PARTS if part not in _TEXT_FIELDS and was_read[place]]
        texts: dict[str, Any] = {part: corpus.text(int(rows[place]), part) for part in rest}
        (new,) = catalogue([replace(front, **texts)])
        # Whatever was noted of the reading is out of date.
        listing[place] = listing[place]._replace(
            fingerprint=new.fingerprint, length=new.length, sketch=new.sketch, note=""
        )

    forms, tokens = corpus.forms, corpus.tokens
    if edited:
        batch = segment_batch(fronts, corpus.tokeniser)
        numbers = {form: number for number, form in enumerate(forms)}
        renumbering = [numbers.setdefault(form, len(numbers)) for form in batch.forms.to_pylist()]
        parts = [ALL_PARTS.index(field) for field in _TEXT_FIELDS]
        stops = len(tokens) + batch.lengths.cumsum(dtype=np.int64).reshape(batch.lengths.shape)
        spans[np.ix_(edited, parts)] = np.stack([stops - batch.lengths, stops], axis=2)[:, parts]
        forms, tokens = list(numbers), np.concatenate([tokens, np.array(renumbering, np.int32)[batch.tokens]])
    kept = np.array([not entry.skipped for entry in listing])
    return replace(corpus, listing=listing, forms=forms, tokens=tokens, spans=spans[kept])
