"""Every network, loss and method of train-heuristic, and mazes through the tools."""

import re

import pytest
from conftest import summary

MAZES = "gen-instances maze --size 7-11 --teleports 0-2"
BRIEF = "--epochs 2 --updates 3 --checkpoint-every 1"


def metrics(sh, name):
    return [record.checkpoint.metrics for record in sh.records(name) if record.HasField("checkpoint")]


@pytest.mark.parametrize("net", ["incremental", "cnn", "coat", "mlp", "recurrent"])
def test_every_network_takes_every_loss_and_method_on_mixed_sizes(sh, net):
    sh(f"{MAZES} -n 30 | expand-trees --planner astar -o mazes.pbz")
    for data, options in [
        ("trees", "--loss l2"),
        ("mazes", "--loss lstar"),
        ("trees", "--loss auc"),
        ("mazes", "--method bootstrap --loss l2"),
        ("trees", "--method bootstrap --loss lstar"),
        ("mazes", "--method davi"),
    ]:
        sh(f"train-heuristic --net {net} {options} {BRIEF} {data}.pbz -o m.pbz")
        first, second = (record.checkpoint for record in sh.records("m.pbz")[1:])
        assert second.network == net
        assert all(old != new for old, new in zip(first.weights, second.weights, strict=True) if old.rows > 1)
    solved = summary(sh, f"{MAZES} -n 30 | solve-awa --model m.pbz --batch 3")
    assert (solved["optimal"], solved["mean_cost"]) == (30, summary(sh, f"{MAZES} -n 30 | solve-awa")["mean_cost"])


@pytest.mark.parametrize(
    "options",
    [
        "--net cnn --loss l2",
        "--net coat",
        "--loss auc",
        "--method bootstrap",
        "--method davi --states 16 --updates 500",
    ],
)
def test_each_recipe_learns(sh, options):
    levels = "gen-instances sokoban --size 8 --boxes 3"
    sh(f"{levels} -n 400 --seed 1 | expand-trees --planner astar -o train.pbz; {levels} -n 100 --seed 2 -o test.pbz")
    sh(f"train-heuristic --epochs 2 {'' if 'updates' in options else '--updates 200'} {options} train.pbz -o m.pbz")
    learned = summary(sh, "solve-awa --model m.pbz --first --bound matching test.pbz")
    classical = summary(sh, "solve-awa --algorithm astar --bound matching test.pbz")
    assert learned["mean_expansions"] < 0.7 * classical["mean_expansions"]
    assert learned["mean_cost"] < 1.06 * classical["mean_cost"]


def test_bootstrap_reports_each_round_and_raises_its_coverage(sh):
    sh("gen-instances maze --size 21 --teleports 0 -n 200 -o mazes.pbz")
    result = sh.run("train-heuristic --max-expansions 66 --epochs 3 --updates 60 --batch 8 mazes.pbz -o m.pbz")
    shares = [float(share) for share in re.findall(r"round \d: solved \d+ of 180 \((.*)%\)", result.stderr.decode())]
    assert len(shares) == 3
    assert 5 < shares[0] < 50
    assert shares[2] > shares[0] + 30


def test_bootstrap_recovers_from_a_round_that_solves_nothing(sh):
    sh("train-heuristic --max-expansions 1 --epochs 6 --updates 20 --checkpoint-every 1 levels.pbz -o m.pbz")
    rounds = metrics(sh, "m.pbz")
    assert rounds[0]["coverage"] == 0
    assert rounds[0]["loss"] > 0
    assert rounds[-1]["coverage"] > 0.05


def test_the_end_of_training_is_no_failure_to_solve(sh):
    sh("gen-instances maze --size 40 -n 5 | train-heuristic --net coat --time-limit 300ms -o m.pbz")
    assert metrics(sh, "m.pbz")[-1]["for_coverage"] == 0


@pytest.mark.parametrize(
    "options", ["--net coat", "--loss auc", "--method bootstrap --max-expansions 1", "--method davi"]
)
def test_threads_change_no_weight(sh, options):
    for threads in [1, 2]:
        sh(f"train-heuristic {options} {BRIEF} -j {threads} trees.pbz -o m{threads}.pbz")
    assert sh.records("m1.pbz") == sh.records("m2.pbz")


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--method davi --loss lstar", "have no plans"),
        ("--method supervised", "needs labelled trees"),
        ("--loss auc", "only for labelled trees"),
        ("--admissible --loss l2", "not for --admissible"),
        ("--threshold 1", "only for --method davi"),
        ("--net cnn --tail 16", "only for --net incremental"),
        ("--channels 64 --model guide.pbz", "whose shape is kept"),
        ("--method davi --updates 10 --check-every 50", "at most --updates"),
        ("--net cnn --model guide.pbz", "the --model is incremental"),
    ],
)
def test_a_combination_without_meaning_is_bad_usage(sh, options, phrase):
    sh.fails(f"train-heuristic {options} levels.pbz -o out", 2, phrase)


def test_a_model_refuses_what_it_cannot_read(sh):
    sh("train-heuristic --net mlp --epochs 0 trees.pbz -o mlp.pbz")
    sh.fails("gen-instances sokoban --size 14 -n 1 | solve-awa --model mlp.pbz -o out", 1, "--side")
    sh.fails(f"{MAZES} -n 1 | solve-awa --model guide.pbz -o out", 1, "wanted a model for maze")
    sh.fails("gen-instances maze --size 101 -n 1 | train-heuristic --net coat -o out", 1, "up to 4096 open squares")
    sh.fails("solve-awa --model mlp.pbz --device cuda:99 levels.pbz -o out", 1, "COPPICE_TORCH=cuda")


def test_mazes_and_their_plans_read_back(sh):
    sh(f"{MAZES} -n 20 -o a.pbz; solve-awa a.pbz | dump-stream --format text > a.maze")
    sh("import-instances a.maze -o b.pbz")
    assert sh.records("a.pbz") == sh.records("b.pbz")


def test_the_tree_policy_learns_mazes(sh):
    sh(f"{MAZES} -n 500 --seed 1 | train-ppo --budget 0-6 --epochs 24 -o m.pbz; {MAZES} -n 50 --seed 2 -o test.pbz")
    learned = summary(sh, "expand-trees --model m.pbz --budget 6 test.pbz")
    assert learned["solved"] >= 48
    assert learned["mean_steps"] < summary(sh, "expand-trees --planner random test.pbz")["mean_steps"] / 3
