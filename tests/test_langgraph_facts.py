"""What the product teaches, on plain LangGraph. An upgrade that changes one of these fails here."""

import operator
import threading
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Annotated, Any, NotRequired, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, SystemMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError, InvalidUpdateError
from langgraph.graph import END, START, StateGraph
from langgraph.graph.message import REMOVE_ALL_MESSAGES, add_messages
from langgraph.types import Command, Overwrite, Send, interrupt
from pydantic import BaseModel, Field

APPENDING = Annotated[list, operator.add]
MESSAGES = Annotated[list, add_messages]
THREAD = {"configurable": {"thread_id": "1"}}


def state_of(annotation):
    return TypedDict("State", {"x": annotation, "other": str})


def writing(update):
    return update if callable(update) else lambda state: {"x": update}


def build(annotation, nodes, edges):
    builder = StateGraph(state_of(annotation))
    for name, update in nodes.items():
        builder.add_node(name, writing(update))
    for edge in edges:
        builder.add_edge(*edge)
    return builder


def line(annotation, *updates):
    nodes = {f"n{index}": update for index, update in enumerate(updates)}
    return build(annotation, nodes, pairwise([START, *nodes]))


def parallel(annotation, **nodes):
    return build(annotation, nodes, [(START, name) for name in nodes])


def result(builder, **given):
    return builder.compile().invoke(given)["x"]


def remembering(builder):
    return builder.compile(checkpointer=InMemorySaver())


def texts(messages):
    return [message.content for message in messages]


class TestDeclaring:
    @pytest.mark.parametrize("builtin", [max, min])
    def test_a_bare_builtin_is_refused(self, builtin):
        with pytest.raises(ValueError, match="no signature found"):
            StateGraph(state_of(Annotated[float, builtin]))

    @pytest.mark.parametrize("reducer", [lambda old: old, lambda old, new, extra=0: old, set.union])
    def test_a_reducer_takes_exactly_two_parameters(self, reducer):
        with pytest.raises(ValueError, match="signature"):
            StateGraph(state_of(Annotated[set, reducer]))

    @pytest.mark.parametrize(
        ("annotation", "expected"),
        [
            (APPENDING | None, [2]),
            (Annotated[list, operator.add, "a remark"], [2]),
            (Annotated[list, operator.add, Field()], [2]),
            (Annotated[list, "a remark", operator.add], [1, 2]),
            (NotRequired[APPENDING], [1, 2]),
        ],
    )
    def test_a_reducer_counts_only_as_the_last_item_of_the_outer_annotated(self, annotation, expected):
        assert result(line(annotation, [1], [2])) == expected

    @pytest.mark.parametrize(
        ("kind", "reducer", "updates", "from_empty", "from_unset"),
        [
            (float, lambda old, new: max(old, new), [-5, -3, -1], 0.0, -1),
            (int, lambda old, new: min(old, new), [5, 3], 0, 3),
            (bool, lambda old, new: old and new, [True, True], False, True),
            (str, lambda old, new: old, ["a", "b"], "", "a"),
            (list, lambda old, new: [*old, new], [[]], [[]], []),
            (list, lambda old, new: (old + new)[-2:], [[1, 2, 3]], [2, 3], [1, 2, 3]),
        ],
    )
    def test_a_key_starts_empty_unless_it_may_be_none(self, kind, reducer, updates, from_empty, from_unset):
        assert result(line(Annotated[kind, reducer], *updates)) == from_empty
        assert result(line(Annotated[kind | None, reducer], *updates)) == from_unset
        assert result(line(Annotated[Any, reducer], *updates)) == from_unset

    @pytest.mark.parametrize("annotation", [list, Annotated[list | None, operator.add]])
    def test_overwrite_is_stored_as_it_is_where_no_reducer_is_called(self, annotation):
        assert result(line(annotation, Overwrite([1]))) == Overwrite([1])

    def test_a_default_on_a_reducer_key_is_ignored(self):
        class Model(BaseModel):
            x: APPENDING = Field(default_factory=lambda: [0])

        @dataclass
        class Record:
            x: APPENDING = field(default_factory=lambda: [0])

        for schema in (Model, Record):
            assert result(StateGraph(schema).add_node("a", writing([1])).add_edge(START, "a")) == [1]

    @pytest.mark.parametrize("name", ["a:b", "a|b", START, END])
    def test_forbidden_node_names(self, name):
        with pytest.raises(ValueError, match="reserved"):
            build(list, {name: []}, [])

    @pytest.mark.parametrize("name", ["configurable", "checkpoint_id", "checkpoint_ns", "__interrupt__"])
    def test_reserved_keys(self, name):
        builder = StateGraph(TypedDict("State", {name: str})).add_node("a", writing(1))
        with pytest.raises(ValueError, match="reserved"):
            builder.add_edge(START, "a").compile()


