"""How rows cross from Python into the JVM.

Spark reads a decimal out of Arrow through a BigInteger, which can take a third of all its time. So a column of up to 18
digits crosses as its unscaled integers, and Spark's own expression for that makes it a decimal again.
"""

from __future__ import annotations

import json

import pyarrow
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.types import DecimalType, LongType, StructField, StructType

from .._core import Schema

_LONG_DIGITS = 18


def _spark_type(rows: Schema) -> StructType:
    return StructType.fromJson(json.loads(rows.to_json())).toNullable()


def _is_short(field: StructField) -> bool:
    return isinstance(field.dataType, DecimalType) and field.dataType.precision <= _LONG_DIGITS


def sent_type(rows: Schema) -> StructType:
    return StructType(
        [StructField(field.name, LongType()) if _is_short(field) else field for field in _spark_type(rows)]
    )


def _unscaled(column: pyarrow.Array) -> pyarrow.Array:
    """The first of a value's two 64-bit halves is all of it."""
    validity, values = column.buffers()
    count = column.offset + len(column)
    low_halves = memoryview(values).cast("B")[: 16 * count].cast("q")[::2].tobytes()
    buffers = [validity, pyarrow.py_buffer(low_halves)]
    return pyarrow.Array.from_buffers(pyarrow.int64(), len(column), buffers, column.null_count, column.offset)


def sent(batch: pyarrow.RecordBatch) -> pyarrow.RecordBatch:
    columns = [
        _unscaled(column)
        if pyarrow.types.is_decimal128(column.type) and column.type.precision <= _LONG_DIGITS
        else column
        for column in batch.columns
    ]
    return pyarrow.RecordBatch.from_arrays(columns, batch.schema.names)


def received(frame: DataFrame, rows: Schema) -> DataFrame:
    """From a frame of the `sent_type`."""
    sql = frame.sparkSession._jvm.org.apache.spark.sql
    make_decimal, convert = sql.catalyst.expressions.MakeDecimal, sql.classic.ExpressionUtils
    attributes = frame._jdf.queryExecution().analyzed().output()

    def column(position: int, field: StructField) -> Column:
        if not _is_short(field):
            return functions.col("`" + field.name.replace("`", "``") + "`")
        made = make_decimal(attributes.apply(position), field.dataType.precision, field.dataType.scale, False)
        return Column(convert.column(made)).alias(field.name, metadata=field.metadata)

    fields = _spark_type(rows).fields
    return frame.select(*(column(*entry) for entry in enumerate(fields))) if any(map(_is_short, fields)) else frame
