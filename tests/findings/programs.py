"""Small programs with one fault each, and healthy ones that look like them."""

from textwrap import dedent

from core.scenario.model import File, Project

PRELUDE = """\
import asyncio, copy, itertools, operator, random, time, uuid
from dataclasses import dataclass, field
from typing import Annotated, Any, Optional, TypedDict

from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, SystemMessage, trim_messages
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph, add_messages
from langgraph.types import Command, Overwrite, Send, interrupt
from pydantic import BaseModel, Field

thread = {"configurable": {"thread_id": "1"}}
llm = FakeListChatModel(responses=["first", "second", "third"])
chat = [SystemMessage("Be kind."), HumanMessage("a"), AIMessage("b"), HumanMessage("c")]

def line(state, *nodes):
    return StateGraph(state).add_sequence(nodes).add_edge(START, nodes[0].__name__)

def loop(state, node, goes_on):
    name = node.__name__
    return line(state, node).add_conditional_edges(name, lambda s: name if goes_on(s) else END)

def fan(state, *nodes):
    builder = StateGraph(state)
    for node in nodes:
        builder.add_node(node).add_edge(START, node.__name__)
    return builder

class Log(TypedDict):
    log: Annotated[list, operator.add]
    count: Annotated[int, operator.add]
    items: list
    stage: str
"""


def project(body):
    return Project(files=(File(name="graph.py", text=PRELUDE + dedent(body)),))