class TestMerging:
    def test_keys_left_out_survive_and_unknown_keys_vanish(self):
        graph = line(int, lambda state: {"x": 1, "unknown": 2}).compile()
        assert graph.invoke({"other": "kept"}) == {"x": 1, "other": "kept"}

    def test_none_is_a_real_write(self):
        assert result(line(int, None), x=1) is None

    def test_two_equal_writes_conflict(self):
        with pytest.raises(InvalidUpdateError):
            result(parallel(int, a=1, b=1))

    def test_writes_merge_by_code_point_and_not_as_they_finish(self):
        n2_ran = threading.Event()

        def slow(state):
            assert n2_ran.wait(10)
            return {"x": ["n10"]}

        builder = parallel(APPENDING, n2=lambda state: n2_ran.set() or {"x": ["n2"]}, n10=slow, Z=["Z"])
        assert result(builder) == ["Z", "n10", "n2"]

    def test_send_tasks_merge_after_named_nodes_in_the_order_sent(self):
        builder = build(APPENDING, {"a": lambda payload: payload, "z": ["z"]}, [(START, "z")])
        builder.add_conditional_edges(START, lambda state: [Send("a", {"x": [n]}) for n in (2, 1)])
        assert result(builder) == ["z", 2, 1]

    def test_only_overwrite_resets(self):
        assert result(line(APPENDING, []), x=[1]) == [1]
        assert result(line(APPENDING, Overwrite([])), x=[1]) == []

    def test_overwrite_drops_the_other_writes_and_two_raise(self):
        assert result(parallel(APPENDING, a=[1], b=Overwrite([2]), c=[3])) == [2]
        with pytest.raises(InvalidUpdateError):
            result(parallel(APPENDING, a=Overwrite([]), b=Overwrite([])))

    def test_checking_only_against_old_lets_duplicates_through(self):
        leaky = Annotated[list, lambda old, new: old + [item for item in new if item not in old]]
        assert result(line(leaky, [1, 2, 2]), x=[1]) == [1, 2, 2]

    def test_the_whole_state_or_a_subgraph_doubles_an_appending_key(self):
        assert result(line(APPENDING, lambda state: state), x=[1]) == [1, 1]
        outer = StateGraph(state_of(APPENDING)).add_node("inner", line(APPENDING, [2]).compile())
        assert result(outer.add_edge(START, "inner"), x=[1]) == [1, 1, 2]

    def test_a_conditional_edge_calls_the_reducer_again(self):
        builder = line(Annotated[list, lambda old, new: old.extend(new) or old], [1])
        assert result(builder, x=[0]) == [0, 1]
        assert result(builder.add_conditional_edges("n0", lambda state: END), x=[0]) == [0, 1, 1]


class TestControlFlow:
    def uneven(self, *edges, defer=False):
        nodes = {name: [name] for name in ("short", "long", "longer", "never")}
        builder = build(APPENDING, nodes, [(START, "short"), (START, "long"), ("long", "longer")])
        builder.add_node("join", writing(["join"]), defer=defer)
        for source in edges:
            builder.add_edge(source, "join")
        return result(builder).count("join")

    def test_a_node_after_uneven_branches_runs_twice_unless_it_waits(self):
        assert self.uneven("short", "longer") == 2
        assert self.uneven(["short", "longer"]) == 1
        assert self.uneven("short", "longer", defer=True) == 1

    def test_a_list_edge_with_an_unreached_source_never_fires(self):
        assert self.uneven(["short", "never"]) == 0

    def test_an_unknown_route_warns_or_with_a_path_map_raises(self, caplog):
        assert result(line(int, 1).add_conditional_edges("n0", lambda state: "nowhere")) == 1
        assert "nowhere" in caplog.text
        with pytest.raises(KeyError):
            result(line(int, 1).add_conditional_edges("n0", lambda state: "nowhere", [END]))

    def test_the_default_recursion_limit(self):
        with pytest.raises(GraphRecursionError, match="limit of 10007 reached"):
            result(line(int, 1).add_edge("n0", "n0"))


