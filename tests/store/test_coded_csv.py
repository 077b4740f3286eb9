import random

import numpy as np

from textfs_cli.store import coded_csv
from textfs_cli.store.coded_csv import Cells, Coded, Lists, write_coded_csv
from textfs_cli.store.csv_files import write_csv

WORDS = [
    "小麦",
    "007",
    "a,b",
    '"',
    'say "x"',
    "=1",
    "-",
    "'",
    "'@a",
    "a\nb",
    "a\rb",
    "\tx",
    " y ",
    "ÿ",
    "z" * 70,
]
NUMBERS = [0, -3, 12_345_678, 0.0, -0.0, 1.0, 1 / 3, -2.5, 1e-7, 1234567.0]


def test_gives_the_bytes_of_write_csv(tmp_path, monkeypatch):
    monkeypatch.setattr(coded_csv, "_BLOCK_BYTES", 300)
    header = ["label", "=items", "a,b", "c"]
    for seed in range(60):
        rng = random.Random(seed)
        words, labels = rng.sample(WORDS, rng.randint(1, 4)), ["", *WORDS]
        blocks, rows = [], []
        for size in (1, 3, 2):
            codes = np.random.default_rng([seed, size]).integers(1000, size=(rng.randint(0, 9), size + 2))
            label, number, items = codes[:, 0] % len(labels), codes[:, 1] % 10, codes[:, 2:] % len(words)
            numbers = Cells(NUMBERS, NUMBERS[::-1])
            blocks.append([Coded(Cells(labels), label), Coded(Lists(words), items), Coded(numbers, number)])
            rows += [
                [labels[a], ";".join(words[word] for word in b), NUMBERS[c], NUMBERS[-1 - c]]
                for a, b, c in zip(label, items, number, strict=True)
            ]
        write_coded_csv(tmp_path / "fast.csv", header, blocks)
        write_csv(tmp_path / "slow.csv", header, rows)
        assert (tmp_path / "fast.csv").read_bytes() == (tmp_path / "slow.csv").read_bytes(), seed
