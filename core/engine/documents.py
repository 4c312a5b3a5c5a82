"""The job that runs a document."""

import re
from pathlib import PurePosixPath

from ..errors import Refused
from ..scenario.expressions import Context, to_python
from ..scenario.generate import generate
from ..scenario.listing import Problem
from ..scenario.model import Document, Project, Scenario
from ..scenario.syntax import BadExpression
from ..scripts.blocks import runnable_program
from ..scripts.export import as_python, input_source, other_files
from ..scripts.projects import project_of
from .job import Cell, Job


def job_for(document: Document) -> Job:
    if isinstance(document, Scenario):
        generated = generate(document)
        if generated.problems:
            raise Refused(_describe(generated.problems[0]))
        return Job.drawn(generated.source)
    program = runnable_program(document)
    _check_paths(document)
    return Job(
        kind="script",
        cells=tuple(Cell(name=b.name, source=b.source, first_line=b.first_line) for b in program.blocks),
        keep_going=program.in_cells,
        main=document.files[0].name,
        files=other_files(document),
        input=input_source(document.input),
        replies=tuple(_reply(text, number) for number, text in enumerate(document.replies, 1)),
    )


def python_of(document: Document) -> str:
    """A script that runs alone."""
    return as_python(document) if isinstance(document, Project) else job_for(document).cells[0].source


def _check_paths(project: Project) -> None:
    """The files are written into the run's scratch folder under these names."""
    folders = {str(folder) for file in project.files for folder in PurePosixPath(file.name).parents}
    for file in project_of(project.files).files:
        if re.search(r"\\|^[A-Za-z]:|(^|/)\.{0,2}(/|$)", file.name) or file.name in folders:
            raise Refused(f"`{file.name}` cannot be the name of a file in a project.")


def _reply(text: str, number: int) -> str:
    try:
        return to_python(text, Context("value"))
    except BadExpression as error:
        advice = f" Try: {error.suggestion}" if error.suggestion else ""
        raise Refused(f"In reply {number}: {error}{advice}") from None


def _describe(problem: Problem) -> str:
    advice = f" Try: {problem.suggestion}" if problem.suggestion else ""
    return f"At `{'.'.join(map(str, problem.path))}`: {problem.message}{advice}"
