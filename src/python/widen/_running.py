"""Python handles signals only between its own steps. So a long call works on another thread, and the caller waits."""

from __future__ import annotations

import os
import queue
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FrameType
from typing import Any, TypeVar

from . import _core
from ._results import Progress, Told

T = TypeVar("T")
OnProgress = Callable[[Progress], object]
_PLAIN_TEXT = (".csv", ".tsv", ".psv", ".json", ".jsonl", ".ndjson", ".geojson", ".xml")


def _settle(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:
        outcome.set_exception(error)


def _is_soon_read(paths: list[str], how: _core.Settings) -> bool:
    """Whether the paths are small local files of plain text, so that a Ctrl-C can wait for the call's end."""
    if len(paths) > 16 or any(word in name.lower() for name, _ in how[0] for word in ("compression", "location")):
        return False
    are_plain = all(path.lower().endswith(_PLAIN_TEXT) and os.path.isfile(path) for path in paths)
    try:
        return are_plain and sum(map(os.path.getsize, paths)) < 8 << 20
    except OSError:  # The call itself reports a file that has just gone.
        return False


@contextmanager
def raising_what_signals_raise() -> Iterator[None]:
    """For a call that takes rows from Python on this thread.

    Arrow's interface carries only a text, so the KeyboardInterrupt of a Ctrl-C inside a generator would come out as an
    Error, which `except Exception` swallows.
    """
    raised: list[BaseException] = []

    def note(handler: Callable[[int, FrameType | None], object], number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as error:
            raised.append(error)
            raise

    with ExitStack() as handlers:
        for number in signal.valid_signals() if threading.current_thread() is threading.main_thread() else ():
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(note, handler))
                handlers.callback(signal.signal, number, handler)
        try:
            yield
        except Exception:
            if raised:
                raise raised[0] from None
            raise


class Running:
    """One call of the library. Every callback runs on the caller's thread, and an exception in one stops the call."""

    def __init__(self, progress: OnProgress | None = None, stop: threading.Event | None = None) -> None:
        self.call = _core.Call()
        self.told = Told(self.call)
        self._progress = progress
        self._stop = stop
        self._shown = (0, 0, False)
        self._errands: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()

    def take_told(self) -> Told:
        told, self.told = self.told.update(), Told(self.call)
        return told

    def on_caller(self, callback: Callable[..., T]) -> Callable[..., T]:
        def hand_over(*arguments: object) -> T:
            answer: Future[T] = Future()
            self._errands.put((partial(callback, *arguments), answer))
            return answer.result()

        return hand_over

    def run_on_files(self, function: Callable[..., T], paths: list[str], how: _core.Settings, *more: object) -> T:
        """Does what `run` does. A thread would take longer to start than a few small files take to read."""
        if self._progress or not _is_soon_read(paths, how):
            return self.run(function, paths, how, *more)
        try:
            return function(self.call, paths, how, *more)
        finally:
            self.told.update()

    def run(self, function: Callable[..., T], *arguments: object) -> T:
        outcome: Future[T] = Future()
        outcome.add_done_callback(lambda _: self._errands.put(None))
        work = partial(function, self.call, *arguments)
        threading.Thread(target=_settle, args=(outcome, work), name="widen", daemon=True).start()
        errand = None
        try:
            while not outcome.done():
                errand = self._next_errand()
                self.told.update()
                self._show_progress()
                if errand:
                    errand[1].set_result(errand[0]())
                if self._stop and self._stop.is_set():
                    self.call.stop()
        except BaseException:
            # The work ends where it is safe to. A second Ctrl-C leaves it to end by itself.
            self.call.stop()
            while not outcome.done():
                if errand and not errand[1].done():
                    errand[1].set_exception(InterruptedError())
                errand = self._next_errand()
            raise
        self.told.update()
        self._show_progress()
        return outcome.result()

    def _next_errand(self) -> tuple[Callable[[], Any], Future[Any]] | None:
        try:
            return self._errands.get(timeout=0.1)
        except queue.Empty:
            return None

    def _show_progress(self) -> None:
        now = self.call.progress()
        if self._progress and now != self._shown and now[1] != 0:
            self._shown = now
            self._progress(Progress(min(now[0], now[1]), now[1], "convert" if now[2] else "profile"))
