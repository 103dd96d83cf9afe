"""--log-dir, read back as JSON and by a real TensorBoard."""

import json
import os
import re
import subprocess
import time
import urllib.request

import pytest

TRAIN = "train-ppo -q --epoch-steps 100 --checkpoint-every 2 poles.pbz --log-dir logs/run"


def logged(sh):
    """Each file's lines, in order of name."""
    return [
        [json.loads(line) for line in path.read_text().splitlines()]
        for path in sorted(sh.folder.glob("logs/run/*.jsonl"))
    ]


def served(sh, tags, epochs):
    """The steps and values that TensorBoard serves for each tag, once it has that many."""
    command = [f"{os.environ['COPPICE_VENV']}/bin/tensorboard", "--logdir=logs", "--host=127.0.0.1", "--port=0"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, cwd=sh.folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://127.0.0.1:\d+", line)))

            def get(path):
                return json.load(direct.open(f"{address}/data/plugin/scalars/{path}"))

            deadline = time.monotonic() + 60
            while not get("tags") or len(get(f"scalars?run=run&tag={tags[0]}")) < epochs:
                assert time.monotonic() < deadline
                time.sleep(0.2)
            return [{step: value for _, step, value in get(f"scalars?run=run&tag={tag}")} for tag in tags]
        finally:
            server.terminate()


def test_tensorboard_shows_what_the_checkpoints_hold(sh):
    sh(f"{TRAIN} --epochs 4 -o a.pbz && {TRAIN} --epochs 2 --model a.pbz -o b.pbz")
    lines = [line for file in logged(sh) for line in file]
    assert [line["epoch"] for line in lines] == [1, 2, 3, 4, 5, 6]
    checkpoints = sh.rows("filter-stream --type checkpoint a.pbz b.pbz | dump-stream")
    assert all(checkpoint["metrics"].items() <= lines[checkpoint["epoch"] - 1].items() for checkpoint in checkpoints)
    returns, scores = served(sh, ["return", "validation_score"], 6)
    assert returns == pytest.approx({line["epoch"]: line["return"] for line in lines})
    assert scores == pytest.approx({checkpoint["epoch"]: checkpoint["validation_score"] for checkpoint in checkpoints})


def test_a_killed_and_resumed_run_logs_each_epoch_once(sh):
    command = f"{TRAIN} --epochs 60 --checkpoint-every 7 --resume -o a.pbz"
    with sh.start(command) as trainer:
        while sum(path.read_text().count("\n") for path in sh.folder.glob("logs/run/*.jsonl")) < 17:
            assert trainer.poll() is None
            time.sleep(0.005)
        trainer.kill()
    (path,) = sh.folder.glob("logs/run/*.jsonl")
    before = path.read_text()
    path.write_text(before + '{"epoch":')
    sh(command)
    assert [line["epoch"] for line in logged(sh)[0]] == list(range(1, 61))
    assert path.read_text().splitlines()[0] == before.splitlines()[0]


def test_another_run_in_the_folder_loses_nothing(sh):
    train = "train-heuristic -q --epochs 2 --updates 2 trees.pbz --log-dir logs/run -o a.pbz"
    sh(f"{train} --seed 1 && {train} --seed 2 && {train} --seed 2")
    assert sorted([line["train_seed"] for line in file] for file in logged(sh)) == [[1, 1], [2, 2]]
    sh.fails("train-ppo poles.pbz --log-dir poles.pbz -o b.pbz", 1, "cannot make the folder")
