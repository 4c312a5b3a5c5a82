"""Documents to and from JSON."""

import json
import math
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from .. import limits
from ..errors import Refused
from .model import FORMAT, Document, Project, Scenario

M = TypeVar("M", bound=BaseModel)
_LINE_WIDTH = 100


def text_of(data: bytes, name: str) -> str:
    if len(data) > limits.FILE:
        raise Refused(f"`{name}` is larger than the limit of {limits.FILE.text}.")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(f"`{name}` is not Unicode text (see line {line}). Save it as UTF-8.") from None


def validated(model: type[M], fields: Any, *, say_where: bool = True) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        cause = first["msg"].removeprefix("Value error, ").rstrip(".") + "."
        if first["type"] == "extra_forbidden":
            cause = "There is no such field."
        where = ".".join(map(str, first["loc"])).encode(errors="replace").decode()
        raise Refused(f"At `{where}`: {cause}" if where and say_where else cause) from None


def to_fields(document: Document) -> dict[str, Any]:
    return document.model_dump(mode="json", exclude_defaults=True)


def from_fields(fields: dict[str, Any]) -> Document:
    return validated(Project, fields) if "files" in fields else validated(Scenario, fields)


def _unique_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise Refused(f"The field `{name}` appears twice in one object.")
        fields[name] = value
    return fields


def parse_json(text: str) -> dict[str, Any]:
    if len(text) > limits.DOCUMENT:
        raise Refused(f"The scenario is larger than the limit of {limits.DOCUMENT.text}.")
    if not text.strip():
        raise Refused("This file is empty.")
    try:
        fields = json.loads(text, object_pairs_hook=_unique_fields)
        json.dumps(fields, ensure_ascii=False).encode()  # a lone surrogate could never be shown
    except json.JSONDecodeError as error:
        raise Refused(
            f"This is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}."
        ) from None
    except Refused:
        raise
    except (RecursionError, ValueError) as error:
        raise Refused(f"This JSON cannot be read: {ascii(str(error))[1:-1]}.") from None
    if not isinstance(fields, dict):
        raise Refused("A scenario is one JSON object, in braces.")
    return fields


def check_format(version: Any) -> None:
    if type(version) in (int, float) and FORMAT < version < math.inf:
        raise Refused(
            f"This was made by a newer Reducer Playground (format {version}; this one reads {FORMAT}). "
            "Upgrade to open it."
        )
    if version not in (FORMAT, str(FORMAT)):
        raise Refused(f'This is not a scenario: it needs `"format": {FORMAT}`.')


def loads(text: str) -> Document:
    fields = parse_json(text)
    check_format(fields.pop("format", None))
    return from_fields(fields)


def dumps(document: Document) -> str:
    fields = to_fields(document)
    first = {name: fields[name] for name in ("title", "notes") if name in fields}
    return _readable({"format": FORMAT} | first | fields, "") + "\n"


def _readable(value: Any, indent: str) -> str:
    """JSON with each key, node and edge on one line where it fits."""
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or (indent and len(indent + flat) <= _LINE_WIDTH):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        lines = [_readable(item, inner) for item in value]
    else:
        lines = [f"{json.dumps(k, ensure_ascii=False)}: {_readable(v, inner)}" for k, v in value.items()]
    return f"{flat[0]}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{flat[-1]}"
