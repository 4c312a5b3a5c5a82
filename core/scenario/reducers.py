"""The reducer catalogue. The picker, the generator, the Reducers page and the docs all read it."""

import re
from dataclasses import dataclass
from textwrap import dedent
from typing import Literal, get_args

KeyType = Literal["list", "str", "int", "float", "bool", "dict", "set", "messages", "any"]
KEY_TYPES: tuple[KeyType, ...] = get_args(KeyType)
_NUMBERS: tuple[KeyType, ...] = ("int", "float")
MISTAKES = "Common mistakes"


@dataclass(frozen=True, kw_only=True)
class Reducer:
    name: str
    label: str
    group: str
    sentence: str
    # The first is the type of the sample.
    suits: tuple[KeyType, ...]
    # Old value, update and result, as expressions. A test holds each to what LangGraph gives.
    sample: tuple[str, str, str]
    # What stands last in `Annotated[...]`; `{n}` is the key's own N.
    reference: str = ""
    # It may use what imports.py lists.
    source: str = ""
    # Declared `X | None`, so that the type's empty value takes no part in the merge.
    starts_unset: bool = False

    def definition(self, n: int) -> str:
        return dedent(self.source).strip().replace("{n}", str(n))

    @property
    def variables(self) -> list[str]:
        """What the source sets beside its function, which no node may be named after."""
        return re.findall(r"(?m)^(\w+) = ", dedent(self.source))


