"""The bundled examples: one scenario file each, in a folder for its topic, numbered for order."""

import pathlib
from dataclasses import dataclass
from functools import cache

from .files import loads
from .model import Scenario

_FOLDER = pathlib.Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    topic: str
    scenario: Scenario


@cache
def examples() -> dict[str, Example]:
    found = {}
    for file in sorted(_FOLDER.glob("*/*.json")):
        scenario = loads(file.read_text(encoding="utf-8"))
        assert isinstance(scenario, Scenario)
        name, topic = file.stem.partition("-")[2], file.parent.name.partition("-")[2]
        found[name] = Example(name, topic.replace("-", " ").capitalize(), scenario)
    return found
