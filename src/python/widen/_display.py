"""HTML for notebooks. Every text in it is escaped here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

_MOST_ROWS = 200


@dataclass(frozen=True)
class Chart:
    """A cell that shows a bar for each count."""

    counts: list[int]

    def svg(self) -> str:
        step, tallest = 8, 24
        heights = [count and 1 + (tallest - 1) * count // max(self.counts) for count in self.counts]
        bars = "".join(
            f'<rect x="{place * step}" y="{tallest - height}" width="{step - 1}" height="{height}" fill="#4c78a8"/>'
            for place, height in enumerate(heights)
        )
        return f'<svg width="{len(heights) * step}" height="{tallest}">{bars}</svg>' if bars else ""


def _row(tag: str, cells: Iterable[object]) -> str:
    texts = (cell.svg() if isinstance(cell, Chart) else escape("" if cell is None else str(cell)) for cell in cells)
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts) + "</tr>"


def table(head: Sequence[str], rows: Sequence[Iterable[object]]) -> str:
    body = [_row("td", row) for row in rows[:_MOST_ROWS]]
    if len(rows) > _MOST_ROWS:
        body.append(_row("td", [f"and {len(rows) - _MOST_ROWS} more"]))
    return f"<table><thead>{_row('th', head)}</thead><tbody>{''.join(body)}</tbody></table>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def schema_html(columns: list[tuple[str, str]]) -> str:
    return table(("column", "type"), columns)
