"""Full disks, closed streams, signals and wildcards."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import SAMPLE, write_files

from textfs_cli.cli.process import expand_wildcards

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a POSIX shell")


@on_linux
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"$@" -o - >/dev/full', "No space"),
        ('ulimit -f 2; PYTHONUNBUFFERED=1 "$@" -o - >short.txt', "too large"),
        ('"$@" -o - >&-', "it is closed"),
        ('"$@" --help >/dev/full', "No space"),
    ],
)
def test_output_that_cannot_be_written_is_one_line_and_exit_1(tmp_path, line, cause):
    command = [sys.executable, "-m", "textfs_cli", "-q", "segment", SAMPLE]
    result = subprocess.run(["sh", "-c", line, "sh", *command], cwd=tmp_path, capture_output=True, text=True)
    (message,) = result.stderr.splitlines()
    assert (result.returncode, cause in message) == (1, True)


# Runs `textfs select`, but waits for a signal with a draft on the disk and two workers busy.
STALLED = """
import os, time
from textfs_cli.cli.main import main
from textfs_cli.core.parallel import Workers
from textfs_cli.steps import select

def work(item):
    os.write(1, b"working\\n")
    time.sleep(100)

def write_and_stall(*arguments, write=select.write_fitted_csv):
    write(*arguments)
    list(Workers(2).map(work, range(2)))

select.write_fitted_csv = write_and_stall
main()
"""


@on_linux
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_to_the_parent_alone_leaves_no_worker(tmp_path, name):
    number = getattr(signal, name)
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("ignored, as under nohup")
    command = [sys.executable, "-c", STALLED, "-q", "select", SAMPLE, "--method", "df", "-o", "new/x.csv"]
    process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert process.stdout.readline() == b"working\n"
    assert list(tmp_path.glob("new/.textfs-*.tmp"))
    os.kill(process.pid, number)
    # The pipes close only when every worker, each of which inherits them, has gone.
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == -number
    assert name == "SIGKILL" or not list(tmp_path.iterdir())


def test_brackets_are_part_of_a_name_and_a_star_is_a_wildcard(tmp_path, monkeypatch):
    monkeypatch.chdir(
        write_files(tmp_path, dict.fromkeys(["论文1/a.csv", "论文[1]/b.csv", "论文[1]/c.csv"], ""))
    )
    found = expand_wildcards(["论文[1]", "论文[12]", "论文[1]/*.csv", "*.none"])
    assert list(map(Path, found)) == list(
        map(Path, ["论文[1]", "论文[12]", "论文[1]/b.csv", "论文[1]/c.csv", "*.none"])
    )
