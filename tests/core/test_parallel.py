import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import write_files

from textfs_cli.core.errors import InputError
from textfs_cli.core.parallel import Workers, dying_after


@pytest.fixture(params=[1, 2], ids=["forked", "started afresh"])
def either_start(request, monkeypatch):
    monkeypatch.setattr("threading.active_count", lambda: request.param)


def test_an_item_that_crashes_or_hangs_costs_only_itself(either_start):
    def work(item):
        if item == 2:
            os.abort()
        with dying_after(0.5):
            time.sleep(60 * (item == 4))
        return item

    assert list(Workers(2).map(work, range(6), on_death=lambda item: "died")) == [0, 1, "died", 3, "died", 5]


def test_a_dead_worker_is_otherwise_a_clear_error():
    with pytest.raises(InputError, match="a worker died"):
        list(Workers(2).map(os._exit, [1]))


def running_in_group(group):
    listing = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True).stdout
    return sum(line.split()[0] == str(group) and "Z" not in line for line in listing.splitlines())


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_stops_the_workers_and_leaves_no_output(tmp_path):
    write_files(tmp_path / "c", {f"{n}.txt": f"第{n}篇小麦产量的研究。\n" * 20_000 for n in range(40)})
    command = [
        sys.executable,
        "-m",
        "textfs_cli",
        "segment",
        "c",
        "-o",
        "c.parquet",
        "-j2",
        "--segmenter=jieba",
    ]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True)
    while running_in_group(process.pid) < 3 and process.poll() is None:
        time.sleep(0.02)
    time.sleep(0.5)
    os.killpg(process.pid, signal.SIGINT)
    # The pipe closes only when every worker, each of which inherits it, has gone.
    assert process.communicate(timeout=60)[1].strip() == b"Aborted!"
    assert [path.name for path in tmp_path.iterdir()] == ["c"]
