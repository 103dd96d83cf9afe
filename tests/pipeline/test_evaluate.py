"""evaluate trusts nothing."""

import csv
import io
import statistics

import pytest


def cheaper(solution):
    solution.cost -= 1
    solution.lower_bound -= 1


def shorter(solution):
    cheaper(solution)
    solution.plan = solution.plan[:-1]


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (cheaper, "the plan costs"),
        (shorter, "does not reach the goal"),
        (lambda solution: setattr(solution, "plan", solution.plan.lower()), "the rules make it"),
        (lambda solution: setattr(solution, "plan", "u" * 9), "of the plan"),
        (lambda solution: setattr(solution, "lower_bound", solution.cost - 1), "lower bound"),
        (lambda solution: setattr(solution, "status", solution.unsolvable), "status"),
        (lambda solution: setattr(solution.trace[0], "lower_bound", 1000), "trace"),
    ],
)
def test_a_forged_solution_fails(sh, forge, cause):
    sh.rewrite("solutions.pbz", "forged.pbz", lambda record: record.position == 7 and forge(record.solution))
    sh.fails("evaluate forged.pbz", 1, "forged.pbz, record 8", cause)


@pytest.mark.parametrize(("field", "value"), [("return", 31), ("solved", True), ("plan", "l" * 30)])
def test_a_forged_episode_fails(sh, field, value):
    sh("expand-trees --planner random poles.pbz | filter-stream --status unsolved --first 1 -o one.pbz")
    sh("evaluate one.pbz")
    sh.rewrite("one.pbz", "forged.pbz", lambda r: r.HasField("episode") and setattr(r.episode, field, value))
    sh.fails("evaluate forged.pbz", 1, "forged.pbz, record 1", "plan")


def test_known_optima_are_checked_both_ways(sh):
    first = sh.records("solutions.pbz")[0].solution
    for change, cause in [(1, "below the given optimum"), (-1, "above the given optimum")]:
        (sh.folder / "optima.tsv").write_text(f"name\tcost\r\n{first.instance.name}\t{first.cost + change}\r\n")
        sh.fails("evaluate --optimal optima.tsv solutions.pbz", 1, cause)
    (sh.folder / "optima.tsv").write_text(f"# by hand\nindex\tcost\n0.0\t{first.cost}\n1.0\t\n2.0\tNaN\n")
    assert sh.rows("evaluate --format jsonl --optimal optima.tsv solutions.pbz")[0]["known_optima"] == 1
    (sh.folder / "optima.tsv").write_text("name\tcost\nelsewhere\t3\n")
    sh.fails("evaluate --optimal optima.tsv solutions.pbz", 1, "nothing was checked")
    (sh.folder / "optima.tsv").write_text("index,cost\n0,3\n")
    sh.fails("evaluate --optimal optima.tsv solutions.pbz", 1, "optima.tsv: line 1", "tabs")


def test_a_summary_is_the_mean_of_its_rows(sh):
    sh("solve-awa --model guide.pbz --max-expansions 6 --label short levels.pbz -o short.pbz")
    rows = sh.rows("evaluate --each --format jsonl short.pbz")
    keys = "index name label status stopped_by cost lower_bound plan expansions generated seconds trace"
    assert list(rows[0]) == [*keys.split(), "train_seed", "epoch", "train_seconds", "seen_in_training"]
    assert sum(row["seen_in_training"] for row in rows) == 54  # a tenth was held back
    costs = [row["cost"] for row in rows if row["cost"] is not None]
    short, full = sh.rows("evaluate --format jsonl short.pbz solutions.pbz")
    assert (short["label"], short["instances"], short["solved"], full["optimal"]) == ("short", 60, len(costs), 60)
    assert short["mean_cost"] == pytest.approx(sum(costs) / len(costs))
    assert short["primal_integral"] >= 1 - len(costs) / 60 > 0
    groups = sh.rows("evaluate --format jsonl --group-by status short.pbz")
    assert {row["status"] for row in groups} == {row["status"] for row in rows}


def each(sh, name):
    return sh.rows(f"evaluate --each --format jsonl {name}")


def test_runs_are_paired_by_content_and_compared_on_what_all_solved(sh):
    sh("solve-awa --first --weight 5 --max-expansions 5 --label quick levels.pbz -o quick.pbz")
    # The other run has fewer instances, in another order and with other indices.
    sh("dump-stream levels.pbz | tail -n 50 | tac > some.jsonl")
    sh("import-instances some.jsonl | solve-awa --label full -o full.pbz")
    quick = {row["name"]: row for row in each(sh, "quick.pbz")}
    pairs = [(quick[row["name"]], row) for row in each(sh, "full.pbz")]
    common = [pair for pair in pairs if pair[0]["cost"] is not None]
    assert 5 < len(common) < 50

    first, second = sh.rows("evaluate --format jsonl quick.pbz full.pbz")
    assert (first["common_instances"], second["paired_instances"], second["baseline"]) == (len(common), 50, "quick")
    assert second["coverage_difference"] == pytest.approx(1 - len(common) / 50)
    for key in ["cost", "expansions", "seconds"]:
        assert first[f"common_{key}"] == pytest.approx(statistics.mean(a[key] for a, _ in common))
        assert second[f"{key}_difference"] == pytest.approx(statistics.mean(b[key] - a[key] for a, b in common))
    differences = [b["expansions"] - a["expansions"] for a, b in common]
    width = second["expansions_difference_high"] - second["expansions_difference_low"]
    assert width == pytest.approx(2 * 1.96 * statistics.pstdev(differences) / len(common) ** 0.5, rel=0.15)

    swapped = sh.rows("evaluate --format jsonl --baseline full quick.pbz full.pbz")[0]
    assert swapped["cost_difference_low"] == pytest.approx(-second["cost_difference_high"], abs=1e-4)
    assert sh("evaluate -j 1 quick.pbz full.pbz") == sh("evaluate -j 3 quick.pbz full.pbz")
    assert b"Paired differences from quick" in sh("evaluate quick.pbz full.pbz")
    sh.fails("evaluate --baseline slow quick.pbz", 2, "no run is called 'slow'")


