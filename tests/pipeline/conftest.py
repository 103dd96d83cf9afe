"""Runs the built tools as users do, through bash, in a fresh folder."""

import contextlib
import json
import os
import shutil
import subprocess
import time

import coppice_stream
import pytest
import zstandard


class Shell:
    def __init__(self, folder):
        self.folder = folder
        self.wrapper = []
        self.env = {**os.environ, "PATH": os.environ["COPPICE_BIN"] + os.pathsep + os.environ["PATH"]}

    def run(self, command):
        arguments = [*self.wrapper, "bash", "-o", "pipefail", "-c", command]
        return subprocess.run(
            arguments, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, timeout=600
        )

    def start(self, command):
        return subprocess.Popen(["bash", "-c", f"exec {command}"], cwd=self.folder, env=self.env)

    def __call__(self, command):
        result = self.run(command)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def rows(self, command):
        return [json.loads(line) for line in self(command).splitlines()]

    def fails(self, command, code, *phrases):
        """The command exits with the code and one line that holds each phrase."""
        result = self.run(command)
        lines = result.stderr.decode().splitlines()
        assert (result.returncode, len(lines)) == (code, 1), result.stderr
        for phrase in phrases:
            assert phrase in lines[0]

    def records(self, name):
        """A stream's records by the Python reader, without their timings."""
        records = list(coppice_stream.read_records(self.folder / name))
        for record in records:
            clear_timings(record)
        return records

    def rewrite(self, source, target, change):
        """Writes a well-framed copy of a stream, with change() applied to each record."""
        plain = bytearray()
        for record in coppice_stream.read_all(self.folder / source):
            change(record)
            size = record.ByteSize()
            while size >= 0x80:
                plain.append(size & 0x7F | 0x80)
                size >>= 7
            plain += bytes([size]) + record.SerializeToString()
        (self.folder / target).write_bytes(zstandard.ZstdCompressor(write_checksum=True).compress(plain))


def summary(sh, command):
    return sh.rows(f"{command} | evaluate --format jsonl")[0]


def saved(path):
    """The data records so far in a file that is being written."""
    records = []
    with contextlib.suppress(FileNotFoundError, coppice_stream.StreamError):
        records.extend(coppice_stream.read_all(path))
    return [record for record in records if record.WhichOneof("body") not in ("header", "trailer")]


def wait_until(holds, seconds=300):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)


def clear_timings(message):
    for field, value in message.ListFields():
        if field.name.endswith("seconds"):
            message.ClearField(field.name)
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for part in value if field.label == field.LABEL_REPEATED else [value]:
                clear_timings(part)


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("samples"))
    shell("gen-instances sokoban --size 7-8 --boxes 2-3 -n 60 -o levels.pbz")
    shell("gen-instances cartpole --noise 1 --max-steps 30 -n 40 -o poles.pbz")
    shell("solve-awa levels.pbz -o solutions.pbz")
    shell("expand-trees --planner astar levels.pbz -o trees.pbz")
    shell("train-heuristic --epochs 0 trees.pbz -o guide.pbz")
    shell("train-ppo --epochs 0 poles.pbz -o policy.pbz")
    return shell.folder


@pytest.fixture
def sh(tmp_path, samples):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    return Shell(tmp_path)
