"""Measures retype and the size of the log: .env/bin/python bench/upkeep.py"""

import json
import os
import tempfile
from pathlib import Path

from loading import land, load
from measure import generated, print_head, print_row, run_checked, run_job


def retype(path: Path, folder: Path, copies: int) -> None:
    """The first column goes to STRING and back, which writes every file again each time."""
    table = folder / "table"
    load(land(path, folder, copies), table)
    run_checked("schema", table, "--to", "spark", "--output", folder / "schema")
    column = json.loads((folder / "schema").read_text())["fields"][0]
    costs = [run_checked("retype", table, f"{column['name']} {kind}") for kind in ("STRING", column["type"])]
    size = copies * path.stat().st_size / 1e6
    print_row(path.name, f"{size:.0f}", *(f"{size / cost.seconds:.0f} / {cost.megabytes:.0f}" for cost in costs))


def log(folder: Path, batches: int, retention: str) -> None:
    source, table = land(Path(), folder, 0), folder / "table"
    for number in range(batches):
        (source / f"{number}.csv").write_text(f"v\n{number}\n")
    create = f"CREATE TABLE delta.`{table}` (v INT) TBLPROPERTIES (delta.logRetentionDuration = '{retention}')"
    run_checked("sql", create)
    run_job("load", [source, table], 1, "--auto", "-o", "maxFilesPerTrigger=1")
    size = sum(file.stat().st_size for file in (table / "_delta_log").iterdir())
    opening = min(run_checked("schema", table).seconds for _ in range(5))
    print_row(str(batches), retention, f"{size / 1e6:.1f}", f"{opening * 1000:.0f}")


def main() -> None:
    files = [path for path in generated(100) if path.name in ("shipments.csv", "events.jsonl")]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "work")
        print_head("Table of", "MB of input", "To STRING: MB/s / peak MB", "Back")
        for path in files:
            for copies in (1, 10):
                retype(path, folder, copies)
        print_head("Batches", "Retention", "MB of log", "ms to open")
        for retention in ("30 days", "1 second"):
            log(folder, 3000, retention)


if __name__ == "__main__":
    main()
