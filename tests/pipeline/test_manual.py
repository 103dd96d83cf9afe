"""Runs every command of the README and the tutorial at a small size, and checks the manual's links."""

import os
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent.resolve()
BUILD = Path(os.environ["COPPICE_BIN"]).parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "formats/README.md", *(ROOT / "docs").glob("*.md")]
SMALLER = {
    r"-n \d{3,}": "-n 30",
    r"--time-limit \d+[ms]": "--time-limit 1s",
    r"--instance-time \d+m?s": "--instance-time 20ms",
    r"Makefile.examples ": "Makefile.examples POLE_EPOCHS=2 TESTS=4 MOST_MCTS=40 ",
    r"pipelines/quickstart.sh": "pipelines/quickstart.sh --tiny quickstart",
    r"tests/run.sh": "tests/run.sh --no-tests=error -R unit/core_test",
}


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_every_command_runs(sh, page):
    script = "".join(re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL))
    for pattern, replacement in SMALLER.items():
        script = re.sub(pattern, replacement, script)
    if not shutil.which("slurmctld", path=os.environ["PATH"] + ":/usr/sbin"):
        script = re.sub(r"private_cluster.sh .* -o (\S+) .* -- (.*)", r"\2 -o \1", script)
    # A checkout as it is after the build, which must not be configured in another way.
    sh("rm *.pbz")
    for name in ["Makefile.examples", "examples", "pipelines", "tests"]:
        (sh.folder / name).symlink_to(ROOT / name)
    (sh.folder / "build").symlink_to(BUILD)
    torch = re.search(r"COPPICE_TORCH_ROOT:PATH=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    sh.env |= {"PATH": os.environ["PATH"], "COPPICE_BUILD": str(BUILD), "COPPICE_TORCH": torch or "cpu"}
    sh.env["COPPICE_POLL_SECONDS"] = "0.5"
    printed = sh(f"set -e\n{script}").decode()
    assert "primal" in printed
    assert "unsolvable" not in printed
    for picture in re.findall(r"(?:--plot|--report|>) (\S+\.(?:svg|pdf|png|html))", script):
        assert next(sh.folder.rglob(picture)).stat().st_size > 1000


def test_the_reference_is_current(sh):
    assert sh(f"'{ROOT}/pipelines/reference.sh'").decode() == (ROOT / "docs/reference.md").read_text()
    tools = {path.name for path in (BUILD / "bin").iterdir()} - {"eval"}
    assert set(re.findall(r"^## (\S+)", (ROOT / "docs/reference.md").read_text(), re.MULTILINE)) == tools


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
