"""The models that --model takes by name."""

from pathlib import Path

import pytest
from conftest import summary

MODELS = Path(__file__).resolve().parents[2] / "models"


def test_each_is_small():
    sizes = [path.stat().st_size for path in MODELS.glob("*/*.pbz")]
    assert len(sizes) == 6
    assert max(sizes) <= 2_000_000


@pytest.mark.parametrize(
    ("instances", "options"),
    [("sokoban --size 12 --boxes 5", ""), ("maze --size 61", ""), ("tiles --scramble 40", "--bound manhattan")],
)
def test_a_guide_finds_short_plans_in_few_expansions(sh, instances, options):
    sh(f"gen-instances {instances} -n 20 --seed 99 -o test.pbz")
    guided = summary(sh, f"solve-awa --first --model {instances.split()[0]} {options} test.pbz")
    classical = summary(sh, f"solve-awa --algorithm astar {options} test.pbz")
    assert guided["mean_expansions"] < classical["mean_expansions"] / 3
    assert guided["mean_cost"] < 1.15 * classical["mean_cost"]


@pytest.mark.parametrize("instances", ["cartpole", "cartpole --noise 10", "sokoban --size 7 --boxes 2", "tsp"])
def test_a_policy_beats_mcts(sh, instances):
    sh(f"gen-instances {instances} -n 40 --seed 99 -o test.pbz")
    learned = summary(sh, f"expand-trees --no-trees --model {instances.split()[0]} test.pbz")
    assert learned["mean_return"] > summary(sh, "expand-trees --no-trees test.pbz")["mean_return"]


def test_sokobans_policy_gains_from_its_trees(sh):
    unseen = f"filter-stream --exclude '{MODELS}/policies/sokoban.pbz'"
    sh(f"gen-instances sokoban --size 7 --boxes 2 -n 1000 --seed 99 | {unseen} -o test.pbz")
    play = "expand-trees --no-trees --model sokoban test.pbz --budget"
    assert summary(sh, f"{play} 20")["solved"] >= summary(sh, f"{play} 0")["solved"] + 15


def test_a_name_gives_way_to_a_file_but_not_to_a_folder(sh):
    sh("mkdir sokoban; solve-awa --model sokoban levels.pbz -o out")
    sh("cp guide.pbz maze; solve-awa --model maze levels.pbz -o out")
    sh.fails("solve-awa --model tiles levels.pbz -o out", 1, "shipped model tiles: wanted a model for sokoban")
    sh.fails("solve-awa --model tsp levels.pbz -o out", 1, "found a tree policy")
    sh.fails("solve-awa --model sokobn levels.pbz -o out", 1, "shipped guides are maze, sokoban, tiles")


def test_training_goes_on_from_one_and_a_checkpoint_is_kept_alone(sh):
    sh("train-heuristic --model sokoban --epochs 3 --updates 2 --checkpoint-every 1 trees.pbz -o more.pbz")
    training_set, *checkpoints = sh.records("more.pbz")
    wanted = checkpoints[1]
    sh(f"filter-stream --checkpoint {wanted.checkpoint.epoch} more.pbz -o one.pbz")
    wanted.checkpoint.ClearField("optimiser")
    listed, kept = sh.records("one.pbz")
    assert (listed.training_set, kept.checkpoint) == (training_set.training_set, wanted.checkpoint)
    sh.fails("filter-stream --checkpoint best levels.pbz -o out", 1, "no such checkpoint")


def test_a_guide_is_put_off_only_where_time_counts(sh):
    sh("gen-instances maze --size 41 -n 10 -o mazes.pbz")
    classical = summary(sh, "solve-awa --algorithm astar mazes.pbz")["mean_expansions"]
    guided = "solve-awa --model maze --bound-share 0 mazes.pbz"
    assert summary(sh, guided)["mean_expansions"] == pytest.approx(classical, rel=0.1)
    for options, is_guided in [("", False), ("--max-expansions 100000", True)]:
        rows = sh.rows(f"{guided} {options} | evaluate --each --format jsonl")
        waits = [next(point["expansions"] for point in row["trace"] if point["cost"]) / row["cost"] for row in rows]
        assert (sum(waits) / len(waits) < 1.5) == is_guided
