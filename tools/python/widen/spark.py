"""Reads on Spark's executors, each of which needs this package, and the files at the driver's paths."""

from __future__ import annotations

import itertools
import json
import logging
from collections.abc import Iterator
from functools import partial

import pyarrow
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from . import Error, Profile, Schema, _core
from ._arguments import Option, Paths, path_list, settings, tell, with_recipe

__all__ = ["read"]
_TASK_BYTES = 128 << 20
_log = logging.getLogger("widen")


def _tasks(files: list[_core.File], cores: int) -> list[list[_core.File]]:
    """Runs of neighbouring files, so that the rows keep their order."""
    ends = list(itertools.accumulate(file[4] for file in files))
    share = max(1, min(_TASK_BYTES, -(-ends[-1] // cores)))
    runs = itertools.groupby(zip(files, ends, strict=True), lambda entry: (entry[1] - entry[0][4] // 2) // share)
    return [[file for file, _ in run] for _, run in runs]


def _profile_part(how: _core.Settings, known: Schema | None, files: list[_core.File]) -> Profile | Error:
    """An error travels as a value: Spark would try it again, and wrap it in its own."""
    try:
        return _core.profile_part(files, how, known)
    except Error as error:
        return error


def _merge(first: Profile | Error, second: Profile | Error) -> Profile | Error:
    return first if isinstance(first, Error) else second if isinstance(second, Error) else first.merge(second)


def read(
    spark: SparkSession, paths: Paths, *, schema: str | Schema | None = None, auto: bool = True, **options: Option
) -> DataFrame:
    """The rows of `widen.read`. The schema is settled, and a schemaLocation evolves, once and during this call."""
    context = spark.sparkContext
    how = settings(options, schema, auto, threads=1)

    def profile(files: list[_core.File], known: Schema | None, recipe: _core.Recipe) -> Profile:
        parts = _tasks(files, context.defaultParallelism)
        merged: Profile | Error = (
            context.parallelize(parts, len(parts))
            .map(partial(_profile_part, with_recipe(how, recipe), known))
            .reduce(_merge)
        )
        if isinstance(merged, Error):
            raise merged
        return merged

    files, settled, rows, recipe, changes, notes, advice = _core.settle(path_list(paths), how, profile)
    tell(advice + changes + notes)
    how = with_recipe(how, recipe)
    tasks = _tasks(files, context.defaultParallelism)

    def convert(numbers: Iterator[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for batch in numbers:
            for number in batch["id"].to_pylist():
                reader = _core.read_part(tasks[number], how, settled)
                yield from pyarrow.RecordBatchReader.from_stream(reader)
                if reader.summary["dropped"] or reader.summary["malformed"] or "passed_over" in reader.summary:
                    _log.warning("from %s on: %s", tasks[number][0][0], reader.summary)

    columns = StructType.fromJson(json.loads(rows.to_json())).toNullable()
    return spark.range(0, len(tasks), 1, len(tasks)).mapInArrow(convert, columns)
