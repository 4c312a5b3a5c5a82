"""A finding with its evidence, and the edits that a document of either kind can make for it."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from ...engine.sites import NodeSource
from ...scenario.model import Document
from ...scenario.reducers import KeyType
from ...trace.values import Value
from ..likeness import is_blank, items, role_and_text
from ..model import Diagnosis, Finding, Hit
from ..review import finding_of
from ..rules import RULES
from ..scan import Merge, Scan

_SCALAR_TYPES: dict[type, KeyType] = {str: "str", int: "int", float: "float", bool: "bool"}
_COLLECTION_TYPES: dict[str, KeyType] = {"list": "list", "dict": "dict", "set": "set", "message": "messages"}
# What a rewrite returns to leave the write out.
DROP = ""


class Case:
    def __init__(self, diagnosis: Diagnosis, finding: Finding) -> None:
        self.diagnosis, self.finding = diagnosis, finding
        self.key, self.node = finding.key or "", finding.node or ""
        self.scan = Scan(diagnosis.trace)
        rule = RULES[finding.kind]
        # Every sighting of the cause, since a fix has to reach them all.
        self.hits = [hit for hit in rule.find(self.scan) if finding_of(rule, hit).cause == finding.cause]
        self.row = next((row for row in self.scan.rows if row.address == finding.address), None)
        # The writes in the finding's cell.
        self.merges: list[Merge] = [m for m in self.scan.merges if m.row is self.row and m.key == self.key]

    @property
    def value_type(self) -> KeyType:
        values = [value for m in self.merges for value in (m.write.update, m.held) if value]
        return (
            type_of(next((value for value in values if not is_blank(value)), values[0])) if values else "any"
        )


def type_of(value: Value) -> KeyType:
    if value.kind == "scalar":
        return _SCALAR_TYPES.get(type(value.data), "any")
    if value.kind == "list" and value.length and all(map(role_and_text, items(value))):
        return "messages"
    return _COLLECTION_TYPES.get(value.kind, "any")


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

    def mend_reducer(self) -> Document | None:
        """Keep the user's own reducer, and correct how it is declared or called."""

    def start_unset(self, unset: bool) -> Document | None: ...

    def pass_default(self) -> Document | None: ...

    def rewrite(self, how: Rewrite) -> Document | None:
        """Change the value that is written."""

    def rewrite_inside(self, how: Rewrite) -> Document | None:
        """Change any part of the node, or of the input."""

    def return_changes_only(self) -> Document | None:
        """For a node or subgraph that hands back the whole state."""

    def return_the_edit(self) -> Document | None:
        """Turn a change in place into an update."""

    def spare_the_state(self) -> Document | None:
        """Otherwise keep a change in place from reaching the state."""

    def rename_write(self, key: str) -> Document | None: ...

    def add_key(self) -> Document | None: ...

    def wait_for_branches(self, defer: bool) -> Document | None: ...

    def run_in_turn(self, nodes: list[str]) -> Document | None:
        """Chain parallel nodes, in this order."""
