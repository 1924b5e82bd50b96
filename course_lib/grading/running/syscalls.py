"""Which system calls a student's process can make: those that computing needs, and no others.

So there are no sockets of any kind, no signals, no new processes and no changes to a file's mode
or owner, for root as for anyone. libseccomp, which apt and systemd need too, writes the filter.
"""

import ctypes
import errno
import os
import struct
import tempfile
from functools import cache
from typing import Any

ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 sendfile
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir ftruncate fsync fdatasync
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    poll ppoll select pselect6 nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo exit exit_group
"""

# From <seccomp.h>, <linux/sched.h>, <linux/prctl.h> and <linux/capability.h>.
ALLOW, FAIL_WITH, MASKED_EQUAL = 0x7FFF0000, 0x00050000, 7
CLONE_THREAD = 0x10000
SET_PARENT_DEATH_SIGNAL, SET_SECCOMP, SET_NO_NEW_PRIVILEGES = 1, 22, 38
MODE_FILTER, INSTRUCTION_BYTES = 2, 8
CAPABILITIES_VERSION_3, OVERRIDE_FILE_MODES = 0x20080522, 0b110
WHOLE = 2**64 - 1

Condition = tuple[int, int, int]
"""An argument's position, a mask, and what the masked argument must be."""


class _Program(ctypes.Structure):
    """The `sock_fprog` of <linux/filter.h>."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


@cache
def libc() -> Any:
    return ctypes.CDLL(None, use_errno=True)


@cache
def libseccomp() -> Any:
    """Raises OSError if the library is missing."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _conditional() -> list[tuple[str, list[Condition]]]:
    import fcntl
    import termios

    # Before its third version, Landlock lets a file that is opened only to read be truncated.
    mode = os.O_TRUNC | os.O_ACCMODE
    opening = [(os.O_TRUNC, 0), (mode, os.O_TRUNC | os.O_WRONLY), (mode, os.O_TRUNC | os.O_RDWR)]
    # Not F_SETOWN, with which a pipe would signal another process.
    flags = [fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL]
    return [
        *(("open", [(1, *way)]) for way in opening),
        *(("openat", [(2, *way)]) for way in opening),
        *(("fcntl", [(1, WHOLE, command)]) for command in flags),
        *(("ioctl", [(1, WHOLE, command)]) for command in (termios.FIOCLEX, termios.FIONCLEX)),
        ("clone", [(0, CLONE_THREAD, CLONE_THREAD)]),
        ("prlimit64", [(0, WHOLE, 0), (2, WHOLE, 0)]),  # to read its own limits
    ]


def build_filter() -> bytes:
    """The kernel's instructions, which are much quicker to load than to write."""
    library = libseccomp()
    context = ctypes.c_void_p(library.seccomp_init(FAIL_WITH | errno.EPERM))

    def add(action: int, name: str, conditions: list[Condition]) -> None:
        number = library.seccomp_syscall_resolve_name(name.encode())
        if number < 0:  # not a call of this processor
            return
        tests = b"".join(struct.pack("=IIQQ", at, MASKED_EQUAL, *rest) for at, *rest in conditions)
        _succeed(library.seccomp_rule_add_array(context, action, number, len(conditions), tests))

    for name in ALLOWED.split():
        add(ALLOW, name, [])
    for name, conditions in _conditional():
        add(ALLOW, name, conditions)
    # A filter cannot read clone3's flags. Told that there is no such call, libc uses clone.
    add(FAIL_WITH | errno.ENOSYS, "clone3", [])
    with tempfile.TemporaryFile(buffering=0) as file:
        _succeed(library.seccomp_export_bpf(context, file.fileno()))
        file.seek(0)
        return file.read()


def load_filter(instructions: bytes) -> None:
    """For good. Call `give_up_privileges` first."""
    program = _Program(len(instructions) // INSTRUCTION_BYTES, instructions)
    _set(SET_SECCOMP, MODE_FILTER, ctypes.addressof(program))


def die_with_parent(signal: int) -> None:
    _set(SET_PARENT_DEATH_SIGNAL, signal)


def give_up_privileges() -> None:
    """Root keeps only its power over file modes, since Python may be in another user's home."""
    _set(SET_NO_NEW_PRIVILEGES, 1)
    header = (ctypes.c_uint32 * 2)(CAPABILITIES_VERSION_3, 0)
    held = (ctypes.c_uint32 * 6)()
    checked(libc().capget(header, held))
    kept = held[0] & OVERRIDE_FILE_MODES
    checked(libc().capset(header, (ctypes.c_uint32 * 6)(kept, kept)))


def _set(option: int, value: int, address: int = 0) -> None:
    checked(libc().prctl(option, *map(ctypes.c_ulong, (value, address, 0, 0))))


def _succeed(result: int) -> None:
    if result < 0:
        raise OSError(-result, os.strerror(-result))
