"""Made-up values that fit a JSON schema, for tool calls and structured output."""

import re
from itertools import chain, count, repeat
from typing import Any

Schema = dict[str, Any]
_FORMATS = {
    "date": "2025-01-01",
    "date-time": "2025-01-01T12:00:00",
    "time": "12:00:00",
    "uri": "https://example.com",
    "email": "someone@example.com",
    "uuid": "00000000-0000-4000-8000-000000000000",
}
_LONGEST_TEXT = 60
_TAKES_A_NAME = re.compile("city|country|location|name|place|symbol|ticker")
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*")
_COMMON = {"the", "and", "for", "you", "are", "what", "with", "this", "that", "from", "args", "use", "can"}


def words(text: str) -> set[str]:
    """Cut short, so that `multiply` matches `multiplied`."""
    return {word[:5] for word in re.findall(r"[^\W\d_]{3,}", text.lower())} - _COMMON


class Sampler:
    """Takes its values from the question where it can. Choices move on with `turn`, so that loops end."""

    def __init__(self, question: str, turn: int) -> None:
        self._question, self._turn = question, turn
        self._item_numbers = count(1)
        self._numbers = chain(map(float, re.findall(r"-?\d{1,15}(?:\.\d+)?", question)), repeat(1.0))

    def sample(self, schema: Schema, name: str = "") -> Any:
        if "const" in schema:
            return schema["const"]
        if options := schema.get("enum"):
            named = [n for n, option in enumerate(options) if words(str(option)) & words(self._question)]
            return options[((named or [0])[0] + self._turn) % len(options)]
        if alternatives := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            given = (option for option in alternatives if option.get("type") != "null")
            return self.sample(next(given, {"type": "null"}), name)
        kind = schema.get("type", "object" if "properties" in schema else "string")
        match kind[0] if isinstance(kind, list) else kind:
            case "object":
                fields = schema.get("properties", {}).items()
                return {key: self.sample(field, key) for key, field in fields if field.get("default") is None}
            case "array":
                return [self.sample(item) for item in schema.get("prefixItems") or self._items(schema)]
            case "integer":
                return int(self._number(schema, 1))
            case "number":
                return self._number(schema, 0.01)
            case "boolean":
                return self._turn % 2 == 0
            case "null":
                return None
        return _FORMATS.get(schema.get("format", "")) or self._text(schema, name)

    def _text(self, schema: Schema, name: str) -> str:
        named = _PROPER_NAME.findall(self._question) if _TAKES_A_NAME.search(name) else []
        text = named[-1] if named else self._question[:_LONGEST_TEXT]
        # The items of a list differ, so that a merge of them can be followed.
        text = text if name else f"{next(self._item_numbers)}. {text}"
        return text[: schema.get("maxLength")].ljust(schema.get("minLength", 0), ".")

    def _items(self, schema: Schema) -> list[Schema]:
        item = schema.get("items", {})
        if not item and "items" in schema:  # a model that holds a list of itself
            return []
        return [item] * min(max(schema.get("minItems", 0), 2), schema.get("maxItems", 100))

    def _number(self, schema: Schema, margin: float) -> float:
        number = next(self._numbers)
        lowest = schema.get("minimum", schema.get("exclusiveMinimum", number - margin) + margin)
        number = max(number, lowest)
        return float(min(number, schema.get("maximum", schema.get("exclusiveMaximum", 1e18) - margin)))
