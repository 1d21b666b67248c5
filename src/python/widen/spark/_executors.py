"""What runs on the executors: surveying the files, and converting them."""

from __future__ import annotations

import re
import sys
import zipimport
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pyarrow
from pyspark import Accumulator, AccumulatorParam, TaskContext
from pyspark.sql import SparkSession

from .. import _core
from .._arguments import with_recipe
from .._reader import Reader
from .._results import Told, counts_text, has_losses, warn
from .._running import Running
from ._bad_records import BadRecords
from ._transfer import sent


def location(path: str) -> str:
    """Hadoop's spelling of a path, as widen's. A file system that widen lacks becomes a URL, and so is refused."""
    match = re.fullmatch(r"([a-z][a-z0-9]+):(/+)(.*)", path, re.DOTALL)
    if not match:
        return path
    return "/" + match[3] if match[1] == "file" else f"{'s3' if match[1] == 's3a' else match[1]}://{match[3]}"


def _spare_the_next_task() -> None:
    """Spark renews Python's import caches before each task, and every importer of its zip files then reads their index
    again, for some 0.2 s in all. An importer that is needed later is made anew."""
    for path, importer in list(sys.path_importer_cache.items()):
        if isinstance(importer, zipimport.zipimporter):
            del sys.path_importer_cache[path]


class _DriversLog(AccumulatorParam):  # type: ignore[misc]
    """Nobody reads the logs of executors. Spark adds their lines up on the driver, which logs them."""

    def zero(self, value: list[str]) -> list[str]:
        return []

    def addInPlace(self, value1: list[str], value2: list[str]) -> list[str]:
        if TaskContext.get() is not None:
            return value1 + value2
        warn(value2)
        return []


@dataclass(frozen=True)
class Task:
    part: _core.Task
    settings: _core.Settings
    settled: _core.Schema
    log: Accumulator[list[str]]
    bad_records: BadRecords | None

    def batches(self) -> Iterator[pyarrow.RecordBatch]:
        call = _core.Call()
        rows = Reader(_core.read_task(call, self.part, self.settings, self.settled), Told(call))
        for position, batch in enumerate(pyarrow.RecordBatchReader.from_stream(rows)):
            yield sent(self.bad_records.set_aside(batch, position, self.settings) if self.bad_records else batch)
        _spare_the_next_task()
        if has_losses(rows.summary):
            self.log.add([f"a task had {counts_text(rows.summary)}", *rows.notes, *map(str, rows.misfits)])


def _survey(how: _core.Settings, known: _core.Schema | None, task: _core.Task) -> _core.Survey:
    _spare_the_next_task()
    return _core.survey_task(_core.Call(), task, how, known)


class Executors:
    """The driver's view of them."""

    def __init__(self, spark: SparkSession, how: _core.Settings, bad_records: BadRecords | None = None) -> None:
        self.settings = how
        self._bad_records = bad_records
        self._spark = spark
        self._log: Accumulator[list[str]] = spark.sparkContext.accumulator([], _DriversLog())

    def _for_a_task(self, recipe: _core.Recipe) -> _core.Settings:
        """Spark gives each task one core."""
        return *with_recipe(self.settings, recipe)[:3], 1

    def cluster(self, running: Running | None = None) -> _core.Cluster:
        context = self._spark.sparkContext

        def survey(tasks: list[_core.Task], known: _core.Schema | None, recipe: _core.Recipe) -> list[_core.Survey]:
            work = partial(_survey, self._for_a_task(recipe), known)
            surveys: list[_core.Survey] = context.parallelize(tasks, len(tasks)).map(work).collect()
            return surveys

        task_bytes = self._spark._jconf.filesMaxPartitionBytes()
        # A job belongs to the group and the pool of the thread that starts it.
        return running.on_caller(survey) if running else survey, context.defaultParallelism, task_bytes

    def tasks(self, plan: _core.Plan) -> list[Task]:
        parts, settled, _, recipe = plan
        how = self._for_a_task(recipe)
        return [Task(part, how, settled, self._log, self._bad_records) for part in parts]
