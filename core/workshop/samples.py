"""The values that a reducer is tested on, as expressions."""

import json
from collections.abc import Callable
from random import Random

from ..scenario.reducers import KeyType

_SEEDED = 6
_SIMPLE: dict[KeyType, tuple[str, ...]] = {
    "list": (
        *("[]", "[1]", "[2]", "[0]", '["a"]', '["b"]', "[1, 1]", "[2, 1]"),
        *('[{"id": 1}]', '[{"id": 2}]', '[{"id": 1, "v": "a"}]', '[{"id": 1, "v": "b"}]'),
    ),
    "str": ('""', '"a"', '"b"', '"A"', '" "', '"1"', '"ab"', '"aa"'),
    "int": ("0", "1", "2", "3", "-1", "-2", "10", "100"),
    "float": ("0.0", "1.0", "2.0", "0.1", "0.2", "0.3", "-1.0", "-0.5"),
    "bool": ("False", "True"),
    "dict": (
        *("{}", '{"a": 1}', '{"a": 2}', '{"b": 1}', '{"a": 0}', '{"a": [1]}', '{"a": [2]}', '{"a": "x"}'),
        *('{"a": None}', '{"a": {"x": 1}}', '{"a": {"x": 2}}', '{"a": {"y": 1}}'),
    ),
    "set": ("set()", "{1}", "{2}", "{0}", '{"a"}', "{1, 2}", "{2, 3}"),
    "messages": (
        *("[]", '[AIMessage("a")]', '[AIMessage("b")]', '[HumanMessage("a")]', '[SystemMessage("a")]'),
        *('[AIMessage("a", id="1")]', '[AIMessage("b", id="1")]', '[AIMessage("b", id="2")]'),
        '[RemoveMessage(id="1")]',
    ),
    "any": ("0", "1", "2", '""', '"a"', '"b"', "[]", "[1]", "[2]", "{}", '{"a": 1}', "True"),
}


def _numbers(random: Random) -> list[int]:
    return [random.randint(-9, 20) for _ in range(random.randint(2, 7))]


_LARGER: dict[KeyType, Callable[[Random], str]] = {
    "list": lambda random: str(_numbers(random)),
    "str": lambda random: json.dumps("".join(random.choices("abcXY 12,", k=random.randint(3, 12)))),
    "int": lambda random: str(random.randint(-5_000, 5_000)),
    "float": lambda random: str(round(random.uniform(-100, 100), 2)),
    "dict": lambda random: json.dumps(dict(zip(random.sample("abcdefg", 7), _numbers(random), strict=False))),
    "set": lambda random: str(set(_numbers(random))),
    "messages": lambda random: "[{}]".format(
        ", ".join(f'AIMessage("{number}", id="{number % 4}")' for number in _numbers(random)[:3])
    ),
}

# Updates that never repeat, by their number `n`. Text is padded, so that a longer number is not growth.
STREAMS: dict[KeyType, tuple[str, ...]] = {
    "list": ("[n]", '[f"{n:03}"]', '[{"id": n}]'),
    "str": ('f"{n:03}"',),
    "int": ("n", "-n"),
    "float": ("n / 2", "-n / 2"),
    "bool": ("n % 2 == 0",),
    "dict": ('{f"{n:03}": 1}', '{"a": {f"{n:03}": 1}}', '{"a": [n]}'),
    "set": ("{n}", '{f"{n:03}"}'),
    "messages": ('[AIMessage("a", id=f"{n:03}")]',),
    "any": ("n", "[n]", '{f"{n:03}": 1}'),
}


def samples(kind: KeyType) -> list[str]:
    """The simplest values of the type, then seeded larger ones."""
    random = Random(0)
    return [*_SIMPLE[kind], *(_LARGER[kind](random) for _ in range(_SEEDED) if kind in _LARGER)]


def weight(sample: str) -> int:
    """Lower is simpler. The empty set is the one value that is long to write."""
    return len(sample.replace("set()", "{}"))
