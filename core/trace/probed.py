"""What a run with `Job.probes` adds to a trace. A plain run leaves all of it at the defaults."""

from typing import Literal

from pydantic import BaseModel, Field

from .failure import Place
from .refs import Ref


class Declaration(BaseModel):
    """A key as its state class declares it."""

    place: Place | None = None
    annotation: str = ""
    # A reducer that stands where LangGraph does not look.
    hidden_reducer: str | None = None
    # Set when that reducer is on a field of the key's own class.
    hidden_in_field: str | None = None
    default: Ref | None = None


class Refusal(BaseModel):
    """`StateGraph` raised over a key's reducer."""

    key: str
    reducer: str
    declaration: Declaration
    message: str


class Site(BaseModel):
    """Where a node's source spells out a write. With no key, it hands back the whole state.

    empty: `[]` or its like. fresh: a literal. carried: built on the key's own value. computed: anything else.
    """

    key: str | None
    place: Place
    form: Literal["empty", "fresh", "carried", "computed"]


class Change(BaseModel):
    """A key that changed in the state that a node or router was handed."""

    key: str
    before: Ref | None
    after: Ref
    # `state[key] = ...`, as against a change inside the value.
    assigned: bool
    place: Place | None = None


class Access(BaseModel):
    """What a task's node, or its routers, did with the state."""

    reads: list[str] = Field(default_factory=list)
    # It took the state as a whole, or could not be watched.
    whole: bool = False
    # None: not looked for, as in the late rounds of a long loop.
    changes: list[Change] | None = None

    def may_have_read(self, key: str) -> bool:
        return self.whole or key in self.reads


class Order(BaseModel):
    # Positions among the step's writes to the key.
    writes: list[int]
    # None: the merge raised.
    result: Ref | None


class Trials(BaseModel):
    """One key's merge in one step, tried again on copies."""

    # The same merge, each time from the same values.
    replays: list[Ref] = Field(default_factory=list)
    # What a replay left in the object that was passed as `old`.
    old_afterwards: Ref | None = None
    orders: list[Order] = Field(default_factory=list)
    # The first update merged into itself, in place of the empty start value.
    from_itself: Ref | None = None
    # The merge, had the key started at its default.
    from_default: Ref | None = None
    # What the reducer makes of a first update that was stored without it.
    through_reducer: Ref | None = None
