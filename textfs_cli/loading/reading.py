"""Raw files to catalogue entries and token batches, across the workers. Copies are read once."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeGuard, cast

from textfs_cli.core.corpus import Entry
from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.identity import record_key
from textfs_cli.core.messages import track
from textfs_cli.core.parallel import Workers, dying_after
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.ingest.boilerplate import without_boilerplate, without_notices
from textfs_cli.ingest.cache import CACHED_SUFFIXES, Cache, unpack_reading
from textfs_cli.ingest.files import read_bytes
from textfs_cli.ingest.folders import Source
from textfs_cli.ingest.limits import MAX_SECONDS, MIB
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf.recognition import PagesWanted, Recognised
from textfs_cli.ingest.readers import RISKY_SUFFIXES, holds_records, read_document
from textfs_cli.ingest.tables.records import RawDocument, read_records, to_document
from textfs_cli.loading.scans import Scan, read_scan, recognise_pages
from textfs_cli.store.own_outputs import is_own_output
from textfs_cli.text.batches import Batch, catalogue, segment_batch
from textfs_cli.text.normalise import normalise

Item = Source | RawDocument


class _Cached(NamedTuple):
    source: Source
    packed: bytes


_Work = Item | _Cached | Scan
Task = list[_Work]

_BATCH_BYTES = 3_000_000
# Less text than this is segmented before a worker could have started.
_SMALL_BYTES = 6_000_000
# Reading the odd copy of so short a file again costs less than comparing them all.
_TINY_BYTES = 4_000
_NO_CACHE = Cache()


class Found(NamedTuple):
    """A document in an item. `record` counts a table's records from 1, and is 0 for a whole file."""

    entry: Entry
    record: int = 0


Result = tuple[list[list[Found]], Batch]


@dataclass(frozen=True)
class Reader:
    """What a worker does with a task: for each item its documents, and the tokens of those that were read."""

    options: ReadOptions
    tokeniser: Tokeniser
    token_lines: bool = False
    cache: Cache = _NO_CACHE

    def __call__(self, task: Task) -> Result | PagesWanted:
        # All reading, then all cutting: taking turns would push the dictionary out of the processor's cache.
        try:
            outcomes = [self._read(item) for item in task]
        except PagesWanted as wanted:  # A PDF is a task alone.
            return wanted.with_traceback(None)
        documents = [read for records in outcomes for _, read in records if isinstance(read, Document)]
        entries = iter(catalogue(documents))
        found = [
            [Found(read if isinstance(read, Entry) else next(entries), record) for record, read in records]
            for records in outcomes
        ]
        return found, segment_batch(documents, self.tokeniser)

    def died(self, task: Task) -> Result:
        reason = f"its reader crashed or ran past {MAX_SECONDS} seconds; open it and save it again"
        return [[Found(_skipped(item, reason))] for item in task], segment_batch([], Tokeniser("whitespace"))

    def _read(self, item: _Work) -> list[tuple[int, Document | Entry]]:
        """Each record's number and its document, or an entry that says why it was skipped."""
        number = item.row if isinstance(item, RawDocument) else 0
        try:
            if isinstance(item, RawDocument):
                if self.token_lines:
                    return [(number, Document(item.id, item.label, body=normalise(item.text)))]
                return [(number, to_document(item, self.options))]
            if isinstance(item, _Cached):
                return [(0, unpack_reading(item.packed))]
            if isinstance(item, Scan):
                if item.failure:
                    raise InputError(item.failure)
                return [(0, self._read_file(read_bytes(item.source), item.source.suffix, item.recognised))]
            data = read_bytes(item)
            if is_own_output(data):
                return []
            if holds_records(data, item.suffix, self.options):
                records = read_records(data, item.suffix, self.options)
                return [outcome for record in records for outcome in self._read(record)]
            return [(0, self._read_file(data, item.suffix))]
        except (OptionError, PagesWanted):
            raise
        except InputError as error:
            reason = str(error)
        except Exception as error:  # a parser's surprise must cost one file, not the run
            reason = f"its reader failed with {type(error).__name__}; open it and save it again"
        return [(number, _skipped(item, reason))]

    def _read_file(self, data: bytes, suffix: str, recognised: Recognised | None = None) -> Document:
        """A refusal is cached like a document. A crash is not, since it may be the machine's fault."""
        cache = self.cache if suffix in CACHED_SUFFIXES else _NO_CACHE
        key = cache.reading_key(data, suffix, self.options)
        try:
            with dying_after(MAX_SECONDS) if suffix in RISKY_SUFFIXES else nullcontext():
                if recognised:
                    document = read_scan(data, self.options, recognised)
                else:
                    document = read_document(data, suffix, self.options)
        except InputError as error:
            if not isinstance(error, OptionError):
                cache.put(key, str(error))
            raise
        document.abstract, document.second_abstract = (
            without_notices(abstract) if without_boilerplate(abstract) else ""
            for abstract in (document.abstract, document.second_abstract)
        )
        cache.put(key, document)
        return document

    def look_up(self, item: Item) -> _Work:
        if self.cache.folder and _is_cacheable(item):
            with suppress(InputError):  # its worker will say why
                if packed := self.cache.get(
                    self.cache.reading_key(read_bytes(item), item.suffix, self.options)
                ):
                    return _Cached(item, packed)
        return item


