import os
import sys
from pathlib import Path

import docx
import pytest
from helpers import write_files
from pdf_files import PICTURE, Text, column, make_pdf

from textfs_cli.ingest import cache
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.loading import reading

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")


def paper(crop):
    lines = [f"摘要：研究灌溉制度对{crop}产量的影响。", f"关键词：{crop}；灌溉"]
    return [Text(150, 150, f"灌溉对{crop}产量的影响", 18), *column(60, 200, lines)]


def entries():
    return sorted(Path(os.environ["XDG_CACHE_HOME"]).glob("textfs/readings/*"))


@pytest.fixture
def run(textfs):
    """Segment a folder of a paper with a note, a Word file and a damaged PDF. Gives all that comes out."""
    write_files("papers", {"a.pdf": make_pdf(paper("小麦"), [PICTURE]), "c.pdf": b"%PDF-1.4 cut short"})
    word = docx.Document()
    word.add_paragraph("水稻需要灌溉。")
    word.save("papers/b.docx")

    def segment(*options):
        result = textfs("segment", "papers", "-o", "out.parquet", *options)
        return Path("out.parquet").read_bytes(), result.stderr

    return segment


def test_a_rerun_reads_no_file_and_gives_the_same_bytes_and_warnings(run, monkeypatch):
    fresh = run("--no-cache")
    assert not entries()
    assert "only pictures" in fresh[1]
    assert "damaged" in fresh[1]
    assert run() == fresh
    monkeypatch.setattr(reading, "read_document", None)
    monkeypatch.setattr("textfs_cli.core.parallel._processes", None)
    assert run() == fresh


def test_only_new_content_is_read(run):
    run()
    Path("papers/a.pdf").rename("papers/z.pdf")
    write_files("papers", {"a.pdf": make_pdf(paper("玉米"))})
    assert run() == run("--no-cache")
    assert len(entries()) == 4


def test_other_options_or_another_source_miss(run, monkeypatch):
    run()
    run("--ocr", "never")
    assert len(entries()) == 6
    kept = cache.Cache.of_user()
    asked = Path("papers/a.pdf").read_bytes(), ".pdf", ReadOptions()
    assert kept.get(kept.reading_key(*asked))
    monkeypatch.setattr(cache, "_program", lambda: ["edited"])
    assert not kept.get(kept.reading_key(*asked))


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped", "swapped"])
def test_a_damaged_entry_is_read_afresh(run, damage):
    fresh = run()
    whole = [entry.read_bytes() for entry in entries()]
    for entry, data, other in zip(entries(), whole, whole[1:] + whole[:1], strict=True):
        spoilt = {"empty": b"", "cut": data[:-5], "flipped": data[:40] + b"??" + data[42:], "swapped": other}
        entry.write_bytes(spoilt[damage])
    assert run() == fresh
    assert [entry.read_bytes() for entry in entries()] == whole


def test_the_cache_is_private(run):
    run()
    assert {path.stat().st_mode & 0o077 for path in [entries()[0].parent, *entries()]} == {0}


def test_a_folder_that_cannot_be_made_is_no_error(run, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("papers/a.pdf").resolve()))
    assert run() == run("--no-cache")


def test_the_entries_unused_for_longest_make_room(run, monkeypatch):
    run()
    for entry in entries():
        os.utime(entry, (0, 0))
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 3 * cache.BLOCK_BYTES)
    write_files("papers", {"a.pdf": make_pdf(paper("玉米"))})
    run()
    assert [entry.stat().st_mtime > 0 for entry in entries()] == [True] * 3
