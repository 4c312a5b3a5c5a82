"""Imports point one way, and the manual's table of limits is the code's."""

import ast
import importlib.util
from pathlib import Path

import pytest

from core import limits

ROOT = Path(__file__).parents[1]
# Each may import only what stands after it.
LAYERS = [
    *("pages", "ui", "core.cli", "core.lessons", "core.workshop", "core.findings", "core.engine"),
    *("core.scripts", "core.trace", "core.scenario", "core"),
]
SOURCES = sorted(file for folder in ("core", "ui", "pages") for file in (ROOT / folder).rglob("*.py"))


def imports_of(file):
    package = ".".join(file.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def layer_of(module):
    return next((place for place, layer in enumerate(LAYERS) if f"{module}.".startswith(f"{layer}.")), None)


@pytest.mark.parametrize("file", SOURCES, ids=lambda file: str(file.relative_to(ROOT)))
def test_imports_point_one_way(file):
    own = layer_of(".".join(file.relative_to(ROOT).parts[:-1]))
    for module in imports_of(file):
        assert layer_of(module) is None or layer_of(module) >= own, module
        assert not (module.startswith("streamlit") and own > LAYERS.index("ui")), module


def test_the_manual_lists_every_limit():
    rows = [
        f"| {each.text} | {each.reason} |" for each in vars(limits).values() if isinstance(each, limits.Limit)
    ]
    table = "\n".join(["| Limit | On what, and why |", "|---|---|", *rows, ""])
    assert (ROOT / "docs/hosting.md").read_text(encoding="utf-8").endswith(table), f"End it with:\n{table}"