def test_runs_on_other_instances_are_compared_among_themselves(sh):
    sh("gen-instances sokoban --size 7 --boxes 1 -n 9 --seed 5 -o other.pbz")
    sh("solve-awa --label a other.pbz -o a.pbz; solve-awa --label b --first other.pbz -o b.pbz")
    alone, _, b = sh.rows("evaluate --format jsonl solutions.pbz a.pbz b.pbz")
    assert "baseline" not in alone
    assert (b["baseline"], b["common_instances"]) == ("a", 9)
    (sh.folder / "optima.tsv").write_text("index\tcost\n0\t1000\n")
    sh("for f in levels other; do solve-awa --max-expansions 0 $f.pbz; done > unsolved.pbz")
    sh.fails("evaluate --optimal optima.tsv unsolved.pbz", 1, "the same index")


def test_gaps(sh):
    optima = [row["cost"] for row in each(sh, "solutions.pbz")][:40]
    (sh.folder / "optima.tsv").write_text("index\tcost\n" + "".join(f"{i}\t{cost}\n" for i, cost in enumerate(optima)))
    sh("solve-awa --first --weight 10 levels.pbz -o first.pbz")
    rows = each(sh, "--optimal optima.tsv first.pbz")
    gaps = [row["cost"] / optimum - 1 for row, optimum in zip(rows, optima, strict=False)]
    assert [row["optimal_gap"] for row in rows] == pytest.approx(gaps + [None] * 20)
    (summary,) = sh.rows("evaluate --format jsonl --optimal optima.tsv first.pbz")
    assert summary["known_optima"] == 40
    assert summary["optimal_gap"] == pytest.approx(statistics.mean(gaps)) != 0
    assert summary["proven_gap"] == pytest.approx(statistics.mean(1 - row["lower_bound"] / row["cost"] for row in rows))


def test_a_proof_that_another_run_refutes_fails(sh):
    def forge(record):
        if record.HasField("solution") and record.position == 3:
            record.solution.status = record.solution.unsolvable
            record.solution.ClearField("lower_bound")

    sh("solve-awa --max-expansions 0 --label wrong levels.pbz -o none.pbz")
    sh.rewrite("none.pbz", "forged.pbz", forge)
    sh.fails("evaluate solutions.pbz forged.pbz", 1, "forged.pbz, record 4", "disagree")


def test_seeds_widen_the_interval_and_repeats_do_not_narrow_it(sh):
    def as_seed(seed):
        return lambda record: record.HasField("episode") and setattr(record.episode.model, "train_seed", seed)

    for seed, budget in enumerate([0, 5, 50]):
        sh(f"expand-trees --budget {budget} --label run --no-trees poles.pbz -o plain{seed}.pbz")
        sh.rewrite(f"plain{seed}.pbz", f"seed{seed}.pbz", as_seed(seed))

    def width(files):
        (row,) = sh.rows(f"evaluate --format jsonl {files}")
        return row["mean_return_high"] - row["mean_return_low"]

    assert width("seed?.pbz") > 2 * width("plain?.pbz")
    assert width("plain0.pbz plain0.pbz plain0.pbz") == pytest.approx(width("plain0.pbz"), abs=1e-3)
    (row,) = sh.rows("evaluate --format jsonl seed?.pbz")
    assert (row["instances"], row["distinct_instances"], row["train_seeds"]) == (120, 40, 3)


def test_instances_that_were_trained_on_are_counted(sh):
    sh("(cat levels.pbz; gen-instances sokoban -n 5 --seed 9) | solve-awa --model guide.pbz --first -o mixed.pbz")
    assert sh.rows("evaluate --format jsonl mixed.pbz")[0]["seen_in_training"] == 54
    assert b"seen_in_training" in sh("evaluate mixed.pbz")


def test_no_csv_cell_is_a_formula(sh):
    (sh.folder / "a.sok").write_text("#####\n#@$.#\n#####\nTitle: =1+1\n")
    sh("import-instances a.sok -o a.pbz; solve-awa --label @a a.pbz -o 1.pbz; solve-awa --label +b a.pbz -o 2.pbz")
    (row,) = csv.DictReader(io.StringIO(sh("evaluate --each --format csv 1.pbz").decode()))
    assert (row["name"], row["label"]) == ("'=1+1", "'@a")
    _, row = csv.DictReader(io.StringIO(sh("evaluate --format csv 1.pbz 2.pbz").decode()))
    assert (row["label"], row["baseline"]) == ("'+b", "'@a")
