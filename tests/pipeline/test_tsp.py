"""TSP through every tool."""

import itertools
import math
import random

import pytest

SQUARE = "NAME: square\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
CORNERS = "1 0 0\n2 30 40\n3 30 0\n4 0 40\n"
MATRIX = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"


def each(sh, command, options=""):
    return sh.rows(f"{command} | evaluate --each --format jsonl {options}")


def test_generated_optima_are_the_shortest_of_all_tours(sh):
    instances = sh.rows("gen-instances tsp --size 4-7 -n 30 | tee cities.pbz | dump-stream")
    lengths = []
    for instance in instances:
        first, *rest = (tuple(map(float, line.split())) for line in instance["text"].splitlines()[1:])
        tours = ([first, *order, first] for order in itertools.permutations(rest))
        lengths.append(min(sum(map(math.dist, tour, tour[1:])) for tour in tours))
    (sh.folder / "best.tsv").write_text("index\tcost\n" + "".join(f"{i}\t{x:.6f}\n" for i, x in enumerate(lengths)))
    rows = each(sh, "solve-awa cities.pbz", "--optimal best.tsv")
    assert [row["cost"] for row in rows] == pytest.approx(lengths, abs=1e-8)
    assert {(row["status"], row["optimal_gap"]) for row in rows} == {("optimal", 0)}
    (sh.folder / "best.tsv").write_text(f"index\tcost\n0\t{lengths[0] + 1e-4}\n")
    sh.fails("solve-awa cities.pbz | evaluate --optimal best.tsv", 1, "below the given optimum")


def test_proven_solutions_give_the_gaps_of_episodes(sh):
    sh("gen-instances tsp -n 20 -o cities.pbz; solve-awa cities.pbz -o best.pbz")
    episodes = each(sh, "expand-trees --planner random cities.pbz", "--optimal best.pbz")
    for episode, best in zip(episodes, each(sh, "cat best.pbz"), strict=True):
        assert sorted(map(int, episode["plan"].split())) == list(range(1, 11))
        assert episode["optimal_gap"] == pytest.approx(-episode["return"] / best["cost"] - 1)
    sh.fails("evaluate solutions.pbz --optimal best.pbz", 1, "nothing in it matches")


@pytest.mark.parametrize(
    "text",
    [
        (SQUARE + CORNERS + "EOF\n").replace("\n", "\r\n"),
        "\ufeff" + SQUARE.lower().replace(":", " : ") + "\n" + CORNERS.replace(" ", "\t").strip(),
        SQUARE.replace("square", "square.tsp\nCOMMENT: EOF: 3")
        + "4 0 4e1\n3 +30 -0\n2 30.0 40\n1 0 0\n-1\nEOF\n-- notes\nCOMMENT: 140",
    ],
)
def test_spellings_of_one_file(sh, text):
    (sh.folder / "a.tsp").write_text(SQUARE + CORNERS)
    (sh.folder / "B.TSP").write_text(text, newline="")
    assert sh.rows("import-instances B.TSP | dump-stream") == sh.rows("import-instances a.tsp | dump-stream")
    assert each(sh, "import-instances B.TSP | solve-awa")[0]["cost"] == 140


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SQUARE + CORNERS[:-7], "lists 3 cities"),
        (SQUARE + CORNERS + "5 1 1\n", "lists 5 cities"),
        (SQUARE + CORNERS.replace("4 0", "3 0"), "city 3 is listed twice"),
        (SQUARE + CORNERS.replace("30 40", "30,5 40"), "found '30,5'"),
        (SQUARE + CORNERS.replace("30 40", "nan 40"), "found 'nan'"),
        (SQUARE + CORNERS.replace("30 40", "1e12 40"), "further than"),
        (SQUARE + CORNERS + "FIXED_EDGES_SECTION\n1 2\n-1\n", "FIXED_EDGES_SECTION"),
        (SQUARE.replace("TSP", "ATSP") + CORNERS, "ATSP"),
        (SQUARE.replace("4", "999999999") + CORNERS, "2 to 5000"),
        (SQUARE.replace("EUC_2D", "EUC_3D") + CORNERS, "EUC_3D"),
        (MATRIX + "0 1 2 1 0 3 2 4 0", "only symmetric"),
        (MATRIX + "0 1.5 2 1.5 0 3 2 3 0", "1.5 is not a whole number"),
    ],
)
def test_malformed_files(sh, text, cause):
    (sh.folder / "a.tsp").write_text(text)
    sh.fails("import-instances a.tsp", 1, "a.tsp", "line 1", cause)


