import ast
import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from core.scenario.examples import examples
from core.scenario.links import make_link, read_link
from tests.browser.building import build

START, END = "__start__", "__end__"


def drawn(app):
    return read_link(app.link).document


def test_a_fan_out_is_drawn_conflicts_merges_and_is_shared(app, new_tab):
    app.open().click("New")
    expect(app.page.locator(".banner")).to_contain_text("Add a node")
    app.handle(START, "add_next").handle("a", "add_parallel")
    corner = app.page.locator("#diagrams").bounding_box()
    app.drag(START, (corner["x"] + 15, corner["y"] + 15))

    assert app.rows[-1] == ["1", "a b c failed", "[] not merged"]
    assert "InvalidUpdateError" in app.text("#detail")
    assert (
        app.text(".sentence")
        == "a, b and c all wrote items in step 1, and it has no reducer to combine them."
    )
    expect(app.page.locator(".node.failed")).to_have_count(3)

    app.reducer("items", "add")
    assert app.rows[-1] == ["1", "a b c", '+"a" +"b" +"c"']
    assert app.page.locator(".merge tr.reduced").all_inner_texts()[-1].split() == (
        ["c", '["a",', '"b"]', '["c"]', '["a",', '"b",', '"c"]']
    )

    app.page.locator("#rows [data-key]").first.click()
    colleague = new_tab().open(app.link)
    for part in ("#rows", "#detail", "#position", "#diagrams", "#editor"):
        assert colleague.text(part) == app.text(part)
    assert colleague.text("#position") == "Step 0"


def test_dragging_connects_and_a_condition_ends_the_loop(app):
    app.open().drag("b", "a")
    expect(app.page.locator(".banner")).to_contain_text("kept looping")
    assert len(app.click("Add a stop condition").rows) == 7
    app.type("Conditional edge", '"a" if len(state["log"]) < 4 else END')
    assert [row[1] for row in app.rows] == ["input", "a", "b", "a", "b"]


def test_stepping_asks_the_server_nothing(app):
    app.open().example("five-reducers")
    expect(app.page.locator("#findings:not([inert]) .all-clear")).to_be_visible()
    sent = len(app.frames)
    app.page.get_by_label("First step").click()
    app.page.keyboard.press("ArrowRight")
    assert app.text("#position") == "Step 1"
    assert app.page.locator(".edge.active title").all_text_contents() == ["START to play"]
    app.field("Step").fill("4")
    assert app.text("#position") == "Step 4"
    app.page.locator('[data-address="0.6"] [data-key="2"]').click()
    assert app.text(".merge.opened").split()[-3:] == ["7", "1", "7"]
    app.page.get_by_label("Play", exact=True).click()
    expect(app.page.locator("#position")).to_have_text("Step 7")
    assert len(app.frames) == sent


def test_a_header_filters_and_an_item_says_where_it_came_from(app):
    app.open().example("five-reducers")
    app.click("best", "#rows")
    assert [row[0] for row in app.rows] == ["1", "2", "4"]
    app.example("lost-topics").page.locator('[data-address="0.1"] .chip').hover()
    assert app.text("#origin") == "Written by research in step 1. Removed or replaced by trends in step 2."


def test_renaming_carries_through_and_undo_takes_it_back(app):
    app.open().example("five-reducers")
    before = drawn(app)
    app.type("Name of key turn", "my turn").select("play").type("Node name", "spielen ☺")
    assert drawn(app).routes[0].to == '"spielen ☺" if state["my turn"] < 7 else END'
    assert app.rows[-1][1] == "spielen ☺"
    app.page.keyboard.press("Control+z")
    app.page.keyboard.press("Control+z")
    expect(app.field("Name of key turn")).to_be_visible()
    assert drawn(app.settle()) == before
    assert app.click("Redo").field("Name of key my turn").is_visible()


def test_the_delete_key_removes_the_selected_node_and_joins_its_neighbours(app):
    app.open().select("a").page.keyboard.press("Delete")
    assert set(drawn(app.settle()).edges) == {(START, "b"), ("b", END)}


def test_a_bad_expression_dims_the_last_result_and_offers_quotes(app):
    app.open().select("b").type("Update to log", "[hello]")
    expect(app.page.locator(".rp")).to_contain_class("stale")
    assert app.rows[-1][2] == '"a ran" +"b ran"'
    app.click('Use ["hello"]')
    expect(app.page.locator(".rp")).not_to_contain_class("stale")
    assert app.rows[-1][2] == '"a ran" +"hello"'


