#!/usr/bin/env python3
"""Times classical search in every domain, on one core. Run it on an idle machine.

Needs the public files in the folder that COPPICE_DATA names. Name some parts to run only those.
"""

import argparse
import json
import os
import random
import shlex
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from running import json_lines, shell, use_one_core, use_tools

DATA = Path(os.environ.get("COPPICE_DATA", "")).resolve()
SMALL_KORF = [12, 79, 55, 42, 73, 94, 85, 48, 31, 19]
LARGE_KORF = [2, 5, 6]
TILE_RUNS = 5  # of each side; the median counts
Row = dict[str, Any]


def data(name: str) -> str:
    return shlex.quote(str(DATA / name))


def solve(source: str, options: str, checks: str = "") -> tuple[list[Row], float, int]:
    """The rows, the seconds of the whole process, and its peak bytes."""
    shell(f"{source} > in.pbz")
    start = time.perf_counter()
    shell(f"/usr/bin/time -f %M -o peak solve-awa -q -j 1 {options} in.pbz > out.pbz")
    seconds = time.perf_counter() - start
    rows = json_lines(f"evaluate --each --format jsonl {checks} out.pbz")
    return rows, seconds, 1024 * int(Path("peak").read_text())


def total(rows: list[Row], key: str) -> float:
    return float(sum(row[key] for row in rows))


def count(rows: list[Row], *statuses: str) -> str:
    return f"{sum(row['status'] in statuses for row in rows)} of {len(rows)}"


def compare(name: str, rows: list[Row], peer: tuple[float, float] | None) -> None:
    ours = total(rows, "expansions") / total(rows, "seconds")
    line = f"{name}: {ours / 1e6:.1f}M expansions a second, {total(rows, 'seconds'):.3f} s"
    if peer:
        line += f"; peer {peer[0] / peer[1] / 1e6:.1f}M, {peer[1]:.3f} s; {ours * peer[1] / peer[0]:.2f}x"
    print(line, flush=True)


