"""The rows of a read, and their ways into other libraries. Each library is imported only when it is asked for."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from . import _core, _display
from ._description import Description
from ._results import Advice, Change, Error, Lines, Misfit, PassedOver, Told, html_of, misfits_of, passed_over_of
from ._running import raising_what_signals_raise

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class Reader:
    """Rows as an Arrow stream, for pyarrow, Polars, DuckDB and pandas."""

    __module__ = "widen"

    def __init__(self, rows: _core.Rows, told: Told, previews: bool = True) -> None:
        self._rows = rows
        self._told = told
        self._previews = previews

    @property
    def schema(self) -> _core.Schema:
        return self._rows.schema

    @property
    def changes(self) -> Lines[Change]:
        return Lines(self._told.changes)

    @property
    def advice(self) -> Lines[Advice]:
        return Lines(self._told.advice)

    @property
    def notes(self) -> list[str]:
        return list(self._told.update().notes)

    @property
    def summary(self) -> dict[str, int]:
        """Of the latest pass over the rows."""
        return self._rows.summary()[0]

    @property
    def misfits(self) -> Lines[Misfit]:
        return misfits_of(self._rows.summary()[1])

    @property
    def passed_over(self) -> Lines[PassedOver]:
        return passed_over_of(self._rows.summary()[2])

    def to_arrow(self) -> pyarrow.Table:
        import pyarrow

        return pyarrow.table(self)

    def to_polars(self) -> polars.DataFrame:
        import polars

        return polars.DataFrame(self)

    def to_pandas(self) -> pandas.DataFrame:
        """A decimal column has floats if each prints as its value does. No other value changes either."""
        from ._pandas import data_frame

        return data_frame(self.to_arrow())

    def head(self, rows: int = 10) -> pyarrow.Table:
        """The first rows, from a pass of their own that ends with them."""
        if rows < 0:
            raise Error(f"[INVALID_OPTION_VALUE] head() takes 0 rows or more, not {rows}", "INVALID_OPTION_VALUE")
        return Reader(self._rows.first(rows), self._told, previews=False).to_arrow()

    def describe(self, threads: int = 0) -> Description:
        with raising_what_signals_raise():
            return Description.parse(self._rows.describe(threads))

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.stream()

    def __repr__(self) -> str:
        return f"Reader({self.schema.to_ddl()!r})"

    def _repr_html_(self) -> str:
        lines = self._rows.json_lines(10).split("\n")[:-1] if self._previews else []
        # As text, a number keeps all its digits.
        rows = [json.loads(line, parse_float=str, parse_constant=str).values() for line in lines]
        head = [f"{name}: {kind}" for name, kind in self.schema.columns]
        return _display.table(head, rows) + html_of("The first rows." if rows else "", self.changes, self.advice)
