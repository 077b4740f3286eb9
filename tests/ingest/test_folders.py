import os
import sys

import pytest

from textfs_cli.ingest import files, readers

only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes or names of any bytes")


@pytest.fixture
def papers(tmp_path):
    (tmp_path / "papers/farming").mkdir(parents=True)
    (tmp_path / "papers/farming/a.txt").write_text("wheat")
    return tmp_path / "papers"


def ids(result):
    return [line.split("\t")[0] for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", ["a.txt~", "a~", "#a.txt#", "@eaDir/a.txt/SYNOINDEX", "#recycle/b.txt"])
def test_clutter_is_passed_over(textfs, papers, name):
    (papers / name).parent.mkdir(parents=True, exist_ok=True)
    (papers / name).write_text("rice")
    assert ids(textfs("segment", papers, "-o", "-")) == ["farming/a.txt"]


@only_on_linux
def test_what_leads_to_no_file_is_skipped_and_named(textfs, papers):
    os.mkfifo(papers / "pipe.txt")
    links = {"self.txt": "self.txt", "to-pipe.txt": "pipe.txt", "gone.txt": "nothing", "farming/up.d": ".."}
    for name, target in links.items():
        (papers / name).symlink_to(target)
    result = textfs("segment", papers, "-o", "-")
    assert ids(result) == ["farming/a.txt"]
    assert all(f"Skipped {name}: " in result.stderr for name in [*links, "pipe.txt"])


def test_an_unreadable_subfolder_is_skipped_and_named(textfs, papers, monkeypatch):
    def scandir(path, real=os.scandir):  # Permissions would not stop root.
        if str(path).endswith("v1.locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    (papers / "v1.locked").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    result = textfs("segment", papers, "-o", "-")
    assert ids(result) == ["farming/a.txt"]
    assert "Skipped v1.locked: Permission denied" in result.stderr


@only_on_linux
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("农业", "gbk"), ("医学", "gbk"), ("历史", "gbk"), ("資訊科技", "big5"), ("Ökologie", "cp1252")]
    + [(name, "utf-8") for name in ("农业", "café", "Łódź", "Χημεία", "Химия")],
)
def test_a_folder_has_its_name_whatever_its_bytes(textfs, papers, name, encoding):
    (papers / "farming").rename(papers / os.fsdecode(name.encode(encoding)))
    assert ids(textfs("segment", papers, "-o", "-")) == [f"{name}/a.txt"]


@pytest.mark.parametrize("limit", ["MAX_DOCUMENT_BYTES", "MAX_TEXT_BYTES"])
def test_a_text_past_a_limit_is_skipped(textfs, papers, monkeypatch, limit):
    monkeypatch.setattr(readers if limit == "MAX_DOCUMENT_BYTES" else files, limit, 2**20)
    (papers / "long.txt").write_text("wheat " * 400_000)
    assert "long.txt: 2 MiB is past the limit of 1 MiB" in textfs("segment", papers, "-o", "-").stderr
