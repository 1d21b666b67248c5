"""A cloudFiles source in the program's own process, where it answers the planner of each query that reads it."""

from __future__ import annotations

import atexit
import os
import socket
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection

from pyspark.sql import SparkSession
from pyspark.sql.streaming import StreamingQuery

from .. import _core
from .._results import Error, Told, warn
from .._running import Running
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
    def __init__(self, spark: SparkSession, path: str, options: _core.Recipe, schema: str | None, auto: bool) -> None:
        # Only this user can enter it, which guards the socket.
        self._folder = tempfile.TemporaryDirectory(prefix="widen-")
        self.address = os.path.join(self._folder.name, "planner")
        self.spark = spark
        self.path = path
        # A later schemaLocation wins. Without one, the schema lasts as long as this object.
        own = [] if schema else [("schemaLocation", self._folder.name)]
        self.executors = Executors(spark, (own + options, schema, auto, 0))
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


class Run:
    """One source of one query. It listens from now on, since the planner may call before `start` has returned."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.listening = ExitStack()
        self._server = self.listening.enter_context(source.listen())
        self._call = _core.Call()

    def serve(self, query: StreamingQuery, checkpoint: str) -> None:
        self._query = query
        self._checkpoint = checkpoint
        threading.Thread(target=self._serve, name="widen cloudFiles", daemon=True).start()

    def _goes_on(self) -> bool:
        return not _is_exiting.is_set() and self._query.isActive

    def _accept(self) -> Connection | None:
        with self.listening:
            self._server.settimeout(0.2)
            while self._goes_on():
                with suppress(TimeoutError):
                    return Connection(self._server.accept()[0].detach())
        return None

    def _serve(self) -> None:
        planner = self._accept()
        if planner is None:
            return
        # Spark cancels the jobs of this group when the query stops.
        self._source.spark.sparkContext.setJobGroup(self._query.runId, "widen surveys the new files")
        self._stream: _core.FileStream | None = None
        with planner, _checkpoint_locks[self._checkpoint], suppress(EOFError, ConnectionError), ExitStack() as self._end:
            while planner.poll(0.5) or self._goes_on():
                if _is_exiting.is_set():
                    break
                if planner.poll():
                    planner.send(self._answer(*planner.recv()))

    def _answer(self, method: str, arguments: tuple[object, ...]) -> object:
        try:
            if self._stream is None:
                source = self._source
                self._stream = _core.FileStream(
                    self._call, source.path, self._checkpoint, source.executors.settings, source.executors.cluster(), source.rows
                )
                self._end.callback(self._stream.close)
            return self._tasks(self._stream, *arguments) if method == "tasks" else getattr(self._stream, method)(*arguments)  # type: ignore[arg-type]
        except Error as error:
            return error
        except Exception as error:
            # That of a failed job holds objects of the JVM, which cannot be sent.
            return Error(f"{type(error).__name__}: {error}")
        finally:
            told = Told(self._call).update()
            warn(told.changes, told.notes)

    def _tasks(self, stream: _core.FileStream, start: int, end: int) -> list[Task]:
        if end != start + 1:
            text = "[UNSUPPORTED_FEATURE] Spark asks for several batches as one. Turn asyncProgressTrackingEnabled off"
            raise Error(text, "UNSUPPORTED_FEATURE")
        return self._source.executors.tasks(stream.plan(end))
