"""What a worker reports about a pasted script, beside its graphs."""

from pydantic import BaseModel, Field


class ScriptFacts(BaseModel):
    # What was stood in for, a sentence each.
    stood_in: list[str] = Field(default_factory=list)
