"""Whether a DataFrame is the table that a command wrote."""

import csv
from pathlib import Path

import pandas as pd

from textfs_cli.store.csv_files import spelled_cell


def assert_same_table(frame, path, ignoring=()):
    """Cell by cell, to every digit that the file has."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert list(frame.columns) == header
    for place, name in enumerate(header):
        cells = ["" if pd.isna(value) else str(spelled_cell(value)) for value in frame[name].tolist()]
        assert name in ignoring or cells == [row[place] for row in rows], name
