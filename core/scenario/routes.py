"""Where a route's expression can lead, read from its syntax."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from .names import END
from .syntax import BadExpression, is_name, parse, quoted, replace_parts, string_in


@dataclass(frozen=True)
class Targets:
    names: tuple[str, ...]
    sent_to: tuple[str, ...]
    # Some result is computed, so `names` may not be all.
    open: bool


def results(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of an expression whose values it can return."""
    match node:
        case ast.Expr(value=inner) | ast.Starred(value=inner) | ast.ListComp(elt=inner):
            yield from results(inner)
        case ast.IfExp(body=left, orelse=right) | ast.BinOp(left=left, op=ast.Add(), right=right) if not (
            isinstance(node, ast.BinOp) and (string_in(left) or string_in(right))
        ):
            yield from results(left)
            yield from results(right)
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.BoolOp(op=ast.Or(), values=parts):
            for part in parts:
                yield from results(part)
        case _:
            yield node


def _sent_to(node: ast.AST) -> ast.AST | None:
    return node.args[0] if isinstance(node, ast.Call) and is_name(node.func, "Send") and node.args else None


def _target(result: ast.AST) -> str | None:
    return END if is_name(result, "END") else string_in(_sent_to(result) or result)


def targets_of(text: str) -> Targets:
    try:
        tree = parse(text).tree
    except BadExpression:
        return Targets((), (), open=True)
    names = [_target(result) for result in results(tree)]
    sent = [name for result in results(tree) if _sent_to(result) and (name := _target(result))]
    return Targets(tuple(dict.fromkeys(filter(None, names))), tuple(sent), open=not all(names))


def is_plain_condition(text: str) -> bool:
    """Whether the route only chooses among names, as one made from an edge does."""

    def is_plain(node: ast.AST) -> bool:
        if isinstance(node, ast.IfExp):
            return is_plain(node.body) and is_plain(node.orelse)
        return is_name(node, "END") or string_in(node) is not None

    tree = parse(text).tree
    return isinstance(tree, ast.Expr) and is_plain(tree.value)


def literal_for(target: str) -> str:
    return "END" if target == END else quoted(target)


def retarget(text: str, old: str, new: str | None) -> str:
    """The route with `old` renamed, or with None, leading to END instead."""
    tree = parse(text).tree
    places = [result for result in results(tree) if _target(result) == old]
    if new is not None:
        places = [_sent_to(place) or place for place in places]
    return replace_parts(text, places, ast.Name("END", ast.Load()) if new is None else ast.Constant(new))
