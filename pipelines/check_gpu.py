#!/usr/bin/env python3
"""Checks every network, loss and trainer on a GPU against the CPU, and prints samples a second for both.

Needs a build made with COPPICE_TORCH=cuda. Run it on an idle machine.
"""

import argparse
import math
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from running import TOOLS, json_lines, shell, training_log, use_tools

# After a few updates, the devices' changes to the weights may differ by this share of their length.
TOLERANCE = 0.02
# Mixed precision may change a loss by this share, and rounding may break ties another way in this share of searches.
LOOSE_TOLERANCE = 0.1

INPUTS = {
    "trees.pbz": "gen-instances sokoban --size 8-10 --boxes 2-4 -n 2000 | expand-trees --planner astar",
    "poles.pbz": "gen-instances cartpole --noise 2 -n 2000",
    "levels.pbz": "gen-instances sokoban --size 7 --boxes 2 -n 2000",
    "few-levels.pbz": "gen-instances sokoban --size 8 --boxes 3 -n 64 --seed 2",
    "few-poles.pbz": "gen-instances cartpole --noise 2 -n 1024 --seed 2",
    "cities.pbz": "gen-instances tsp -n 2000",
}


class Case(NamedTuple):
    name: str
    command: str
    short: str  # options for an epoch of a few updates
    timed: str  # options for an epoch that is timed
    samples: int  # in that epoch


def guide(options: str, instances: int, updates: int = 50) -> Case:
    """A sample is an instance. Agreement is checked in float32."""
    command = f"train-heuristic trees.pbz {options} --batch {instances}"
    return Case(
        f"guide {options}", command, "--updates 5 --precision float32", f"--updates {updates}", updates * instances
    )


CASES = [
    *(
        guide(f"--net {net} {method}", 32 if net in ("incremental", "mlp") else 4)
        for net in ["incremental", "cnn", "coat", "mlp"]
        for method in ["--loss l2", "--loss lstar", "--method davi"]
    ),
    guide("--method bootstrap --round-instances 100", 32),
    guide("--net recurrent", 32),
    guide("--loss auc", 16),
    guide("--admissible", 8),
    guide("--channels 128", 512, 10),
    guide("--net coat --preset published", 4, 10),
    guide("--net mlp --embedding 1024 --channels 1024 --method davi", 32, 10),
    Case("tree policy, CartPole", "train-ppo poles.pbz", "--epoch-steps 500 --passes 2", "", 5000),
    Case("tree policy, Sokoban", "train-ppo levels.pbz", "--epoch-steps 500 --passes 1", "", 5000),
    Case("tree policy, TSP", "train-ppo cities.pbz", "--epoch-steps 500 --passes 1", "", 5000),
    Case("tree policy, dropout", "train-ppo poles.pbz --message-dropout 0.1", "--epoch-steps 500 --passes 2", "", 5000),
    Case("state policy", "train-ppo poles.pbz --policy state", "--epoch-steps 500 --passes 2", "", 5000),
    Case("AlphaZero", "train-alphazero poles.pbz", "--epoch-steps 500 --passes 2", "", 5000),
    Case("tree policy, 256 wide", "train-ppo poles.pbz --width 256 --batch 2500", "--epoch-steps 500", "", 5000),
]

# How to make a model, and how to use it. A sample is an expansion or a transition.
SEARCHES = {
    **{
        f"solve-awa, {net}": (
            f"train-heuristic trees.pbz --net {net} --preset published --epochs 1 --updates 10 --batch 4",
            "solve-awa --first --max-expansions 100 few-levels.pbz",
        )
        for net in ["cnn", "coat", "mlp"]
    },
    "expand-trees, gnn": ("train-ppo poles.pbz --width 512 --epochs 0", "expand-trees --steps 3 few-poles.pbz"),
    "expand-trees, gumbel": (
        "train-alphazero poles.pbz --planner gumbel --width 1024 --epochs 0",
        "expand-trees --steps 10 few-poles.pbz",
    ),
}


