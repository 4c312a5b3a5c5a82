"""A finding with the evidence that its fixes are chosen by."""

from ...scenario.reducers import KeyType
from ...trace.values import Value
from ..likeness import is_blank, items, role_and_text
from ..model import Diagnosis, Finding
from ..review import finding_of
from ..rules import RULES
from ..scan import Merge, Scan

_SCALAR_TYPES: dict[type, KeyType] = {str: "str", int: "int", float: "float", bool: "bool"}
_COLLECTION_TYPES: dict[str, KeyType] = {"list": "list", "dict": "dict", "set": "set", "message": "messages"}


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
        telling = [value for value in values if not is_blank(value)] or values
        return _type_of(telling[0]) if telling else "any"


def _type_of(value: Value) -> KeyType:
    if value.kind == "scalar":
        return _SCALAR_TYPES.get(type(value.data), "any")
    if value.kind == "list" and value.length and all(map(role_and_text, items(value))):
        return "messages"
    return _COLLECTION_TYPES.get(value.kind, "any")
