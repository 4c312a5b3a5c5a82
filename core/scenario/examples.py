"""The bundled examples: one scenario file each, in a folder for its topic, numbered for order."""

import pathlib
from dataclasses import dataclass
from functools import cache

from ..errors import Refused
from ..numbered import number_and_name
from .files import loads, text_of
from .model import Scenario

_FOLDER = pathlib.Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    topic: str
    scenario: Scenario


def _read(file: pathlib.Path) -> Example:
    try:
        scenario = loads(text_of(file.read_bytes(), file.name))
    except Refused as refusal:
        raise Refused(f"In the example `{file.name}`: {refusal}") from None
    if not isinstance(scenario, Scenario):
        raise Refused(f"The example `{file.name}` holds code. An example is a drawn graph.")
    topic = number_and_name(file.parent)[1]
    return Example(number_and_name(file)[1], topic.replace("-", " ").capitalize(), scenario)


def examples_in(folder: pathlib.Path) -> dict[str, Example]:
    files = sorted(
        folder.glob("*/*.json"), key=lambda file: (number_and_name(file.parent), number_and_name(file))
    )
    found: dict[str, Example] = {}
    for example in map(_read, files):
        if found.setdefault(example.name, example) is not example:
            raise Refused(f"Two examples are named `{example.name}`.")
    return found


@cache
def examples() -> dict[str, Example]:
    return examples_in(_FOLDER)
