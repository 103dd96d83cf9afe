#!/usr/bin/env python3
"""Checks each trainer on a GPU against the CPU, and prints samples a second for both.

Needs a build made with COPPICE_TORCH=cuda. Run it on an idle machine.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

# After a few updates, the devices' changes to the weights may differ by this share of their length.
TOLERANCE = 0.02

INPUTS = {
    "trees.pbz": "gen-instances sokoban --size 8-10 --boxes 2-4 -n 2000 | expand-trees --planner astar",
    "poles.pbz": "gen-instances cartpole --noise 2 -n 2000",
    "levels.pbz": "gen-instances sokoban --size 7 --boxes 2 -n 2000",
    "cities.pbz": "gen-instances tsp -n 2000",
}


class Case(NamedTuple):
    name: str
    command: str
    short: str  # options for an epoch of a few updates
    timed: str  # options for an epoch that is timed
    samples: int  # in that epoch


HEURISTIC = "train-heuristic trees.pbz"
CASES = [
    Case("guide, defaults", HEURISTIC, "--updates 5", "--updates 200", 200 * 32),
    Case("guide, batch 512", f"{HEURISTIC} --batch 512", "--updates 5", "--updates 30", 30 * 512),
    Case(
        "guide, 128 channels, batch 512",
        f"{HEURISTIC} --channels 128 --batch 512",
        "--updates 5",
        "--updates 10",
        10 * 512,
    ),
    *(
        Case(f"guide, {options}", f"{HEURISTIC} {options}", "--updates 5", "--updates 50", 50 * instances)
        for options, instances in [
            ("--loss l2", 32),
            ("--net cnn", 4),
            ("--net coat", 4),
            ("--net coat --preset published", 4),
            ("--net mlp", 32),
            ("--method davi", 32),
        ]
    ),
    Case("tree policy, CartPole", "train-ppo poles.pbz", "--epoch-steps 500 --passes 2", "", 5000),
    Case("tree policy, Sokoban", "train-ppo levels.pbz", "--epoch-steps 500 --passes 1", "", 5000),
    Case("tree policy, TSP", "train-ppo cities.pbz", "--epoch-steps 500 --passes 1", "", 5000),
    Case("tree policy, dropout", "train-ppo poles.pbz --message-dropout 0.1", "--epoch-steps 500 --passes 2", "", 5000),
    Case("state policy", "train-ppo poles.pbz --policy state", "--epoch-steps 500 --passes 2", "", 5000),
    Case("AlphaZero", "train-alphazero poles.pbz", "--epoch-steps 500 --passes 2", "", 5000),
    Case(
        "tree policy, 256 wide, batch 2500",
        "train-ppo poles.pbz --width 256 --batch 2500",
        "--epoch-steps 500",
        "",
        5000,
    ),
]


def shell(command: str) -> bytes:
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, stdout=subprocess.PIPE).stdout


def train(command: str, device: str, output: str) -> list[dict[str, Any]]:
    shell(f"{command} -q --checkpoint-every 1 --hold-back 0 --device {device} -o {output}")
    return [json.loads(line) for line in shell(f"filter-stream --type checkpoint {output} | dump-stream").splitlines()]


def weights(checkpoint: dict[str, Any]) -> list[float]:
    return [value for tensor in checkpoint["weights"] for value in tensor["values"]]


def disagreement(case: Case, device: str) -> float:
    """The worse of two steps: from an untrained network, and onward from the GPU's checkpoint."""
    start = weights(train(f"{case.command} --epochs 0", "cpu", "start.pbz")[0])
    worst = 0.0
    for _ in range(2):
        command = f"{case.command} {case.short} --epochs 1 --model start.pbz"
        on_cpu = weights(train(command, "cpu", "cpu.pbz")[0])
        on_gpu = weights(train(command, device, "gpu.pbz")[0])
        worst = max(worst, math.dist(on_cpu, on_gpu) / math.dist(on_cpu, start))
        os.replace("gpu.pbz", "start.pbz")
        start = on_gpu
    return worst


def samples_a_second(case: Case, device: str) -> float:
    """Over the epochs after the first, which also pays for starting the device."""
    first, *rest = train(f"{case.command} {case.timed} --epochs 4", device, "timed.pbz")
    return float(case.samples * len(rest) / (rest[-1]["train_seconds"] - first["train_seconds"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--tools", type=Path, default=Path(__file__).resolve().parent.parent / "build" / "bin")
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.tools.resolve()}{os.pathsep}{os.environ['PATH']}"

    agree = True
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, command in INPUTS.items():
            shell(f"{command} -q -o {name}")
        print(f"{'':36}{'difference':>10}{'CPU':>10}{'GPU':>10}  samples a second", flush=True)
        for case in CASES:
            difference = disagreement(case, options.device)
            agree &= difference <= TOLERANCE
            cpu, gpu = (samples_a_second(case, device) for device in ["cpu", options.device])
            print(f"{case.name:36}{difference:10.1e}{cpu:10.0f}{gpu:10.0f}{gpu / cpu:6.1f}x", flush=True)
    if not agree:
        sys.exit("the devices disagree")


if __name__ == "__main__":
    main()
