"""A scenario's Python source. It is both what runs and what is exported, so the two cannot differ."""

import pathlib
from functools import cache

from .. import limits
from .expressions import Context, may_mutate
from .listing import Generated, Listing, Problem
from .loops import loop_in
from .model import Path, Scenario, Turn
from .names import START
from .reducers import MISTAKES, REDUCERS
from .routes import targets_of
from .syntax import names_in, quoted
from .write_graph import write_graph

_CHECKPOINT_AT = '''def checkpoint_at(config, step):
    """The thread's newest checkpoint after that super-step."""
    for snapshot in graph.get_state_history(config):
        if snapshot.metadata["step"] == step:
            return snapshot.config
    raise ValueError(f"This thread has no step {step} to fork from.")'''


def generate(scenario: Scenario) -> Generated:
    listing = Listing()
    if uses_model(scenario):
        _write_model(listing, scenario)
    builder = write_graph(listing, scenario)
    compiled = f"{builder}.compile({'checkpointer=InMemorySaver()' if scenario.checkpointer else ''})"
    settings = [f"recursion_limit={limits.DRAWN_STEPS}"] if _can_loop(scenario) else []
    if scenario.replies or _has_side_effects(scenario):
        listing.line("# One task at a time, since parallel nodes would race for what they share.")
        settings.append("max_concurrency=1")
    listing.line(f"graph = {compiled}" + (f".with_config({', '.join(settings)})" if settings else ""))
    if any(turn.kind == "fork" for turn in scenario.turns):
        listing.define(_CHECKPOINT_AT)
    listing.block()
    for index in range(len(scenario.turns)):
        _write_turn(listing, scenario, index)
    return listing.finish()


def _mentions(scenario: Scenario, name: str) -> int:
    return sum(names_in(text).count(name) for text in scenario.expressions())


def uses_model(scenario: Scenario) -> bool:
    return bool(_mentions(scenario, "llm"))


def _has_side_effects(scenario: Scenario) -> bool:
    return any(map(may_mutate, scenario.expressions())) or any(
        any(node.in_place for node in graph.nodes)
        or any(REDUCERS[k.reducer].group == MISTAKES for k in graph.keys)
        for _, graph in scenario.graphs()
    )


def _can_loop(scenario: Scenario) -> bool:
    for _, graph in scenario.graphs():
        edges = list(graph.edges)
        for route in graph.routes:
            targets = targets_of(route.to)
            edges += [(route.source, target) for target in targets.names]
            if targets.open:  # it could lead anywhere, itself included
                edges.append((route.source, route.source))
        if loop_in(edges):
            return True
    return False


@cache
def _stand_in_class() -> str:
    # Read, not imported: the server never pays for importing LangChain.
    source = pathlib.Path(__file__).with_name("stand_in.py").read_text(encoding="utf-8")
    return source[source.index("class StandInModel") :].strip()


def _write_model(listing: Listing, scenario: Scenario) -> None:
    listing.define(_stand_in_class())
    listing.block()
    listing.line('# A real model goes here, such as init_chat_model("provider:model").')
    listing.line("llm = StandInModel(replies=[" if scenario.replies else "llm = StandInModel()")
    for index, text in enumerate(scenario.replies):
        path = ("replies", index)
        listing.line(f"    {listing.expression(text, Context('value'), path)},", path)
    if scenario.replies:
        listing.line("])")


def _write_turn(listing: Listing, scenario: Scenario, index: int) -> None:
    turn, path = scenario.turns[index], ("turns", index)
    if index:
        listing.line("")
    if turn.kind != "input" and not scenario.checkpointer:
        listing.problems.append(
            Problem(path, "This turn needs a thread's memory. Switch the checkpointer on.")
        )
    if turn.as_node not in ("", START) and not scenario.node(turn.as_node):
        listing.problems.append(Problem(path, f"There is no node named `{turn.as_node}`."))
    if scenario.checkpointer and (index == 0 or turn.thread != scenario.turns[index - 1].thread):
        listing.line(f'config = {{"configurable": {{"thread_id": {quoted(turn.thread)}}}}}', path)

    config = "config"
    if turn.kind == "fork":
        config = "checkpoint"
        listing.line(f"checkpoint = checkpoint_at(config, {turn.step})", path)
    context = Context("turn", tuple(key.name for key in scenario.keys))
    if any("state" in names_in(text) for text in (*turn.values.values(), turn.answer)):
        if scenario.checkpointer:
            listing.line(f"state = graph.get_state({config}).values", path)
        elif index == 0:
            listing.line("state = {}", path)

    options = f", {config}" if scenario.checkpointer else ""
    if scenario.checkpointer and _has_side_effects(scenario):
        options += ', durability="sync"'  # otherwise saving an in-place edit is a race
    as_node = f", as_node={quoted(turn.as_node)}" if turn.as_node else ""
    if turn.kind == "input":
        _call(listing, "state = graph.invoke(", turn, context, path, f"{options})")
    elif turn.kind == "update":
        _call(listing, "graph.update_state(config, ", turn, context, path, f"{as_node})")
        listing.line("state = graph.get_state(config).values", path)
    elif turn.kind == "fork":
        if turn.values:
            _call(listing, "checkpoint = graph.update_state(checkpoint, ", turn, context, path, f"{as_node})")
        listing.line(f"state = graph.invoke(None{options})", path)
    else:
        listing.line(
            f"state = graph.invoke({_resumption(listing, scenario, turn, context, path)}{options})", path
        )
    listing.line("print(state)")


def _resumption(listing: Listing, scenario: Scenario, turn: Turn, context: Context, path: Path) -> str:
    if not turn.answer:
        return "None"
    answer = listing.expression(turn.answer, context, (*path, "answer"))
    if _mentions(scenario, "interrupt") > 1 or _mentions(scenario, "Send") or answer in ("None", "{}"):
        # Several tasks may be waiting, and LangGraph then wants an answer for each.
        answer = f"{{waiting.id: {answer} for waiting in graph.get_state(config).interrupts}}"
    return f"Command(resume={answer})"


def _call(listing: Listing, before: str, turn: Turn, context: Context, path: Path, after: str) -> None:
    listing.dictionary(before, listing.entries(turn.values, context, (*path, "values")), after, path)