# The kind, then a program whose guilty line ends in `# here`. A fix is expected unless it says `# no fix`.
FAULTY = {
    "Send tasks on a plain key": (
        "parallel-conflict",
        """
        def work(task):
            return {"items": [task]}  # here
        builder = StateGraph(Log).add_node(work)
        builder.add_conditional_edges(START, lambda s: [Send("work", n) for n in range(3)])
        builder.compile().invoke({})
    """,
    ),
    "branches that hand back the whole state": (
        "parallel-conflict",
        """
        class State(TypedDict):
            topic: str
            poem: str
            joke: str
        def joke(state):
            return {**state, "joke": "ha"}
        def poem(state):
            state["poem"] = "la"
            return state  # here
        fan(State, joke, poem).compile().invoke({"topic": "cats"})
    """,
    ),
    "None, met first by a router's merge": (
        "reducer-raised",
        """
        def skip(state):
            return {"log": None, "stage": "done"}  # here
        line(Log, skip).add_conditional_edges("skip", lambda s: END).compile().invoke({})
    """,
    ),
    "a bare item inside a subgraph": (
        "reducer-raised",
        """
        async def inner(state):
            return {"log": {"id": 1}}  # here
        outer = StateGraph(Log).add_node("sub", line(Log, inner).compile()).add_edge(START, "sub")
        asyncio.run(outer.compile().ainvoke({"stage": "new"}))
    """,
    ),
    "a third parameter": (
        "bad-reducer",
        """
        def last(old, new, n=2):
            return (old + new)[-n:]
        class State(BaseModel):
            log: Annotated[list, last] = []  # here
        def a(state): return {"log": [1]}
        line(State, a).compile().invoke({})
    """,
    ),
    "a description after the reducer, and so a conflict": (
        "ignored-reducer",
        """
        class State(TypedDict):
            log: Annotated[list, operator.add, "what happened"]  # here
        def a(state): return {"log": [1]}
        def b(state): return {"log": [2]}
        fan(State, a, b).compile().invoke({})
    """,
    ),
    "a counter that adds itself": (
        "echoed-state",
        """
        def tick(state):
            return {"count": state["count"] + 1}  # here
        loop(Log, tick, lambda s: s["count"] < 99).compile().invoke({})
    """,
    ),
    "a Pydantic state handed back": (
        "echoed-state",
        """
        class State(BaseModel):
            log: Annotated[list[str], operator.add] = []
            count: Annotated[int, operator.add] = 0
            stage: str = ""
        async def ship(state):
            state.stage = "sent"
            return state  # here
        asyncio.run(line(State, ship).compile().ainvoke({"log": ["a"], "count": 2}))
    """,
    ),
    "a copy of the model handed back": (
        "echoed-state",
        """
        class State(BaseModel):
            count: Annotated[int, operator.add] = 0
            stage: str = ""
        def ship(state):
            return state.model_copy(update={"stage": "sent"})  # here
        line(State, ship).compile().invoke({"count": 2})
    """,
    ),
    "a payload handed back": (
        "echoed-state",
        """
        def work(task):
            return {"log": task["log"] + [task["n"]]}  # here
        builder = StateGraph(Log).add_node(work)
        builder.add_conditional_edges(START, lambda s: [Send("work", {**s, "n": n}) for n in range(2)])
        builder.compile().invoke({"log": ["go"]})
    """,
    ),
    "a subgraph's count": (
        "echoed-state",
        """
        class State(TypedDict):
            count: Annotated[int, operator.add]  # here
        def inner(state): return {"count": 1}
        builder = StateGraph(State).add_edge(START, "sub")
        builder.add_node("sub", line(State, inner).compile())
        builder.compile().invoke({"count": 5})
    """,
    ),
    "a filter in a helper": (
        "echoed-state",
        """
        def odd(numbers): return [n for n in numbers if n % 2]
        def sift(state):
            return {"log": odd(state["log"])}  # here
        line(Log, sift).compile().invoke({"log": [1, 2, 3]})
    """,
    ),
    "a filter that keeps one item": (
        "echoed-state",
        """
        def sift(state):
            return {"log": [n for n in state["log"] if n > 2]}  # here
        line(Log, sift).compile().invoke({"log": [1, 2, 3]})
    """,
    ),
    "a loop that keeps one item": (
        "echoed-state",
        """
        def sift(state):
            kept = []
            for place, number in enumerate(state["log"]):
                if place == 1:
                    kept.append(number)
            return {"log": kept}  # here
        line(Log, sift).compile().invoke({"log": [1, 2, 3]})
    """,
    ),
    "the built-in filter": (
        "echoed-state",
        """
        def sift(state):
            return {"log": list(filter(None, state["log"]))}  # here
        line(Log, sift).compile().invoke({"log": [0, 2]})
    """,
    ),
    "a handoff to the parent": (
        "echoed-state",
        """
        def leave(state):
            return Command(graph=Command.PARENT, update={"log": [*state["log"], "bye"]})  # here
        builder = StateGraph(Log).add_node("sub", line(Log, leave).compile()).add_edge(START, "sub")
        builder.compile().invoke({"log": ["hi"]})
    """,
    ),
    "update_state with one item changed": (
        "replayed-input",
        """
        def a(state): return {"log": ["wash", "dry", "fold"]}
        graph = line(Log, a).compile(InMemorySaver())
        graph.invoke({}, thread)
        graph.update_state(thread, {"log": ["wash", "iron", "fold"]})  # here
    """,
    ),
    "the last result sent back": (
        "replayed-input",
        """
        def a(state): return {"log": ["a"]}
        graph = line(Log, a).compile(InMemorySaver())
        result = graph.invoke({"log": ["one"]}, thread)
        graph.invoke({"log": result["log"] + ["two"]}, thread)  # here
    """,
    ),
    "a node that uses up the list and can only write []": (
        "empty-does-not-clear",
        """
        def send(state):
            return {"log": [], "count": len(state["log"])}  # here
        line(Log, send).compile().invoke({"log": [1]})
    """,
    ),
    "min from zero": (
        "surprising-start",
        """
        class State(TypedDict):
            price: Annotated[int, lambda old, new: min(old, new)]  # here
        def a(state): return {"price": 9}
        def b(state): return {"price": 4}
        fan(State, a, b).compile().invoke({})
    """,
    ),
    "a dataclass default": (
        "surprising-start",
        """
        @dataclass
        class State:
            log: Annotated[list, operator.add] = field(default_factory=lambda: ["boot"])  # here
        def a(state): return {"log": ["a"]}
        line(State, a).compile().invoke({})
    """,
    ),
    "a first write past keep-last-2": (
        "surprising-start",
        """
        class State(TypedDict):
            log: Annotated[list | None, lambda old, new: (old + new)[-2:]]  # here
        def a(state): return {"log": [1, 2, 3]}
        line(State, a).compile().invoke({})
    """,
    ),
    "a shallow copy with a list extended": (
        "mutating-reducer",
        """
        def group(old, new):  # here
            merged = dict(old)
            for name, more in new.items():
                merged.setdefault(name, []).extend(more)
            return merged
        class State(TypedDict):
            groups: Annotated[dict, group]
        def a(state): return {"groups": {"x": [2]}}
        line(State, a).add_conditional_edges("a", lambda s: END).compile().invoke({"groups": {"x": [1]}})
    """,
    ),
    "a reducer that remembers": (
        "impure-reducer",
        """
        seen = set()
        def unseen(old, new):  # here
            fresh = [item for item in new if item not in seen]
            seen.update(new)
            return old + fresh
        class State(TypedDict):
            log: Annotated[list, unseen]
        def a(state): return {"log": ["a"]}
        line(State, a).compile().invoke({})
    """,
    ),
    "a reducer whose memory a router uses up": (
        "impure-reducer",
        """
        given = set()
        def once(old, new):  # here
            result = old if new in given else old + new
            given.add(new)
            return result
        class State(TypedDict):
            total: Annotated[int, once]
        def a(state): return {"total": 5}
        line(State, a).add_conditional_edges("a", lambda s: END).compile().invoke({})
    """,
    ),
    "an edit after a resume, beside a task that had finished": (
        "mutated-state",
        """
        def early(state): return {"count": 1}
        def push(items): items.append(interrupt("?"))
        def late(state):  # here
            push(state["items"])  # no fix
        graph = fan(Log, early, late).compile(InMemorySaver())
        graph.invoke({"items": []}, thread)
        graph.invoke(Command(resume=1), thread)
    """,
    ),
    "an item popped inside the update": (
        "mutated-state",
        """
        def take(state):
            return {"stage": state["items"].pop()}  # here
        line(Log, take).compile().invoke({"items": ["a", "b"]})
    """,
    ),
    "a list for a set": (
        "reducer-raised",
        """
        class State(TypedDict):
            tags: Annotated[set, operator.or_]
        def a(state):
            return {"tags": ["b"]}  # here
        line(State, a).compile().invoke({"tags": {"a"}})
    """,
    ),
    "one Send task of several that overwrites": (
        "dropped-write",
        """
        def work(n):
            return {"log": [n] if n else Overwrite([n])}  # here
        builder = StateGraph(Log).add_node(work)
        builder.add_conditional_edges(START, lambda s: [Send("work", n) for n in range(2)])
        builder.compile().invoke({})
    """,
    ),
    "an append beside a slow reader": (
        "mutated-state",
        """
        def idle(state):
            time.sleep(0.02)
            return {"count": len(state["items"])}
        def push(state):
            state["items"].append(1)  # here
        fan(Log, idle, push).compile().invoke({"items": []})
    """,
    ),
    "an assignment that is never returned": (
        "mutated-state",
        """
        class State(BaseModel):
            tries: int = 0
        def retry(state):
            state.tries += 1  # here
            return {}
        line(State, retry).compile().invoke({})
    """,
    ),
    "a router that counts": (
        "mutated-state",
        """
        def a(state): return {}
        def route(state):  # no fix
            state["stage"] = "routed"  # here
            return END
        line(Log, a).add_conditional_edges("a", route).compile().invoke({"stage": "new"})
    """,
    ),
    "a misspelling in a Command": (
        "unknown-key",
        """
        def a(state):
            return Command(update={"stages": "done"})  # here
        line(Log, a).compile().invoke({})
    """,
    ),
    "a misspelling in update_state": (
        "unknown-key",
        """
        def a(state): return {}
        graph = line(Log, a).compile(InMemorySaver())
        graph.invoke({}, thread)
        graph.update_state(thread, {"stgae": "x"})  # here
    """,
    ),
    "an Overwrite merged last": (
        "dropped-write",
        """
        def add(state): return {"log": ["new"]}
        def swap(state):
            return {"log": Overwrite(["other"])}  # here
        fan(Log, add, swap).compile().invoke({})
    """,
    ),
    "an edit by id under operator.add": (
        "message-not-merged",
        """
        def edit(state):
            return {"log": [AIMessage("better", id="1")]}  # here
        line(Log, edit).compile().invoke({"log": [AIMessage("draft", id="1")]})
    """,
    ),
    "a prompt both stored and prepended": (
        "repeated-system-message",
        """
        def reply(state):  # here
            return {"messages": [llm.invoke([SystemMessage("Be kind.")] + state["messages"])]}
        line(MessagesState, reply).compile().invoke({"messages": chat})
    """,
    ),
    "a window reducer": (
        "lost-system-message",
        """
        def window(old, new):  # here
            return (old + new)[-4:]
        class State(TypedDict):
            messages: Annotated[list, window]
        def reply(state): return {"messages": [AIMessage("d")]}
        line(State, reply).compile().invoke({"messages": chat})
    """,
    ),
    "a trim that leaves out the prompt": (
        "lost-system-message",
        """
        def reply(state):
            sent = trim_messages(state["messages"], max_tokens=2, token_counter=len)
            return {"messages": [llm.invoke(sent)]}  # here
        line(MessagesState, reply).compile().invoke({"messages": chat})
    """,
    ),
    "an uneven join with a node after it": (
        "ran-twice",
        """
        def step(state): return {"count": 1}
        def join(state):  # here
            return {"items": [state["count"]]}
        builder = StateGraph(Log).add_node(join)
        for name in ("short", "long", "longer", "after"):
            builder.add_node(name, step)
        builder.add_edge(START, "short").add_edge(START, "long").add_edge("long", "longer")
        builder.add_edge("short", "join")
        builder.add_edge("longer", "join")
        builder.add_edge("join", "after").compile().invoke({})
    """,
    ),
    "a loop that keeps only its last page": (
        "lost-update",
        """
        def fetch(state):
            return {"items": [f"page {state['count']}"], "count": 1}  # here
        loop(Log, fetch, lambda s: s["count"] < 30).compile().invoke({})
    """,
    ),
    "the last name wins": (
        "order-dependent",
        """
        class State(TypedDict):
            score: Annotated[int, lambda old, new: new]  # here
        def a(state): return {"score": 9}
        def b(state): return {"score": 4}
        fan(State, a, b).compile().invoke({})
    """,
    ),
}

