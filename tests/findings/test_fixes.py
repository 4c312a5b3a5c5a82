from random import Random

import pytest

from core import limits
from core.engine.documents import job_for
from core.findings import diagnose, offer_fixes
from core.findings.rules import RULES
from core.scenario.model import File, Project, Scenario
from core.scenario.names import START
from tests.findings.programs import project
from tests.scenario.random_scenarios import random_scenario

CHAT = '[SystemMessage("Be kind."), HumanMessage("a"), AIMessage("b"), HumanMessage("c")]'
ADD, MESSAGES = {"reducer": "add"}, {"type": "messages", "reducer": "messages"}
IN_LINE, PARALLEL = [(START, "a"), ("a", "b")], [(START, "a"), (START, "b")]


def drawn(key, a, b, edges=IN_LINE, given=None, **fields):
    """Two nodes that write the key `k`."""
    nodes = [node if isinstance(node, dict) else {"writes": {"k": node}} for node in (a, b)]
    return {
        "keys": [{"name": "k", **key}],
        "nodes": [{"name": name, **node} for name, node in zip("ab", nodes, strict=True)],
        "edges": edges,
        "turns": [{"values": {"k": given} if given else {}}],
        **fields,
    }


def two_turns(second):
    return {"checkpointer": True, "turns": [{"values": {"k": CHAT}}, {"values": {"k": second}}]}


# The kind, a scenario that has it, and the outcome of the best fix.
DRAWN = [
    ("parallel-conflict", drawn({}, "[1]", "[2]", PARALLEL), "`k` is [1, 2]"),
    ("parallel-conflict", drawn(ADD, "Overwrite([1])", "Overwrite([2])", PARALLEL), "`k` is [2]"),
    ("reducer-raised", drawn(ADD, "[1]", "2"), "`k` is [1, 2]"),
    ("reducer-raised", drawn(ADD, "[1]", "None"), "`k` is [1]"),
    ("reducer-raised", drawn(MESSAGES, {}, '[RemoveMessage(id="x")]'), "`k` is []"),
    ("bad-reducer", drawn({"type": "int", "reducer": "bare_max"}, "-1", "-2"), "`k` is -1"),
    ("echoed-state", drawn(ADD, "[1]", 'state["k"] + [2]'), "`k` is [1, 2]"),
    ("echoed-state", drawn(ADD, "[2, 1]", 'sorted(state["k"])', style="pydantic"), "`k` is [1, 2]"),
    ("replayed-input", drawn(MESSAGES, {}, {}, **two_turns(CHAT[:-1] + ', "d"]')), "5 items in `k`"),
    ("empty-does-not-clear", drawn(ADD, "[1]", "[]"), "`k` is []"),
    ("surprising-start", drawn({"type": "int", "reducer": "zero_max"}, "-2", "-1"), "`k` is -1"),
    ("surprising-start", drawn({**ADD, "start": "unset"}, "Overwrite([1])", {}), "`k` is [1]"),
    ("surprising-start", drawn({**ADD, "default": "[0]"}, "[1]", {}, style="dataclass"), "`k` is [0, 1]"),
    (
        "mutating-reducer",
        drawn({"reducer": "mutating"}, "[1]", "[2]", routes=[{"source": "b", "to": "END"}]),
        "`k` is [1, 2]",
    ),
    ("impure-reducer", drawn({"reducer": "impure"}, "[1]", "[2]"), "`k` is [1, 2]"),
    ("mutated-state", drawn(ADD, "[1]", {"in_place": ['state["k"].append(2)']}), "`k` is [1, 2]"),
    ("unknown-key", drawn(ADD, "[1]", {"writes": {"K": "[2]"}}), "`k` is [1, 2]"),
    ("dropped-write", drawn(ADD, "[1]", "Overwrite([])", PARALLEL), "`k` is [1]"),
    ("message-not-merged", drawn(ADD, '[AIMessage("a", id="1")]', '[RemoveMessage(id="1")]'), "`k` is []"),
    (
        "repeated-system-message",
        drawn(MESSAGES, {}, {}, **two_turns('[SystemMessage("Be kind."), "d"]')),
        "5 items in `k`",
    ),
    (
        "lost-system-message",
        drawn({"reducer": "keep_last", "n": 4}, CHAT, '[AIMessage("d")]'),
        "5 items in `k`",
    ),
    ("ran-twice", drawn(ADD, "[1]", "[2]", [*PARALLEL, ("a", "b")]), "`b` runs once"),
    ("lost-update", drawn({"type": "dict"}, '{"x": 1}', '{"y": 2}'), '`k` is {"x": 1, "y": 2}'),
    ("order-dependent", drawn({"type": "int", "reducer": "last"}, "2", "1", PARALLEL), "`k` is 2"),
]


