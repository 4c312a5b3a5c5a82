"""No lost work, no stale result shown as current and nothing left running, whatever happens."""

import random
import string

import psutil
from playwright.sync_api import expect

from core.scenario.examples import examples
from core.scenario.links import make_link, read_link
from core.scenario.model import Scenario
from tests.browser.driver import free_port, served

MARKUP = """<img src="http://localhost:1/x" onerror="window.hit=1"></script><script>window.hit=1</script>"""


def test_a_restart_under_an_open_page_loses_nothing_and_ctrl_c_leaves_nothing(new_tab):
    port = free_port()
    with served(port) as (url, server):
        app = new_tab(base=url).open().example("lost-topics").select("trends")
        family = psutil.Process(server.pid).children(recursive=True)
    assert family
    assert [each for each in psutil.wait_procs(family, timeout=10)[1] if each.status() != "zombie"] == []

    app.field("Update to topics").fill('["typed while down"]')
    app.field("Update to topics").blur()
    with served(port):
        expect(app.page.locator("#rows")).to_contain_text("typed while down", timeout=60_000)
        assert read_link(app.click("Undo").link).document == examples()["lost-topics"].scenario
        app.page.goto("about:blank")


def test_a_killed_worker_is_reported_and_the_next_edit_runs(new_tab):
    with served() as (url, server):
        app = new_tab(base=url).open().select("b")
        app.field("Update to score").fill("9**9**9")
        app.field("Update to score").blur()
        busy = None
        while busy is None:
            app.page.wait_for_timeout(50)
            workers = [each for child in psutil.Process(server.pid).children() for each in child.children()]
            busy = next((each for each in workers if each.nice() > 0), None)
        busy.kill()
        assert "process ended before the run did" in app.settle().text(".banner")
        assert app.type("Update to score", "7").rows[-1][3] == "1 7"
        app.page.goto("about:blank")


def test_an_edit_survives_a_dropped_websocket(app):
    lines = []
    app.page.route_web_socket(
        "**/_stcore/stream", lambda line: (lines.append(line), line.connect_to_server())
    )
    app.open().select("b")
    lines[0].close()
    assert app.type("Update to score", "41").rows[-1][3] == "1 41"
    assert len(lines) > 1


def test_a_newer_edit_overtakes_a_slow_run(app):
    app.open().select("b")
    app.field("Update to score").fill("9**9**9")
    app.field("Update to score").press("Enter")
    assert app.type("Update to score", "8").rows[-1][3] == "1 8"
    expect(app.page.locator(".banner")).to_have_count(0)


def test_fifty_rapid_edits_all_arrive(app):
    app.open().page.evaluate(
        """async () => {
            for (let edit = 0; edit < 50; edit++) {
                document.querySelector('[data-do^=\\'["add_key"\\']').click();
                await new Promise((resolve) => setTimeout(resolve, edit % 7 * 4));
            }
        }"""
    )
    assert len(read_link(app.settle().link).document.keys) == 52
    assert len(app.rows[0]) == 54


def test_tabs_keep_their_own_work_through_reloads_pages_and_history(app):
    app.open().example("kept-topics")
    other = app.context.new_page()
    other.goto(app.base)
    expect(other.locator("h1")).to_have_text("Append or replace")

    title = app.page.locator("h1")
    app.page.reload()
    expect(title).to_have_text("Kept topics")
    app.page.get_by_role("link", name="Your code").click()
    expect(app.page.locator("#output")).to_be_visible()
    app.page.go_back()
    expect(title).to_have_text("Kept topics")
    app.page.go_forward()
    expect(app.page.locator("#output")).to_be_visible()
    app.page.get_by_role("link", name="Playground").click()
    expect(title).to_have_text("Kept topics")


def test_work_too_large_for_a_link_says_so_and_survives_a_reload(app):
    noise = "".join(random.Random(1).choices(string.ascii_letters, k=250_000))
    app.open("Your_code").paste(f"print(len('{noise}'))").click("Run")
    assert app.page.evaluate("location.hash") == ""
    app.page.reload()
    expect(app.page.locator("#output pre")).to_have_text("250000")
    assert "too large for a link" in app.click("Share").text("dialog")


def test_text_from_a_link_stays_text(app, tmp_path):
    name = "<img src=x onerror=hit=1>\"'`&amp;"
    notes = f"{MARKUP} ![x](http://localhost:1/y) [x](javascript:hit=1)"
    scenario = Scenario.model_validate(
        {
            "title": MARKUP,
            "notes": notes,
            "captions": {"0.2": notes},
            "keys": [{"name": name}],
            "nodes": [
                {"name": name, "writes": {name: repr([MARKUP, {MARKUP: 1}])}},
                {"name": "b", "writes": {name: f"{{}}[{MARKUP!r}]"}},
            ],
            "edges": [["__start__", name], [name, "b"]],
        }
    )
    app.open(make_link(scenario, app.base)).select("b")
    assert app.text("h1") == MARKUP
    assert app.page.locator(".node text").nth(1).text_content().startswith(name[:30])
    assert MARKUP in app.text("pre.error")
    app.click("Python").click("Close")
    (tmp_path / "run.html").write_text(
        app.click("Share").download("HTML that steps offline"), encoding="utf-8"
    )
    for visit in (lambda: None, lambda: app.page.goto((tmp_path / "run.html").as_uri())):
        visit()
        assert app.rows[1][1] == name
        assert app.page.locator(".rp :is(img, script, a[href^=javascript])").count() == 0
        assert app.page.evaluate("window.hit") is None


def test_an_edit_that_is_still_running_survives_a_reload(app):
    slow = "sum(1 for _ in range(20_000_000))"
    app.open().select("b").field("Update to score").fill(slow)
    app.field("Update to score").press("Enter")
    app.page.reload()
    assert app.settle().rows[-1][3] == "1 20000000"