_ENTRIES = (
    Reducer(
        name="replace",
        label="none (replace)",
        group="Keep one value",
        sentence="The update replaces the value. Two updates in one step are an error.",
        suits=KEY_TYPES,
        sample=('["a"]', '["b"]', '["b"]'),
    ),
    Reducer(
        name="last",
        label="last write wins",
        group="Keep one value",
        sentence="The update replaces the value. In a parallel step, the last in merge order stays.",
        suits=("str", *(kind for kind in KEY_TYPES if kind != "str")),
        sample=('"a"', '"b"', '"b"'),
        reference="last_write",
        source="""
            def last_write(old, new):
                return new
            """,
    ),
    Reducer(
        name="first",
        label="first write wins",
        group="Keep one value",
        sentence="The first value stays, the input included. Later updates are ignored.",
        suits=("str", *(kind for kind in KEY_TYPES if kind != "str")),
        sample=('"a"', '"b"', '"a"'),
        reference="first_write",
        source="""
            def first_write(old, new):
                return new if old is None else old
            """,
        starts_unset=True,
    ),
    Reducer(
        name="add",
        label="operator.add",
        group="Lists",
        sentence="Joins lists or strings end to end, and adds numbers.",
        suits=("list", "str", *_NUMBERS),
        sample=('["a"]', '["b"]', '["a", "b"]'),
        reference="operator.add",
    ),
    Reducer(
        name="append_one",
        label="append one item",
        group="Lists",
        sentence="Appends a bare item. A list, such as the input, adds each of its items.",
        suits=("list",),
        sample=('["a"]', '"b"', '["a", "b"]'),
        reference="append_one",
        source="""
            def append_one(old, new):
                # The input passes through the reducer too: [] must not become [[]].
                return old + (new if isinstance(new, list) else [new])
            """,
    ),
    Reducer(
        name="append_safe",
        label="append, allowing None",
        group="Lists",
        sentence="Appends a list, and takes None as nothing to add.",
        suits=("list",),
        sample=('["a"]', "None", '["a"]'),
        reference="append_allowing_none",
        source="""
            def append_allowing_none(old, new):
                return ([] if old is None else old) + ([] if new is None else new)
            """,
    ),
    Reducer(
        name="unique",
        label="unique append",
        group="Lists",
        sentence="Appends only the items that are not there yet.",
        suits=("list",),
        sample=('["a"]', '["a", "b", "b"]', '["a", "b"]'),
        reference="append_unique",
        source="""
            def append_unique(old, new):
                merged = []
                for item in old + new:
                    if item not in merged:
                        merged.append(item)
                return merged
            """,
    ),
    Reducer(
        name="keep_last",
        label="keep last N",
        group="Lists",
        sentence="Appends, then keeps only the newest N items (here, 5).",
        suits=("list",),
        sample=("[1, 2, 3, 4, 5]", "[6]", "[2, 3, 4, 5, 6]"),
        reference="keep_last_{n}",
        source="""
            def keep_last_{n}(old, new):
                return (old + new)[-{n}:]
            """,
    ),
    Reducer(
        name="upsert",
        label="upsert by id",
        group="Lists",
        sentence="A dict with a known id replaces that item. A new id is appended.",
        suits=("list",),
        sample=('[{"id": 1, "v": "a"}]', '[{"id": 1, "v": "b"}]', '[{"id": 1, "v": "b"}]'),
        reference="upsert_by_id",
        source="""
            def upsert_by_id(old, new):
                return list({item["id"]: item for item in old + new}.values())
            """,
    ),
    Reducer(
        name="sorted",
        label="sorted merge",
        group="Lists",
        sentence="Appends and sorts, so merge order does not matter.",
        suits=("list",),
        sample=("[1, 3]", "[2]", "[1, 2, 3]"),
        reference="merge_sorted",
        source="""
            def merge_sorted(old, new):
                return sorted(old + new)
            """,
    ),
    Reducer(
        name="messages",
        label="add_messages",
        group="Lists",
        sentence="Appends messages, replaces one whose id is known, and obeys RemoveMessage.",
        suits=("messages",),
        sample=('[AIMessage("Hi", id="1")]', '[AIMessage("Yo", id="1")]', '[AIMessage("Yo", id="1")]'),
        reference="add_messages",
    ),
    Reducer(
        name="max",
        label="max",
        group="Numbers and flags",
        sentence="Keeps the largest value, also when all are negative.",
        suits=_NUMBERS,
        sample=("-5", "-3", "-3"),
        reference="keep_max",
        source="""
            def keep_max(old, new):
                return new if old is None else max(old, new)
            """,
        starts_unset=True,
    ),
    Reducer(
        name="min",
        label="min",
        group="Numbers and flags",
        sentence="Keeps the smallest value.",
        suits=_NUMBERS,
        sample=("5", "3", "3"),
        reference="keep_min",
        source="""
            def keep_min(old, new):
                return new if old is None else min(old, new)
            """,
        starts_unset=True,
    ),
    Reducer(
        name="any",
        label="any",
        group="Numbers and flags",
        sentence="True once any update is true.",
        suits=("bool",),
        sample=("True", "False", "True"),
        reference="any_true",
        source="""
            def any_true(old, new):
                return bool(old or new)
            """,
    ),
    Reducer(
        name="all",
        label="all",
        group="Numbers and flags",
        sentence="True until any update is false.",
        suits=("bool",),
        sample=("True", "False", "False"),
        reference="all_true",
        source="""
            def all_true(old, new):
                return bool(new if old is None else old and new)
            """,
        starts_unset=True,
    ),
    Reducer(
        name="union",
        label="set union",
        group="Sets and dicts",
        sentence="Keeps each item once, in no order.",
        suits=("set",),
        sample=("{1, 2}", "{2, 3}", "{1, 2, 3}"),
        reference="union",
        source="""
            def union(old, new):
                return old | (set(new) if isinstance(new, list) else new)
            """,
    ),
    Reducer(
        name="merge",
        label="shallow dict merge",
        group="Sets and dicts",
        sentence="Adds the update's entries. A repeated entry is replaced whole.",
        suits=("dict",),
        sample=('{"a": 1}', '{"b": 2}', '{"a": 1, "b": 2}'),
        reference="merge_dicts",
        source="""
            def merge_dicts(old, new):
                return {**old, **new}
            """,
    ),
    Reducer(
        name="deep_merge",
        label="deep dict merge",
        group="Sets and dicts",
        sentence="Merges dicts, and the dicts inside them.",
        suits=("dict",),
        sample=('{"u": {"a": 1}}', '{"u": {"b": 2}}', '{"u": {"a": 1, "b": 2}}'),
        reference="deep_merge",
        source="""
            def deep_merge(old, new):
                merged = {**old, **new}
                for key, value in new.items():
                    if isinstance(value, dict) and isinstance(old.get(key), dict):
                        merged[key] = deep_merge(old[key], value)
                return merged
            """,
    ),
    Reducer(
        name="counter",
        label="counter",
        group="Sets and dicts",
        sentence="Adds up counts by name. An update is a dict of counts, or names to count.",
        suits=("dict",),
        sample=('{"a": 1}', '{"a": 2, "b": 1}', '{"a": 3, "b": 1}'),
        reference="add_counts",
        source="""
            def add_counts(old, new):
                counts = Counter(old)
                counts.update([new] if isinstance(new, str) else new)
                return dict(counts)
            """,
    ),
    Reducer(
        name="custom",
        label="custom expression",
        group="Your own",
        sentence="Any expression over old and new, such as new + old.",
        suits=KEY_TYPES,
        sample=('["a"]', '["b"]', '["b", "a"]'),
    ),
    Reducer(
        name="bare_max",
        label="bare max",
        group=MISTAKES,
        sentence="LangGraph cannot read the built-in's signature, and refuses it.",
        suits=_NUMBERS,
        sample=("1", "2", "ValueError"),
        reference="max",
    ),
    Reducer(
        name="zero_max",
        label="max from zero",
        group=MISTAKES,
        sentence="The key starts at 0, which beats every negative number.",
        suits=_NUMBERS,
        sample=("-5", "-3", "0"),
        reference="plain_max",
        source="""
            def plain_max(old, new):
                return max(old, new)
            """,
    ),
    Reducer(
        name="mutating",
        label="extend in place",
        group=MISTAKES,
        sentence="Changes old itself, so a conditional edge makes an update count twice.",
        suits=("list",),
        sample=("[0]", "[1]", "[0, 1]"),
        reference="extend_in_place",
        source="""
            def extend_in_place(old, new):
                old.extend(new)
                return old
            """,
    ),
    Reducer(
        name="impure",
        label="impure numbering",
        group=MISTAKES,
        sentence="Numbers items from a global counter, so a conditional edge skips numbers.",
        suits=("list",),
        sample=("[]", '["a"]', '["1. a"]'),
        reference="number_items",
        source="""
            tickets = itertools.count(1)


            def number_items(old, new):
                return old + [f"{next(tickets)}. {item}" for item in new]
            """,
    ),
    Reducer(
        name="leaky_unique",
        label="leaky unique append",
        group=MISTAKES,
        sentence="Checks only against old, so duplicates inside one update get through.",
        suits=("list",),
        sample=('["a"]', '["b", "b"]', '["a", "b", "b"]'),
        reference="append_unseen",
        source="""
            def append_unseen(old, new):
                return old + [item for item in new if item not in old]
            """,
    ),
)

REDUCERS = {reducer.name: reducer for reducer in _ENTRIES}
