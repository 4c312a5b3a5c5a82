"""The allow-list. An expression that passes can reach only plain data and messages.

Three rules keep it so. Attributes come from a fixed list with no way into Python's internals.
Classes, modules and the model can be called but never held, so nothing that outlives a run can be
changed. `state` cannot be rebound and every `Send` names its node, so `state.<key>` is always a
field of the user's own class.

LangChain makes a prompt or a chain of `message + "text"`. That is inert unless something invokes it,
which only LangGraph would, on a router's result: write_graph.py returns computed results in a list.
"""

import ast
import difflib
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..compiling import compiled
from .functions import as_reducer_body
from .names import is_python_name
from .routes import results
from .syntax import (
    BadExpression,
    is_name,
    json_words,
    names_in,
    one_line,
    parse,
    quoted,
    rewrite,
    state_key,
    string_in,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BUILTINS = _words(
    "abs all any bool chr dict divmod enumerate filter float frozenset int isinstance len list map max min "
    "ord range repr reversed round set sorted str sum tuple zip"
)
CONSTANTS = _words("END REMOVE_ALL_MESSAGES")
CALLABLES = _words(
    "AIMessage HumanMessage SystemMessage ToolMessage RemoveMessage Overwrite Send interrupt trim_messages"
)
MEMBERS = {"re": _words("sub findall split search"), "llm": _words("invoke get_num_tokens_from_messages")}
_MUTATORS = _words("add append clear discard extend insert pop remove reverse setdefault sort update")
_SETTABLE = _words("content id name")
_COPIED_WITH = _SETTABLE | {"tool_calls"}
ATTRIBUTES = (
    _MUTATORS
    | _SETTABLE
    | _words(
        "type text tool_calls tool_call_id copy model_copy get items keys values count index group "
        "fromkeys "
        "union intersection difference capitalize endswith find isdigit join lower lstrip removeprefix "
        "removesuffix replace rstrip split splitlines startswith strip title upper zfill"
    )
)
_SYNTAX = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Starred, ast.Call, ast.keyword),
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.JoinedStr, ast.FormattedValue, ast.IfExp),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.operator, ast.unaryop, ast.boolop, ast.cmpop),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.comprehension),
    *(ast.Lambda, ast.arguments, ast.arg, ast.expr_context),
)
_OURS = BUILTINS | CONSTANTS | CALLABLES | set(MEMBERS) | {"state"}

Role = Literal["value", "turn", "write", "in_place", "route", "reducer"]
_GIVEN: dict[Role, tuple[str, ...]] = {"value": (), "reducer": ("old", "new")}


@dataclass(frozen=True)
class Context:
    """Where an expression stands."""

    role: Role
    # What `state` holds; None for a Send's payload, which can hold anything.
    keys: tuple[str, ...] | None = None
    # `state` is a Pydantic model or a dataclass.
    by_attribute: bool = False


@lru_cache(maxsize=2048)
def to_python(text: str, context: Context) -> str:
    """The checked source of an expression, or of one statement for the role `in_place`."""
    text = rewrite(as_reducer_body(text) if context.role == "reducer" else text, json_words)
    _Checker(text, context).check()
    if context.by_attribute:
        text = rewrite(text, lambda node: _as_attribute(node, context))
    source = one_line(text)
    try:
        compiled(parse(source).text)
    except (SyntaxError, ValueError) as error:
        raise BadExpression(f"This is not valid Python: {getattr(error, 'msg', error)}.") from None
    return source


def _as_attribute(node: ast.AST, context: Context) -> ast.expr | None:
    key = state_key(node)
    if key is None or isinstance(node, ast.Compare) or key.value not in (context.keys or ()):
        return None
    if not is_python_name(str(key.value)):
        return None
    return ast.Attribute(ast.Name("state", ast.Load()), str(key.value), getattr(node, "ctx", ast.Load()))


