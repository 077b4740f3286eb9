"""Which record each row of a `--metadata` table speaks of."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from unicodedata import normalize

from textfs_cli.core.corpus import Entry
from textfs_cli.core.errors import InputError
from textfs_cli.core.identity import letters
from textfs_cli.core.labels import label_key
from textfs_cli.ingest.tables.metadata import Correction
from textfs_cli.text.normalise import normalise

# "17" and "export.txt#17" are places in a file, and change when a row above them goes.
_ROW_NUMBER = re.compile(r"(?:.*#)?\d+")

# A record's id and key. Corpora that are loaded together may share ids.
RecordName = tuple[str, str]


def match_rows(rows: Sequence[Correction], listing: Sequence[Entry]) -> dict[RecordName, Correction]:
    records = {(entry.id, entry.key): entry for entry in listing}
    matched = _by_key([row for row in rows if row.key], records)
    taken = {id(row) for row in matched.values()}
    by_doc = {row.doc: row for row in rows if row.doc and id(row) not in taken}
    docs = _match_ids(by_doc, {entry.id for entry in listing})
    sharing: dict[str, list[Entry]] = defaultdict(list)
    for entry in records.values():
        if entry.id in docs:
            sharing[entry.id].append(entry)
    pairs = [
        (by_doc[docs[doc]], entry)
        for doc, entries in sharing.items()
        for entry in _meant_by(by_doc[docs[doc]], entries)
    ]
    _refuse_moved_rows(
        [row for row in rows if not row.key], [pair for pair in pairs if not pair[0].key], listing
    )
    # A key that is found nowhere may be that of a paper since edited, or read by another release.
    fitting = {
        (entry.id, entry.key): row for row, entry in pairs if not row.key or _has_same_text(row, entry)
    }
    return fitting | matched


def _by_key(rows: Sequence[Correction], records: Iterable[RecordName]) -> dict[RecordName, Correction]:
    """Exact copies share a key. They are paired with its rows by id, and then in order."""
    waiting: dict[str, dict[str, Correction]] = defaultdict(dict)
    for row in rows:
        waiting[row.key][row.doc] = row
    matched = {(doc, key): waiting[key].pop(doc) for doc, key in records if doc in waiting[key]}
    for doc, key in records:
        if (doc, key) not in matched and (left := waiting[key]):
            first = next(iter(left))
            matched[doc, key] = left.pop(first) if first else left[first]  # with no doc, it names every copy
    return matched


def _meant_by(row: Correction, entries: list[Entry]) -> list[Entry]:
    """A training and a test corpus may each have a record 2, and a row speaks of only one paper."""
    if row.key or len({entry.fingerprint for entry in entries}) == 1:
        return entries
    if fitting := [entry for entry in entries if _has_same_text(row, entry)]:
        return fitting
    raise InputError(
        f"{row.doc} names a different record in each corpus; add its key from documents.csv, "
        "or apply the table to one corpus with `textfs segment --metadata`"
    )


def _loose_names(doc: str) -> Iterator[str]:
    """How a person or Excel may have written an id: without its folder or suffix, or 007 as 7."""
    path = PurePosixPath(doc.casefold())
    yield from (str(path), str(path.parent / path.stem), path.name, path.stem)
    if number := _as_number(path.stem):
        yield number


def _as_number(doc: str) -> str:
    """
    >>> _as_number("007"), _as_number("7.0"), _as_number("７"), _as_number("7a")
    ('7', '7', '7', '')
    """
    key = label_key(doc)
    return key if key.isdecimal() else ""


def _match_ids(docs: Iterable[str], ids: set[str]) -> dict[str, str]:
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
        names = (*endings, _as_number(typed))
        found = sorted(next((loose[name] for name in names if name and name in loose), ()))
        if len(found) > 1:
            raise InputError(f"{doc} could be {found[0]} or {found[1]}; write the whole id")
        matched.update(dict.fromkeys(found, doc))
    return matched


def _written(row: Correction, field: str) -> str:
    return letters(normalise(row.values.get(field, "")))


def _has_same_text(row: Correction, entry: Entry, fields: Sequence[str] = ("title", "abstract")) -> bool:
    return any((text := _written(row, field)) and text == letters(getattr(entry, field)) for field in fields)


def _refuse_moved_rows(
    rows: Sequence[Correction], pairs: Sequence[tuple[Correction, Entry]], listing: Sequence[Entry]
) -> None:
    """Check a table that has no keys by whatever else it says of the records."""
    if cause := _titles_moved(pairs, listing) or _clusters_moved(rows, pairs, listing):
        raise InputError(
            f"it has no key column and no longer fits the corpus: {cause}; "
            "make the table again from the corpus as it is now, or use the corpus as it was"
        )


def _titles_moved(pairs: Sequence[tuple[Correction, Entry]], listing: Sequence[Entry]) -> str:
    titled = [(row, entry) for row, entry in pairs if row.values.get("title")]
    confirmed = {id(row) for row, entry in titled if _has_same_text(row, entry)}
    changed = [(row, entry) for row, entry in titled if entry.title and id(row) not in confirmed]
    if not changed:
        return ""
    owners = {letters(entry.title): entry.id for entry in listing if entry.title}
    numbered = [
        (row, entry) for row, entry in changed if row.is_catalogue and _ROW_NUMBER.fullmatch(entry.id)
    ]
    moved = [row for row, _ in changed if _written(row, "title") in owners]
    # One such row in a table of the user's own may well correct a duplicate's title.
    if len(moved) > 1 or (moved and numbered):
        return f"it gives {moved[0].doc} the title of {owners[_written(moved[0], 'title')]}"
    if 2 * len(numbered) > max(len(pairs), 4):
        return f"most of its rows, such as {numbered[0][0].doc}, describe other papers"
    return ""


def _clusters_moved(
    rows: Sequence[Correction], pairs: Sequence[tuple[Correction, Entry]], listing: Sequence[Entry]
) -> str:
    """0.1.0's assignments.csv has only each record's number and its label."""
    numbered = {row.doc for row in rows if row.earlier_label is not None and _ROW_NUMBER.fullmatch(row.doc)}
    if not numbered:
        return ""
    records = {entry.id for entry in listing if not entry.skipped and _ROW_NUMBER.fullmatch(entry.id)}
    if numbered != records:
        return f"it numbers {len(numbered):,} records, and the corpus has {len(records):,}"
    for row, entry in pairs:
        if row.earlier_label and entry.label and label_key(row.earlier_label) != label_key(entry.label):
            return f"record {entry.id} had the label {row.earlier_label}, and now has {entry.label}"
    return ""
