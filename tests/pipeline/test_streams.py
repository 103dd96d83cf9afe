"""Damage, wrong kinds, order, shards and output files."""

import coppice_stream
import pytest

READERS = ["solve-awa", "expand-trees", "filter-stream", "dump-stream", "train-ppo --epochs 0"]
STAGES = [
    "gen-instances sokoban --size 7 --boxes 2 -n 50",
    "solve-awa levels.pbz",
    "solve-awa --model guide.pbz levels.pbz",
    "expand-trees --planner astar levels.pbz",
    "expand-trees poles.pbz",
    "expand-trees --model policy.pbz --act sample --budget 0-9 poles.pbz",
]


@pytest.mark.parametrize("tool", READERS)
def test_damaged_streams_are_refused(sh, tool):
    sh("head -c -30 levels.pbz > cut.pbz; : > empty.pbz; echo words > text.pbz; zstd -q text.pbz -o zstd.pbz")
    sh("zstd -dc levels.pbz | head -c -3 | zstd > no-trailer.pbz; cat no-trailer.pbz levels.pbz > joined.pbz")
    altered = bytearray((sh.folder / "levels.pbz").read_bytes())
    altered[len(altered) // 2] ^= 4
    (sh.folder / "altered.pbz").write_bytes(altered)
    causes = {"empty": "zero bytes", "text": "not a Coppice", "zstd": "not a Coppice", "missing": "No such file"}
    for name in ["cut", "no-trailer", "joined", "altered", *causes]:
        sh.fails(f"{tool} {name}.pbz -o out", 1, f"{name}.pbz", causes.get(name, "cut or damaged"))
        assert not (sh.folder / "out").exists()


def test_no_cut_or_flipped_byte_changes_the_records_unnoticed(sh):
    whole = sh("gen-instances cartpole -n 2")
    (sh.folder / "x.pbz").write_bytes(whole)
    expected = sh("dump-stream x.pbz")
    for at in range(len(whole)):
        (sh.folder / "x.pbz").write_bytes(whole[:at])
        sh.fails("dump-stream x.pbz", 1, "x.pbz")
        with pytest.raises(coppice_stream.StreamError):
            sh.records("x.pbz")
        (sh.folder / "x.pbz").write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        result = sh.run("dump-stream x.pbz")
        assert result.returncode == 1 or (result.returncode, result.stdout) == (0, expected)


def test_salvage_keeps_a_valid_prefix(sh):
    sh("head -c $(( $(stat -c %s solutions.pbz) / 2 )) solutions.pbz | filter-stream --salvage -o part.pbz")
    part = sh.records("part.pbz")
    assert len(part) > 10
    assert part == sh.records("solutions.pbz")[: len(part)]


def test_a_newer_format_is_refused_by_number(sh):
    def change(record):
        if record.HasField("header"):
            record.header.format_version = 99

    sh.rewrite("levels.pbz", "new.pbz", change)
    sh.fails("dump-stream new.pbz", 1, "format version 99")


@pytest.mark.parametrize(
    ("command", "wanted", "found"),
    [
        ("solve-awa solutions.pbz", "instances", "solutions"),
        ("evaluate levels.pbz", "solutions", "instances"),
        ("train-heuristic solutions.pbz", "labelled trees", "solutions"),
        ("train-ppo trees.pbz", "instances", "labelled trees"),
        ("solve-awa --model levels.pbz levels.pbz", "checkpoints", "instances"),
        ("solve-awa --model policy.pbz levels.pbz", "a heuristic", "a tree policy"),
        ("expand-trees --model guide.pbz poles.pbz", "a tree policy", "a heuristic"),
        ("expand-trees --model policy.pbz levels.pbz", "a model for sokoban", "one for cartpole"),
        ("solve-awa poles.pbz", "an instance with a goal", "cartpole"),
        ("import-instances --format sok levels.pbz", "text", "a stream"),
    ],
)
def test_the_wrong_kind_says_what_was_wanted_and_found(sh, command, wanted, found):
    sh.fails(f"{command} -o out", 1, f"wanted {wanted}", f"found {found}")
    assert not list(sh.folder.glob("out*"))


def test_a_full_disk_is_an_error(sh):
    for command in ["solve-awa levels.pbz", "evaluate solutions.pbz", "train-ppo --epochs 0 poles.pbz"]:
        sh.fails(f"{command} > /dev/full", 1, "No space left")
    sh.fails("ulimit -f 2; solve-awa levels.pbz -o out.pbz", 1, "out.pbz", "cannot write")
    assert not (sh.folder / "out.pbz").exists()
    sh("solve-awa levels.pbz -o out.pbz --resume")
    assert sh.records("out.pbz") == sh.records("solutions.pbz")


@pytest.mark.parametrize("stage", STAGES)
def test_threads_and_shards_change_no_record(sh, stage):
    sh(f"{stage} -j 1 -o one.pbz && {stage} -j 2 -o two.pbz")
    sh(f"for k in 0 1 2; do {stage} --shard $k/3 -o s$k.pbz || exit; done")
    sh("filter-stream --merge s2.pbz s0.pbz s1.pbz -o merged.pbz; cat s?.pbz | filter-stream --merge -o joined.pbz")
    one = sh.records("one.pbz")
    assert len(one) >= 40
    assert one == sh.records("two.pbz") == sh.records("merged.pbz") == sh.records("joined.pbz")


def test_a_shard_stays_one_down_a_pipeline(sh):
    sh("filter-stream --shard 0/2 levels.pbz | solve-awa -o a.pbz")
    sh("filter-stream --shard 1/2 levels.pbz | solve-awa -o b.pbz; filter-stream --merge a.pbz b.pbz -o all.pbz")
    assert sh.records("all.pbz") == sh.records("solutions.pbz")


def test_merge_refuses_what_is_not_one_whole_run(sh):
    sh("for k in 0 1; do solve-awa --shard $k/2 levels.pbz -o s$k.pbz; done")
    sh("solve-awa --shard 1/2 --first levels.pbz -o other.pbz")
    sh.fails("filter-stream --merge s0.pbz -o out", 1, "shard 1/2 is missing")
    sh.fails("filter-stream --merge s0.pbz s1.pbz s1.pbz -o out", 1, "repeated")
    sh.fails("cat s0.pbz s0.pbz > twice.pbz; filter-stream --merge twice.pbz s1.pbz -o out", 1, "repeated")
    sh.fails("filter-stream --merge s0.pbz other.pbz -o out", 1, "--first")
    sh("gen-instances sokoban -n 4 --seed 9 | solve-awa --shard 1/2 levels.pbz - -o longer.pbz")
    sh.fails("filter-stream --merge s0.pbz longer.pbz -o out", 1, "other input")


def test_shards_joined_by_cat_are_not_taken_for_the_first(sh):
    sh("for k in 0 1; do filter-stream --shard $k/2 levels.pbz -o s$k.pbz; done; cat s0.pbz s1.pbz > all.pbz")
    sh("for k in 0 1; do solve-awa --shard $k/2 all.pbz -o r$k.pbz; done")
    assert len(sh.rows("filter-stream --merge r0.pbz r1.pbz | dump-stream")) == 60
    sh("solve-awa all.pbz -o both.pbz; solve-awa s1.pbz -o second.pbz")
    sh.fails("filter-stream --merge both.pbz second.pbz -o out", 1, "joined together")


def test_filters(sh):
    def indices(command):
        return [row.get("instance", row)["index"] for row in sh.rows(f"{command} | dump-stream")]

    assert indices("filter-stream --skip 3 --first 2 levels.pbz") == [3, 4]
    assert indices("filter-stream --first 0 levels.pbz") == []
    assert indices("filter-stream --first 57 solutions.pbz | filter-stream --exclude - levels.pbz") == [57, 58, 59]
    assert len(indices("cat levels.pbz solutions.pbz poles.pbz | filter-stream --type instance")) == 100
    sh("solve-awa --max-expansions 5 levels.pbz -o some.pbz")
    unsolved = [r.solution.instance.index for r in sh.records("some.pbz") if not r.solution.HasField("cost")]
    assert 0 < len(unsolved) < 60
    assert indices("filter-stream --status unsolved some.pbz") == unsolved


def test_headers_name_the_commands_and_seeds(sh):
    sh("gen-instances sokoban -n 2 --seed 7 | solve-awa --model guide.pbz -o out.pbz")
    commands = next(coppice_stream.read_all(sh.folder / "out.pbz")).header.commands
    tools = ["gen-instances", "expand-trees", "train-heuristic", "gen-instances", "solve-awa"]
    assert [command.tool for command in commands] == tools
    assert (commands[3].seed, list(commands[4].arguments[:2])) == (7, ["--model", "guide.pbz"])


def test_a_writer_whose_reader_has_gone_stops_quietly(sh):
    result = sh.run("gen-instances cartpole -n 1000000000 | filter-stream | dump-stream | head -1")
    assert (result.returncode, result.stderr) == (0, b"")


def test_outputs_never_replace_inputs(sh):
    before = (sh.folder / "levels.pbz").read_bytes()
    sh("ln -s levels.pbz link.pbz")
    for command in ["solve-awa levels.pbz -o link.pbz", "solve-awa -o levels.pbz < levels.pbz"]:
        sh.fails(command, 2, "also an input")
    sh.fails("solve-awa --model guide.pbz levels.pbz -o guide.pbz", 2, "also an input")
    sh.fails("solve-awa missing.pbz -o levels.pbz", 1, "missing.pbz")
    assert (sh.folder / "levels.pbz").read_bytes() == before


def test_a_second_writer_is_locked_out(sh):
    sh.fails("flock out.pbz.partial solve-awa levels.pbz -o out.pbz", 1, "another process")
