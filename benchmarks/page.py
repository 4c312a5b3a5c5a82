"""From a gesture to the painted result, in Chromium."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from core.scenario.generate import generate
from core.scenario.links import make_link
from tests.browser.driver import App, chromium, served

from .peer import Peer
from .rows import ms, sooner, verdict, within
from .workloads import five_nodes, string_loop

_PAINTED = "await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));"
_CLICK = f"""async (selector) => {{
    const changed = new Promise((resolve) =>
        new MutationObserver(resolve).observe(document.querySelector("#rows tbody"), {{ childList: true }}));
    const started = performance.now();
    document.querySelector(selector).click();
    await changed;
    {_PAINTED}
    return (performance.now() - started) / 1000;
}}"""
# Notes when the timeline, or an empty page's one line, is first painted.
_WATCH = f"""new MutationObserver(async (_, observer) => {{
    if (!document.querySelector("#rows [data-address], [data-testid=stText]")) return;
    observer.disconnect();
    {_PAINTED}
    window.paintedAt = performance.now() / 1000;
}}).observe(document, {{ childList: true, subtree: true }});"""
_STEP = f"""async () => {{
    {_PAINTED}
    const started = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key: "ArrowLeft", bubbles: true }}));
    document.body.getBoundingClientRect();
    return (performance.now() - started) / 1000;
}}"""
_FRAME = 1 / 60
_REPEATS = 15


def quiet(app):
    """Until the findings that follow an edit have arrived too."""
    app.page.wait_for_selector("#findings:not([inert])", state="attached", timeout=120_000)
    app.page.wait_for_timeout(400)
    return app


def reducer_change(app, scenario, reducer="append_safe"):
    quiet(app.open(make_link(scenario, app.base)))
    app.page.get_by_role("button", name="Reducer of log:").click()
    app.page.wait_for_selector("dialog[open]")
    app.page.wait_for_timeout(100)
    return app.page.evaluate(_CLICK, f'[data-reducer="{reducer}"]')


def _script_run(app):
    app.paste(generate(five_nodes()).source)
    return app.page.evaluate(_CLICK, "[data-run]")


def _load(app, address):
    app.page.goto("about:blank")
    app.page.goto(address, wait_until="commit")
    return app.page.wait_for_function("window.paintedAt").json_value()


def _watching(browser, base):
    app = App(browser, base)
    app.page.add_init_script(_WATCH)
    return app


def _start(browser):
    app = _watching(browser, "")
    started = time.perf_counter()
    with served() as (url, _):
        _load(app, url)
        seconds = time.perf_counter() - started
        app.context.close()
    return seconds


def _opening(browser, url):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "empty.py").write_text('import streamlit as st\nst.text("Empty")\n')
        # `served` ends the command with --port N.
        code = "from sys import argv; from streamlit.web import cli; "
        code += "cli.main([*argv[1:-2], '--server.port', argv[-1]])"
        flags = ["--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        with served(command=[sys.executable, "-c", code, "run", "empty.py", *flags], cwd=folder) as (
            empty,
            _,
        ):
            app = _watching(browser, url)
            pairs = [
                (_load(app, make_link(five_nodes(), url)), _load(app, empty)) for _ in range(_REPEATS + 1)
            ]
            app.context.close()
    return map(median, zip(*pairs[1:], strict=True))


def measure(options):
    with Peer() as peer:
        edit = median(
            peer.edit(five_nodes(name)) for name in ("unique", "add", "append_safe", "sorted", "add")
        )
    with chromium() as browser:
        yield sooner(
            "Start to first result",
            median(_start(browser) for _ in range(3)),
            peer.start_seconds,
            "`langgraph dev`",
            1,
        )
        with served() as (url, _):
            app = App(browser, url)
            ours = median(reducer_change(app, five_nodes()) for _ in range(_REPEATS))
            yield sooner("Change a reducer", ours, edit, "`langgraph dev`", 20)

            app.open("Your_code")
            yield sooner(
                "Run an edited script",
                median(_script_run(quiet(app)) for _ in range(_REPEATS)),
                edit,
                "`langgraph dev`",
                10,
            )

            quiet(app.open(make_link(string_loop(1000), url)))
            sent = len(app.frames)
            steps = sorted(app.page.evaluate(_STEP) for _ in range(120))
            sent = len(app.frames) - sent
            ours = f"{ms(median(steps))}, worst {ms(steps[-1])}; {sent} messages"
            met = verdict(steps[-1] < _FRAME and not sent)
            yield (
                "Move one step of 1,000",
                ours,
                f"a frame: {ms(_FRAME)}",
                f"{steps[-1] / _FRAME:.2f}x",
                "one frame",
                met,
            )
            app.context.close()

            yield within("Open a link", *_opening(browser, url), "empty Streamlit page", 1.5)
