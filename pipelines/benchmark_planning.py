#!/usr/bin/env python3
"""Times PUCT, Gumbel search and the tree policy beside mctx, on CartPole and on one core.

Both sides play the same instances with the same 2x64 network, untrained and then trained, and with the same rule
for scaling Q. Times are of the play alone, without start-up, compiling or files.
Needs `pip install mctx protobuf zstandard`. Run this on an idle machine.
"""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from running import ROOT, use_one_core, use_tools

sys.path.insert(0, str(ROOT / "formats"))
use_tools()
use_one_core()  # before JAX counts its threads

import coppice_stream  # noqa: E402
import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import mctx  # noqa: E402

STEPS = {20: 8, 200: 2}  # of each episode, by budget; too few for any to end
BATCHES = [64, 256]  # mctx gets the better
REPEATS = 3  # the fastest counts
TRANSITIONS = 1_000_000
SEARCH_TARGET = 2
TREE_POLICY_TARGET = 1
GAMMA, REWARD_SCALE, GUMBEL_EXPLORATION = 0.99, 0.02, 30
INPUT_SCALE = jnp.array([1, 2, 10, 2])


class Speed(NamedTuple):
    rate: float  # transitions a second
    depth: float  # of the mean new node


def mean_depth(trees: list[list[int]]) -> float:
    total = 0
    for parents in trees:
        depths = [0]
        for parent in parents[1:]:
            depths.append(depths[parent] + 1)
        total += sum(depths)
    return total / sum(len(parents) - 1 for parents in trees)


def fastest(work: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(seconds() for _ in range(REPEATS))


def poles(count: int) -> Path:
    path = Path(f"poles{count}.pbz")
    subprocess.run(["gen-instances", "cartpole", "-q", "-n", str(count), "--seed", "2", "-o", path], check=True)
    return path


def coppice(model: str, budget: int, *options: str) -> Speed:
    play = ["expand-trees", "-q", "--model", model, "--budget", str(budget), "--steps", str(STEPS[budget]), *options]
    many = poles(TRANSITIONS // budget // STEPS[budget])
    rates = []
    for _ in range(REPEATS):
        episodes = subprocess.check_output([*play, "--no-trees", many])
        totals = json.loads(subprocess.check_output(["evaluate", "--format", "jsonl"], input=episodes))
        rates.append(totals["transitions"] / totals["seconds"])
    subprocess.run([*play, poles(64), "-o", "few.pbz"], check=True)
    trees = [list(tree.parent) for record in coppice_stream.read_records("few.pbz") for tree in record.episode.trees]
    return Speed(max(rates), mean_depth(trees))


def move(state: Any, action: Any) -> Any:
    _, velocity, angle, spin = state.T
    sine, cosine = jnp.sin(angle), jnp.cos(angle)
    thrust = (20.0 * action - 10 + 0.05 * spin**2 * sine) / 1.1
    turning = (9.8 * sine - cosine * thrust) / (0.5 * (4 / 3 - 0.1 * cosine**2 / 1.1))
    return state + 0.02 * jnp.stack([velocity, thrust - 0.05 * turning * cosine / 1.1, spin, turning], axis=1)


def scaled_among_siblings(tree: Any, node: Any) -> Any:
    """Coppice's rule for PUCT, in which an untried action takes its node's value."""
    value = tree.node_values[node]
    q = jnp.where(tree.children_visits[node] > 0, tree.qvalues(node), value)
    low, high = jnp.minimum(q.min(), value), jnp.maximum(q.max(), value)
    return (q - low) / jnp.maximum(high - low, 1e-6)


SEARCHES = {
    "alphazero": functools.partial(
        mctx.muzero_policy, qtransform=scaled_among_siblings, pb_c_init=1, dirichlet_fraction=0.0, temperature=0.0
    ),
    "gumbel": functools.partial(
        mctx.gumbel_muzero_policy,
        qtransform=functools.partial(mctx.qtransform_completed_by_mix_value, value_scale=1 / GUMBEL_EXPLORATION),
        gumbel_scale=0.0,
    ),
}


def peer(model: str, budget: int, planner: str, batch: int) -> Speed:
    weights = {name: jnp.array(values.tolist()) for name, values in coppice_stream.read_weights(model).items()}

    def network(state: Any) -> tuple[Any, Any]:
        def layer(name: str, x: Any) -> Any:
            return x @ weights[f"state.{name}.weight"] + weights[f"state.{name}.bias"]

        outputs = layer("output", jax.nn.relu(layer("second", jax.nn.relu(layer("first", state * INPUT_SCALE)))))
        return outputs[:, :2], outputs[:, 2]

    def expand(_parameters: None, _key: Any, action: Any, state: Any) -> tuple[Any, Any]:
        state = move(state, action)
        standing = (abs(state[:, 0]) <= 2.4) & (abs(state[:, 2]) <= jnp.radians(12))
        logits, value = network(state)
        reward = jnp.full_like(value, REWARD_SCALE)
        return mctx.RecurrentFnOutput(reward=reward, discount=GAMMA * standing, prior_logits=logits, value=value), state

    def decide(state: Any, key: Any) -> tuple[Any, Any]:
        logits, value = network(state)
        root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=state)
        found = SEARCHES[planner](None, key, root, expand, budget)
        return move(state, found.action), found.search_tree.parents

    texts = [record.instance.text for record in coppice_stream.read_records(poles(batch))]
    starts = jnp.array([json.loads(text)["start"] for text in texts])
    play = jax.jit(lambda state: jax.lax.scan(decide, state, jax.random.split(jax.random.key(0), STEPS[budget]))[1])
    parents = play(starts).reshape(-1, budget + 1).tolist()
    seconds = fastest(lambda: play(starts).block_until_ready())
    return Speed(batch * STEPS[budget] * budget / seconds, mean_depth(parents))


def report(name: str, budget: int, ours: Speed, theirs: Speed) -> float:
    ratio = ours.rate / theirs.rate
    figures = (f"{speed.rate / 1e6:8.3f} {speed.depth:6.1f}" for speed in (ours, theirs))
    print(f"{name:28} {budget:6} {' '.join(figures)} {ratio:6.1f}x", flush=True)
    return ratio


def compare() -> bool:
    def train(model: str, *command: str) -> str:
        last = f"{' '.join(command)} -q --hold-back 0 --checkpoint-every 1000 {poles(5000)} -o {model}.pbz"
        subprocess.run(last.split(), check=True)
        return f"{model}.pbz"

    print(f"{'search':28} {'budget':>6} {'M/s':>8} {'depth':>6} {'mctx M/s':>8} {'depth':>6} {'ratio':>7}")
    met = True
    puct = {}
    for name, epochs in [("untrained", "0"), ("trained", "20")]:
        model = train(name, "train-alphazero", "--epochs", epochs)
        for planner in SEARCHES:
            for budget in [20, 200]:
                theirs = max(peer(model, budget, planner, batch) for batch in BATCHES)
                ours = coppice(model, budget, "--planner", planner)
                met &= report(f"{planner}, {name}", budget, ours, theirs) >= SEARCH_TARGET
                if planner == "alphazero":
                    puct[budget] = theirs
    for expansion in ["paper", "learned"]:
        model = train(expansion, "train-ppo", "--epochs", "20", "--expansion", expansion)
        for budget in [20, 200]:
            ours = coppice(model, budget, "--largest-tree", "0")
            met &= report(f"tree policy, {expansion}", budget, ours, puct[budget]) >= TREE_POLICY_TARGET
    return met


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if not compare():
            sys.exit("a target was missed")


if __name__ == "__main__":
    main()
