"""The costly checks behind the findings."""

from .recorder import ProbingRecorder

__all__ = ["ProbingRecorder"]
