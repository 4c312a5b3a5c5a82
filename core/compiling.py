"""Python's compiler, for a server that checks many users' code at once. Nothing here runs it."""

import ast
import threading
import warnings
from typing import Any

_FILENAME = "<checked>"
# A worker compiles the code again, and shows its warnings to their owner.
warnings.filterwarnings("ignore", module=_FILENAME)
# CPython 3.11 keeps one depth counter for all threads, and fails when two build a tree at once.
_one_at_a_time = threading.RLock()


def compiled(source: str, flags: int = 0) -> Any:
    with _one_at_a_time:
        return compile(source, _FILENAME, "exec", flags, dont_inherit=True)


def parsed(source: str) -> ast.Module:
    tree: ast.Module = compiled(source, ast.PyCF_ONLY_AST)
    return tree
