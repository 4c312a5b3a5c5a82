"""Reads from a node's syntax where it writes each key, and what the written value is built on."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..scenario.syntax import is_name, string_in

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Form = Literal["empty", "fresh", "carried", "computed"]
_COPIERS = {"list", "dict", "set", "tuple", "sorted", "reversed", "copy", "deepcopy"}
_STATE_COPIERS = {"copy", "deepcopy", "dict", "model_copy", "model_dump", "replace", "asdict"}
_MUTATORS = {
    *("add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove"),
    *("reverse", "setdefault", "sort", "update"),
}


@dataclass(frozen=True)
class Written:
    # None: `value` is the whole state.
    key: str | None
    value: ast.expr
    # The dict, call or assignment that holds it.
    holder: ast.AST


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def looked_up(node: ast.AST) -> tuple[ast.expr, str] | None:
    """The `x` and the key of `x["key"]`, `x.get("key")` or `x.key`."""
    match node:
        case (
            ast.Subscript(value=owner, slice=ast.Constant(value=str() as key))
            | ast.Call(
                func=ast.Attribute(value=owner, attr="get"), args=[ast.Constant(value=str() as key), *_]
            )
            | ast.Attribute(value=owner, attr=key)
        ):
            return owner, key
    return None


def is_empty(node: ast.AST) -> bool:
    match node:
        case ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Dict(keys=[]) | ast.Constant(value="" | 0 | None):
            return True
        case ast.Call(func=ast.Name(id="list" | "dict" | "set"), args=[], keywords=[]):
            return True
    return False


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """In reading order, without inner functions."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, Function | ast.ClassDef):
            yield child
            yield from _own_nodes(child)


def _looped_over(target: ast.expr, source: ast.expr) -> tuple[str, ast.expr] | None:
    """The name that a loop gives each item, and the collection that the items come from."""
    match target, source:
        case ast.Name(id=name), _:
            return name, source
        case ast.Tuple(elts=[_, item]), ast.Call(func=ast.Name(id="enumerate"), args=[inner, *_]):
            return _looped_over(item, inner)
        case ast.Tuple(elts=[item, *_]), ast.Call(func=ast.Name(id="zip"), args=[inner, *_]):
            return _looped_over(item, inner)
    return None


def _collected(loop: ast.For, item: str) -> Iterator[str]:
    """The locals that a loop adds its item to, unless it gives that name to something else."""
    inside = [node for line in loop.body for node in ast.walk(line)]
    if any(is_name(node, item) and isinstance(getattr(node, "ctx", None), ast.Store) for node in inside):
        return
    for node in inside:
        match node:
            case (
                ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "add"), args=[added])
                | ast.AugAssign(target=ast.Name(id=name), value=ast.List(elts=[added]))
            ) if is_name(added, item):
                yield name


