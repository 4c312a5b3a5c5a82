"""A worker's private folder. A script decides what is in it, so nothing here trusts its shape."""

import os
import shutil
import tempfile
import uuid
from contextlib import suppress

from .. import limits


def make_scratch() -> str:
    return os.path.realpath(tempfile.mkdtemp(prefix="reducer-playground-"))


def is_overfull(scratch: str) -> bool:
    folders, size, count = [scratch], 0, 0
    try:
        for folder in folders:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
                for entry in entries:
                    count += 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
                    if size > limits.SCRATCH or count > limits.SCRATCH_FILES:
                        return True
    except OSError:  # a folder that cannot be measured could hold anything
        return True
    return False


def remove_scratch(scratch: str) -> None:
    """Lifts nested folders to the top first: `rmtree` alone fails on locked or very deep ones."""
    with suppress(OSError):
        folders = [scratch]
        for folder in folders:
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry.path, 0o700)
                    folders.append(os.path.join(scratch, uuid.uuid4().hex))
                    os.rename(entry.path, folders[-1])
    shutil.rmtree(scratch, ignore_errors=True)
