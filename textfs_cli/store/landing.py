"""Putting a command's finished files in place: all or none, and with a copy of any work of the user's."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex

from textfs_cli.core.messages import log
from textfs_cli.store.guard import explained
from textfs_cli.store.ledger import LEDGER, digest, ledger_bytes, locked, read_ledger
from textfs_cli.store.own_outputs import Standing, sidecar, standing

# The draft that is to stand at each path, or None where the file is to go.
Changes = dict[Path, Path | None]

_WHY_KEPT = {
    Standing.EDITED: "Edited since textfs wrote it",
    Standing.UNRECORDED: "Perhaps edited, since textfs has no record of what it wrote",
    Standing.FOREIGN: "Not written by textfs",
}
# In characters, so that a copy's longer name still fits in 255 bytes.
_LONGEST_STEM = 70


def temporary_beside(path: Path, cleanup: ExitStack) -> Path:
    """A hidden name on the same disk as `path`. Whatever has it is deleted with `cleanup`."""
    temporary = path.with_name(f".textfs-{token_hex(8)}.tmp")
    cleanup.callback(temporary.unlink, missing_ok=True)
    return temporary


def land(changes: Changes, digests: Mapping[Path, str], folders: Sequence[Path]) -> None:
    """`digests` has the outputs' own. `folders` are output folders, whose ledgers cover their subfolders."""
    homes = {path: path.parent.parent if path.parent.parent in folders else path.parent for path in digests}
    with locked(homes.values()), ExitStack() as cleanup:
        copies: Changes = {}
        said: dict[Standing, list[str]] = {}
        ledgers = {home: read_ledger(home) for home in homes.values()}
        for path in changes:
            with explained(path):
                if not (reason := _reason_to_keep(path, digests.get(path))):
                    continue
                copy = _name_for_copy(path, "edited" if reason is Standing.EDITED else "kept")
                # With its sidecar, the copy of a table is still checked for leaks.
                for old, new in ((path, copy), (sidecar(path), sidecar(copy))):
                    if old.exists():
                        copies[new] = Path(shutil.copy2(old, temporary_beside(new, cleanup)))
            said.setdefault(reason, []).append(f"{path.name} as {_shown(copy)}")
            if reason is Standing.EDITED and path in homes:
                # Listed with the original's digest, it is neither read as a paper nor replaced in silence.
                ledger, home = ledgers[homes[path]], homes[path]
                if written := ledger.get(path.relative_to(home).as_posix()):
                    ledger[copy.relative_to(home).as_posix()] = written

        for path, home in homes.items():
            ledgers[home][path.relative_to(home).as_posix()] = digests[path]
        everything = copies | changes
        for home, ledger in ledgers.items():
            remaining = {
                name: written
                for name, written in ledger.items()
                if everything.get(home / name, (home / name).is_file())
            }
            with explained(home / LEDGER):
                everything[home / LEDGER] = draft = temporary_beside(home / LEDGER, cleanup)
                draft.write_bytes(ledger_bytes(remaining))
        _swap(everything)
    for reason, moves in said.items():
        log.warning("%s, so kept: %s", _WHY_KEPT[reason], ", ".join(moves))


def _reason_to_keep(path: Path, new_digest: str | None) -> Standing | None:
    """None where nothing would be lost."""
    if not path.is_file() or not path.stat().st_size:
        return None
    found = standing(path)
    return None if found is Standing.UNEDITED or digest(path) == new_digest else found


def _name_for_copy(path: Path, word: str) -> Path:
    stem, content = path.stem[:_LONGEST_STEM], digest(path)
    names = (path.with_name(f"{stem}.{word}-{number}{path.suffix}") for number in count(1))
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
