"""The bundled examples: one scenario file each, in a folder for its topic, numbered for order."""

import pathlib
from dataclasses import dataclass
from functools import cache

from ..errors import Refused
from .files import loads, text_of
from .model import Scenario

_FOLDER = pathlib.Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    topic: str
    scenario: Scenario


def _number_and_name(path: pathlib.Path) -> tuple[int, str]:
    number, _, name = path.stem.partition("-")
    if not (number.isdecimal() and name):
        raise Refused(f"In the examples, name `{path.name}` with a number first, as in `1-{path.name}`.")
    return int(number), name


def _read(file: pathlib.Path) -> Example:
    try:
        scenario = loads(text_of(file.read_bytes(), file.name))
    except Refused as refusal:
        raise Refused(f"In the example `{file.name}`: {refusal}") from None
    if not isinstance(scenario, Scenario):
        raise Refused(f"The example `{file.name}` holds code. An example is a drawn graph.")
    topic = _number_and_name(file.parent)[1]
    return Example(_number_and_name(file)[1], topic.replace("-", " ").capitalize(), scenario)


def examples_in(folder: pathlib.Path) -> dict[str, Example]:
    files = sorted(
        folder.glob("*/*.json"), key=lambda file: (_number_and_name(file.parent), _number_and_name(file))
    )
    found: dict[str, Example] = {}
    for example in map(_read, files):
        if found.setdefault(example.name, example) is not example:
            raise Refused(f"Two examples are named `{example.name}`.")
    return found


@cache
def examples() -> dict[str, Example]:
    return examples_in(_FOLDER)
