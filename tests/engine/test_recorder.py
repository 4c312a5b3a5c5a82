"""The trace against what LangGraph did, on the loop's less travelled paths."""

import textwrap

import pytest

from core.trace.narration import narrate
from core.trace.text import Printer
from core.trace.timeline import Timeline

START = """
import asyncio, dataclasses, operator
from typing import Annotated, Any, TypedDict
from langgraph.channels import *
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Overwrite, Send, interrupt
Log = Annotated[list, operator.add]
thread = {"configurable": {"thread_id": "1"}}
def in_line(kind, **nodes):
    builder = StateGraph(TypedDict("State", {"x": kind}))
    return builder.add_sequence(list(nodes.items())).add_edge(START, next(iter(nodes)))
def abreast(kind, **nodes):
    builder = StateGraph(TypedDict("State", {"x": kind}))
    for name, node in nodes.items():
        builder.add_node(name, node).add_edge(START, name)
    return builder
def writes(value):
    return lambda state: {"x": value}
"""


@pytest.fixture
def run(paste):
    return lambda program, **options: paste(START + textwrap.dedent(program), **options)


def shown(value):
    return Printer().show(value)


@pytest.mark.parametrize(
    ("start", "edit", "after"),
    [
        ("{'n': 1}", "item['n'] = True", "{'n': True}"),
        ("[2]", "item[0] = 2.0", "[2.0]"),
        ("[0.0]", "item[0] = -0.0", "[-0.0]"),
        ("{1}", "item.clear(); item.add(True)", "{True}"),
        ("{'a': 1, 'b': 1}", "item['a'] = item.pop('a')", "{'b': 1, 'a': 1}"),
        ("[Doc(1, 'old')]", "item[0] = Doc(1, 'new')", "[Doc(id=1, text='new')]"),
        ("Open(a=1)", "item.a = 2", "Open(a=2)"),
        ("Slotted(1)", "item.n = 2", "Slotted(n=2)"),
        ("Oops('old')", "item.args = ('new',)", "Oops(args=('new',))"),
    ],
)
def test_an_edit_in_place_is_seen_however_slight(run, start, edit, after):
    trace = run(f"""
        import pydantic
        @dataclasses.dataclass
        class Doc:
            id: int
            text: str = dataclasses.field(compare=False)
        class Open(pydantic.BaseModel, extra="allow"): pass
        class Slotted:
            __slots__ = ("n", "never_set")
            def __init__(self, n): self.n = n
        class Oops(Exception): pass
        def edit(state):
            item = state["x"][0]
            {edit}
        in_line(Log, edit=edit).compile().invoke({{"x": [{start}]}})
    """)
    step = trace.runs[0].steps[-1]
    assert shown(step.edited["x"]).replace('"', "'") == f"[{after}]"
    assert Timeline(trace).rows[-1].cells["x"].mark == "changed"


def test_a_merge_that_another_thread_helps_with_does_not_hang(run):
    trace = run("""
        inner = abreast(Log, a=lambda s: print("in a thread"), b=writes([2])).compile()
        def asking(old, new):
            return old + inner.invoke({"x": new})["x"]
        print(in_line(Annotated[list, asking], n=lambda s: None).compile().invoke({"x": [1]}))
    """)
    assert (trace.error, trace.stdout) == (None, "in a thread\n{'x': [1, 2]}\n")


def test_a_builder_may_gain_keys_after_it_was_compiled(run):
    trace = run("""
        builder = in_line(Log, a=writes([1]))
        graph = builder.compile()
        builder.add_node("b", lambda s: None, input_schema=TypedDict("More", {"y": int}))
        graph.invoke({"x": []})
    """)
    assert (trace.error, shown(trace.runs[0].state["x"])) == (None, "[1]")


@pytest.mark.parametrize("given", ["[[v] for v in values]", "[values]"])
def test_a_subclass_with_its_own_update_is_a_channel_like_any_other(run, given):
    trace = run(f"""
        class Wrapping(BinaryOperatorAggregate):
            def update(self, values):
                return bool(values) and super().update({given})
        kind = Annotated[list, Wrapping(list, operator.add)]
        abreast(kind, a=writes(1), b=writes(2)).compile().invoke({{}})
    """)
    step = trace.runs[0].steps[-1]
    assert [(write.how, shown(write.result)) for write in step.writes] == [("channel", "[1, 2]")] * 2


def test_a_subclass_of_last_value_need_not_replace(run):
    trace = run("""
        class Largest(LastValue):
            def update(self, values):
                return bool(values) and super().update([max(values)])
        abreast(Annotated[int, Largest], a=writes(2), b=writes(1)).compile().invoke({})
    """)
    assert [(w.how, w.result.data) for w in trace.runs[0].steps[-1].writes] == [("channel", 2)] * 2


@pytest.mark.parametrize(
    ("channel", "writers"),
    [
        ("AnyValue", ["b", "b"]),
        ("UntrackedValue(list, guard=False)", ["b", "b"]),
        ("Topic(int)", ["a", "a", "b", "b"]),
        ("DeltaChannel(lambda old, updates: sum(updates, old))", ["a", "a", "b", "b"]),
    ],
)
def test_each_item_is_credited_to_the_node_that_wrote_it(run, channel, writers):
    trace = run(f"""
        abreast(Annotated[list, {channel}], a=writes([1, 2]), b=writes([3, 4])).compile().invoke({{}})
    """)
    assert [chip.origin.node for chip in Timeline(trace).rows[-1].cells["x"].chips] == writers


