"""A learner's answers and edits, as their browser keeps them. Nothing in it is trusted."""

from contextlib import suppress
from typing import Annotated, Self

from pydantic import BaseModel, Field, OnErrorOmit, ValidationError

from .. import limits
from ..errors import Refused
from ..scenario import links
from ..scenario.model import Scenario
from .course import Lesson, lessons


class Record(BaseModel):
    answer: Annotated[str, Field(max_length=limits.ANSWER)] = ""
    # The exercise as edited, packed as in a link.
    draft: str = ""
    solved: bool = False


class Progress(BaseModel):
    # Where the learner last went.
    lesson: str = ""
    part: str = ""
    # One damaged record must not cost the others.
    records: dict[str, OnErrorOmit[Record]] = Field(default_factory=dict)

    @classmethod
    def read(cls, saved: str) -> Self:
        try:
            return cls.model_validate_json(saved)
        except ValidationError:
            return cls()

    def write(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def of(self, lesson: Lesson) -> Record:
        return self.records.setdefault(lesson.name, Record())

    def draft(self, lesson: Lesson) -> Scenario:
        with suppress(Refused):
            if isinstance(document := links.unpack(self.of(lesson).draft), Scenario):
                return document
        return lesson.exercise.scenario

    @property
    def solved(self) -> set[str]:
        return {name for name, record in self.records.items() if record.solved and name in lessons()}
