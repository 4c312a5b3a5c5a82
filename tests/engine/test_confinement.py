"""Every attempt is aimed at a file, a listener or a process that the test made."""

import os
import socket
import subprocess
from pathlib import Path

import pytest

from core.engine.job import Cell, Job
from core.engine.pool import Pool, shared_pool
from core.engine.processes import Forker, shared_launcher
from core.errors import Refused


def kernel_can_confine():
    try:
        import landlock
        import pyseccomp  # noqa: F401

        return landlock.landlock_abi_version() > 0
    except Exception:
        return False


pytestmark = pytest.mark.skipif(not kernel_can_confine(), reason="needs Landlock and libseccomp")


def denied(trace):
    return trace.error is not None and "Code runs confined here" in trace.error.message


def test_the_check_finds_that_confinement_holds():
    assert shared_pool().can_confine()


@pytest.mark.parametrize(
    "attempt",
    [
        "open(secret).read()",
        "os.listdir(folder)",
        "open(secret, 'a')",
        "open(folder + '/new', 'w')",
        "os.open(secret, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(secret, 0)",
        "os.remove(secret)",
        "os.rename(secret, 'mine')",
        "os.link(secret, 'mine')",
        "os.symlink(secret, 'mine')",
        "os.mkdir(folder + '/new')",
        "os.chmod(secret, 0o777)",
        "os.utime(secret, (0, 0))",
        "os.setxattr(secret, 'user.a', b'b')",
        "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(open, secret).result()",
    ],
)
def test_files_outside_the_scratch_folder_are_out_of_reach(paste, tmp_path, attempt):
    secret = tmp_path / "secret"
    secret.write_text("private")
    before = secret.stat()
    assert denied(paste(f"import os\nfolder, secret = {str(tmp_path)!r}, {str(secret)!r}\n{attempt}"))
    assert (list(tmp_path.iterdir()), secret.stat().st_ctime_ns) == ([secret], before.st_ctime_ns)


def test_the_checkout_is_out_of_reach(paste):
    assert denied(paste(f"open({__file__!r})"))
    assert denied(paste(f"open({str(Path(__file__).parents[2] / 'pyproject.toml')!r})"))


def test_the_servers_environment_folder_and_python_path_are_out_of_reach(paste, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("private")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SOME_API_KEY", "private")
    pool = Pool(Forker())
    environment = paste("import os; print(os.environ)", pool=pool).stdout
    assert ("PYTHONHASHSEED" in environment, "private" in environment) == (True, False)
    assert denied(paste(f"open({str(tmp_path / '.env')!r})", pool=pool))
    assert denied(paste(f"open('/proc/{os.getpid()}/environ')", pool=pool))


@pytest.mark.parametrize(
    ("family", "kind", "attempt"),
    [
        (socket.AF_INET, socket.SOCK_STREAM, "socket.socket().connect(address)"),
        (socket.AF_INET, socket.SOCK_DGRAM, "socket.socket(type=socket.SOCK_DGRAM).sendto(b'a', address)"),
        (socket.AF_UNIX, socket.SOCK_STREAM, "socket.socketpair()[0].connect(address)"),
        (
            socket.AF_UNIX,
            socket.SOCK_DGRAM,
            "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'a', address)",
        ),
    ],
)
def test_nothing_reaches_a_listener(paste, family, kind, attempt):
    with socket.socket(family, kind) as listener:
        listener.bind(("127.0.0.1", 0) if family == socket.AF_INET else "")
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        assert denied(paste(f"import socket\naddress = {listener.getsockname()!r}\n{attempt}"))
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


@pytest.mark.parametrize(
    "attempt",
    [
        "os.fork()",
        "subprocess.run([sys.executable, '-c', ''])",
        "os.posix_spawn(sys.executable, ['python', '-c', ''], {})",
        "os.execv(sys.executable, ['python', '-c', ''])",
        "os.kill(other, 9)",
        "os.pidfd_open(other)",
        "os.setpriority(os.PRIO_PROCESS, other, 19)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
        "resource.prlimit(other, resource.RLIMIT_CPU, (1, 1))",
        "resource.prlimit(0, resource.RLIMIT_DATA, (-1, -1))",
        "open(f'/proc/{other}/mem', 'rb')",
        "mmap.mmap(-1, 4096)",
    ],
)
def test_no_process_is_started_or_touched_and_no_limit_lifted(paste, attempt):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        trace = paste(f"import fcntl, mmap, os, resource, subprocess, sys\nother = {other.pid}\n{attempt}")
        assert (denied(trace), other.poll()) == (True, None)


def test_a_worker_holds_only_its_own_line(paste):
    shared_pool().can_confine()
    neighbour = shared_launcher().launch(confine=True)
    neighbour.wait_until_ready()
    trace = paste("""
        import os
        held = set()
        for number in range(256):
            try:
                held.add(os.fstat(number)[:3])
            except OSError:
                pass
        print(len(held - {os.stat(os.devnull)[:3]}))
    """)
    seen = paste(f"import os; os.listdir({neighbour.scratch!r})")
    neighbour.close()
    assert (trace.stdout, denied(seen)) == ("1\n", True)


def test_drawn_graphs_run_behind_the_same_walls():
    assert denied(shared_pool().run(Job.drawn(f"open({__file__!r})")))


def test_a_run_leaves_nothing_for_the_next(paste):
    first = paste("""
        import json, os
        print(os.getcwd(), end="", flush=True)
        json.left = os.environ["LEFT"] = "1"
        os.mkdir("locked", 0)
        for _ in range(1500):
            os.mkdir("a")
            os.chdir("a")
    """)
    second = paste("import json, os; print(os.listdir(), hasattr(json, 'left'), os.getenv('LEFT'))")
    assert (os.path.exists(first.stdout), second.stdout) == (False, "['graph.py'] False None\n")


class Pretending:
    """A launcher whose workers say that they are confined."""

    def launch(self, *, confine):
        return shared_launcher().launch(confine=False)


def test_walls_that_do_not_hold_count_as_none():
    pool, job = Pool(Pretending()), Job(kind="script", cells=(Cell(name="a", source="print(1)"),))
    assert not pool.can_confine()
    with pytest.raises(Refused, match="cannot confine"):
        pool.run(job)
    assert pool.run(job, allow_unconfined=True).stdout == "1\n"


def test_a_worker_that_cannot_be_confined_never_runs_its_job(paste, tmp_path, monkeypatch):
    broken = tmp_path / "broken"
    (tmp_path / "sitecustomize.py").write_text(
        f"import landlock, os\napply = landlock.Ruleset.apply\n"
        f"landlock.Ruleset.apply = lambda rules: 1 / 0 if os.path.exists({str(broken)!r}) else apply(rules)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    launcher = Forker()
    pool = Pool(launcher)
    assert pool.can_confine()
    broken.touch()
    with pytest.raises(Refused, match="ZeroDivisionError"):
        paste(f"open({str(tmp_path / 'ran')!r}, 'w')", pool=pool)
    assert not (tmp_path / "ran").exists()
    assert not Pool(launcher).can_confine()
