"""Source being written: its lines, the part of the scenario behind each, and the imports it needs."""

import ast
import builtins
import keyword
import re
from dataclasses import dataclass

from ..compiling import parsed
from .expressions import Context, to_python
from .imports import IMPORTABLE, import_block
from .model import Path
from .names import is_python_name, unused
from .reducers import REDUCERS
from .syntax import BadExpression, quoted

_LINE_WIDTH = 88
# Names that generated code relies on, which a node's function or a class's field must not hide.
RESERVED = IMPORTABLE | {reducer.reference for reducer in REDUCERS.values()}
_SCRIPT_NAMES = frozenset(
    [
        *dir(builtins),
        *keyword.kwlist,
        *("StandInModel", "llm", "state", "graph", "config", "checkpoint", "checkpoint_at"),
        *(name for reducer in REDUCERS.values() for name in reducer.variables),
    ]
)
# A reducer with an N has a function for each value of it.
_NUMBERED = tuple(each.reference.partition("{n}")[0] for each in REDUCERS.values() if "{n}" in each.reference)


@dataclass(frozen=True)
class Problem:
    """Something that keeps a scenario from running, and where it is."""

    path: Path
    message: str
    # Text that would do in its place.
    suggestion: str = ""


@dataclass(frozen=True)
class Generated:
    source: str
    # By line number.
    paths: dict[int, Path]
    problems: tuple[Problem, ...]


class Listing:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._blocks: list[list[tuple[str, Path | None]]] = []
        self._taken = set(RESERVED | _SCRIPT_NAMES)
        self._defined: set[str] = set()

    def block(self) -> None:
        self._blocks.append([])

    def line(self, text: str, path: Path | None = None) -> None:
        self._blocks[-1].append((text, path))

    def define(self, source: str, path: Path | None = None) -> None:
        """A block of our own source, written once however often it is asked for."""
        if source not in self._defined:
            self._defined.add(source)
            self.block()
            for line in source.split("\n"):
                self.line(line, path)

    def entries(self, texts: dict[str, str], context: Context, path: Path) -> list[tuple[str, Path]]:
        """For `dictionary`: the source of each of the expressions at `path`, after its key."""
        return [
            (f"{quoted(key)}: {self.expression(text, context, (*path, key))}", (*path, key))
            for key, text in texts.items()
        ]

    def dictionary(self, before: str, entries: list[tuple[str, Path]], after: str, path: Path) -> None:
        """Each entry has its own line, so that an error's line names the entry."""
        if not entries or (len(entries) == 1 and len(before + entries[0][0]) < _LINE_WIDTH):
            text, at = entries[0] if entries else ("", path)
            self.line(f"{before}{{{text}}}{after}", at)
            return
        indent = " " * (len(before) - len(before.lstrip()))
        self.line(f"{before}{{", path)
        for text, at in entries:
            self.line(f"{indent}    {text},", at)
        self.line(f"{indent}}}{after}")

    def name(self, wanted: str) -> str:
        """A Python name like `wanted` that nothing else in the script has."""
        stem = re.sub(r"\W+", "_", wanted).strip("_")
        if not is_python_name(stem) or stem.startswith(_NUMBERED):
            stem = f"node_{re.sub(r'[^A-Za-z0-9_]', '', stem)}".rstrip("_")
        name = unused(stem, self._taken)
        self._taken.add(name)
        return name

    def expression(self, text: str, context: Context, path: Path) -> str:
        try:
            return to_python(text, context)
        except BadExpression as error:
            self.problems.append(Problem(path, str(error), error.suggestion))
            return "None"

    def finish(self) -> Generated:
        lines = [line for block in self._blocks for line in [("", None), ("", None), *block]]
        tree = parsed("\n".join(text for text, _ in lines))
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        lines[:0] = [(text, None) for text in import_block(used)]
        return Generated(
            source="\n".join(text for text, _ in lines) + "\n",
            paths={number: path for number, (_, path) in enumerate(lines, 1) if path is not None},
            problems=tuple(self.problems),
        )
