"""`--scheduler`, against a real scheduler and two worker processes on loopback."""

import os
import subprocess
import sys
import time

import dask
import pytest
from distributed import LocalCluster, SchedulerPlugin, fire_and_forget
from helpers import ROOT, SAMPLE

# One process runs these, so that they share a cluster.
pytestmark = pytest.mark.xdist_group("dask")
SETTINGS = {
    "threads_per_worker": 1,
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "silence_logs": 100,
}


class Watcher(SchedulerPlugin):
    """Counts finished tasks, and can kill the next worker that is given one."""

    def __init__(self, cluster):
        self.cluster, self.finished, self.killing, self.lost = cluster, 0, False, 0

    def transition(self, key, start, finish, *args, **kwargs):
        self.finished += finish == "memory"
        if self.killing and finish == "processing":
            self.killing = False
            victim = self.cluster.scheduler.tasks[key].processing_on
            os.kill(self.cluster.workers[victim.name].pid, 9)

    def remove_worker(self, scheduler, worker, **kwargs):
        self.lost += 1


@pytest.fixture(scope="module")
def watcher():
    with LocalCluster(n_workers=2, **SETTINGS) as cluster:
        plugin = Watcher(cluster)
        cluster.scheduler.add_plugin(plugin)
        yield plugin


def contents(folder):
    # Times differ from run to run; the compare report shows them.
    timed = {"timings.csv", "report.html"} if any(folder.rglob("timings.csv")) else set()
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in timed)
    return {
        path.relative_to(folder): path.read_bytes()
        for path in files
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    }


@pytest.mark.parametrize(
    ("command", "source", "output", "kill"),
    [
        ("segment", SAMPLE, "corpus.parquet", False),
        ("layer-extract", "sample.parquet", "layers.csv", False),
        ("extract", SAMPLE, "out", True),
        ("compare", ROOT / "configs/paper1.toml", "out", True),
    ],
)
def test_a_cluster_writes_the_same_bytes_even_if_a_worker_is_killed(
    textfs, tmp_path, watcher, command, source, output, kill
):
    textfs("segment", SAMPLE, "-o", "sample.parquet")
    textfs(command, source, "-o", f"local/{output}")
    watcher.finished, watcher.lost, watcher.killing = 0, 0, kill
    textfs(command, source, "-o", f"dask/{output}", "--scheduler", watcher.cluster.scheduler_address)
    assert watcher.finished > 0
    assert watcher.lost == kill
    assert contents(tmp_path / "dask") == contents(tmp_path / "local") != {}


def test_a_bad_address_is_a_clear_error(textfs):
    stderr = textfs("segment", SAMPLE, "-o", "-", "--scheduler", "nonsense://127.0.0.1:1", code=1).stderr
    assert "no Dask scheduler answers" in stderr


def test_a_scheduler_that_dies_is_one_line(tmp_path):
    def occupy_the_worker():
        while not (tmp_path / "done").exists():
            time.sleep(0.05)

    # The cluster would otherwise look for its dead scheduler for 30 seconds as it closes.
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "3s"})
    with impatient, LocalCluster(n_workers=1, **SETTINGS) as cluster:
        with cluster.get_client() as client:
            fire_and_forget(client.submit(occupy_the_worker, key="busy"))
        command = ["segment", SAMPLE, "-o", tmp_path / "x.txt", "--scheduler", cluster.scheduler_address]
        process = subprocess.Popen([sys.executable, "-m", "textfs_cli", *command], stderr=subprocess.PIPE)
        while cluster.scheduler.tasks.keys() <= {"busy"} and process.poll() is None:
            time.sleep(0.02)
        cluster.sync(cluster.scheduler.close)
        (tmp_path / "done").touch()
        (message,) = process.communicate(timeout=60)[1].splitlines()
    assert (process.returncode, b"lost the Dask scheduler" in message) == (1, True)
