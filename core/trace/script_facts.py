"""What a worker reports about a pasted script, beside its graphs."""

from pydantic import BaseModel, Field

from .failure import Failure


class ScriptFacts(BaseModel):
    # What was stood in for, a sentence each.
    stood_in: list[str] = Field(default_factory=list)
    # The cells of a notebook that raised. The later cells still ran.
    cell_errors: list[Failure] = Field(default_factory=list)
    # For code that builds a graph and never calls it: an expression to offer as its input.
    suggested_input: str = ""
