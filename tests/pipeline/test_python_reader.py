"""The Python reader agrees with dump-stream, under the distribution's protobuf and under a recent one."""

import array
import os
import shutil
import sys
from pathlib import Path

import coppice_stream
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

FORMATS = Path(coppice_stream.__file__).parent
PRINT = (
    "import coppice_stream, json, sys; [print(json.dumps(row)) for row in coppice_stream.read_dicts(sys.stdin.buffer)]"
)


@pytest.mark.parametrize("python", [sys.executable, f"{os.environ['COPPICE_VENV']}/bin/python"])
def test_dictionaries_are_dump_streams_lines(sh, python):
    sh("expand-trees --model policy.pbz --steps 2 --budget 3 poles.pbz -o episodes.pbz")
    sh("solve-awa --model guide.pbz --max-expansions 3 levels.pbz -o unsolved.pbz; cat *.pbz > all")
    for name in ["coppice_stream.py", "coppice.binpb"]:
        shutil.copy(FORMATS / name, sh.folder)
    found = sh.rows(f"PYTHONPATH= {python} -W error -c '{PRINT}' < all")
    assert {row["type"] for row in found} == {"instance", "solution", "episode", "tree", "checkpoint", "training_set"}
    assert found == sh.rows("dump-stream all")


def test_weights_are_named_arrays_of_the_chosen_checkpoint(sh):
    def score(record):
        if record.HasField("checkpoint"):
            record.checkpoint.validation_score = -abs(record.checkpoint.epoch - 2)

    sh("train-ppo -q --epochs 3 --checkpoint-every 1 --epoch-steps 100 poles.pbz -o trained.pbz")
    sh.rewrite("trained.pbz", "p.pbz", score)
    checkpoints = sh.rows("filter-stream --type checkpoint p.pbz | dump-stream")
    for choice, epoch in [("best", 2), ("last", 3), (1, 1)]:
        weights = coppice_stream.read_weights(sh.folder / "p.pbz", choice)
        for (name, values), tensor in zip(weights.items(), checkpoints[epoch - 1]["weights"], strict=True):
            assert (name, values.shape) == (tensor["name"], (tensor["rows"], tensor["columns"]))
            assert [value for row in values.tolist() for value in row] == list(array.array("f", tensor["values"]))
    with pytest.raises(coppice_stream.StreamError, match="no checkpoint 9"):
        coppice_stream.read_weights(sh.folder / "p.pbz", 9)


def test_the_compiled_schema_is_current(sh):
    sh(f"protoc -I'{FORMATS}' --descriptor_set_out=fresh coppice.proto")
    fresh, kept = (
        FileDescriptorSet.FromString(path.read_bytes()) for path in [sh.folder / "fresh", FORMATS / "coppice.binpb"]
    )
    assert kept == fresh, "in formats/, run: protoc --descriptor_set_out=coppice.binpb coppice.proto"
