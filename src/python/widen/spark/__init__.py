"""Reads on Spark's executors, each of which needs this package, and the files at the driver's paths."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow
from pyspark.sql import DataFrame, SparkSession

from .. import _core
from .._arguments import GivenSchema, Option, Paths, path_list, settings
from .._results import Error, warn
from .._running import Running
from ._executors import Executors, location
from ._transfer import received, sent_type

__all__ = ["read", "register"]


def read(
    spark: SparkSession, paths: Paths, *, schema: GivenSchema | None = None, auto: bool | None = None, **options: Option
) -> DataFrame:
    """The rows of `widen.read`. The schema is settled, and a schemaLocation evolves, once and during this call."""
    running = Running()
    executors = Executors(spark, settings(options, schema, auto))
    places = [location(path) for path in path_list(paths)]
    plan = running.run(_core.plan, places, executors.settings, executors.cluster(running))
    warn(running.told.changes, running.told.notes)
    tasks = executors.tasks(plan)

    def convert(numbers: Iterator[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for batch in numbers:
            for number in batch["id"].to_pylist():
                yield from tasks[number].batches()

    rows = plan[2]
    return received(spark.range(0, len(tasks), 1, len(tasks)).mapInArrow(convert, sent_type(rows)), rows)


def register(spark: SparkSession) -> None:
    """Lets `spark.readStream.format("cloudFiles")` run in this session. It needs Spark 4.2 or later."""
    if type(spark).__module__.startswith("pyspark.sql.connect"):
        raise Error(
            "[UNSUPPORTED_FEATURE] widen needs a SparkContext, which Spark Connect lacks", "UNSUPPORTED_FEATURE"
        )
    if tuple(map(int, spark.version.split(".")[:2])) < (4, 2):
        text = f"[UNSUPPORTED_FEATURE] cloudFiles needs Spark 4.2 or later, and this is {spark.version}"
        raise Error(text, "UNSUPPORTED_FEATURE")
    from ._cloud_files import install

    install(spark)
