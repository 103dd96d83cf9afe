#!/usr/bin/env python3
"""Writes MCTS's episodes at budget 20, and at the least budget that matches the best of some other runs.

Budgets rise in steps of about 40%. A match is a mean return no more than 0.5% below the best run's.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

FIRST_BUDGET = 20
TOLERANCE = 0.005


def best_return(episodes: bytes) -> float:
    rows = subprocess.check_output(["evaluate", "--format", "jsonl"], input=episodes).splitlines()
    return max(float(json.loads(row)["mean_return"]) for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances")
    parser.add_argument("episodes", nargs="+", type=Path, help="the other runs, on those instances")
    parser.add_argument("--most", type=int, default=10240, help="the budget to give up at")
    parser.add_argument("--jobs", default="1")
    options = parser.parse_args()

    best = best_return(b"".join(path.read_bytes() for path in options.episodes))
    play = ["expand-trees", "-q", "-j", options.jobs, "--no-trees", options.instances]
    budget = FIRST_BUDGET
    step = 0
    while True:
        episodes = subprocess.check_output([*play, "--budget", str(budget)])
        matched = best_return(episodes) >= best - TOLERANCE * abs(best)
        last = matched or budget >= options.most
        if step == 0 or last:
            sys.stdout.buffer.write(episodes)
        if last:
            print(f"{options.instances}: {'a' if matched else 'still no'} match at budget {budget}", file=sys.stderr)
            return
        step += 1
        budget = min(round(FIRST_BUDGET * 2 ** (step / 2)), options.most)


if __name__ == "__main__":
    main()
