"""The benchmark's inputs, made once from the public data and kept in the work folder."""

import json
import random
import shutil
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

Files = Iterator[tuple[Path, str | bytes]]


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


def _records(data: Path, name: str) -> Files:
    """A file for each record, since the scripts read only folders. Every other one is for testing."""
    with (data / "records" / name).open(encoding="utf-8") as lines:
        for number, record in enumerate(map(json.loads, lines)):
            label = record["label"] if isinstance(record["label"], str) else record["label"][0]
            text = f"{record['title']}\n{record['abstract']}"
            yield Path("test" if number % 2 else "train", label, f"{number}.txt"), text


def _pdfs(data: Path) -> Files:
    for path in sorted(data.glob("pdf*/**/*.pdf")):
        yield path.relative_to(data), path.read_bytes()


MAKERS: dict[str, Callable[[Path], Files]] = {
    "few": lambda data: _few(data / "fudan"),
    "short": lambda data: _short(data / "fudan"),
    "x1": lambda data: _varied(data / "fudan", 1),
    "x10": lambda data: _varied(data / "fudan", 10),
    "headlines": lambda data: _records(data, "thucnews-dev.jsonl"),
    "reuters": lambda data: _records(data, "reuters-train.jsonl"),
    "pdfs": _pdfs,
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
        for path, content in MAKERS[name](work / "data"):
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content.encode() if isinstance(content, str) else content)
        draft.rename(work / name)
