"""Any CORPUS argument to a corpus in memory."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import TypeVar

from textfs_cli.core.corpus import Corpus, Entry, Segmented
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.folders import Source, source, walk
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.paths import require_existing
from textfs_cli.ingest.readers import holds_records, may_be_document, read_bytes
from textfs_cli.ingest.tables.records import read_records
from textfs_cli.ingest.tables.token_lines import token_records
from textfs_cli.loading.corrections import apply_metadata
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.loading.reading import Found, Item, Reader, read_items
from textfs_cli.store.corpus_file import read_corpus, read_tokeniser
from textfs_cli.store.provenance import read_sidecar, sidecar
from textfs_cli.text.batches import Batch, pool_batches
from textfs_cli.text.lexicon import with_terms

C = TypeVar("C", bound=Segmented)

_SKIPS_SHOWN = 20

# A corpus's entries, and the row among all batches of each that was read.
_Listing = tuple[list[Entry], list[int]]


def load_corpus(path: Path, options: CorpusOptions | None = None) -> Corpus:
    """Read a folder, document, table, export or segmented corpus."""
    return load_corpora([path], options)[0]


def load_corpora(
    paths: Sequence[Path], options: CorpusOptions | None = None, inherited: Tokeniser | None = None
) -> list[Corpus]:
    """Read corpora with one tokeniser and one list of terms, so that their count matrices line up.

    Options that were left out take their values from `inherited`, or else from a segmented corpus.
    """
    return with_terms(load_segmented(paths, options or CorpusOptions(), inherited))


def is_segmented(path: Path) -> bool:
    """Whether `path` is a Parquet file, by its suffix or its first bytes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() == ".parquet" or file.read(4) == b"PAR1"


def load_segmented(
    paths: Sequence[Path], options: CorpusOptions, inherited: Tokeniser | None = None
) -> list[Segmented]:
    for path in paths:
        require_existing(path)
    decode(b"", options.encoding)  # refuse an unknown encoding before any work
    stored = {path: read_tokeniser(path) for path in paths if is_segmented(path)}
    raw = [path for path in dict.fromkeys(paths) if path not in stored]
    token_lines = any(_holds_token_lines(path, options) for path in raw)
    tokeniser = _agree(
        stored, replace(options, segmenter="whitespace") if token_lines else options, inherited
    )

    batches: list[Batch] = []
    listings = {path: _read_stored(path, options, batches) for path in stored}
    if raw:
        keep_spaces = tokeniser.segmenter == "whitespace"
        reader = Reader(ReadOptions(options.encoding, keep_spaces, options.columns), tokeniser, token_lines)
        items = {path: _items(path, reader, options) for path in raw}
        everything = [item for group in items.values() for item in group]
        found = iter(read_items(everything, reader, options.workers, batches))
        for path, group in items.items():
            listings[path] = _listing(zip(group, islice(found, len(group)), strict=True), path.is_dir())
    for path, (listing, _) in listings.items():
        _report_skipped(path, listing)

    forms, tokens, spans = pool_batches(batches, options.workers)
    corpora = [
        Segmented(str(path), listings[path][0], forms, tokens, spans[listings[path][1]], tokeniser)
        for path in paths
    ]
    if options.metadata:
        corpora = apply_metadata(corpora, options.metadata, options)
    for corpus in corpora:
        _summarise(corpus)
    return corpora


def _holds_token_lines(path: Path, options: CorpusOptions) -> bool:
    is_ours = path.suffix.lower() == ".txt" and sidecar(path).exists()
    return path.is_file() and (options.kind == "tokens" or (is_ours and bool(read_sidecar(path, "tokens"))))


def _agree(stored: dict[Path, Tokeniser], options: CorpusOptions, inherited: Tokeniser | None) -> Tokeniser:
    """The one tokeniser for this run. Stop words and synonyms apply on loading, but cutting is done."""
    tokeniser = options.tokeniser(inherited or next(iter(stored.values()), None))
    on_loading = {"--stop-words": options.stop_words, "--synonyms": options.synonyms}
    for path, used in stored.items():
        settled = [name for name, given in on_loading.items() if given or inherited]
        if different := [name for name in used.differences(tokeniser) if name not in settled]:
            raise InputError(
                f"{path} was segmented with another {' and '.join(different)}; "
                "the tokeniser settings must agree, so segment it again with the same ones"
            )
    return tokeniser


