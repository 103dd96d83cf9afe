#!/usr/bin/env python3
"""Times `import-instances | solve-awa` beside a peer on Sokoban levels with known optima, and tools' starts.

The peer is a program run as `PEER LEVELS WEIGHT` that prints each level's optimal cost on a line.
It is timed at each weight, and its best time counts. Run this on an idle machine.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from running import use_tools

PEER_WEIGHTS = ["1", "1.5", "2"]
# Each set of levels, and the least speed-up wanted on it.
TARGETS = {"boxoban/unfiltered-test": 2, "boxoban/hard-000": 2, "sokoban/generated-12x12-6boxes": 5}
THREADS_TARGET = 1.8
START_TARGET_MS = 20


class Timing(NamedTuple):
    cpu: float
    wall: float
    output: bytes


def timed(*command: str | Path) -> Timing:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True).stdout
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timing(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall, output)


def pipeline(levels: Path, threads: int) -> Timing:
    return timed("bash", "-o", "pipefail", "-c", f'import-instances -j 1 "$0" | solve-awa -j {threads}', levels)


def proven_costs(solutions: bytes) -> list[int | None]:
    rows = subprocess.check_output(["evaluate", "--each", "--format", "jsonl"], input=solutions).splitlines()
    return [row["cost"] if row["status"] == "optimal" else None for row in map(json.loads, rows)]


def compare(levels: Path, peer: Path, repeats: int, target: float) -> bool:
    optima = [int(line.split()[1]) for line in levels.with_suffix(".optimal.tsv").read_text().splitlines()[1:]]
    peer_runs = [timed(peer, levels, weight) for weight in PEER_WEIGHTS]
    if any(list(map(int, run.output.split())) != optima for run in peer_runs):
        sys.exit(f"{levels}: the peer's costs are not the known optima")
    runs = [pipeline(levels, threads) for _ in range(repeats) for threads in [1, 2]]
    one, two = runs[::2], runs[1::2]
    if any(proven_costs(run.output) != optima for run in runs):
        sys.exit(f"{levels}: not every level was proven optimal at its known cost")

    peer_cpu = min(run.cpu for run in peer_runs)
    cpu = statistics.median(run.cpu for run in one)
    scaling = statistics.median(run.wall for run in one) / statistics.median(run.wall for run in two)
    print(f"{levels.stem:24} {len(optima):7} {peer_cpu:7.2f} {cpu:10.3f} {peer_cpu / cpu:8.1f}x {scaling:11.2f}x")
    return peer_cpu / cpu >= target and scaling >= THREADS_TARGET


def starts() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        text, instance, solution = (Path(folder, name) for name in ["one.xsb", "instance.pbz", "solution.pbz"])
        text.write_text("#####\n#@$.#\n#####\n")
        instance.write_bytes(timed("import-instances", text).output)
        solution.write_bytes(timed("solve-awa", instance).output)
        arguments: dict[str, str | Path] = {"import-instances": text, "evaluate": solution}
        arguments |= dict.fromkeys(["solve-awa", "expand-trees", "dump-stream", "filter-stream"], instance)
        arguments["gen-instances"] = "cartpole"
        slowest = 0.0
        for tool, argument in arguments.items():
            milliseconds = 1000 * statistics.median(timed(tool, argument).wall for _ in range(51))
            print(f"{tool:24} {milliseconds:5.1f} ms from start to exit on a tiny input")
            slowest = max(slowest, milliseconds)
    return slowest < START_TARGET_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path)
    parser.add_argument("--data", type=Path, default=os.environ.get("COPPICE_DATA"), help="default: $COPPICE_DATA")
    parser.add_argument("--repeats", type=int, default=9, help="runs of Coppice; the median counts")
    options = parser.parse_args()
    if options.data is None:
        sys.exit("skipped: set COPPICE_DATA to the folder of public levels")
    use_tools()

    print(f"{'levels':24} {'optimal':>7} {'peer s':>7} {'Coppice s':>10} {'speed-up':>9} {'two threads':>12}")
    peer = options.peer.resolve()
    met = [compare(options.data / f"{name}.txt", peer, options.repeats, target) for name, target in TARGETS.items()]
    if not all([*met, starts()]):
        sys.exit("a target was missed")


if __name__ == "__main__":
    main()
