"""The Python data source. Spark plans it in a process without a SparkContext, so it asks the program's own process."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from multiprocessing.connection import Client, Connection
from typing import Any

import pyarrow
from pyspark.sql.datasource import DataSource, DataSourceStreamReader, InputPartition
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.streaming.datasource import ReadAllAvailable, ReadLimit, ReadMaxFiles, SupportsTriggerAvailableNow
from pyspark.sql.types import StructType

from .._results import Error

ADDRESS_OPTION = "widen.driver"
_OFFSET_VERSION = 1
_NOT_OURS = (
    "[UNSUPPORTED_FEATURE] cloudFiles runs only as a stream, which spark.readStream defines and writeStream starts, "
    "both after widen.spark.register(spark). For a batch, call widen.spark.read"
)

Offset = dict[str, int]


def _offset(batch: int) -> Offset:
    return {"version": _OFFSET_VERSION, "batch": batch}


def _batch_of(offset: Offset) -> int:
    if offset.get("version") != _OFFSET_VERSION or "batch" not in offset:
        text = f"[UNSUPPORTED_FORMAT_VERSION] The offset {offset} is of another source, or of a later release of widen"
        raise Error(text + ". Give a new checkpointLocation", "UNSUPPORTED_FORMAT_VERSION")
    return offset["batch"]


class CloudFiles(DataSource):  # type: ignore[misc]
    @classmethod
    def name(cls) -> str:
        return "cloudFiles"

    def schema(self) -> StructType:
        raise Error(_NOT_OURS, "UNSUPPORTED_FEATURE")

    def streamReader(self, schema: StructType) -> DataSourceStreamReader:
        return _StreamReader(self.options.get(ADDRESS_OPTION, ""), schema)


class _StreamReader(DataSourceStreamReader, SupportsTriggerAvailableNow):  # type: ignore[misc]
    def __init__(self, address: str, schema: StructType) -> None:
        self._address = address
        self._columns = to_arrow_schema(schema, timezone="UTC")

    @cached_property
    def _driver(self) -> Connection:
        try:
            return Client(self._address, "AF_UNIX")
        except OSError as error:
            raise Error(_NOT_OURS, "UNSUPPORTED_FEATURE") from error

    def _ask(self, method: str, *arguments: object) -> Any:
        self._driver.send((method, arguments))
        answer = self._driver.recv()
        if isinstance(answer, Error):
            raise answer
        return answer

    def initialOffset(self) -> Offset:
        return _offset(-1)

    def prepareForTriggerAvailableNow(self) -> None:
        self._ask("end_at_next_look")

    def getDefaultReadLimit(self) -> ReadLimit:
        """Any limit stands for those of the options. Only the trigger `once` asks for none."""
        return ReadMaxFiles(1)

    def latestOffset(self, start: Offset, limit: ReadLimit) -> Offset:
        return _offset(self._ask("next_batch", _batch_of(start), isinstance(limit, ReadAllAvailable)))

    def partitions(self, start: Offset, end: Offset) -> Sequence[InputPartition]:
        if start == end:
            return []
        return [InputPartition(task) for task in self._ask("tasks", _batch_of(start), _batch_of(end))]

    def read(self, partition: InputPartition) -> Iterator[pyarrow.RecordBatch]:
        # The types are the same, but Spark has its own names for the parts of a map, and lets every field be null.
        return (batch.cast(self._columns) for batch in partition.value.batches())
