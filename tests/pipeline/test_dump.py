"""dump-stream's forms, each read by the program that it is for."""

import json
from collections import defaultdict
from xml.etree import ElementTree

import pytest

HOSTILE = '</text><script>alert("1")</script> ]]> &amp; &#x0; \\N \\'


def test_a_summary_gives_the_contents_and_the_commands(sh):
    sh("solve-awa --model guide.pbz --max-expansions 4 --label 'my run' levels.pbz -o run.pbz")
    (summary,) = sh.rows("dump-stream --summary --format jsonl run.pbz levels.pbz")
    assert (summary["types"], summary["distinct_instances"]) == ({"instance": 60, "solution": 60}, 60)
    assert (sum(summary["statuses"].values()), summary["labels"], summary["segments"]) == (60, {"my run": 60}, 2)
    tools = [command["line"].split()[0] for command in summary["commands"]]
    assert tools == ["gen-instances", "expand-trees", "train-heuristic", "solve-awa"]
    assert b"--label 'my run' levels.pbz" in sh("dump-stream --summary run.pbz")
    assert b"incremental" in sh("dump-stream --summary guide.pbz")


def test_text_gives_each_level_its_plan(sh):
    solution = sh.records("solutions.pbz")[0].solution
    text = sh("filter-stream --first 1 solutions.pbz | dump-stream --format text").decode()
    assert text == f"{solution.instance.text}Title: {solution.instance.name}\n\nSolution\n{solution.plan}\n\n"


@pytest.mark.parametrize(
    ("command", "code", "cause"),
    [
        ("dump-stream --format text levels.pbz poles.pbz", 1, "one domain"),
        ("dump-stream --format svg guide.pbz", 1, "found checkpoints"),
        ("dump-stream --format dot solutions.pbz", 1, "wanted episodes"),
        ("expand-trees --no-trees poles.pbz | dump-stream --format dot", 1, "--no-trees"),
        ("expand-trees poles.pbz | dump-stream --format dot --step 99", 1, "no episode has a step 99"),
        ("dump-stream --step 1 poles.pbz", 2, "--format dot"),
    ],
)
def test_forms_that_do_not_fit(sh, command, code, cause):
    sh.fails(command, code, cause)


def test_dot_shows_rewards_visits_and_attention(sh):
    sh("filter-stream --first 2 poles.pbz | expand-trees --model policy.pbz --budget 9 --steps 3 -o episodes.pbz")
    graph = json.loads(sh("dump-stream --format dot episodes.pbz | dot -Tdot_json"))
    assert (graph["_subgraph_cnt"], len(graph["edges"])) == (6, 6 * 9)
    attention = defaultdict(float)
    visits = defaultdict(int)
    visits_at = {node["_gvid"]: int(node["label"].split()[1].split("\\")[0]) for node in graph["objects"][6:]}
    for edge in graph["edges"]:
        _, reward, share, _ = edge["label"].split("\\l")
        assert reward.split() == ["reward", "1"]
        attention[edge["tail"]] += float(share.split()[1])
        visits[edge["tail"]] += visits_at[edge["head"]]
    assert all(total == pytest.approx(1, abs=0.011) for total in attention.values())
    assert sum(total == visits_at[node] == 9 for node, total in visits.items()) == 6
    assert json.loads(sh("dump-stream --format dot --step 2 episodes.pbz | dot -Tdot_json"))["_subgraph_cnt"] == 2


def test_dot_shows_g_and_h(sh):
    tree = sh.records("trees.pbz")[0].tree
    graph = json.loads(sh("filter-stream --first 1 trees.pbz | dump-stream --format dot | dot -Tdot_json"))
    assert len(graph["edges"]) == len(tree.parent) - 1
    assert graph["objects"][1]["label"] == f"g = 0\\nh = {tree.base[0]:g}\\nh* = {tree.solution.cost:g}"


@pytest.mark.parametrize(
    "command",
    [
        "dump-stream --format svg a.pbz",
        "solve-awa a.pbz | dump-stream --format svg",
        "expand-trees a.pbz | dump-stream --format dot | dot -Tsvg",
        "expand-trees --planner astar a.pbz | dump-stream --format dot | dot -Tsvg",
        'solve-awa --label "$(cat name)" a.pbz | evaluate -o table --plot -',
    ],
)
def test_a_title_stays_text(sh, command):
    (sh.folder / "name").write_text(HOSTILE)
    (sh.folder / "a.sok").write_text(f"#####\n#@$.#\n#####\nTitle: {HOSTILE}\n")
    sh("import-instances a.sok -o a.pbz")
    picture = ElementTree.fromstring(sh(command))
    assert HOSTILE in "".join(picture.itertext())
    assert not picture.findall(".//{*}script")
