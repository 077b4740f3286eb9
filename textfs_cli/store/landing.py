"""Putting a command's finished files in place: all or none, and with a copy of any work of the user's."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from textfs_cli.core.messages import counted, log
from textfs_cli.store.guard import explained
from textfs_cli.store.ledger import LEDGER, digest, ledger_bytes, locked, read_ledger
from textfs_cli.store.own_outputs import Standing, sidecar, standing

# The draft that is to stand at each path, or None where the file is to go.
Changes = dict[Path, Path | None]

# In characters, so that a copy's longer name still fits in 255 bytes.
_LONGEST_STEM = 70


class _Kept(NamedTuple):
    reason: Standing
    original: Path
    copy: Path


def temporary_beside(path: Path, cleanup: ExitStack) -> Path:
    """A hidden name in the folder of `path`, which is made if missing. `cleanup` removes what is unused."""
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(exist_ok=True)
            cleanup.callback(_remove_if_empty, folder)
    temporary = path.with_name(f".textfs-{token_hex(8)}.tmp")
    cleanup.callback(temporary.unlink, missing_ok=True)
    return temporary


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def land(changes: Changes, digests: Mapping[Path, str], folders: Sequence[Path]) -> None:
    """`digests` has the outputs' own. `folders` are output folders, whose ledgers cover their subfolders."""
    homes = {path: path.parent.parent if path.parent.parent in folders else path.parent for path in changes}
    with locked(homes.values()), ExitStack() as cleanup:
        kept = list(_to_keep(homes, digests))
        everything: Changes = {}
        for _, original, copy in kept:
            # With its sidecar, the copy of a table is still checked for leaks.
            for old, new in ((original, copy), (sidecar(original), sidecar(copy))):
                with explained(_shown(new)):
                    if old.exists():
                        everything[new] = Path(shutil.copy2(old, temporary_beside(new, cleanup)))
        everything |= changes
        for home in sorted({homes[path] for path in digests}):
            written = {path: digests[path] for path in digests if homes[path] == home}
            with explained(_shown(home / LEDGER)):
                everything[home / LEDGER] = draft = temporary_beside(home / LEDGER, cleanup)
                draft.write_bytes(_next_ledger(home, written, kept, everything))
        _swap(everything)
    _report(kept, homes)


def _to_keep(homes: Mapping[Path, Path], digests: Mapping[Path, str]) -> Iterator[_Kept]:
    for path, home in homes.items():
        with explained(_shown(path)):
            reason = _reason_to_keep(path, digests.get(path))
            if reason is Standing.UNRECORDED:  # often a whole earlier run, which would litter the folder
                names = (home / f"kept-{number}" / path.relative_to(home) for number in count(1))
                yield _Kept(reason, path, _first_free(names, path))
            elif reason:
                yield _Kept(
                    reason, path, _name_for_copy(path, "edited" if reason is Standing.EDITED else "kept")
                )


def _next_ledger(home: Path, written: Mapping[Path, str], kept: Sequence[_Kept], changes: Changes) -> bytes:
    listed = {home / name: recorded for name, recorded in read_ledger(home).items()}
    # Under its original's digest, an edited copy is neither read as a paper nor replaced in silence.
    listed |= {copy: listed[original] for _, original, copy in kept if original in listed}
    listed |= written
    remaining = (path for path in listed if changes.get(path, path.is_file()) and path.is_relative_to(home))
    return ledger_bytes({path.relative_to(home).as_posix(): listed[path] for path in remaining})


def _report(kept: Sequence[_Kept], homes: Mapping[Path, Path]) -> None:
    unrecorded: Counter[Path] = Counter()
    for reason, original, copy in kept:
        if reason is Standing.UNRECORDED:
            unrecorded[homes[original] / copy.relative_to(homes[original]).parts[0]] += 1
        else:
            cause = "has been edited" if reason is Standing.EDITED else "was not written by textfs"
            log.warning("%s %s, so your version is kept as %s", _shown(original), cause, _shown(copy))
    for folder, number in unrecorded.items():
        outputs = counted(number, "earlier output")
        log.warning("No digest tells whether you edited %s, now kept in %s", outputs, _shown(folder))


def _reason_to_keep(path: Path, new_digest: str | None) -> Standing | None:
    """None where nothing would be lost."""
    if not path.is_file() or not path.stat().st_size:
        return None
    found = standing(path)
    return None if found is Standing.UNEDITED or digest(path) == new_digest else found


def _name_for_copy(path: Path, word: str) -> Path:
    stem = path.stem[:_LONGEST_STEM]
    return _first_free((path.with_name(f"{stem}.{word}-{number}{path.suffix}") for number in count(1)), path)


def _first_free(names: Iterable[Path], path: Path) -> Path:
    """The first name that is unused, or that already holds a copy of `path`."""
    content = digest(path)
    return next(name for name in names if not name.exists() or (name.is_file() and digest(name) == content))


def _shown(path: Path) -> Path:
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def _swap(changes: Changes) -> None:
    """Make every change, or undo those made. A file that is replaced is never missing meanwhile."""
    with ExitStack() as cleanup, ExitStack() as undo:
        for path, draft in changes.items():
            with explained(_shown(path)):
                backup = _backed_up(path, cleanup) if path.exists() else None
                if backup and draft:
                    with suppress(OSError):  # some disks have no permissions
                        shutil.copymode(path, draft)
                undo.callback(_restore, path, backup)
                if draft:
                    draft.replace(path)
                else:
                    path.unlink(missing_ok=True)
        undo.pop_all()


def _backed_up(path: Path, cleanup: ExitStack) -> Path:
    backup = temporary_beside(path, cleanup)
    try:
        backup.hardlink_to(path)
    except OSError:  # a USB stick has no links
        shutil.copy2(path, backup)
    return backup


def _restore(path: Path, backup: Path | None) -> None:
    try:
        if backup:
            backup.replace(path)
        else:
            path.unlink(missing_ok=True)
    except OSError:
        # The file whose change failed fails here too, and is as it was. Any other was opened just now.
        with suppress(OSError):
            if backup and not (path.exists() and digest(path) == digest(backup)):
                kept = backup.replace(_name_for_copy(path, "kept"))
                log.warning("Could not put %s back, so it is kept as %s", path.name, _shown(kept))
