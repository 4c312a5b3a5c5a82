"""Changes to one expression. They serve a drawn node's write and a line of pasted code alike."""

import ast
from itertools import takewhile

from ...engine.sites import called_name, is_empty
from ...scenario.syntax import quoted, string_in
from .editor import DROP, Rewrite, Spelling


def _either_way(how: Rewrite) -> Rewrite:
    """Makes a rewrite reach both branches of a conditional expression."""

    def rewrite(value: ast.AST, at: Spelling) -> str | None:
        if not isinstance(value, ast.IfExp):
            return how(value, at)
        body, orelse = rewrite(value.body, at), rewrite(value.orelse, at)
        if body is None and orelse is None:
            return None
        body, orelse = body or at.operand(value.body), orelse or at.text(value.orelse)
        return f"{body} if {at.text(value.test)} else {orelse}"

    return rewrite


def drop(value: ast.AST, at: Spelling) -> str | None:
    return DROP


def overwrite(value: ast.AST, at: Spelling) -> str | None:
    return f"Overwrite({at.text(value)})"


@_either_way
def overwrite_if_empty(value: ast.AST, at: Spelling) -> str | None:
    return overwrite(value, at) if is_empty(value) or at.carries(value) else None


@_either_way
def plain_update(value: ast.AST, at: Spelling) -> str | None:
    if isinstance(value, ast.Call) and called_name(value) == "Overwrite":
        return at.text([*value.args, *(word.value for word in value.keywords)][0])
    return None


def in_a_list(value: ast.AST, at: Spelling) -> str | None:
    return None if isinstance(value, ast.List | ast.ListComp) else f"[{at.text(value)}]"


def as_list(value: ast.AST, at: Spelling) -> str | None:
    return f"list({at.text(value)})"


def as_set(value: ast.AST, at: Spelling) -> str | None:
    return f"set({at.text(value)})"


def drop_none(value: ast.AST, at: Spelling) -> str | None:
    return DROP if isinstance(value, ast.Constant) and value.value is None else None


def only_new(value: ast.AST, at: Spelling) -> str | None:
    def is_held(part: ast.AST) -> bool:
        """The key's value itself, not something that adds to it."""
        if isinstance(part, ast.Name):
            return at.node.is_alias(part.id, at.key)
        if isinstance(part, ast.Call) and called_name(part) in ("list", "dict") and len(part.args) == 1:
            return is_held(part.args[0])
        return at.node.is_key(part, at.key)

    match value:
        case _ if is_held(value):
            return DROP
        case ast.BinOp(left=left, op=ast.Add() | ast.BitOr(), right=right):
            if is_held(left) or is_held(right):
                return at.text(right if is_held(left) else left)
            if isinstance(value.op, ast.Add) and (rest := only_new(left, at)):
                return f"{rest} + {at.operand(right)}"
        case ast.BinOp(left=left, op=ast.Sub(), right=ast.Constant() as right) if is_held(left):
            return f"-{at.text(right)}"
        case ast.List(elts=parts):
            kept = [part for part in parts if not (isinstance(part, ast.Starred) and is_held(part.value))]
            return f"[{', '.join(map(at.text, kept))}]" if kept != parts else None
        case ast.Dict(keys=[None, *keys], values=[first, *values]) if is_held(first) and all(keys):
            entries = (f"{at.text(k)}: {at.text(v)}" for k, v in zip(keys, values, strict=True) if k)
            return f"{{{', '.join(entries)}}}"
    return None


def _last_items(value: ast.AST) -> list[ast.expr]:
    """The items that are spelt out at the end of a list, or of a sum of lists."""
    match value:
        case ast.List(elts=parts):
            return list(takewhile(lambda part: not isinstance(part, ast.Starred), reversed(parts)))[::-1]
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            last = _last_items(right)
            return _last_items(left) + last if last == getattr(right, "elts", None) else last
    return []


def newest_items(value: ast.AST, at: Spelling) -> str | None:
    count = at.hit.amount
    if (new := only_new(value, at)) is not None or not count:
        return new or DROP
    spelt = _last_items(value)
    if len(spelt) >= count:
        return f"[{', '.join(map(at.text, spelt[-count:]))}]"
    return f"{at.operand(value)}[-{count}:]"


def remove_only_present(value: ast.AST, at: Spelling) -> str | None:
    messages = (
        f"[{at.text(value)}]"
        if isinstance(value, ast.Call) and called_name(value) == "RemoveMessage"
        else at.operand(value)
    )
    return f'[m for m in {messages} if m.type != "remove" or m.id in [held.id for held in {at.held}]]'


