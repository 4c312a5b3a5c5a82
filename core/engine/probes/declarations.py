"""Reads what a state class declares: reducers that LangGraph overlooked, and defaults."""

import dataclasses
import functools
import inspect
from contextlib import suppress
from typing import Any, get_args, get_type_hints

from pydantic import BaseModel

from ..internals import UNSET
from ..shapes import reducer_name


def hints(schema: Any) -> dict[str, Any]:
    with suppress(Exception):  # a name that only a type checker can resolve
        return get_type_hints(schema, include_extras=True)
    return {}


def _could_reduce(item: Any) -> bool:
    if not (inspect.isroutine(item) or isinstance(item, functools.partial)):
        return False
    try:
        inspect.signature(item).bind("old", "new")
    except TypeError:
        return False
    except ValueError:  # a built-in such as max
        pass
    return True


def reducer_in(annotation: Any) -> str | None:
    """The name of a reducer anywhere in the annotation."""
    for item in reversed(getattr(annotation, "__metadata__", ())):
        if _could_reduce(item):
            return reducer_name(item)
        if isinstance(item, str) and item in ("add_messages", "operator.add"):
            return item
    return next(filter(None, map(reducer_in, get_args(annotation))), None)


def hidden_reducer(annotation: Any) -> dict[str, str]:
    """The fields of a Declaration, for a key that LangGraph gave no reducer."""
    if name := reducer_in(annotation):
        return {"hidden_reducer": name}
    for field, inner in hints(annotation).items() if isinstance(annotation, type) else ():
        if name := reducer_in(inner):
            return {"hidden_reducer": name, "hidden_in_field": field}
    return {}


def last_in(annotation: Any) -> str:
    """The name of whatever stands where a reducer belongs."""
    if metadata := getattr(annotation, "__metadata__", ()):
        return reducer_name(metadata[-1])
    return next(filter(None, map(last_in, get_args(annotation))), "")


def default_of(schema: Any, key: str) -> Any:
    """May call the user's default factory."""
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        info = schema.model_fields[key]
        return UNSET if info.is_required() else info.get_default(call_default_factory=True)
    if not dataclasses.is_dataclass(schema):
        return vars(schema).get(key, UNSET)
    field = next(field for field in dataclasses.fields(schema) if field.name == key)
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return UNSET if field.default is dataclasses.MISSING else field.default
