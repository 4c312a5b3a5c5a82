"""How the trace's models refer to values."""

from typing import Annotated, Any

from pydantic import PlainValidator, ValidationInfo

from .values import Value


def _look_up(ref: Any, info: ValidationInfo) -> Any:
    return ref if isinstance(ref, Value) or info.context is None else info.context[ref]


# A Value, which a worker sends as its place in the table of values.
Ref = Annotated[Value, PlainValidator(_look_up)]
