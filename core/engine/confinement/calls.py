"""seccomp: the system calls that a worker may make. Every other one fails."""

import errno
import fcntl
import mmap
import os
import socket
import termios
from functools import cache

import pyseccomp
from landlock import landlock_abi_version
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

# Landlock decides which files these reach. It does not cover chmod, chown, utime or xattr, so they are out.
_FILES = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
"""
_MEMORY = "brk munmap mremap mprotect madvise membarrier"
_THREADS = """
    futex futex_waitv set_robust_list set_tid_address rseq sched_yield sched_getaffinity exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall alarm setitimer pause
"""
# For asyncio, which wakes itself through a pair of sockets.
_WAITING = """
    nanosleep clock_nanosleep poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd2 pipe pipe2 sendto recvfrom getsockname getpeername shutdown
"""
_FACTS = """
    getpid gettid getppid getuid geteuid getgid getegid uname sysinfo getrandom getrusage getrlimit times time
    gettimeofday clock_gettime clock_getres getcpu
"""
_CLONE_THREAD = 0x10000
_SOCKET_TYPE = 0xF
# Not F_SETOWN or F_SETLEASE, through which a file can signal or stall another process.
_FILE_CONTROLS = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_DUPFD_CLOEXEC)
_LOCKS = (fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW)  # for SQLite
_DEVICE_CONTROLS = (termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX, termios.FIONREAD)


@cache
def allowed_calls() -> pyseccomp.SyscallFilter:
    calls = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))

    def rule(name: str, *conditions: Arg, action: int = ALLOW) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:  # this processor has the call
            calls.add_rule(action, name, *conditions)

    for name in " ".join((_FILES, _MEMORY, _THREADS, _WAITING, _FACTS)).split():
        rule(name)
    for name, flags in (("open", 1), ("openat", 2)):
        if landlock_abi_version() >= 3:
            rule(name)
        else:  # an older Landlock lets a file that is opened for reading be emptied
            rule(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
            for writing in (os.O_WRONLY, os.O_RDWR):
                rule(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, writing))
    # Shared anonymous memory would escape the limit on memory.
    rule("mmap", Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0))
    rule("mmap", Arg(3, MASKED_EQ, mmap.MAP_ANONYMOUS, 0))
    rule("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot read the flags of clone3. Told that there is none, the C library uses clone.
    rule("clone3", action=ERRNO(errno.ENOSYS))
    # A datagram socket could send to any address.
    rule("socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM))
    rule("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    for command in (*_FILE_CONTROLS, *_LOCKS):
        rule("fcntl", Arg(1, EQ, command))
    for command in _DEVICE_CONTROLS:
        rule("ioctl", Arg(1, EQ, command))
    return calls