def train(command: str, device: str, output: str) -> Any:
    """The last checkpoint, without its optimiser."""
    shell(f"{command} -q --hold-back 0 --device {device} -o {output}")
    return json_lines(f"filter-stream --checkpoint last {output} | dump-stream")[-1]


def weights(checkpoint: dict[str, Any]) -> list[float]:
    return [value for tensor in checkpoint["weights"] for value in tensor["values"]]


def disagreement(case: Case, device: str) -> tuple[float, float | None]:
    """In the weights, the worse of two steps: from an untrained network, and onward from the GPU's checkpoint.
    And, for a guide, in the loss of the first step under mixed precision."""
    folder = tempfile.mkdtemp(dir=".")
    start = weights(train(f"{case.command} --epochs 0", "cpu", f"{folder}/0.pbz"))
    differences, mixed = [], None
    for step in range(2):
        command = f"{case.command} {case.short} -j 2 --epochs 1 --model {folder}/{step}.pbz"
        on_cpu = train(command, "cpu", f"{folder}/cpu.pbz")
        on_gpu = train(command, device, f"{folder}/{step + 1}.pbz")
        differences.append(math.dist(weights(on_cpu), weights(on_gpu)) / math.dist(weights(on_cpu), start))
        start = weights(on_gpu)
        if step == 0 and "--precision" in command:
            rounded = train(f"{command} --precision mixed", device, f"{folder}/mixed.pbz")
            mixed = abs(rounded["metrics"]["loss"] / on_cpu["metrics"]["loss"] - 1)
    return max(differences), mixed


def samples_a_second(case: Case, device: str) -> float:
    """Over the epochs after the first, which also pays for starting the device."""
    first, *rest = training_log(f"{case.command} {case.timed} --epochs 4 --device {device}")
    return case.samples * len(rest) / (rest[-1]["train_seconds"] - first["train_seconds"])


def search(command: str, device: str) -> tuple[list[str], float]:
    """The plans, and the samples a second with start-up counted."""
    start = time.perf_counter()
    shell(f"{command} -q --model model.pbz --device {device} -o found.pbz")
    seconds = time.perf_counter() - start
    rows = json_lines("evaluate --each --format jsonl found.pbz")
    return [row["plan"] for row in rows], sum(row.get("expansions", row.get("transitions")) for row in rows) / seconds


def show(name: str, difference: float, mixed: float | None, cpu: float, gpu: float) -> None:
    rounded = "" if mixed is None else f"{mixed:.1e}"
    print(f"{name:64}{difference:10.1e}{rounded:>10}{cpu:10.0f}{gpu:10.0f}{gpu / cpu:6.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--only", default="", help="the cases whose names hold this text")
    parser.add_argument("--tools", type=Path, default=TOOLS)
    options = parser.parse_args()
    use_tools(options.tools)

    agree = True
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, command in INPUTS.items():
            shell(f"{command} -q -o {name}")
        print(f"{'':64}{'difference':>10}{'if mixed':>10}{'CPU':>10}{'GPU':>10}  samples a second", flush=True)
        cases = [case for case in CASES if options.only in case.name]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            differences = list(pool.map(lambda case: disagreement(case, options.device), cases))
        for case, (difference, mixed) in zip(cases, differences, strict=True):
            agree &= difference <= TOLERANCE and (mixed or 0) <= LOOSE_TOLERANCE
            show(case.name, difference, mixed, *(samples_a_second(case, device) for device in ["cpu", options.device]))
        for name in [name for name in SEARCHES if options.only in name]:
            make, use = SEARCHES[name]
            shell(f"{make} -q --hold-back 0 --device {options.device} -o model.pbz")
            (wanted, cpu), (found, gpu) = (search(use, device) for device in ["cpu", options.device])
            difference = sum(a != b for a, b in zip(wanted, found, strict=True)) / len(wanted)
            agree &= difference <= LOOSE_TOLERANCE
            show(name, difference, None, cpu, gpu)
    if not agree:
        sys.exit("the devices disagree")


if __name__ == "__main__":
    main()
