import subprocess
import sys

import pytest

from core.errors import Refused
from core.scenario.examples import examples, examples_in
from core.scenario.generate import generate
from core.scenario.links import make_link, read_link
from tests.scenario.builders import final, states
from tests.scenario.plain_langgraph import masked

PROMPT, HI, HELLO, CALL = "Be brief.", "Hi", "Hello", "Call 555-0142"
ADA, WHAT, WHO = ([text, f"Reply to: {text}"] for text in ("I am Ada.", "What is a reducer?", "Who am I?"))
SOURCES = [f"{node}-{number}" for node in ("news", "papers", "web") for number in range(1, 10)]
ENDINGS = {
    "append-vs-replace": {"log": ["a ran", "b ran"], "score": 2},
    "lost-topics": {"topics": ["Crypto"]},
    "kept-topics": {"topics": ["AI", "Crypto"]},
    "parallel-search": {"query": "solar power", "sources": SOURCES, "summary": "27 sources"},
    "incident-response": {
        "messages": ["paged", "cause found", "rolled back", "reported"],
        "evidence_pool": ["500s", "slow db", "bad deploy", "rollback"],
        "current_status": "closed",
        "final_report": "Evidence: 500s, slow db, bad deploy, rollback",
    },
    "five-reducers": {
        "messages": [f"Turn {number}" for number in range(1, 8)],
        "total": 70,
        "best": 7,
        "recent": [3, 4, 5, 6, 7],
        "turn": 7,
    },
    "reset-with-overwrite": {"queue": []},
    "searches-in-line": {"results": ["news", "papers", "web"]},
    "searches-in-parallel": {"results": ["news", "papers", "web"]},
    "map-reduce": {"words": ["fig", "plum", "cherry"], "letters": 13, "summary": "13 letters"},
    "uneven-join": {"done": ["cache", "fetch", "parse", "report", "report"]},
    "subgraph-doubles": {"log": ["drafted", "drafted", "spelling", "facts"]},
    "command-goto": {"score": 8, "log": ["judged", "published"]},
    "approval": {"log": ["drafted", "asked", "sent"], "answer": "yes"},
    "fork": {"tone": "playful", "log": ["outline", "playful draft"]},
}
CONVERSATIONS = {
    "chat-prompt-once": [PROMPT, *ADA, *WHAT, *WHO],
    "chat-prompt-fixed-id": [ADA[0], PROMPT, ADA[1], *WHAT, *WHO],
    "chat-prompt-piles-up": [text for asked, reply in (ADA, WHAT, WHO) for text in (asked, PROMPT, reply)],
    "trim-for-model": [PROMPT, HI, HELLO, CALL, f"Reply to: {CALL}"],
    "prune-state": [PROMPT, CALL, f"Reply to: {CALL}"],
    "prune-loses-prompt": [HELLO, CALL, f"Reply to: {CALL}"],
    "agent-loop": ["Weather in Oslo?", "", "18 C, sunny", "It is 18 C and sunny."],
    "edit-in-place": [PROMPT, HI, HELLO, CALL, "Edited"],
    "edit-by-id": [PROMPT, HI, HELLO, "Edited"],
    "delete-by-id": [PROMPT, HI, CALL],
    "clear-messages": [],
    "redact-number": [PROMPT, HI, HELLO, "Call [number]"],
    "rewrite-messages": [PROMPT, "HI", HELLO, CALL.upper()],
    "edits-under-add": [
        *(PROMPT, HI, HELLO, CALL, "Edited", "Call [number]"),
        *("HI", CALL.upper(), "EDITED", "CALL [NUMBER]", "", ""),
    ],
}
PROMISED = ENDINGS | {name: {"messages": texts} for name, texts in CONVERSATIONS.items()}
# Each script gets a fresh module. One interpreter serves all, because LangGraph is slow to import.
RUN_EACH = """
import runpy, sys
for path in sys.argv[1:]:
    try:
        runpy.run_path(path, run_name="__main__")
    except Exception as error:
        print(type(error).__name__)
assert not any(name.split(".")[0] in ("core", "reducer_playground") for name in sys.modules)
"""


