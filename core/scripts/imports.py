"""Which of a project's own files a file imports."""

import ast
from collections.abc import Iterator
from pathlib import PurePosixPath

from ..scenario.model import File
from .blocks import read_program
from .source import tree_of

_DEEPEST = 20


def imported_paths(file: File) -> list[str]:
    """Where the file's imports would be if they were the project's own, counted from its top folder."""
    folder = PurePosixPath(file.name).parent.parts
    paths = []
    for level, dotted in _imports(file):
        parts = [part for part in dotted.split(".")[:_DEEPEST] if part.isidentifier()]
        if level > len(folder) + 1:
            continue
        for base in (folder[: len(folder) + 1 - level],) if level else (folder, ()):
            for length in range(1, len(parts) + 1):
                module = "/".join([*base, *parts[:length]])
                paths += [f"{module}/__init__.py", f"{module}.py"]
    return list(dict.fromkeys(paths))


def _imports(file: File) -> Iterator[tuple[int, str]]:
    for block in read_program(file).blocks:
        for node in ast.walk(tree_of(block.source)):
            match node:
                case ast.Import(names):
                    yield from ((0, alias.name) for alias in names)
                case ast.ImportFrom(module, names, level):
                    yield from ((level, f"{module or ''}.{alias.name}") for alias in names)
                case ast.Call(
                    ast.Attribute(attr="import_module") | ast.Name("import_module"), [ast.Constant(str(name))]
                ):
                    yield 0, name