def _prompt_in(part: ast.AST) -> ast.expr | None:
    """The text of a system message that is spelt out."""
    match part:
        case ast.Call(args=[text], keywords=[]) | ast.Call(args=[], keywords=[ast.keyword("content", text)]):
            return text if called_name(part) == "SystemMessage" else None
        case ast.Tuple(elts=[role, text]) if string_in(role) == "system":
            return text
        case ast.Dict(keys=[_, content], values=[role, text]) if string_in(role) == "system":
            return text if content and string_in(content) == "content" else None
    return None


def fixed_prompt_id(part: ast.AST, at: Spelling) -> str | None:
    text = _prompt_in(part)
    return f'SystemMessage({at.text(text)}, id="system")' if text else None


def without_prompt(part: ast.AST, at: Spelling) -> str | None:
    def is_prompt(item: ast.AST) -> bool:
        return _prompt_in(item) is not None or (
            isinstance(item, ast.Call) and called_name(item) == "SystemMessage"
        )

    if isinstance(part, ast.List) and any(map(is_prompt, part.elts)):
        return f"[{', '.join(at.text(item) for item in part.elts if not is_prompt(item))}]"
    return None


def without_prepended_prompt(part: ast.AST, at: Spelling) -> str | None:
    match part:
        case (
            ast.BinOp(left=ast.List(elts=[_]), op=ast.Add(), right=rest)
            | ast.List(elts=[_, ast.Starred(rest)])
        ):
            return at.text(rest) if at.carries(rest) else None
    return None


def prompt_only_once(value: ast.AST, at: Spelling) -> str | None:
    if not isinstance(value, ast.List):
        return None
    return (
        f'[m for m in {at.text(value)} if m.type != "system" or all(k.type != "system" for k in {at.held})]'
    )


def spare_prompt(part: ast.AST, at: Spelling) -> str | None:
    match part:
        case ast.ListComp(elt=ast.Call() as call, generators=[ast.comprehension(target=ast.Name(id=name))]):
            if called_name(call) == "RemoveMessage":
                return f'{at.text(part)[:-1].rstrip()} if {name}.type != "system"]'
        case ast.Call(args=args, keywords=words) if called_name(part) == "trim_messages":
            given = [*map(at.text, args), *(at.text(word) for word in words if word.arg != "include_system")]
            return f"{at.text(part.func)}({', '.join(given)}, include_system=True)"
        case ast.Subscript(slice=ast.Slice(lower=ast.expr(), upper=None)) if at.carries(part):
            prompts = f'[m for m in {at.held} if m.type == "system"]'
            return f'({prompts} + [m for m in {at.text(part)} if m.type != "system"])'
    return None


def never_remove_prompt(value: ast.AST, at: Spelling) -> str | None:
    prompts = f'[held.id for held in {at.held} if held.type == "system"]'
    return f"[m for m in {at.operand(value)} if m.id not in {prompts}]"


def as_update(edit: ast.AST, at: Spelling, reducer: str | None) -> str | None:
    """The update that does what a statement did in place."""

    def is_key(part: ast.AST) -> bool:
        return at.node.is_key(part, at.key)

    def joined(addition: str, operator: str = "+") -> str:
        return addition if reducer else f"{at.held} {operator} {addition}"

    def whole(value: str) -> str:
        return f"Overwrite({value})" if reducer else value

    match edit.value if isinstance(edit, ast.Expr) else edit:
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=args, keywords=[]) if is_key(owner):
            match method, args:
                case "append", [item]:
                    return joined(f"[{at.text(item)}]")
                case "add", [item]:
                    return joined(f"{{{at.text(item)}}}", "|")
                case "extend" | "update", [more]:
                    return joined(at.operand(more), "+" if method == "extend" else "|")
                case "sort", []:
                    return whole(f"sorted({at.held})")
                case "reverse", []:
                    return whole(f"{at.held}[::-1]")
                case "pop", []:
                    return whole(f"{at.held}[:-1]")
                case "pop", [ast.Constant(value=0)]:
                    return whole(f"{at.held}[1:]")
        case ast.AugAssign(target=target, op=ast.Add(), value=value) if is_key(target):
            return joined(at.operand(value))
        case ast.Assign(targets=[target], value=value) if is_key(target):
            return whole(at.text(value))
        case ast.Assign(targets=[ast.Subscript(value=owner, slice=name)], value=value) if is_key(
            owner
        ) and string_in(name):
            return joined(f"{{{at.text(name)}: {at.text(value)}}}", "|")
        case ast.Assign(
            targets=[ast.Attribute(value=ast.Subscript(value=owner) as message, attr=field)], value=value
        ):
            if is_key(owner) and reducer == "add_messages":
                return f"[{at.text(message)}.model_copy(update={{{quoted(field)}: {at.text(value)}}})]"
    return None