@pytest.fixture
def run_example(run):
    return lambda name: run(examples()[name].scenario)


def with_texts(state):
    if "messages" not in state:
        return state
    return state | {"messages": [m if isinstance(m, str) else m["content"] for m in state["messages"]]}


def test_every_example_has_a_promise_and_a_note():
    assert set(examples()) == {*PROMISED, "parallel-conflict"}, "Add its last state to ENDINGS."
    assert all(example.scenario.title and example.scenario.notes for example in examples().values())


@pytest.mark.parametrize("name", PROMISED)
def test_ends_as_promised(run_example, name):
    assert with_texts(final(run_example(name))) == PROMISED[name]


def test_the_conflict_keeps_the_steps_before_it(run_example):
    trace = run_example("parallel-conflict")
    error = trace.runs[0].error
    assert (error.type, error.key, error.nodes) == (
        "InvalidUpdateError",
        "sources",
        ["news", "papers", "web"],
    )
    assert states(trace)[-1] == {"query": "solar power", "sources": []}


def test_an_empty_list_does_not_clear(run_example):
    queues = [state["queue"] for state in states(run_example("reset-with-overwrite"))]
    assert queues == [[], ["a", "b"], ["a", "b"], []]


def test_the_model_is_sent_less_than_the_state_holds(run_example):
    [call] = run_example("trim-for-model").runs[0].steps[-1].tasks[0].model_calls
    assert [message.field("content").data for message in call.sent.parts] == [PROMPT, CALL]


def test_the_redacted_number_is_still_in_the_earlier_checkpoint(run_example):
    assert run_example("redact-number").runs[1].start["messages"].parts[-1].field("content").data == CALL


def test_exports_run_alone_and_print_the_same(run_example, tmp_path):
    expected = ""
    for name, example in examples().items():
        (tmp_path / f"{name}.py").write_text(generate(example.scenario).source, encoding="utf-8")
        trace = run_example(name)
        expected += trace.stdout + (f"{trace.error.type}\n" if trace.error else "")
    command = [sys.executable, "-I", "-c", RUN_EACH, *(f"{name}.py" for name in examples())]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "{'log': ['a ran', 'b ran'], 'score': 2}\n" in done.stdout
    assert masked(done.stdout) == masked(expected)


@pytest.mark.parametrize("name", examples())
def test_links_hold_the_example_and_are_short(name):
    scenario = examples()[name].scenario
    link = make_link(scenario)
    assert read_link(link).document == scenario
    assert len(scenario.nodes) <= 5 and len(link) < 600, "An example is small enough to take in at a glance."


def folder_with(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


SMALLEST = '{"format": 1}'


def test_examples_are_ordered_by_their_numbers(tmp_path):
    files = dict.fromkeys(["10-late/1-d.json", "2-early/10-c.json", "2-early/9-b.json"], SMALLEST)
    found = examples_in(folder_with(tmp_path, files)).values()
    assert [(each.topic, each.name) for each in found] == [("Early", "b"), ("Early", "c"), ("Late", "d")]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"1-a/1-mine.json": ""}, "`1-mine.json`: This file is empty"),
        ({"1-a/mine.json": SMALLEST}, "as in `1-mine.json`"),
        ({"1-a/1-mine.json": '{"format": 1, "files": [{"name": "a.py", "text": ""}]}'}, "holds code"),
        ({"1-a/1-mine.json": SMALLEST, "2-b/1-mine.json": SMALLEST}, "Two examples are named `mine`"),
    ],
)
def test_a_faulty_example_is_named(tmp_path, files, cause):
    with pytest.raises(Refused, match=cause):
        examples_in(folder_with(tmp_path, files))
