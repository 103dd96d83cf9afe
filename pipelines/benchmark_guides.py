#!/usr/bin/env python3
"""Times search and DAVI on 10x10 Sokoban beside DeepCubeA, with the same network, on one core.

Needs a checkout of DeepCubeA, and `pip install torch numpy matplotlib`. Both sides branch on single steps in search
and use batches of 1,000. DeepCubeA runs without batch normalisation and without its worker processes, which only
makes it faster. The ceiling is the faster of NumPy and PyTorch on one large product. Run this on an idle machine.
"""

import argparse
import importlib
import itertools
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from running import json_lines, shell, use_one_core, use_tools

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy
import torch

BATCH = 1000
SIDE = 10
INPUTS = 4 * SIDE * SIDE


class Network(NamedTuple):
    name: str
    first: int
    width: int
    blocks: int
    expansions: int  # of each timed search
    updates: int

    def flops(self) -> int:
        return 2 * (INPUTS * self.first + self.first * self.width + 2 * self.blocks * self.width**2)

    def options(self) -> str:
        return f"--net mlp --side {SIDE} --embedding {self.first} --channels {self.width} --blocks {self.blocks}"


NETWORKS = [Network("published", 5008, 1008, 4, 4000, 5), Network("16 wide", 16, 16, 1, 20_000, 20)]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ceiling() -> float:
    a, b = torch.rand(BATCH, 5008), torch.rand(5008, 1008)
    products = [lambda: a @ b, lambda: a.numpy() @ b.numpy()]
    return 2 * BATCH * 5008 * 1008 / min(seconds_of(product) for product in products * 5)


def coppice(network: Network) -> dict[str, float]:
    train = f"train-heuristic -q --method davi {network.options()} --hold-back 0 --batch 4 --states {BATCH // 4}"
    log = json_lines(f"{train} --epochs 1 --updates {network.updates} levels.pbz | dump-stream")[-1]
    searches = json_lines(
        f"""{train} --epochs 0 levels.pbz | solve-awa --model - --device cpu --successors steps --bound matching \
              --algorithm astar --batch {BATCH} --max-expansions {network.expansions} hard.pbz |
              evaluate --each --format jsonl"""
    )
    seconds = sum(row["seconds"] for row in searches)
    states = BATCH * network.updates / log["train_seconds"]
    return {
        "expansions": sum(row["expansions"] for row in searches) / seconds,
        "evaluations": sum(row["generated"] for row in searches) / seconds,
        "states": states,
        "passes": states * (3 + log["metrics"]["successors"]),  # a backward pass is two forward ones
    }


def deepcubea(network: Network) -> dict[str, float]:
    numpy.int, numpy.float = int, float  # which it still uses
    sokoban, astar, updater, models, nets = map(
        importlib.import_module,
        [
            "environments.sokoban",
            "search_methods.astar",
            "updaters.updater",
            "utils.pytorch_models",
            "utils.nnet_utils",
        ],
    )

    def state_of(row: Any) -> Any:
        marks = numpy.array([list(line) for line in row["text"].splitlines()])
        player, boxes, walls, goals = (numpy.isin(marks, list(kind)) for kind in ["@+", "$*", "#", ".*+"])
        return sokoban.SokobanState(numpy.argwhere(player)[0], boxes, walls, goals)

    # Its constructor only loads its own training levels.
    env = sokoban.Sokoban.__new__(sokoban.Sokoban)
    sokoban.Environment.__init__(env)
    env.dim, env.num_moves, env.states_train = SIDE, 4, [state_of(row) for row in json_lines("dump-stream levels.pbz")]
    device = torch.device("cpu")
    net = models.ResnetModel(INPUTS, 0, network.first, network.width, network.blocks, 1, False)
    heuristic = torch.no_grad()(nets.get_heuristic_fn(net, device, env, clip_zero=True))

    seconds, expansions = 0.0, 0
    for row in json_lines("dump-stream hard.pbz"):
        search = astar.AStar([state_of(row)], env, heuristic, [1.0])
        popped, start = search.instances[0].popped_nodes, time.perf_counter()
        while len(popped) < network.expansions and search.instances[0].open_set and not search.has_found_goal()[0]:
            search.step(heuristic, BATCH)
        seconds, expansions = seconds + time.perf_counter() - start, expansions + len(popped)

    def davi() -> None:
        states, _ = env.generate_states(BATCH * network.updates, (0, 30))
        parts = [updater.gbfs_update(states[i : i + BATCH], env, 1, heuristic, 0) for i in range(0, len(states), BATCH)]
        inputs = env.state_to_nnet_input(list(itertools.chain.from_iterable(part[0] for part in parts)))
        targets = numpy.concatenate([part[1] for part in parts])[:, None]
        nets.train_nnet(net, inputs, targets, device, BATCH, network.updates, 0, 1e-3, 1, display=False)

    forward_rows: list[int] = []
    net.register_forward_hook(lambda _net, _inputs, outputs: forward_rows.append(len(outputs)))
    torch.optim.Adam(net.parameters())  # its first use imports much of PyTorch
    rate = BATCH * network.updates / seconds_of(davi)
    return {
        "expansions": expansions / seconds,
        "evaluations": 4 * expansions / seconds,
        "states": rate,
        "passes": rate * (2 + sum(forward_rows) / (BATCH * network.updates)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deepcubea", type=Path, help="the checkout")
    sys.path.insert(0, str(parser.parse_args().deepcubea.resolve()))
    use_one_core()
    use_tools()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shell(f"gen-instances sokoban -q --size {SIDE} --boxes 4 -n 500 -o levels.pbz")
        shell(f"gen-instances sokoban -q --size {SIDE} --boxes 8 -n 2 --seed 1 -o hard.pbz")
        most = ceiling()
        print(f"ceiling: {most / 1e9:.0f} GFLOP/s\nnetwork\ta second\tDeepCubeA\tCoppice\tratio\tshares of the ceiling")
        for network in NETWORKS:
            theirs, ours = deepcubea(network), coppice(network)
            for key, work in [("expansions", "evaluations"), ("evaluations", "evaluations"), ("states", "passes")]:
                shares = ", ".join(f"{side[work] * network.flops() / most:.0%}" for side in [theirs, ours])
                rates = f"{theirs[key]:.0f}\t{ours[key]:.0f}\t{ours[key] / theirs[key]:.1f}x"
                print(f"{network.name}\t{key}\t{rates}\t{shares}")


if __name__ == "__main__":
    main()
