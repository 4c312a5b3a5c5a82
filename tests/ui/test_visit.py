"""The pages' replies, with no browser."""

import json
import logging
import random
import re
from html import unescape

import pytest

from core.engine.pool import Pool
from core.scenario import links
from core.scenario.examples import examples
from core.scenario.model import File, Project
from ui.launch import TOKEN
from ui.protocol import Request
from ui.serve import class_addresses
from ui.session import Session
from ui.views.playground import PLAYGROUND
from ui.views.your_code import YOUR_CODE
from ui.visit import respond

CODE = links.pack(Project(files=(File(name="graph.py", text="print(6 * 7)"),)))


def ask(page, *actions, session=None, **fields):
    request = Request(number=1, events=[{"do": action} for action in actions], **fields)
    return respond(page, request.model_dump_json(), session or Session())


def test_a_request_gets_the_same_reply_from_any_server():
    first = ask(PLAYGROUND, ["example", "kept-topics"])
    session, edit = Session(), ["add_next", [], "trends"]
    replies = [
        ask(PLAYGROUND, edit, fragment=first.fragment, session=s) for s in (session, session, Session())
    ]
    assert replies[0] == replies[1] == replies[2]
    assert len(replies[0].result["rows"]) == 4


def test_a_result_that_the_browser_holds_is_not_sent_again():
    first = ask(PLAYGROUND, ["open", ""])
    assert (
        ask(PLAYGROUND, ["pick", [], "a"], fragment=first.fragment, have=first.result["key"]).result is None
    )


@pytest.mark.parametrize("request_text", [None, "", "{", "[]", '{"number": "x"}', 7])
def test_a_request_that_is_not_one_gets_no_reply(request_text):
    assert respond(PLAYGROUND, request_text, Session()) is None


@pytest.mark.parametrize("name", examples())
def test_no_button_on_the_page_makes_it_fail(name, caplog):
    """A seeded walk over whatever the page offers."""
    chance, session = random.Random(name), Session()
    reply = ask(PLAYGROUND, ["example", name], session=session)
    for _ in range(12):
        html = (
            reply.html
            + (reply.dialog or "")
            + "".join(row["detail"] for row in (reply.result or {}).get("rows", []))
        )
        tag, action = chance.choice(re.findall(r'<(button|g|textarea) [^>]*?data-do="([^"]*)"', html))
        typed = [chance.choice(["", "[1]", "None", "x y", 'state["nope"]', "END"])] * (tag == "textarea")
        steps = [json.loads(unescape(action)) + typed, ["look_for_fixes"]]
        reply = ask(PLAYGROUND, *steps, fragment=reply.fragment, session=session)
        assert not [record for record in caplog.records if record.levelno >= logging.ERROR], steps
        assert reply.html, steps


@pytest.mark.parametrize(
    "options", ["pick=99", "pick=0-0-0&edge=x", "pick=-1&edge=-7", "vs=v1.2.xx", f"vs={CODE}.0"]
)
def test_odd_options_in_a_link_still_open_it(options):
    reply = ask(PLAYGROUND, ["open", f"{links.pack(examples()['fork'].scenario)}&{options}"])
    assert len(reply.result["rows"]) == 5


class TestWhereCodeCannotBeConfined:
    @pytest.fixture(autouse=True)
    def _unconfined(self, monkeypatch):
        monkeypatch.setattr(Pool, "_check_once", lambda _: False)

    def test_a_link_does_not_start_it_even_for_the_owner(self):
        assert "<pre>42" not in ask(YOUR_CODE, ["open", CODE], token=TOKEN).html

    def test_run_works_only_with_the_launch_token(self):
        assert "<pre>42" in ask(YOUR_CODE, ["run"], fragment=CODE, token=TOKEN).html
        refused = ask(YOUR_CODE, ["run"], fragment=CODE, token="guess").html
        assert "<pre>42" not in refused
        assert "cannot confine" in refused

    def test_code_pinned_in_a_link_is_dropped(self):
        assert "vs=" not in ask(YOUR_CODE, ["open", f"{CODE}&vs={CODE}.0"], token=TOKEN).fragment


def test_only_a_network_host_gives_an_address_for_students():
    assert class_addresses("127.0.0.1") == []
    assert class_addresses("classroom.example") == ["classroom.example"]
