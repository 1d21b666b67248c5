"""The calls that work with a Delta table or a checkpoint."""

from __future__ import annotations

import dataclasses
import json
import os
import threading
from collections.abc import Callable
from datetime import datetime

from . import _core
from ._arguments import ArrowStream, GivenSchema, Option, Path, settings, stream_of
from ._reader import Reader
from ._results import (
    Appended,
    Batch,
    Error,
    FileState,
    Lines,
    Loaded,
    Retyped,
    Told,
    counts_text,
    has_losses,
    log,
    misfits_of,
    passed_over_of,
    warn,
)
from ._running import OnProgress, Running, raising_what_signals_raise

OnBatch = Callable[[Batch], object]


def require_loader() -> None:
    if not hasattr(_core, "load"):
        text = "[MISSING_FEATURE] This build has no SQLite, and so no tables. Install libsqlite3-dev, and build again"
        raise Error(text, "MISSING_FEATURE")


class _Load:
    """A call that commits batches. One that `watches` runs for months, and so keeps nothing."""

    def __init__(self, running: Running, on_batch: OnBatch | None, watches: bool = False) -> None:
        require_loader()
        self.result = Loaded([], Lines(), Lines(), [], [])
        self.on_commit = running.on_caller(self._commit)
        self._running = running
        self._on_batch = on_batch
        self._watches = watches

    def gather(self) -> Told:
        told = self._running.take_told()
        if self._watches:
            warn(told.changes, told.notes)
        else:
            for name in ("changes", "advice", "notes", "warnings"):
                getattr(self.result, name).extend(getattr(told, name))
        return told

    def _commit(self, found: _core.Batch) -> None:
        number, files, size, seconds, schema, (summary, misfits, passed), outstanding, remedy = found
        told = self.gather()
        batch = Batch(
            number,
            files,
            size,
            seconds,
            schema,
            summary,
            misfits_of(misfits),
            told.changes,
            told.advice,
            outstanding,
            remedy,
            passed_over_of(passed),
        )
        if has_losses(summary):
            log.warning("batch %d: %s", number, counts_text(summary))
        if not self._watches:
            self.result.batches.append(batch)
        if self._on_batch:
            self._on_batch(batch)


def load(
    source: Path,
    table: Path,
    *,
    schema: GivenSchema | None = None,
    auto: bool | None = None,
    threads: int = 0,
    progress: OnProgress | None = None,
    on_batch: OnBatch | None = None,
    dry_run: bool = False,
    **options: Option,
) -> Loaded:
    """Loads each file that is new in the source into the table, exactly once. A dry run writes nothing."""
    running = Running(progress)
    running.call.is_dry_run = dry_run
    work = _Load(running, on_batch)
    how = settings(options, schema, auto, threads)
    running.run(_core.load, os.fspath(source), os.fspath(table), how, work.on_commit, None)
    work.gather()
    return work.result


def watch(
    source: Path,
    table: Path,
    *,
    interval: float = 1.0,
    stop: threading.Event | None = None,
    schema: GivenSchema | None = None,
    auto: bool | None = None,
    threads: int = 0,
    progress: OnProgress | None = None,
    on_batch: OnBatch | None = None,
    **options: Option,
) -> None:
    """`load`, again every `interval` seconds, until Ctrl-C, an error or `stop`."""
    running = Running(progress, stop)
    work = _Load(running, on_batch, watches=True)
    how = settings(options, schema, auto, threads)
    running.run(_core.load, os.fspath(source), os.fspath(table), how, work.on_commit, round(interval * 1000))
    work.gather()


def sql(
    statements: str,
    *,
    warehouse: Path = "",
    threads: int = 0,
    progress: OnProgress | None = None,
    on_batch: OnBatch | None = None,
    **options: Option,
) -> Reader | None:
    """Runs the statements, and gives the rows of the last if it has any. They are held in memory."""
    running = Running(progress)
    work = _Load(running, on_batch)
    how = settings(options, threads=threads)
    rows = running.run(_core.sql, statements, os.fspath(warehouse), how, work.on_commit)
    work.gather()
    warn(work.result.changes, work.result.notes)
    return None if rows is None else Reader(rows, running.told)


def read_table(table: Path, *, version: int | None = None, **options: Option) -> Reader:
    """The rows of a Delta table, also of one that was widened in place."""
    require_loader()
    running = Running()
    return Reader(running.run(_core.scan, os.fspath(table), version, settings(options)), running.told)


def append(data: ArrowStream, table: Path, *, auto: bool | None = None, **options: Option) -> Appended:
    """Adds the rows in one commit. The table is made or evolves to take them, or under `auto=False` refuses them."""
    require_loader()
    call = _core.Call()
    # It stays on this thread, since the stream may come from a cursor that is bound to it.
    with raising_what_signals_raise():
        version, rows, schema = _core.append(call, stream_of(data), os.fspath(table), settings(options, None, auto))
    told = Told(call).update()
    warn(told.notes)
    return Appended(version, rows, schema, told.changes)


def retype(table: Path, ddl: str = "", *, dry_run: bool = False, **options: Option) -> Retyped:
    """Gives columns other types, and takes back the rescued values that then fit."""
    require_loader()
    running = Running()
    running.call.is_dry_run = dry_run
    outcome = running.run(_core.retype, os.fspath(table), ddl, settings(options))
    warn(running.told.notes)
    return Retyped(*outcome, running.told.changes)


def state(table: Path, **options: Option) -> list[FileState]:
    """What the loader knows of each file, given its table or its checkpoint."""
    require_loader()
    lines = Running().run(_core.state, os.fspath(table), settings(options)).json_lines(2**63).split("\n")[:-1]
    names = {field.name for field in dataclasses.fields(FileState)}
    return [
        FileState(
            **{
                name: datetime.fromisoformat(value) if value and name.endswith("_time") else value  # type: ignore[arg-type]
                for name, value in json.loads(line).items()
                if name in names
            }
        )
        for line in lines
    ]
