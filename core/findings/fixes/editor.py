"""The changes that a proposal can ask for. drawn.py and pasted.py each make them in their own way."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from ...engine.sites import NodeSource
from ...scenario.model import Document
from ..model import Hit

# What a rewrite returns to leave the write out.
DROP = ""


def as_node(value: ast.expr, *parameters: str) -> NodeSource:
    """A bare expression, read as a node that returns it."""
    arguments = ast.arguments([], [ast.arg(name) for name in parameters], None, [], [], None, [])
    return NodeSource(ast.Lambda(arguments, value))


@dataclass(frozen=True)
class Spelling:
    """How the source writes one key."""

    hit: Hit
    key: str
    node: NodeSource
    text: Callable[[ast.AST], str]
    # The expression that reads the key from the state.
    held: str

    def carries(self, part: ast.AST) -> bool:
        return self.node.carries(part, self.key)

    def operand(self, part: ast.AST) -> str:
        """Text that means the same beside any operator."""
        is_atom = isinstance(
            part, ast.Name | ast.List | ast.ListComp | ast.Call | ast.Subscript | ast.Attribute
        )
        return self.text(part) if is_atom else f"({self.text(part)})"


# The text to put in place of some syntax, or None to leave it.
Rewrite = Callable[[ast.AST, Spelling], str | None]


class Editor(Protocol):
    """Each method gives the changed document, or None where it has no sound way to make the change."""

    def use_reducer(self, name: str, custom: str = "") -> Document | None:
        """A catalogue reducer. `custom` is the expression of the one so named."""

    def wrap_reducer(self) -> Document | None:
        """Give the user's own reducer a signature that LangGraph accepts."""

    def expose_reducer(self) -> Document | None:
        """Move the user's own reducer to where LangGraph looks for one."""

    def copy_in_reducer(self) -> Document | None:
        """Have the user's own reducer change a copy of `old`."""

    def start_unset(self, unset: bool) -> Document | None: ...

    def pass_default(self) -> Document | None: ...

    def rewrite(self, how: Rewrite) -> Document | None:
        """Change the value that is written."""

    def rewrite_inside(self, how: Rewrite) -> Document | None:
        """Change any part of the node, or of the input."""

    def stop_echo(self) -> Document | None:
        """Keep the finding's node or subgraph from handing back what it was given."""

    def return_changes_only(self) -> Document | None:
        """For every node that writes the finding's cell by handing back the whole state."""

    def narrow_output(self) -> Document | None:
        """Keep the subgraphs that write the finding's cell from returning keys that they only read."""

    def return_the_edit(self) -> Document | None:
        """Turn a change in place into an update."""

    def spare_the_state(self) -> Document | None:
        """Otherwise keep a change in place from reaching the state."""

    def rename_write(self, key: str) -> Document | None: ...

    def add_key(self) -> Document | None: ...

    def wait_for_branches(self, defer: bool) -> Document | None: ...

    def run_in_turn(self, nodes: list[str]) -> Document | None:
        """Chain parallel nodes, in this order."""
