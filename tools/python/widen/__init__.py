"""Infers the schema of CSV, JSON and XML, widens it as data drifts, and rescues the values that fit no column.

Keyword options have the names of the command's `-o`, and start from `--auto` unless `auto=False`.
`sniff=True` makes that `--sniff`. Advice goes to the logger `widen`.
"""

from __future__ import annotations

import warnings

from . import _core
from ._arguments import Option, Paths, path_list, settings, tell, with_recipe
from ._core import Profile, Reader, Schema

__all__ = ["Error", "Profile", "Reader", "Schema", "evolve", "infer", "profile", "read", "sniff"]
__version__ = _core.version


class Error(Exception):
    """Has the command's message. `line` is 0 where the error has no place."""

    def __init__(self, message: str, error_class: str = "", file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.error_class = error_class
        self.file = file
        self.line = line
        self.column = column


def profile(paths: Paths, *, auto: bool = True, threads: int = 0, **options: Option) -> Profile:
    """The evidence in every record. Profiles pickle, and merge in any order."""
    evidence, _, advice = _core.profile(path_list(paths), settings(options, None, auto, threads))
    tell(advice)
    return evidence


def sniff(paths: Paths, *, threads: int = 0, **options: Option) -> dict[str, Option]:
    """The recipe of the files: options to pass on as `**recipe`, or to save as JSON for `--config`."""
    _, recipe, advice = _core.profile(path_list(paths), settings({"sniff": True} | options, None, True, threads))
    tell(advice)
    values: dict[str, list[str]] = {}
    for name, text in recipe:
        values.setdefault(name, []).append(text)
    return options | {name: texts[0] if len(texts) == 1 else texts for name, texts in values.items()}


def _evolved(schema: Schema, evidence: Profile, how: _core.Settings) -> Schema:
    evolved, notes = _core.evolve(schema, evidence, how)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return evolved


def evolve(schema: Schema, evidence: Profile, *, auto: bool = True, **options: Option) -> Schema:
    """The schema with the columns and the wider types that the evidence calls for."""
    return _evolved(schema, evidence, settings(options, None, auto))


def infer(paths: Paths | Profile, *, auto: bool = True, threads: int = 0, **options: Option) -> Schema:
    """The schema of all the records, without the rescue column."""
    how = settings(options, None, auto, threads)
    if isinstance(paths, Profile):
        return _evolved(Schema(), paths, how)
    evidence, recipe, advice = _core.profile(path_list(paths), how)
    tell(advice)
    return _evolved(Schema(), evidence, with_recipe(how, recipe))


def read(
    paths: Paths, *, schema: str | Schema | None = None, auto: bool = True, threads: int = 0, **options: Option
) -> Reader:
    """Settles the schema now. The rows are converted while pyarrow, Polars or DuckDB takes them."""
    reader = _core.read(path_list(paths), settings(options, schema, auto, threads))
    tell(reader.advice)
    return reader
