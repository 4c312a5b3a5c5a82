"""Starting a scenario, and a teacher's additions to it."""

from core.scenario import edits
from core.scenario.drawing import empty_scenario
from core.scenario.examples import examples
from core.scenario.files import loads, text_of

from ..visit import Actions, Visit
from .documents import Upload, replace_document

actions = Actions()


@actions
def example(visit: Visit, name: str) -> None:
    replace_document(visit, examples()[name].scenario)


@actions
def new(visit: Visit) -> None:
    replace_document(visit, empty_scenario())


@actions
def upload(visit: Visit, files: list[Upload]) -> None:
    replace_document(visit, loads(text_of(files[0].data, files[0].name)))


@actions
def caption(visit: Visit, address: str, text: str) -> None:
    path = ("captions", address)
    visit.document = (
        edits.put(visit.scenario, path, text) if text.strip() else edits.remove(visit.scenario, path)
    )


@actions
def ask_about(visit: Visit, key: str) -> None:
    question = visit.scenario.prediction.question if visit.scenario.prediction else ""
    visit.document = edits.put(
        visit.scenario, ("prediction",), {"key": key, "question": question} if key else None
    )
