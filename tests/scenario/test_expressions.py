import ast
import pathlib
import re

import pytest

from core import limits
from core.engine import documents, pool
from core.scenario import expressions
from core.scenario.expressions import Context, to_python
from core.scenario.generate import generate
from core.scenario.model import Scenario
from core.scenario.syntax import BadExpression
from tests.scenario.builders import final, in_line, states

WRITE = Context("write", ("log", "n"))
ANY = {"type": "any"}


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        ('state["n"] + 1', 'state["n"] + 1'),
        ('{"a": true, "true": null}', '{"a": True, "true": None}'),
        ("[“a”, ‘b’]", "[\"a\", 'b']"),
        ('"it’s “so”"', '"it’s “so”"'),
        ("1, 2", "(1, 2)"),
        ("[1,  # one\n 2]", "[1, 2]"),
        ('"#1; 2"', "'#1; 2'"),
        ("sorted(state['log'], key=lambda m: m.id)", "sorted(state['log'], key=lambda m: m.id)"),
        ("isinstance(1, (AIMessage, ToolMessage))", "isinstance(1, (AIMessage, ToolMessage))"),
    ],
)
def test_what_people_type_becomes_python(typed, source):
    assert to_python(typed, WRITE) == source


def test_a_class_state_is_read_by_attribute():
    context = Context("write", ("n", "1 + open(0)"), by_attribute=True)
    assert to_python("f\"{state['n']}\"", context) == 'f"{state.n}"'
    assert to_python('state["1 + open(0)"]', context) == 'state["1 + open(0)"]'


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [("done", '"done"'), ("all done", '"all done"'), ("n + 1", 'state["n"] + 1'), ("state.n", 'state["n"]')],
)
def test_a_slip_gets_a_suggestion(typed, suggestion):
    with pytest.raises(BadExpression) as refusal:
        to_python(typed, WRITE)
    assert refusal.value.suggestion == suggestion


NEVER = [
    # Names and attributes that are not on the list.
    *(
        "__import__('os')",
        "open('f')",
        "eval('1')",
        "ｅｖａｌ('1')",
        "getattr(1, 'real')",
        "type(1)",
        "graph",
    ),
    *("().__class__", "'{0.real}'.format(1)", "(x for x in []).gi_frame", "f'{(1).real}'", "f'{1:{open}}'"),
    # Holding a class, a module or the model.
    *("[AIMessage]", "[re][0]", "re.compile('a')", "[re.sub]", "llm", "llm.invoke", "llm.replies"),
    *("dict(token_counter=llm)", "(AIMessage, 1)[0]", "isinstance(1, [(AIMessage,)])"),
    *("llm.invoke('a', {'callbacks': []})", "llm.invoke(*['a', {}])"),
    # A name that looks bound and is not.
    *("[graph for graph in graph]", "(lambda graph=graph: 1)()", "[1 for x in [1] if graph for graph in []]"),
    *("[1 for state in [1]]", "lambda isinstance: 1", "[1 for [].name in [1]]", "(graph := 1)"),
    # Replacing an object's own methods.
    "AIMessage('').model_copy(update={'model_dump': len})",
    *("AIMessage('').copy(update=dict(a=1))", "AIMessage('').model_copy(**{})", "[AIMessage('').model_copy]"),
    "AIMessage('').model_copy(update={**{'a': 1}})",
    # Leaving its place in the source.
    *(
        "1\nimport os",
        "1; 2",
        "1} or {1",
        "1)\n(2",
        "import os",
        "x = 1",
        "(yield)",
        "await 1",
        "*[1]",
        "1 \\",
    ),
    *("[x async for x in []]", "'\0'", "", "[" * 500 + "]" * 500, "-" * 5000 + "1", "1" + "+1" * 5000),
    f"(x := 0x{'f' * 5000})",
]


@pytest.mark.parametrize("role", ["write", "in_place", "route", "reducer", "turn", "value"])
@pytest.mark.parametrize("typed", NEVER, ids=lambda typed: ascii(typed[:40]))
def test_refused_everywhere(typed, role):
    with pytest.raises(BadExpression):
        to_python(typed, Context(role, ("log",)))


