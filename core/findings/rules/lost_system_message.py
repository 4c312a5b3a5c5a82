from collections.abc import Iterator
from functools import cache

from ...trace.values import Value
from ..likeness import items, role_and_text, system_text
from ..model import Hit, Rule
from ..scan import Merge, Scan


def _is_made_up_for(scan: Scan, merge: Merge) -> bool:
    """Whether the run puts a prompt back, in the state or in each later call to the model."""
    steps = merge.row.run.steps
    later = [step for step in steps if step.number > merge.row.step.number]
    if calls := [call for step in later for task in step.tasks for call in task.model_calls]:
        return all(any(item.data == "system" for item in items(call.sent)) for call in calls)
    return any(system_text(item) for item in items(steps[-1].state.get(merge.key)))


def _from_state(scan: Scan, merge: Merge, prompt: Value, after: list[Value]) -> Hit | None:
    before = items(merge.held)
    stayed = set(map(role_and_text, before)) & set(map(role_and_text, after)) - {None}
    removals = [item for item in items(merge.write.update) if item.data == "remove"]
    singled_out = len(removals) == 1 and removals[0].message_id == prompt.message_id
    on_purpose = singled_out and (before[0] != prompt or all(site.form == "fresh" for site in merge.sites))
    if not stayed or on_purpose or _is_made_up_for(scan, merge):
        return None
    by_reducer = merge.write.how == "reduced" and not removals
    return merge.hit(
        f"{merge.reducer if by_reducer else merge.who} removed {scan.show(prompt)} from `{merge.key}`, "
        f"and the conversation goes on without it: {scan.show(merge.row.step.state.get(merge.key))}.",
        "Leave system messages out of the pruning.",
        variant="reducer" if by_reducer else "",
        place=merge.reducer_place if by_reducer else None,
    )


def _from_call(scan: Scan, merge: Merge, prompt: Value) -> Hit | None:
    """The model's reply joins a conversation of which it was sent only the end."""
    for call in merge.task.model_calls:
        sent, held = items(call.sent), items(merge.held)
        if sent and len(sent) < len(held) - 1 and all(item.data != "system" for item in sent):
            is_tail = list(map(role_and_text, sent)) == list(map(role_and_text, held[-len(sent) :]))
            if is_tail and role_and_text(call.reply) in map(role_and_text, items(merge.write.update)):
                return merge.hit(
                    f"{merge.who} sent the model the last {len(sent)} of {len(held)} messages in "
                    f"`{merge.key}`, "
                    f"without {scan.show(prompt)}.",
                    "Keep the system message when trimming, as `trim_messages(..., "
                    "include_system=True)` does.",
                    variant="sent",
                )
    return None


def find(scan: Scan) -> Iterator[Hit]:
    prompt_in = cache(system_text)
    found = set()
    for group in scan.groups:
        first = group[0]
        held, now = first.held, first.row.step.state.get(first.key)
        if held is None or now is None or held.kind != "list" or first.key in found:
            continue
        # The prompt opens the conversation, or follows its first message when a node added it.
        prompt = next((item for item in held.slice(0, 2) if prompt_in(item) is not None), None)
        if prompt is None:
            continue
        if now.extends(held) or any(prompt_in(item) is not None for item in items(now)):
            hits = [_from_call(scan, merge, prompt) for merge in group]
        else:
            culprits = (m for m in group if all(prompt_in(item) is None for item in items(m.write.result)))
            hits = [_from_state(scan, next(culprits, first), prompt, items(now))]
        for hit in filter(None, hits):
            found.add(first.key)
            yield hit


RULE = Rule(
    kind="lost-system-message",
    severity="warning",
    description="Pruning removed the system message while the conversation stayed.",
    find=find,
    one_for_each="key",
)
