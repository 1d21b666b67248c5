"""Python's arguments as the extension module takes them."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable

from . import _core

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Option = Path | bool | int | list[str]


def path_list(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def _texts(value: Option) -> list[str]:
    return value if isinstance(value, list) else [str(value) if isinstance(value, int) else os.fspath(value)]


def settings(
    options: dict[str, Option], schema: str | _core.Schema | None = None, auto: bool = True, threads: int = 0
) -> _core.Settings:
    texts = [(name, text) for name, value in options.items() for text in _texts(value)]
    return texts, schema.to_ddl() if isinstance(schema, _core.Schema) else schema, auto, threads


def with_recipe(how: _core.Settings, recipe: _core.Recipe) -> _core.Settings:
    return how[0] + recipe, how[1], how[2], how[3]


def tell(texts: list[str]) -> None:
    for text in texts:
        logging.getLogger("widen").warning("%s", text)
