"""A seccomp filter that closes the ways round the sandbox's limits.

The limits are those of one process, so the program may start no other, and may not hold memory
that the kernel does not count as that process's own.
"""

import errno
import struct

# The value of `seccomp_data.arch` for each machine, in the order of the numbers below.
MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

_CLONE, _MMAP = (56, 220), (9, 222)
_REFUSED = {
    # Other processes, and namespaces in which the program would have privileges.
    "fork": (57, None),
    "vfork": (58, None),
    "unshare": (272, 97),
    "setns": (308, 268),
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    # Memory in the kernel, and quotas that are shared with the rest of the user's processes.
    "socket": (41, 198),
    "socketpair": (53, 199),
    "memfd_create": (319, 279),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mq_open": (240, 180),
    "vmsplice": (278, 75),
    "io_setup": (206, 0),
    "inotify_init": (253, None),
    "inotify_init1": (294, 26),
    "fanotify_init": (300, 262),
    # Parts of the kernel that no namespace divides.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "syslog": (103, 116),
    # Where root runs the server, the program owns the host's /dev/null.
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
}
# The calls from this number on, such as clone3 and io_uring_setup, came with Linux 5.1 or later.
# Runtimes do without them when they are told that the kernel has none.
_FIRST_RECENT = 424

_CLONE_THREAD = 0x10000
_MAP_SHARED_ANONYMOUS = 0x21

# Classic BPF's instructions, the offsets in `seccomp_data`, and the filter's verdicts.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_ALLOW, _REFUSE, _UNKNOWN = 0x7FFF0000, 0x50000 | errno.EPERM, 0x50000 | errno.ENOSYS


def seccomp_filter(machine: str) -> bytes:
    column = list(MACHINES).index(machine)
    refused = [number for numbers in _REFUSED.values() if (number := numbers[column]) is not None]
    return b"".join(
        [
            _step(_LOAD, _ARCH),
            _step(_IF_EQUAL, MACHINES[machine], skip_if_so=1) + _step(_RETURN, _UNKNOWN),
            _step(_LOAD, _NUMBER),
            _when(_IF_AT_LEAST, _FIRST_RECENT, _step(_RETURN, _UNKNOWN)),
            *(_when(_IF_EQUAL, number, _step(_RETURN, _REFUSE)) for number in refused),
            _when(_IF_EQUAL, _CLONE[column], _by_flags(0, _CLONE_THREAD, _ALLOW, _REFUSE)),
            _when(_IF_EQUAL, _MMAP[column], _by_flags(3, _MAP_SHARED_ANONYMOUS, _REFUSE, _ALLOW)),
            _step(_RETURN, _ALLOW),
        ]
    )


def _step(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)


def _when(test: int, value: int, steps: bytes) -> bytes:
    return _step(test, value, skip_if_not=len(steps) // 8) + steps


def _by_flags(argument: int, flags: int, if_all_set: int, otherwise: int) -> bytes:
    return (
        _step(_LOAD, _ARGUMENTS + 8 * argument)
        + _step(_AND, flags)
        + _when(_IF_EQUAL, flags, _step(_RETURN, if_all_set))
        + _step(_RETURN, otherwise)
    )
