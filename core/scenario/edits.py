"""Edits by path. Each is a pure function from one document to the next, and refuses an invalid result."""

from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from ..errors import Refused
from .files import validated
from .model import Document, Graph, Part, Path, Scenario

D = TypeVar("D", bound=Document)
_GONE = "That part is no longer there."


def part_at(document: Part | dict[str, Any], path: Path) -> Any:
    """In a document, or in its fields as JSON has them."""
    part: Any = document
    try:
        for step in path:
            part = vars(part)[str(step)] if isinstance(part, Part) else part[step]
    except (LookupError, TypeError):
        raise Refused(_GONE) from None
    return part


def graph_at(scenario: Scenario, path: Path) -> Graph:
    graph = part_at(scenario, path)
    if not isinstance(graph, Graph):
        raise Refused(_GONE)
    return graph


def update(document: D, path: Path, changes: dict[Any, Any]) -> D:
    """Set several fields or entries of the part at `path` at once."""
    fields = document.model_dump(mode="json")
    part = part_at(fields, path)
    try:
        for name, value in changes.items():
            part[name] = to_jsonable_python(value)
    except (LookupError, TypeError):
        raise Refused(_GONE) from None
    return validated(type(document), fields, say_where=False)


def put(document: D, path: Path, value: Any) -> D:
    if not path:
        raise Refused(_GONE)
    return update(document, path[:-1], {path[-1]: value})


def append(document: D, path: Path, value: Any) -> D:
    return put(document, path, [*part_at(document, path), value])


def remove(document: D, path: Path) -> D:
    """Drop one item of a list, or one entry of a node's writes or a turn's values."""
    holder = part_at(document, path[:-1])
    if isinstance(holder, dict):
        return put(document, path[:-1], {name: value for name, value in holder.items() if name != path[-1]})
    return put(document, path[:-1], [item for index, item in enumerate(holder) if index != path[-1]])


def rekey(document: D, path: Path, new: str) -> D:
    """Make the entry at `path` write another key, keeping its place."""
    entries = part_at(document, path[:-1])
    if new != path[-1] and new in entries:
        raise Refused(f"There is already a write to `{new}` here. An update holds each key once.")
    return put(
        document, path[:-1], {new if name == path[-1] else name: text for name, text in entries.items()}
    )
