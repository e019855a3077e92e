"""Runs a step for each page, from the cache, in a worker or here, with the serial result."""

from __future__ import annotations

import json
import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, BinaryIO, NamedTuple

from compilerkit_core.diagnostics import DiagnosticError
from lua_embed.site.world import OutOfTurn, Record, World, read_checked, write_checked

_BATCH = 8


class Job(NamedTuple):
    name: str
    run: Callable[[], Any]
    """Gives a value that JSON can hold."""
    given: str = ""
    """Stands for whatever the job depends on that it does not probe."""


class History:
    """What the last build recorded. A missing or damaged file only costs time."""

    def __init__(self, path: str | None, key: str) -> None:
        self._path, self._key = path, key
        self.records: dict[str, Any] = {}
        self.written: dict[str, Any] = {}
        """The stamp of each page and asset that the last build wrote."""
        self.next: dict[str, Any] = {}
        if data := read_checked(path):
            old_key, records, self.written = json.loads(data)
            self.records = records if old_key == key else {}

    def save(self, written: dict[str, Any]) -> None:
        if self._path:
            write_checked(self._path, json.dumps([self._key, self.next, written]).encode())


class Runner:
    def __init__(self, world: World, history: History, workers: int, smallest_share: int) -> None:
        self._world, self._history = world, history
        self._workers = workers if hasattr(os, "fork") else 1
        self._smallest_share = smallest_share

    def _perform(self, job: Job) -> Record:
        self._world.record = record = Record()
        try:
            record.value = job.run()
        except DiagnosticError as error:
            record.error = DiagnosticError(*error.diagnostics)
        return record

    def _remembered(self, job: Job, intact: Callable[[Any], bool]) -> Record | None:
        given, seen, log, value = self._history.records.get(job.name) or (None, {}, [], None)
        if given == job.given and intact(value) and self._world.still_holds(seen):
            return Record(seen, log, True, value)
        return None

    def run(
        self,
        jobs: Sequence[Job],
        prepare: Callable[[], None],
        intact: Callable[[Any], bool] = lambda value: True,
    ) -> Iterator[Record]:
        """Each job's record, in order. `intact` says whether an old value can still be used."""
        world, changes = self._world, self._world.changes
        remembered = [self._remembered(job, intact) for job in jobs]
        open_jobs = [job for job, old in zip(jobs, remembered, strict=True) if not old]
        with ExitStack() as cleanup:
            ahead = self._work_ahead(open_jobs, prepare, cleanup)
            for job, old in zip(jobs, remembered, strict=True):
                record = old or next(ahead, None)
                if record and world.changes != changes and not world.still_holds(record.seen):
                    record = None
                record = record or self._perform(job)
                if record.repeatable and not record.error:
                    self._history.next[job.name] = job.given, record.seen, record.log, record.value
                yield record

    def _work_ahead(
        self, jobs: Sequence[Job], prepare: Callable[[], None], cleanup: ExitStack
    ) -> Iterator[Record | None]:
        """Start workers, which take batches in turn. None is a job that they left."""
        count = min(self._workers, len(jobs) // self._smallest_share)
        if count < 2:
            return iter(())
        prepare()
        size = max(1, min(_BATCH, len(jobs) // (4 * count)))
        batches = [jobs[start : start + size] for start in range(0, len(jobs), size)]
        pipes: list[BinaryIO] = []
        for number in range(count):
            pipes.append(self._fork(batches[number::count], pipes, cleanup))

        def results() -> Iterator[Record | None]:
            for number, batch in enumerate(batches):
                try:
                    yield from pickle.load(pipes[number % count])
                except (EOFError, pickle.UnpicklingError):
                    yield from [None] * len(batch)

        return results()

    def _fork(
        self, batches: Sequence[Sequence[Job]], others: list[BinaryIO], cleanup: ExitStack
    ) -> BinaryIO:
        reading, writing = os.pipe()
        if process := os.fork():
            os.close(writing)
            cleanup.callback(os.waitpid, process, 0)
            cleanup.callback(os.kill, process, signal.SIGKILL)
            return cleanup.enter_context(open(reading, "rb"))
        try:
            for handle in reading, *[pipe.fileno() for pipe in others]:
                os.close(handle)
            self._world.is_worker = True
            with open(writing, "wb") as pipe:
                for batch in batches:
                    pipe.write(pickle.dumps([self._attempt(job) for job in batch]))
                    pipe.flush()
        finally:
            os._exit(0)

    def _attempt(self, job: Job) -> Record | None:
        try:
            return self._perform(job)
        except OutOfTurn:
            return None
