"""The costly checks behind the findings."""

from ..recorder import Recorder


class ProbingRecorder(Recorder):
    pass
