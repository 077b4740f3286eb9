"""Any CORPUS argument to a corpus in memory."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from textfs_cli.core.corpus import Corpus, Entry, Segmented
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.tokeniser import RULES, Tokeniser
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.paths import require_existing
from textfs_cli.loading.classes import refuse_several_labels, with_classes
from textfs_cli.loading.corrections import apply_metadata
from textfs_cli.loading.duplicates import with_duplicates
from textfs_cli.loading.joining import sharing_terms
from textfs_cli.loading.listing import Listing, Readable, is_folder, read_raw
from textfs_cli.loading.options import CorpusOptions, WordLists
from textfs_cli.loading.reading import Reader
from textfs_cli.store.corpus_file import read_corpus, read_tokeniser
from textfs_cli.store.provenance import read_sidecar, sidecar
from textfs_cli.text.batches import pool_batches
from textfs_cli.text.lexicon import with_terms

C = TypeVar("C", bound=Segmented)
# A command names a path. A program may also give a table, or a corpus that it has loaded.
Loadable = Readable | Corpus

_SKIPS_SHOWN = 20


def load_corpus(path: Loadable, options: CorpusOptions | None = None) -> Corpus:
    """Read a folder, document, table, export or segmented corpus."""
    return load_corpora([path], options)[0]


def load_corpora(
    paths: Sequence[Loadable],
    options: CorpusOptions | None = None,
    inherited: Tokeniser | None = None,
    classes: Sequence[str] = (),
    rules: int = RULES,
) -> list[Corpus]:
    """Read corpora with one tokeniser and one list of terms, so that their count matrices line up.

    Options that were left out take their values from `inherited`, or else from a segmented corpus.
    Labels are spelt as in `classes`, or else as in the first corpus that has them.
    """
    options = options or CorpusOptions()
    unread = [path for path in paths if not isinstance(path, Corpus)]
    loaded = [path for path in paths if isinstance(path, Corpus)]
    if not loaded:
        return with_terms(load_segmented(unread, options, inherited, classes, rules), reuse_pool=True)

    tokeniser = replace(options.tokeniser(inherited or loaded[0].tokeniser), rules=rules)
    for corpus in loaded:
        _check_loaded(corpus, tokeniser, options)
    read = iter(load_corpora(unread, options, tokeniser, classes, rules) if unread else ())
    corpora: list[Corpus] = []
    for path in paths:
        corpus = path if isinstance(path, Corpus) else next(read)
        established = [*classes, *(entry.label for earlier in corpora for entry in earlier.listing)]
        corpora.append(with_classes(corpus, None, established) if established else corpus)
    return sharing_terms(corpora)


def _check_loaded(corpus: Corpus, tokeniser: Tokeniser, options: CorpusOptions) -> None:
    """Its terms and labels are settled, so it cannot follow other settings now."""
    if different := corpus.tokeniser.differences(tokeniser):
        raise InputError(
            f"{corpus.name} was loaded with another {' and '.join(different)}; the tokeniser settings "
            "must agree, so load it with the same ones, or give its path or texts instead"
        )
    if corpus.tokeniser.rules != tokeniser.rules:
        raise InputError(
            f"{corpus.name} is already loaded, but a model or feature table from an earlier textfs "
            "finds terms in its own way; give the path or texts instead"
        )
    if options.metadata or options.several_labels:
        raise InputError(
            f"{corpus.name} is already loaded; give --metadata and --several-labels when loading it"
        )


def is_segmented(path: Path) -> bool:
    """Whether `path` is a Parquet file, by its suffix or its first bytes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() == ".parquet" or file.read(4) == b"PAR1"


def load_segmented(
    paths: Sequence[Readable],
    options: CorpusOptions,
    inherited: Tokeniser | None = None,
    classes: Sequence[str] = (),
    rules: int = RULES,
) -> list[Segmented]:
    files = [path for path in paths if isinstance(path, Path)]
    for file in files:
        require_existing(file)
    decode(b"", options.encoding)  # refuse an unknown encoding before any work
    stored = {path: read_tokeniser(path) for path in files if is_segmented(path)}
    token_lines = any(_holds_token_lines(path, options) for path in files if path not in stored)
    tokeniser = _agree(
        stored, replace(options, segmenter="whitespace") if token_lines else options, inherited
    )
    tokeniser = replace(tokeniser, rules=rules)

    corpora = _read(paths, Reader(options.reading(tokeniser), tokeniser, token_lines), options, stored)
    if options.metadata:
        corpora = apply_metadata(corpora, options.metadata, options)
    settled: list[Segmented] = []
    for path, corpus in zip(paths, corpora, strict=True):
        _report_skipped(path, corpus.listing)
        established = [*classes, *(entry.label for earlier in settled for entry in earlier.listing)]
        with_labels = with_classes(corpus, options.several_labels, established)
        settled.append(replace(with_labels, listing=with_duplicates(with_labels.listing)))
        _summarise(settled[-1])
    return settled


