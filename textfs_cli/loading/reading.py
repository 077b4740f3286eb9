"""Raw files to catalogue entries and token batches, across the workers. Copies are read once."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.corpus import Entry
from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.identity import record_key
from textfs_cli.core.messages import track
from textfs_cli.core.parallel import Workers, dying_after
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.ingest.boilerplate import without_boilerplate
from textfs_cli.ingest.folders import Source
from textfs_cli.ingest.limits import MAX_SECONDS, MIB
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.readers import RISKY_SUFFIXES, holds_records, read_bytes, read_document
from textfs_cli.ingest.tables.records import RawDocument, read_records, to_document
from textfs_cli.store.own_outputs import is_own_output
from textfs_cli.text.batches import Batch, catalogue, segment_batch
from textfs_cli.text.normalise import normalise

Item = Source | RawDocument

_BATCH_BYTES = 3_000_000
# Less text than this is segmented before a worker could have started.
_SMALL_BYTES = 6_000_000
# Reading the odd copy of so short a file again costs less than comparing them all.
_TINY_BYTES = 4_000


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

    def __call__(self, task: list[Item]) -> Result:
        # All reading, then all cutting: taking turns would push the dictionary out of the processor's cache.
        outcomes = [self._read(item) for item in task]
        documents = [read for records in outcomes for _, read in records if isinstance(read, Document)]
        entries = iter(catalogue(documents))
        found = [
            [Found(read if isinstance(read, Entry) else next(entries), record) for record, read in records]
            for records in outcomes
        ]
        return found, segment_batch(documents, self.tokeniser)

    def died(self, task: list[Item]) -> Result:
        reason = f"its reader crashed or ran past {MAX_SECONDS} seconds; open it and save it again"
        return [[Found(_skipped(item, reason))] for item in task], segment_batch([], Tokeniser("whitespace"))

    def _read(self, item: Item) -> list[tuple[int, Document | Entry]]:
        """Each record's number and its document, or an entry that says why it was skipped."""
        number = item.row if isinstance(item, RawDocument) else 0
        try:
            if isinstance(item, RawDocument):
                if self.token_lines:
                    return [(number, Document(item.id, item.label, body=normalise(item.text)))]
                return [(number, to_document(item, self.options))]
            data = read_bytes(item)
            if is_own_output(data):
                return []
            if holds_records(data, item.suffix, self.options):
                records = read_records(data, item.suffix, self.options)
                return [outcome for record in records for outcome in self._read(record)]
            with dying_after(MAX_SECONDS) if _is_risky(item) else nullcontext():
                document = read_document(data, item.suffix, self.options)
            document.abstract = without_boilerplate(document.abstract)
            document.second_abstract = without_boilerplate(document.second_abstract)
            return [(0, document)]
        except OptionError:
            raise
        except InputError as error:
            reason = str(error)
        except Exception as error:  # a parser's surprise must cost one file, not the run
            reason = f"its reader failed with {type(error).__name__}; open it and save it again"
        return [(number, _skipped(item, reason))]


def _skipped(item: Item, reason: str) -> Entry:
    """With no text, its key comes from its bytes or its other cells, so that text can be typed in for it."""
    if isinstance(item, RawDocument):
        cells = item.year, item.authors, item.source, item.doi
        return Entry(item.id, item.label, note=reason, key=record_key("\n".join(cells)))
    content = item.id.encode()
    with suppress(OSError):
        if item.size:
            with Path(item.path).open("rb") as file:
                content = b"%d " % item.size + file.read(MIB)
    return Entry("", note=reason, key=record_key(content))


def _is_risky(item: Item) -> bool:
    return isinstance(item, Source) and item.suffix in RISKY_SUFFIXES


def _size(item: Item) -> int:
    if isinstance(item, Source):
        return item.size
    return 3 * (len(item.title) + len(item.abstract) + len(item.text))


def _originals(items: Sequence[Item]) -> list[int]:
    """For each item, the first with the same bytes. Only files of the same size need to be compared."""
    sizes = Counter(item.size for item in items if isinstance(item, Source) and item.size > _TINY_BYTES)
    first: dict[tuple[str, bytes], int] = {}
    originals = list(range(len(items)))
    for number, item in enumerate(items):
        if isinstance(item, Source) and sizes[item.size] > 1:
            with suppress(InputError):  # its worker will say why
                digest = hashlib.sha1(read_bytes(item), usedforsecurity=False).digest()
                originals[number] = first.setdefault((item.suffix, digest), number)
    return originals


def _tasks(items: Sequence[Item], cores: int) -> list[list[Item]]:
    """Runs of items, enough to keep every core busy to the end. A risky file is a task alone."""
    most = min(_BATCH_BYTES, sum(map(_size, items)) // (4 * cores))
    tasks: list[list[Item]] = []
    room = 0
    for item in items:
        if room <= 0 or _is_risky(item):
            tasks.append([])
            room = most
        tasks[-1].append(item)
        room -= most if _is_risky(item) else _size(item)
    return tasks


def read_items(
    items: Sequence[Item], reader: Reader, workers: Workers
) -> tuple[list[list[tuple[Found, int]]], list[Batch]]:
    """For each item its documents, each with its row among all the batches; and those batches."""
    originals = _originals(items)
    distinct = [number for number, original in enumerate(originals) if original == number]
    wanted = [items[number] for number in distinct]
    tasks = _tasks(wanted, workers.cores)
    slowness = 20 if reader.tokeniser.segmenter == "jieba" else 1
    results = Workers(min(workers.cores, len(tasks)), workers.scheduler).map(
        reader,
        tasks,
        small=slowness * sum(map(_size, wanted)) < _SMALL_BYTES,
        on_death=reader.died if any(map(_is_risky, wanted)) else None,
    )
    row = 0
    batches: list[Batch] = []
    placed: list[list[tuple[Found, int]]] = []
    for found, batch in track(results, "Reading", len(tasks)):
        batches.append(batch)
        for documents in found:
            placed.append([])
            for document in documents:
                placed[-1].append((document, row))
                row += not document.entry.skipped
    by_number = dict(zip(distinct, placed, strict=True))
    return [by_number[original] for original in originals], batches