class TestMessages:
    def test_only_add_messages_replaces_and_removes_by_id(self):
        edits = [AIMessage("new", id="1"), RemoveMessage(id="2")]
        held = [AIMessage("old", id="1"), AIMessage("gone", id="2")]
        assert texts(result(line(MESSAGES, edits), x=held)) == ["new"]
        assert texts(result(line(APPENDING, edits), x=held)) == ["old", "gone", "new", ""]

    def test_removing_an_absent_id_raises_and_removing_all_does_not(self):
        assert result(line(MESSAGES, [RemoveMessage(id=REMOVE_ALL_MESSAGES)]), x=["a"]) == []
        with pytest.raises(ValueError, match="doesn't exist"):
            result(line(MESSAGES, [RemoveMessage(id="absent")]), x=["a"])

    @pytest.mark.parametrize(
        ("id", "expected"), [("s", ["one", "rules", "two"]), (None, ["one", "rules", "two", "rules"])]
    )
    def test_a_system_message_from_a_node_lands_after_the_human(self, id, expected):
        graph = remembering(line(MESSAGES, lambda state: {"x": [SystemMessage("rules", id=id)]}))
        graph.invoke({"x": ["one"]}, THREAD)
        assert texts(graph.invoke({"x": ["two"]}, THREAD)["x"]) == expected

    def test_keeping_the_last_messages_removes_the_system_message(self):
        prune = line(MESSAGES, lambda state: {"x": [RemoveMessage(id=m.id) for m in state["x"][:-2]]})
        assert texts(result(prune, x=[SystemMessage("rules"), "a", "b"])) == ["a", "b"]

    def test_replaced_text_stays_in_earlier_checkpoints(self):
        graph = remembering(line(MESSAGES, [HumanMessage("***", id="1")]))
        graph.invoke({"x": [HumanMessage("secret", id="1")]}, THREAD)
        history = [texts(snapshot.values["x"]) for snapshot in graph.get_state_history(THREAD)]
        assert history == [["***"], ["secret"], []]


class TestThreads:
    def test_input_and_update_state_pass_through_the_reducer(self):
        graph = remembering(line(APPENDING, ["node"]))
        graph.invoke({"x": ["first"]}, THREAD)
        graph.update_state(THREAD, {"x": ["update"]})
        assert graph.invoke({"x": ["second"]}, THREAD)["x"] == ["first", "node", "update", "second", "node"]

    def test_a_checkpoint_turns_tuples_into_lists(self):
        graph = remembering(line(APPENDING, [(1, 2)]))
        graph.invoke({}, THREAD)
        assert graph.invoke({}, THREAD)["x"] == [[1, 2], (1, 2)]

    @pytest.mark.parametrize(
        ("durability", "later", "saved"), [("sync", [], [0]), ("sync", [[]], [0, 1]), ("exit", [], [0, 1])]
    )
    def test_an_edit_in_place_shows_but_may_not_be_saved(self, durability, later, saved):
        graph = remembering(line(APPENDING, lambda state: state["x"].append(1), *later))
        assert graph.invoke({"x": [0]}, THREAD, durability=durability)["x"] == [0, 1]
        assert graph.get_state(THREAD).values["x"] == saved

    @pytest.mark.parametrize(("annotation", "error"), [(int, InvalidUpdateError), (APPENDING, TypeError)])
    def test_get_state_raises_after_a_failed_merge(self, annotation, error):
        graph = remembering(parallel(annotation, a=1, b=2))
        with pytest.raises(error):
            graph.invoke({}, THREAD)
        with pytest.raises(error):
            graph.get_state(THREAD)

    def test_an_interrupted_result_shows_writes_that_are_merged_afresh_on_resuming(self):
        graph = remembering(
            parallel(APPENDING, ask=lambda state: {"x": [interrupt("?")]}, sibling=["sibling"])
        )
        assert graph.invoke({}, THREAD)["x"] == ["sibling"]
        assert graph.invoke(Command(resume="answer"), THREAD)["x"] == ["answer", "sibling"]
