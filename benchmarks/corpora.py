"""The benchmark's inputs, made once from the public data and kept in the work folder."""

import random
import shutil
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

Files = Iterator[tuple[Path, str]]


def _classes(fudan: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    """Each class folder of each side, with its files' texts by name."""
    for folder in sorted(fudan.glob("*/C*")):
        texts = {path.name: path.read_text("utf-8", "replace") for path in sorted(folder.glob("*.txt"))}
        yield folder.relative_to(fudan), texts


def _varied(fudan: Path, times: int) -> Files:
    """Each paper `times` over, a tenth of its later lines taken from its class, so that none is a copy."""
    rng = random.Random(0)
    for folder, texts in _classes(fudan):
        pool = [line for text in texts.values() for line in text.splitlines()[20:-20] if line.strip()] or [
            "。"
        ]
        for name, text in texts.items():
            for number in range(times):
                lines = text.splitlines()
                later = range(min(20, len(lines)), len(lines))
                for at in rng.sample(later, len(later) // 10):
                    lines[at] = rng.choice(pool)
                lines.insert(len(lines) // 2, f"{rng.getrandbits(40)}。")
                yield folder / f"{number}-{name}", "\n".join(lines)


def _short(fudan: Path) -> Files:
    """News-length passages from the middle of the distinct papers."""
    seen = set()
    for folder, texts in _classes(fudan):
        for name, text in texts.items():
            passage = text[len(text) // 3 :][:800]
            if passage.strip() and passage not in seen:
                seen.add(passage)
                yield folder / name, passage


def _few(fudan: Path) -> Files:
    for folder, texts in _classes(fudan):
        for name in list(texts)[:10]:
            yield folder / name, texts[name]


MAKERS: dict[str, Callable[[Path], Files]] = {
    "few": _few,
    "short": _short,
    "x1": lambda fudan: _varied(fudan, 1),
    "x10": lambda fudan: _varied(fudan, 10),
}


def unpack(archives: Path, work: Path) -> None:
    if not (work / "data").exists():
        if not (found := sorted(archives.glob("*.tar.xz"))):
            raise SystemExit(f"{archives} holds no .tar.xz archives; see docs/figures.md for the data")
        for path in found:
            with tarfile.open(path) as archive:
                archive.extractall(work / "data.part", filter="data")
        (work / "data.part").rename(work / "data")


def make(name: str, work: Path) -> None:
    if not (work / name).exists():
        draft = work / f"{name}.part"
        shutil.rmtree(draft, ignore_errors=True)
        for path, text in MAKERS[name](work / "data/fudan"):
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_text(text, "utf-8")
        draft.rename(work / name)
