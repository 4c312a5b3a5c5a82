"""Values and names as people read them, and as JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..scenario.names import END, START
from .values import SEQUENCES, Value

_BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "set": ("{", "}"), "dict": ("{", "}")}
_GENERATED_ID = re.compile(r"(?:lc_run--|lc_|run--?)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?:-\d+)?")
# From this width on, a record's fields keep their own order.
_ROOMY = 200
_quote = json.JSONEncoder(ensure_ascii=False).encode


def is_generated_id(text: str) -> bool:
    return _GENERATED_ID.fullmatch(text) is not None


def node_label(name: str) -> str:
    return {START: "START", END: "END"}.get(name, name)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str], most: int = 4) -> str:
    """As in "a, b and c"."""
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def named(names: Iterable[str]) -> str:
    """Distinct names in backticks, which mark a name in every sentence that we write."""
    return listed("the input" if name == START else f"`{name}`" for name in dict.fromkeys(names))


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def message_text(message: Value) -> str:
    content = message.field("content")
    if content is None or content.kind == "scalar":
        return "" if content is None else str(content.data)
    blocks = [
        part if part.kind == "scalar" else part.field("text") or part.field("type") for part in content.parts
    ]
    return " ".join(str(block.data) for block in blocks if block is not None)


def is_stand_in(message: Value) -> bool:
    metadata = message.field("response_metadata")
    model = metadata.field("model_name") if metadata else None
    return model is not None and model.data == "stand-in"


def _telling_first(record: Value) -> list[Value]:
    """Its longest text leads, since shortening would otherwise cut off a Document's content."""
    pairs = record.pairs
    longest = max(pairs, key=lambda pair: _text_length(pair[1]), default=None)
    return [part for pair in sorted(pairs, key=lambda pair: pair is not longest) for part in pair]


def _text_length(value: Value) -> int:
    return len(value.data) if value.kind == "scalar" and type(value.data) is str else 0


class Printer:
    """Writes values much as Python would. Generated ids become #1, #2, … in the order first met."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}
        self._items: list[Value] = []
        self._item_texts: dict[int, str] = {}

    def label(self, message_id: str) -> str:
        if not is_generated_id(message_id):
            return message_id
        return self._labels.setdefault(message_id, f"#{len(self._labels) + 1}")

    def learn_ids(self, value: Value, start: int = 0) -> None:
        for item in value.slice(start) if value.kind in SEQUENCES else [value]:
            if item.kind == "message" and (found := item.message_id):
                self.label(found)

    def show(self, value: Value | None, width: int = 1 << 60) -> str:
        """At most about `width` characters, at a cost that does not depend on the value's size."""
        if value is None:
            return "(unset)"
        if value.kind == "scalar":
            return clipped(self._scalar(value, width), width)
        pieces, room = [], width
        for piece in self._pieces(value, width):
            pieces.append(piece)
            room -= len(piece)
            if room < 0:
                return self._ends(value, width) or clipped("".join(pieces), width)
        return "".join(pieces)

    def whole(self, value: Value) -> str:
        """Unshortened. An item is written once, however many steps hold it."""
        if value.kind != "list":
            return self.show(value)
        texts = self._item_texts
        return f"[{', '.join([texts.get(id(item)) or self._item_text(item) for item in value.parts])}]"

    def _item_text(self, item: Value) -> str:
        self._items.append(item)  # keeps its id from being reused
        text = self._item_texts[id(item)] = self.show(item)
        return text

    def _ends(self, value: Value, width: int) -> str:
        """A long sequence by its last items, since those are what an append changes."""
        if value.kind not in SEQUENCES or value.length < 2:
            return ""
        tail: list[str] = []
        room = width - 16
        for item in reversed(value.slice(max(1, value.length - width // 3))):
            text = self.show(item, max(width - 16, 12))
            room -= len(text) + 2
            if room < 0 and tail:
                break
            tail.insert(0, text)
        opening, closing = _BRACKETS[value.kind]
        return f"{opening}… {value.length - len(tail):,} more, {', '.join(tail)}{closing}"

    def _scalar(self, value: Value, width: int) -> str:
        data = value.data
        return _quote(self._labels.get(data, data[: width + 1])) if type(data) is str else str(data)

    def _pieces(self, value: Value, width: int) -> Iterator[str]:
        kind = value.kind
        if kind == "scalar":
            yield self._scalar(value, width)
        elif kind == "opaque":
            yield str(value.data)
        elif kind == "message":
            yield self._message(value, width)
        elif kind == "set" and not value.length:
            yield "set()"
        else:
            opening, closing = _BRACKETS.get(kind) or (f"{value.data or 'Overwrite'}(", ")")
            yield opening
            parts = _telling_first(value) if kind == "object" and width < _ROOMY else value.slice(0, width)
            for index, part in enumerate(parts):
                is_name = kind == "object" and index % 2 == 0
                if index:
                    yield {"dict": ": ", "object": "="}.get(kind, ", ") if index % 2 else ", "
                yield from [str(part.data)] if is_name else self._pieces(part, width)
            yield "," + closing if kind == "tuple" and value.length == 1 else closing

    def _message(self, message: Value, width: int) -> str:
        found = message.message_id
        parts = [] if message.data == "remove" else [_quote(message_text(message)[: width + 1])]
        parts += [f"calls {call}" for call in self.tool_calls(message)]
        parts += [f"id={self.label(found)}"] if found else []
        return f"{message.data}{' stand-in' * is_stand_in(message)}({', '.join(parts)})"

    def tool_calls(self, message: Value) -> list[str]:
        calls = message.field("tool_calls")
        return [
            f"{name.data}({self.show(call.field('args'), 120)})"
            for call in (calls.parts if calls else [])
            if (name := call.field("name"))
        ]


def to_json(value: Value, memo: dict[int, Any]) -> Any:
    """`memo` spares converting an item again for each state that holds it."""
    if value.kind in ("scalar", "opaque"):
        return value.data
    if id(value) not in memo:
        if value.kind in SEQUENCES:
            converted: Any = [
                part.data if part.kind == "scalar" else to_json(part, memo) for part in value.parts
            ]
        elif value.kind == "overwrite":
            converted = {"__overwrite__": to_json(value.parts[0], memo)}
        else:
            converted = {"type": value.data} if value.kind == "message" else {}
            for key, item in value.pairs:
                name = key.data if key.kind == "scalar" else Printer().show(key)
                converted[name] = to_json(item, memo)
        memo[id(value)] = converted
    return memo[id(value)]
