"""Public levels with known optima, from the folder that COPPICE_DATA names."""

import csv
import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("COPPICE_DATA", "")).resolve()
pytestmark = pytest.mark.skipif(not os.environ.get("COPPICE_DATA"), reason="COPPICE_DATA is not set")


def table(path):
    with open(path) as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


@pytest.mark.parametrize(
    "name",
    [
        "boxoban/unfiltered-test.txt",
        "boxoban/hard-000.txt",
        "sokoban/generated-12x12-6boxes.txt",
        "sokoban/chrestien-10x10-3boxes.txt",
        "sokoban/microban_155.xsb",
        "mazes/chrestien-15.maze",
        "mazes/chrestien-51.maze",
        "mazes/chrestien-61.maze",
    ],
)
def test_known_optima_are_proven(sh, name):
    path = DATA / name
    rows = sh.rows(f"import-instances '{path}' | solve-awa --max-expansions 2000000 | evaluate --each --format jsonl")
    for index, cost in table(path.with_suffix(".optimal.tsv")):
        assert (rows[int(index)]["status"], rows[int(index)]["cost"]) == ("optimal", int(cost))


def test_files_as_people_save_them(sh):
    cases = table(DATA / "as-typed/expected.tsv")
    assert cases
    for name, expected, *_ in cases:
        command = f"import-instances '{DATA}/as-typed/{name}'"
        if expected.startswith("error"):
            sh.fails(command, 1, name, "line")
        else:
            rows = sh.rows(f"{command} | solve-awa | evaluate --each --format jsonl")
            assert " ".join(str(row["cost"] or row["status"]) for row in rows) == expected


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("microban_155.xsb", [str(number) for number in range(1, 156)]),
        ("Microban_III.slc", [str(number) for number in range(1, 102)]),
        ("dh5.sok", [f"dh5#{number:02}" for number in range(1, 21)]),
    ],
)
def test_collections_import_whole_and_survive_both_round_trips(sh, name, titles):
    path = DATA / "sokoban" / name
    levels = sh.rows(f"import-instances '{path}' | tee all.pbz | dump-stream")
    assert [level["name"] for level in levels] == titles
    for written, read in [("text", "sok"), ("jsonl", "jsonl")]:
        assert (
            sh.rows(f"dump-stream --format {written} all.pbz | import-instances --format {read} | dump-stream")
            == levels
        )


def test_tsplib_optima_and_tours(sh):
    folder = DATA / "tsplib"
    sh(f"import-instances '{folder}'/*.tsp | solve-awa --max-expansions 300 -o all.pbz")
    rows = sh.rows(f"evaluate --each --format jsonl --optimal '{folder}/optimal.tsv' all.pbz")
    assert all(0 <= row["optimal_gap"] < 0.05 and row["lower_bound"] > 0.9 * row["optimum"] for row in rows)
    assert {"burma14", "ulysses16", "gr17", "gr24", "fri26", "berlin52"} <= {
        row["name"] for row in rows if row["status"] == "optimal"
    }
    optima = dict(table(folder / "optimal.tsv"))

    def take_published_tour(record):
        path = folder / f"{record.solution.instance.name}.opt.tour"
        if path.exists():
            solution = record.solution
            solution.plan = path.read_text().split("TOUR_SECTION")[1].split("-1")[0]
            solution.cost = solution.trace[0].cost = int(optima[solution.instance.name])
            del solution.trace[1:]

    sh.rewrite("all.pbz", "published.pbz", take_published_tour)
    sh("evaluate published.pbz")


def test_korfs_hundred_are_proven(sh):
    path = DATA / "tiles/korf100"
    solve = f"import-instances --goal blank-first '{path}.tiles' | solve-awa"
    (row,) = sh.rows(f"{solve} | evaluate --format jsonl --optimal '{path}.optimal.tsv'")
    assert (row["optimal"], row["optimal_gap"]) == (100, 0)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tiles/deepcubea-15.tiles", "--goal blank-last"),
        ("tiles/deepcubea-24.tiles", "--goal blank-last"),
        ("cube/deepcubea-3x3.cube", ""),
    ],
)
def test_deepcubeas_optima_are_never_passed_by_a_bound(sh, name, options):
    path = DATA / name
    solve = f"import-instances {options} '{path}' | solve-awa --max-expansions 2000"
    (row,) = sh.rows(f"{solve} | evaluate --format jsonl --optimal '{path.with_suffix('.optimal.tsv')}'")
    assert row["instances"] == len(path.read_text().splitlines())
    assert row["unsolvable"] == 0


def test_movingai_queries_have_their_stated_lengths(sh):
    for path in DATA.glob("movingai/*.scen"):
        stated = [float(line.split()[-1]) for line in path.read_text().splitlines()[1:]][::7]
        rows = sh.rows(f"import-instances --shard 0/7 '{path}' | solve-awa | evaluate --each --format jsonl")
        assert [row["cost"] for row in rows] == pytest.approx(stated, rel=1e-5)


def test_hard_sokoban_levels_get_a_plan(sh):
    paths = " ".join(f"'{DATA}/sokoban/{name}'" for name in ["microban_155.xsb", "generated-20x20-10boxes.txt"])
    (row,) = sh.rows(f"import-instances {paths} | solve-awa --gap 1 --max-expansions 4000000 | evaluate --format jsonl")
    assert row["solved"] == row["instances"]


def test_a_first_plan_ends_at_its_first_solved_position(sh):
    level = f"import-instances '{DATA}/sokoban/Microban_III.slc' | filter-stream --skip 54 --first 1"
    assert sh.rows(f"{level} | solve-awa --gap 1 | evaluate --format jsonl")[0]["solved"] == 1
