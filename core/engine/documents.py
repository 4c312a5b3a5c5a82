"""The job that runs a document."""

from ..errors import Refused
from ..scenario.generate import generate
from ..scenario.listing import Problem
from ..scenario.model import Document, Scenario
from .job import Cell, Job


def job_for(document: Document) -> Job:
    if isinstance(document, Scenario):
        generated = generate(document)
        if generated.problems:
            raise Refused(_describe(generated.problems[0]))
        return Job.drawn(generated.source)
    main = document.files[0]
    return Job(kind="script", cells=(Cell(name=main.name, source=main.text),))


def _describe(problem: Problem) -> str:
    advice = f" Try: {problem.suggestion}" if problem.suggestion else ""
    return f"At `{'.'.join(map(str, problem.path))}`: {problem.message}{advice}"
