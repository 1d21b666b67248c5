"""The calls that read files or Arrow streams, and keep no table."""

from __future__ import annotations

import warnings
from collections.abc import Sequence

from . import _core
from ._arguments import ArrowStream, GivenSchema, Inputs, Option, input_list, options_of, settings, stream_of
from ._core import Profile, Schema
from ._description import Description
from ._reader import Reader
from ._results import Checked, Lines, Told, Violation
from ._running import OnProgress, Running


def _python_warnings(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


def profile(
    paths: Inputs, *, auto: bool | None = None, threads: int = 0, progress: OnProgress | None = None, **options: Option
) -> Profile:
    """The evidence in every record. Profiles pickle, and merge in any order."""
    running = Running(progress)
    return running.run_on_files(_core.profile, input_list(running.call, paths), settings(options, None, auto, threads))


def _inferred(
    paths: Inputs, how: _core.Settings, progress: OnProgress | None
) -> tuple[Schema, _core.Recipe, list[str]]:
    running = Running(progress)
    return running.run_on_files(_core.infer, input_list(running.call, paths), how)


def sniff(
    paths: Inputs, *, threads: int = 0, progress: OnProgress | None = None, **options: Option
) -> dict[str, Option]:
    """The recipe of the files: options to pass on as `**recipe`, or to save as JSON for `--config`."""
    _, recipe, _ = _inferred(paths, settings({"sniff": True} | options, None, True, threads), progress)
    return options | options_of(recipe)


def evolve(schema: Schema, evidence: Profile, *, auto: bool | None = None, **options: Option) -> Schema:
    """The schema with the columns and the wider types that the evidence calls for."""
    evolved, notes = _core.evolve(_core.Call(), schema, evidence, settings(options, None, auto))
    _python_warnings(notes)
    return evolved


def infer(
    paths: Inputs | Profile,
    *,
    auto: bool | None = None,
    threads: int = 0,
    progress: OnProgress | None = None,
    **options: Option,
) -> Schema:
    """The schema of all the records, without the rescue column."""
    how = settings(options, None, auto, threads)
    if isinstance(paths, Profile):
        schema, notes = _core.evolve(_core.Call(), Schema(), paths, how)
    else:
        schema, _, notes = _inferred(paths, how, progress)
    _python_warnings(notes)
    return schema


def read(
    paths: Inputs,
    *,
    schema: GivenSchema | None = None,
    columns: str | Sequence[str] = (),
    auto: bool | None = None,
    threads: int = 0,
    progress: OnProgress | None = None,
    **options: Option,
) -> Reader:
    """Settles the schema now, and converts the rows as far as `maxBufferedBytes` allows.

    The others are converted while pyarrow, Polars or DuckDB takes them. With `columns`, only those are.
    """
    running = Running(progress)
    names = [columns] if isinstance(columns, str) else list(columns)
    how = settings(options, schema, auto, threads)
    return Reader(running.run_on_files(_core.read, input_list(running.call, paths), how, names), running.told)


def describe(
    paths: Inputs,
    *,
    schema: GivenSchema | None = None,
    auto: bool | None = None,
    threads: int = 0,
    progress: OnProgress | None = None,
    **options: Option,
) -> Description:
    """A first look at each column of some files or of a Delta table, as `widen describe` gives it."""
    running = Running(progress)
    how = settings(options, schema, auto, threads)
    return Description.parse(running.run_on_files(_core.describe, input_list(running.call, paths), how))


def cast(data: ArrowStream, schema: GivenSchema, **options: Option) -> Reader:
    """The rows under this schema, with the values that fit no column rescued. They can be taken once."""
    call = _core.Call()
    return Reader(_core.cast(call, stream_of(data), settings(options, schema)), Told(call), previews=False)


def check(
    paths: Inputs,
    schema: GivenSchema,
    *,
    allow_new: bool = False,
    threads: int = 0,
    progress: OnProgress | None = None,
    **options: Option,
) -> Checked:
    """Holds the files against a schema, as `widen check` does."""
    running = Running(progress)
    how = settings(options, schema, None if options.get("sniff", True) else False, threads)
    files, rows, found = running.run_on_files(_core.check, input_list(running.call, paths), how, allow_new)
    violations = (
        Violation._of(text, path=path, problem=problem, file=file, line=line)
        for text, path, problem, file, line in found
    )
    return Checked(files, rows, Lines(violations))