def as_subgraph(fields):
    inner = {name: value for name, value in fields.items() if name not in ("turns", "checkpointer")}
    return {
        "keys": [{"name": "other"}],
        "nodes": [{"name": "sub", "graph": inner}],
        "edges": [(START, "sub")],
    }


IN_SUBGRAPHS = [
    (kind, as_subgraph(fields), outcome) for kind, fields, outcome in DRAWN if "checkpointer" not in fields
]


@pytest.mark.parametrize(("kind", "fields", "outcome"), DRAWN + IN_SUBGRAPHS)
def test_a_drawn_fault_gets_a_fix(kind, fields, outcome):
    scenario = Scenario.model_validate(fields)
    diagnosis = diagnose(job_for(scenario))
    assert diagnosis.findings[0].kind == kind
    fixes = offer_fixes(scenario, diagnosis, diagnosis.findings[0])
    assert (fixes[0].outcome, fixes[0].new_findings) == (f"{outcome}, no error", [])
    assert len(fixes) <= limits.FIXES
    for fix in fixes:
        assert fix.proved
        assert kind not in [finding.kind for finding in diagnose(job_for(fix.document)).findings]


def test_a_subgraph_with_two_entries_hands_back_only_what_it_added():
    inner = as_subgraph(drawn({"type": "int", **ADD}, "1", "2", PARALLEL))
    outer = {"keys": [{"name": "k", "type": "int", **ADD}], "turns": [{"values": {"k": "10"}}]}
    scenario = Scenario.model_validate(inner | outer)
    diagnosis = diagnose(job_for(scenario))
    assert [finding.kind for finding in diagnosis.findings] == ["echoed-state"]
    assert offer_fixes(scenario, diagnosis, diagnosis.findings[0])[0].outcome == "`k` is 13, no error"


def test_every_kind_that_can_be_drawn_is_covered():
    assert set(RULES) - {kind for kind, _, _ in DRAWN} == {"ignored-reducer"}, "Add a scenario to DRAWN."


def test_a_fix_names_the_warning_that_it_brings():
    scenario = Scenario.model_validate(drawn({}, "[1]", "[2]", PARALLEL))
    diagnosis = diagnose(job_for(scenario))
    brought = {
        f.label: [new.kind for new in f.new_findings]
        for f in offer_fixes(scenario, diagnosis, diagnosis.findings[0])
    }
    assert brought["Merge `k` with last write wins"] == ["order-dependent"]


def test_any_scenario_can_be_diagnosed_and_its_fixes_run():
    cured = set()
    for seed in range(25):
        scenario = random_scenario(Random(seed))
        diagnosis = diagnose(job_for(scenario))
        for finding in diagnosis.findings[:2]:
            for fix in offer_fixes(scenario, diagnosis, finding)[:1]:
                left = [other.cause for other in diagnose(job_for(fix.document)).findings]
                assert finding.cause not in left, seed
                cured.add(finding.kind)
    assert len(cured) >= 3, "The seeds no longer reach enough kinds of fix."


def fixes_of(body):
    document = project(body)
    diagnosis = diagnose(job_for(document))
    return offer_fixes(document, diagnosis, diagnosis.findings[0])


