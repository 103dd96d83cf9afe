"""Users' files go in whole, or are refused with the place and the cause."""

import json

import pytest

ROOMS = [" #####\n##   #\n#@$ .#\n######\n", "#####\n#@$.#\n#####\n"]
NAMES = ["Zoë's <first> & #1", "=1+1"]


def slc(levels, encoding="utf-8"):
    body = "".join(
        f'<Level Id="{name.replace("&", "&amp;").replace("<", "&lt;")}">\n'
        + "".join(f"  <L>{row}</L>\n" for row in room.splitlines())
        + "</Level>\n"
        for name, room in levels
    )
    opening = f'<?xml version="1.0" encoding="{encoding}"?>\n<SokobanLevels><LevelCollection>\n'
    return f"{opening}{body}</LevelCollection></SokobanLevels>\n"


WRITERS = {
    "xsb": lambda levels: "".join(f"; {name}\n\n{room}\n" for name, room in levels),
    "sok": lambda levels: "".join(f"{room}Title: {name}\nAuthor: A\n\nSolution\nrR\n\n" for name, room in levels),
    "txt": lambda levels: "".join(f"{name}\n{room}\n" for name, room in levels),
    "slc": slc,
    "jsonl": lambda levels: "".join(
        json.dumps({"domain": "sokoban", "name": name, "text": room}, ensure_ascii=False) + "\n"
        for name, room in levels
    ),
}
LEVELS = list(zip(NAMES, ROOMS, strict=True))
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "trailing blanks": lambda text: text.replace("\n", " \t \n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


def imported(sh, arguments):
    return [(row["name"], row["text"]) for row in sh.rows(f"import-instances {arguments} | dump-stream")]


@pytest.mark.parametrize("extension", WRITERS)
def test_however_a_file_was_saved(sh, extension):
    for saving, save in SAVINGS.items():
        (sh.folder / f"LEVELS.{extension.upper()}").write_bytes(save(WRITERS[extension](LEVELS)))
        assert imported(sh, "LEVELS.*") == LEVELS, saving


def test_xml_in_the_encoding_that_it_declares(sh):
    (sh.folder / "a.slc").write_bytes(slc(LEVELS, "ISO-8859-1").encode("latin-1"))
    assert imported(sh, "a.slc") == LEVELS


@pytest.mark.parametrize(("extension", "line"), [("xsb", 10), ("sok", 11), ("txt", 8), ("slc", 9), ("jsonl", 2)])
def test_a_malformed_level_stops_the_import_or_is_counted(sh, extension, line):
    name = f"a.{extension}"
    (sh.folder / name).write_text(WRITERS[extension]([LEVELS[0], ("Twins", "######\n#@$.@#\n######\n"), LEVELS[1]]))
    sh.fails(f"import-instances {name} -o out", 1, f"{name}: line {line}, instance 'Twins'", "2 players")
    assert not list(sh.folder.glob("out*"))
    notices = sh.run(f"import-instances -q --skip-invalid {name} -o out").stderr.decode().splitlines()
    assert "'Twins'" in notices[0]
    assert "skipped 1 of 3" in notices[1]
    assert [(row["index"], row["name"]) for row in sh.rows("dump-stream out")] == list(enumerate(NAMES))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.slc", slc(LEVELS)[:-70].encode(), "the XML is malformed"),
        ("a.slc", b"<SokobanLevels/>", "no <Level>"),
        ("a.slc", b"<a>\n<L>#@#</L></a>", "line 2: a row <L> is not directly inside"),
        ("a.slc", b'<a><Level Id="x"/></a>', "instance 'x': the level has no rows"),
        ("a.jsonl", b'\n{"domain": "sokoban"', "line 2, instance number 1: wanted one JSON object"),
        ("a.jsonl", b'{"name": "x", "text": ""}', '"domain"'),
        ("a.jsonl", b'{"domain": "chess", "text": ""}', "chess"),
        ("a.jsonl", b'{"domain": "cartpole", "text": "{}"}', "CartPole"),
        ("a.xsb", b"; Zo\xeb\n#####\n#@$.#\n#####\n", "not UTF-8"),
        ("a.txt", slc(LEVELS).encode(), "--format"),
        ("a.sok", b"\n \n", "empty"),
    ],
)
def test_bad_files_name_the_cause(sh, name, content, cause):
    (sh.folder / name).write_bytes(content)
    sh.fails(f"import-instances {name}", 1, name, cause)


def test_skipping_leaves_default_names_as_they_were(sh):
    (sh.folder / "a.xsb").write_text("###\n#$#\n###\n\n" + ROOMS[0])
    assert imported(sh, "--skip-invalid a.xsb") == [("1", ROOMS[0])]


def test_a_file_past_the_limit_is_refused_unread(sh):
    sh.fails("truncate -s 1T big.xsb; import-instances big.xsb", 1, "limit")


def test_instances_are_numbered_across_files(sh):
    (sh.folder / "a.xsb").write_text(ROOMS[0])
    rows = sh.rows("import-instances a.xsb - < a.xsb | dump-stream")
    assert [(row["index"], row["name"]) for row in rows] == [(0, "0"), (1, "1")]


@pytest.mark.parametrize(
    ("source", "written", "read"),
    [("levels", "text", "sok"), ("levels", "jsonl", "jsonl"), ("poles", "text", "jsonl"), ("poles", "jsonl", "jsonl")],
)
def test_round_trips(sh, source, written, read):
    sh(f"dump-stream --format {written} {source}.pbz | import-instances --format {read} -o again.pbz")
    assert sh.records("again.pbz") == sh.records(f"{source}.pbz")


@pytest.mark.parametrize("results", ["solutions.pbz", "trees.pbz", "<(expand-trees --steps 5 levels.pbz)"])
def test_results_read_back_as_their_instances(sh, results):
    for written, read in [("text", "sok"), ("jsonl", "jsonl")]:
        sh(f"dump-stream --format {written} {results} | import-instances --format {read} -o again.pbz")
        assert sh.records("again.pbz") == sh.records("levels.pbz")


def test_any_name_survives_the_text_form(sh):
    names = ["#####", "5#|#@$.#|5#", "Title: x", "; y", "Comment:", "Solution", "two\nlines", " padded ", "日本", "7"]
    (sh.folder / "a.jsonl").write_text(WRITERS["jsonl"]([(name, ROOMS[1]) for name in names]))
    first = imported(sh, "a.jsonl")
    assert [name for name, _ in first] == [" ".join(name.split()) for name in names]
    assert imported(sh, "<(import-instances a.jsonl | dump-stream --format text)") == first
