"""What to try for each kind of finding, the likeliest cure first."""

from collections.abc import Callable, Iterator

from ...scenario.model import Document
from ...scenario.names import START
from ...scenario.reducers import REDUCERS, KeyType
from ...trace.changes import count_items
from ...trace.text import named
from ..likeness import items
from ..scan import nearest_key
from . import rewrites
from .case import Case
from .editor import Editor

Proposals = Iterator[tuple[str, Document | None]]
# Reducers that keep what each writer gave, by the type of the value.
_COMBINING: dict[KeyType, tuple[str, ...]] = {
    "list": ("add", "unique"),
    "messages": ("messages",),
    "dict": ("merge", "deep_merge"),
    "set": ("union",),
    "int": ("add", "max"),
    "float": ("add", "max"),
    "bool": ("any", "all"),
    # Joining two answers end to end makes a third that nobody wrote.
    "str": ("last",),
}
_ORDERLESS: dict[KeyType, tuple[str, ...]] = {
    **_COMBINING,
    "list": ("sorted",),
    "dict": ("deep_merge",),
    "int": ("max", "add"),
    "float": ("max", "add"),
}


def _reducers(case: Case, edit: Editor, *names: str) -> Proposals:
    for name in names:
        yield f"Merge `{case.key}` with {REDUCERS[name].label}", edit.use_reducer(name)


def _combining(case: Case, edit: Editor) -> Proposals:
    yield from _reducers(case, edit, *_COMBINING.get(case.value_type, ()))


def _allowing_none(case: Case, edit: Editor) -> Proposals:
    if case.value_type == "list":
        yield from _reducers(case, edit, "append_safe")


def _in_turn(edit: Editor, nodes: list[str]) -> Proposals:
    nodes = list(dict.fromkeys(nodes))
    if len(nodes) > 1:
        yield f"Run {named(nodes)} one after another", edit.run_in_turn(nodes)


def _leave_out(case: Case, edit: Editor) -> Proposals:
    yield f"Leave `{case.key}` out of {named([case.node])}", edit.rewrite(rewrites.drop)


def _parallel_conflict(case: Case, edit: Editor) -> Proposals:
    if case.finding.variant == "overwrites":
        yield f"Have `{case.node}` write a plain update", edit.rewrite(rewrites.plain_update)
    else:
        if case.finding.variant == "unchanged":
            yield "Return only the keys that change", edit.return_changes_only()
            yield from _leave_out(case, edit)
        if case.finding.variant == "subgraph":  # nobody wrote the key, so there is nothing to combine
            yield "Give the subgraph an output schema", edit.narrow_output()
        else:
            yield from _combining(case, edit)
        yield from _reducers(case, edit, "last")
    yield from _in_turn(edit, [merge.task.node for merge in case.merges])


def _reducer_raised(case: Case, edit: Editor) -> Proposals:
    match case.finding.variant:
        case "bare-item":
            yield "Put the item in a list", edit.rewrite(rewrites.in_a_list)
            yield from _reducers(case, edit, "append_one")
        case "other-sequence":
            yield "Write a list", edit.rewrite(rewrites.as_list)
        case "not-a-set":
            yield "Write a set", edit.rewrite(rewrites.as_set)
        case "none":
            yield "Write nothing in place of None", edit.rewrite(rewrites.drop_none)
            yield from _allowing_none(case, edit)
        case "old-none":
            yield from _allowing_none(case, edit)
        case "absent-id" if case.node != START:
            yield "Remove only messages that are there", edit.rewrite(rewrites.remove_only_present)
        case _:
            yield from _combining(case, edit)
    if case.diagnosis.job.kind == "drawn" and case.finding.variant != "none":
        yield from _leave_out(case, edit)


def _bad_reducer(case: Case, edit: Editor) -> Proposals:
    if case.finding.variant in ("max", "min", "union"):
        yield from _reducers(case, edit, case.finding.variant)
    else:
        yield "Wrap the reducer in a function of two parameters", edit.wrap_reducer()


def _ignored_reducer(case: Case, edit: Editor) -> Proposals:
    yield "Put the reducer where LangGraph looks", edit.expose_reducer()


def _echoed_state(case: Case, edit: Editor) -> Proposals:
    if case.finding.variant == "subgraph":
        is_drawn = case.diagnosis.job.kind == "drawn"
        how = "start with an empty" if is_drawn else "overwrite"
        yield f"Have `{case.node}` {how} `{case.key}`", edit.stop_echo()
    else:
        yield "Return only what is new", edit.rewrite(rewrites.only_new)
        yield "Return only the keys that change", edit.stop_echo()
        yield "Replace the value with `Overwrite`", edit.rewrite(rewrites.overwrite)
    # Skipping repeats would also undo a filter or a sort, and only hide the warning.
    writes = [(items(m.held), items(m.write.update)) for m in case.merges if m.task.node == case.node]
    if all(update[: len(held)] == held for held, update in writes):
        skipping_repeats = {"list": ["unique"], "messages": ["messages"]}.get(case.value_type, [])
        yield from _reducers(case, edit, *skipping_repeats)


