"""What a GPU would run, on the CPU, and checkpoints between versions of LibTorch."""

import math
import os

import pytest

TRAINERS = {
    "train-heuristic --net coat --updates 3 trees.pbz": "solve-awa --model {} levels.pbz",
    "train-heuristic --method davi --updates 3 levels.pbz": "solve-awa --model {} levels.pbz",
    "train-ppo --epoch-steps 300 poles.pbz": "expand-trees --model {} poles.pbz",
    "train-alphazero --epoch-steps 300 poles.pbz": "expand-trees --model {} poles.pbz",
}


def weights(sh, name):
    return [value for tensor in sh.records(name)[-1].checkpoint.weights for value in tensor.values]


@pytest.mark.parametrize("options", ["--net coat --loss l2 trees.pbz", "--net mlp --method davi levels.pbz"])
def test_mixed_precision_has_nearly_the_same_loss(sh, options):
    losses = [
        sh.rows(f"train-heuristic --epochs 1 --updates 20 --precision {precision} {options} | dump-stream")[-1][
            "metrics"
        ]["loss"]
        for precision in ["float32", "mixed"]
    ]
    assert losses[0] != losses[1]
    assert losses[0] == pytest.approx(losses[1], rel=0.03)


def test_a_gpu_that_was_asked_for_must_be_there(sh):
    for command in ["solve-awa --model guide.pbz levels.pbz", "expand-trees --model policy.pbz poles.pbz"]:
        sh.fails(f"{command} --device cuda:99 -o out.pbz", 1, "COPPICE_TORCH=cuda")


@pytest.mark.skipif("COPPICE_OTHER_BIN" not in os.environ, reason="COPPICE_OTHER_BIN names no second build")
@pytest.mark.parametrize(("train", "use"), TRAINERS.items())
def test_a_run_moves_between_two_builds(sh, train, use):
    builds = [os.environ["COPPICE_BIN"], os.environ["COPPICE_OTHER_BIN"]]
    for first, second in [builds, builds[::-1]]:
        command = f"{train} --epochs 2 --checkpoint-every 1 --device cpu"
        sh(f"{first}/{command} -o whole.pbz; filter-stream --first 2 whole.pbz > half.pbz")
        # The last checkpoint is the second half of the file.
        whole = (sh.folder / "whole.pbz").read_bytes()
        (sh.folder / "out.pbz.partial").write_bytes(whole[: len(whole) * 4 // 5])
        assert b"resuming at epoch 2" in sh.run(f"rm -f out.pbz; {second}/{command} -o out.pbz --resume").stderr
        half, wanted, found = (weights(sh, name) for name in ["half.pbz", "whole.pbz", "out.pbz"])
        assert math.dist(found, wanted) < 0.05 * math.dist(half, wanted)
        sh(f"{first}/{use.format('out.pbz')} | evaluate")
