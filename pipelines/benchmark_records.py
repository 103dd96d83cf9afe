#!/usr/bin/env python3
"""Times the tools that read and write records, on a tenth of a million and a million Boxoban-sized ones.

Run this on an idle machine. The inputs take some minutes to make, and are kept in runs/records.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from running import ROOT, json_lines, shell, use_tools

SIZES = [100_000, 1_000_000]
TARGET_RATE = 100_000  # records a second, for evaluate and import-instances
TARGET_GROWTH = 1.3  # of the time for a record, from the smaller size to the larger

AS_SLC = (
    """awk 'BEGIN {print "<SokobanLevels><LevelCollection>"} /#/ {rows = rows "      <L>" $0 "</L>\\n"}"""
    """ /^Title/ {print "    <Level Id=\\"" $2 "\\">\\n" rows "    </Level>"; rows = ""}"""
    """ END {print "</LevelCollection></SokobanLevels>"}'"""
)
INPUTS = {
    "{n}.pbz": "filter-stream --first {n} all.pbz",
    "{n}.sok": "dump-stream --format text {n}.pbz | sed '/^Solution/,+2d'",
    "{n}.slc": AS_SLC.replace("{", "{{").replace("}", "}}") + " {n}.sok",
    "{n}.jsonl": "import-instances {n}.sok | dump-stream",
}
# Each command, and whether the targets apply to it.
COMMANDS = {
    "import-instances {n}.sok": True,
    "import-instances {n}.slc": True,
    "import-instances {n}.jsonl": True,
    "evaluate {n}.pbz": True,
    "evaluate {n}.pbz -j 1": True,
    "evaluate {n}.pbz --report report.html": True,
    "evaluate {n}.pbz --group-by status": True,
    "evaluate {n}.pbz --each --format jsonl": True,
    "evaluate {n}.pbz --each --format csv": True,
    "dump-stream {n}.pbz --summary": False,
    "dump-stream {n}.pbz --format text": False,
    "dump-stream {n}.pbz": False,
}


def make(name: str, command: str) -> None:
    if not Path(name).exists():
        shell(f"{command} > partial && mv partial {name}")


def distinct_levels(count: int) -> Iterator[str]:
    """Generating is slow, so each level comes with every decoration of its corners, which play no part."""
    corners = list(itertools.product("#*-", repeat=4))
    command = f"gen-instances sokoban --size 10 --boxes 4 -n {count // len(corners) + 1} | dump-stream"
    levels = [row["text"] for row in json_lines(command)]
    for a, b, c, d in corners:
        yield from (f"{a}{text[1:9]}{b}{text[10:-11]}{c}{text[-10:-2]}{d}\n" for text in levels)


def measure(command: str) -> tuple[float, int]:
    """Seconds by the wall clock, and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command.split(), stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss >> 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command; the median counts")
    options = parser.parse_args()
    use_tools()
    (ROOT / "runs" / "records").mkdir(parents=True, exist_ok=True)
    os.chdir(ROOT / "runs" / "records")

    if not Path("all.pbz").exists():
        with open("all.sok", "w") as file:
            file.writelines(level + "\n" for level in distinct_levels(SIZES[-1]))
        make("all.pbz", "import-instances all.sok | solve-awa")
    for size in SIZES:
        for name, command in INPUTS.items():
            make(name.format(n=size), command.format(n=size))

    met = True
    print(f"{'records a second':44}{SIZES[0]:>11,}{SIZES[1]:>11,}{'peak MB':>9}")
    for command, has_targets in COMMANDS.items():
        runs = [[measure(command.format(n=size)) for _ in range(options.repeats)] for size in SIZES]
        small, large = (size / statistics.median(run[0] for run in of) for size, of in zip(SIZES, runs, strict=True))
        print(f"{command.format(n='N'):44}{small:11,.0f}{large:11,.0f}{runs[-1][0][1]:9}", flush=True)
        met &= not has_targets or (large >= TARGET_RATE and small / large <= TARGET_GROWTH)
    if not met:
        sys.exit("a target was missed")


if __name__ == "__main__":
    main()
