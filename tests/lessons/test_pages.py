"""The Lessons page and an exercise link, as requests and replies."""

import pytest
import segno

from core.lessons.course import changed, lessons
from core.lessons.progress import Progress
from core.scenario import links
from core.scenario.examples import examples
from ui.protocol import Event, Request
from ui.session import Session
from ui.views.lessons import LESSONS
from ui.views.playground import PLAYGROUND
from ui.visit import respond

ADD = ["put", ["keys", 0, "reducer"], "add"]


class Tab:
    def __init__(self, page=LESSONS, address="", storage=None):
        self.page, self.fragment, self.session = page, "", Session()
        self.storage = {"saved": ""} if storage is None else storage
        self.send(["open", address])

    def send(self, *actions):
        events = [Event(do=action) for action in actions]
        request = Request(number=1, fragment=self.fragment, events=events, **self.storage)
        self.reply = respond(self.page, request.model_dump_json(), self.session)
        self.fragment = self.reply.fragment
        if self.reply.saved is not None:
            self.storage["saved"] = self.reply.saved
        return self.reply

    @property
    def scenario(self):
        return links.unpack(self.fragment)


def test_the_course_can_be_taken_to_its_end():
    tab = Tab()
    for name in lessons():
        assert 'id="question"' in tab.send(["go", "predict", name]).html
        assert "Not quite" in tab.send(["answer", "'a wild guess'"]).html
        assert "Not yet" in tab.send(["go", "repair", name]).html
        assert "Solved" in tab.send(["apply_solution"]).html
    assert "That is the whole course" in tab.reply.html


def test_two_tabs_keep_each_others_work():
    first = Tab(address="lesson=replace&part=repair")
    behind = Tab(address="lesson=replace&part=repair", storage=first.storage)
    first.send(ADD)
    behind.send(["pick", [], "pick_fruit"])
    behind.send(["go", "repair", "add"], ["apply_solution"])
    progress = Progress.read(first.storage["saved"])
    assert progress.solved == {"replace", "add"}
    assert progress.draft(lessons()["replace"]) == first.scenario


def test_an_edit_sent_together_with_a_move_is_kept():
    tab = Tab(address="lesson=replace&part=repair")
    tab.send(ADD, ["go", "repair", "add"])
    assert tab.scenario == lessons()["add"].exercise.scenario
    tab.send(["go", "repair", "replace"])
    assert tab.scenario.keys[0].reducer == "add"


def test_undo_stays_in_its_lesson():
    tab = Tab(address="lesson=replace&part=repair")
    earlier = tab.fragment
    tab.send(["go", "repair", "add"])
    assert "nothing more to undo" in tab.send(["restore", earlier]).notice
    assert tab.scenario == lessons()["add"].exercise.scenario


def test_an_address_copied_from_a_solved_lesson_opens_it_unsolved():
    solved = Tab(address="lesson=replace&part=repair")
    solved.send(ADD)
    assert Tab(address=solved.fragment).scenario == lessons()["replace"].exercise.scenario


@pytest.mark.parametrize(
    "saved",
    ["{", "[]", '{"lesson": "gone"}', '{"records": {"state": {"answer": "[", "draft": "v1.3.abc"}}}'],
)
def test_damaged_storage_starts_afresh(saved):
    tab = Tab(storage={"saved": saved})
    assert 'id="question"' in tab.reply.html
    tab.send(["go", "repair", "state"])
    assert tab.scenario == lessons()["state"].exercise.scenario


def test_one_damaged_record_spares_the_others():
    saved = '{"records": {"state": 7, "add": {"solved": true}, "gone": {"solved": true}}}'
    assert Progress.read(saved).solved == {"add"}


def test_a_lessons_qr_code_holds_its_address_and_none_of_the_teachers_work():
    teacher = Tab(address="lesson=replace&part=repair", storage={"base": "http://room:8501/app/"})
    code = segno.make_qr("http://room:8501/app/Lessons#lesson=replace&part=repair", error="L")
    drawn = code.svg_inline(light="white", omitsize=True).partition("<path")[2]
    assert drawn in teacher.send(ADD, ["qr"]).dialog


@pytest.fixture
def asked():
    changes = {"notes": "Spoiler", "captions": {"0.1": "Spoiler"}}
    scenario = changed(lessons()["parallel-conflict"].predict.scenario, changes)
    return Tab(PLAYGROUND, f"{links.pack(scenario)}&ask=1")


def test_an_exercise_link_sends_nothing_of_the_run_before_an_answer(asked):
    before = asked.reply
    assert (before.result["rows"], before.then) == ([], "")
    assert "Spoiler" not in before.model_dump_json()
    after = asked.send(["type_answer", "'sent'"], ["answer"])
    assert "last write wins" in after.html
    assert "Spoiler" in after.html
    assert len(after.result["rows"]) == 2


@pytest.mark.parametrize(
    "action",
    [["download", "csv"], ["share"], ["whole", "0.0", "status"], ["pin"], ["ask_about", ""], ADD],
)
def test_other_actions_wait_for_the_answer(asked, action):
    reply = asked.send(action)
    assert (reply.notice, reply.dialog, reply.download) == ("Make your prediction first.", None, None)
    assert reply.result["rows"] == []


def test_leaving_and_undoing_asks_again(asked):
    question = asked.fragment
    asked.send(["new"])
    assert asked.send(["restore", question]).result["rows"] == []


def test_an_edit_ends_the_marking(asked):
    assert 'id="verdict"' in asked.send(["answer", "'sent'"]).html
    assert 'id="verdict"' not in asked.send(ADD).html


@pytest.mark.parametrize("example", examples().values(), ids=examples())
def test_any_scenario_can_be_an_exercise(example):
    scenario = changed(example.scenario, {"prediction": {"key": example.scenario.keys[0].name}})
    tab = Tab(PLAYGROUND, f"{links.pack(scenario)}&ask=1")
    assert 'id="question"' in tab.reply.html
    assert "Not quite" in tab.send(["answer", "'a wild guess'"]).html
