#!/usr/bin/env python3
"""Times the training of CoAt and DAVI beside the same networks in a plain PyTorch loop, in states a second.

Needs a build made with COPPICE_TORCH=cuda, and the Python of that build's wheel. The loop has PyTorch's default
precision and no compilation. Its batch is random and waits on the device, so it pays nothing for data, where Coppice
draws or scrambles every state. Both have the published sizes, on the 8x8 inside of a 10x10 level.
"""

import argparse
import copy
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn.functional import mse_loss, relu

from running import TOOLS, shell, training_log, use_tools

SIDE = 8
PLANES = 4  # floor, goal, player and box
CODE = 8
STATES = 32  # from each instance
Step = Callable[[], Any]


def coat(states: int, device: str) -> tuple[Any, Step]:
    inputs = PLANES + CODE
    layers = nn.ModuleList(nn.Conv2d(inputs + (64 if i else 0), 64, 3, padding=1) for i in range(7))
    blocks = nn.ModuleList(nn.Conv2d(inputs + 64, 3 * 64, 3, padding=1) for _ in range(4))
    head = nn.Sequential(nn.Linear(3 * 64, 256), nn.ReLU(), nn.Linear(256, 1))
    boards, targets = torch.rand(states, inputs, SIDE, SIDE, device=device), torch.rand(states, 1, device=device)

    def loss() -> Any:
        x = relu(layers[0](boards))
        for layer in layers[1:]:
            x = relu(layer(torch.cat([x, boards], 1)))
        for block in blocks:
            triples = block(torch.cat([x, boards], 1)).view(states, 3, 2, 32, -1).transpose(3, 4).contiguous()
            attended = nn.functional.scaled_dot_product_attention(*triples.unbind(1))
            x = relu(x + attended.transpose(2, 3).reshape(x.shape))
        sums = [(x * boards[:, kind : kind + 1]).sum((2, 3)) for kind in (2, 3)]
        return mse_loss(head(torch.cat([x.mean((2, 3)), *sums], 1)), targets)

    return nn.ModuleList([layers, blocks, head]).to(device), loss


def davi(states: int, successors: float, device: str) -> tuple[Any, Step]:
    inputs = PLANES * SIDE * SIDE
    blocks = [nn.Sequential(nn.Linear(1008, 1008), nn.ReLU(), nn.Linear(1008, 1008)) for _ in range(4)]
    stem = nn.Sequential(nn.Linear(inputs, 5008), nn.ReLU(), nn.Linear(5008, 1008), nn.ReLU())
    net = nn.ModuleList([stem, *blocks, nn.Linear(1008, 1)]).to(device)
    target = copy.deepcopy(net)
    boards = torch.rand(states, inputs, device=device)
    children = torch.rand(round(states * successors), inputs, device=device)
    parents = torch.arange(len(children), device=device) % states

    def value(layers: Any, x: Any) -> Any:
        x = layers[0](x)
        for block in layers[1:-1]:
            x = relu(x + block(x))
        return layers[-1](x).squeeze(1)

    def loss() -> Any:
        with torch.no_grad():
            costs = 1 + relu(value(target, children))
            least = costs.new_zeros(states).scatter_reduce(0, parents, costs, "amin", include_self=False)
        return mse_loss(value(net, boards), least)

    return net, loss


def updates_a_second(net: Any, loss: Step, updates: int) -> float:
    optimiser = torch.optim.AdamW(net.parameters(), lr=1e-4)
    for _ in range(2):  # the first round starts the device
        start = time.perf_counter()
        for _ in range(updates):
            optimiser.zero_grad()
            value = loss()
            value.backward()
            nn.utils.clip_grad_norm_(net.parameters(), 1)
            optimiser.step()
        value.item()
    return updates / (time.perf_counter() - start)


def coppice(options: str, states: int, updates: int, device: str) -> tuple[float, dict[str, float]]:
    """The second epoch's updates a second, and its figures."""
    first, second = training_log(
        f"train-heuristic {options} --preset published --batch {states // STATES} --states {STATES} --epochs 2"
        f" --updates {updates} --device {device}"
    )
    return updates / (second["train_seconds"] - first["train_seconds"]), second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--states", type=int, nargs="+", default=[256, 1024, 8192], help="in a batch")
    parser.add_argument("--updates", type=int, default=200)
    parser.add_argument("--tools", type=Path, default=TOOLS)
    options = parser.parse_args()
    use_tools(options.tools)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shell("gen-instances sokoban --size 10 --boxes 4 -n 1000 | expand-trees --planner astar -o trees.pbz")
        print("network\tbatch\tPyTorch\tCoppice\tratio")
        for states in options.states:
            for name, own in [("CoAt", "--net coat --loss l2"), ("DAVI", f"--net mlp --side {SIDE} --method davi")]:
                ours, figures = coppice(f"{own} trees.pbz", states, options.updates, options.device)
                net, loss = (
                    coat(states, options.device)
                    if name == "CoAt"
                    else davi(states, figures["successors"], options.device)
                )
                theirs = updates_a_second(net, loss, options.updates)
                print(f"{name}\t{states}\t{theirs * states:.0f}\t{ours * states:.0f}\t{ours / theirs:.1f}x", flush=True)


if __name__ == "__main__":
    main()
