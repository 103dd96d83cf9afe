"""The Slurm scripts, on a private cluster."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import saved, wait_until

SCRIPTS = Path(__file__).resolve().parents[2] / "pipelines" / "slurm"
ENDLESS = "train-heuristic --time-limit 1h --channels 16 --blocks 1 trees.pbz"

pytestmark = pytest.mark.skipif(not shutil.which("slurmctld", path="/usr/sbin:/usr/bin"), reason="no Slurm")


@pytest.fixture(scope="module")
def cluster():
    holder = [SCRIPTS / "private_cluster.sh", "bash", "-c", 'echo "$SLURM_CONF"; read -r || true']
    with subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        configuration = process.stdout.readline().strip()
        assert configuration
        yield configuration
    assert process.returncode == 0
    assert not os.path.exists(configuration)


@pytest.fixture
def on(sh, cluster):
    sh.env |= {"SLURM_CONF": cluster, "COPPICE_POLL_SECONDS": "0.2", "PATH": f"{SCRIPTS}:{sh.env['PATH']}"}
    yield sh
    sh("scancel --me")
    wait_until(lambda: not sh("squeue --noheader"))


def field(sh, job, name):
    return re.search(rf"\b{name}=(\S+)", sh(f"scontrol show job {job}").decode())[1]


def tool_writing(sh, name):
    """The process of the tool, among this test's own."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == sh.folder and name.encode() in (process / "cmdline").read_bytes():
                return int(process.name)
        except OSError:
            continue
    pytest.fail(f"nothing is writing {name}")


def test_it_listens_only_on_loopback(cluster):
    ports = re.findall(r"Port=(\d+)", Path(cluster).read_text())
    listening = subprocess.check_output(["ss", "-Hltn"], text=True).split()
    assert sorted(word for word in listening if word.split(":")[-1] in ports) == [f"127.0.0.1:{p}" for p in ports]


def test_an_array_with_a_killed_and_a_requeued_task_merges_to_a_plain_run(on):
    on("gen-instances sokoban --size 12 --boxes 6 -n 500 -o many.pbz")
    solve = "solve-awa --max-expansions 20000 many.pbz"
    merge = int(on(f"array.sh -o 'all 100%.pbz' --shards 4 -- {solve}"))
    array = re.search(r"afterok:(\d+)", field(on, merge, "Dependency"))[1]
    shards = on.folder / "all 100%.pbz.shards"
    wait_until(lambda: all(saved(shards / f"{task}-of-4.pbz.partial") for task in (1, 3)))
    kept = saved(shards / "1-of-4.pbz.partial")
    os.kill(tool_writing(on, "1-of-4.pbz"), signal.SIGKILL)
    on(f"scontrol requeue {array}_3")
    on(f"{solve} -o plain.pbz")
    wait_until(lambda: not on("squeue --noheader"))

    assert on.records("all 100%.pbz") == on.records("plain.pbz")
    assert [field(on, f"{array}_{task}", "Restarts") for task in range(4)] == ["0", "1", "0", "1"]
    assert saved(shards / "1-of-4.pbz")[: len(kept)] == kept
    assert on.rows("dump-stream --summary --format jsonl 'all 100%.pbz.shards/0-of-4.pbz'")
    assert not re.search("[\r\x1b]", (shards / "1.log").read_text())


def test_a_warned_trainer_requeues_and_finishes(on):
    train = "train-heuristic --epochs 2 --updates 1000 --channels 16 --blocks 1 trees.pbz"
    job = int(on(f"train.sh --cpu -o out.pbz -- {train}"))
    wait_until(lambda: len(saved(on.folder / "out.pbz.partial")) > 1)
    on(f"scancel --batch --signal=USR1 {job}")
    on(f"{train} -o plain.pbz")
    wait_until(lambda: field(on, job, "JobState") == "COMPLETED")
    assert field(on, job, "Restarts") == "1"
    assert "resuming within epoch" in (on.folder / "out.pbz.log").read_text()
    assert on.records("out.pbz") == on.records("plain.pbz")


@pytest.mark.parametrize(
    "stop",
    ["sbatch --partition=urgent -c 8 --wrap true", "scontrol update JobId={job} TimeLimit=0:01 EndTime=now"],
    ids=["pre-empted", "timed out"],
)
def test_a_job_that_slurm_stops_comes_back_and_a_cancelled_one_does_not(on, stop):
    # With no warning, so that the time limit itself stops it.
    job = int(on(f"train.sh --cpu --time=60 --signal=B:CONT@1 -o out.pbz -- {ENDLESS}"))
    wait_until(lambda: len(saved(on.folder / "out.pbz.partial")) > 1)
    on(stop.format(job=job))
    wait_until(lambda: "resuming" in (on.folder / "out.pbz.log").read_text())
    on(f"scancel {job}")
    wait_until(lambda: not on("squeue --noheader"))
    assert (field(on, job, "JobState"), field(on, job, "Restarts")) == ("CANCELLED", "1")


def test_a_failed_shard_cancels_the_merge(on):
    result = on.run("array.sh -o out.pbz --shards 2 --wait -- solve-awa poles.pbz")
    assert (result.returncode, b"did not make out.pbz" in result.stderr) == (1, True)
    assert b"out.pbz.shards/1.log: solve-awa: instance 1" in result.stderr
    on.fails("array.sh -o out.pbz -- solve-ava levels.pbz", 2, "solve-ava")
    on.fails("array.sh -o out.pbz -- solve-awa --instance-tme 1s levels.pbz", 2, "did you mean --instance-time?")
    assert b"lvels.pbz is not here" in on.run("array.sh -o lost.pbz --shards 1 --wait -- solve-awa lvels.pbz").stderr
    on.fails("array.sh -o out.pbz -- solve-awa", 2, "standard input")
    on.fails("array.sh -o out.pbz -- train-heuristic trees.pbz", 2, "train.sh")
    on.fails("array.sh -- solve-awa levels.pbz", 2, "-o")


def test_a_loop_that_cannot_be_submitted_whole_leaves_no_job(on):
    assert on.run("guide_loop.sh -o run --hold --trainer-job '-p nowhere'").returncode == 1
    assert not on("squeue --noheader")


def test_a_task_of_an_array_can_submit_and_a_silent_controller_is_waited_for(on):
    (on.folder / "squeue").write_text('#!/bin/sh\nmkdir asked 2>/dev/null && exit 1\nexec /usr/bin/squeue "$@"')
    train = "train.sh --cpu --wait --output=out.pbz -- train-heuristic --epochs 0 trees.pbz"
    on(f"chmod +x squeue; PATH=$PWD:$PATH SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_JOB_ID=999 {train}; test -d asked")
    assert on.records("out.pbz") == on.records("guide.pbz")


def test_a_gpu_that_the_build_cannot_use_is_not_wasted(on):
    if on.run("train-heuristic --epochs 0 --device cuda trees.pbz -o gpu.pbz").returncode == 0:
        pytest.skip("this build has a GPU")
    assert on.run(f"train.sh --wait -o out.pbz -- {ENDLESS}").returncode == 1
    assert "COPPICE_TORCH=cuda" in (on.folder / "out.pbz.log").read_text()


def test_the_loops(sh):
    output = sh(f"{SCRIPTS}/private_cluster.sh").decode()
    assert re.search(r"^learned +20 +20 +20 ", output, re.MULTILINE)
    assert "epoch=2" in output
