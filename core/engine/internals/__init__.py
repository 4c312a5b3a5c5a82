"""Every private part of LangGraph and langchain-core that the recorder touches.

The public streams show no reducer calls, report tasks in finishing order and hand out live objects,
so the recorder wraps these instead.
"""

from .hooks import recording
from .inspection import (
    failing_key,
    has_failed,
    in_merge_order,
    interrupts,
    is_overwrite,
    payloads,
    refused_key,
    spy_on_reducer,
    starts_from_earlier_step,
    targets,
    task_id,
    was_sent,
)
from .trials import UNSET, is_plain_function, merged, surround

__all__ = [
    "UNSET",
    "failing_key",
    "has_failed",
    "in_merge_order",
    "interrupts",
    "is_overwrite",
    "is_plain_function",
    "merged",
    "payloads",
    "recording",
    "refused_key",
    "spy_on_reducer",
    "starts_from_earlier_step",
    "surround",
    "targets",
    "task_id",
    "was_sent",
]
