"""What a worker is asked to do."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Cell(BaseModel):
    """A whole script, or one cell of a notebook. Errors and findings use its name."""

    model_config = ConfigDict(frozen=True)

    name: str
    source: str


class Job(BaseModel):
    model_config = ConfigDict(frozen=True)

    # drawn: source that we generated from checked expressions. script: anything at all.
    kind: Literal["drawn", "script"]
    cells: tuple[Cell, ...]
    # Seeds `random`, so that a job run again takes the same path.
    seed: int = 0
    # Also make the costly checks that findings need.
    probes: bool = False

    @classmethod
    def drawn(cls, source: str) -> "Job":
        return cls(kind="drawn", cells=(Cell(name="graph.py", source=source),))
