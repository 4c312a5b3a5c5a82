"""Finds the syntax of the user's functions and state classes."""

import ast
import functools
import inspect
import linecache
import sys
import warnings
from types import CodeType
from typing import Any

from ...scenario.syntax import is_name, string_in
from ..places import PlaceFields, Places
from ..sites import Function, NodeSource


class _File:
    def __init__(self, name: str, length: int) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = list(ast.walk(ast.parse("".join(linecache.getlines(name)[:length]))))
        except (SyntaxError, ValueError, RecursionError):
            nodes = []
        self.functions: dict[int, list[Function]] = {}
        # A key's name, its class's name and its annotation.
        self.fields: list[tuple[str, str, ast.expr]] = []
        self.tests_for_dict = False
        for node in nodes:
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
                    self.functions.setdefault(first, []).append(node)
                case ast.ClassDef(name=owner, body=body):
                    self.fields += [
                        (line.target.id, owner, line.annotation)
                        for line in body
                        if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name)
                    ]
                case ast.Call(
                    func=ast.Name(id="TypedDict"), args=[title, ast.Dict(keys=keys, values=values)]
                ):
                    self.fields += [
                        (string_in(key) or "", string_in(title) or "", value)
                        for key, value in zip(keys, values, strict=True)
                        if key
                    ]
                case ast.Compare(comparators=[other]):
                    options = getattr(other, "elts", [other])
                    self.tests_for_dict |= any(is_name(side, "dict") for side in [node.left, *options])


class Source:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._parsed = functools.cache(_File)
        self._node = functools.cache(self._read_node)

    def _file(self, name: str) -> _File:
        # A Markdown file grows as its blocks run.
        return self._parsed(name, len(linecache.getlines(name)))

    def place(self, file: str, node: ast.stmt | ast.expr) -> PlaceFields:
        return {"file": self._places.files[file], "line": node.lineno}

    def tests_for_dict(self) -> bool:
        """Whether something like `type(state) is dict` could tell a watched state from a plain one."""
        return any(self._file(name).tests_for_dict for name in list(self._places.files))

    def of_function(self, function: Any) -> tuple[str, NodeSource] | None:
        """The file and syntax of a node or router."""
        while isinstance(function, functools.partial) and not hasattr(function, "__wrapped__"):
            function = function.func
        if callable(function) and not inspect.isroutine(function) and not hasattr(function, "__wrapped__"):
            function = type(function).__call__
        code = getattr(inspect.unwrap(function), "__code__", None) if function else None
        return self._node(code.co_filename, code) if code and code.co_filename in self._places.files else None

    def _read_node(self, file: str, code: CodeType) -> tuple[str, NodeSource] | None:
        spans = {(line, start, end) for line, _, start, end in code.co_positions()}

        def fit(function: Function) -> int:
            """Several lambdas can share a line."""
            parts = [part for part in ast.walk(function) if isinstance(part, ast.expr)]
            return sum((part.lineno, part.col_offset, part.end_col_offset) in spans for part in parts[1:])

        function = max(self._file(file).functions.get(code.co_firstlineno, ()), key=fit, default=None)
        return (file, NodeSource(function)) if function else None

    def of_key(self, schema: Any, key: str) -> dict[str, Any]:
        """The place and text of a key's annotation. Of classes with one name, the latest to have run."""
        owners = _lineage(schema)
        now = self._places.of_caller(sys._getframe()) or {}
        found = []
        for order, (file, shown) in enumerate(list(self._places.files.items())):
            for name, owner, annotation in self._file(file).fields:
                if name == key and owner in owners:
                    has_run = shown != now.get("file") or annotation.lineno <= now["line"]
                    found.append(
                        ((-owners.index(owner), has_run, order, annotation.lineno), file, annotation)
                    )
        if not found:
            return {}
        _, file, annotation = max(found, key=lambda entry: entry[0])
        return {"place": self.place(file, annotation), "annotation": ast.unparse(annotation)}


def _lineage(schema: Any) -> list[str]:
    bases = getattr(schema, "__orig_bases__", None) or getattr(schema, "__bases__", ())
    return [getattr(schema, "__name__", ""), *(name for base in bases for name in _lineage(base))]
