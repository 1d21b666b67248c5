"""Columns for pandas. Left to itself, pyarrow makes objects of decimals, and floats of integers beside a null."""

from __future__ import annotations

import pandas
import pyarrow

_DIGITS_OF_A_FLOAT = 15
_NULLABLE = {
    pyarrow.bool_(): pandas.BooleanDtype(),
    pyarrow.int8(): pandas.Int8Dtype(),
    pyarrow.int16(): pandas.Int16Dtype(),
    pyarrow.int32(): pandas.Int32Dtype(),
    pyarrow.int64(): pandas.Int64Dtype(),
}


def _as_floats_if_exact(decimals: pyarrow.ChunkedArray) -> pyarrow.ChunkedArray:
    # Only the way through text gives the nearest float.
    floats = decimals.cast(pyarrow.string()).cast(pyarrow.float64())
    if decimals.type.precision <= _DIGITS_OF_A_FLOAT:
        return floats
    try:
        return floats if floats.cast(pyarrow.string()).cast(decimals.type).equals(decimals) else decimals
    except pyarrow.ArrowInvalid:
        return decimals


def _series(column: pyarrow.ChunkedArray) -> pandas.Series:
    if pyarrow.types.is_nested(column.type):
        return column.to_pandas(types_mapper=pandas.ArrowDtype)
    if pyarrow.types.is_decimal(column.type):
        column = _as_floats_if_exact(column)
    return column.to_pandas(types_mapper=_NULLABLE.get if column.null_count else None, date_as_object=False)


def data_frame(table: pyarrow.Table) -> pandas.DataFrame:
    return pandas.DataFrame(dict(zip(table.column_names, map(_series, table.columns), strict=True)), copy=False)
