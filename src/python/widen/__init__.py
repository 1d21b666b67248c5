"""Infers the schema of CSV, JSON and XML, widens it as data drifts, and rescues the values that fit no column.

Keyword options have the names of the command's `-o`, and start from `--sniff`, or from the preset that a feed has
stored. `auto=True` is `--auto`, and `auto=False` is `--databricks`. Advice and warnings go to the logger `widen`.
"""

from . import _core
from ._core import Profile, Schema
from ._description import Described, Description
from ._reader import Reader
from ._reading import cast, check, describe, evolve, infer, profile, read, sniff
from ._results import (
    Advice,
    Appended,
    Batch,
    Change,
    Checked,
    Error,
    FileState,
    Loaded,
    Misfit,
    PassedOver,
    Progress,
    Retyped,
    Violation,
)
from ._tables import append, load, read_table, retype, sql, state, watch

__all__ = [
    "Advice",
    "Appended",
    "Batch",
    "Change",
    "Checked",
    "Described",
    "Description",
    "Error",
    "FileState",
    "Loaded",
    "Misfit",
    "PassedOver",
    "Profile",
    "Progress",
    "Reader",
    "Retyped",
    "Schema",
    "Violation",
    "append",
    "cast",
    "check",
    "describe",
    "evolve",
    "infer",
    "load",
    "profile",
    "read",
    "read_table",
    "retype",
    "sniff",
    "sql",
    "state",
    "watch",
]
__version__ = _core.version
