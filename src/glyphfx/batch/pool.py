"""A job on this machine's cores. Each process writes its own files."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from glyphfx.batch.job import Job, Outcome, Task, chunks
from glyphfx.errors import GlyphfxError
from glyphfx.export.animation import threaded_map
from glyphfx.files import name_partial_files, remove_partial_files
from glyphfx.settings import configure

_job: Job
"""The job of a worker process."""


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_locally(
    job: Job, tasks: Sequence[Task], chunk: int, processes: int
) -> Generator[Outcome, None, None]:
    processes = min(processes, len(tasks), 61 if sys.platform == "win32" else processes)  # Windows' limit
    if processes <= 1:
        for part in chunks(tasks, 1, chunk):
            yield from job.write(part)
        return
    owner = os.urandom(4).hex()
    try:
        yield from _run_in_pool(job, chunks(tasks, processes, chunk), processes, owner)
    except BaseException:  # a worker that is killed, as Windows does to stop one, cannot tidy up
        remove_partial_files(owner, (task.path for task in tasks))
        raise


def _run_in_pool(job: Job, parts: list[Sequence[Task]], processes: int, owner: str) -> Iterator[Outcome]:
    """However it ends, its workers have gone by then."""
    # A forked worker starts with the kernels and fonts loaded, but forking is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processes, context, _init_worker, (job, owner)) as pool:
        try:
            futures = [pool.submit(_write, part) for part in parts]
            # Another thread waits for them, since Ctrl-C could leave this one holding a future's lock.
            for outcomes in threaded_map(Future.result, futures, workers=1):
                yield from outcomes
        except BrokenExecutor:
            raise GlyphfxError(
                "a worker was killed, perhaps for lack of memory; go on with --resume"
            ) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _init_worker(job: Job, owner: str) -> None:
    global _job
    _job = job
    name_partial_files(owner)
    configure(threads=1)
    for stop in signal.Signals:
        if stop.name in ("SIGINT", "SIGHUP"):  # Ctrl-C and a closed terminal are the parent's to handle
            signal.signal(stop, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)  # on Windows, `os.kill` would skip the handler


def _write(tasks: Sequence[Task]) -> list[Outcome]:
    """Write in a worker. On SIGTERM it leaves by an exception, which removes the unfinished file."""
    try:
        signal.signal(signal.SIGTERM, _stop)
        outcomes = _job.write(tasks)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except SystemExit:
        os._exit(1)
    return outcomes


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the pool repeats the signal once any worker has gone
    sys.exit()
