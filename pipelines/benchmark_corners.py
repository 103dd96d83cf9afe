#!/usr/bin/env python3
"""Looks for slow corners: each tool on each domain, with each planner, network and format, on one thread.

`records` runs each case on a count of records that takes about 0.15 s, and on ten times as many. It fails if
that takes over twelve times as long, or if a mapping stage takes more memory. `sizes` runs each on instances of
the usual size and of ten times as many squares, tiles, cities or steps. Times are CPU seconds.
"""

import argparse
import functools
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from running import shell, use_tools

# The usual size, and ten times that.
SIZES = {
    "sokoban": ("--size 10 --boxes 4", "--size 32 --boxes 40"),
    "maze": ("--size 41", "--size 129"),
    "tiles": ("--size 4", "--size 13x12"),
    "cube": ("--scramble 8", "--scramble 80"),
    "grid": ("--size 32", "--size 101"),
    "tsp": ("--size 20", "--size 200"),
    "cartpole": ("--max-steps 200", "--max-steps 2000"),
}
MLP_SIDES = {"sokoban": (8, 30), "maze": (39, 127), "tiles": (4, 13), "cube": (8, 8), "grid": (32, 101)}
POLICIES = {
    "gnn": "train-ppo",
    "gnn-paper": "train-ppo --expansion paper",
    "policy": "train-ppo --policy state",
    "alphazero": "train-alphazero",
    "gumbel": "train-alphazero --planner gumbel",
}
MAKERS = {
    "text": "dump-stream --format text",
    "solutions": "solve-awa --max-expansions 2000 --first",
    "episodes": "expand-trees --budget 4 --steps 10",
    "trees": "expand-trees --planner astar --detours 0 --extra-nodes 16",
    "sampled": "expand-trees --act sample --budget 4 --steps 10 --model gnn-{}.pbz",
}
FORMATS = {"sokoban": "sok", "grid": "jsonl", "cartpole": "jsonl"}
LEAST_SECONDS = 0.15
MOST_RECORDS = 2048  # before the factor of ten
SPARE_MEGABYTES = 6  # buffers of a fixed size, which a short run does not fill


class Case(NamedTuple):
    domain: str
    command: str
    reads: str = "instances"
    maps: bool = True


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cases() -> Iterator[Case]:
    for domain in SIZES:
        yield Case(domain, "gen-instances", "nothing")
        yield Case(domain, f"import-instances --format {FORMATS.get(domain, domain)}", "text", False)
        for planner in ["mcts", "random", *POLICIES]:
            chosen = f"--model {planner}-{domain}.pbz" if planner in POLICIES else f"--planner {planner}"
            yield Case(domain, f"expand-trees --steps 20 {chosen}")
        for trainer in ["train-ppo", "train-alphazero"]:
            yield Case(domain, f"{trainer} --epochs 1 --epoch-steps 200 --hold-back 2", maps=False)
        yield Case(domain, "filter-stream", "episodes")
        yield Case(domain, "evaluate", "episodes", False)
        for form in ["jsonl", "text", "dot"]:
            yield Case(domain, f"dump-stream --format {form}", "episodes")
        yield Case(domain, "dump-stream --format svg", "episodes", False)
        if domain == "cartpole":
            continue
        for algorithm in ["awa", "astar", "wastar", "ara", "rectangle", "beam"]:
            yield Case(domain, f"solve-awa --max-expansions {50 if domain == 'tsp' else 500} --algorithm {algorithm}")
        yield Case(domain, "evaluate", "solutions", False)
        yield Case(domain, "audit-heuristic --max-states 500" + " --bound tree" * (domain == "tsp"))
    for domain in MLP_SIDES:
        yield Case(domain, "expand-trees --planner astar --max-expansions 500")
        for net in ["incremental", "cnn", "coat", "mlp"] + ["recurrent"] * (domain in ("maze", "grid")):
            yield Case(domain, f"solve-awa --max-expansions 10 --model {net}-{domain}.pbz")
        for method in ["davi", "bootstrap --round-instances 8 --max-expansions 100"]:
            yield Case(domain, f"train-heuristic --epochs 1 --updates 2 --hold-back 0 --method {method}", maps=False)
    for domain in ["sokoban", "tsp"]:
        yield Case(domain, f"solve-awa --max-expansions 50 --bound admissible-{domain}.pbz")
        yield Case(domain, "train-heuristic --epochs 1 --updates 2 --hold-back 0 --admissible", maps=False)
    for loss in ["l2", "lstar", "auc"]:
        yield Case("maze", f"train-heuristic --epochs 1 --updates 2 --hold-back 0 --loss {loss}", "trees", False)
    for options in ["--each", "--each --format csv", "--each --format jsonl", "--plot plot.svg", "--report page.html"]:
        yield Case("maze", f"evaluate {options}", "solutions", False)
    yield Case("maze", "dump-stream --format dot", "trees")
    yield Case("maze", "dump-stream --summary", "solutions", False)
    yield Case("cartpole", "train-ppo --model gnn-cartpole.pbz", "sampled", False)
    yield Case("cartpole", "check-domain")