def _read_stored(path: Path, options: CorpusOptions, batches: list[Batch]) -> _Listing:
    first = sum(len(batch.lengths) for batch in batches)
    listing: list[Entry] = []
    for entries, batch in read_corpus(path, options.workers):
        listing += entries
        batches.append(batch)
    return listing, list(range(first, sum(len(batch.lengths) for batch in batches)))


def _items(path: Path, reader: Reader, options: CorpusOptions) -> Sequence[Item]:
    if path.is_dir():
        return _folder_items(path, options)
    file = source(path)
    try:
        data = read_bytes(file)
        if reader.token_lines:
            return token_records(decode(data, options.encoding))
        if holds_records(data, file.suffix, reader.options):  # here, so that its rows spread over the cores
            return read_records(data, file.suffix, reader.options)
    except OptionError:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return [file]


def _folder_items(folder: Path, options: CorpusOptions) -> list[Source]:
    inside = [file.resolve() for file in options.files if file.resolve().is_relative_to(folder.resolve())]
    settings = {file.relative_to(folder.resolve()).as_posix() for file in inside}
    files = [file for file in walk(folder) if file.id not in settings]
    others = Counter(file.suffix for file in files if not may_be_document(file.suffix))
    if others:
        suffixes = ", ".join(suffix for suffix, _ in others.most_common(5))
        log.info(
            "Passed over %s of other kinds in %s (%s)", counted(others.total(), "file"), folder, suffixes
        )
    return [file for file in files if file.suffix not in others]


def _listing(items: Iterable[tuple[Item, list[tuple[Found, int]]]], in_folder: bool) -> _Listing:
    """Give each document its label, an id of its own, and a note if it is a copy."""
    listing: list[Entry] = []
    rows: list[int] = []
    suffixes: dict[str, count[int]] = {}
    firsts: dict[str, str] = {}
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
            note = entry.note
            if not entry.skipped:
                rows.append(row)
                if note:
                    log.warning("%s: %s", id, note)
                first = firsts.setdefault(entry.fingerprint, id)
                note = f"copy of {first}" if first != id else note
            listing.append(entry._replace(id=id, label=entry.label or item.label, note=note))
    return listing, rows


def _report_skipped(path: Path, listing: list[Entry]) -> None:
    skipped = [entry for entry in listing if entry.skipped]
    if not listing:
        raise InputError(
            f"{path} holds no documents; give txt, md, pdf, docx or html files, or a table of papers"
        )
    if len(skipped) == len(listing) == 1:
        raise InputError(f"{path / skipped[0].id if path.is_dir() else path}: {skipped[0].note}")
    for entry in skipped[:_SKIPS_SHOWN]:
        log.warning("Skipped %s: %s", entry.id, entry.note)
    if len(skipped) > _SKIPS_SHOWN:
        log.warning(
            "Skipped %s more; `textfs extract` lists all in documents.csv", len(skipped) - _SKIPS_SHOWN
        )
    if len(skipped) == len(listing):
        raise InputError(f"{path}: none of its {len(listing):,} documents can be read, for the reasons above")


def _summarise(corpus: Segmented) -> None:
    classes = len({entry.label for entry in corpus.entries} - {""})
    copies = len(corpus) - len({entry.fingerprint for entry in corpus.entries})
    log.info(
        "Read %s%s from %s%s; %s skipped",
        counted(len(corpus), "document"),
        f" in {counted(classes, 'class')}" if classes else "",
        corpus.name,
        f" ({counted(copies, 'copy')} of others, kept)" if copies else "",
        f"{len(corpus.listing) - len(corpus):,}",
    )


def labelled(corpus: Corpus, purpose: str) -> Corpus:
    """The documents that have a label, for work that needs two classes or more."""
    classes = sorted(set(corpus.labels.tolist()) - {""})
    if len(classes) < 2:
        raise InputError(
            f"{corpus.name} has {f'only the class {classes[0]}' if classes else 'no labels'}, and {purpose} "
            "needs two classes or more; use a subfolder per class, or give labels with --metadata"
        )
    return without_unlabelled(corpus)


def without_unlabelled(corpus: C) -> C:
    if missing := int((corpus.labels == "").sum()):
        log.warning("Left out %s with no label", counted(missing, "document"))
        return corpus.subset(corpus.labels != "")
    return corpus
