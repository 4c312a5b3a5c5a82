"""One key, a start value and some updates. It is kept as the scenario that merges them in sequence."""

from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_lowercase
from typing import Literal, Self

from .. import limits
from ..errors import Refused
from ..scenario.expressions import Context
from ..scenario.listing import Listing, Problem
from ..scenario.model import Graph, Key, Node, Path, Route, Scenario, Turn
from ..scenario.names import END, START
from ..scenario.reducers import REDUCERS, KeyType, Reducer
from ..scenario.write_state import write_state

KEY = "value"
START_PATH: Path = ("turns", 0, "values", KEY)
CUSTOM_PATH: Path = ("keys", 0, "custom")
# routed: in sequence, with a conditional edge after the last node.
Wiring = Literal["sequence", "parallel", "routed"]


def update_path(index: int) -> Path:
    return ("nodes", index, "writes", KEY)


@dataclass(frozen=True)
class Bench:
    key: Key
    # The graph's input. Empty for none.
    start: str
    updates: tuple[str, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.updates) <= limits.UPDATES:
            raise Refused(f"This page takes from 1 to {limits.UPDATES.text}. The playground takes more.")

    @classmethod
    def read(cls, scenario: Scenario) -> Self:
        if [key.name for key in scenario.keys] != [KEY]:
            raise Refused(f"This page works on a state with one key, `{KEY}`.")
        updates = tuple(node.writes.get(KEY, "") for node in scenario.nodes)
        return cls(scenario.keys[0], scenario.turns[0].values.get(KEY, ""), updates)

    @classmethod
    def holds(cls, scenario: Scenario) -> bool:
        """Whether reading the scenario loses nothing of it."""
        try:
            return cls.read(scenario).scenario() == scenario
        except Refused:
            return False

    @property
    def names(self) -> str:
        """Of the nodes. Parallel updates merge by name, so they merge in the order given."""
        return ascii_lowercase[: len(self.updates)]

    @property
    def reducers(self) -> list[Reducer]:
        return [each for each in REDUCERS.values() if self.key.type in each.suits or each is self.reducer]

    @property
    def reducer(self) -> Reducer:
        return REDUCERS[self.key.reducer]

    def using(self, reducer: str) -> Self:
        return replace(self, key=self.key.model_copy(update={"reducer": reducer}))

    def scenario(self, wiring: Wiring = "sequence") -> Scenario:
        names = self.names
        if wiring == "parallel":
            edges = [edge for name in names for edge in ((START, name), (name, END))]
        else:
            edges = list(pairwise([START, *names, *([] if wiring == "routed" else [END])]))
        return Scenario(
            keys=(self.key,),
            nodes=tuple(
                Node(name=n, writes={KEY: text}) for n, text in zip(names, self.updates, strict=True)
            ),
            edges=tuple(edges),
            routes=(Route(source=names[-1], to="END"),) if wiring == "routed" else (),
            turns=(Turn(values={KEY: self.start} if self.start else {}),),
        )

    def problems(self) -> list[Problem]:
        """Values cannot read the state here, so that every reducer gets the same ones."""
        listing = Listing()
        if self.start:
            listing.expression(self.start, Context("value"), START_PATH)
        for index, text in enumerate(self.updates):
            listing.expression(text, Context("value"), update_path(index))
        listing.expression(self.key.custom, Context("reducer"), CUSTOM_PATH)
        return listing.problems

    def can_run(self) -> bool:
        """A fault in the custom expression stops only that reducer."""
        return all(each.path == CUSTOM_PATH and self.key.reducer != "custom" for each in self.problems())

    def code(self) -> str:
        """The reducer and a state class that declares it, with their imports."""
        listing = Listing()
        write_state(listing, Graph(keys=(self.key,)), (), "State")
        return listing.finish().source


def _bench(kind: KeyType, reducer: str, *, custom: str, start: str, updates: tuple[str, ...]) -> Bench:
    return Bench(Key(name=KEY, type=kind, reducer=reducer, custom=custom), start, updates)


# The values are chosen to tell the type's reducers apart.
_OPENINGS = (
    _bench("list", "add", custom="new + old", start='["a"]', updates=('["c", "c"]', '["a", "d"]', '["b"]')),
    _bench("str", "add", custom='f"{old} {new}".strip()', start='"plan"', updates=('"draft"', '"review"')),
    _bench("int", "max", custom="old + abs(new)", start="-5", updates=("-1", "-3")),
    _bench("float", "max", custom="(old + new) / 2", start="-0.5", updates=("-0.1", "-0.3")),
    _bench("bool", "any", custom="old != new", start="True", updates=("False", "True")),
    _bench(
        "dict",
        "merge",
        custom="{**new, **old}",
        start='{"hits": 1}',
        updates=('{"user": {"id": 7}}', '{"user": {"age": 30}, "hits": 2}'),
    ),
    _bench("set", "union", custom="old ^ new", start="{1}", updates=("{1, 2}", "{3}")),
    _bench(
        "messages",
        "messages",
        custom="old + new",
        start='[HumanMessage("Hi", id="1")]',
        updates=('[AIMessage("Helo", id="2")]', '[AIMessage("Hello", id="2")]'),
    ),
    _bench("any", "last", custom="old if new is None else new", start='"draft"', updates=("42", "None")),
)


def opening(kind: KeyType) -> Bench:
    return next(bench for bench in _OPENINGS if bench.key.type == kind)
