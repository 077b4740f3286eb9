"""Checks on where a command is told to write, made before its work."""

from collections.abc import Iterable
from pathlib import Path

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.store.atomic import is_stream
from textfs_cli.store.own_outputs import is_own_output, sidecar


def refuse_overwriting(sources: Iterable[Path | None], targets: Iterable[Path | None]) -> None:
    """Refuse a target that is an input, a file of the user's own inside an input folder, or a workbook."""
    read = [source.resolve() for source in sources if source]
    for target in filter(None, targets):
        if target.suffix.lower() in (".xlsx", ".xls"):
            raise OptionError(f"{target}: textfs writes no workbooks; name a .csv file, which Excel opens")
        if not is_stream(target) and any(_replaces(target.resolve(), source) for source in read):
            raise OptionError(f"{target} is an input, and would be overwritten; choose another output")


def _replaces(target: Path, source: Path) -> bool:
    return target == source or (source in target.parents and target.is_file() and not _is_ours(target))


def _is_ours(file: Path) -> bool:
    return file.suffix in (".parquet", ".npz") or sidecar(file).exists() or is_own_output(file.read_bytes())


def check_folder(folder: Path, names: Iterable[str], sources: Iterable[Path | None]) -> None:
    """For a command that writes the files `names` into a folder."""
    if is_stream(folder):
        raise OptionError("this command writes several files; give -o a folder")
    if folder.is_file():
        raise InputError(f"cannot write into {folder}: it is a file; name a folder")
    refuse_overwriting(sources, (folder / name for name in names))
