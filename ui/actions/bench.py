"""Edits on the Reducers page. Each leaves a scenario that a Bench holds."""

from dataclasses import replace
from typing import Any

from core.scenario import edits, links
from core.scenario.model import Path
from core.scenario.presets import first_write
from core.scenario.reducers import KeyType
from core.workshop.bench import CUSTOM_PATH, Bench, opening

from ..visit import Actions, Visit
from . import documents

actions = Actions(restore=documents.restore)


@actions
def open(visit: Visit, fragment: str) -> None:
    """Any other drawn graph opens in the playground."""
    before = visit.document
    documents.open(visit, fragment)
    if not Bench.holds(visit.scenario):
        visit.reply.go = f"{visit.request.base}#{links.fragment(links.pack(visit.document), visit.options)}"
        visit.document = before
    visit.options, visit.reply.select = {}, None


@actions
def put(visit: Visit, path: Path, value: Any) -> None:
    bench = Bench.read(edits.put(visit.scenario, path, value))
    visit.document = (bench.using("custom") if path == CUSTOM_PATH else bench).scenario()


@actions
def retype(visit: Visit, kind: KeyType) -> None:
    visit.document = opening(kind).scenario()


@actions
def choose(visit: Visit, reducer: str) -> None:
    put(visit, ("keys", 0, "reducer"), reducer)
    visit.reply.focus = "#entry"


@actions
def add_update(visit: Visit) -> None:
    bench = Bench.read(visit.scenario)
    longer = replace(bench, updates=(*bench.updates, ""))
    written = first_write(bench.key, longer.names[-1], len(longer.updates))
    visit.document = replace(bench, updates=(*bench.updates, written)).scenario()
    visit.reply.focus = ".update:last-of-type textarea"


@actions
def remove_update(visit: Visit, index: int) -> None:
    bench = Bench.read(visit.scenario)
    kept = tuple(text for place, text in enumerate(bench.updates) if place != index)
    visit.document = replace(bench, updates=kept).scenario()
    visit.reply.focus = "#add-update"


@actions
def look_for_counter_examples(visit: Visit) -> None:
    visit.wants.add("verdicts")
