"""Landlock: a worker reads Python's own files and writes only its scratch folder."""

import os
import site
import sys
import sysconfig
import zoneinfo
from functools import cache
from pathlib import Path

from landlock import FSAccess, Ruleset

# What an extension module that is imported late may load.
_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/etc/localtime")
_SCRATCH = (
    FSAccess.READ_FILE
    | FSAccess.READ_DIR
    | FSAccess.WRITE_FILE
    | FSAccess.TRUNCATE
    | FSAccess.MAKE_REG
    | FSAccess.MAKE_DIR
    | FSAccess.REMOVE_FILE
    | FSAccess.REMOVE_DIR
    | FSAccess.REFER
)


@cache
def readable() -> list[Path]:
    """Not all of `sys.path`: PYTHONPATH and editable installs put people's projects there."""
    packages = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    packages += site.getsitepackages()
    python = [sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED") or "/dev/null"]
    shared = [os.path.join(sys.base_prefix, "lib"), *_SYSTEM, *zoneinfo.TZPATH, "/dev/urandom"]
    # A server may be started in, or have its home in, a folder like /usr/lib/app.
    private = [Path.cwd(), Path(os.path.expanduser("~")).resolve()]
    wide = [Path(path).resolve() for path in shared]
    wide = [path for path in wide if not any(folder.is_relative_to(path) for folder in private)]
    paths = [*map(Path, packages + python), Path(__file__).parents[2], *wide, *_loaded_from(private)]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def _loaded_from(private: list[Path]) -> list[Path]:
    """The folder of the C library, in case the wider ones were left out."""
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        folders = {Path(line.split(maxsplit=5)[-1]).parent for line in maps if "/libc.so" in line}
    return [folder for folder in folders if not any(path.is_relative_to(folder) for path in private)]


def restrict_files(scratch: str) -> None:
    rules = Ruleset()
    for path in readable():
        rules.allow(path, rules=FSAccess.READ_FILE | (FSAccess.READ_DIR if path.is_dir() else 0))
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch, rules=_SCRATCH & rules.restrict_rules)
    rules.apply()
    os.close(rules._fd)
