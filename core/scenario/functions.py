"""Reads a whole function that was pasted where a custom reducer's expression goes."""

import ast
import re

from .syntax import BadExpression, one_line, parse, rewrite

_PARAMETERS = ("old", "new")
_DEFINITION = re.compile(r"^\s*(async +)?def +\w+ *\(", re.MULTILINE)
_TOO_MUCH = (
    "A reducer here is one expression over `old` and `new`, or a function of two parameters with one "
    "`return`. To run any other, paste it with its graph on the Your code page."
)


def as_reducer_body(text: str) -> str:
    """The expression over `old` and `new` that the text stands for."""
    try:
        text, tree = parse(text)
    except BadExpression:
        if _DEFINITION.search(text):
            raise BadExpression(_TOO_MUCH) from None
        raise
    match tree:
        case ast.FunctionDef(
            args=arguments,
            decorator_list=[],
            body=[ast.Return(ast.expr() as body)]
            | [ast.Expr(ast.Constant()), ast.Return(ast.expr() as body)],
        ):
            return _over_old_and_new(text, arguments, body)
        case ast.Expr(ast.Lambda(args=arguments, body=body)) | ast.Assign(value=ast.Lambda(arguments, body)):
            suggestion = _over_old_and_new(text, arguments, body)
            raise BadExpression("Write only the body, over `old` and `new`.", suggestion)
        case ast.Expr(ast.Name("max" | "min" as name)):
            raise BadExpression(f"Call `{name}` on `old` and `new`.", f"{name}(old, new)")
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            raise BadExpression(_TOO_MUCH)
    return text


def _over_old_and_new(text: str, arguments: ast.arguments, body: ast.expr) -> str:
    given = [parameter.arg for parameter in (*arguments.posonlyargs, *arguments.args)]
    if len(given) != len(_PARAMETERS) or arguments.vararg or arguments.kwarg or arguments.kwonlyargs:
        raise BadExpression(_TOO_MUCH)
    renamed = {name: ours for name, ours in zip(given, _PARAMETERS, strict=True) if name != ours}
    used = {node.id for node in ast.walk(body) if isinstance(node, ast.Name)}
    rebound = {node.arg for node in ast.walk(body) if isinstance(node, ast.arg)}
    # Renaming must not make two things one.
    if (used - set(given)) & set(_PARAMETERS) or rebound & {*renamed, *renamed.values()}:
        raise BadExpression(_TOO_MUCH)

    def rename(node: ast.AST) -> ast.expr | None:
        return (
            ast.Name(renamed[node.id], node.ctx)
            if isinstance(node, ast.Name) and node.id in renamed
            else None
        )

    source = ast.get_source_segment(text, body) or ""
    return rewrite(one_line(f"({source})" if "\n" in source else source), rename)
