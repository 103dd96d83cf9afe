"""Includes point one way, in the order of docs/architecture.md."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent


def layer_of(path):
    folder, *rest = Path(path).parts
    return "domains/X" if folder == "domains" and (len(rest) > 1 or rest == ["registry.cpp"]) else folder


def test_no_file_includes_a_later_layer_or_another_domain():
    order = re.findall(r"^\| `([a-zX/]+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    sources = [path.relative_to(ROOT / "lib") for path in (ROOT / "lib").rglob("*") if path.suffix in (".h", ".cpp")]
    assert {layer_of(source) for source in sources} == set(order)
    for source in sources:
        for included in re.findall(r'#include "(\w+/.+)"', (ROOT / "lib" / source).read_text()):
            own, used = layer_of(source), layer_of(included)
            assert order.index(used) <= order.index(own), (source, included)
            if used == "domains/X" and source.name != "registry.cpp":
                assert Path(included).parent == source.parent, (source, included)
            assert own != "training" or used not in ("domains", "puzzle", "stream"), (source, included)
