"""Each kind of plot has its axes and its legend, and draws the right numbers."""

import re
import statistics
from xml.etree import ElementTree

import pytest


@pytest.fixture
def runs(sh):
    sh("solve-awa --max-expansions 6 --label short levels.pbz -o short.pbz")
    sh("for b in 0 5 20; do expand-trees --no-trees --budget $b poles.pbz; done > budgets.pbz")
    return sh


def plotted(sh, arguments):
    """The data that gnuplot is given for each series, by putting a program that echoes it in gnuplot's place."""
    (sh.folder / "gnuplot").write_text('#!/bin/sh\ncat "$2"\n')
    script = sh(f"chmod +x gnuplot; PATH=.:$PATH evaluate {arguments} -o table --plot -").decode()
    blocks = re.findall(r"<< END\n(.*?)END\n", script, re.DOTALL)
    return [[tuple(map(float, line.split())) for line in block.splitlines()] for block in blocks]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("solutions.pbz short.pbz", ["Time per instance (s)", "Cost / best known cost", "awa w=5", "short"]),
        ("short.pbz --horizon-expansions 9", ["Expansions per instance", "lower bound (mean)"]),
        ("<(filter-stream --first 1 solutions.pbz)", ["Cost", "best plan so far"]),
        ("short.pbz --plot-kind coverage", ["Instances (%)", "solved", "proven"]),
        ("solutions.pbz short.pbz --plot-kind scatter", ["Expansions: short", "unsolved by either run"]),
        ("solutions.pbz short.pbz --plot-kind scatter --plot-y seconds", ["Time (s): awa w=5"]),
        ("short.pbz <(filter-stream --first 3 solutions.pbz)", ["short (on 3 of its 60)"]),
        ("budgets.pbz", ["Budget (transitions per step)", "mcts"]),
    ],
)
def test_axes_and_legend(runs, arguments, words):
    runs(f"evaluate {arguments} --plot a.svg")
    assert set(words) <= {text.strip() for text in ElementTree.parse(runs.folder / "a.svg").getroot().itertext()}


def test_formats_follow_the_extension(sh):
    sh("evaluate solutions.pbz --plot a.PDF; evaluate solutions.pbz --plot a.png")
    assert (sh.folder / "a.PDF").read_bytes().startswith(b"%PDF")
    assert (sh.folder / "a.png").read_bytes().startswith(b"\x89PNG")


def test_time_curves_end_at_the_results(runs):
    rows = runs.rows("evaluate --each --format jsonl short.pbz")
    optima = [row["cost"] for row in runs.rows("evaluate --each --format jsonl solutions.pbz")]
    costs, bounds, *_ = plotted(runs, "short.pbz solutions.pbz")
    quality = statistics.mean(best / (row["cost"] or float("inf")) for row, best in zip(rows, optima, strict=True))
    assert costs[-1][1] == pytest.approx(1 / quality)
    assert bounds[-1][1] == pytest.approx(
        statistics.mean(row["lower_bound"] / best for row, best in zip(rows, optima, strict=True))
    )

    solved, proven, *_ = plotted(runs, "short.pbz --plot-kind coverage --plot-x expansions")
    firsts = [next((point["expansions"] for point in row["trace"] if point["cost"]), 99) for row in rows]
    for x, percent, *_ in solved[1::40]:
        assert percent == pytest.approx(100 * sum(first <= x for first in firsts) / 60)
    assert proven[-1][1] == pytest.approx(100 * sum(row["status"] == "optimal" for row in rows) / 60)


def test_budgets_make_one_line_with_the_tables_intervals(runs):
    (line,) = plotted(runs, "budgets.pbz")
    for point, row in zip(line, runs.rows("evaluate --format jsonl --group-by budget budgets.pbz"), strict=True):
        assert point == pytest.approx(
            (row["budget"], row["mean_return"], row["mean_return_low"], row["mean_return_high"])
        )


def test_checkpoints_make_a_learning_curve_beside_a_level_baseline(sh):
    sh("train-ppo -q --epochs 3 --checkpoint-every 1 --epoch-steps 100 poles.pbz -o p.pbz")
    sh("expand-trees --model p.pbz --each-checkpoint poles.pbz -o curve.pbz; expand-trees poles.pbz -o mcts.pbz")
    curve, level = plotted(sh, "curve.pbz mcts.pbz")
    assert [point[0] for point in curve] == [1, 2, 3]
    assert (level[0][0], level[1][0], level[0][1]) == (1, 3, level[1][1])
    assert b"Training time (s)" in sh("evaluate curve.pbz mcts.pbz --plot-x seconds -o table --plot -")


def test_seeds_that_end_at_different_epochs(sh):
    def write(name, seed, epoch, budget):
        def change(record):
            if record.HasField("episode"):
                record.episode.model.train_seed, record.episode.model.epoch = seed, epoch

        sh(f"expand-trees --budget {budget} --label run --no-trees poles.pbz -o plain.pbz")
        sh.rewrite("plain.pbz", name, change)
        return sh.rows(f"evaluate --format jsonl {name}")[0]["mean_return"]

    a4, a5, b4, b9 = write("a4", 1, 4, 0), write("a5", 1, 5, 3), write("b4", 2, 4, 9), write("b9", 2, 9, 50)
    (line,) = plotted(sh, "a4 a5 b4 b9")
    assert [point[0] for point in line] == [4, 5, 9]
    assert [point[1] for point in line] == pytest.approx([(a4 + b4) / 2, (a5 + b4) / 2, (a5 + b9) / 2])
    assert b"Budget" in sh("evaluate a5 b9 -o table --plot -")  # one checkpoint of each is no learning curve


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("solutions.pbz --plot-kind budget --plot a.svg", 1, "episodes"),
        ("budgets.pbz --plot-kind anytime --plot a.svg", 1, "solutions"),
        ("solutions.pbz --plot-kind scatter --plot a.svg", 1, "two runs"),
        ("budgets.pbz --plot-kind scatter --plot a.svg", 2, "the input has 3"),
        ("solutions.pbz --plot-kind learning --plot a.svg", 1, "model"),
        ("solutions.pbz --plot a.gif", 2, ".svg"),
        ("solutions.pbz --plot-kind anytime", 2, "--plot FILE"),
        ("solutions.pbz --report solutions.pbz", 2, "also an input"),
        ("solutions.pbz --plot a.svg --report a.svg", 2, "of their own"),
        ("solutions.pbz -o a.svg", 2, "--plot FILE"),
    ],
)
def test_plots_that_cannot_be_drawn_leave_no_file(runs, arguments, code, cause):
    runs.fails(f"evaluate {arguments}", code, cause)
    assert not list(runs.folder.glob("a.*"))
