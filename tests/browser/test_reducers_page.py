import pytest
from playwright.sync_api import expect

from core.scenario import links
from core.workshop.bench import opening


@pytest.fixture
def bench(app):
    return app.open("Reducers")


def cells(app, reducer):
    return app.page.locator(f"#reducer-{reducer} td")


def test_it_opens_running_and_an_edit_survives_undo_reload_and_a_link(bench, new_tab):
    expect(cells(bench, "replace").last).to_contain_text("InvalidUpdateError")
    expect(bench.page.locator("#reducer-append_safe th")).to_have_text("append, allowing None")
    expect(bench.page.locator(".mistakes #reducer-mutating")).to_be_visible()
    expect(bench.page.locator("#verdict-order")).to_contain_text("[], then [2], then [1] gives [2, 1]")
    bench.choose("Type", "int").type("Update 1", "7").click("min").click("Remove update 2").click("Undo")
    expect(cells(bench, "add")).to_have_text(["-1", "-1"])
    for tab in (new_tab().open(bench.page.locator("#bench-link").input_value()), bench.open(bench.link)):
        expect(cells(tab, "add")).to_have_text(["-1", "-1"])
        expect(tab.page.locator("#entry-title")).to_have_text("min")
        expect(tab.page.locator("#verdict-order")).to_contain_text("no counter-example in")


def test_a_bad_value_keeps_the_last_results_and_offers_a_repair(bench):
    bench.type("Update 1", "word")
    expect(bench.page.locator("#results")).to_have_css("opacity", "0.45")
    expect(cells(bench, "first")).to_have_text(['["a"]', '["a"]'])
    bench.click('Use "word"')
    expect(bench.page.locator("#results")).to_have_css("opacity", "1")
    expect(cells(bench, "append_one").first).to_have_text('["a", "word", "a", "d", "b"]')
    expect(cells(bench, "add").first).to_contain_text("TypeError")


def test_a_custom_reducer_is_tested_copied_and_opened_in_the_playground(new_tab):
    app = new_tab(permissions=["clipboard-read", "clipboard-write"]).open("Reducers")
    app.type("Custom reducer", "old +")
    expect(cells(app, "custom")).to_contain_text("Correct your expression")
    app.type("Custom reducer", 'old.extend(["<b>"]) or old')
    expect(app.page.locator("#verdict-mutation")).to_contain_text('gives ["<b>", "<b>", "<b>"]')
    app.click("Copy code")
    assert "value: Annotated[list, merge_value]" in app.page.evaluate("navigator.clipboard.readText()")
    app.page.get_by_role("link", name="in parallel").click()
    expect(app.page.locator("#rows tr[data-address]").last).to_contain_text("<b>")
    expect(app.field("Custom reducer of value")).to_have_value('old.extend(["<b>"]) or old')


def test_the_keyboard_picks_a_reducer_and_adds_an_update(bench):
    keyboard = bench.page.keyboard
    bench.field("Custom reducer").focus()
    for key in ("Tab", "Tab", "Enter"):
        keyboard.press(key)
    expect(bench.page.locator("#entry-title")).to_have_text("last write wins")
    expect(bench.page.locator("#reducer-last button")).to_be_focused()
    bench.page.locator("#add-update").press("Enter")
    expect(bench.field("Update 4")).to_be_focused()
    keyboard.type("[9]\n")
    expect(cells(bench, "last")).to_have_text(["[9]", "[9]"])


def test_another_graph_goes_to_the_playground(app):
    app.page.goto(f"{app.base}Reducers#{links.pack(opening('int').scenario('parallel'))}")
    expect(app.page.locator(".rp.playground #rows tr[data-address]")).to_have_count(2)


def test_on_a_phone_nothing_overflows_and_a_pick_shows_its_tests(new_tab):
    app = new_tab(width=390, height=844).open("Reducers").click("last write wins")
    expect(app.page.locator("#verdict-order")).to_be_in_viewport()
    assert app.page.locator(".rp").evaluate("root => root.scrollWidth") <= 390


def test_the_page_fills_the_window_and_a_counter_example_stands_out(bench):
    failed, passed = bench.page.locator("#verdict-order"), bench.page.locator("#verdict-mutation")
    expect(passed).to_contain_text("no counter-example in")
    expect(failed).not_to_have_css(
        "background-color", passed.evaluate("e => getComputedStyle(e).backgroundColor")
    )
    entry = bench.page.locator("#entry").bounding_box()
    assert entry["x"] > bench.page.viewport_size["width"] / 2
