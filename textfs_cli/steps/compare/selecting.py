"""Each selector's terms in each fold, ranked once for all sizes."""

import time
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.core.document import LAYERS
from textfs_cli.core.errors import InputError
from textfs_cli.core.identity import identities
from textfs_cli.core.messages import log, track
from textfs_cli.loading.feature_lists import FeatureFile, check_tokeniser, feature_keys
from textfs_cli.loading.leaks import Fitted, refuse_leak
from textfs_cli.selection.selectors import select_terms
from textfs_cli.steps.compare.cache import Cache, digest
from textfs_cli.steps.compare.config import Config
from textfs_cli.steps.compare.methods import Method
from textfs_cli.steps.compare.own_function import OwnFunction
from textfs_cli.steps.compare.study import Fold, Study
from textfs_cli.text.counting import count_terms
from textfs_cli.vectors.counts import count


class Choice(NamedTuple):
    """The terms of a selector at one size in one fold.

    `written` spells each by its key, or is None if none is left out. `fitted` has the identities of the
    documents that a ranked list was made from. `seconds` is the time for the whole ranking.
    """

    selector: Method
    top: int | None
    fold: Fold
    written: dict[str, str] | None
    fitted: Fitted
    seconds: float


def sizes_of(selector: Method, config: Config) -> tuple[int | None, ...]:
    if selector.keeps_everything:
        return (None,)
    return tuple(dict.fromkeys(top or selector.default_top for top in selector.top or config.top))


def check_lists(config: Config, study: Study) -> None:
    """Refuse a ranked list that was fitted on test documents, or with another tokeniser."""
    for own in (selector.own for selector in config.selectors):
        if isinstance(own, FeatureFile) and own.provenance:
            check_tokeniser(own.path, own.provenance.tokeniser, study.train)
            for fold in study.folds:
                refuse_leak(own.path, own.provenance.documents, identities(fold.train.entries), fold.test)
        elif isinstance(own, FeatureFile):
            log.warning(
                "%s does not say what it was made from, so the tables mark it as unchecked for leaks",
                own.path,
            )


def choose_terms(config: Config, study: Study, store: Cache) -> Iterator[Choice]:
    workers = config.options.workers
    all_counts = cache(partial(count, study.train, workers=workers))

    @cache
    def all_layers() -> dict[int, csr_array]:
        return {number: count_terms(study.train, parts, workers) for number, parts in LAYERS.items()}

    def layers_of(fold: Fold) -> dict[int, csr_array]:
        return {number: layer[np.flatnonzero(fold.train_rows)] for number, layer in all_layers().items()}

    def ranked(selector: Method, fold: Fold, top: int | None) -> tuple[list[str], float]:
        if isinstance(selector.own, FeatureFile):
            return selector.own.entries, 0.0
        # A user's function always runs: what else it imports or reads cannot be known.
        key = None if selector.own else digest(fold.digests[0], selector.method, selector.options, top)
        if key and (found := store.get(key)):
            return found[0], found[1]
        counts = all_counts().subset(fold.train_rows)
        start = time.perf_counter()
        if isinstance(selector.own, OwnFunction):
            terms = selector.own.rank(
                fold.train, counts, partial(layers_of, fold), config.seed, selector.options
            )
        else:
            terms = select_terms(
                fold.train, selector.method, top, counts, workers, **selector.options
            ).written
        result = terms[:top], time.perf_counter() - start
        if key:
            store.put(key, result)
        return result

    # The user's own come first, since they are the likeliest to fail.
    work = list(product(sorted(config.selectors, key=lambda selector: not selector.own), study.folds))
    for selector, fold in track(work, "Selecting", len(work)):
        if selector.keeps_everything:
            yield Choice(selector, None, fold, None, {}, 0.0)
            continue
        sizes = sizes_of(selector, config)
        longest = max(top or 0 for top in sizes)
        ranking = cache(partial(ranked, selector, fold))
        provenance = selector.own.provenance if isinstance(selector.own, FeatureFile) else None
        fitted = provenance.documents if provenance else {}
        for top in sizes:
            try:
                terms, seconds = ranking(longest if top and not selector.depends_on_top else top)
            except InputError as error:
                raise type(error)(f"selector {selector.name}: {error}") from error
            written = feature_keys([FeatureFile(Path(selector.method), terms[:top], None)], fold.train)
            yield Choice(selector, top, fold, written, fitted, seconds)
