"""Faults of the disk, of Redis's files and memory, and of the archive. None of them needs root."""

import resource
from contextlib import contextmanager, suppress

import psutil

from turnstream.cli.embedded.append_only_file import newest_part
from turnstream.eventlog.archive import file_name


def fill_disk(pids, redis_files):
    """Lets these processes, and those that they start, make no file longer than Redis's now is.

    No real disk is filled. Redis ends at its next write, as it does on a full disk. For `up`, give
    its own pid as well, since it starts Redis again. `redis_files` is Redis's `dir`.
    """
    limit_file_size(pids, newest_part(redis_files).stat().st_size)


def free_disk(pids):
    limit_file_size(pids, resource.RLIM_INFINITY)


def limit_file_size(pids, size):
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(pid).rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def zero_tail(redis_files, zeros=4096, torn=b""):
    """Ends a stopped Redis's append-only file as a power cut may: in a torn write, then zeros."""
    with newest_part(redis_files).open("ab") as file:
        file.write(torn + bytes(zeros))


def fill_redis(client):
    client.config_set("maxmemory", 1)


def free_redis(client):
    client.config_set("maxmemory", 0)


@contextmanager
def lost_archive_file(archive, table_id, leaving=None):
    """Takes a table's file away for the block, or puts the bytes `leaving` in its place."""
    file = archive / file_name(table_id)
    content = file.read_bytes()
    file.unlink()
    if leaving is not None:
        file.write_bytes(leaving)
    try:
        yield
    finally:
        file.write_bytes(content)


def files_holding(directory, text):
    """The names of the files under a directory in which a text can be read."""
    found = []
    for file in directory.rglob("*"):
        with suppress(FileNotFoundError):  # Redis replaces its files while they are searched.
            if file.is_file() and text.encode() in file.read_bytes():
                found.append(file.name)
    return sorted(found)
