"""Small tools that the tests share."""

import csv
from pathlib import Path

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "sample_corpus"


def write_files(folder, files):
    """Make `folder` hold `files`, a mapping from relative path to text or bytes."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
