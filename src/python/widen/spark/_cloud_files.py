"""What Spark does not let a Python data source do, done around `load` and `start`.

It cannot add the rescue column to a given schema, hide `_metadata`, learn the query's checkpoint, or keep Delta's sink
from cutting a value down to the table's type. Streams of other formats pass through unchanged.
"""

from __future__ import annotations

import re
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self
from urllib.parse import unquote

from pyspark.sql import SparkSession
from pyspark.sql.classic.dataframe import DataFrame
from pyspark.sql.streaming import DataStreamReader, DataStreamWriter, StreamingQuery
from pyspark.sql.types import StructType

from .._core import Schema
from .._results import Error
from .._tables import require_loader
from ._bad_records import BadRecords
from ._data_source import ADDRESS_OPTION, CloudFiles
from ._driver import Run, Source
from ._executors import location
from ._transfer import received, sent_type

_METADATA = "_metadata"
# Under Spark's own policy, a sink stores 12.75 in an INT column as 12, whatever the mode of the stream.
_NO_LOSSY_CASTS = "spark.sql.storeAssignmentPolicy", "STRICT"
_NEW_TABLES_WIDEN = "spark.databricks.delta.properties.defaults.enableTypeWidening", "true"

_sessions: weakref.WeakSet[SparkSession] = weakref.WeakSet()
# By their addresses, each with its options by their plain names.
_sources: dict[str, tuple[Source, dict[str, str]]] = {}


def _plain_name(key: str) -> str:
    return re.sub(r"^cloudfiles\.", "", key.lower())


def _hide_metadata(frame: DataFrame) -> DataFrame:
    """As Spark hides the second key of a join: `*` leaves it out, and its name finds it."""
    position = frame.columns.index(_METADATA)
    column = frame._jdf.queryExecution().analyzed().output().slice(position, position + 1)
    shown = frame.drop(_METADATA)
    project = frame.sparkSession._jvm.org.apache.spark.sql.catalyst.plans.logical.Project
    shown._jdf.queryExecution().analyzed().setTagValue(project.hiddenOutputTag(), column)
    return shown


class _Reader(DataStreamReader):  # type: ignore[misc]
    """Keeps the options itself too, since Spark would pass their names on in lower case."""

    def __init__(self, spark: SparkSession) -> None:
        super().__init__(spark)
        self._format = ""
        self._schema: StructType | str | None = None
        self._options: list[tuple[str, str]] = []

    def format(self, source: str) -> Self:
        self._format = source
        super().format(source)
        return self

    def schema(self, schema: StructType | str) -> Self:
        self._schema = schema
        super().schema(schema)
        return self

    def option(self, key: str, value: object) -> Self:
        return self.options(**{key: value})

    def options(self, /, **options: object) -> Self:
        self._options += [(key, str(value)) for key, value in options.items() if value is not None]
        super().options(**options)
        return self

    def load(
        self,
        path: str | None = None,
        format: str | None = None,
        schema: StructType | str | None = None,
        **options: object,
    ) -> DataFrame:
        if (format or self._format).lower() != "cloudfiles":
            return super().load(path, format, schema, **options)
        self.options(**options, **{} if path is None else {"path": path})
        given = self._schema if schema is None else schema
        named = {_plain_name(key): value for key, value in self._options}
        if not named.get("path"):
            raise Error("[INVALID_OPTION_VALUE] cloudFiles has no path. Give one to load()", "INVALID_OPTION_VALUE")
        taken = [
            (key, location(value) if _plain_name(key).endswith(("location", "destination")) else value)
            for key, value in self._options
            if _plain_name(key) not in ("path", "badrecordspath")
        ]
        ddl = Schema.from_json(given.json()).to_ddl() if isinstance(given, StructType) else given
        bad_records = BadRecords.at(location(named["badrecordspath"]), named) if "badrecordspath" in named else None
        if bad_records and ddl:
            ddl = bad_records.added_to(ddl)
        elif bad_records:
            taken.append(("schemaHints", bad_records.added_to(named.get("schemahints"))))
        source = Source(
            self._spark,
            location(named["path"]),
            [("includeMetadata", "true"), *taken],
            ddl,
            named.get("sniff", "").lower() == "true",
            bad_records,
        )
        _sources[source.address] = source, named
        plain = DataStreamReader(self._spark).option(ADDRESS_OPTION, source.address)
        frame = received(plain.load(format=CloudFiles.name(), schema=sent_type(source.rows)), source.rows)
        frame = frame.drop(bad_records.column) if bad_records else frame
        return frame if "includemetadata" in named else _hide_metadata(frame)


@contextmanager
def _set_meanwhile(spark: SparkSession, name: str, value: str) -> Iterator[None]:
    """A query keeps the settings that it was started with. One of the user's own stays."""
    is_free = spark.conf.get(name, None) is None
    if is_free:
        spark.conf.set(name, value)
    try:
        yield
    finally:
        if is_free:
            spark.conf.unset(name)


def _widens(named: dict[str, str]) -> bool:
    usual = "widening" if named.get("sniff", "").lower() == "true" else ""
    return named.get("schemaevolutionmode", usual).lower().endswith("widening")


class _Writer(DataStreamWriter):  # type: ignore[misc]
    def __init__(self, frame: DataFrame, sources: list[tuple[Source, dict[str, str]]]) -> None:
        super().__init__(frame)
        self._sources = sources
        conf = self._spark.conf
        # On Databricks a table is Delta's unless it says otherwise.
        if conf.get("spark.sql.sources.default", None) is None and "Delta" in conf.get("spark.sql.extensions", ""):
            self.format("delta")

    def start(self, *arguments: Any, **keywords: Any) -> StreamingQuery:
        return self._run(lambda: DataStreamWriter.start(self, *arguments, **keywords))

    def toTable(self, *arguments: Any, **keywords: Any) -> StreamingQuery:
        return self._run(lambda: DataStreamWriter.toTable(self, *arguments, **keywords))

    def _run(self, start: Callable[[], StreamingQuery]) -> StreamingQuery:
        runs = []
        with ExitStack() as settings, ExitStack() as unless_started:
            settings.enter_context(_set_meanwhile(self._spark, *_NO_LOSSY_CASTS))
            if any(_widens(named) for _, named in self._sources):
                settings.enter_context(_set_meanwhile(self._spark, *_NEW_TABLES_WIDEN))
            for source, _ in self._sources:
                runs.append(Run(source))
                unless_started.push(runs[-1].listening)
            query = start()
            root = location(unquote(query._jsq.streamingQuery().resolvedCheckpointRoot()))
            unless_started.pop_all()
        for number, (run, (_, named)) in enumerate(zip(runs, self._sources, strict=True)):
            own = f"{root}/_widen/checkpoint{f'-{number}' if number else ''}"
            run.serve(query, location(named.get("checkpointlocation", own)))
        return query


def _writer_for(frame: DataFrame) -> DataStreamWriter:
    leaves = frame._jdf.queryExecution().analyzed().collectLeaves()
    streams = (leaves.apply(i) for i in range(leaves.size()))
    addresses = [one.extraOptions().get(ADDRESS_OPTION) for one in streams if one.nodeName() == "StreamingRelationV2"]
    sources = [_sources[address] for address in dict.fromkeys(addresses) if address in _sources]
    return _Writer(frame, sources) if sources else DataStreamWriter(frame)


def install(spark: SparkSession) -> None:
    require_loader()
    spark.dataSource.register(CloudFiles)
    _sessions.add(spark)
    SparkSession.readStream = property(lambda own: _Reader(own) if own in _sessions else DataStreamReader(own))
    DataFrame.writeStream = property(_writer_for)
