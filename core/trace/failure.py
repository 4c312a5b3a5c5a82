"""Where and why something went wrong."""

from pydantic import BaseModel, Field


class Place(BaseModel):
    """A line of the user's source. `file` names a file or a notebook cell."""

    file: str
    line: int


class Failure(BaseModel):
    type: str
    message: str
    place: Place | None = None
    nodes: list[str] = Field(default_factory=list)
    key: str | None = None
    # One of our limits ended the run, not an exception.
    limit: bool = False

    @property
    def never_ended(self) -> bool:
        """The run was cut off, by our limits or by LangGraph's own."""
        return self.limit or self.type == "GraphRecursionError"

    @property
    def headline(self) -> str:
        first_line = self.message.partition("\n")[0]
        return f"{self.type}: {first_line[:300]}"
