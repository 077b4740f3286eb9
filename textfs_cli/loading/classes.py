"""Documents' labels as classes: one spelling for each, and one label for each document."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from textfs_cli.core.corpus import Entry, Segmented
from textfs_cli.core.errors import InputError
from textfs_cli.core.labels import label_key, one_spelling, split_labels
from textfs_cli.core.messages import counted, log

C = TypeVar("C", bound=Segmented)

# R writes NA for an empty cell, but it may be North America.
_MAYBE_MISSING = frozenset(("NA", "N/A", "n/a", "null", "-", "--", "—", "/", "?", "？"))


def with_classes(corpus: C, several_labels: str | None, established: Sequence[str] = ()) -> C:
    """Divide and respell the raw labels. A class that is `established` keeps that spelling."""
    cells = {entry.label for entry in corpus.listing}
    known = {label_key(cell) for cell in (*cells, *established)}
    divided = {cell: split_labels(cell, known) for cell in cells}
    found = [
        (entry.label,) if entry.label and entry.id.startswith(f"{entry.label}/") else divided[entry.label]
        for entry in corpus.listing  # a folder's name is one label, whatever it holds
    ]
    spelling = one_spelling([label for labels in found for label in labels], established)

    if doubtful := _MAYBE_MISSING.intersection(spelling).difference(established):
        log.warning("%r is read as a class; if it means no label, leave those cells blank", min(doubtful))

    def settled(entry: Entry, written: tuple[str, ...]) -> Entry:
        labels = tuple(map(spelling.__getitem__, written))
        if len(labels) < 2 or several_labels == "first":
            label = labels[0] if labels else ""
            return entry if label == entry.label else entry._replace(label=label)
        entry = entry._replace(label="", several_labels=labels)
        return entry.left_out("it has several labels") if several_labels == "skip" else entry

    listing = list(map(settled, corpus.listing, found))
    kept = [not new.skipped for old, new in zip(corpus.listing, listing, strict=True) if not old.skipped]
    return replace(corpus, listing=listing, spans=corpus.spans[np.array(kept, bool)])


def refuse_several_labels(corpus: Segmented) -> None:
    if several := [entry for entry in corpus.entries if entry.several_labels]:
        raise InputError(
            f"{corpus.name} has {counted(len(several), 'document')} with several labels, such as "
            f"{several[0].id} ({several[0].written_label}); choose --several-labels first or skip"
        )
