"""Signals, time limits and --resume."""

import signal
import time

import pytest
from conftest import saved, wait_until

SOLVE = "solve-awa -o out.pbz --resume"


def wait_for_records(path, count):
    wait_until(lambda: len(saved(path)) >= count)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1, signal.SIGKILL])
def test_a_stopped_stage_resumes_to_the_same_records(sh, stop):
    # The pipe gives half of the stream and then stays open, so the stage is certainly part way.
    whole = (sh.folder / "levels.pbz").read_bytes()
    sh("mkfifo pipe")
    process = sh.start(f"{SOLVE} pipe")
    with open(sh.folder / "pipe", "wb", buffering=0) as pipe:
        pipe.write(whole[: len(whole) // 2])
        wait_for_records(sh.folder / "out.pbz.partial", 10)
        process.send_signal(stop)
        assert process.wait(60) == (-stop if stop == signal.SIGKILL else 75)
    assert not (sh.folder / "out.pbz").exists()
    kept = sh.rows("filter-stream --salvage out.pbz.partial | dump-stream")

    sh.fails(f"{SOLVE} --weight 3 levels.pbz", 1, "--weight")
    sh.fails(f"{SOLVE} --model guide.pbz levels.pbz", 1, "model")
    sh.fails(f"filter-stream --skip 1 levels.pbz | {SOLVE}", 1, "other input")
    sh(f"{SOLVE} -j 1 --time-limit 1h levels.pbz")
    assert sh.records("out.pbz") == sh.records("solutions.pbz")
    assert sh.rows("dump-stream out.pbz")[: len(kept)] == kept  # timings too, so they were not redone


def test_other_results_for_the_same_instances_are_other_input(sh):
    sh("solve-awa --max-expansions 1 levels.pbz | filter-stream -o out.pbz")
    sh.fails("filter-stream solutions.pbz -o out.pbz --resume", 1, "solve-awa --max-expansions 1")


def test_a_run_that_writes_nothing_spares_an_earlier_partial_file(sh):
    sh("cp solutions.pbz out.pbz.partial")
    sh.fails("solve-awa poles.pbz -o out.pbz", 1, "cartpole")
    sh("cmp solutions.pbz out.pbz.partial")


def test_a_stalled_reader_hides_no_signal(sh):
    sh("mkfifo pipe")
    process = sh.start("gen-instances cartpole -n 100000000 -o pipe")
    with open(sh.folder / "pipe", "rb", buffering=0) as pipe:
        pipe.read(1)
        time.sleep(0.5)
        process.terminate()
        assert process.wait(60) == 75


def test_resuming_a_finished_file_does_nothing(sh):
    sh(f"{SOLVE} levels.pbz")
    before = (sh.folder / "out.pbz").read_bytes()
    sh(f"{SOLVE} levels.pbz")
    sh.fails(f"{SOLVE} levels.pbz levels.pbz", 1, "shorter input")
    assert (sh.folder / "out.pbz").read_bytes() == before
    assert not (sh.folder / "out.pbz.partial").exists()


@pytest.mark.parametrize(
    "command",
    [
        "gen-instances cartpole -n 50 --shard 1/2",
        "expand-trees --model models.pbz --each-checkpoint --no-trees poles.pbz",
        "train-ppo --epochs 4 --checkpoint-every 1 --epoch-steps 200 poles.pbz",
        "train-heuristic --epochs 4 --checkpoint-every 1 --updates 3 trees.pbz",
    ],
)
def test_resuming_from_any_cut_gives_the_same_records(sh, command):
    sh(f"cat policy.pbz policy.pbz policy.pbz > models.pbz; {command} -o whole.pbz")
    whole = (sh.folder / "whole.pbz").read_bytes()
    for size in [5, len(whole) // 3, len(whole) * 2 // 3, len(whole) - 1]:
        (sh.folder / "out.pbz.partial").write_bytes(whole[:size])
        sh(f"rm -f out.pbz; {command} -j 1 -o out.pbz --resume")
        assert sh.records("out.pbz") == sh.records("whole.pbz")


def test_a_time_limit_stops_a_long_search_and_the_stages_after_it(sh):
    sh("gen-instances sokoban --size 30 --boxes 30 -n 1 -o hard.pbz")
    command = "solve-awa --time-limit 500ms levels.pbz hard.pbz | filter-stream | evaluate --format csv"
    result = sh.run(command + '; echo "${PIPESTATUS[@]}"')
    assert result.stdout.splitlines()[-1] == b"75 75 75"
    rows = sh.rows("solve-awa --instance-time 50ms hard.pbz | evaluate --each --format jsonl")
    assert rows[0]["stopped_by"] == "instance_time"


def test_a_signal_stops_a_trainer_with_a_checkpoint_to_resume_from(sh):
    command = "train-ppo --epochs 100000 --checkpoint-every 2 --epoch-steps 100 poles.pbz -o out.pbz --resume"
    process = sh.start(command)
    wait_for_records(sh.folder / "out.pbz.partial", 2)
    process.terminate()
    assert process.wait(60) == 75
    sh(f"{command} --time-limit 1ms")
    epochs = [record.checkpoint.epoch for record in sh.records("out.pbz")[1:]]
    assert epochs[0] == 2
    assert epochs == sorted(set(epochs))
