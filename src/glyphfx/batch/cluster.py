"""A job on a Dask cluster. Workers send the files back, so they need no disk in common with this machine."""

import logging
import pickle
import warnings
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from glyphfx.batch.bundle import JobBundle
from glyphfx.batch.job import Job, Outcome, Task, chunks
from glyphfx.errors import GlyphfxError, GlyphfxWarning, MediaError
from glyphfx.extras import import_extra
from glyphfx.files import write_whole
from glyphfx.scene.reading import Reference

CONNECT_SECONDS = 20
_IN_FLIGHT = 4  # chunks for each worker: none waits for work, and results do not pile up


def load_dask() -> Any:
    return import_extra("distributed", "cluster", "--scheduler")


def run_on_cluster(
    job: Job, tasks: Sequence[Task], chunk: int, address: str
) -> Generator[Outcome, None, None]:
    dask, bundle = load_dask(), JobBundle(job, tasks)
    for log in ("distributed", "distributed.client"):
        logging.getLogger(log).setLevel(logging.CRITICAL)  # each fault is reported below, in one line
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GlyphfxError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield from _run(dask, client, job, bundle, tasks, chunk)
        except ImportError as error:
            raise GlyphfxError(f"each worker needs this version of glyphfx and its extras: {error}") from None
        except (CancelledError, OSError, RuntimeError) as error:
            raise GlyphfxError(
                f"the cluster at {address} failed ({str(error) or type(error).__name__}); go on with --resume"
            ) from None


def _run(
    dask: Any, client: Any, job: Job, bundle: JobBundle, tasks: Sequence[Task], chunk: int
) -> Iterator[Outcome]:
    threads = client.nthreads()
    if not threads:
        warnings.warn("the scheduler has no workers yet; waiting for one", GlyphfxWarning, stacklevel=1)
    elif max(threads.values()) > 1:
        advice = "a worker draws one row at a time; `dask worker --nworkers -1 --nthreads 1` uses every core"
        warnings.warn(advice, GlyphfxWarning, stacklevel=1)
    # As a task, and not scattered, the bundle outlives any worker that holds it.
    with warnings.catch_warnings(action="ignore"):  # of its size
        shared = client.submit(pickle.loads, pickle.dumps(bundle), pure=False)
    waiting, finished = iter(chunks(tasks, max(len(threads), 1), chunk)), dask.as_completed(loop=client.loop)
    sent: dict[Any, Sequence[Task]] = {}
    while True:
        room = _IN_FLIGHT * max(len(client.nthreads()), 2) - len(sent)  # workers come and go
        for part in islice(waiting, max(room, 0)):
            future = client.submit(
                _draw, shared, _OpaqueRows(part, bundle.images_for(job.template, part)), pure=False
            )
            sent[future] = part
            finished.add(future)
        if not sent:
            return
        for future in finished.next_batch():
            part = sent.pop(future)
            try:
                yield from map(_write_result, part, future.result())
            except dask.KilledWorker:
                yield from (Outcome(task.row, "each worker that was given it died") for task in part)


class _OpaqueRows:
    """Dask searches lists, tuples and dicts for its own keys, but not this."""

    def __init__(self, tasks: Sequence[Task], images: dict[Reference, bytes]) -> None:
        self.images = images
        self.rows = [(task.row, task.cells, task.path.suffix) for task in tasks]


def _draw(bundle: JobBundle, opaque: _OpaqueRows) -> list[tuple[Outcome, bytes]]:
    return bundle.draw(opaque.rows, opaque.images, load_dask().get_worker().local_directory)


def _write_result(task: Task, result: tuple[Outcome, bytes]) -> Outcome:
    outcome, data = result
    try:
        if not outcome.fault:
            write_whole(task.path, data)
    except MediaError as error:
        return Outcome(task.row, str(error))
    return outcome
