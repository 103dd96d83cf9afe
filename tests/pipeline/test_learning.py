"""Both pipelines learn, on instances that they were not trained on."""

import pytest
from conftest import summary


def test_a_trained_guide_needs_fewer_expansions(sh):
    levels = "gen-instances sokoban --size 9 --boxes 3"
    sh(f"{levels} -n 150 --seed 2 -o test.pbz")
    train = f"{levels} -n 600 --seed 1 | expand-trees --planner astar | train-heuristic --epochs 2 --updates 400"
    learned = summary(sh, f"{train} | solve-awa --model - --first --bound matching test.pbz")
    classical = summary(sh, "solve-awa --algorithm astar --bound matching test.pbz")
    assert learned["solved"] == classical["optimal"] == 150
    assert learned["mean_expansions"] < classical["mean_expansions"] / 2
    assert learned["mean_cost"] < classical["mean_cost"] * 1.05


def test_a_guide_whose_corrections_are_all_zero_can_still_learn(sh):
    def sink(record):
        for tensor in record.checkpoint.weights:
            if tensor.name == "output.bias":
                tensor.values[0] = -50

    sh.rewrite("guide.pbz", "sunk.pbz", sink)
    sh("train-heuristic --model sunk.pbz --epochs 1 --updates 300 trees.pbz -o m.pbz")
    solve = "solve-awa --first --bound matching levels.pbz --model"
    assert summary(sh, f"{solve} m.pbz")["mean_expansions"] < summary(sh, f"{solve} sunk.pbz")["mean_expansions"]


def test_ppo_learns_from_its_own_episodes(sh):
    sh("gen-instances cartpole -n 300 --seed 1 | train-ppo --budget 0-6 --epochs 10 --checkpoint-every 5 -o m.pbz")
    assert all(record.checkpoint.metrics["ratio_error"] < 1e-4 for record in sh.records("m.pbz")[1:])
    sh("gen-instances cartpole -n 30 --seed 2 -o test.pbz")
    assert summary(sh, "expand-trees --model m.pbz --budget 6 test.pbz")["mean_return"] > 150
    assert summary(sh, "expand-trees --planner random test.pbz")["mean_return"] < 40
    curve = sh.rows("expand-trees --model m.pbz --each-checkpoint test.pbz | evaluate --group-by epoch --format jsonl")
    assert [(row["epoch"], row["instances"]) for row in curve] == [(5, 30), (10, 30)]


@pytest.mark.parametrize(("instances", "own", "other"), [("levels.pbz", 0.0005, 0.01), ("poles.pbz", 0.01, 0.0005)])
def test_the_expansion_policy_has_its_domains_rate(sh, instances, own, other):
    def weights(options):
        sh(f"train-ppo --epochs 1 --epoch-steps 300 --budget 6 --hold-back 0 {options} {instances} -o m.pbz")
        return list(sh.records("m.pbz")[-1].checkpoint.weights)

    assert weights("") == weights(f"--expansion-learning-rate {own}") != weights(f"--expansion-learning-rate {other}")


def test_ppo_learns_one_update_at_a_time(sh):
    sh("gen-instances cartpole -n 100 --seed 1 -o train.pbz; train-ppo --epochs 0 train.pbz -o m0.pbz")
    play = "expand-trees --act sample --budget 0-6 train.pbz --model"
    for i in range(6):
        sh(f"{play} m{i}.pbz | train-ppo --model m{i}.pbz -o m{i + 1}.pbz")
    last = sh.records("m6.pbz")[-1].checkpoint
    assert (last.epoch, last.metrics["ratio_error"] < 1e-4) == (6, True)
    assert summary(sh, f"{play} m6.pbz")["mean_return"] > 2 * summary(sh, f"{play} m0.pbz")["mean_return"]
    sh.fails(f"{play} m0.pbz | train-ppo --model m6.pbz -o out", 1, "found those of another")
    sh.fails("expand-trees --model m0.pbz poles.pbz | train-ppo --model m0.pbz -o out", 1, "--act sample")


