"""train-heuristic --admissible, solve-awa --bound MODEL, and audit-heuristic."""

import pytest
from conftest import summary


@pytest.mark.parametrize(
    ("small", "large", "tiny"),
    [
        ("sokoban --size 8-9 --boxes 3-4", "sokoban --size 11 --boxes 5", "sokoban --size 7 --boxes 3"),
        ("tsp --size 8-12", "tsp --size 18", "tsp --size 9"),
    ],
)
def test_training_raises_a_bound_that_stays_sound(sh, small, large, tiny):
    sh(f"gen-instances {small} -n 400 -o small.pbz; gen-instances {large} -n 30 --seed 1 -o large.pbz")
    sh("train-heuristic --admissible --epochs 0 small.pbz -o random.pbz")
    sh("train-heuristic --admissible --epochs 4 small.pbz -o trained.pbz")
    classical = summary(sh, "solve-awa large.pbz")
    random, trained = (
        summary(sh, f"solve-awa --weight 1 --bound {name}.pbz large.pbz") for name in ["random", "trained"]
    )
    assert (trained["optimal"], trained["mean_cost"], random["mean_cost"]) == (30, *[classical["mean_cost"]] * 2)
    assert trained["mean_expansions"] < 0.85 * random["mean_expansions"]
    for option in ["--model random.pbz", "--bound trained.pbz"]:
        (audit,) = sh.rows(f"gen-instances {tiny} -n 10 --seed 2 | audit-heuristic {option} --format jsonl")
        assert (audit["whole_instances"], audit["overestimates"], audit["inconsistent_edges"]) == (10, 0, 0)
        assert audit["solvable_states"] > 5000


@pytest.mark.parametrize(
    ("instances", "guide"),
    [
        ("sokoban --size 7 --boxes 3", "sokoban"),
        ("maze", "maze"),
        ("tiles --size 3x2", "tiles"),
        ("grid --size 12", None),
        ("cube --scramble 2", None),
    ],
)
def test_the_audit_passes_classical_bounds_and_finds_out_guides(sh, instances, guide):
    audit = f"gen-instances {instances} -n 5 | audit-heuristic --max-states 20000 --format jsonl"
    (found,) = sh.rows(f"{audit} --bound manhattan" if guide == "tiles" else audit)  # patterns are not consistent
    assert (found["overestimates"], found["inconsistent_edges"]) == (0, 0)
    assert found["whole_instances"] == (0 if "cube" in instances else 5)
    assert found["solvable_states"] > 10
    if guide:
        (found,) = sh.rows(f"{audit} --model {guide}")
        assert min(found["overestimates"], found["inconsistent_edges"]) > 0


def test_degenerate_levels_are_audited_and_trained_on(sh):
    (sh.folder / "odd.xsb").write_text("#######\n#@$ #.#\n#######\n\n####\n#@ #\n####\n\n#####\n#@$.#\n#####\n")
    sh("import-instances odd.xsb -o odd.pbz")
    for options in ["--admissible", "--net recurrent --method davi"]:
        sh(f"train-heuristic {options} --epochs 1 --updates 5 odd.pbz -o m.pbz")
        (found,) = sh.rows("audit-heuristic --model m.pbz --format jsonl odd.pbz")
        assert (found["whole_instances"], found["states"], found["solvable_states"]) == (3, 4, 3)


def test_a_bound_and_a_guide_go_together_and_not_in_each_others_place(sh):
    sh("train-heuristic --admissible --epochs 0 levels.pbz -o bound.pbz")
    both = summary(sh, "solve-awa --model guide.pbz --bound - levels.pbz < bound.pbz")
    assert (both["optimal"], both["mean_cost"]) == (60, summary(sh, "cat solutions.pbz")["mean_cost"])
    sh.fails("solve-awa --bound guide.pbz levels.pbz -o out", 1, "wanted a learned bound", "--model")
    sh.fails("solve-awa --model bound.pbz levels.pbz -o out", 1, "found a learned bound", "--bound")
    sh.fails("gen-instances tsp -n 1 | solve-awa --bound bound.pbz -o out", 1, "wanted a model for tsp")
    sh.fails("gen-instances maze -n 1 | train-heuristic --admissible -o out", 1, "has no family of bounds")
    sh.fails("solve-awa --bound - -o out < bound.pbz", 2, "two inputs are on standard input")
    sh.fails("solve-awa --bound bound.pbz levels.pbz -o bound.pbz", 2, "bound.pbz")
