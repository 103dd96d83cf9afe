"""Each use of threads, with more of them than processors. The thread sanitizer runs these."""

import pytest

MAPPINGS = [
    "gen-instances sokoban --size 7 --boxes 2 -n 50",
    "import-instances levels.xsb",
    "solve-awa levels.pbz",
    "solve-awa --model guide.pbz --first levels.pbz",
    "solve-awa mixed.pbz",
    "expand-trees --planner astar levels.pbz",
    "expand-trees --model policy.pbz --act sample --budget 0-9 poles.pbz poles.pbz poles.pbz",
]
TRAINERS = [
    "train-heuristic --updates 4 trees.pbz",
    "train-heuristic --updates 2 --loss auc trees.pbz",
    "train-heuristic --updates 2 --method davi --max-expansions 50 levels.pbz",
    "train-heuristic --updates 2 --net cnn --max-expansions 20 levels.pbz",
    "train-heuristic --updates 2 --admissible levels.pbz",
    "SLURM_MEM_PER_NODE=0.02 train-heuristic --updates 4 trees.pbz",
    "train-ppo --epoch-steps 300 poles.pbz",
    "train-alphazero --epoch-steps 200 poles.pbz",
]
WRITERS = [
    "evaluate --horizon-expansions 9 solutions.pbz",
    "dump-stream trees.pbz",
    "audit-heuristic levels.pbz",
    "check-domain levels.pbz",
]


@pytest.mark.parametrize("command", MAPPINGS + [f"{trainer} --epochs 1" for trainer in TRAINERS])
def test_threads_change_no_record(sh, command):
    (sh.folder / "m.map").write_text("map\n...\n.@.\n...\n")
    (sh.folder / "m.scen").write_text("0 m.map 3 3 0 0 2 2 4\n" * 20)
    sh("dump-stream --format text levels.pbz > levels.xsb")
    sh("{ gen-instances tiles --size 3 -n 20; import-instances m.scen; gen-instances tsp -n 20; } > mixed.pbz")
    sh(f"{command} -j 1 -o one.pbz && {command} -j 4 -o four.pbz")
    assert sh.records("one.pbz") == sh.records("four.pbz")


@pytest.mark.parametrize("command", WRITERS)
def test_threads_change_no_text(sh, command):
    assert sh(f"{command} -j 1") == sh(f"{command} -j 4")


def test_a_signal_or_an_error_stops_every_thread(sh):
    sh("gen-instances sokoban --size 30 --boxes 30 -n 8 -o hard.pbz")
    sh.fails("timeout --preserve-status 2 solve-awa -q -j 4 hard.pbz -o out.pbz", 75, "signal")
    sh.fails("solve-awa -j 4 levels.pbz poles.pbz hard.pbz -o out.pbz", 1, "cartpole")
