"""Values as HTML. Plain Python, not templates: a long run renders thousands of these."""

import re
from html import escape

from markupsafe import Markup

from core.trace.cells import Cell, Chip
from core.trace.changes import is_collection
from core.trace.origins import UNKNOWN, Origin
from core.trace.text import Printer, clipped, is_stand_in, message_text, node_label
from core.trace.values import Value

from .stage import Stage

_SIGNS = {"added": "+", "replaced": "~", "removed": "−", "kept": ""}
# Text this long stays on one line.
_SHORT = 26
_NOT_TEXT = re.compile(r"<[^>]*>|&quot;")
_EMPTY = {"list": "[]", "tuple": "()", "set": "set()", "dict": "{}"}


def _origin_text(origin: Origin | None) -> str:
    if origin is UNKNOWN:
        return "This run is too large to follow every item."
    if origin is None or origin.step is None:
        return "Already there when this run began."

    def actor(node: str | None) -> str:
        return "an edit in place" if node is None else "the input" if node_label(node) != node else node

    text = f"Written by {actor(origin.node)} in step {origin.step}."
    if origin.removed_in is not None:
        text += f" Removed or replaced by {actor(origin.removed_by)} in step {origin.removed_in}."
    return text


class ValueHtml:
    def __init__(self, printer: Printer, stage: Stage, width: int = 60) -> None:
        self._printer, self._stage, self._width = printer, stage, width
        self._bodies: dict[int, str] = {}

    def text(self, value: Value | None, width: int) -> str:
        return self._printer.show(value, width)

    def cell(self, cell: Cell, writer: str | None = None) -> Markup:
        """`writer` colours a single value."""
        old, new = cell.old, cell.new
        if new is None:
            gone = f"{self._chip('removed', self._body(old))} " if old else ""
            return Markup(f'{gone}<span class="unset">unset</span>')
        was = f"<del>{escape(self.text(old, 24))}</del> " if cell.mark == "replaced" else ""
        if not is_collection(new):
            if cell.mark == "unchanged":
                return Markup(self._chip("kept", self._body(new)))
            return Markup(
                was + self._chip(cell.mark, self._body(new), self._stage.colour_class(writer), sign=not was)
            )
        chips = [self.chip(chip) for chip in cell.chips]
        empty = [self._chip("kept", _EMPTY[new.kind])] if not new.length else []
        return Markup(was + " ".join(chips + empty))

    def chip(self, chip: Chip, *, origin_beside: bool = False) -> Markup:
        colour = self._stage.colour_class(chip.origin.node) if chip.origin else ""
        if chip.item is None:
            return Markup(
                self._chip(
                    f"{chip.mark} folded", f"{_SIGNS[chip.mark]}{chip.folded:,} more", colour, sign=False
                )
            )
        body = self._body(chip.item.value)
        if chip.was is not None:
            was = message_text(chip.was) if chip.was.kind == "message" else self.text(chip.was, 24)
            body += f" <del>{escape(clipped(was, 24))}</del>"
        if chip.item.key is not None:
            body = f"{escape(self.text(chip.item.key, self._width))}: {body}"
        kind = " message" if chip.item.value.kind == "message" else ""
        origin = _origin_text(chip.origin)
        html = self._chip(chip.mark + kind, body, colour, origin)
        return Markup(f"{html}<small>{escape(origin)}</small>" if origin_beside else html)

    def conversation(self, messages: Value | None, most: int = 8) -> Markup:
        """The first message, which is often the prompt, and the latest ones."""
        if messages is None:
            return Markup("")
        hidden = max(0, messages.length - most)
        shown = messages.slice(0, 1) + messages.slice(hidden + 1)
        chips = [self._chip("kept message", self._body(message)) for message in shown]
        if hidden:
            chips.insert(1, self._chip("kept folded", f"{hidden:,} more"))
        return Markup("".join(chips))

    def single(self, value: Value) -> Markup:
        return Markup(self._chip("kept message" if value.kind == "message" else "kept", self._body(value)))

    def _chip(self, classes: str, body: str, colour: str = "", title: str = "", *, sign: bool = True) -> str:
        mark = classes.partition(" ")[0]
        lead = f'<b role="img" aria-label="{mark}">{_SIGNS[mark]}</b>' if sign and _SIGNS.get(mark) else ""
        classes += " short" * (len(_NOT_TEXT.sub("", body)) < _SHORT)
        tip = f' title="{escape(title)}"' if title else ""
        return f'<span class="chip {classes} {colour}"{tip}>{lead}<span>{body}</span></span>'

    def _body(self, value: Value) -> str:
        if id(value) not in self._bodies:
            is_message = value.kind == "message"
            self._bodies[id(value)] = (
                self._message(value) if is_message else escape(self.text(value, self._width))
            )
        return self._bodies[id(value)]

    def _message(self, message: Value) -> str:
        role = "RemoveMessage" if message.data == "remove" else str(message.data)
        parts = [f'<i class="role">{escape(role)}{" · stand-in" * is_stand_in(message)}</i>']
        parts.append(escape(clipped(message_text(message), 2 * self._width)))
        parts += [f'<i class="call">calls {escape(call)}</i>' for call in self._printer.tool_calls(message)]
        if found := message.message_id:
            # A label for a generated id must not look like something to type.
            label = self._printer.label(found)
            shown = f'id "{clipped(found, 24)}"' if label == found else f"auto id {label}"
            parts.append(f'<i class="id">{escape(shown)}</i>')
        return " ".join(parts)
