from collections import Counter
from collections.abc import Iterator
from functools import cache

from ...trace.values import Value
from ..likeness import added, items, system_text
from ..model import Hit, Rule
from ..scan import Scan, node_shape

# Two prompts that open with this many equal characters are one template with a changing part.
_SAME_OPENING = 20


def _in_state(scan: Scan) -> Iterator[Hit]:
    prompt_in = cache(system_text)
    for merge in scan.merges:
        write = merge.write
        if write.result is None or write.result.kind != "list":
            continue
        # A subgraph's input only repeats what its parent holds.
        if merge.from_caller and merge.row.inside:
            continue
        for message in added(write.old, write.result):
            if (text := prompt_in(message)) is None:
                continue
            prompts = [found for item in items(write.result) if (found := prompt_in(item)) is not None]
            copies = prompts.count(text)
            versions = sum(other[:_SAME_OPENING] == text[:_SAME_OPENING] for other in prompts)
            if copies > 1 or versions > 1:
                count = f"{copies} copies" if copies > 1 else f"{versions} versions"
                yield merge.hit(
                    f"{merge.who} added {scan.show(message)} again, so `{merge.key}` holds {count} of it.",
                    "Add the prompt once, give it a fixed id, "
                    "or keep it out of the state and prepend it for the model.",
                    severity=None if copies > 1 else "note",
                )


def _most_repeated(messages: Value | None) -> tuple[str | None, int]:
    prompts = Counter(system_text(m) for m in items(messages) if m.data == "system")
    return prompts.most_common(1)[0] if prompts else (None, 0)


def _in_calls(scan: Scan) -> Iterator[Hit]:
    for row in scan.rows:
        for task in row.step.tasks:
            for call in task.model_calls:
                text, copies = _most_repeated(call.sent)
                if copies < 2:
                    continue
                holders = (k for k, v in row.step.before.items() if text in map(system_text, items(v)))
                key = next(holders, None)
                message = next(item for item in items(call.sent) if system_text(item) == text)
                yield Hit(
                    row=row,
                    key=key,
                    node=task.node,
                    place=node_shape(row.run.shape, task.node).place,
                    message=f"`{task.node}` sent the model {copies} copies of {scan.show(message)}.",
                    advice=f"`{key}` holds the prompt already. Store it or prepend it, not both."
                    if key
                    else "Prepend the prompt once.",
                    variant="sent",
                )
                break


def find(scan: Scan) -> Iterator[Hit]:
    yield from _in_state(scan)
    yield from _in_calls(scan)


RULE = Rule(
    kind="repeated-system-message",
    severity="warning",
    description="A system message piles up in the state, or in what the model is sent.",
    find=find,
    one_for_each="key",
    explains=("order-dependent",),
)
