"""How the benchmarks and checks run the tools."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / "build" / "bin"


def use_tools(folder: Path = TOOLS) -> None:
    os.environ["PATH"] = f"{folder.resolve()}{os.pathsep}{os.environ['PATH']}"


def use_one_core() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def shell(script: str, text: str | None = None) -> str:
    """Its output. Any command that fails raises an error."""
    return subprocess.check_output(["bash", "-e", "-o", "pipefail", "-c", script], input=text, text=True)


def json_lines(script: str) -> list[Any]:
    return [json.loads(line) for line in shell(script).splitlines()]


def training_log(command: str) -> list[dict[str, float]]:
    """Runs a trainer with nothing held back, for the figures of each epoch."""
    with tempfile.TemporaryDirectory(dir=".") as logs:
        shell(f"{command} -q --hold-back 0 --log-dir {logs} > /dev/null")
        return json_lines(f"cat {logs}/*.jsonl")