def test_solutions_survive_the_trip_through_text(sh):
    (sh.folder / "a.tsp").write_text(SQUARE + CORNERS + "NAME: m\n" + MATRIX + "0 1 2 1 0 3 2 3 0")
    sh("(import-instances a.tsp; gen-instances tsp -n 3) | solve-awa | tee all.pbz | dump-stream --format text > b.tsp")
    before, after = (each(sh, command) for command in ["cat all.pbz", "import-instances b.tsp | solve-awa"])
    assert len(before) == 5
    assert [(row["name"], row["cost"]) for row in before] == [(row["name"], row["cost"]) for row in after]
    assert sh("dump-stream --format svg all.pbz").count(b"<polygon") == 5


@pytest.mark.parametrize("train", ["train-ppo", "train-ppo --policy state", "train-alphazero --planner gumbel"])
def test_a_tour_does_not_depend_on_units_or_origin(sh, train):
    sh(f"gen-instances tsp --size 5-8 -n 50 | {train} --epochs 1 --epoch-steps 300 -o m.pbz")
    draw = random.Random(1)
    points = [(draw.randrange(64), draw.randrange(64)) for _ in range(40)]
    with open(sh.folder / "a.tsp", "w") as file:
        for scale, origin in [(1, 0), (1000, 0), (0.37, -5e4), (1e-3, 7)]:
            file.write(SQUARE.replace("4", "40"))
            file.writelines(f"{i} {x * scale + origin} {y * scale - origin}\n" for i, (x, y) in enumerate(points, 1))
    rows = each(sh, "import-instances a.tsp | expand-trees --model m.pbz")
    assert (len(rows), len({row["plan"] for row in rows}), rows[0]["solved"]) == (4, 1, True)


def test_a_network_refuses_a_problem_without_coordinates(sh):
    (sh.folder / "a.tsp").write_text(MATRIX + "0 1 2 1 0 3 2 3 0")
    sh("import-instances a.tsp -o a.pbz; gen-instances tsp -n 5 | train-ppo --epochs 0 -o m.pbz")
    sh.fails("expand-trees --model m.pbz a.pbz", 1, "needs coordinates")
    sh.fails("train-ppo a.pbz", 1, "needs coordinates")
    assert each(sh, "expand-trees a.pbz")[0]["return"] == -6


def test_the_attention_model_learns_and_can_train_on_recorded_episodes(sh):
    sh("gen-instances tsp -n 200 --seed 2 -o test.pbz; solve-awa test.pbz -o best.pbz")
    sh("gen-instances tsp -n 5000 -o train.pbz")
    for epochs in [0, 12]:
        sh(f"train-ppo --budget 0-4 --epochs {epochs} --hold-back 0 train.pbz -o m{epochs}.pbz")
    play = "expand-trees --budget 4 test.pbz --model"
    before, after = (sh.rows(f"{play} m{n}.pbz | evaluate --optimal best.pbz --format jsonl")[0] for n in [0, 12])
    assert after["optimal_gap"] < min(0.04, before["optimal_gap"] / 2)

    sh(f"{play} m12.pbz --act sample --steps 5 | tee episodes.pbz | train-ppo --model m12.pbz -o next.pbz")
    assert sh.records("next.pbz")[-1].checkpoint.metrics["ratio_error"] < 1e-4

    def spoil(record):
        for tree in record.episode.trees:
            tree.observations[6] = 10

    sh.rewrite("episodes.pbz", "bad.pbz", spoil)
    sh.fails("train-ppo --model m12.pbz bad.pbz", 1, "names an item")
