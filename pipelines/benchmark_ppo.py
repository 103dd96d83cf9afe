#!/usr/bin/env python3
"""Times model-free PPO to a greedy return of 475 on 500-step CartPole, on one core, beside its peers.

The figure is the median over seeds of the training time, without start-up and without the 50 test episodes after
each update. Stable-Baselines3 is built in, and needs `pip install stable-baselines3`. Any other peer is a program,
run as `PEER SEED...`, that prints each seed's seconds on a line. Run this on an idle machine.
"""

import argparse
import math
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from running import json_lines, use_one_core, use_tools

GOAL = 475
TEST_EPISODES = 50
TARGET = 2
SETTINGS = {
    "defaults": "--epochs 15",
    "small epochs": "--epochs 12 --epoch-steps 500 --batch 250 --passes 2 --learning-rate 0.005 --gamma 0.95",
}


def coppice(options: str, seed: int) -> float:
    poles = "gen-instances cartpole -q --max-steps 500"
    with tempfile.TemporaryDirectory() as folder:
        script = f"""
            {poles} -n {TEST_EPISODES} --seed 2 -o test.pbz
            {poles} -n 5000 --seed 1 -o train.pbz
            train-ppo -q --policy state --hold-back 0 --checkpoint-every 1 --seed {seed} {options} train.pbz -o m.pbz
            expand-trees -q --model m.pbz --each-checkpoint --no-trees test.pbz |
              evaluate --group-by epoch,train_seconds --format jsonl"""
        rows = json_lines(f"cd {shlex.quote(folder)}{script}")
    return min((row["train_seconds"] for row in rows if row["mean_return"] >= GOAL), default=math.inf)


def reaches_goal(model: PPO) -> bool:
    poles = gymnasium.make_vec("CartPole-v1", TEST_EPISODES)
    seen, _ = poles.reset(seed=2)
    standing = numpy.ones(TEST_EPISODES, bool)
    lost = 0
    for _ in range(499):
        seen, _, fell, _, _ = poles.step(model.predict(seen, deterministic=True)[0])
        standing &= ~fell
        lost += TEST_EPISODES - standing.sum()
        if 500 - lost / TEST_EPISODES < GOAL:
            return False
    return True


def stable_baselines(seed: int) -> float:
    """With the settings that RL Baselines3 Zoo tuned for this task."""
    torch.set_num_threads(1)
    settings = {"n_steps": 32, "batch_size": 256, "gae_lambda": 0.8, "gamma": 0.98, "n_epochs": 20}
    model = PPO("MlpPolicy", make_vec_env("CartPole-v1", 8), learning_rate=1e-3, seed=seed, device="cpu", **settings)
    seconds = 0.0
    for _ in range(400):
        start = time.perf_counter()
        model.learn(256, reset_num_timesteps=False)
        seconds += time.perf_counter() - start
        if reaches_goal(model):
            return seconds
    return math.inf


def report(name: str, seconds: list[float]) -> float:
    low, median, high = statistics.quantiles(seconds, method="inclusive")
    print(f"{name:28} {median:8.3f} {low:8.3f} {high:8.3f}", flush=True)
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=11, help="how many, from 1001")
    options = parser.parse_args()
    use_tools()
    use_one_core()
    seeds = range(1001, 1001 + options.seeds)

    print(f"{'seconds':28} {'median':>8} {'quartiles':>17}")
    ours = [report(f"Coppice, {name}", [coppice(given, seed) for seed in seeds]) for name, given in SETTINGS.items()]
    theirs = [report("Stable-Baselines3", [stable_baselines(seed) for seed in seeds])]
    for peer in options.peers:
        lines = subprocess.check_output([peer.resolve(), *map(str, seeds)]).split()
        theirs.append(report(peer.name, list(map(float, lines))))
    print("Against the fastest peer:", ", ".join(f"{min(theirs) / median:.1f}x" for median in ours))
    if min(theirs) / min(ours) < TARGET:
        sys.exit("the target was missed")


if __name__ == "__main__":
    main()
