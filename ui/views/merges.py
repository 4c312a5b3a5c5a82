"""One reducer call as three short columns. A long value shows the items that the call touched."""

from html import escape

from markupsafe import Markup

from core.trace.changes import Item, compare, count_items, is_collection, items_of, only_appends
from core.trace.text import plural
from core.trace.values import Value

from .values import ValueHtml

_WIDTH = 46
_MOST_ITEMS = 2
# Longer values are only counted here; the timeline's cell has their changes.
_COMPARED_PARTS = 400


def _is_conversation(value: Value | None) -> bool:
    return any(item.value.kind == "message" for item in items_of(value, 0, 1) if item.key is None)


def merge_columns(values: ValueHtml, old: Value | None, update: Value, result: Value | None) -> list[Markup]:
    gone: list[Item] = []
    come: list[Item] = []
    if old and result and is_collection(old) and is_collection(result):
        if only_appends(old, result):
            come = items_of(result, max(count_items(old), count_items(result) - _MOST_ITEMS))
        elif old.length + result.length <= _COMPARED_PARTS:
            edits = [edit for edit in compare(old, result) if edit.mark != "kept"]
            gone = [items_of(old, at, at + 1)[0] for _, at, _ in edits if at is not None]
            come = [items_of(result, at, at + 1)[0] for _, _, at in edits if at is not None]
    return [
        _column(values, old, gone),
        _column(values, update, items_of(update, 0, _MOST_ITEMS)),
        _column(values, result, come),
    ]


def _column(values: ValueHtml, value: Value | None, touched: list[Item]) -> Markup:
    if value is not None and value.kind == "message":
        return values.single(value)
    is_conversation, text = _is_conversation(value), values.text(value, _WIDTH)
    if not is_conversation and not (is_collection(value) and "…" in text):
        return _wrapping(text)
    count, shown = count_items(value), touched[:_MOST_ITEMS]
    amount = plural(count, "message" if is_conversation else "item")
    lead = "" if len(shown) == count else f"<small>{amount}{', among them' * bool(shown)}</small>"
    if is_conversation:
        return Markup(lead) + Markup("").join(values.single(item.value) for item in shown)
    texts = [
        (f"{values.text(key, _WIDTH)}: " if key else "") + values.text(item, _WIDTH) for item, key in shown
    ]
    return Markup(lead) + _wrapping(", ".join(texts)) if lead else _wrapping(values.text(value, 2 * _WIDTH))


def _wrapping(text: str) -> Markup:
    """Breaks between items, not inside them."""
    return Markup("<span>" + ",</span> <span>".join(map(escape, text.split(", "))) + "</span>")
