from collections.abc import Iterator

from ..model import Hit, Rule
from ..scan import Scan


def find(scan: Scan) -> Iterator[Hit]:
    for refusal in scan.trace.refusals:
        name = refusal.reducer
        if "signature found" in refusal.message:
            variant, why = name, "it cannot read the signature of a built-in"
            advice = f"Wrap it in a function of `old` and `new` that calls `{name}`."
        elif "Invalid reducer signature" in refusal.message:
            variant, why = "", f"its parameters are `{refusal.message.partition('Got ')[2]}`"
            advice = "A reducer takes exactly two positional parameters. Put any others after a `*`."
        elif "different type" in refusal.message:
            variant, why = "", "another of the graph's schemas declares that key differently"
            advice = "Declare the reducer in the state class. Other schemas may repeat it or leave it out."
        else:
            variant, why = "", refusal.message.rstrip(".")
            advice = "Use a function of `old` and `new`."
        yield Hit(
            row=None,
            key=refusal.key,
            node=None,
            place=refusal.declaration.place,
            message=f"LangGraph refuses `{name}` as the reducer of `{refusal.key}`: {why}.",
            advice=advice,
            variant=variant,
        )


RULE = Rule(
    kind="bad-reducer",
    severity="error",
    description="LangGraph refuses the reducer, such as bare `max` or one with three parameters.",
    find=find,
    one_for_each="key",
)
