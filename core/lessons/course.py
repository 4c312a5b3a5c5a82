"""The lessons: one TOML file each, numbered for order. docs/teaching.md describes the fields."""

import pathlib
import tomllib
from functools import cache, cached_property
from typing import Any

from pydantic import Field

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


@cache
def lessons() -> dict[str, Lesson]:
    found = {}
    for number, file in enumerate(sorted(_FOLDER.glob("*.toml")), 1):
        name, fields = file.stem.partition("-")[2], tomllib.loads(file.read_text(encoding="utf-8"))
        found[name] = validated(Lesson, fields | {"name": name, "number": number})
    return found
