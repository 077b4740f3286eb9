"""Applying `--metadata`: labels, years, titles, keywords and abstracts that replace those found."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any
from unicodedata import normalize

import numpy as np

from textfs_cli.core.corpus import ALL_PARTS, Entry, Segmented
from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.tables.metadata import read_metadata
from textfs_cli.ingest.tables.records import parse_keywords, parse_year
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.text.batches import segment_batch
from textfs_cli.text.normalise import normalise, unwrap

_TEXT_FIELDS = ("title", "keywords", "abstract")


def _loose_names(doc: str) -> Iterator[str]:
    """How a person or Excel may have written an id: without its folder or suffix, or 007 as 7."""
    path = PurePosixPath(doc.casefold())
    yield from (str(path), str(path.parent / path.stem), path.name, path.stem)
    if path.stem.isdigit():
        yield path.stem.lstrip("0") or "0"


def _match(docs: Iterable[str], ids: set[str], path: Path) -> dict[str, str]:
    """For each document id, the name that the table has for it."""
    matched = {doc: doc for doc in docs if doc in ids}
    loose: dict[str, set[str]] = defaultdict(set)
    if others := [doc for doc in docs if doc not in ids]:
        for id in ids - matched.keys():
            for name in _loose_names(id):
                loose[name].add(id)
    for doc in others:
        typed = normalize("NFC", doc).replace("\\", "/").removeprefix("./").casefold()
        # A longer path, such as an absolute one, ends in the id.
        endings = (typed.split("/", skip)[-1] for skip in range(typed.count("/") + 1))
        found = sorted(next((loose[ending] for ending in endings if ending in loose), ()))
        if len(found) > 1:
            raise InputError(f"{path}: {doc} could be {found[0]} or {found[1]}; write the whole id")
        matched.update(dict.fromkeys(found, doc))
    return matched


def _corrected(entry: Entry, values: Mapping[str, str], keep_spaces: bool) -> Entry:
    changes: dict[str, Any] = {}
    for field, value in values.items():
        if field == "label":
            changes[field] = value
        elif field == "year":
            changes[field] = parse_year(value)
        elif field == "keywords":
            changes[field] = entry.keywords if value == ";".join(entry.keywords) else parse_keywords(value)
        elif value.split() != getattr(entry, field).split():
            changes[field] = unwrap(normalise(value), keep_spaces).strip()
    return entry._replace(**changes)


def apply_metadata(corpora: Sequence[Segmented], path: Path, options: CorpusOptions) -> list[Segmented]:
    """Correct corpora that share one pool of tokens. New text is segmented and added to the pool."""
    metadata = read_metadata(path, options.encoding, options.columns)
    ids = {entry.id for corpus in corpora for entry in corpus.listing}
    names = _match(metadata, ids, path)
    if not names:
        raise InputError(f"{path} names none of the documents; its doc column needs ids such as {min(ids)}")
    if unused := sorted(metadata.keys() - names.values()):
        log.warning("%s: %s matched no document, such as %s", path, counted(len(unused), "row"), unused[0])
    log.info("Applied %s to %s", path, counted(len(names), "document"))

    first = corpora[0]
    numbers = {form: number for number, form in enumerate(first.forms)}
    pool, size = [first.tokens], len(first.tokens)
    keep_spaces = first.tokeniser.segmenter == "whitespace"
    corrected = []
    for corpus in corpora:
        listing = [
            _corrected(entry, metadata[names[entry.id]], keep_spaces) if entry.id in names else entry
            for entry in corpus.listing
        ]
        entries = [entry for entry in listing if not entry.skipped]
        edits = [
            (row, field)
            for row, (old, new) in enumerate(zip(corpus.entries, entries, strict=True))
            for field in _TEXT_FIELDS
            if getattr(old, field) != getattr(new, field)
        ]
        texts = (Document(**{field: getattr(entries[row], field)}) for row, field in edits)
        batch = segment_batch(texts, corpus.tokeniser)
        renumbering = [numbers.setdefault(form, len(numbers)) for form in batch.forms.to_pylist()]
        pool.append(np.array(renumbering, np.int32)[batch.tokens])
        spans = corpus.spans.copy()
        for (row, field), length in zip(edits, batch.lengths.sum(axis=1).tolist(), strict=True):
            spans[row, ALL_PARTS.index(field)] = size, size + length
            size += length
        corrected.append(replace(corpus, listing=listing, spans=spans))
    forms, tokens = list(numbers), np.concatenate(pool) if size > len(first.tokens) else first.tokens
    return [replace(corpus, forms=forms, tokens=tokens) for corpus in corrected]