class NodeSource:
    def __init__(self, function: Function) -> None:
        self.function = function
        names = [arg.arg for arg in (*function.args.posonlyargs, *function.args.args)]
        self.state = next((name for name in names if name not in ("self", "cls")), "")
        self.nodes = list(_own_nodes(function))
        self._assigned: dict[str, list[ast.expr]] = defaultdict(list)
        self._stores: dict[str, list[Written]] = defaultdict(list)
        # For a local that a loop fills, what its items are picked from.
        self._picked_from: dict[str, list[ast.expr]] = defaultdict(list)
        # Locals that are changed, or handed to a call that may change them. Their first value says little.
        self._edited: set[str] = set()
        self._passed: set[str] = set()
        for node in self.nodes:
            self._note(node)

    def _note(self, node: ast.AST) -> None:
        match node:
            case (
                ast.Assign(targets=[target], value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.AugAssign(target=target, value=value)
            ):
                if isinstance(target, ast.Name):
                    self._assigned[target.id].append(value)
                elif isinstance(owner := getattr(target, "value", None), ast.Name):
                    self._edited.add(owner.id)
                    if found := looked_up(target):
                        self._stores[owner.id].append(Written(found[1], value, node))
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method), args=args):
                if method in _MUTATORS:
                    self._edited.add(name)
                if method in ("update", "extend") and args:
                    self._assigned[name].append(args[0])
            case ast.For(target=target, iter=source) if looped := _looped_over(target, source):
                for name in _collected(node, looped[0]):
                    self._picked_from[name].append(looped[1])
            case ast.Call(args=args) if called_name(node) not in ("len", "print"):
                self._passed.update(arg.id for arg in args if isinstance(arg, ast.Name))

    def results(self) -> list[ast.expr]:
        if isinstance(self.function, ast.Lambda):
            return [self.function.body]
        return [node.value for node in self.nodes if isinstance(node, ast.Return) and node.value]

    def writes(self) -> list[Written]:
        seen: set[str] = set()
        return [found for result in self.results() for found in self._writes(result, self.function, seen)]

    def _writes(self, node: ast.expr, holder: ast.AST, seen: set[str]) -> Iterator[Written]:
        inner: list[ast.expr] = []
        match node:
            case ast.Name(id=name):
                if name == self.state:
                    yield Written(None, node, holder)
                if name not in seen:
                    seen.add(name)
                    inner = self._assigned[name]
                    yield from self._stores[name]
            case ast.Dict(keys=keys, values=values):
                for key, value in zip(keys, values, strict=True):
                    if key is None:
                        inner.append(value)
                    elif text := string_in(key):
                        yield Written(text, value, node)
            case ast.IfExp(body=left, orelse=right) | ast.BinOp(left=left, op=ast.BitOr(), right=right):
                inner = [left, right]
            case ast.List(elts=parts) | ast.Tuple(elts=parts):
                inner = parts
            case ast.Call(args=args, keywords=keywords):
                name = called_name(node)
                if name in _STATE_COPIERS:
                    inner = args[:1] or ([node.func.value] if isinstance(node.func, ast.Attribute) else [])
                for word in keywords:
                    if word.arg == "update" or (word.arg is None and name[:1].isupper()):
                        inner = [*inner, word.value]
                    elif word.arg and name != "Command" and (name in _STATE_COPIERS or name[:1].isupper()):
                        yield Written(word.arg, word.value, node)
        for part in inner:
            yield from self._writes(part, node, seen)

    def form(self, written: Written) -> Form:
        if written.key is None or self.carries(written.value, written.key):
            return "carried"
        if isinstance(written.holder, ast.AugAssign):
            return "carried" if self.is_key(written.holder.target, written.key) else "computed"
        value = written.value
        if (
            isinstance(value, ast.Name)
            and len(self._assigned[value.id]) == 1
            and value.id not in self._edited | self._passed
        ):
            value = self._assigned[value.id][0]
        if is_empty(value):
            return "empty"
        spreads = isinstance(value, ast.Dict) and None in value.keys
        spreads |= any(isinstance(part, ast.Starred) for part in getattr(value, "elts", ()))
        is_literal = isinstance(value, ast.List | ast.Tuple | ast.Set | ast.Dict | ast.Constant)
        return "fresh" if is_literal and not spreads else "computed"

    def is_key(self, node: ast.AST, key: str) -> bool:
        found = looked_up(node)
        return found is not None and found[1] == key and is_name(found[0], self.state)

    def is_alias(self, name: str, key: str) -> bool:
        """Whether a local is the key's value and nothing more."""
        values = self._assigned[name]
        return len(values) == 1 and self.is_key(values[0], key) and name not in self._edited

    def carries(self, node: ast.AST, key: str, seen: frozenset[str] = frozenset()) -> bool:
        """Whether the value holds what the state has under `key`, or a selection of it."""
        if self.is_key(node, key):
            return True
        parts: list[ast.expr] = []
        match node:
            case ast.Name(id=name) if name not in seen:
                parts, seen = self._assigned[name] + self._picked_from[name], seen | {name}
            case (
                ast.BinOp(left=left, op=ast.Add() | ast.BitOr(), right=right)
                | ast.IfExp(body=left, orelse=right)
            ):
                parts = [left, right]
            case (
                ast.BinOp(left=inner, op=ast.Sub(), right=ast.Constant())
                | ast.Subscript(value=inner, slice=ast.Slice())
            ):
                parts = [inner]
            case ast.BoolOp(values=values):
                parts = values
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                parts = [item.value for item in items if isinstance(item, ast.Starred)]
            case ast.Dict(keys=keys, values=values):
                parts = [value for name, value in zip(keys, values, strict=True) if name is None]
            case ast.JoinedStr(values=values):
                parts = [part.value for part in values if isinstance(part, ast.FormattedValue)]
            case ast.ListComp(elt=ast.Name(id=name), generators=[loop]):
                looped = _looped_over(loop.target, loop.iter)
                parts = [looped[1]] if looped and looped[0] == name else []
            case ast.Call(func=ast.Name(id="filter"), args=[_, inner]):
                parts = [inner]
            case ast.Call(args=args) if called_name(node) in _COPIERS:
                parts = args[:1] or ([node.func.value] if isinstance(node.func, ast.Attribute) else [])
        return any(self.carries(part, key, seen) for part in parts)

    def edits(self, key: str) -> list[ast.stmt | ast.expr]:
        """The assignments and method calls that change something reached through the state's `key`."""
        aliases: set[str] = set()

        def reaches(node: ast.AST) -> bool:
            if self.is_key(node, key) or (isinstance(node, ast.Name) and node.id in aliases):
                return True
            if isinstance(node, ast.BoolOp):
                return any(map(reaches, node.values))
            if isinstance(node, ast.Call):
                passes_on = called_name(node) in (
                    "get",
                    "setdefault",
                    "enumerate",
                    "values",
                    "items",
                    *_COPIERS,
                )
                return (
                    passes_on
                    and called_name(node) != "deepcopy"
                    and any(map(reaches, [node.func, *node.args[:1]]))
                )
            return isinstance(node, ast.Attribute | ast.Subscript) and reaches(node.value)

        found: list[ast.stmt | ast.expr] = []
        for node in self.nodes:
            match node:
                case (
                    ast.Assign(targets=[ast.Name() as bound], value=value) | ast.For(target=bound, iter=value)
                ):
                    if reaches(value):
                        aliases.update(name.id for name in ast.walk(bound) if isinstance(name, ast.Name))
                case ast.Assign(targets=targets) | ast.Delete(targets=targets) if any(map(reaches, targets)):
                    found.append(node)
                case ast.AugAssign(target=value) if reaches(value):
                    found.append(node)
                case ast.Call(func=ast.Attribute(value=value, attr=method)) if (
                    method in _MUTATORS and reaches(value)
                ):
                    found.append(node)
        return found
