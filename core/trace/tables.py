"""The timeline as text: a terminal table, CSV and Markdown. Users' text stays text in each."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from .. import limits
from ..errors import Refused
from .cells import Cell
from .model import Step
from .text import node_label
from .timeline import Row, Timeline

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[+-]?\d+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def for_terminal(text: str) -> str:
    """Escape sequences in a link must not drive the reader's terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def _for_spreadsheet(text: str) -> str:
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def _for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~!$#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", for_terminal(text)).replace(
        "\n", " "
    )


def _nodes(row: Row) -> str:
    prefix = "".join(f"{node} > " for node in row.inside)
    prefix += "update_state as " * (row.run.kind == "update")
    status = "" if row.status == "done" else f" ({row.status})"
    return prefix + ", ".join(map(node_label, row.step.nodes)) + status


def _text_frame(
    timeline: Timeline, show: Callable[[Cell], str], escape: Callable[[str], str]
) -> "pd.DataFrame":
    frame = timeline.frame().map(lambda cell: escape(show(cell)) if cell else "")
    leading = {
        "run": [str(section.index + 1) for section in timeline.sections for _ in section.rows],
        "step": [str(row.step.number) for row in timeline.rows],
        "nodes": [escape(_nodes(row)) for row in timeline.rows],
    }
    if len(timeline.sections) < 2:
        del leading["run"]
    frame.columns = [escape(f'state["{key}"]' if key in leading else key) for key in timeline.keys]
    for position, (name, column) in enumerate(leading.items()):
        frame.insert(position, name, column)
    return frame


def _marked(timeline: Timeline, width: int) -> Callable[[Cell], str]:
    def show(cell: Cell) -> str:
        value = timeline.printer.show(cell.new, width)
        return value if cell.mark == "unset" else f"{value} ({cell.summary})"

    return show


def to_table(timeline: Timeline) -> str:
    frame = _text_frame(timeline, _marked(timeline, 70), for_terminal)
    return frame.to_markdown(index=False, tablefmt="simple", disable_numparse=True) + "\n"


def to_markdown(timeline: Timeline) -> str:
    frame = _text_frame(timeline, _marked(timeline, 600), _for_markdown)
    return frame.to_markdown(index=False, disable_numparse=True) + "\n"


def refuse_if_too_large(steps: Iterable[Step], limit: limits.Limit) -> None:
    if sum(value.size for step in steps for value in step.state.values()) > limit:
        raise Refused(
            f"The whole state at every step comes to more than the limit of {limit.text}. "
            "Markdown shortens long values."
        )


def to_csv(timeline: Timeline, limit: limits.Limit = limits.EXPORT) -> str:
    """Whole values, with an unset key left empty."""
    refuse_if_too_large((row.step for row in timeline.rows), limit)
    frame = _text_frame(timeline, lambda c: timeline.printer.whole(c.new) if c.new else "", _for_spreadsheet)
    return frame.to_csv(index=False, lineterminator="\n")
