"""Looks at Python source that may not be valid yet, which `tokenize` gives up on."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

from ..compiling import compiled

# A comment or a string. One that is never closed ends with its line, or with the text.
TEXT = r"""\#[^\n]*|(?P<triple>'{3}|"{3})(?:\\.|(?!(?P=triple)).)*+(?P=triple)?"""
TEXT += r"""|(?P<quote>['"])(?:\\.|(?!(?P=quote))[^\n])*+(?P=quote)?"""
_TEXT = re.compile(TEXT, re.DOTALL)


def _compile(source: str, flags: int = 0) -> CodeType | ast.Module | SyntaxError:
    try:
        code: CodeType | ast.Module = compiled(source, flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        return error.with_traceback(None)
    except (RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply")
    except ValueError as error:
        return SyntaxError(str(error))
    return code


@lru_cache(maxsize=32)
def syntax_error(source: str) -> SyntaxError | None:
    outcome = _compile(source)
    return outcome if isinstance(outcome, SyntaxError) else None


def tree_of(source: str) -> ast.Module:
    """The source's syntax tree, or an empty one if it has none."""
    tree = _compile(source, ast.PyCF_ONLY_AST)
    return tree if isinstance(tree, ast.Module) else ast.Module(body=[], type_ignores=[])


def awaits_at_top(source: str) -> bool:
    code = _compile(source)
    return isinstance(code, CodeType) and bool(code.co_flags & inspect.CO_COROUTINE)


def masked_lines(source: str) -> list[str]:
    """The lines with comments dropped and strings emptied. A line that ends in a string ends with `\\`."""
    return _TEXT.sub(
        lambda match: "" if match[0][0] == "#" else '"' + "\\\n" * match[0].count("\n") + '"', source
    ).split("\n")


def statements(source: str) -> Iterator[tuple[range, str]]:
    """The indexes of each statement's lines, and its first line, masked."""
    lines = masked_lines(source)
    start = depth = 0
    for index, line in enumerate(lines):
        if not lines[start].lstrip().startswith("!"):  # a shell's brackets need not match
            depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if (depth <= 0 and not line.endswith("\\")) or index == len(lines) - 1:
            if lines[start].strip():
                yield range(start, index + 1), lines[start]
            start, depth = index + 1, 0


def first_line(statement: ast.stmt) -> int:
    """`lineno` leaves out a definition's decorators."""
    return min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
