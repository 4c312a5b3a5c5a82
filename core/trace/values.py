"""Frozen copies of the values that a run held.

A worker sends each value once, as an entry in a table. An entry is a JSON scalar or
`[kind, label, parts, base, kept]`: its parts are the first `kept` parts of entry `base`, then `parts`.
A list that grows for 1,000 steps therefore costs 1,000 small entries, here and on the wire.
"""

from typing import Any, Literal, get_args

from .. import limits

Kind = Literal["scalar", "list", "tuple", "set", "dict", "message", "object", "overwrite", "opaque"]
Scalar = str | int | float | bool | None
SEQUENCES = ("list", "tuple", "set")
_PAIRED = ("dict", "message", "object")
_COMPOUND = frozenset(get_args(Kind)) - {"scalar"}


class Value:
    """One immutable value. Equal contents compare and hash alike; 1, 1.0 and True differ.

    `data` is the scalar itself, a message's type, an object's class name or an opaque value's text.
    """

    __slots__ = ("_hash", "_shared", "data", "depth", "kind", "length", "size")

    def __init__(self, kind: Kind, data: Scalar, parts: list["Value"], base: "Value | None" = None) -> None:
        self.kind: Kind = kind
        self.data = data
        self.length: int = len(parts)
        self.size: int = 1 + sum(part.size for part in parts) + (len(data) // 10 if type(data) is str else 0)
        self.depth: int = 1 + max((part.depth for part in parts), default=0)
        self._hash: int | None = None
        self._shared: list[Value] = parts
        if base is not None:
            # Later values append to the same list; each reads only its own length of it.
            self._shared = base._shared if len(base._shared) == base.length else base.parts
            self._shared.extend(parts)
            self.length += base.length
            self.size += base.size - 1
            self.depth = max(self.depth, base.depth)

    @property
    def parts(self) -> list["Value"]:
        """A sequence's items, the value an Overwrite wraps, or keys and values in turn."""
        return self._shared[: self.length]

    def slice(self, start: int, stop: int | None = None) -> list["Value"]:
        return self._shared[start : self.length if stop is None else min(stop, self.length)]

    @property
    def pairs(self) -> list[tuple["Value", "Value"]]:
        parts = self.parts if self.kind in _PAIRED else []
        return list(zip(parts[::2], parts[1::2], strict=True))

    def field(self, name: str) -> "Value | None":
        return next((value for key, value in self.pairs if key.data == name), None)

    @property
    def message_id(self) -> str | None:
        found = self.field("id") if self.kind == "message" else None
        return None if found is None or found.data is None else str(found.data)

    def extends(self, other: "Value") -> bool:
        """Whether this begins with all the parts of `other`."""
        if self.kind != other.kind or self.length < other.length:
            return False
        return self._shared is other._shared or self.slice(0, other.length) == other.parts

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Value)
            and self.length == other.length
            and type(self.data) is type(other.data)
            and self.data == other.data
            and (self.data != 0 or str(self.data) == str(other.data))  # 0.0 and -0.0
            and self.extends(other)
        )

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.kind, self.data, *self.parts))
        return self._hash

    def __repr__(self) -> str:
        return f"Value({self.kind}, {self.data!r}, {self.parts})"


class ValueTable:
    """Rebuilds values from a worker's entries, which are untrusted."""

    def __init__(self) -> None:
        self._values: list[Value] = []
        self._copied = 0

    def __getitem__(self, ref: Any) -> Value:
        if type(ref) is not int or not 0 <= ref < len(self._values):
            raise ValueError("a reference points at no value")
        return self._values[ref]

    def add(self, entry: Any) -> None:
        if isinstance(entry, dict):
            raise ValueError("a value is malformed")
        value = self._compound(*entry) if isinstance(entry, list) else Value("scalar", entry, [])
        if value.size > limits.VALUE_SIZE or value.depth > 2 * limits.VALUE_DEPTH:
            raise OverflowError(f"A value grew past the limit of {limits.VALUE_SIZE.text}.")
        self._values.append(value)

    def _compound(self, kind: Any, label: Any, refs: Any, base_ref: Any = None, kept: Any = 0) -> Value:
        if kind not in _COMPOUND or type(label) is not str:
            raise ValueError("a value is malformed")
        parts = [self[ref] for ref in refs]
        base = None if base_ref is None else self[base_ref]
        if base is not None and not kept == base.length == len(base._shared):
            self._copied += base.length
            if self._copied > limits.TRACE:
                raise OverflowError(f"The recording grew past the limit of {limits.TRACE.text}.")
            parts, base = base.slice(0, kept) + parts, None
        value = Value(kind, label, parts, base)
        if (kind in _PAIRED and value.length % 2) or (kind == "overwrite" and value.length != 1):
            raise ValueError("a value is malformed")
        return value
