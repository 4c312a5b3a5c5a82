"""Every other feature's time on the server, and each command's in all, on a small and a large input."""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from core.lessons.course import lessons
from core.scenario.edits import put
from core.scenario.files import dumps
from core.scenario.generate import generate
from core.scenario.links import pack
from core.scenario.model import File, Project
from core.workshop.bench import opening
from tests.browser.driver import COMMAND, ROOT
from ui.protocol import Request
from ui.session import Session
from ui.views.lessons import LESSONS
from ui.views.playground import PLAYGROUND
from ui.views.reducers import REDUCERS_PAGE
from ui.views.your_code import YOUR_CODE
from ui.visit import respond

from . import workloads
from .rows import ms, timed

# Each feature: what is already on screen, then what is timed.
_FEATURES = {
    "Findings": ([], [["look_for_findings"]]),
    "Fixes": ([["look_for_findings"]], [["try_fixes", 0]]),
    "Comparison": ([], [["pin"]]),
    "Whole value": ([], [["whole", "0.1", "log"]]),
    "Python view": ([], [["python"]]),
    "Share, with QR code": ([], [["share"], ["qr"]]),
    **{f"Download {name}": ([], [["download", name]]) for name in ("csv", "markdown", "html", "svg")},
}
_COMMANDS = ("run", "run --format json", "check", "export", "export --format svg", "link")


def ask(page, *actions, session=None, **fields):
    request = Request(number=1, events=[{"do": action} for action in actions], **fields)
    return respond(page, request.model_dump_json(), session or Session())


def _small():
    return put(workloads.five_nodes(), ("keys", 0, "reducer"), "replace")


def _large():
    """700 steps with a fault: a router makes the reducer apply each write twice."""
    return put(workloads.dict_loop(700), ("keys", 0, "reducer"), "mutating")


def _feature(make, before, actions):
    session, fragment = Session(), pack(make())
    have = ask(PLAYGROUND, *before, fragment=fragment, session=session).result["key"]
    return timed(lambda: ask(PLAYGROUND, *actions, fragment=fragment, have=have, session=session))


def _script(make):
    fragment = pack(Project(files=(File(name="graph.py", text=generate(make()).source),)))
    return timed(lambda: ask(YOUR_CODE, ["run"], fragment=fragment))


def _command(make, words):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "scenario.json"
        file.write_text(dumps(make()))
        return timed(lambda: subprocess.run([*COMMAND, *words.split(), file], cwd=ROOT, capture_output=True))


def _row(work, measure_with):
    small, large = (median(measure_with(make) for _ in range(3)) for make in (_small, _large))
    return f"{work}, 700 steps", ms(large), f"5 nodes: {ms(small)}", f"{large / small:.1f}x", "", ""


def _reducers(items, *actions):
    bench = replace(opening("list"), start=f"list(range({items}))")
    session, fragment = Session(), pack(bench.scenario())
    if actions:
        ask(REDUCERS_PAGE, fragment=fragment, session=session)
    return timed(lambda: ask(REDUCERS_PAGE, *actions, fragment=fragment, session=session))


def _other_pages():
    for work, actions in (("Reducers table", []), ("Reducer tests", [["look_for_counter_examples"]])):
        small, large = (median(_reducers(items + n, *actions) for n in range(3)) for items in (2, 2_000))
        yield f"{work}, 2,000 items", ms(large), f"2 items: {ms(small)}", f"{large / small:.1f}x", "", ""
    for part in ("predict", "repair"):
        opened = [["open", f"lesson={name}&part={part}"] for name in lessons()]
        times = [timed(lambda action=action: ask(LESSONS, action)) for action in opened]
        slowest, usual = max(times), median(times)
        yield (
            f"Slowest lesson, {part}",
            ms(slowest),
            f"median: {ms(usual)}",
            f"{slowest / usual:.1f}x",
            "",
            "",
        )


def measure(options):
    yield _row("Run as a script", _script)
    for work, steps in _FEATURES.items():
        yield _row(work, lambda make, steps=steps: _feature(make, *steps))
    yield from _other_pages()
    for words in _COMMANDS:
        yield _row(f"`{words}`", lambda make, words=words: _command(make, words))
