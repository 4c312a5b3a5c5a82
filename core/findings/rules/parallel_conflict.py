from collections.abc import Iterator

from ...trace.text import listed, named, plural
from ..likeness import alike
from ..model import Hit, Rule
from ..scan import Merge, Scan, only_passed_through


def rivals(group: list[Merge]) -> list[Merge]:
    """The writes that a key could not take together, given that its merge failed."""
    error = group[0].row.run.error
    if error is None or error.type != "InvalidUpdateError" or any(m.write.how == "raised" for m in group):
        return []
    if group[0].shape.reducer:
        group = [
            m for m in group if m.write.update.kind == "overwrite" or m.write.update.field("__overwrite__")
        ]
    return group if len(group) > 1 else []


def find(scan: Scan) -> Iterator[Hit]:
    for group in filter(None, map(rivals, scan.failed_merges())):
        first = group[0]
        nodes = list(dict.fromkeys(merge.task.node for merge in group))
        writers = named(nodes)
        if len(nodes) == 1:
            tasks = len({merge.write.task for merge in group})
            writers = f"{plural(tasks, 'task')} of {writers}" if tasks > 1 else writers
        values = listed((scan.show(merge.write.update) for merge in group), most=3)
        happened = f"{writers} wrote `{first.key}` in step {first.row.step.number}: {values}."
        unchanged = [merge for merge in group if alike(merge.write.update, merge.held)]
        passed_on = [merge for merge in group if only_passed_through(merge.task, merge.key)]
        if first.shape.reducer:
            advice = "Let one node reset the key, and have the others write plain updates."
            yield group[-1].hit(
                f"{happened} A step allows one `Overwrite` for a key.", advice, variant="overwrites"
            )
        elif len(passed_on) >= len(group) - 1:
            advice = (
                f"{passed_on[-1].who} is a subgraph, so it returns every key that it shares, even one "
                f"that it only reads. Give it an `output_schema` without `{first.key}`."
            )
            yield passed_on[-1].hit(
                f"{happened} It has no reducer to combine them.", advice, variant="subgraph"
            )
        elif len(unchanged) >= len(group) - 1:
            advice = (
                f"{unchanged[-1].who} only hands back what `{first.key}` held. "
                "Return just the keys that change."
            )
            yield unchanged[-1].hit(
                f"{happened} It has no reducer to combine them.", advice, variant="unchanged"
            )
        else:
            advice = f"Give `{first.key}` a reducer, or have each writer use its own key."
            yield group[-1].hit(f"{happened} It has no reducer to combine them.", advice)


RULE = Rule(
    kind="parallel-conflict",
    severity="error",
    description="One step wrote twice to a key with no reducer, or wrote two `Overwrite`s to a key.",
    find=find,
    one_for_each="key",
)