def test_a_forbidden_name_is_refused_at_its_field(app):
    app.open().select("a").type("Node name", "a:b")
    assert "does not allow" in app.text(".card .problem")
    assert drawn(app) == examples()["append-vs-replace"].scenario


def test_run_time_mistakes_are_told_at_their_place(app):
    app.open().example("delete-by-id").select("delete").type("Update to messages", '[RemoveMessage(id="zz")]')
    assert "doesn't exist ('zz')" in app.text(".card .problem")
    app.example("append-vs-replace").page.get_by_text("Turns and threads").click()
    app.choose("Add a turn", "resume an interrupt")
    assert "nothing to resume" in app.text("#turn-1 .problem")
    app.example("map-reduce").select(START).type("Conditional edge", '[Send("nobody", {})]')
    assert app.text(".card .problem") == "There is no node named nobody."


def test_a_limit_keeps_the_steps_so_far_and_the_server_carries_on(app):
    app.open().select("b").type("Update to log", "[0] * 10**10")
    assert "more memory than the limit" in app.text(".banner")
    assert [row[1] for row in app.rows] == ["input", "a", "b failed"]
    assert app.click("Undo").rows[-1][1] == "b"


def test_downloads_hold_the_run_and_the_file_opens_again(app, tmp_path):
    app.open().example("kept-topics").click("Share")
    assert read_link(app.field("Link").input_value()).document == drawn(app)
    assert app.download("CSV").splitlines()[-1] == '2,trends,"[""AI"", ""Crypto""]"'
    assert "| trends" in app.download("Markdown")
    assert ">trends</text>" in app.download("SVG")
    assert app.download("DOT").startswith("digraph")
    script = subprocess.run([sys.executable, "-c", app.download("Python")], capture_output=True, text=True)
    assert ast.literal_eval(script.stdout) == {"topics": ["AI", "Crypto"]}

    saved = tmp_path / "saved.json"
    saved.write_text(app.download("Scenario (JSON)"), encoding="utf-16")
    app.click("Close").click("New").page.get_by_label("Open file").set_input_files(saved)
    expect(app.page.locator("h1")).to_have_text("Kept topics")
    saved.write_text(json.dumps({"format": 1, "nodes": 3}))
    app.page.get_by_label("Open file").set_input_files(saved)
    expect(app.page.locator(".notice")).to_contain_text("nodes")
    assert drawn(app) == examples()["kept-topics"].scenario


def test_a_broken_link_says_why_and_keeps_the_work(app):
    app.open().example("kept-topics")
    app.page.evaluate("link => location.href = link", make_link(examples()["fork"].scenario, app.base)[:-40])
    expect(app.page.locator(".notice")).to_contain_text("cut off")
    assert drawn(app) == examples()["kept-topics"].scenario


def test_a_fix_is_applied_compared_and_undone(app, new_tab):
    app.open().example("parallel-conflict")
    expect(app.page.locator(".fix").first).to_contain_text("27 sources, no error")
    app.page.locator(".finding p").click()
    expect(app.page.locator("td.opened")).to_contain_class("blamed")
    app.click("compare", ".fix")
    assert "first difference" in app.text('[data-address="0.2"]')
    assert new_tab().open(app.link).rows == app.rows
    app.click("Other orders")
    assert app.page.locator("dialog td:last-child").all_inner_texts()[:2] == ["what ran", "different"]
    app.click("Close").click("Stop comparing").click("Undo")
    assert drawn(app) == examples()["parallel-conflict"].scenario


def test_a_subgraphs_steps_open_inside_the_outer_one(app):
    app.open().example("subgraph-doubles")
    app.page.locator('[data-address="0.2.0.1"]').click()
    assert app.page.locator(".node.active text").all_text_contents() == ["review", "spell"]
    app.page.get_by_label("Steps inside the subgraph").click()
    assert [row[1] for row in app.rows] == ["input", "draft", "review"]


def test_the_model_call_and_the_modelled_time_show(app):
    app.open().example("trim-for-model")
    assert app.page.locator(".model-call h4").all_inner_texts()[:2] == [
        "It was sent 2 messages",
        "The state held 4 messages",
    ]
    assert app.example("searches-in-line").text(".timing h3").startswith("12 s")
    assert app.example("searches-in-parallel").text(".timing h3").startswith("4 s")


@pytest.mark.parametrize("name", ["agent-loop", "subgraph-doubles", "fork"])
def test_an_example_can_be_built_from_nothing(app, name):
    expected = app.open().example(name).rows
    build(app, examples()[name].scenario)
    assert app.rows == expected
