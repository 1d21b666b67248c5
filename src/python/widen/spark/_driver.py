"""A cloudFiles source in the program's own process, where it answers the planner of each query that reads it."""

from __future__ import annotations

import atexit
import os
import socket
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection

from pyspark.sql import SparkSession
from pyspark.sql.streaming import StreamingQuery

from .. import _core
from .._results import Error, Told, warn
from .._running import Running
from ._bad_records import BadRecords
from ._executors import Executors, Task

# A query that has just ended may still hold its checkpoint when the next one starts.
_checkpoint_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
_is_exiting = threading.Event()


@atexit.register
def _give_up_checkpoints() -> None:
    """Or the next program would wait for the lease on one in an object store."""
    _is_exiting.set()
    for lock in list(_checkpoint_locks.values()):
        if lock.acquire(timeout=5):
            lock.release()


class Source:
    def __init__(
        self,
        spark: SparkSession,
        path: str,
        options: _core.Recipe,
        schema: str | None,
        auto: bool,
        bad_records: BadRecords | None,
    ) -> None:
        # Only this user can enter it, which guards the socket.
        self._folder = tempfile.TemporaryDirectory(prefix="widen-")
        self.address = os.path.join(self._folder.name, "planner")
        self.spark = spark
        self.path = path
        # A later schemaLocation wins. Without one, the schema lasts as long as this object.
        own = [] if schema else [("schemaLocation", self._folder.name)]
        self.executors = Executors(spark, (own + options, schema, auto, 0), bad_records)
        running = Running()
        self.rows = running.run(_core.stream_schema, path, self.executors.settings, self.executors.cluster(running))
        warn(running.told.changes, running.told.notes)
        self._is_listening = threading.Lock()

    @contextmanager
    def listen(self) -> Iterator[socket.socket]:
        """For one query at a time, so that no planner gets the checkpoint of another."""
        with self._is_listening, socket.create_server(self.address, family=socket.AF_UNIX) as server:
            try:
                yield server
            finally:
                os.remove(self.address)


class _Batches:
    """The methods that a planner may ask for."""

    def __init__(self, source: Source, checkpoint: str) -> None:
        self._source = source
        self._checkpoint = checkpoint
        self._call = _core.Call()
        self._opened: _core.FileStream | None = None

    @property
    def _stream(self) -> _core.FileStream:
        """It opens with the first question, so that a failure has somebody to go to."""
        source, executors = self._source, self._source.executors
        if self._opened is None:
            self._opened = _core.FileStream(
                self._call, source.path, self._checkpoint, executors.settings, executors.cluster(), source.rows
            )
        return self._opened

    def end_at_next_look(self) -> None:
        self._stream.end_at_next_look()

    def next_batch(self, done: int, takes_all: bool) -> int:
        return self._stream.next_batch(done, takes_all)

    def tasks(self, start: int, end: int) -> list[Task]:
        if end != start + 1:
            text = "[UNSUPPORTED_FEATURE] Spark asks for several batches as one. Turn asyncProgressTrackingEnabled off"
            raise Error(text, "UNSUPPORTED_FEATURE")
        return self._source.executors.tasks(self._stream.plan(end))

    def answer(self, method: str, arguments: tuple[object, ...]) -> object:
        try:
            return getattr(self, method)(*arguments)
        except Error as error:
            return error
        except Exception as error:
            # That of a failed job holds objects of the JVM, which cannot be sent.
            return Error(f"{type(error).__name__}: {error}")
        finally:
            told = Told(self._call).update()
            warn(told.changes, told.notes)

    def close(self) -> None:
        if self._opened is not None:
            self._opened.close()


class Run:
    """One source of one query. It listens from now on, since the planner may call before `start` has returned."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.listening = ExitStack()
        self._server = self.listening.enter_context(source.listen())

    def serve(self, query: StreamingQuery, checkpoint: str) -> None:
        threading.Thread(target=self._serve, args=(query, checkpoint), name="widen cloudFiles", daemon=True).start()

    def _accept(self, query: StreamingQuery) -> Connection | None:
        with self.listening:
            self._server.settimeout(0.2)
            while query.isActive:
                with suppress(TimeoutError):
                    return Connection(self._server.accept()[0].detach())
        return None

    def _serve(self, query: StreamingQuery, checkpoint: str) -> None:
        planner = self._accept(query)
        if planner is None:
            return
        # Spark cancels the jobs of this group when the query stops.
        self._source.spark.sparkContext.setJobGroup(query.runId, "widen surveys the new files")
        batches = _Batches(self._source, checkpoint)
        # The planner's process ends with the query.
        with planner, _checkpoint_locks[checkpoint], closing(batches), suppress(EOFError, ConnectionError):
            while not _is_exiting.is_set():
                if planner.poll(0.2):
                    planner.send(batches.answer(*planner.recv()))
