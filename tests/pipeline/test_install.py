"""An installed prefix, the Debian package, and a user's own domain."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import Shell, summary

BUILD = Path(os.environ["COPPICE_BIN"]).parent
CHECKOUT = Path(__file__).resolve().parents[2]
MAIN_JOB = """
gen-instances sokoban --size 7 --boxes 2 -n 50 | tee levels.pbz | expand-trees --planner astar |
  train-heuristic --net mlp --embedding 1024 --channels 512 --epochs 1 --updates 2 > guide.pbz &&
solve-awa --model sokoban levels.pbz -o shipped.pbz &&
solve-awa --model guide.pbz levels.pbz | evaluate --report report.html --format jsonl"""


def without_checkout(folder, tools):
    """A shell that sees these tools, and where it can, an empty folder in place of the checkout and the build."""
    shell = Shell(folder)
    shell.env = {"PATH": f"{tools}:/usr/bin:/bin", "HOME": str(folder)}
    hide = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && test ! -e "$2/README.md" && shift 2 && exec "$@"'
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", hide, "sh", BUILD, CHECKOUT]
    if shell.run("unshare --map-root-user --mount true").returncode == 0:
        shell.wrapper = wrapper
    return shell


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    Shell(folder)(f"cmake --install {BUILD} --prefix first && mv first 'moved prefix'")
    return folder / "moved prefix"


def test_a_moved_prefix_runs_the_main_job(prefix, tmp_path):
    sh = without_checkout(tmp_path, prefix / "bin")
    assert sh.rows(MAIN_JOB)[0]["optimal"] == 50
    sh.fails("solve-awa --model guide.pbz --device cuda:99 levels.pbz -o out", 1, "COPPICE_TORCH=cuda")
    assert sh("solve-awa --version") == b"solve-awa (Coppice) 0.1.0\n"
    reader = "import coppice_stream; print(len(list(coppice_stream.read_dicts('levels.pbz'))))"
    assert sh(f"PYTHONPATH='{prefix}/share/coppice/formats' python3 -B -c \"{reader}\"") == b"50\n"
    assert b"--shards" in sh(f"'{prefix}/share/coppice/slurm/array.sh' --help")
    assert sh.run(f"grep -rIl -e {CHECKOUT} -e {BUILD} '{prefix}'").stdout == b""


def test_the_debian_package_runs_the_main_job(tmp_path):
    if "COPPICE_TORCH_ROOT:PATH=/" in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("a .deb needs the distribution's LibTorch")
    sh = Shell(tmp_path)
    sh(f"cpack --config {BUILD}/CPackConfig.cmake && dpkg-deb --extract coppice_*.deb root")
    assert b"libtorch" in sh("dpkg-deb --field coppice_*.deb Depends")
    assert without_checkout(tmp_path, tmp_path / "root/usr/bin").rows(MAIN_JOB)[0]["optimal"] == 50


def test_manual_pages_have_every_option(prefix, tmp_path):
    sh = without_checkout(tmp_path, prefix / "bin")
    for tool in sorted(set(os.listdir(prefix / "bin")) - {"eval"}):
        page = sh.run(f"MANWIDTH=100 man --warnings -l '{prefix}/share/man/man1/{tool}.1'")
        assert (page.returncode, page.stderr) == (0, b"")
        for option in sh(f"{tool} --help | grep -oE '^ {{2,11}}(-., *)?--[a-z-]+' | grep -o -- '--.*'").split():
            assert option in page.stdout


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("solve-awa --inst", "--instance-time"),
        ("solve-awa --device c", "cpu cuda"),
        ("solve-awa --successors = p", "pushes"),
        ("solve-awa --model gu", "guide.pbz"),
        ("solve-awa --first lev", "levels.pbz"),
        ("solve-awa --weight lev", ""),
        ("gen-instances sok", "sokoban"),
    ],
)
def test_completion(prefix, sh, line, wanted):
    tool, *words = line.split()
    call = f"COMP_WORDS=({line}) COMP_CWORD={len(words)}; $(complete -p {tool} | grep -o '_coppice_\\w*')"
    found = sh(f"source '{prefix}/share/bash-completion/completions/{tool}'; {call}; echo \"${{COMPREPLY[*]}}\"")
    assert found.decode().strip() == wanted


def test_the_example_domain_is_solved_and_learned(prefix, tmp_path):
    shutil.copytree(prefix / "share/coppice/examples/pancake", tmp_path, dirs_exist_ok=True)
    assert sum(len(file.read_text().splitlines()) for file in tmp_path.iterdir()) < 200
    sh = without_checkout(tmp_path, tmp_path / "build/bin")
    sh.env = {**os.environ, "PATH": f"{tmp_path}/build/bin:{os.environ['PATH']}"}  # with the build's compiler and CMake
    sh(f"cmake -B build -DCMAKE_PREFIX_PATH='{prefix}' && cmake --build build -j 2")
    sh("ctest --test-dir build --no-tests=error")

    # The hardest stacks of 3, 6 and 7 need the published pancake numbers of flips.
    (tmp_path / "hard.pancake").write_text("1 3 2\n4, 6, 2, 5, 1, 3  # six\n1 3 7 5 2 6 4\n")
    rows = sh.rows("import-instances hard.pancake | solve-awa | evaluate --each --format jsonl")
    assert [(row["name"], row["status"], row["cost"]) for row in rows] == [
        ("0", "optimal", 3),
        ("six", "optimal", 7),
        ("2", "optimal", 8),
    ]

    assert summary(sh, "gen-instances maze -n 3 | solve-awa --model maze")["optimal"] == 3
    sh("gen-instances pancake --size 14 -n 200 --seed 2 -o test.pbz")
    sh("gen-instances pancake --size 8-12 -n 1500 | expand-trees --planner astar -o trees.pbz")
    sh("train-heuristic --epochs 3 trees.pbz -o guide.pbz")
    plain, guided = sh.rows(
        "(solve-awa --algorithm astar test.pbz; solve-awa --first --model guide.pbz test.pbz) | evaluate --format jsonl"
    )[:2]
    assert guided["mean_expansions"] < 0.7 * plain["mean_expansions"]
    assert guided["mean_cost"] < 1.05 * plain["mean_cost"]

    sh("gen-instances pancake --size 8 -n 100 --seed 2 -o stacks.pbz")
    sh("gen-instances pancake --size 4-8 -n 2000 | train-ppo --epochs 15 --checkpoint-every 15 -o policy.pbz")
    search, policy = sh.rows(
        "(expand-trees stacks.pbz; expand-trees --model policy.pbz stacks.pbz) | evaluate --format jsonl"
    )[:2]
    assert policy["solved"] >= 90 > 2 * search["solved"]