def _read(
    paths: Sequence[Readable], reader: Reader, options: CorpusOptions, stored: Collection[Path]
) -> list[Segmented]:
    """Corpora that share one pool of tokens."""
    raw = [path for path in dict.fromkeys(paths) if path not in stored]
    listings, batches = read_raw(raw, reader, options) if raw else ({}, [])
    for path in stored:
        first = sum(len(batch.lengths) for batch in batches)
        entries: list[Entry] = []
        for group, batch in read_corpus(path, options.workers):
            entries += group
            batches.append(batch)
        listings[path] = Listing(entries, list(range(first, sum(len(batch.lengths) for batch in batches))))
    for source, listing in listings.items():
        if not listing.entries:
            raise InputError(
                f"{source} holds no documents; give txt, md, pdf, docx or html files, or a table of papers"
            )
    forms, tokens, spans = pool_batches(batches, options.workers)
    return [
        Segmented(
            str(path), listings[path].entries, forms, tokens, spans[listings[path].rows], reader.tokeniser
        )
        for path in paths
    ]


def _holds_token_lines(path: Path, options: CorpusOptions) -> bool:
    is_ours = path.suffix.lower() == ".txt" and sidecar(path).exists()
    return path.is_file() and (options.kind == "tokens" or (is_ours and bool(read_sidecar(path, "tokens"))))


def _agree(stored: dict[Path, Tokeniser], options: CorpusOptions, inherited: Tokeniser | None) -> Tokeniser:
    """The one tokeniser for this run. Stop words and synonyms apply on loading, but cutting is done."""
    tokeniser = options.tokeniser(inherited or next(iter(stored.values()), None))
    words = options.words or WordLists()
    on_loading = {
        "--stop-words": options.stop_words or words.stop_words,
        "--synonyms": options.synonyms or words.synonyms,
    }
    for path, used in stored.items():
        settled = [name for name, given in on_loading.items() if given or inherited]
        if different := [name for name in used.differences(tokeniser) if name not in settled]:
            raise InputError(
                f"{path} was segmented with another {' and '.join(different)}; "
                "the tokeniser settings must agree, so segment it again with the same ones"
            )
    return tokeniser


def _report_skipped(path: Readable, listing: list[Entry]) -> None:
    skipped = [entry for entry in listing if entry.status == "skipped"]
    if len(skipped) == len(listing) == 1:
        raise InputError(f"{Path(str(path), skipped[0].id) if is_folder(path) else path}: {skipped[0].note}")
    for entry in skipped[:_SKIPS_SHOWN]:
        log.warning("Skipped %s: %s", entry.id, entry.note)
    if len(skipped) > _SKIPS_SHOWN:
        log.warning(
            "Skipped %s more; `textfs extract` lists all in documents.csv", len(skipped) - _SKIPS_SHOWN
        )
    if len(skipped) == len(listing):
        raise InputError(f"{path}: none of its {len(listing):,} documents can be read, for the reasons above")


def _summarise(corpus: Segmented) -> None:
    statuses = Counter(entry.status for entry in corpus.listing)
    if not len(corpus):
        raise InputError(f"{corpus.name}: every document that can be read is excluded; keep some")
    classes = len({entry.label for entry in corpus.entries} - {""})
    duplicates = sum(bool(entry.duplicate_of) for entry in corpus.entries)
    log.info(
        "Read %s%s from %s%s; %s skipped%s",
        counted(len(corpus), "document"),
        f" in {counted(classes, 'class')}" if classes else "",
        corpus.name,
        f" ({counted(duplicates, 'duplicate')} of others)" if duplicates else "",
        f"{statuses['skipped']:,}",
        f", {statuses['excluded']:,} excluded" if statuses["excluded"] else "",
    )
    if several := sum(bool(entry.several_labels) for entry in corpus.entries):
        log.warning(
            "Several labels, and so no class, for %s; see --several-labels", counted(several, "document")
        )


def labelled(corpus: Corpus, purpose: str) -> Corpus:
    """The documents that have a label, for work that needs two classes or more."""
    refuse_several_labels(corpus)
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
