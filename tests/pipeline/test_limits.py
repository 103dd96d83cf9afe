"""Input past a stated limit is refused, within little memory; and trainers take more input than they have memory."""

import pytest
import zstandard

CAPPED = "ulimit -v 1000000; ulimit -t 20; "
BOARD = "#####\n#@$.#\n#####\n"


def varint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number, payload):
    return varint(number << 3 | 2) + varint(len(payload)) + payload


TEXTS = {
    "wide.xsb": ("#" * 256 + "\n" + BOARD, "255"),
    "tall.xsb": (BOARD + "#####\n" * 100_000, "255"),
    "run.xsb": ("99999999999999999999#\n" + BOARD, "255"),
    "runs.xsb": ("999(" * 50 + "##" + ")" * 50 + "\n" + BOARD, "255"),
    "brackets.xsb": ("(" * 5_000_000 + "##" + ")" * 5_000_000 + "\n" + BOARD, "nested deeper than the limit of 100"),
    "elements.slc": ("<a>" * 5_000_000, "nested deeper than the limit of 100"),
    "entities.slc": (
        '<!DOCTYPE a [<!ENTITY e0 "##########">'
        + "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
        + "]><Level><L>&e12;</L></Level>",
        "amplification",
    ),
    "arrays.jsonl": ("[" * 20_000_000, "nested deeper than the limit of 100"),
    "start.jsonl": ('{"domain": "cartpole", "text": "' + "[" * 20_000_000 + '"}', "nested deeper"),
    "grid.jsonl": ('{"domain": "grid", "text": "0 0 1 0\\n' + "." * 5000 + '"}', "4096"),
    "wide.maze": ("S" + "." * 2000 + "G\n", "1024"),
    "size.tiles": ("99999x99999 blank-last 0 1 2 3\n", "64x64"),
    "cities.tsp": (
        "DIMENSION: 2000000000\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0\n",
        "5000",
    ),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_past_a_limit(sh, name):
    text, cause = TEXTS[name]
    (sh.folder / name).write_text(text)
    sh.fails(f"{CAPPED} import-instances -j 1 {name}", 1, name, cause)


def test_a_record_past_a_limit(sh):
    header = field(1, field(1, b"coppice") + b"\x10\x01")
    trees = field(5, field(16, b"") * 20_000_000)
    for record, cause in [
        (varint(2**30 + 1), "limit of 1 GiB"),
        (varint(len(trees)) + trees, "more parts than the limit"),
    ]:
        (sh.folder / "x.pbz").write_bytes(zstandard.compress(varint(len(header)) + header + record))
        for tool in ["dump-stream", "evaluate", "solve-awa", "solve-awa levels.pbz --model"]:
            sh.fails(f"{CAPPED} {tool} x.pbz -j 1", 1, "x.pbz", cause)


def test_the_longest_episode_is_within_the_limits(sh):
    play = "gen-instances cartpole --max-steps 1000000 -n 1 | expand-trees --model cartpole --budget 3"
    assert sh.rows(f"{play} | evaluate --format jsonl")[0]["mean_steps"] > 600_000


def test_a_request_past_a_limit(sh):
    sh.fails(f"{CAPPED} expand-trees --budget 100001 poles.pbz", 2, "100000")
    for request in ["sokoban --size 256", "maze --size 1025", "grid --size 4097", "tiles --size 65", "tsp --size 5001"]:
        sh.fails(f"{CAPPED} gen-instances {request}", 2, str(int(request.split()[-1]) - 1))


def test_a_network_that_claims_to_be_vast(sh):
    def change(record):
        for key in record.checkpoint.shape:
            if key in ("channels", "blocks", "embedding", "width"):
                record.checkpoint.shape[key] = 8192

    sh.rewrite("guide.pbz", "vast.pbz", change)
    sh.fails(f"{CAPPED} solve-awa -j 1 --model vast.pbz levels.pbz", 1, "vast.pbz", "weights")
    sh.fails("train-heuristic --model vast.pbz trees.pbz", 1, "weights")


def test_a_search_is_charged_for_no_earlier_one(sh):
    grids = "{ gen-instances grid --size 1500 --density 0 -n 1; gen-instances grid --size 16 -n 1; }"
    assert sh.rows(f"{grids} | solve-awa -j 1 --memory-limit 24M | dump-stream")[1]["status"] == "optimal"


@pytest.mark.parametrize(
    ("trainer", "source"),
    [
        ("train-heuristic --updates 20", "trees.pbz"),
        ("train-heuristic --updates 5 --loss auc --memory-limit 1G", "trees.pbz"),
        ("train-heuristic --updates 5 --method davi --memory-limit 1G", "levels.pbz"),
        ("train-ppo --epoch-steps 200", "poles.pbz"),
        ("train-ppo --model policy.pbz", "episodes.pbz"),
    ],
)
def test_input_that_waits_on_disk_gives_the_same_weights(sh, trainer, source):
    sh("expand-trees --model policy.pbz --act sample poles.pbz -o episodes.pbz")
    command = f"{trainer} --epochs 1 {source}"
    sh(f"{command} -o held.pbz; SLURM_MEM_PER_NODE=0.02 {command} -o spooled.pbz")
    assert sh.records("held.pbz") == sh.records("spooled.pbz")
    sh.fails(f"SLURM_MEM_PER_NODE=0.02 TMPDIR=nowhere {command}", 1, "nowhere", "set TMPDIR")


def test_a_trainers_memory_does_not_follow_its_input(sh):
    def peak_megabytes(copies):
        train = "SLURM_MEM_PER_NODE=8 /usr/bin/time -f %M -o peak train-heuristic --epochs 1 --updates 5 --hold-back 0"
        sh(f"cat $(yes trees.pbz | head -n {copies} || true) | {train} -o model.pbz")
        return int((sh.folder / "peak").read_text()) / 1024

    megabytes = len(sh("zstd -dc trees.pbz")) * 1500 / 2**20
    assert megabytes > 100
    assert peak_megabytes(2000) - peak_megabytes(500) < megabytes / 10


def test_an_update_from_many_episodes_takes_them_in_parts(sh):
    def peak_megabytes(count):
        play = f"gen-instances cartpole -n {count} | expand-trees --model cartpole --act sample --budget 0"
        train = "SLURM_MEM_PER_NODE=80 /usr/bin/time -f %M -o peak train-ppo --model cartpole --passes 1 --batch 5000"
        sh(f"{play} | {train} -o model.pbz")
        return int((sh.folder / "peak").read_text()) / 1024

    assert peak_megabytes(4000) < peak_megabytes(1000) + 100


def test_output_does_not_pile_up_behind_a_slow_reader(sh):
    play = "/usr/bin/time -f %M -o peak expand-trees -j 2 --model policy.pbz --budget 5 --steps 30 --planner gnn"
    sh("train-ppo --epochs 0 --width 16 --expansion paper levels.pbz -o policy.pbz")
    levels = "gen-instances sokoban --size 20 --boxes 9 -n 12000"
    megabytes = int(sh(f"{levels} | {play} | {{ sleep 10; zstd -dc; }} | wc -c")) / 2**20
    assert megabytes > 900
    assert int((sh.folder / "peak").read_text()) / 1024 < 300


def test_long_notes_and_a_thousand_boxes_are_no_slow_corner(sh):
    (sh.folder / "notes.xsb").write_text("lurd\n" * 100_000 + BOARD)
    rows = ["#" * 104, *["#" + " " * 102 + "#", "# " + "$ " * 50 + " #"] * 20, "#@" + " " * 101 + "#"]
    (sh.folder / "boxes.xsb").write_text("\n".join([*rows, *["# " + "." * 100 + " #"] * 10, "#" * 104]))
    solved = sh.rows(
        f"{CAPPED} import-instances -j 1 notes.xsb boxes.xsb | solve-awa -j 1 --max-expansions 1 | dump-stream"
    )
    assert solved[0]["cost"] == 1
    assert solved[1]["lower_bound"] >= 26_000
