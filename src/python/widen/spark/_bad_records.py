"""The option badRecordsPath: a malformed record goes into a file of JSON Lines there, and not into the stream."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

import pyarrow
import pyarrow.compute

from .. import _core
from .._results import Error


@dataclass(frozen=True)
class BadRecords:
    folder: str
    # The reader puts the text of a malformed record into this column, which the stream does not show.
    column: str

    @staticmethod
    def at(path: str, options: dict[str, str]) -> BadRecords:
        """As on Databricks, each start of a stream has a folder of its own."""
        if options.get("mode", "permissive").lower() != "permissive":
            text = "[INVALID_OPTION_VALUE] badRecordsPath and mode both tell what becomes of a malformed record"
            raise Error(text + ". Give one of them", "INVALID_OPTION_VALUE")
        folder = f"{path.rstrip('/')}/{datetime.now(UTC):%Y%m%dT%H%M%S}/bad_records"
        return BadRecords(folder, options.get("columnnameofcorruptrecord", "_corrupt_record"))

    def added_to(self, columns: str | None) -> str:
        """Gives a schema or its hints with the column, so that the first malformed record changes no schema."""
        own = "`" + self.column.replace("`", "``") + "` STRING"
        return columns if columns and self.column in columns else ", ".join(filter(None, [columns, own]))

    def set_aside(self, batch: pyarrow.RecordBatch, position: int, settings: _core.Settings) -> pyarrow.RecordBatch:
        """The file is stored before Spark gets the other rows. A task that runs again gives it the same name."""
        is_bad = batch[self.column].is_valid()
        rows = batch.filter(is_bad).to_pylist()
        if not rows:
            return batch
        paths = [(row.get("_metadata") or {}).get("file_path") for row in rows]
        records = [
            {"path": path, "record": row[self.column], "reason": "The record is malformed"}
            for path, row in zip(paths, rows, strict=True)
        ]
        text = "".join(json.dumps(record) + "\n" for record in records)
        name = f"part-{hashlib.sha256(batch.serialize()).hexdigest()[:32]}-{position}.json"
        _core.store_file(_core.Call(), f"{self.folder}/{name}", text, settings)
        return batch.filter(pyarrow.compute.invert(is_bad))
