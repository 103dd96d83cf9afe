"""Streams that earlier versions wrote must open whole. A folder of tests/fixtures is never changed once released."""

import hashlib
import json
import shutil
from pathlib import Path

import coppice_stream
import pytest

FIXTURES = Path(__file__).parent.parent / "fixtures"
EXPECTED = {
    (path.parent, name): facts
    for path in FIXTURES.glob("*/expected.json")
    for name, facts in json.loads(path.read_text()).items()
}
TRAINERS = {"tree-policy": "train-ppo", "state-policy": "train-ppo", "alphazero": "train-alphazero"}


def digest(value):
    """Of the fields that hold something, so that a field added later changes nothing."""

    def filled(part):
        if isinstance(part, dict):
            return {key: kept for key, inner in part.items() if (kept := filled(inner))}
        return [filled(inner) for inner in part] if isinstance(part, list) else part

    return hashlib.sha256(json.dumps(filled(value), sort_keys=True).encode()).hexdigest()[:16]


def outputs(sh, name, checkpoint):
    """Numbers that follow from the weights, and from nothing that a better search would change."""
    rows = [row for row in sh.rows("dump-stream instances.pbz") if row["domain"] == checkpoint["domain"]]
    (sh.folder / "own.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    sh("import-instances own.jsonl -o own.pbz")
    if checkpoint["network"] in TRAINERS:
        episodes = sh.rows(f"expand-trees --model {name} --planner policy --steps 1 own.pbz | dump-stream")
        return [episode["log_probabilities"][0] for episode in episodes]
    (audit,) = sh.rows(f"audit-heuristic --model {name} --format jsonl own.pbz")
    if checkpoint["network"] != "admissible":
        return [audit["overestimates"], audit["inconsistent_edges"]]
    assert audit["overestimates"] == audit["inconsistent_edges"] == 0
    return [row["lower_bound"] for row in sh.rows(f"solve-awa --bound {name} --max-expansions 1 own.pbz | dump-stream")]


@pytest.mark.parametrize(("folder", "name"), EXPECTED, ids=[f"{folder.name}/{name}" for folder, name in EXPECTED])
def test_a_stored_stream_opens_whole(sh, folder, name):
    shutil.copytree(folder, sh.folder, dirs_exist_ok=True)
    facts = EXPECTED[folder, name]
    rows = sh.rows(f"dump-stream {name}")
    assert digest(rows) == facts["digest"]
    assert sh.rows(f"filter-stream {name} | dump-stream") == rows
    assert len(list(coppice_stream.read_records(folder / name))) == len(rows)
    last = rows[-1]
    if last["type"] == "instance":
        sh(f"check-domain --max-states 20000 {name}")
    elif last["type"] != "checkpoint":
        assert len(sh.rows(f"evaluate --each --format jsonl {name}")) == len(rows)
    else:
        assert outputs(sh, name, last) == pytest.approx(facts["outputs"], rel=0.02)
        trainer = "train-heuristic --updates 2" + " --admissible" * (last["network"] == "admissible")
        if last["network"] in TRAINERS:
            trainer = TRAINERS[last["network"]] + " --epoch-steps 10"
        assert sh.rows(f"{trainer} --model {name} --epochs 1 own.pbz | dump-stream")[-1]["epoch"] == last["epoch"] + 1


def test_there_is_one_of_each_record_and_network(sh):
    assert set(EXPECTED) == {(path.parent, path.name) for path in FIXTURES.glob("*/*.pbz")}
    records = [record for folder, name in EXPECTED for record in coppice_stream.read_all(folder / name)]
    kinds = {field.name for field in records[0].DESCRIPTOR.oneofs_by_name["body"].fields}
    assert {record.WhichOneof("body") for record in records} == kinds
    guides = sh("train-heuristic --help").decode().split("--net ")[1].split()[0].split("|")
    assert {record.checkpoint.network for record in records} == {"", "admissible", *guides, *TRAINERS}