@pytest.mark.parametrize("sent", ['held + ["x", "y"]', '[*held, "x", "y"]', 'held + ["x"] + ["y"]'])
def test_a_fix_sends_the_new_items_and_reports_on_the_run_with_the_finding(sent):
    fix = fixes_of(f"""
        def a(state): return {{}}
        graph = line(Log, a).compile(InMemorySaver())
        held = graph.invoke({{"log": [1, 2]}}, thread)["log"]
        graph.update_state(thread, {{"log": {sent}}})
        graph.invoke({{"log": ["later"]}}, thread)
    """)[0]
    assert '+graph.update_state(thread, {"log": ["x", "y"]})' in fix.changed_lines
    assert fix.outcome == '`log` is [1, 2, "x", "y"], no error'


@pytest.mark.parametrize(
    ("written", "result"),
    [('[n for n in state["log"] if n > 1]', "[3, 2]"), ('sorted(state["log"])', "[1, 2, 3]")],
)
def test_no_fix_undoes_a_filter_or_a_sort(written, result):
    fixes = fixes_of(f"""
        def a(state): return {{"log": {written}}}
        line(Log, a).compile().invoke({{"log": [3, 1, 2]}})
    """)
    assert [fix.outcome for fix in fixes] == [f"`log` is {result}, no error"]


def test_subgraphs_that_only_read_a_key_get_an_output_schema():
    fixes = fixes_of("""
        def work(state): return {"log": [state["stage"]]}
        inner = StateGraph(Log).add_node(work).add_edge(START, "work")
        outer = StateGraph(Log).add_node("sub", inner.compile())
        outer.add_conditional_edges(START, lambda s: [Send("sub", {"stage": name}) for name in "ab"])
        assert outer.compile().invoke({"stage": "x"})["log"] == ["a", "b"]
    """)
    assert (fixes[0].outcome, fixes[0].new_findings) == ('`stage` is "x", no error', [])
    assert "+inner = StateGraph(Log, output_schema=Output)" in fixes[0].changed_lines


def test_no_fix_joins_rival_strings():
    scenario = Scenario.model_validate(drawn({"type": "str"}, '"yes"', '"no"', PARALLEL))
    diagnosis = diagnose(job_for(scenario))
    outcomes = {fix.outcome for fix in offer_fixes(scenario, diagnosis, diagnosis.findings[0])}
    assert outcomes == {'`k` is "no", no error'}


STATE = "from typing import TypedDict\nclass State(TypedDict):\n    größe: list  # ünï\n"
GRAPH = """from langgraph.graph import START, StateGraph
builder = StateGraph(State).add_sequence([("a", lambda s: {"größe": [1]}), ("b", lambda s: {"größe": [2]})])
builder.add_edge(START, "a").compile().invoke({})
"""


@pytest.mark.parametrize(
    "files",
    [
        {"book.ipynb": f"# %%\n%pip install langgraph\n# %%\n{STATE}# %%\n{GRAPH}"},
        {"notes.md": f"State:\n\n```python\n{STATE}```\n\nGraph:\n\n```python\n{GRAPH}```\n"},
        {"main.py": f"from state import State\n{GRAPH}", "state.py": STATE},
        {"indented.py": "".join(f"    {line}\n" for line in (STATE + GRAPH).splitlines())},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_fix_lands_in_the_text_as_it_was_pasted(files):
    project = Project(files=tuple(File(name=name, text=text) for name, text in files.items()))
    diagnosis = diagnose(job_for(project))
    fix = offer_fixes(project, diagnosis, diagnosis.findings[0])[0]
    assert fix.outcome == "`größe` is [1, 2], no error"
    changed = [line[0] + line[1:].strip() for line in fix.changed_lines.split("\n")[2:] if line[0] in "+-"]
    assert changed == [
        "+import operator",
        "+from typing import Annotated",
        "-größe: list  # ünï",
        "+größe: Annotated[list, operator.add]  # ünï",
    ]
