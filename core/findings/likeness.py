"""Compares values as a person would: generated ids, memory addresses and rounding aside."""

import re
from collections import Counter
from collections.abc import Hashable

from ..trace.changes import count_items, is_collection
from ..trace.text import message_text
from ..trace.values import Value

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_ROLES = {"user": "human", "assistant": "ai", "developer": "system"}
_KNOWN_ROLES = {"human", "ai", "system", "tool", "remove", *_ROLES}


def role_and_text(item: Value) -> tuple[str, str] | None:
    """Of a message in any of its forms: an object, a dict or a pair."""
    if item.kind == "message":
        role = item.field("role") if item.data == "chat" else item
        text = message_text(item)
    elif item.kind == "dict" and item.field("content"):
        role, text = item.field("role") or item.field("type"), message_text(item)
    elif item.kind in ("tuple", "list") and item.length == 2 and item.parts[1].kind == "scalar":
        role, text = item.parts[0], str(item.parts[1].data)
    else:
        return None
    name = str(role.data) if role else ""
    return (_ROLES.get(name, name), text) if name in _KNOWN_ROLES or item.kind == "message" else None


def system_text(item: Value) -> str | None:
    found = role_and_text(item)
    return found[1] if found and found[0] == "system" else None


def items(value: Value | None) -> list[Value]:
    """A sequence's items. A lone message counts as one."""
    if value is None or value.kind not in ("list", "tuple", "set", "message"):
        return []
    return [value] if value.kind == "message" else value.parts


def added(old: Value | None, new: Value | None) -> list[Value]:
    """The items of `new` beyond those of `old`."""
    if old is not None and new is not None and old.kind == "list" and new.extends(old):
        return new.slice(old.length)
    had, found = Counter(items(old)), []
    for item in items(new):
        had[item] -= 1
        if had[item] < 0:
            found.append(item)
    return found


def is_blank(value: Value | None) -> bool:
    if value is None or is_collection(value):
        return not count_items(value)
    return value.kind == "scalar" and not value.data


def string_of(value: Value | None) -> str | None:
    return value.data if value and value.kind == "scalar" and isinstance(value.data, str) else None


def is_number(value: Value | None) -> bool:
    return value is not None and type(value.data) in (int, float)


def essence(value: Value, ordered: bool = True) -> Hashable:
    """Equal for values that are alike. Unordered, also for the same contents in another order."""
    data = value.data
    if value.kind == "scalar":
        if type(data) is float:
            return float(f"{data:.10g}")
        return "".join(sorted(data)) if type(data) is str and not ordered else data
    if value.kind == "opaque":
        return "opaque", _ADDRESS.sub("", str(data))
    if pairs := value.pairs:
        is_message = role_and_text(value) is not None
        entries = (
            (essence(name), essence(part, ordered or value.kind == "message"))
            for name, part in pairs
            if not (is_message and name.data == "id")
        )
        return data, frozenset(entries)
    parts = [essence(part) for part in value.parts]
    return tuple(parts) if ordered and value.kind != "set" else frozenset(Counter(parts).items())


def alike(one: Value | None, other: Value | None, ordered: bool = True) -> bool:
    if one is None or other is None:
        return one is other
    if one.kind == other.kind == "list" and (ordered or one.length != other.length):
        # Item by item, since two long lists share nearly all of theirs.
        pairs = zip(one.parts, other.parts, strict=False)
        return one.length == other.length and all(a is b or alike(a, b) for a, b in pairs)
    return one == other or essence(one, ordered) == essence(other, ordered)
