"""Tiles, grids and the cube through the tools, their cached tables, and the algorithms' options."""

import os
import random

import coppice_stream
import pytest

MAP = "type octile\nheight 4\nwidth 5\nmap\n.....\n.@@T.\n.WW@.\nG.S@.\n"
QUERIES = [(0, 0, 4, 3), (1, 2, 0, 3), (0, 0, 1, 2), (2, 3, 2, 3)]


def scenario(sh, queries, size="5\t4"):
    (sh.folder / "my room.map").write_text(MAP)
    rows = "".join(f"0\tmaps/my room.map\t{size}\t" + "\t".join(map(str, query)) + "\t1.5\n" for query in queries)
    (sh.folder / "room.scen").write_text("version 1\n" + rows)


def results(sh, command):
    return [
        row["status"] if row["cost"] is None else row["cost"]
        for row in sh.rows(f"{command} | evaluate --each --format jsonl")
    ]


def maps_in(sh, name):
    return [bool(record.shared) for record in sh.records(name)]


def test_a_map_is_stored_once_and_follows_its_queries_everywhere(sh):
    scenario(sh, QUERIES)
    wanted = [7, pytest.approx(2**0.5), "unsolvable", 0]
    assert results(sh, "import-instances room.scen | tee all.pbz | solve-awa | tee solved.pbz") == wanted
    assert maps_in(sh, "all.pbz") == maps_in(sh, "solved.pbz") == [True, False, False, False]
    assert sh.rows("dump-stream solved.pbz") == list(coppice_stream.read_dicts(sh.folder / "solved.pbz"))
    for written in ["jsonl", "text"]:
        again = f"filter-stream --skip 1 solved.pbz | dump-stream --format {written} | import-instances --format jsonl"
        assert results(sh, f"{again} | solve-awa") == wanted[1:]
    sh.fails("dump-stream all.pbz | tail -n 1 | import-instances --format jsonl -o out", 1, "filter-stream")

    sh("for k in 0 1; do solve-awa --shard $k/2 all.pbz -o part$k.pbz; done")
    sh("filter-stream --merge part?.pbz -o merged.pbz")
    (sh.folder / "resumed.pbz.partial").write_bytes((sh.folder / "solved.pbz").read_bytes()[:-60])
    sh("solve-awa all.pbz -o resumed.pbz --resume")
    assert sh.records("merged.pbz") == sh.records("resumed.pbz") == sh.records("solved.pbz")


def test_a_bad_query_names_its_cause(sh):
    for query, cause in [((1, 1, 0, 0), "on a wall"), ((0, 0, 5, 0), "off the 5x4 map"), ((0, 0, 1), "9 fields")]:
        scenario(sh, [QUERIES[0], query])
        (sh.folder / "room.scen").write_text((sh.folder / "room.scen").read_text().replace("my room", "room"))
        (sh.folder / "room.map").write_text(MAP)
        sh.fails("import-instances room.scen -o out", 1, "line 3", cause)
    scenario(sh, QUERIES, "4 5")
    sh.fails("import-instances room.scen -o out", 1, "4x5", "5x4")
    sh.fails("rm my*.map; import-instances room.scen -o out", 1, "my room.map", "beside")


def test_tiles_need_a_goal_and_read_back(sh):
    (sh.folder / "a.tiles").write_text(
        "# mine\n1 2 3 4 5 6 7 0 8\n7 [1, 0, 2, 3, 4, 5, 6, 7, 8]\n3x2 1 2 3 5 4 0 # odd\n"
    )
    sh.fails("import-instances a.tiles -o out", 2, "--goal")
    assert results(sh, "import-instances --goal blank-first a.tiles | solve-awa")[1] == 1
    assert results(sh, "import-instances --goal blank-last a.tiles | tee a.pbz | solve-awa")[::2] == [1, "unsolvable"]
    again = sh.rows("solve-awa a.pbz | dump-stream --format text | import-instances --format tiles | dump-stream")
    assert again == sh.rows("dump-stream a.pbz")
    assert [row["name"] for row in again] == ["0", "7", "odd"]
    for line, cause in [("1 1 2 3", "twice"), ("1 2 3 4", "tile 4"), ("0 1 2 3 4 5", "4x3"), ("0 1 2 x", "'x'")]:
        sh.fails(f"echo {line} | import-instances --format tiles --goal blank-first -o out", 1, "line 1", cause)


def test_tiles_typed_in_rows(sh):
    (sh.folder / "rows.tiles").write_text(
        "1 2 3  # a\n4 0 6\n7 5 8\n1 2 3\n4 5 6\n7 0 8\n\n1, 2, 3\n4, 0, 5\n\n1 2 0 3\n1 0 3 2\n"
    )
    (sh.folder / "lines.tiles").write_text(
        "1 2 3 4 0 6 7 5 8  # a\n1 2 3 4 5 6 7 0 8\n3x2 1 2 3 4 0 5\n1 2 0 3\n1 0 3 2\n"
    )
    rows, lines = (
        sh.rows(f"import-instances --goal blank-last {name}.tiles | dump-stream") for name in ["rows", "lines"]
    )
    assert rows == lines
    assert len(rows) == 5


