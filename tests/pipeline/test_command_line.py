import pytest

LIGHT_TOOLS = ["gen-instances", "import-instances", "expand-trees", "solve-awa", "evaluate", "eval"]
LIGHT_TOOLS += ["dump-stream", "filter-stream"]


@pytest.mark.parametrize("tool", [*LIGHT_TOOLS, "train-ppo", "train-alphazero", "train-heuristic"])
def test_help_and_version(sh, tool):
    assert b"Examples:" in sh(f"env {tool} --help")
    assert b"Coppice" in sh(f"env {tool} --version")
    assert (b"libtorch" in sh(f'ldd "$COPPICE_BIN/{tool}"')) == (tool not in LIGHT_TOOLS)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve-awa --model - < levels.pbz", "standard input"),
        ("solve-awa --resume levels.pbz", "-o FILE"),
        ("solve-awa --instance-time soon levels.pbz", "duration"),
        ("solve-awa --algorithm astar --weight 2 levels.pbz", "weight 1"),
        ("solve-awa --bound best levels.pbz", "matching"),
        ("solve-awa --frist levels.pbz", "--frist"),
        ("expand-trees --planner gnn poles.pbz", "--model"),
        ("expand-trees --planner gumbel --model policy.pbz poles.pbz", "which is for gnn"),
        ("expand-trees --rollout-steps 3 --model policy.pbz poles.pbz", "does not apply"),
        ("expand-trees --exploration 1 --model policy.pbz poles.pbz", "--expansion paper"),
        ("train-ppo --policy state --model policy.pbz poles.pbz", "another --policy"),
        ("train-ppo --policy state --message-dropout 0.1 poles.pbz", "no tree"),
        ("gen-instances sokoban --size 5 --boxes 9", "1 to 3 boxes"),
        ("gen-instances cartpole --boxes 2", "not an option of cartpole"),
        ("gen-instances chess", "sokoban"),
    ],
)
def test_bad_usage(sh, command, cause):
    sh.fails(command, 2, cause)


def test_a_dry_run_only_reads_the_command_line(sh):
    assert sh("solve-awa --dry-run a.pbz 'b c.pbz' -o out.pbz") == b"a.pbz\nb c.pbz\n"
    assert not list(sh.folder.glob("out*"))
    sh.fails("solve-awa --dry-run --instance-tme 1s", 2, "--instance-tme", "did you mean --instance-time?")


def test_a_stream_is_never_written_to_a_terminal(sh):
    result = sh.run("script -qec 'gen-instances cartpole' /dev/null")
    assert result.returncode == 2
    assert b"binary" in result.stdout


def test_options_come_from_a_config_file_unless_typed(sh):
    (sh.folder / "run.toml").write_text('count = 3\nsize = "9x6"\nboxes = 1\nseed = 5\n')
    typed = sh("gen-instances sokoban -n 3 --size 9x6 --boxes 1 --seed 6 | dump-stream")
    assert sh("gen-instances sokoban --config run.toml --seed 6 | dump-stream") == typed
    sh("echo 'label = my run, again' > run.toml")
    assert sh.rows("solve-awa --config run.toml levels.pbz | dump-stream")[0]["label"] == "my run, again"
    sh.fails("echo 'sead = 1' > run.toml; gen-instances sokoban --config run.toml", 2, "sead")
