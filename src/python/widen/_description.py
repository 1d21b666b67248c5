"""The first look at a read."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Self

from . import _core, _display


@dataclass(frozen=True)
class Described:
    """A row of `widen describe`. Unless it is `exact`, `distinct` is an estimate, and each count a lower bound."""

    column: str
    type: str
    nulls: int
    distinct: int | None
    min: str | None
    max: str | None
    mean: float | None
    commonest: list[tuple[str, int]]
    histogram: list[int]
    values: int
    exact: bool

    def _texts(self) -> list[str]:
        distinct = "" if self.distinct is None else f"{'' if self.exact else '~'}{self.distinct}"
        mean = "" if self.mean is None else f"{self.mean:.6g}"
        commonest = ", ".join(f"{value} ({count}{'' if self.exact else '+'})" for value, count in self.commonest[:3])
        texts = self.column, self.type, str(self.nulls), distinct, self.min or "", self.max or "", mean, commonest
        return [_core.printable(text if len(text) <= 60 else text[:59] + "…") for text in texts]


class Description(dict[str, Described]):
    """Has each column by its dotted path. A notebook shows it as a table with small charts."""

    __module__ = "widen"
    _HEAD = ("column", "type", "nulls", "distinct", "min", "max", "mean", "commonest")

    @classmethod
    def parse(cls, lines: str) -> Self:
        described = cls()
        for row in map(json.loads, lines.split("\n")[:-1]):
            row["mean"] = None if row["mean"] is None else float(row["mean"])
            row["commonest"] = [(one["value"], one["count"]) for one in row["commonest"] or []]
            row["histogram"] = row["histogram"] or []
            described[row["column"]] = Described(**row)
        return described

    def __repr__(self) -> str:
        rows = [self._HEAD, *(one._texts() for one in self.values())]
        widths = [max(map(len, texts)) for texts in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _repr_html_(self) -> str:
        rows = [
            [*one._texts(), _display.Chart(one.histogram or [count for _, count in one.commonest])]
            for one in self.values()
        ]
        return _display.table([*self._HEAD, ""], rows)
