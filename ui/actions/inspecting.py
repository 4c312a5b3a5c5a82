"""Closer looks at a result: whole values, findings, fixes, other merge orders and comparison."""

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from core import limits
from core.engine.documents import python_of
from core.errors import Refused
from core.findings import other_orders
from core.scenario.model import Project
from core.scripts import editor_line
from core.trace.timeline import Row, Timeline

from ..templating import render
from ..views.findings import diagnosis_of, fixes_for
from ..views.showing import showing
from ..views.values import ValueHtml
from ..visit import Actions, Visit

actions = Actions()


def _row(timeline: Timeline, address: str) -> Row:
    row = timeline.row(address)
    if row is None:
        raise Refused("That step is not in the current run.")
    return row


@actions
def whole(visit: Visit, address: str, key: str) -> None:
    shown = showing(visit)
    _row(shown.timeline, address)
    timeline = Timeline(shown.trace, shown.runs, whole=(address, key))
    row, values = _row(timeline, address), ValueHtml(timeline.printer, shown.stage, width=2_000)
    cell, step = row.cells[key], row.step
    visit.reply.dialog = render(
        "dialogs/whole.html",
        key=key,
        row=row,
        chips=[values.chip(chip, origin_beside=True) for chip in cell.chips[-limits.LISTED_ITEMS :]],
        more=max(0, len(cell.chips) - limits.LISTED_ITEMS),
        text=values.text(cell.new, limits.SHOWN_TEXT),
        updates=[
            (
                step.tasks[write.task].node,
                values.text(write.update, limits.SHOWN_TEXT // limits.LISTED_UPDATES),
            )
            for write in step.writes_to(key)[: limits.LISTED_UPDATES]
        ],
    )


@actions
def orders(visit: Visit, address: str, key: str) -> None:
    shown = showing(visit)
    step, printer = _row(shown.timeline, address).step, shown.timeline.printer
    writers = [step.tasks[write.task].node for write in step.writes_to(key)]
    rows = [(writers, printer.show(step.state.get(key), 300), "what ran")]
    for order in other_orders(diagnosis_of(visit, shown)):
        if (order.address, order.key) == (address, key):
            result = "the reducer raised" if order.result is None else printer.show(order.result, 300)
            rows.append((list(order.nodes), result, "the same" if order.same else "different"))
    visit.reply.dialog = render("dialogs/orders.html", key=key, orders=rows)


@actions
def python(visit: Visit, line: int = 0) -> None:
    source = python_of(visit.scenario)
    highlighted = highlight(source, PythonLexer(), HtmlFormatter(linenos="inline", hl_lines=[line]))
    visit.reply.dialog = render("dialogs/python.html", source=source, highlighted=Markup(highlighted))


@actions
def show_line(visit: Visit, file: str, line: int) -> None:
    if not isinstance(visit.document, Project):
        python(visit, line)
    elif found := editor_line(visit.project, file, line):
        visit.options["file"] = str([each.name for each in visit.project.files].index(found[0]))
        visit.line = found[1]


@actions
def look_for_findings(visit: Visit) -> None:
    visit.wants.add("findings")


@actions
def look_for_fixes(visit: Visit) -> None:
    visit.wants |= {"findings", "fixes"}


@actions
def try_fixes(visit: Visit, index: int) -> None:
    if not fixes_for(visit, showing(visit), index):
        visit.reply.notice = "No change that we can make for you removes this finding."


@actions
def show_finding(visit: Visit, index: int) -> None:
    shown = showing(visit)
    finding = diagnosis_of(visit, shown).findings[index]
    run = shown.trace.runs[int((finding.address or "0").partition(".")[0])]
    if isinstance(visit.document, Project):
        visit.options["graph"] = str([id(shape) for shape in shown.trace.shapes].index(id(run.shape)))
    keys = showing(visit).timeline.keys
    visit.reply.select = {
        "step": finding.address or "",
        "key": str(keys.index(finding.key)) if finding.key in keys else "",
    }


@actions
def fix(visit: Visit, index: int, number: int, compare: bool) -> None:
    document = fixes_for(visit, showing(visit), index)[number].document
    if compare:
        pin(visit)
    visit.document = document
    visit.wants.add("run")


@actions
def pin(visit: Visit) -> None:
    showing(visit).timeline  # noqa: B018  refuses a version that has not run
    # An option must not end in `-`, which chat programs would trim.
    visit.options["vs"] = f"{visit.packed}.0"
    visit.reply.select = {"step": "first"}


@actions
def unpin(visit: Visit) -> None:
    visit.options["vs"] = ""
