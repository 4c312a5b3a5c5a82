"""Values as a learner compares and reads them: a message is its role and its text."""

from collections import Counter
from collections.abc import Hashable, Iterator

from ..findings.likeness import essence, role_and_text
from ..trace.text import Printer, clipped
from ..trace.values import SEQUENCES, Value

_WIDTH = 400
_LINES = 12


def meaning(value: Value | None, *, ordered: bool = True) -> Hashable:
    """Equal for values that a learner would call the same."""
    if value is None:
        return ("unset",)
    if message := role_and_text(value):
        return "message", message
    if value.kind in SEQUENCES:
        parts = [meaning(part) for part in value.parts]
        if ordered and value.kind != "set":
            return "list", tuple(parts)
        return "bag", frozenset(Counter(parts).items())
    if value.kind == "dict":
        return "dict", frozenset((meaning(name), meaning(part)) for name, part in value.pairs)
    return essence(value)


def spelled(value: Value | None) -> str:
    """One line, or for a conversation a line for each message."""
    if value is not None and value.kind == "message":
        return clipped(": ".join(role_and_text(value) or ()), _WIDTH)
    if value is not None and value.kind == "list" and any(part.kind == "message" for part in value.parts):
        earlier = [f"… {value.length - _LINES:,} more"] if value.length > _LINES else []
        return "\n".join(earlier + [spelled(part) for part in value.parts[-_LINES:]])
    return Printer().show(value, _WIDTH)


def beyond(value: Value, other: Value) -> list[Value]:
    """The items of `value` that `other` lacks, or has fewer times."""
    left, found = Counter(map(meaning, other.parts)), []
    for item in value.parts:
        left[meaning(item)] -= 1
        if left[meaning(item)] < 0:
            found.append(item)
    return found


def scalars(value: Value) -> Iterator[Value]:
    if value.kind == "scalar":
        yield value
    for part in value.parts:
        yield from scalars(part)
