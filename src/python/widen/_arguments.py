"""Python's arguments as the extension module takes them."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Protocol

from . import _core


class ArrowSchema(Protocol):
    def __arrow_c_schema__(self) -> object: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Content = bytes | bytearray | memoryview | IO[bytes] | IO[str]
Inputs = Path | Content | Iterable[Path | Content]
Option = Path | bool | int | list[str]
GivenSchema = str | _core.Schema | ArrowSchema

_CHUNK_SIZE = 1 << 20


def _name_of(content: Content) -> str:
    name = getattr(content, "name", None)
    if not isinstance(name, str) or name in ("", "-"):
        return "<bytes>" if isinstance(content, bytes | bytearray | memoryview) else "<stream>"
    is_unpacked = isinstance(content, io.TextIOBase | gzip.GzipFile | bz2.BZ2File | lzma.LZMAFile)
    return re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", name) if is_unpacked else name


def _chunks(content: Content) -> Iterator[bytes | bytearray | memoryview]:
    if isinstance(content, bytes | bytearray | memoryview):
        yield content
        return
    chunk = content.read(_CHUNK_SIZE)
    # Text is decoded already. The mark keeps `encoding`, or the declaration of an XML file, from decoding it again.
    if isinstance(chunk, str) and chunk and not chunk.startswith("\ufeff"):
        yield codecs.BOM_UTF8
    while len(chunk) != 0:
        yield chunk.encode() if isinstance(chunk, str) else chunk
        chunk = content.read(_CHUNK_SIZE)


def _lend(call: _core.Call, name: str, content: Content) -> None:
    """A read may need its text again, so the content goes into a temporary file."""
    with tempfile.TemporaryFile() as copy:
        copy.writelines(_chunks(content))
        copy.flush()
        call.lend(name, copy.fileno())


def path_list(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def input_list(call: _core.Call, inputs: Inputs) -> list[str]:
    """Content gets a name, which the call knows from then on."""
    is_one = isinstance(inputs, str | os.PathLike | bytes | bytearray | memoryview) or hasattr(inputs, "read")
    items: list[Path | Content] = [inputs] if is_one else list(inputs)  # type: ignore[arg-type,list-item]
    taken = {os.fspath(item) for item in items if isinstance(item, str | os.PathLike)}
    names = []
    for number, item in enumerate(items, 1):
        if isinstance(item, str | os.PathLike):
            names.append(os.fspath(item))
            continue
        name = _name_of(item)
        while name in taken:
            name = f"{number}:{name}"
        taken.add(name)
        names.append(name)
        _lend(call, name, item)
    return names


def stream_of(data: ArrowStream) -> object:
    if not hasattr(data, "__arrow_c_stream__"):
        raise TypeError(
            f"A {type(data).__name__} is no Arrow stream. Give a table of pyarrow, Polars, DuckDB or pandas"
        )
    return data.__arrow_c_stream__()


def _texts(value: Option) -> list[str]:
    return value if isinstance(value, list) else [str(value) if isinstance(value, int) else os.fspath(value)]


def _ddl(schema: GivenSchema | None) -> str | None:
    if schema is None or isinstance(schema, str):
        return schema
    return (schema if isinstance(schema, _core.Schema) else _core.import_schema(schema.__arrow_c_schema__())).to_ddl()


def settings(
    options: Mapping[str, Option], schema: GivenSchema | None = None, auto: bool | None = True, threads: int = 0
) -> _core.Settings:
    return [(name, text) for name, value in options.items() for text in _texts(value)], _ddl(schema), auto, threads


def with_recipe(how: _core.Settings, recipe: _core.Recipe) -> _core.Settings:
    return how[0] + recipe, how[1], how[2], how[3]


def options_of(recipe: _core.Recipe) -> dict[str, Option]:
    values: dict[str, list[str]] = {}
    for name, text in recipe:
        values.setdefault(name, []).append(text)
    return {name: texts[0] if len(texts) == 1 else texts for name, texts in values.items()}