def _skipped(item: _Work, reason: str) -> Entry:
    """With no text, its key comes from its bytes or its other cells, so that text can be typed in for it."""
    if isinstance(item, _Cached | Scan):
        item = item.source
    if isinstance(item, RawDocument):
        cells = item.year, item.authors, item.source, item.doi
        return Entry(item.id, item.label, note=reason, key=record_key("\n".join(cells)))
    content = item.id.encode()
    with suppress(OSError):
        if item.size:
            with Path(item.path).open("rb") as file:
                content = b"%d " % item.size + file.read(MIB)
    return Entry("", note=reason, key=record_key(content))


def _is_cacheable(item: _Work) -> TypeGuard[Source]:
    return isinstance(item, Source) and item.suffix in CACHED_SUFFIXES


def _is_risky(item: _Work) -> bool:
    return isinstance(item, Source) and item.suffix in RISKY_SUFFIXES


def _size(item: _Work) -> int:
    if isinstance(item, _Cached):
        return 3 * len(item.packed)
    if isinstance(item, Scan):
        return item.source.size
    if isinstance(item, Source):
        return item.size
    return 3 * (len(item.title) + len(item.abstract) + len(item.text))


def _originals(items: Sequence[Item], workers: Workers) -> list[int]:
    """For each item, the first with the same bytes. Only files of the same size need to be compared."""
    files = {
        at: item for at, item in enumerate(items) if isinstance(item, Source) and item.size > _TINY_BYTES
    }
    sizes = Counter(file.size for file in files.values())
    suspects = [number for number, file in files.items() if sizes[file.size] > 1]

    def contents(numbers: list[int]) -> dict[int, tuple[str, bytes]]:
        found = {}
        for number in numbers:
            with suppress(InputError):  # its worker will say why
                digest = hashlib.sha1(read_bytes(files[number]), usedforsecurity=False).digest()
                found[number] = files[number].suffix, digest
        return found

    first: dict[tuple[str, bytes], int] = {}
    originals = list(range(len(items)))
    for found in workers.threads(contents, (suspects[at : at + 256] for at in range(0, len(suspects), 256))):
        for number, content in found.items():
            originals[number] = first.setdefault(content, number)
    return originals


def _tasks(items: Sequence[_Work], cores: int) -> list[Task]:
    """Runs of items, enough to keep every core busy to the end. A risky file is a task alone."""
    most = min(_BATCH_BYTES, sum(map(_size, items)) // (4 * cores))
    tasks: list[Task] = []
    room = 0
    for item in items:
        if room <= 0 or _is_risky(item):
            tasks.append([])
            room = most
        tasks[-1].append(item)
        room -= most if _is_risky(item) else _size(item)
    return tasks


def _run(tasks: dict[int, Task], reader: Reader, workers: Workers) -> dict[int, Result | PagesWanted]:
    items = [item for task in tasks.values() for item in task]
    is_risky = any(_is_risky(item) or isinstance(item, Scan) for item in items)
    order = list(tasks)
    if is_risky:  # Files differ widely, and a large one that starts last leaves the other cores idle.
        order.sort(key=lambda number: -sum(map(_size, tasks[number])))
    slowness = 20 if reader.tokeniser.segmenter == "jieba" else 1
    results = Workers(min(workers.cores, len(tasks)), workers.scheduler).map(
        reader,
        (tasks[number] for number in order),
        small=slowness * sum(map(_size, items)) < _SMALL_BYTES,
        on_death=reader.died if is_risky else None,
    )
    return dict(zip(order, track(results, "Reading", len(tasks)), strict=True))


def _run_with_ocr(tasks: list[Task], reader: Reader, workers: Workers) -> list[Result]:
    """Each task's result. A PDF that asks for OCR gets those pages and is read again, until it has enough."""
    results: dict[int, Result] = {}
    waiting = dict(enumerate(tasks))
    while True:
        wanted: dict[int, tuple[Scan, list[int]]] = {}
        for number, result in _run(waiting, reader, workers).items():
            if isinstance(result, PagesWanted):
                item = cast(Source | Scan, waiting[number][0])
                wanted[number] = item if isinstance(item, Scan) else Scan(item, {}), result.numbers
            else:
                results[number] = result
        if not wanted:
            return [results[number] for number in range(len(tasks))]
        scans = recognise_pages(list(wanted.values()), reader.cache, workers)
        waiting = {number: [scan] for number, scan in zip(wanted, scans, strict=True)}


def read_items(
    items: Sequence[Item], reader: Reader, workers: Workers
) -> tuple[list[list[tuple[Found, int]]], list[Batch]]:
    """For each item its documents, each with its row among all the batches; and those batches."""
    originals = _originals(items, workers)
    distinct = [number for number, original in enumerate(originals) if original == number]
    wanted: list[_Work] = [items[number] for number in distinct]
    if reader.options.cache and any(map(_is_cacheable, wanted)):
        reader = replace(reader, cache=Cache.of_user())
        wanted = list(workers.threads(reader.look_up, (items[number] for number in distinct)))
    try:
        results = _run_with_ocr(_tasks(wanted, workers.cores), reader, workers)
    finally:
        if reader.cache.folder and any(map(_is_cacheable, wanted)):
            reader.cache.trim()
    row = 0
    batches: list[Batch] = []
    placed: list[list[tuple[Found, int]]] = []
    for found, batch in results:
        batches.append(batch)
        for documents in found:
            placed.append([])
            for document in documents:
                placed[-1].append((document, row))
                row += not document.entry.skipped
    by_number = dict(zip(distinct, placed, strict=True))
    return [by_number[original] for original in originals], batches
