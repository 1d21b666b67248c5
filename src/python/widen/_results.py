"""What the calls give back and tell."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Literal, Self, TypeVar

from . import _core, _display
from ._arguments import Option, options_of

log = logging.getLogger("widen")


def warn(*lists: Iterable[str]) -> None:
    for texts in lists:
        for text in texts:
            log.warning("%s", text)


class Error(Exception):
    """Has the command's message. `line` is 0 where the error has no place."""

    __module__ = "widen"

    def __init__(self, message: str, error_class: str = "", file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.error_class = error_class
        self.file = file
        self.line = line
        self.column = column


class _Line(str):
    """A line as the command prints it, with its parts as attributes."""

    _head: ClassVar[tuple[str, ...]]

    @classmethod
    def _of(cls, text: str, /, **parts: object) -> Self:
        line = cls(_core.printable(text))
        vars(line).update(parts)
        return line

    def _cells(self) -> Iterable[object]:
        raise NotImplementedError


def _place(file: str, line: int) -> str:
    return f"{file}:{line}" if line else file


class Change(_Line):
    kind: Literal["added", "removed", "widened", "replaced"]
    path: list[str]
    old_type: str
    new_type: str
    value: str | None
    file: str
    line: int

    _head = ("column", "change", "from", "to", "caused by", "at")

    def _cells(self) -> Iterable[object]:
        old, new = ("" if name == "VOID" else name for name in (self.old_type, self.new_type))
        return ".".join(self.path), self.kind, old, new, self.value, _place(self.file, self.line)


class Advice(_Line):
    """Each of `choices` has options that remove the cause, to pass on with `**`."""

    path: list[str]
    message: str
    choices: list[dict[str, Option]]
    is_proved: bool
    is_taken: bool

    _head = ("column", "seen", "", "options")

    def _cells(self) -> Iterable[object]:
        verb = "took" if self.is_taken else "try" if self.choices else ""
        return ".".join(self.path), self.message, verb, " or ".join(map(str, self.choices))


class Misfit(_Line):
    """The values of one column that did not fit it for one reason, and the place of the first."""

    path: list[str]
    reason: str
    values: int
    file: str
    line: int
    remedy: str

    _head = ("column", "values", "reason", "first at", "try")

    def _cells(self) -> Iterable[object]:
        return ".".join(self.path), self.values, self.reason, _place(self.file, self.line), self.remedy


class PassedOver(_Line):
    """The text of a title, a footer or another line or value that is in no row."""

    what: str
    text: str
    file: str
    line: int

    _head = ("text", "kind", "at")

    def _cells(self) -> Iterable[object]:
        return self.text, self.what, _place(self.file, self.line)


class Violation(_Line):
    path: list[str]
    problem: str
    file: str
    line: int

    _head = ("column", "problem", "at")

    def _cells(self) -> Iterable[object]:
        return ".".join(self.path), self.problem, _place(self.file, self.line)


L = TypeVar("L", bound=_Line)


class Lines(list[L]):
    """A list that a notebook shows as a table."""

    def _repr_html_(self) -> str | None:
        return _display.table(self[0]._head, [line._cells() for line in self]) if self else None


def html_of(text: str, *lists: Lines[Any]) -> str:
    return _display.paragraph(text) + "".join(lines._repr_html_() or "" for lines in lists)


def misfits_of(found: list[_core.Misfit]) -> Lines[Misfit]:
    return Lines(
        Misfit._of(
            f"{'.'.join(path) or 'the row'}: {values} for {reason}, first at {_place(file, line)}",
            path=path,
            reason=reason,
            values=values,
            file=file,
            line=line,
            remedy=remedy,
        )
        for path, reason, values, file, line, remedy in found
    )


def passed_over_of(found: list[_core.PassedText]) -> Lines[PassedOver]:
    return Lines(PassedOver._of(text, what=what, text=text, file=file, line=line) for what, text, file, line in found)


class Told:
    """Gathers what a call tells. Advice and warnings also go to the logger, and what sniffing took as INFO."""

    def __init__(self, call: _core.Call) -> None:
        self._call = call
        self.changes: Lines[Change] = Lines()
        self.advice: Lines[Advice] = Lines()
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def update(self) -> Self:
        changes, advice, notes, warnings, lines = self._call.take()
        kinds = ("added", "removed", "widened", "replaced")
        self.changes += (
            Change._of(text, kind=kinds[kind], path=path, old_type=old, new_type=new, value=value, file=file, line=line)
            for text, kind, path, old, new, value, file, line in changes
        )
        self.advice += (
            Advice._of(
                text, path=path, message=seen, choices=[*map(options_of, choices)], is_proved=proved, is_taken=taken
            )
            for text, path, seen, choices, proved, taken in advice
        )
        self.notes += notes
        self.warnings += warnings
        for text, is_taken in lines:
            log.log(logging.INFO if is_taken else logging.WARNING, "%s", text)
        warn(warnings)
        return self


def has_losses(summary: dict[str, int]) -> bool:
    return any(summary.get(name) for name in ("dropped", "malformed", "passed_over"))


def counts_text(summary: dict[str, int]) -> str:
    order = ("files", "rows", "rescued", "dropped", "malformed", "passed_over", "null_markers", "replaced")
    return ", ".join(f"{summary[name]} {name.replace('_', ' ')}" for name in order if name in summary)


@dataclass(frozen=True)
class Progress:
    """Bytes of the files. Each pass over them starts from 0."""

    done: int
    total: int
    step: Literal["profile", "convert"]


@dataclass(frozen=True)
class Batch:
    """One commit of a load. `remedy` is the command that would take its rescued values back."""

    number: int
    files: int
    bytes: int
    seconds: float
    schema: _core.Schema
    summary: dict[str, int]
    misfits: Lines[Misfit]
    changes: Lines[Change]
    advice: Lines[Advice]
    files_outstanding: int
    remedy: str
    passed_over: Lines[PassedOver]


@dataclass(frozen=True, repr=False)
class Loaded:
    batches: list[Batch]
    changes: Lines[Change]
    advice: Lines[Advice]
    notes: list[str]
    warnings: list[str]

    @property
    def summary(self) -> dict[str, int]:
        total = dict.fromkeys(("files", "rows", "rescued", "dropped", "malformed"), 0)
        for batch in self.batches:
            for name, count in (batch.summary | {"files": batch.files}).items():
                total[name] = total.get(name, 0) + count
        return total

    @property
    def misfits(self) -> Lines[Misfit]:
        return Lines(misfit for batch in self.batches for misfit in batch.misfits)

    @property
    def passed_over(self) -> Lines[PassedOver]:
        return Lines(text for batch in self.batches for text in batch.passed_over)

    def __repr__(self) -> str:
        return "\n  ".join([f"Loaded {counts_text(self.summary)}", *self.changes, *self.misfits])

    def _repr_html_(self) -> str:
        return html_of(f"Loaded {counts_text(self.summary)}", self.changes, self.misfits, self.advice)


@dataclass(frozen=True)
class Appended:
    version: int
    rows: int
    schema: _core.Schema
    changes: Lines[Change]

    def _repr_html_(self) -> str:
        return html_of(f"Appended {self.rows} rows as version {self.version}", self.changes)


@dataclass(frozen=True)
class Retyped:
    """`rescued` counts the values that had to leave their columns, and `left` those that still fit none."""

    schema: _core.Schema
    files: int
    taken_back: int
    rescued: int
    left: int
    null_markers: int
    changes: Lines[Change]

    def _repr_html_(self) -> str:
        text = f"{self.taken_back} taken back, {self.rescued} newly rescued, {self.left} still rescued"
        return html_of(text, self.changes)


@dataclass(frozen=True)
class Checked:
    """It is true if there is no violation."""

    files: int
    rows: int
    violations: Lines[Violation]

    def __bool__(self) -> bool:
        return not self.violations

    def _repr_html_(self) -> str:
        return html_of(f"{len(self.violations)} violations in {self.files} files, {self.rows} rows", self.violations)


@dataclass(frozen=True)
class FileState:
    """A row of `widen state`."""

    path: str
    size: int
    ingestion_state: str | None
    create_time: datetime
    discovery_time: datetime | None
    processed_time: datetime | None
    commit_time: datetime | None
    archive_time: datetime | None
    archive_mode: str | None
    move_location: str | None
    reason: str | None = None
    passed_over: str | None = None