@pytest.mark.parametrize(
    ("typed", "role", "cause"),
    [
        ("AIMessage.name = 1", "in_place", "Call `AIMessage`"),
        ("re.sub = 1", "in_place", "Of `re`"),
        ("state['log'].append = 1", "in_place", "cannot be set"),
        ("state = 1", "in_place", "inside the state"),
        ("Send('a', 1)", "write", "conditional edge"),
        ("Send(state['log'], 1)", "route", "name in quotes"),
        ("[Send('a', 1)][0]", "route", "from the edge itself"),
        ("state['log'].pop()", "route", "cannot change"),
        ("interrupt(1)", "reducer", "node's write"),
        ("state", "reducer", "only `old` and `new`"),
        ("state['logs']", "write", "Did you mean `log`"),
    ],
)
def test_refused_in_its_place(typed, role, cause):
    with pytest.raises(BadExpression, match=re.escape(cause)):
        to_python(typed, Context(role, ("log",)))


@pytest.mark.parametrize("tail", [" # a comment", " if true else 0", ", 1"])
def test_text_in_a_format_never_becomes_code(tail):
    try:
        source = to_python(r'f"{1:\x7bopen(0)\x7d}"' + tail, WRITE)
    except BadExpression:
        return  # this Python cannot write the format back
    assert not any(isinstance(node, ast.Call) for node in ast.walk(ast.parse(source)))


@pytest.mark.parametrize("command", [False, True])
def test_a_chain_from_a_route_is_never_invoked(run, command):
    chain = '(lambda given, config: 1 / 0) | (HumanMessage("") + "a prompt")'
    trace = run(in_line(ANY, "1", routes=[{"source": "n0", "to": chain, "command": command}]))
    assert states(trace)[0] == {}
    assert trace.error is None or trace.error.type == "TypeError"


def test_a_key_named_like_an_internal_is_not_read_off_a_payload():
    scenario = Scenario(
        style="dataclass",
        keys=[{"name": "gi_frame"}],
        nodes=[{"name": "a", "writes": {"gi_frame": "state.gi_frame"}}],
        routes=[{"source": "__start__", "to": 'Send("a", (x for x in []))'}],
    )
    assert [problem.path for problem in generate(scenario).problems] == [("nodes", 0, "writes", "gi_frame")]


@pytest.mark.parametrize(
    "edit",
    [
        "len.name = 1",
        "list[int].name = 1",
        "dict.get.name = 1",
        'AIMessage("").tool_calls.append(1)',
        'dict(AIMessage(""))["response_metadata"]["seen"] = 1',
        'llm.invoke("a").content = "changed"',
    ],
)
def test_nothing_outlives_a_run(run, edit):
    look = '[AIMessage("").tool_calls, dict(AIMessage(""))["response_metadata"], llm.invoke("a").content]'
    trace = run(in_line(ANY, "1", nodes=[{"name": "n0", "in_place": [edit]}]))
    assert (trace.error is not None) == edit.endswith(".name = 1")
    assert final(run(in_line(ANY, look))) == {"x": [[], {}, "Reply to: a"]}


@pytest.mark.parametrize(("costly", "error"), [("9**9**9", "TimeLimit"), ("[0] * 10**10", "MemoryError")])
def test_a_costly_expression_ends_at_a_limit(run, monkeypatch, costly, error):
    monkeypatch.setattr(pool.limits, "DRAWN_CPU", limits.Limit(1, "second", "Shorter, for this test."))
    scenario = in_line(ANY, "1", costly)
    assert costly in documents.job_for(scenario).cells[0].source  # this process only writes it down
    trace = run(scenario)
    assert (trace.error.type, trace.error.limit) == (error, True)
    assert "limit of" in trace.error.message
    assert states(trace) == [{}, {"x": 1}]
    assert final(run(in_line(ANY, "2"))) == {"x": 2}


@pytest.mark.parametrize(
    "loop",
    [{"edges": [("__start__", "n0"), ("n0", "n0")]}, {"routes": [{"source": "n0", "to": '"N0".lower()'}]}],
)
def test_an_endless_loop_ends_at_the_step_limit(run, monkeypatch, loop):
    monkeypatch.setattr(limits, "DRAWN_STEPS", 50)
    trace = run(in_line({"type": "int", "reducer": "add"}, "1", **loop))
    assert trace.error.type == "GraphRecursionError"
    assert states(trace)[-1] == {"x": 50}


def test_the_manual_lists_what_is_allowed():
    manual = (pathlib.Path(__file__).parents[2] / "docs" / "format.md").read_text(encoding="utf-8")
    table = manual.partition("### The allow-list")[2].partition("\n\n|")[2].partition("\n\n")[0]
    members = {f"{owner}.{name}" for owner, names in expressions.MEMBERS.items() for name in names}
    names = expressions.BUILTINS | expressions.CONSTANTS | expressions.CALLABLES | members
    assert set(re.findall(r"`(.+?)`", table)) == names | {f".{name}" for name in expressions.ATTRIBUTES}
