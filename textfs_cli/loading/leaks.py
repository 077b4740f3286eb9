"""The guard against scoring features or a projection on the documents that they were fitted on."""

from collections.abc import Mapping, Set
from pathlib import Path

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted


def refuse_leak(path: Path, fitted: Mapping[str, str], training: Set[str], test: Corpus) -> None:
    """`fitted` has the fingerprints of a file's documents by id, and `training` those of the classifier's.

    A test corpus may hold copies of fitted documents, which are only marked. It may not be the fitted
    corpus or a part of it, under the same ids or others.
    """
    seen = set(fitted.values())
    texts = {entry.fingerprint for entry in test.entries}
    same = {entry.fingerprint for entry in test.entries if fitted.get(entry.id) == entry.fingerprint}
    fresh = texts - training
    is_whole = texts >= seen and 2 * len(seen) > len(texts)
    is_part = same == texts or (texts <= seen and 2 * len(texts) > len(seen))
    is_held_out = bool(same & fresh) or 2 * len(fresh & seen) > len(fresh)
    if is_whole or is_part or is_held_out:
        leaked = counted(sum(entry.fingerprint in seen for entry in test.entries), "document")
        raise InputError(
            f"{path} was fitted on {leaked} of the test corpus {test.name}, which would inflate the scores; "
            "make it again from the training corpus alone"
        )
