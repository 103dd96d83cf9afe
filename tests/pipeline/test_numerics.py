"""Corners in which training or planning could give a NaN."""

import math

import pytest

EPISODES = "--epochs 2 --epoch-steps 1 --episode-steps 1 --batch 1"
HEURISTIC = "train-heuristic --epochs 1 --updates 4 --batch 1"


def is_finite(checkpoint):
    values = [value for tensor in checkpoint.weights for value in tensor.values]
    return values and all(map(math.isfinite, [*values, *checkpoint.metrics.values(), checkpoint.validation_score]))


@pytest.mark.parametrize(
    "command",
    [
        f"train-ppo {EPISODES} poles.pbz",
        f"train-ppo {EPISODES} --expansion paper --message-dropout 1 levels.pbz",
        f"train-ppo {EPISODES} --policy state levels.pbz",
        f"train-alphazero {EPISODES} --budget 0 levels.pbz",
        f"train-alphazero {EPISODES} --planner gumbel --budget 1 poles.pbz",
        f"gen-instances tsp --size 2 -n 1 | train-ppo {EPISODES}",
        "filter-stream --first 1 poles.pbz | expand-trees --model policy.pbz --act sample --steps 1"
        " | train-ppo --model policy.pbz",
        *(f"{HEURISTIC} --loss {loss} trees.pbz" for loss in ["l2 --states 1", "lstar --states 2", "auc --states 2"]),
        *(f"{HEURISTIC} --loss l2 --states 1 --net {net} trees.pbz" for net in ["cnn", "coat", "mlp"]),
        *(f"{HEURISTIC} --loss l2 --states 1 --method {method} levels.pbz" for method in ["bootstrap", "davi", "walk"]),
        "train-heuristic --epochs 1 --updates 4 --batch 1 --admissible levels.pbz",
    ],
)
def test_a_batch_of_one(sh, command):
    sh(f"{command} -o model.pbz")
    assert is_finite(sh.records("model.pbz")[-1].checkpoint)


@pytest.mark.parametrize(
    "trainer",
    [
        "train-ppo",
        "train-ppo --expansion paper",
        "train-ppo --policy state",
        "train-alphazero",
        "train-alphazero --planner gumbel",
    ],
)
def test_a_policy_whose_weight_is_all_on_an_illegal_action(sh, trainer):
    """The player starts below a wall, and only "up" has any probability before masking."""

    def change(record):
        for tensor in record.checkpoint.weights:
            if tensor.name.endswith(".bias") and tensor.columns in (4, 5):
                tensor.values[:4] = [-1e4, 1e4, -1e4, -1e4]
                changed.append(tensor.name)

    changed = []
    (sh.folder / "a.xsb").write_text("########\n#  @ $.#\n########\n")
    sh(f"import-instances a.xsb -o a.pbz; {trainer} --epochs 0 a.pbz -o plain.pbz")
    sh.rewrite("plain.pbz", "bent.pbz", change)
    assert changed
    for budget in (0, 5):
        sh(f"expand-trees --model bent.pbz --act sample --budget {budget} --steps 9 a.pbz -o played.pbz")
        episode = sh.records("played.pbz")[0].episode
        targets = [value for tree in episode.trees for value in tree.search_policy]
        assert all(map(math.isfinite, [*episode.log_probabilities, *targets]))
        sh(f"evaluate played.pbz; {trainer} --model bent.pbz played.pbz -o next.pbz")
        assert is_finite(sh.records("next.pbz")[-1].checkpoint)


@pytest.mark.parametrize(
    ("command", "source"),
    [
        ("train-heuristic --updates 30 --blocks 8", "trees.pbz"),
        ("train-heuristic --updates 30 --blocks 8 --method davi", "levels.pbz"),
        ("train-ppo --policy state --epoch-steps 200 --batch 10", "poles.pbz"),
        ("train-alphazero --epoch-steps 200 --batch 10", "poles.pbz"),
    ],
)
def test_a_loss_that_stops_being_finite(sh, command, source):
    sh(f"{command} --epochs 2 {source} -o sound.pbz")
    wild = f"{command} -q --model sound.pbz --epochs 50 --checkpoint-every 50 --learning-rate 1e6 {source} -o wild.pbz"
    sh.fails(wild, 1, "no longer finite", "--learning-rate", "filter-stream --salvage wild.pbz.partial")
    assert not (sh.folder / "wild.pbz").exists()
    sh("filter-stream --salvage wild.pbz.partial -o kept.pbz")
    kept = sh.records("kept.pbz")[-1].checkpoint
    assert kept.epoch >= 2
    assert is_finite(kept)


def test_trees_of_one_node_with_no_budget(sh):
    rows = sh.rows(
        "expand-trees --model policy.pbz --budget 0 --largest-tree 1 --time-limit 1m poles.pbz | dump-stream"
    )
    assert {row["transitions"] for row in rows} == {0}