@pytest.mark.parametrize(
    ("train", "planner"),
    [
        ("train-ppo --policy state", "policy"),
        ("train-ppo --expansion paper --message-dropout 0.1 --budget 4", "gnn"),
        ("train-alphazero --budget 4", "alphazero"),
        ("train-alphazero --budget 4 --choose value", "alphazero"),
        ("train-alphazero --budget 4 --planner gumbel --reuse-tree", "gumbel"),
    ],
)
def test_each_baseline_and_variant_learns(sh, train, planner):
    sh(f"gen-instances cartpole -n 300 --seed 1 | {train} --epochs 12 -o m.pbz")
    sh("gen-instances cartpole -n 30 --seed 2 | expand-trees --model m.pbz --budget 4 -o test.pbz")
    assert sh.records("test.pbz")[0].episode.planner == planner
    assert summary(sh, "cat test.pbz")["mean_return"] > 130


@pytest.mark.parametrize("train", ["train-ppo", "train-ppo --policy state", "train-alphazero --planner gumbel"])
def test_an_update_from_a_stream_takes_what_its_episodes_hold(sh, train):
    sh(f"{train} --epochs 0 levels.pbz -o m0.pbz")
    sh("expand-trees --model m0.pbz --act sample --steps 6 --reuse-tree --model-error 0.1 levels.pbz -o episodes.pbz")
    sh(f"{train} --model m0.pbz episodes.pbz -o m1.pbz")
    before, after = (sh.records(name)[-1].checkpoint for name in ["m0.pbz", "m1.pbz"])
    assert all(old != new for old, new in zip(before.weights, after.weights, strict=True) if old.rows > 1)
    errors = [value for name, value in after.metrics.items() if name.endswith("ratio_error")]
    assert len(errors) == {"tree-policy": 2, "state-policy": 1, "alphazero": 0}[after.network]
    assert all(error < 1e-4 for error in errors)


def test_checkpoints_are_picked_by_validation_or_by_name(sh):
    def worse_later(record):
        if record.HasField("checkpoint"):
            record.checkpoint.validation_score = -abs(record.checkpoint.epoch - 2)

    sh("train-heuristic --epochs 3 --updates 2 --checkpoint-every 1 trees.pbz -o three.pbz")
    sh.rewrite("three.pbz", "m.pbz", worse_later)
    for option, epoch in [("", 2), ("--checkpoint last", 3), ("--checkpoint 1", 1)]:
        rows = sh.rows(f"solve-awa --model m.pbz {option} levels.pbz | evaluate --each --format jsonl")
        assert rows[0]["epoch"] == epoch
    sh.fails("solve-awa --model m.pbz --checkpoint 9 levels.pbz -o out", 1, "1, 2, 3")
    sh("train-heuristic --model m.pbz --epochs 1 --updates 2 trees.pbz -o more.pbz")
    assert sh.records("more.pbz")[-1].checkpoint.epoch == 4


def test_settings_kept_in_a_model_last_until_they_are_given_again(sh):
    train = "train-ppo --epochs 1 --epoch-steps 50 poles.pbz"
    sh(f"{train} --expansion paper --exploration 0.5 | {train} --model - --reward-scale 1 -o m.pbz")
    shape = sh.records("m.pbz")[-1].checkpoint.shape
    assert (shape["exploration"], shape["reward_scale"]) == (0.5, 1)


def test_sokoban_works_with_the_tree_policy(sh):
    sh("train-ppo --epochs 1 --epoch-steps 300 --budget 3 levels.pbz -o m.pbz")
    assert summary(sh, "expand-trees --model m.pbz --budget 3 --steps 10 levels.pbz")["instances"] == 60


def test_a_gpu_that_cannot_be_used_is_an_error(sh):
    sh.fails("train-ppo --device cuda:99 poles.pbz -o out", 1, "COPPICE_TORCH=cuda")
    sh.fails("CUDA_VISIBLE_DEVICES=99 train-ppo poles.pbz -o out", 1, "COPPICE_TORCH=cuda")