def _replayed_input(case: Case, edit: Editor) -> Proposals:
    if case.finding.variant != "edited":
        yield "Send only what is new", edit.rewrite(rewrites.newest_items)
    yield "Replace the history with `Overwrite`", edit.rewrite(rewrites.overwrite)


def _empty_does_not_clear(case: Case, edit: Editor) -> Proposals:
    yield f"Clear `{case.key}` with `Overwrite`", edit.rewrite(rewrites.overwrite_if_empty)


def _surprising_start(case: Case, edit: Editor) -> Proposals:
    if case.finding.variant == "default":
        yield "Pass the default in the input", edit.pass_default()
    elif case.finding.variant == "empty":
        yield f"Start `{case.key}` unset", edit.start_unset(True)
    else:
        yield f"Start `{case.key}` empty", edit.start_unset(False)
        yield "Write a plain update", edit.rewrite(rewrites.plain_update)


def _mutating_reducer(case: Case, edit: Editor) -> Proposals:
    mended = edit.copy_in_reducer()
    yield "Have the reducer work on a copy", mended
    if mended is None:
        yield from _combining(case, edit)


def _mutated_state(case: Case, edit: Editor) -> Proposals:
    yield "Return the change as an update", edit.return_the_edit()
    is_drawn = case.diagnosis.job.kind == "drawn"
    yield "Remove the change in place" if is_drawn else "Change a copy, and return it", edit.spare_the_state()


def _unknown_key(case: Case, edit: Editor) -> Proposals:
    if case.row and (close := nearest_key(case.key, case.row)) and close != case.key:
        yield f"Write `{close}` instead", edit.rename_write(close)
    yield f"Add `{case.key}` to the state", edit.add_key()
    yield from _leave_out(case, edit)


def _dropped_write(case: Case, edit: Editor) -> Proposals:
    yield from _in_turn(edit, [case.node, *(merge.task.node for merge in case.merges)])
    yield f"Have `{case.node}` write a plain update", edit.rewrite(rewrites.plain_update)


def _message_not_merged(case: Case, edit: Editor) -> Proposals:
    yield from _reducers(case, edit, "messages")


def _repeated_system_message(case: Case, edit: Editor) -> Proposals:
    if case.finding.variant == "sent":
        yield "Do not prepend the stored prompt", edit.rewrite_inside(rewrites.without_prepended_prompt)
        return
    if case.node == START:
        yield "Send the prompt in the first turn only", edit.rewrite(rewrites.without_prompt)
    yield "Give the prompt a fixed id", edit.rewrite_inside(rewrites.fixed_prompt_id)
    if case.node != START:
        yield "Add the prompt only when it is missing", edit.rewrite(rewrites.prompt_only_once)


def _lost_system_message(case: Case, edit: Editor) -> Proposals:
    yield "Leave system messages out of the pruning", edit.rewrite_inside(rewrites.spare_prompt)
    if case.finding.variant == "reducer" and case.row:
        count = count_items(case.row.step.state.get(case.key))
        prompts = '[m for m in old + new if m.type == "system"]'
        others = f'[m for m in old + new if m.type != "system"][-{count}:]'
        yield f"Keep the prompt and the last {count}", edit.use_reducer("custom", f"{prompts} + {others}")
    elif case.node != START:
        yield "Never remove the system message", edit.rewrite(rewrites.never_remove_prompt)


def _ran_twice(case: Case, edit: Editor) -> Proposals:
    yield f"Have `{case.node}` wait for all its edges", edit.wait_for_branches(defer=False)
    yield f"Defer `{case.node}` until the rest has run", edit.wait_for_branches(defer=True)


def _order_dependent(case: Case, edit: Editor) -> Proposals:
    yield from _reducers(case, edit, *_ORDERLESS.get(case.value_type, ()))
    yield from _in_turn(edit, [merge.task.node for merge in case.merges])


PROPOSALS: dict[str, Callable[[Case, Editor], Proposals]] = {
    "parallel-conflict": _parallel_conflict,
    "reducer-raised": _reducer_raised,
    "bad-reducer": _bad_reducer,
    "ignored-reducer": _ignored_reducer,
    "echoed-state": _echoed_state,
    "replayed-input": _replayed_input,
    "empty-does-not-clear": _empty_does_not_clear,
    "surprising-start": _surprising_start,
    "mutating-reducer": _mutating_reducer,
    "impure-reducer": _combining,
    "mutated-state": _mutated_state,
    "unknown-key": _unknown_key,
    "dropped-write": _dropped_write,
    "message-not-merged": _message_not_merged,
    "repeated-system-message": _repeated_system_message,
    "lost-system-message": _lost_system_message,
    "ran-twice": _ran_twice,
    "lost-update": _combining,
    "order-dependent": _order_dependent,
}
