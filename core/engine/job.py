"""What a worker is asked to do."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Cell(BaseModel):
    """A whole script, or one cell of a notebook. Errors and findings use its name."""

    model_config = ConfigDict(frozen=True)

    name: str
    source: str
    # The blocks of a Markdown file share its name and count its lines.
    first_line: int = 1


class Job(BaseModel):
    model_config = ConfigDict(frozen=True)

    # drawn: source that we generated from checked expressions. script: anything at all.
    kind: Literal["drawn", "script"]
    cells: tuple[Cell, ...]
    # Seeds `random`, so that a job run again takes the same path.
    seed: int = 0
    # Also make the costly checks that findings need.
    probes: bool = False
    # As in a notebook: a cell that raises is reported, and the later cells still run.
    keep_going: bool = False
    # The file that the cells come from, and the project's other files by name.
    main: str = "graph.py"
    files: dict[str, str] = Field(default_factory=dict)
    # Expressions: the input for a graph that is never called, and the stand-in model's replies.
    input: str = ""
    replies: tuple[str, ...] = ()

    @classmethod
    def drawn(cls, source: str) -> "Job":
        return cls(kind="drawn", cells=(Cell(name="graph.py", source=source),))
