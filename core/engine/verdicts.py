"""What a user reads about the limits that both a worker and its watchdog enforce."""

from .. import limits

OUT_OF_MEMORY = f"The run needed more memory than the limit of {limits.MEMORY.text}."
SCRATCH_FULL = f"The run wrote more than the limit of {limits.SCRATCH.text} or {limits.SCRATCH_FILES.text}."
TOO_MANY_THREADS = f"The run started more threads than its memory holds, or than {limits.THREADS.text}."