HEALTHY = {
    "a loop over the list that adds something made from an item": """
        def double(state):
            made = []
            for number in state["log"][:1]:
                number = number * 2
                made.append(number)
            return {"log": made}
        line(Log, double).compile().invoke({"log": [1, 2]})
    """,
    "a retry that replaces its own dict": """
        class State(TypedDict):
            reply: dict
            tries: int
        def ask(state):
            return {"reply": {"body": 1} if state["tries"] else {"busy": 1}, "tries": state["tries"] + 1}
        loop(State, ask, lambda s: s["tries"] < 2).compile().invoke({"tries": 0})
    """,
    "a poll that replaces its own list until it is done": """
        def poll(state):
            stage = "done" if state["count"] == 2 else "waiting"
            return {"items": [f"{stage} {state['count']}"], "stage": stage, "count": 1}
        loop(Log, poll, lambda s: s["stage"] != "done").compile().invoke({})
    """,
    "a second search that finds some of the same": """
        def search(query): return [1, 2, 3][:query]
        def wide(state): return {"log": search(3)}
        def narrow(state): return {"log": search(2)}
        line(Log, wide, narrow).compile().invoke({})
    """,
    "a loop that reads the list and finds nothing new in its last round": """
        def search(query): return [1, 2, 3][:query]
        def look(state): return {"log": search(3 - state["count"]), "stage": str(state["log"]), "count": 1}
        loop(Log, look, lambda s: s["count"] < 2).compile().invoke({})
    """,
    "update_state that adds one step again": """
        def a(state): return {"log": ["wash", "dry"]}
        graph = line(Log, a).compile(InMemorySaver())
        graph.invoke({}, thread)
        graph.update_state(thread, {"log": ["dry", "fold"]})
    """,
    "a loop that reads the list and appends an equal item": """
        def status(): return ["waiting"]
        def poll(state): return {"log": status(), "stage": str(len(state["log"])), "count": 1}
        loop(Log, poll, lambda s: s["count"] < 2).compile().invoke({})
    """,
    "a count that is read and happens to be added again": """
        def a(state): return {"count": len(state["items"]), "stage": str(state["count"])}
        line(Log, a).compile().invoke({"count": 2, "items": [1, 2]})
    """,
    "the same answer twice on a thread": """
        def reply(state): return {"messages": [AIMessage("ok")]}
        graph = line(MessagesState, reply).compile(InMemorySaver())
        for text in ("yes", "yes", "yes"):
            graph.invoke({"messages": [text]}, thread)
    """,
    "the history sent back with its ids": """
        def reply(state): return {"messages": [AIMessage("ok")]}
        graph = line(MessagesState, reply).compile(InMemorySaver())
        result = graph.invoke({"messages": chat}, thread)
        graph.invoke({"messages": result["messages"] + ["more"]}, thread)
    """,
    "nothing new to add": """
        def visit(state):
            if "a" in state["log"]:
                return {"log": []}
            return {"log": ["a"]}
        line(Log, visit).compile().invoke({"log": ["a"]})
    """,
    "a clamp, and a max that starts unset": """
        class State(TypedDict):
            health: Annotated[int, lambda old, new: max(0, old + new)]
            best: Annotated[float | None, lambda old, new: max(old, new)]
            common: Annotated[set | None, operator.and_]
        def a(state): return {"health": -5, "best": -2.0, "common": {1, 2}}
        line(State, a).compile().invoke({})
    """,
    "a default that the input replaces": """
        class State(BaseModel):
            budget: Annotated[int, operator.add] = 100
        def spend(state): return {"budget": -50}
        graph = line(State, spend).compile(InMemorySaver())
        graph.invoke({"budget": 50}, thread)
        graph.invoke({}, thread)
    """,
    "a default that the first write would replace anyway": """
        class State(BaseModel):
            stage: Annotated[str, lambda old, new: new] = "new"
        def a(state): return {"stage": "done"}
        line(State, a).compile().invoke({})
    """,
    "an update in place that is harmless twice": """
        def merge(old, new):
            old.update(new)
            return old
        class State(TypedDict):
            seen: Annotated[dict, merge]
        def a(state): return {"seen": {"a": len(state["seen"])}}
        line(State, a).add_conditional_edges("a", lambda s: END).compile().invoke({"seen": {"z": 0}})
    """,
    "a sentinel, and generated message ids": """
        CLEAR = ["clear"]
        def merge(old, new):
            print("merging")
            return [] if new is CLEAR else add_messages(old, new)
        class State(TypedDict):
            messages: Annotated[list, merge]
        def a(state): return {"messages": [("ai", "hi")]}
        def b(state): return {"messages": CLEAR}
        line(State, a, b).compile().invoke({"messages": ["hello"]})
    """,
    "a key assigned and returned, and a copy changed": """
        class State(TypedDict):
            items: list
            stage: str
        def a(state):
            items = list(state["items"])
            items.append(1)
            state["items"], state["stage"] = items, "done"
            return state
        line(State, a).compile().invoke({"items": [0]})
    """,
    "a subgraph's own keys, and a key for the router": """
        class Inner(TypedDict):
            stage: str
            scratch: str
        def work(state): return {"scratch": "x", "stage": "done"}
        inner = line(Inner, work).compile()
        def wrap(state): return inner.invoke(state)
        def pick(state): return {"next": END}
        line(Log, wrap, pick).add_conditional_edges("pick", lambda s: s["next"]).compile().invoke({})
    """,
    "a summary that starts over": """
        def summarise(state):
            old = [RemoveMessage(id=m.id) for m in state["messages"][:-1]]
            return {"messages": [*old, SystemMessage("Be kind. So far: a, b.")]}
        line(MessagesState, summarise).compile().invoke({"messages": chat})
    """,
    "a loop with even branches": """
        def step(state): return {"count": 1}
        builder = StateGraph(Log)
        for name in ("split", "left", "right", "join"):
            builder.add_node(name, step)
        builder.add_edge(START, "split")
        for side in ("left", "right"):
            builder.add_edge("split", side).add_edge(side, "join")
        builder.add_conditional_edges("join", lambda s: "left" if s["count"] < 9 else END)
        builder.compile().invoke({})
    """,
    "a list that only a router reads": """
        def plan(state): return {"items": [state["count"]], "count": 1}
        loop(Log, plan, lambda s: s["items"] != [2]).compile().invoke({})
    """,
    "a list read through a Pydantic method": """
        class State(BaseModel):
            items: list = []
            def size(self): return len(self.items)
        def a(state): return {"items": ["a"]}
        def b(state): return {"items": [state.size()]}
        line(State, a, b).compile().invoke({})
    """,
    "floats summed in parallel": """
        class State(TypedDict):
            total: Annotated[float, operator.add]
        def a(state): return {"total": 0.1}
        def b(state): return {"total": 0.2}
        def c(state): return {"total": 0.3}
        fan(State, a, b, c).compile().invoke({})
    """,
}
