"""The lessons: one TOML file each, numbered for order. docs/teaching.md describes the fields."""

import pathlib
import tomllib
from functools import cache, cached_property
from typing import Any

from pydantic import Field

from ..errors import Refused
from ..numbered import number_and_name
from ..scenario import edits
from ..scenario.files import validated
from ..scenario.model import Part, Scenario, Turn

_FOLDER = pathlib.Path(__file__).parents[2] / "lessons"
# New values by their place in a scenario, such as "keys.0.reducer".
Changes = dict[str, Any]


def changed(scenario: Scenario, changes: Changes) -> Scenario:
    for place, value in changes.items():
        path = tuple(int(step) if step.isdigit() else step for step in place.split("."))
        scenario = edits.put(scenario, path, value)
    return scenario


class Mistake(Part):
    """A wrong choice: what the scenario gives after `changes`."""

    feedback: str
    changes: Changes


class Predict(Part):
    # Its `prediction` is the question.
    scenario: Scenario
    explanation: str
    mistakes: tuple[Mistake, ...] = ()


class Trial(Part):
    turns: tuple[Turn, ...] = Field(min_length=1)


class Exercise(Part):
    task: str
    hint: str
    solution: str
    explanation: str
    scenario: Scenario
    # What the solution does to the scenario.
    changes: Changes
    # The keys that must end each turn as they do in the solution.
    judged: tuple[str, ...] = Field(min_length=1)
    # Those of them whose order depends on the nodes' names, which a learner may change.
    any_order: tuple[str, ...] = ()
    # The solution's parallel work must stay parallel.
    parallel: bool = False
    # The model must be sent what the solution sends it.
    model_calls: bool = False
    hidden: tuple[Trial, ...] = Field(min_length=1)

    @cached_property
    def solved(self) -> Scenario:
        return changed(self.scenario, self.changes)

    @property
    def trials(self) -> list[tuple[Turn, ...]]:
        return [self.scenario.turns, *(trial.turns for trial in self.hidden)]


class Lesson(Part):
    name: str
    number: int
    title: str
    text: str
    predict: Predict
    exercise: Exercise


def lessons_in(folder: pathlib.Path) -> dict[str, Lesson]:
    found: dict[str, Lesson] = {}
    for number, file in enumerate(sorted(folder.glob("*.toml"), key=number_and_name), 1):
        name = number_and_name(file)[1]
        if name in found:
            raise Refused(f"Two lessons are named `{name}`.")
        try:
            fields = tomllib.loads(file.read_text(encoding="utf-8-sig"))
            found[name] = validated(Lesson, fields | {"name": name, "number": number})
        except ValueError as error:
            raise Refused(f"In the lesson `{file.name}`: {error}") from None
    return found


@cache
def lessons() -> dict[str, Lesson]:
    return lessons_in(_FOLDER)
