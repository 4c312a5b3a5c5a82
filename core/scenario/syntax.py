"""Parses and rewrites what users type into fields."""

import ast
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from .. import limits
from ..compiling import parsed
from ..errors import Refused

_TYPOGRAPHY = str.maketrans("“”„‘’\u00a0−", '"""\'\' -')
_JSON_WORDS = {"true": True, "false": False, "null": None}

# Gives the node that stands in for this one, or None to leave it.
Replacer = Callable[[ast.AST], ast.expr | None]


class BadExpression(Refused):
    def __init__(self, message: str, suggestion: str = "") -> None:
        super().__init__(message)
        self.suggestion = suggestion


class Parsed(NamedTuple):
    # As it was understood, which may be with straight quotes for curly ones.
    text: str
    # Cached, so callers must not change it.
    tree: ast.stmt


def quoted(text: str) -> str:
    """A Python string literal, in double quotes where that needs no escape."""
    literal = repr(text)
    return literal if '"' in text or "'" in text else f'"{literal[1:-1]}"'


def _parse(text: str) -> ast.stmt:
    body = parsed(text).body
    if len(body) != 1:
        raise SyntaxError("write exactly one expression")
    level: list[ast.AST] = [body[0]]
    for _ in range(limits.EXPRESSION_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return body[0]
    raise RecursionError


@lru_cache(maxsize=2048)
def parse(text: str) -> Parsed:
    try:
        try:
            return Parsed(text, _parse(text))
        except SyntaxError:
            straight = text.translate(_TYPOGRAPHY).strip()
            return Parsed(straight, _parse(straight))
    except (RecursionError, MemoryError):
        raise BadExpression(f"This nests deeper than the limit of {limits.EXPRESSION_DEPTH.text}.") from None
    except (SyntaxError, ValueError) as error:
        if not text.strip():
            raise BadExpression("Type a value here.") from None
        if re.fullmatch(r"[^\[\](){}\"']+", text):
            raise BadExpression("Text needs quotes.", quoted(text)) from None
        raise BadExpression(f"This is not valid Python: {getattr(error, 'msg', error)}.") from None


@lru_cache(maxsize=2048)
def names_in(text: str) -> tuple[str, ...]:
    """Each name that an expression uses, and each attribute with its dot. Words in quotes are neither."""
    try:
        nodes = list(ast.walk(parse(text).tree))
    except BadExpression:  # half typed, and the editor's fields should not come and go meanwhile
        return tuple(re.findall(r"\.?\w+", text))
    attributes = [f".{node.attr}" for node in nodes if isinstance(node, ast.Attribute)]
    return (*(node.id for node in nodes if isinstance(node, ast.Name)), *attributes)


def rewrite(text: str, replace: Replacer) -> str:
    """`text` with some nodes replaced, and otherwise as it was typed."""
    text, original = parse(text)
    if not any(replace(node) for node in ast.walk(original)):
        return text
    changes: list[tuple[ast.expr, ast.expr]] = []

    class Transformer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            new = replace(node)
            if new is None or not isinstance(node, ast.expr):
                return self.generic_visit(node)
            changes.append((node, new))
            return new

    tree = _parse(text)
    tree = Transformer().generic_visit(tree)  # type: ignore[assignment]
    for inner_quote in ('"', "'"):
        patched = _patch(text, changes, inner_quote)
        if _means(patched, tree):
            return patched
    return _unparsed(tree, "That name cannot be written inside an f-string.")


def replace_parts(text: str, parts: Iterable[ast.AST], replacement: ast.expr) -> str:
    """`parts` are nodes of the text's own tree."""
    spans = set(map(_span, parts))
    return rewrite(text, lambda node: replacement if _span(node) in spans else None)


def _span(node: ast.AST) -> tuple[object, ...]:
    return type(node), *(getattr(node, name, None) for name in ("lineno", "col_offset", "end_col_offset"))


def _means(text: str, tree: ast.AST) -> bool:
    try:
        return ast.dump(_parse(text)) == ast.dump(tree)
    except (SyntaxError, ValueError, RecursionError):
        return False


def _unparsed(tree: ast.AST, otherwise: str) -> str:
    """Read back, because `ast.unparse` can turn text in an f-string's format into code."""
    with suppress(ValueError):
        if _means(text := ast.unparse(tree), tree):
            return text
    raise BadExpression(otherwise)


def _patch(text: str, changes: list[tuple[ast.expr, ast.expr]], quote: str) -> str:
    lines = text.encode().splitlines(keepends=True)
    for old, new in sorted(
        changes, key=lambda change: (change[0].lineno, change[0].col_offset), reverse=True
    ):
        if old.lineno == old.end_lineno and old.lineno <= len(lines):
            line = lines[old.lineno - 1]
            was = line[old.col_offset : old.end_col_offset]
            source = ast.unparse(new) if b"'" in was else ast.unparse(new).replace("'", quote)
            lines[old.lineno - 1] = line[: old.col_offset] + source.encode() + line[old.end_col_offset :]
    return b"".join(lines).decode(errors="replace")


def json_words(node: ast.AST) -> ast.expr | None:
    if isinstance(node, ast.Name) and node.id in _JSON_WORDS and isinstance(node.ctx, ast.Load):
        return ast.Constant(_JSON_WORDS[node.id])
    return None


def one_line(text: str) -> str:
    """Source that means the same inside any brackets: no comment, line break or bare comma."""
    text, tree = parse(text)
    bare_tuple = isinstance(tree, ast.Expr) and isinstance(tree.value, ast.Tuple)
    if text.isprintable() and not bare_tuple and "#" not in text and ";" not in text:
        return text
    return _unparsed(tree, "Write this on one line, with no comment or control character.")


def is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def string_in(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def state_key(node: ast.AST) -> ast.Constant | None:
    """The literal in `state["key"]`, `state.get("key")` or `"key" in state`."""
    match node:
        case (
            ast.Subscript(value=ast.Name(id="state"), slice=ast.Constant(value=str()) as key)
            | ast.Call(
                func=ast.Attribute(value=ast.Name(id="state"), attr="get"),
                args=[ast.Constant(value=str()) as key, *_],
            )
            | ast.Compare(
                left=ast.Constant(value=str()) as key,
                ops=[ast.In() | ast.NotIn()],
                comparators=[ast.Name(id="state")],
            )
        ):
            return key
    return None