class _Checker:
    def __init__(self, text: str, context: Context) -> None:
        self._text, self._tree = parse(text)
        self._context = context
        self._given = frozenset(_GIVEN.get(context.role, ("state",)))

    def check(self) -> None:
        tree = self._tree
        if self._context.role == "in_place" and isinstance(tree, ast.Assign | ast.AugAssign | ast.Delete):
            for target in [tree.target] if isinstance(tree, ast.AugAssign) else tree.targets:
                if not isinstance(target, ast.Subscript | ast.Attribute):
                    raise BadExpression('Change something inside the state, as in `state["log"][0] = "x"`.')
        elif not isinstance(tree, ast.Expr):
            if isinstance(tree, ast.AnnAssign | ast.Pass | ast.Break | ast.Continue):
                raise BadExpression("Text needs quotes.", quoted(self._text))
            raise BadExpression("Write a value here, not a statement.")
        for child in ast.iter_child_nodes(tree):
            self._visit(child, tree, self._given)

    def _visit(self, node: ast.AST, parent: ast.AST, bound: frozenset[str]) -> None:
        if not isinstance(node, _SYNTAX):
            typed = ast.get_source_segment(self._text, node) or self._text
            raise BadExpression(f"`{typed[:40].strip()}` is not allowed in an expression.")
        if isinstance(node, ast.Name):
            self._name(node, parent, bound)
        elif isinstance(node, ast.Attribute):
            self._attribute(node, parent)
        elif isinstance(node, ast.Call):
            self._call(node)
        elif isinstance(node, ast.Lambda):
            self._visit(node.args, node, bound)
            self._visit(node.body, node, bound | self._bind(node.args))
            return
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            self._comprehension(node, bound)
            return
        self._key(node)
        tests_type = isinstance(node, ast.Call) and is_name(node.func, "isinstance")
        for child in ast.iter_child_nodes(node):
            for part in child.elts if tests_type and isinstance(child, ast.Tuple) else [child]:
                self._visit(part, node, bound)

    def _comprehension(self, node: ast.expr, bound: frozenset[str]) -> None:
        # A name counts as bound only where Python binds it; elsewhere it would reach a global.
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.comprehension):
                self._visit(child.iter, child, bound)
                bound |= self._bind(child.target)
                if child.is_async:
                    raise BadExpression("`async for` is not allowed in an expression.")
                for condition in child.ifs:
                    self._visit(condition, child, bound)
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.comprehension):
                self._visit(child, node, bound)

    def _bind(self, target: ast.AST) -> frozenset[str]:
        if isinstance(target, ast.arguments):
            parameters = [*target.posonlyargs, *target.args, *target.kwonlyargs, target.vararg, target.kwarg]
            names = {parameter.arg for parameter in parameters if parameter}
        elif all(isinstance(n, ast.Name | ast.Tuple | ast.List | ast.Store) for n in ast.walk(target)):
            names = {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
        else:
            raise BadExpression("Loop over plain names, as in `for item in ...`.")
        for name in names:
            if name in _OURS or name.startswith("__"):
                raise BadExpression(f"`{name}` already has a meaning here. Choose another name.")
        return frozenset(names)

    def _name(self, node: ast.Name, parent: ast.AST, bound: frozenset[str]) -> None:
        name, role = node.id, self._context.role
        if name in bound or name in BUILTINS or name in CONSTANTS:
            return
        if name in MEMBERS:
            is_counter = name == "llm" and isinstance(parent, ast.keyword) and parent.arg == "token_counter"
            if not (isinstance(parent, ast.Attribute) or is_counter):
                raise BadExpression(f"Use `{name}` as in `{name}.{min(MEMBERS[name], key=len)}(...)`.")
            if name == "llm" and role == "value":
                raise BadExpression("The model cannot be called here.")
        elif name in CALLABLES:
            called = isinstance(parent, ast.Call) and parent.func is node
            tested = isinstance(parent, ast.Call) and is_name(parent.func, "isinstance")
            if not (called or tested):
                raise BadExpression(f"Call `{name}`, as in `{name}(...)`.")
            if name == "Send" and role != "route":
                raise BadExpression("`Send` belongs in a conditional edge.")
            if name == "interrupt" and role not in ("write", "in_place"):
                raise BadExpression("`interrupt` belongs in a node's write.")
        else:
            raise self._unknown(node, parent)

    def _unknown(self, node: ast.Name, parent: ast.AST) -> BadExpression:
        name = node.id

        def swapped(new: ast.expr) -> str:
            return rewrite(self._text, lambda other: new if is_name(other, name) else None)

        if name in (self._context.keys or ()) and "state" in self._given:
            lookup = ast.Subscript(ast.Name("state", ast.Load()), ast.Constant(name), ast.Load())
            return BadExpression(f"Read the key `{name}` from the state.", swapped(lookup))
        if name in ("state", "old", "new") and self._context.role == "reducer":
            return BadExpression("A reducer sees only `old` and `new`.")
        if name == "state":
            return BadExpression("There is no `state` to read here.")
        if isinstance(parent, ast.Attribute) or (isinstance(parent, ast.Call) and parent.func is node):
            return BadExpression(f"`{name}` is not available in an expression.{_nearest(name, _OURS)}")
        return BadExpression(f"`{name}` is not a known name. Text needs quotes.", swapped(ast.Constant(name)))

    def _attribute(self, node: ast.Attribute, parent: ast.AST) -> None:
        name, context = node.attr, self._context
        called = isinstance(parent, ast.Call) and parent.func is node
        if isinstance(node.value, ast.Name) and node.value.id in MEMBERS:
            owner = node.value.id
            if name not in MEMBERS[owner] or not called:
                raise BadExpression(f"Of `{owner}`, you can call {', '.join(sorted(MEMBERS[owner]))}.")
        elif is_name(node.value, "state") and name in (context.keys or ()) and not called:
            if not context.by_attribute:
                raise BadExpression("This state is a dict: use brackets.", rewrite(self._text, _as_subscript))
        elif name not in ATTRIBUTES:
            raise BadExpression(f"`.{name}` is not available in an expression.{_nearest(name, ATTRIBUTES)}")
        elif not isinstance(node.ctx, ast.Load) and name not in _SETTABLE:
            raise BadExpression(f"`.{name}` cannot be set.")
        elif name in ("copy", "model_copy") and not (called and _is_plain_copy(parent)):
            fields = ", ".join(sorted(_COPIED_WITH))
            raise BadExpression(f'Call `.{name}()`, or give it `update={{"content": ...}}` with {fields}.')
        elif name in _MUTATORS and context.role == "route":
            raise BadExpression(f"A conditional edge cannot change things with `.{name}`.")

    def _call(self, node: ast.Call) -> None:
        if is_name(node.func, "Send") and (len(node.args) != 2 or string_in(node.args[0]) is None):
            raise BadExpression('Give `Send` a node\'s name in quotes and a payload: `Send("a", {"x": 1})`.')
        if is_name(node.func, "Send") and node not in results(self._tree):
            raise BadExpression("Return each `Send` from the edge itself, alone or in a list.")
        asks_model = isinstance(node.func, ast.Attribute) and is_name(node.func.value, "llm")
        if asks_model and (len(node.args) != 1 or node.keywords or isinstance(node.args[0], ast.Starred)):
            raise BadExpression("Give the model one argument: its messages.")
        if any(word.arg == "token_counter" for word in node.keywords) and not is_name(
            node.func, "trim_messages"
        ):
            raise BadExpression("`token_counter` belongs to `trim_messages`.")

    def _key(self, node: ast.AST) -> None:
        key, keys = state_key(node), self._context.keys
        is_read = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
        if key and is_read and keys is not None and key.value not in keys:
            raise BadExpression(f"The state has no key `{key.value!s}`.{_nearest(str(key.value), keys)}")


def _is_plain_copy(call: ast.AST) -> bool:
    """Pydantic does not check `update`, so any other entry could stand in for an object's own methods."""
    match call:
        case ast.Call(args=[], keywords=words):
            return all(
                word.arg == "deep" or (word.arg == "update" and _sets_fields(word.value)) for word in words
            )
    return False


def _sets_fields(update: ast.AST) -> bool:
    return isinstance(update, ast.Dict) and all(key and string_in(key) in _COPIED_WITH for key in update.keys)


def may_mutate(text: str) -> bool:
    return any(name.startswith(".") and name[1:] in _MUTATORS for name in names_in(text))


def _as_subscript(node: ast.AST) -> ast.expr | None:
    if isinstance(node, ast.Attribute) and is_name(node.value, "state") and node.attr != "get":
        return ast.Subscript(node.value, ast.Constant(node.attr), node.ctx)
    return None


def _nearest(word: str, options: frozenset[str] | tuple[str, ...]) -> str:
    close = difflib.get_close_matches(word, sorted(options), n=1, cutoff=0.75)
    return f" Did you mean `{close[0]}`?" if close else ""
