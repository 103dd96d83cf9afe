"""evaluate trusts nothing."""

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
