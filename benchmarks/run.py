"""Run textfs and its peers side by side as whole processes, and print a Markdown table of the ratios."""

import argparse
import compileall
import json
import os
import re
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from statistics import median

import corpora
from measure import Measure, measure
from races import COMPARE_CONFIG, RACES, Race

# A command is repeated, in turns with its rival, until it has run this often or this long.
_RUNS, _ENOUGH_SECONDS = 5, 30


def _cell(runs: list[Measure]) -> Measure:
    seconds, mebibytes, finished, _ = zip(*runs, strict=True)
    return Measure(median(seconds), max(mebibytes), all(finished))


def _one_clustering(result: Measure) -> Measure:
    """The script clusters five times in each of two ways. Count only its reading and one run with LSA."""
    each = {name: report["seconds"] for name, report in json.loads(result.printed).items()}
    return result._replace(seconds=result.seconds - 5 * sum(each.values()) + each["lsa+kmeans"])


def _row(name: str, ours: Measure, theirs: Measure | None = None) -> str:
    cells = [name, f"{ours.seconds:.2f}", f"{ours.mebibytes:,.0f}", "", "", "", ""]
    if theirs:
        over = "" if theirs.finished else "over "
        cells[3:] = [
            f"{over}{theirs.seconds:.2f}",
            f"{theirs.mebibytes:,.0f}",
            f"{over}{theirs.seconds / ours.seconds:.3g}",
            f"{ours.mebibytes / theirs.mebibytes:.2f}",
        ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder of the data archives")
    parser.add_argument("--peers", type=Path, required=True, help="folder of the peer scripts")
    parser.add_argument("--peer-python", type=Path, required=True, help="Python with the peers' requirements")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "textfs-bench"))
    parser.add_argument("--only", default="", help="a regular expression for the names of the rows to run")
    arguments = parser.parse_args()
    work = arguments.work.absolute()

    def run(command: str, keep_cache: bool = False) -> Measure:
        program, *rest = command.split()
        for name in corpora.MAKERS.keys() & {word.partition("/")[0] for word in rest}:
            corpora.make(name, work)
        shutil.rmtree(work / "out", ignore_errors=True)  # so that nothing is resumed
        (work / "out").mkdir()
        if not keep_cache:
            shutil.rmtree(work / "cache", ignore_errors=True)
        if program == "textfs":
            return measure([str(Path(sys.executable).with_name("textfs")), *rest], work, 1800)
        script = [str(arguments.peer_python.absolute()), "-B", str(arguments.peers.absolute() / program)]
        result = measure([*script, *rest], work, 30 if program == "itemsets.py" else 600)
        return _one_clustering(result) if program == "cluster.py" else result

    def race(entry: Race) -> list[Measure]:
        runs: dict[str, list[Measure]] = {command: [] for command in (entry.ours, entry.theirs) if command}
        for _ in range(_RUNS):
            for command, done in runs.items():
                if sum(result.seconds for result in done) < _ENOUGH_SECONDS:
                    done.append(run(command, entry.rerun))
        return [_cell(done) for done in runs.values()]

    os.environ["XDG_CACHE_HOME"] = str(work / "cache")
    corpora.unpack(arguments.data, work)
    (work / "grid.toml").write_text(COMPARE_CONFIG)
    compileall.compile_dir(Path(__file__).parents[1] / "textfs_cli", quiet=1)  # as pip does on installing
    prepare = cache(run)
    print("| Work | textfs, s | MiB | Other, s | MiB | Times as fast | Memory ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for entry in RACES:
        if re.search(arguments.only, entry.name):
            if entry.before:
                prepare(entry.before)
            print(_row(entry.name, *race(entry)), flush=True)


if __name__ == "__main__":
    main()
