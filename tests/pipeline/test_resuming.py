"""Stopping and resuming part way through an epoch or a search, and on a file system without locks."""

import json
import os
import signal
import subprocess

import pytest
from conftest import saved, wait_until

GUIDE = "train-heuristic --epochs 2 --checkpoint-every 1 --channels 16 --blocks 1 --batch 8"


def place(path):
    """How far a run has come, in a form that rises."""
    records = saved(path)
    if not records or not records[-1].HasField("checkpoint"):
        return (0, sum(record.HasField("solution") for record in records), 0)
    last = records[-1].checkpoint
    return (last.epoch, last.interim.tallies.get("searched", 0), len(last.interim.losses))


def outlasting_three_stops(sh, command):
    """Writes whole.pbz. A trainer saves every half second, so on a fast machine its command's last word grows."""
    while True:
        sh(f"{command} -j 1 -o whole.pbz")
        last = saved(sh.folder / "whole.pbz")[-1]
        if not last.HasField("checkpoint") or last.checkpoint.train_seconds >= 3:
            return command
        start, count = command.rsplit(maxsplit=1)
        command = f"{start} {int(int(count) * 4 / last.checkpoint.train_seconds)}"


@pytest.mark.parametrize(
    "command",
    [
        "solve-awa many.pbz",
        f"{GUIDE} trees.pbz --updates 1200",
        f"{GUIDE} --method davi --threshold 30 --check-every 70 levels.pbz --updates 600",
        f"{GUIDE} --method bootstrap --hold-back 10 --round-instances 150 many.pbz --updates 600",
        f"{GUIDE} --loss auc trees.pbz --updates 500",
        f"{GUIDE} --admissible levels.pbz --updates 500",
        "train-ppo --checkpoint-every 15 --epoch-steps 1500 --hold-back 2 poles.pbz --epochs 40",
        "train-alphazero --checkpoint-every 30 --epoch-steps 2500 --hold-back 2 poles.pbz --epochs 80",
    ],
)
def test_three_signals_change_no_record(sh, command):
    sh("gen-instances sokoban --size 11 --boxes 5 -n 600 -o many.pbz")
    logs = "--log-dir logs" if command.startswith("train") else ""
    command = outlasting_three_stops(sh, command)
    partial = sh.folder / "out.pbz.partial"
    places = [(0, 0, 0)]
    for stop in [signal.SIGTERM, signal.SIGKILL, signal.SIGUSR1]:
        process = sh.start(f"{command} -j 1 {logs} -o out.pbz --resume")
        wait_until(lambda process=process: place(partial) > places[-1] or process.poll() is not None)
        process.send_signal(stop)
        assert process.wait(60) == (-stop if stop == signal.SIGKILL else 75)
        places.append(place(partial))
    assert places == sorted(places)
    said = sh.run(f"{command} -j 1 {logs} -o out.pbz --resume").stderr.decode()
    assert sh.records("out.pbz") == sh.records("whole.pbz")
    if logs:
        assert f"epoch {places[-1][0] + 1}, after" in said
        (lines,) = (sh.folder / "logs").glob("*.jsonl")
        epochs = [json.loads(line)["epoch"] for line in lines.read_text().splitlines()]
        assert epochs == list(range(1, sh.records("whole.pbz")[-1].checkpoint.epoch + 1))


def test_an_interim_checkpoint_can_be_salvaged_and_used(sh):
    process = sh.start(f"{GUIDE} --updates 100000000 trees.pbz -o out.pbz")
    wait_until(lambda: place(sh.folder / "out.pbz.partial")[2] > 0)
    process.terminate()
    assert process.wait(60) == 75
    sh("filter-stream --salvage out.pbz.partial > early.pbz")
    assert sh.rows("solve-awa --model early.pbz levels.pbz | evaluate --format jsonl")[0]["optimal"] == 60
    sh(f"{GUIDE} --updates 2 --model early.pbz trees.pbz -o later.pbz")
    assert [record.checkpoint.epoch for record in sh.records("later.pbz")[1:]] == [1, 2]


def test_work_that_cannot_look_for_a_signal_is_given_up(sh):
    sh("mkfifo pipe")
    process = sh.start("gen-instances cartpole -o pipe")  # opening it blocks
    wait_until(lambda: len(os.listdir(f"/proc/{process.pid}/task")) > 1)
    process.send_signal(signal.SIGUSR1)
    assert process.wait(60) == 75


def test_openmps_variables_pin_no_thread(sh):
    sh.env |= {"OMP_PROC_BIND": "true", "OMP_PLACES": "cores", "GOMP_CPU_AFFINITY": "0"}
    process = sh.start(f"{GUIDE} --updates 100000000 --batch 64 trees.pbz -o out.pbz")
    wait_until(lambda: place(sh.folder / "out.pbz.partial")[2] > 0)
    allowed = [os.sched_getaffinity(int(thread)) for thread in os.listdir(f"/proc/{process.pid}/task")]
    process.kill()
    assert allowed == [os.sched_getaffinity(0)] * len(allowed)


def test_without_locks_the_later_writer_takes_over(sh):
    source = '#include <errno.h>\nextern "C" int flock(int, int) { errno = ENOSYS; return -1; }'
    subprocess.run(
        ["c++", "-shared", "-fPIC", "-xc++", "-", "-o", sh.folder / "no.so"], input=source.encode(), check=True
    )
    sh.env["LD_PRELOAD"] = str(sh.folder / "no.so")
    whole = (sh.folder / "levels.pbz").read_bytes()
    sh("mkfifo pipe")
    first = sh.start("solve-awa -o out.pbz --resume pipe")
    with open(sh.folder / "pipe", "wb", buffering=0) as pipe:
        pipe.write(whole[: len(whole) // 2])
        wait_until(lambda: len(saved(sh.folder / "out.pbz.partial")) > 10)
        kept = saved(sh.folder / "out.pbz.partial")
        sh("solve-awa -o out.pbz --resume levels.pbz")
        finished = (sh.folder / "out.pbz").read_bytes()
        pipe.write(whole[len(whole) // 2 :])
    assert first.wait(60) == 1
    assert (sh.folder / "out.pbz").read_bytes() == finished
    assert saved(sh.folder / "out.pbz")[: len(kept)] == kept  # timings too, so they were not redone
    assert sh.records("out.pbz") == sh.records("solutions.pbz")
    assert not list(sh.folder.glob("out.pbz.*"))
