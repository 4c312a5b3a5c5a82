"""Puts a project's files into the scratch folder, where its script can import and read them."""

import importlib.util
import re
import sys
from pathlib import Path, PurePosixPath
from types import ModuleType

from .job import Job
from .places import Places

# The package of files that have no folder of their own, for `from .state import State`.
_TOP = "_project"


def lay_out(job: Job, main: ModuleType, places: Places) -> set[str]:
    """Returns the names that the project's modules may be imported by."""
    top = Path.cwd()
    files = job.files | {job.main: "\n".join(cell.source for cell in job.cells)}
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text, encoding="utf-8")
        places.files[str(top / name)] = name

    modules = {name.removesuffix(".py").replace("/", ".") for name in job.files if name.endswith(".py")}
    packages = [_TOP, *_lost_packages(modules, "\n".join(files.values()))]
    for name in packages:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(top)]
    folder = PurePosixPath(job.main).parent
    sys.path[:0] = [str(top / folder), str(top)]
    sys.argv = [job.main]
    main.__file__, main.__package__ = str(top / job.main), ".".join(folder.parts) or _TOP

    modules |= {name.removeprefix(f"{main.__package__}.") for name in modules}
    modules |= {f"{package}.{name}" for package in packages for name in modules}
    return {name.removesuffix(".__init__") for name in modules}


def _lost_packages(modules: set[str], source: str) -> set[str]:
    """A browser uploads `agent/state.py` as `state.py`, and the code still says `agent.state`."""
    lost = set()
    for path, names in re.findall(r"(?m)^[ \t]*from (\w[\w.]*) import (\w*)", source) if modules else ():
        parts = path.split(".")
        package = parts[:-1] if parts[-1] in modules else parts if names in modules else []
        is_own = package and not any(name.partition(".")[0] == package[0] for name in modules)
        if is_own and not package[0].startswith(("lang", "__")) and not importlib.util.find_spec(package[0]):
            lost |= {".".join(package[: length + 1]) for length in range(len(package))}
    return lost
