"""Raw folders and files to their documents' entries, each with an id and a label, and their token batches."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.corpus import Entry
from textfs_cli.core.errors import naming
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.files import read_bytes
from textfs_cli.ingest.folders import Source, source, walk
from textfs_cli.ingest.own_outputs import without_own_outputs
from textfs_cli.ingest.readers import holds_records, may_be_document
from textfs_cli.ingest.tables.headers import Section
from textfs_cli.ingest.tables.records import read_records, table_records
from textfs_cli.ingest.tables.token_lines import token_records
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.loading.reading import Found, Item, Reader, read_items
from textfs_cli.text.batches import Batch


@dataclass(frozen=True, eq=False)
class HeldTable:
    """A table of documents in memory. It is read as the same table in a file would be."""

    name: str
    # Its cells, given which columns were chosen with `--column`.
    cells: Callable[[Mapping[str, str]], Section]

    def __str__(self) -> str:
        return self.name


Readable = Path | HeldTable


def is_folder(source: Readable) -> bool:
    return isinstance(source, Path) and source.is_dir()


class Listing(NamedTuple):
    """A corpus's entries, and for each that was not skipped, its row among the batches read with it."""

    entries: list[Entry]
    rows: list[int]


def read_raw(
    paths: Sequence[Readable], reader: Reader, options: CorpusOptions
) -> tuple[dict[Readable, Listing], list[Batch]]:
    """All at once, so that the workers start once and a file in two corpora is read once."""
    items = {path: _items(path, reader, options) for path in paths}
    documents, batches = read_items(
        [item for group in items.values() for item in group], reader, options.workers
    )
    found = iter(documents)
    listings = {
        path: _listing(zip(group, islice(found, len(group)), strict=True), is_folder(path))
        for path, group in items.items()
    }
    return listings, batches


def _items(path: Readable, reader: Reader, options: CorpusOptions) -> Sequence[Item]:
    if isinstance(path, HeldTable):
        with naming(Path(path.name)):
            return table_records(path.cells(options.columns), options.columns)
    if path.is_dir():
        return _folder_items(path, options)
    file = source(path)
    with naming(path):
        data = read_bytes(file)
        if reader.token_lines:
            return token_records(decode(data, options.encoding))
        if holds_records(data, file.suffix, reader.options):  # here, so that its rows spread over the cores
            return read_records(data, file.suffix, reader.options)
    return [file]


def _folder_items(folder: Path, options: CorpusOptions) -> list[Source]:
    inside = [file.resolve() for file in options.files if file.resolve().is_relative_to(folder.resolve())]
    settings = {file.relative_to(folder.resolve()).as_posix() for file in inside}
    files = [file for file in without_own_outputs(walk(folder)) if file.id not in settings]
    others = Counter(file.suffix for file in files if not may_be_document(file.suffix))
    if others:
        suffixes = ", ".join(suffix for suffix, _ in others.most_common(5))
        log.info(
            "Passed over %s of other kinds in %s (%s)", counted(others.total(), "file"), folder, suffixes
        )
    return [file for file in files if file.suffix not in others]


def _listing(items: Iterable[tuple[Item, list[tuple[Found, int]]]], in_folder: bool) -> Listing:
    """Give each document its label and an id of its own."""
    listing: list[Entry] = []
    rows: list[int] = []
    suffixes: dict[str, count[int]] = {}
    for item, documents in items:
        for (entry, record), row in documents:
            if not record:
                id = item.id
            else:
                id = entry.id or str(record)
                id = f"{item.id}#{id}" if in_folder else id
            while id in suffixes:
                id = f"{id}#{next(suffixes[id])}"
            suffixes[id] = count(2)
            if not entry.skipped:
                rows.append(row)
                if entry.note:
                    log.warning("%s: %s", id, entry.note)
            listing.append(entry._replace(id=id, label=entry.label or item.label))
    return Listing(listing, rows)