def tiles(options: argparse.Namespace) -> None:
    lines = (DATA / "tiles/korf100.tiles").read_text().splitlines()
    for numbers in [SMALL_KORF, LARGE_KORF]:
        rows, peer = [], [0.0, 0.0]
        for number in numbers:
            source = f"echo {lines[number - 1]} | import-instances --format tiles --goal blank-first"
            runs = [solve(source, "--algorithm astar --bound manhattan") for _ in range(TILE_RUNS)]
            (row,), _, peak = sorted(runs, key=lambda run: run[0][0]["seconds"])[TILE_RUNS // 2]
            rows.append(row)
            if numbers is LARGE_KORF:
                print(f"Korf {number}: {peak / row['generated']:.1f} bytes for each of {row['generated']} nodes")
            if options.tiles_peer:
                command = f"{options.tiles_peer} {2 * row['expansions']}"
                words = [shell(command, lines[number - 1]).split() for _ in range(TILE_RUNS)]
                peer = [peer[0] + float(words[0][0]), peer[1] + statistics.median(float(run[2]) for run in words)]
        compare(f"A*, Manhattan, Korf {numbers}", rows, (peer[0], peer[1]) if options.tiles_peer else None)
    source = f"import-instances --goal blank-first {data('tiles/korf100.tiles')}"
    solve(f"{source} | filter-stream --first 1", "--first")  # so that the tables are cached
    rows, seconds, _ = solve(source, "", f"--optimal {data('tiles/korf100.optimal.tsv')}")
    print(f"Korf's 100, defaults: {count(rows, 'optimal')} proven, {seconds / len(rows):.3f} s each")


def grids(options: argparse.Namespace) -> None:
    for path in sorted(DATA.glob("movingai/*512*.scen")) + sorted(DATA.glob("movingai/8room*.scen")):
        queries = [line.split() for line in random.Random(0).sample(path.read_text().splitlines()[1:], 100)]
        name = Path(queries[0][1]).name
        Path(name).write_bytes((path.parent / name).read_bytes())
        text = "version 1\n" + "".join("\t".join([words[0], name, *words[2:]]) + "\n" for words in queries)
        Path("some.scen").write_text(text)
        rows, _, _ = solve("import-instances some.scen", "--algorithm astar")
        peer = None
        if options.grid_peer:
            runs = [line.split() for line in shell(f"{options.grid_peer} astar", text).splitlines()]
            runs = [words for words in runs if words[:1] == ["#altrow"]]
            peer = sum(float(words[11]) for words in runs), sum(float(words[15]) for words in runs)
        compare(f"A*, 100 queries on {name}", rows, peer)


def scenarios(_options: argparse.Namespace) -> None:
    for path in sorted(DATA.glob("movingai/*.scen")):
        rows, seconds, _ = solve(f"import-instances {shlex.quote(str(path))}", "")
        stated = [float(line.split()[-1]) for line in path.read_text().splitlines()[1:]]
        agree = sum(abs(row["cost"] - cost) <= 1e-5 * cost for row, cost in zip(rows, stated, strict=True))
        print(f"{path.name}, defaults: {count(rows, 'optimal')} proven, {agree} as stated, {seconds:.2f} s")


def tsp(_options: argparse.Namespace) -> None:
    source = f"import-instances {data('tsplib')}/*.tsp"
    for row in solve(source, "--instance-time 10s", f"--optimal {data('tsplib/optimal.tsv')}")[0]:
        gaps = f"{row['cost'] / row['optimum'] - 1:.2%} over, {1 - row['lower_bound'] / row['cost']:.2%} unproven"
        print(f"{row['name']}: {row['status']}, {gaps}, {row['seconds']:.3f} s")


def first_plans(names: list[str], seconds: int) -> None:
    for name in names:
        # A gap of 1 stops at the first plan.
        rows, _, _ = solve(f"import-instances {data('sokoban/' + name)}", f"--gap 1 --instance-time {seconds}")
        slowest = max(row["seconds"] for row in rows if row["cost"] is not None)
        print(f"{name}: a plan for {count(rows, 'solved', 'optimal')} in {seconds} s, the slowest in {slowest:.2f} s")


def sokoban(_options: argparse.Namespace) -> None:
    first_plans(["microban_155.xsb", "generated-20x20-10boxes.txt"], 10)


def hard_sokoban(_options: argparse.Namespace) -> None:
    first_plans(["Microban_III.slc", "dh5.sok"], 60)


def mazes_and_cubes(_options: argparse.Namespace) -> None:
    for source in ["maze --size 1001 -n 20", "cube --scramble 13 -n 20"]:
        compare(f"A*, {source}", solve(f"gen-instances {source}", "--algorithm astar")[0], None)


def limits(_options: argparse.Namespace) -> None:
    for source in ["sokoban --size 30 --boxes 30", "tsp --size 400", "tiles --size 5", "cube --scramble random"]:
        (timed,), _, _ = solve(f"gen-instances {source} -n 1", "--instance-time 3s")
        line = f"{source}: {timed['seconds']:.3f} s of 3, {timed['status']}"
        if not source.startswith("tsp"):  # which takes hours to fill that
            (row,), _, peak = solve(f"gen-instances {source} -n 1", "--memory-limit 400M")
            line += f"; {peak / 2**20:.0f} MiB of 400, {row['status']}"
        print(line, flush=True)
    source = "gen-instances sokoban --size 17 --boxes 9 -n 100"
    rows, _, peak = solve(source, "--weight 5 --gap 1 --instance-time 3s")
    slowest = max(row["seconds"] for row in rows)
    print(f"17x17, 9 boxes, weight 5: {count(rows, 'solved', 'optimal')}, at most {slowest:.2f} s, {peak >> 20} MiB")


def algorithms(_options: argparse.Namespace) -> None:
    """The primal integral, on generated instances."""
    weights = [f"--weight {weight}" for weight in [1.3, 2, 5]]
    rivals = ["--algorithm astar", *weights, "--algorithm ara", "--algorithm rectangle"]
    rivals += ["--algorithm rectangle --aspect 100", "--algorithm beam --width 100"]
    print("instances", "horizon", *rivals, sep="\t")
    for source, horizon in [
        ("sokoban --size 10 --boxes 4 -n 300", "5ms"),
        ("sokoban --size 17 --boxes 9 -n 20", "200ms"),
        ("maze --size 201 -n 100", "5ms"),
        ("grid --size 256 -n 100", "5ms"),
        ("tiles --size 4 -n 40", "50ms"),
        ("tiles --size 5 -n 20", "200ms"),
        ("cube --scramble 12 -n 20", "200ms"),
        ("tsp --size 70 -n 10", "200ms"),
    ]:
        shell(f"gen-instances {source} --seed 7 > in.pbz; rm -f all.pbz")
        for rival in rivals:
            shell(f"solve-awa -q -j 1 {rival} --instance-time {horizon} in.pbz >> all.pbz")
        table = shell(f"evaluate --format jsonl --horizon {horizon} all.pbz")
        means = [f"{json.loads(line)['primal_integral']:.4f}" for line in table.splitlines()[: len(rivals)]]
        print(source, horizon, *means, sep="\t", flush=True)


def main() -> None:
    every = [tiles, grids, scenarios, tsp, sokoban, hard_sokoban, mazes_and_cubes, limits, algorithms]
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument(
        "--tiles-peer",
        help="a command that reads a 15-puzzle, is given a size for its table, and prints expansions, nodes, seconds",
    )
    parser.add_argument("--grid-peer", help="scenario_solver of eaburns/search")
    options = parser.parse_args()
    if not (DATA / "tiles").is_dir() or not set(options.parts) <= set(parts):
        parser.error(f"set COPPICE_DATA, and choose among {', '.join(parts)}")
    use_one_core()
    use_tools()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.parts or parts:
            parts[name](options)


if __name__ == "__main__":
    main()