def test_a_pending_command_update_is_a_merge_and_not_an_edit(run):
    trace = run("""
        graph = in_line(Log, ask=lambda s: {"x": [interrupt(1), interrupt(2)]}).compile(InMemorySaver())
        graph.invoke({"x": []}, thread)
        graph.invoke(Command(resume="yes", update={"x": ["given"]}), thread)
        print(graph.invoke(None, thread)["x"])
    """)
    last = trace.runs[-1]
    assert trace.stdout == "['given', 'yes', 'yes']\n"
    assert [step.edited for step in last.all_steps] == [{}, {}]
    assert [write.how for write in last.steps[0].writes] == ["reduced"]


def test_new_input_clears_what_lasts_one_step_before_the_first_step(run):
    trace = run("""
        builder = in_line(Annotated[int, EphemeralValue], a=writes(1), b=writes(2))
        graph = builder.compile(InMemorySaver(), interrupt_before=["b"])
        graph.invoke({}, thread)
        graph.invoke({"x": 5}, thread)
        print([s.values for s in graph.get_state_history(thread) if s.metadata["source"] == "input"][0])
    """)
    assert (trace.stdout, trace.runs[1].start) == ("{}\n", {})


@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
@pytest.mark.parametrize("call", ["graph.invoke(*given, **how)", "asyncio.run(graph.ainvoke(*given, **how))"])
def test_a_run_whose_state_cannot_be_saved_has_failed(run, durability, call):
    trace = run(f"""
        graph = in_line(Any, a=writes(object())).compile(InMemorySaver())
        given, how = ({{}}, thread), {{"durability": "{durability}"}}
        {call}
    """)
    assert trace.error.type == "TypeError"
    assert (trace.runs[0].ending, trace.runs[0].error.type) == ("failed", "TypeError")


def test_a_conflict_beside_an_interrupt_fails_the_run(run):
    trace = run("""
        graph = abreast(int, a=writes(1), b=writes(2), c=lambda s: interrupt("?")).compile(InMemorySaver())
        graph.invoke({}, thread)
    """)
    error = trace.runs[0].error
    assert trace.error.type == "InvalidUpdateError"
    assert (trace.runs[0].ending, error.key, error.nodes) == ("failed", "x", ["a", "b"])


def test_a_cancelled_sibling_is_not_blamed(run):
    trace = run("""
        async def slow(state): await asyncio.sleep(5)
        async def broken(state): raise ValueError
        asyncio.run(abreast(Log, slow=slow, broken=broken).compile().ainvoke({}))
    """)
    assert trace.runs[0].error.nodes == ["broken"]


def test_a_stream_left_early_keeps_the_step_that_ran_and_was_never_merged(run):
    trace = run("""
        import threading
        left = threading.Event()
        inner = in_line(Log, a=writes([1]), waits=lambda s: left.wait() and None).compile()
        graph = in_line(Log, inner=inner, b=writes([2])).compile()
        for mode in ("updates", "values"):
            for chunk in graph.stream({"x": []}, stream_mode=mode, subgraphs=mode == "updates"):
                left.set()
                break
    """)
    ran, before_any = trace.runs
    assert (ran.ending, ran.unfinished.nodes, before_any.unfinished) == ("stopped", ["inner"], None)
    assert shown(ran.unfinished.tasks[0].subruns[0].state["x"]) == "[1]"


def test_a_payload_is_shown_as_it_was_sent(run):
    trace = run("""
        builder = in_line(Log, a=writes([])).add_node("work", lambda s: {"x": [s.pop("n")]})
        builder.add_conditional_edges("a", lambda s: [Send("work", {"n": 1})]).compile().invoke({})
    """)
    assert trace.runs[0].steps[-1].tasks[0].payload.field("n").data == 1


def test_a_node_that_failed_into_its_handler_did_not_take_its_edge(run):
    trace = run("""
        builder = StateGraph(TypedDict("State", {"x": Log}))
        builder.add_node("a", lambda s: 1 / 0, error_handler=lambda s: {"x": ["handled"]})
        builder.add_edge(START, "a").add_edge("a", END).compile().invoke({})
    """)
    assert (trace.error, Timeline(trace).rows[-1].edges) == (None, [("__start__", "a")])


def test_input_that_only_the_input_schema_lacks_is_said_to(run):
    trace = run("""
        Given = TypedDict("Given", {"x": int})
        builder = StateGraph(TypedDict("State", {"x": int, "y": int}), input_schema=Given)
        builder.add_node("a", writes(1)).add_edge(START, "a").compile().invoke({"y": 1})
    """)
    assert "the input schema has no `y`" in narrate(Timeline(trace).rows[0], Printer())


def test_input_written_straight_to_a_channel_is_a_merge_and_not_an_edit(run):
    trace = run("""
        from langgraph.pregel import NodeBuilder, Pregel
        node = NodeBuilder().subscribe_only("a").do(lambda text: text * 2).write_to("b")
        channels = {"a": LastValue(str), "b": LastValue(str)}
        Pregel(nodes={"n": node}, channels=channels, input_channels="a", output_channels="b").invoke("x")
    """)
    sentences = [narrate(row, Printer()) for row in Timeline(trace).rows]
    assert sentences == ['The input arrived: `a` was set to "x".', '`n` ran: `b` was set to "xx".']