@functools.cache
def make_models(command: str, domain: str, size: int) -> None:
    """Untrained, which costs a search or a planner what a trained one does for each node."""
    for name in re.findall(rf"(\S+)-{domain}\.pbz", command):
        trainer = "train-heuristic " + ("--admissible" if name == "admissible" else f"--net {name}")
        trainer = POLICIES.get(name, trainer)
        instances = f"gen-instances {domain} {SIZES[domain][0]} -n 1"
        if name == "mlp":
            trainer += f" --side {MLP_SIDES[domain][size]}"
        shell(f"{instances} | {trainer} -q --epochs 0 -o {name}-{domain}.pbz")


@functools.cache
def input_of(domain: str, size: int, kind: str, count: int) -> str:
    path = f"{domain}-{size}-{count}.{kind}"
    if kind == "instances":
        shell(f"gen-instances {domain} {SIZES[domain][size]} -n {count} --seed 9 -q -o {path}")
    else:
        make_models(MAKERS[kind].format(domain), domain, size)
        shell(f"{MAKERS[kind].format(domain)} -q {input_of(domain, size, 'instances', count)} -o {path}")
    return path


def cost_of(case: Case, size: int, count: int) -> Cost | None:
    """Nothing if the tool refuses."""
    make_models(case.command, case.domain, size)
    if case.reads == "nothing":
        arguments = f"{case.domain} {SIZES[case.domain][size]} -n {count} --seed 9"
    else:
        arguments = input_of(case.domain, size, case.reads, count)
    threads = "" if case.command.startswith("filter-stream") else "-j 1"
    line = f"time -f %M -o peak timeout 120 {case.command} {arguments} -q {threads} -o /dev/null"
    _, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, "time", shlex.split(line)), 0)
    if status != 0:
        return None
    return Cost(usage.ru_utime + usage.ru_stime, int(Path("peak").read_text()) / 1024)


def by_records(case: Case) -> bool:
    most = MOST_RECORDS // 4 if "svg" in case.command or case.domain == "sokoban" else MOST_RECORDS
    count = 32 if "--model" in case.command and case.command.startswith("expand-trees") else 8
    if case.command.startswith("train"):
        count = most
    while (small := cost_of(case, 0, count)) and small.seconds < LEAST_SECONDS and count < most:
        count *= 4
    large = cost_of(case, 0, 10 * count)
    if not small or not large:
        sys.exit(f"{case} failed")
    slow = large.seconds > 12 * small.seconds
    grew = case.maps and large.megabytes > small.megabytes + SPARE_MEGABYTES
    print(
        f"{case.domain:9}{case.reads:10}{count:5}{small.seconds:7.2f} s{large.seconds / small.seconds:6.1f}x"
        f"{small.megabytes:6.0f}{large.megabytes:6.0f} MB  {case.command}{'  SLOW' * slow}{'  GREW' * grew}",
        flush=True,
    )
    return not (slow or grew)


def by_size(case: Case) -> bool:
    costs = [cost_of(case, size, 8) for size in (0, 1)]
    cells = "".join(f"{cost.seconds:8.3f} s{cost.megabytes:6.0f} MB" if cost else f"{'refused':>19}" for cost in costs)
    print(f"{case.domain:9}{case.reads:10}{cells}  {case.command}", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["records", "sizes"])
    parser.add_argument("only", nargs="?", default="", help="a pattern that 'DOMAIN COMMAND' must have")
    arguments = parser.parse_args()
    use_tools()
    measure = by_records if arguments.part == "records" else by_size
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        met = [measure(case) for case in cases() if re.search(arguments.only, f"{case.domain} {case.command}")]
    print(f"{len(met)} cases, of which {met.count(False)} miss")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