def test_tables_are_shared_mended_and_done_without(sh):
    sh.env["COPPICE_CACHE"] = str(sh.folder / "cache")
    sh("gen-instances tiles --size 4x3 -n 20 -o tiles.pbz")
    sh("for k in 1 2 3 4; do solve-awa tiles.pbz -o $k.pbz & done; wait")
    tables = sorted((sh.folder / "cache").glob("*.v1"))
    whole = [table.read_bytes() for table in tables]
    assert len(tables) == 2
    assert len(os.listdir(sh.folder / "cache")) == 4  # with their locks
    tables[0].write_bytes(b"\x63" * 1000 + whole[0][1000:])
    tables[1].write_bytes(whole[1][:-1])
    sh("solve-awa tiles.pbz -o 5.pbz")
    assert [table.read_bytes() for table in tables] == whole
    assert b"cannot store" in sh.run("COPPICE_CACHE=/proc/none solve-awa tiles.pbz -o 6.pbz").stderr
    assert all(sh.records(f"{k}.pbz") == sh.records("1.pbz") for k in range(2, 7))


@pytest.mark.parametrize("instances", ["tiles --size 5", "cube --scramble random", "sokoban --size 30 --boxes 30"])
def test_a_search_keeps_to_its_memory_and_the_run_goes_on(sh, instances):
    sh(f"gen-instances {instances} -n 2 -o hard.pbz")
    sh("/usr/bin/time -f %M -o peak solve-awa -j 2 --memory-limit 100M hard.pbz levels.pbz -o out.pbz")
    rows = sh.rows("evaluate --each --format jsonl out.pbz")
    assert [row["stopped_by"] for row in rows] == ["memory_limit"] * 2 + ["proof"] * 60
    assert int((sh.folder / "peak").read_text()) < 110 * 1024


def test_a_guides_pass_keeps_to_the_limits(sh):
    sh("gen-instances maze --size 1001 -n 1 -o large.pbz && gen-instances maze --size 21 -n 3 -o small.pbz")
    solve = "solve-awa -j 1 --first --model maze large.pbz small.pbz -o out.pbz"
    sh(f"/usr/bin/time -f %M -o peak {solve} --memory-limit 300M")
    rows = sh.rows("evaluate --each --format jsonl out.pbz")
    assert (rows[0]["stopped_by"], rows[0]["status"]) == ("memory_limit", "unsolved")
    assert all(row["cost"] for row in rows[1:])
    assert int((sh.folder / "peak").read_text()) < 330 * 1024


@pytest.mark.parametrize(("domain", "anytime"), [("grid", "ara"), ("maze", "awa")])
def test_squares_are_searched_anytime_only_where_something_may_cut_them_short(sh, domain, anytime):
    def label(options):
        return sh.rows(f"gen-instances {domain} -n 1 | solve-awa {options} | dump-stream")[0]["label"].split()[0]

    assert label("") == "astar"
    assert {label(each) for each in ["--instance-time 9s", "--max-expansions 9", "--gap 0.1"]} == {anytime}


def test_the_algorithms_and_their_options(sh):
    optima = results(sh, "cat solutions.pbz")
    for algorithm in ["ara", "rectangle --aspect 3", "beam --width 100000"]:
        assert results(sh, f"solve-awa --algorithm {algorithm} --model guide.pbz levels.pbz") == optima
    rows = sh.rows("solve-awa --algorithm beam --width 1 levels.pbz | evaluate --each --format jsonl")
    assert ("unsolved", "beam") in {(row["status"], row["stopped_by"]) for row in rows}
    assert sh.rows("gen-instances grid -n 1 | solve-awa --weight 3 | dump-stream")[0]["label"] == "awa w=3"
    for batch, algorithm in [(1, "rectangle"), (8, "awa")]:
        solved = sh.rows(f"solve-awa --model guide.pbz --batch {batch} levels.pbz | dump-stream")
        assert solved[0]["label"].startswith(algorithm)
    sh.fails("solve-awa --width 5 levels.pbz -o out", 2, "--algorithm beam")


@pytest.mark.parametrize(
    ("instances", "training", "search"),
    [
        ("tiles --size 3", "--method davi --states 128", "--bound manhattan"),
        ("cube --scramble 7", "--method walk --states 128 --scramble 9 --embedding 128 --tail 32", "--bound manhattan"),
        ("grid --size 20", "--method bootstrap --updates 150", ""),
    ],
)
def test_a_guide_saves_expansions(sh, instances, training, search):
    sh(f"gen-instances {instances} -n 300 | train-heuristic {training} --epochs 3 -o learned.pbz")
    sh(f"gen-instances {instances} -n 30 --seed 2 -o test.pbz")
    solve = f"solve-awa --first --weight 1 {search} test.pbz"
    plain, guided = sh.rows(f"({solve}; {solve} --model learned.pbz) | evaluate --format jsonl")[:2]
    assert guided["mean_expansions"] < 0.8 * plain["mean_expansions"]
    assert guided["mean_cost"] < 1.1 * plain["mean_cost"]


def test_the_one_tree_takes_distances_past_31_bits(sh):
    draw = random.Random(1)
    for number in range(20):
        corners = [(0, 0), (2 * 10**9, 2 * 10**9)]
        cities = corners + [[draw.choice([0, 18 * 10**8]) + draw.randrange(2 * 10**8) for _ in "xy"] for _ in range(7)]
        lines = "".join(f"{city} {x - 10**9} {y - 10**9}\n" for city, (x, y) in enumerate(cities, 1))
        header = "TYPE: TSP\nDIMENSION: 9\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        (sh.folder / f"{number}.tsp").write_text(header + lines)
    sh("import-instances *.tsp -o far.pbz")
    assert results(sh, "solve-awa far.pbz") == results(sh, "solve-awa --bound none far.pbz")
