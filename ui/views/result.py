"""A run as the browser's viewer takes it: every step's row, merge view and marks, prepared at once."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from core.engine.pool import Cancelled
from core.trace.cells import Cell
from core.trace.comparison import Pair, align
from core.trace.narration import describe_run, narrate, why_empty
from core.trace.timeline import Row, Section, Timeline
from core.trace.values import Value

from ..fairness import make_way
from ..templating import environment
from .merges import merge_columns
from .stage import Stage
from .values import ValueHtml

# Rows that are rendered without making way, however long the request has waited for a worker.
_SHORT_RUN = 50


@dataclass
class Result:
    timeline: Timeline
    stage: Stage
    captions: Mapping[str, str] = field(default_factory=dict)
    # A drawn scenario's turn for each run. Without it, runs are just numbered.
    turns: Mapping[int, int] | None = None
    pinned: Timeline | None = None
    # Whether there is a server behind the buttons.
    live: bool = True
    cancel: threading.Event = field(default_factory=threading.Event)

    def payload(self, key: str) -> dict[str, Any]:
        return _Writer(self).payload(key)


def _conversation(row: Row) -> Value | None:
    """What the state held of a conversation when the step began."""
    lists = [value for value in row.step.before.values() if value.kind == "list" and value.length]
    return next((value for value in lists if value.slice(0, 1)[0].kind == "message"), None)


class _Writer:
    def __init__(self, result: Result) -> None:
        self._result = result
        self._macros: Any = environment.get_template(
            "result.html", globals={"merge_columns": merge_columns}
        ).module
        self._values = ValueHtml(result.timeline.printer, result.stage)
        self._pinned_values = (
            ValueHtml(result.pinned.printer, result.stage) if result.pinned else self._values
        )
        self._pairs = (
            {pair.row.address: pair for pair in align(result.pinned, result.timeline)}
            if result.pinned
            else {}
        )
        self._first_difference = next(
            (address for address, pair in self._pairs.items() if pair.differs), None
        )
        self._keys = list(dict.fromkeys(result.timeline.keys + (result.pinned.keys if result.pinned else [])))
        self._split = {
            key for pair in self._pairs.values() for key in self._keys if self._is_split(pair, key)
        }

    @staticmethod
    def _is_split(pair: Pair, key: str) -> bool:
        return key in pair.differing_keys or (
            not (pair.pinned and pair.current) and key in pair.row.step.changed
        )

    def payload(self, key: str) -> dict[str, Any]:
        timeline = self._result.timeline
        frame = timeline.frame().reindex(columns=self._keys)
        cells = dict(zip(frame.index, frame.to_numpy().tolist(), strict=True))
        shown = [pair.row for pair in self._pairs.values()] or timeline.rows
        rows = []
        for index, row in enumerate(shown):
            if self._result.cancel.is_set():
                raise Cancelled
            if index > _SHORT_RUN:
                make_way()
            rows.append(self._row(row, cells.get(row.address)))
        failed = [row.address for row in timeline.rows if row.status == "failed"]
        outer = [row.address for row in shown if not row.inside]
        return {
            "key": key,
            "keys": self._keys,
            "head": str(self._macros.head(self._keys, self._split)),
            "sections": {str(section.index): self._section(section) for section in timeline.sections},
            "rows": rows,
            "failed": failed[-1] if failed else None,
            "first": self._first_difference or next(iter(failed[-1:] or outer[-1:]), None),
        }

    def _section(self, section: Section) -> str:
        result = self._result
        if len(result.timeline.sections) == 1 and section.rows:
            return ""
        turn = result.turns.get(section.index) if result.turns is not None else None
        title = f"Run {section.index + 1}" if turn is None else f"Turn {turn + 1}"
        note = "" if section.rows else why_empty(section.run)
        columns = 2 + len(self._keys) + len(self._split)
        return str(self._macros.section(title, describe_run(section.run), note, columns))

    def _row(self, row: Row, cells: list[Any] | None) -> dict[str, Any]:
        result, pair = self._result, self._pairs.get(row.address)
        values = self._values if cells is not None else self._pinned_values
        blamed = row.run.error.key if row.status == "failed" and row.run.error else None
        parts = []
        for column, key in enumerate(self._keys):
            if pair and key in self._split:
                pinned = pair.pinned.cells.get(key) if pair.pinned else None
                parts.append(self._cell(pair.pinned, pinned, column, self._pinned_values, pair, "pinned"))
            cell = cells[column] if cells else None
            parts.append(self._cell(row, cell, column, values, pair, "blamed" * (key == blamed)))
        note = self._note(pair) if pair else ""
        sentence = narrate(row, result.timeline.printer)
        caption = result.captions.get(row.address, "")
        colour = result.stage.colour_class
        return {
            "address": row.address,
            "label": f"Step {row.step.number}",
            "html": str(self._macros.row(row, parts, note, colour)),
            "detail": str(
                self._macros.detail(
                    row, sentence, caption, self._keys, values, colour, _conversation, result.live
                )
            ),
            "marks": result.stage.marks(row) if cells is not None else {},
            "changed": [
                c
                for c, key in enumerate(self._keys)
                if key in row.cells and row.cells[key].mark not in ("unchanged", "unset")
            ],
        }

    def _note(self, pair: Pair) -> str:
        notes = ["first difference"] if pair.row.address == self._first_difference else []
        if pair.pinned is None or pair.current is None:
            notes.append("only now" if pair.current else "only in pinned")
        elif (pair.pinned.step.nodes, pair.pinned.status) != (pair.current.step.nodes, pair.current.status):
            ending = "" if pair.pinned.status == "done" else f" {pair.pinned.status}"
            notes.append(f"pinned: {', '.join(dict.fromkeys(pair.pinned.step.nodes))}{ending}")
        return " · ".join(notes)

    def _cell(
        self, row: Row | None, cell: object, column: int, values: ValueHtml, pair: Pair | None, extra: str
    ) -> Any:
        if row is None or not isinstance(cell, Cell):  # the frame has None or NaN for a key that a row lacks
            return self._macros.no_cell()
        key = self._keys[column]
        if pair and key in pair.differing_keys:
            extra += " differs"
        writes = row.step.writes_to(key)
        if row.status != "done":
            note = "not merged" if writes else ""
        elif key in row.step.edited:
            note = "changed in place"
        else:
            note = "written, no change" if writes and cell.mark == "unchanged" and row.step.number else ""
        writers = [row.step.tasks[write.task].node for write in writes if write.how != "dropped"]
        return self._macros.cell(column, f"{cell.mark} {extra}", values.cell(cell, *writers[-1:]), note)
