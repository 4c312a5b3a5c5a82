"""Python text that is changed by the positions of its syntax, so that the rest stays as typed."""

import ast
from itertools import accumulate
from typing import Any, NamedTuple

from ...scripts.source import first_line, indent_of, tree_of
from .editor import Rewrite, Spelling


class Splice(NamedTuple):
    # In UTF-8 bytes, as `ast` counts.
    start: int
    end: int
    text: str


class Sheet:
    def __init__(self, source: str) -> None:
        self.source, self.tree = source, tree_of(source)
        self._bytes = source.encode()
        self._starts = [0, *accumulate(len(line) + 1 for line in self._bytes.split(b"\n"))]

    def start(self, node: Any) -> int:
        return int(self._starts[node.lineno - 1] + node.col_offset)

    def end(self, node: Any) -> int:
        return int(self._starts[node.end_lineno - 1] + node.end_col_offset)

    def text(self, node: ast.AST) -> str:
        return self._bytes[self.start(node) : self.end(node)].decode()

    def replace(self, node: ast.AST, text: str) -> Splice:
        return Splice(self.start(node), self.end(node), text)

    def rewritten(self, node: ast.AST, how: Rewrite, at: Spelling) -> list[Splice]:
        """The outermost parts for which `how` gives a text."""
        if isinstance(node, ast.expr) and hasattr(node, "lineno") and (text := how(node, at)):
            return [self.replace(node, text)]
        return [splice for child in ast.iter_child_nodes(node) for splice in self.rewritten(child, how, at)]

    def with_argument(self, call: ast.Call, text: str) -> Splice:
        head = self.text(call)[:-1].rstrip().removesuffix(",")
        return self.replace(call, f"{head}, {text})")

    def first_in(self, function: ast.FunctionDef | ast.AsyncFunctionDef, text: str) -> Splice:
        after_docstring = len(function.body) > 1 and ast.get_docstring(function)
        return self.lines_before(function.body[1 if after_docstring else 0], text)

    def without_entry(self, mapping: ast.Dict, value: ast.expr) -> Splice:
        entries = [
            f"**{self.text(item)}" if key is None else f"{self.text(key)}: {self.text(item)}"
            for key, item in zip(mapping.keys, mapping.values, strict=True)
            if item is not value
        ]
        return self.replace(mapping, self.braced(mapping, entries))

    def braced(self, mapping: ast.expr, entries: list[str]) -> str:
        """A dict laid out like the one that it replaces."""
        if mapping.lineno == mapping.end_lineno or not entries:
            return f"{{{', '.join(entries)}}}"
        margin = self.margin(mapping.lineno)
        return "{\n" + "".join(f"{margin}    {entry},\n" for entry in entries) + margin + "}"

    def with_entry(self, mapping: ast.Dict, entry: str) -> Splice:
        if not mapping.values:
            return self.replace(mapping, f"{{{entry}}}")
        inside, line = self.start(mapping) + 1, mapping.values[0].lineno
        text = f"{entry}, " if line == mapping.lineno else f"\n{self.margin(line)}{entry},"
        return Splice(inside, inside, text)

    def margin(self, line: int) -> str:
        return indent_of(self.source.split("\n")[line - 1])

    def lines_before(self, statement: ast.stmt, text: str) -> Splice:
        line = first_line(statement)
        lines = "".join(f"{self.margin(line)}{row}".rstrip() + "\n" for row in text.split("\n"))
        return Splice(self._starts[line - 1], self._starts[line - 1], lines)

    def line_after(self, statement: ast.stmt, text: str) -> Splice:
        at = self._starts[statement.end_lineno or statement.lineno] - 1
        return Splice(at, at, f"\n{self.margin(statement.lineno)}{text}")

    def without_lines(self, statement: ast.stmt) -> Splice:
        return Splice(self._starts[statement.lineno - 1], self._starts[statement.end_lineno or 0], "")

    def top_statement(self, position: int) -> ast.stmt:
        return next(statement for statement in self.tree.body if self.end(statement) + 1 >= position)

    def changed(self, splices: list[Splice]) -> str:
        """Of splices that overlap, the first is made."""
        pieces, done = [], 0
        for start, end, text in sorted(dict.fromkeys(splices), key=lambda splice: splice[:2]):
            if start >= done:
                pieces += [self._bytes[done:start], text.encode()]
                done = end
        return b"".join([*pieces, self._bytes[done:]]).decode()
