#!/usr/bin/env python3
"""Runs Fast Downward on the first Sokoban levels of each stream of optimal solutions.

Every step and push costs 1, so its expansions are of single steps. Seconds include the translation from PDDL.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from running import TOOLS

FILES = ["domain.pddl", "problem.pddl"]
SEARCHES = {
    "A* with iPDB": [*FILES, "--search", "astar(ipdb(max_time=0.5))"],
    "LAMA, first plan": ["--alias", "lama-first", *FILES],
}
DOMAIN = """
(define (domain sokoban)
  (:predicates (player ?a) (box ?a) (free ?a) (beside ?a ?b) (line ?a ?b ?c))
  (:action walk :parameters (?a ?b)
    :precondition (and (player ?a) (beside ?a ?b) (free ?b))
    :effect (and (not (player ?a)) (player ?b)))
  (:action push :parameters (?a ?b ?c)
    :precondition (and (player ?a) (line ?a ?b ?c) (box ?b) (free ?c))
    :effect (and (not (player ?a)) (player ?b) (not (box ?b)) (free ?b) (box ?c) (not (free ?c)))))
"""


def problem(level: str) -> str:
    marks = {f"s{x}_{y}": mark for y, row in enumerate(level.splitlines()) for x, mark in enumerate(row) if mark != "#"}
    facts = []
    for square, mark in marks.items():
        facts.append(f"(box {square})" if mark in "$*" else f"(free {square})")
        if mark in "@+":
            facts.append(f"(player {square})")
        x, y = map(int, square[1:].split("_"))
        for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)]:
            ahead, beyond = f"s{x + dx}_{y + dy}", f"s{x + 2 * dx}_{y + 2 * dy}"
            if ahead in marks:
                facts.append(f"(beside {square} {ahead})")
                if beyond in marks:
                    facts.append(f"(line {square} {ahead} {beyond})")
    goals = " ".join(f"(box {square})" for square, mark in marks.items() if mark in ".*+")
    return f"""(define (problem level) (:domain sokoban) (:objects {" ".join(marks)})
                 (:init {" ".join(facts)}) (:goal (and {goals})))"""


def solve(planner: Path, search: list[str], level: str, seconds: int) -> tuple[int, int, float] | None:
    """The plan's length, the expansions and the seconds, or None without a plan."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in zip(FILES, [DOMAIN, problem(level)], strict=True):
            Path(folder, name).write_text(text)
        start = time.perf_counter()
        command = [sys.executable, str(planner), "--overall-time-limit", f"{seconds}s", *search]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    # The planner's codes from 20 to 24 are its limits.
    if 20 <= run.returncode <= 24:
        return None
    if run.returncode != 0:
        sys.exit(f"Fast Downward failed with code {run.returncode}:\n{run.stderr}")
    length, expansions = (int(re.findall(rf"{key} (\d+)", run.stdout)[-1]) for key in ["Plan length:", "Expanded"])
    return length, expansions, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("planner", type=Path, help="fast-downward.py")
    parser.add_argument("streams", type=Path, nargs="+")
    parser.add_argument("--levels", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=10)
    arguments = parser.parse_args()
    print("levels\tsearch\tsolved\tlength over the optimum\texpansions\tseconds\tseconds of solve-awa")
    for stream in arguments.streams:
        lines = subprocess.check_output([TOOLS / "dump-stream", stream]).splitlines()[: arguments.levels]
        optima = [json.loads(line) for line in lines]
        for name, search in SEARCHES.items():
            runs = [
                solve(arguments.planner.resolve(), search, s["instance"]["text"], arguments.seconds) for s in optima
            ]
            rows = [(*run, s["cost"], s["seconds"]) for run, s in zip(runs, optima, strict=True) if run]
            figures = ""
            if rows:
                length, expansions, seconds, optimum, own = map(statistics.fmean, zip(*rows, strict=True))
                figures = f"{length / optimum:.3f}\t{expansions:.0f}\t{seconds:.2f}\t{own:.4f}"
            print(f"{stream.name}\t{name}\t{len(rows)} of {len(runs)}\t{figures}", flush=True)


if __name__ == "__main__":
    main()
