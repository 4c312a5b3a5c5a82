"""Bringing code in, and running it."""

from core.scenario import edits
from core.scenario.model import File, Project
from core.scripts import read_project, with_lines

from ..visit import Actions, Visit
from .documents import Upload, replace_document

actions = Actions()


@actions
def run(visit: Visit) -> None:
    visit.session.forget_if_finished()
    visit.wants.add("run")


@actions
def upload(visit: Visit, files: list[Upload]) -> None:
    replace_document(visit, read_project([(file.name, file.data) for file in files]))


@actions
def add_files(visit: Visit, files: list[Upload]) -> None:
    """One with a name that the project already has takes that file's place."""
    added = read_project([(file.name, file.data) for file in files]).files
    merged = {file.name: file for file in (*visit.project.files, *added)}
    visit.document = edits.put(visit.project, ("files",), list(merged.values()))
    visit.wants.add("opened")


@actions
def clear(visit: Visit) -> None:
    replace_document(visit, Project(files=(File(name="graph.py", text=""),)))


@actions
def open_file(visit: Visit, index: int) -> None:
    visit.options["file"] = str(index)


@actions
def run_this_file(visit: Visit, index: int) -> None:
    files = list(visit.project.files)
    visit.document = edits.put(visit.project, ("files",), [files.pop(index), *files])
    visit.options["file"] = ""
    run(visit)


@actions
def choose(visit: Visit, graph: str) -> None:
    visit.options["graph"] = graph


@actions
def add_lines(visit: Visit, lines: list[str]) -> None:
    visit.document = with_lines(visit.project, lines)
    run(visit)


@actions
def run_with_input(visit: Visit, suggested: str) -> None:
    visit.document = edits.put(visit.project, ("input",), visit.project.input or suggested)
    run(visit)
