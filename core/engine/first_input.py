"""For code that builds a graph and never calls it: suggests an input, and calls the graph with one."""

import dataclasses
import enum
import inspect
import json
import types
import typing
from collections import abc
from collections.abc import Callable
from typing import Any

from langchain_core import messages
from langgraph.graph import StateGraph
from langgraph.graph.message import add_messages
from pydantic import BaseModel
from typing_extensions import is_typeddict

from .shapes import node_function

_CHAT = '[{"role": "user", "content": "Hello"}]'
_EMPTY = {bool: "False", int: "0", float: "0.0", str: '""', bytes: 'b""', tuple: "()"}
_DEEPEST = 4


def uncalled_graph(compiled: list[Any], namespace: dict[str, Any], tell: Callable[[str], None]) -> Any:
    """The graph compiled last, since subgraphs come first; else one that is only built, or can be."""
    if compiled:
        return compiled[-1]
    found = [value for value in namespace.values() if type(value) is StateGraph and value.edges]
    if not found and (makers := list(filter(_makes_a_graph, namespace.values()))):
        tell(f"The code never calls `{makers[-1].__name__}`, so it was called to get the graph.")
        found = [makers[-1]()]
    if found and isinstance(found[-1], StateGraph):
        return found[-1].compile()
    return found[-1] if found and hasattr(found[-1], "builder") else None


def _makes_a_graph(value: Any) -> bool:
    """A function that needs no argument, and builds a graph without calling it."""
    if type(value) is not types.FunctionType or inspect.iscoroutinefunction(value):
        return False
    code = value.__code__
    calls = any(name.endswith(("invoke", "stream", "batch")) for name in code.co_names)
    return "StateGraph" in code.co_names and not calls and code.co_argcount == len(value.__defaults__ or ())


def suggest_input(graph: Any) -> str:
    builder = graph.builder
    schema = builder.input_schema
    if "__root__" in builder.channels:
        return _sample(schema, 0)
    fields = {
        key: _CHAT if getattr(builder.channels[key], "operator", None) is add_messages else _sample(hint, 0)
        for key, hint in _fields(schema).items()
        if key in builder.channels
    }
    return _as_dict(fields)


def _as_dict(fields: dict[str, str]) -> str:
    return "{" + ", ".join(f"{json.dumps(k, ensure_ascii=False)}: {v}" for k, v in fields.items()) + "}"


def _fields(schema: Any) -> dict[str, Any]:
    """The fields with no default, which need a value."""
    if issubclass(schema, BaseModel):
        return {name: field.annotation for name, field in schema.model_fields.items() if field.is_required()}
    hints = typing.get_type_hints(schema)
    if dataclasses.is_dataclass(schema):
        needed = (f for f in dataclasses.fields(schema) if f.default is f.default_factory)  # both missing
        return {field.name: hints[field.name] for field in needed}
    return hints


def _sample(hint: Any, depth: int) -> str:
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is typing.Literal:
        return json.dumps(arguments[0], ensure_ascii=False) if type(arguments[0]) is str else "None"
    if origin in (typing.Annotated, typing.Union, types.UnionType):
        return _sample(arguments[0], depth)
    if not isinstance(origin, type) or depth > _DEEPEST:
        return "None"
    if origin in _EMPTY:
        return _EMPTY[origin]
    if issubclass(origin, enum.Enum):
        return f"{origin.__name__}.{next(iter(origin.__members__), '')}"
    if issubclass(origin, messages.BaseMessage):
        return 'HumanMessage("Hello")'
    if is_typeddict(origin) or issubclass(origin, BaseModel) or dataclasses.is_dataclass(origin):
        fields = {name: _sample(inner, depth + 1) for name, inner in _fields(origin).items()}
        if is_typeddict(origin):
            return _as_dict(fields)
        return f"{origin.__name__}({', '.join(f'{name}={value}' for name, value in fields.items())})"
    if issubclass(origin, abc.Sequence):
        item = _sample(arguments[0], depth + 1) if arguments else ""
        return f"[{item}]" if item.startswith("HumanMessage") else "[]"
    return "{}" if issubclass(origin, abc.Mapping) else "set()" if issubclass(origin, abc.Set) else "None"


def call(graph: Any, expression: str, namespace: dict[str, Any]) -> Any:
    """Invokes the graph. Where a node is async, the result is a coroutine that does."""
    names = {name: getattr(messages, name) for name in messages.__all__ if name.endswith("Message")}
    value = eval(compile(expression, "input", "eval", dont_inherit=True), names | namespace)
    config = {"configurable": {"thread_id": "1"}} if graph.checkpointer else None
    return (graph.ainvoke if _is_async(graph) else graph.invoke)(value, config)


def _is_async(graph: Any) -> bool:
    graphs = [graph, *(inner for _, inner in graph.get_subgraphs(recurse=True) if hasattr(inner, "builder"))]
    runnables = [node.runnable for each in graphs for node in each.builder.nodes.values()]
    runnables += [
        b.path for each in graphs for named in each.builder.branches.values() for b in named.values()
    ]
    return any(node_function(runnable) and not getattr(runnable, "func", None) for runnable in runnables)
