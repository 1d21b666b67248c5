#!/usr/bin/env python3
"""Measures jobs that could grow faster than their input, at two sizes: .env/bin/python bench/growth.py

Exits with 1 if a command ends with another code than it should. The times are for reading, not for passing.
"""

import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from measure import Cost, best_seconds, print_head, print_row, run_checked, run_widen


def load(folder: Path, *more: str) -> list[str | Path]:
    return ["load", folder / "in", folder / "table", *more]


def refused(cost: Cost, error_class: str) -> Cost:
    if cost.code != 1 or error_class not in cost.said:
        raise SystemExit(cost.said)
    return cost


def held_files(folder: Path, files: int) -> Cost:
    rows = b"id,v\n" + b"1,abc\n" * 100
    for number in range(files):
        (folder / f"in/{number:05}.csv").write_bytes(rows + b"2,K\xf6ln\n" * (number % 2))
    return refused(run_widen(load(folder, "--sniff")), "FILES_HELD")


def wide_retype(folder: Path, columns: int) -> Cost:
    header = ",".join(f"c{number}" for number in range(columns))
    (folder / "in/a.csv").write_text("\n".join([header, *[",".join(["7"] * columns)] * 20]))
    run_checked(*load(folder, "--auto"))
    return run_checked("retype", folder / "table", "c1 STRING")


def sparse_keys(folder: Path, keys: int) -> Cost:
    (folder / "in/a.json").write_text("".join(f'{{"k{row % keys}":{row}}}\n' for row in range(20_000)))
    return run_checked(*load(folder, "--auto"))


def line_of_commas(folder: Path, commas: int) -> Cost:
    (folder / "in/a.csv").write_text("a,b\n1,2\n" + "," * commas + "\n")
    return refused(run_widen(["read", folder / "in", "--sniff"]), "TOO_MANY_FIELDS")


def cleaning(folder: Path, records: int) -> Cost:
    """The records of the files that were cleaned earlier are copies of one, since to load them would take long."""
    command = load(folder, "--auto", "-ocleanSource=MOVE", f"-ocleanSource.moveDestination={folder}/done")
    command.append("-ocleanSource.retentionDuration=0s")
    (folder / "in/a.csv").write_text("v\n1\n")
    run_checked(*command)
    with closing(sqlite3.connect(folder / "table/_widen/checkpoint/files.sqlite")) as state, state:
        path, *rest = state.execute("SELECT * FROM files").fetchone()
        copies = ([path + b"%d" % number, *rest] for number in range(records))
        state.executemany(f"INSERT INTO files VALUES (?{', ?' * len(rest)})", copies)
    (folder / "in/b.csv").write_text("v\n1\n")
    return run_checked(*command)


JOBS: dict[str, tuple[Callable[[Path, int], Cost], int]] = {
    "`load` of files, every second one held": (held_files, 100),
    "`retype` of one of the columns": (wide_retype, 1000),
    "`load` of 20,000 rows, each with one of the keys": (sparse_keys, 2000),
    "`read --sniff` of a line of commas": (line_of_commas, 1_000_000),
    "`load` and MOVE of one file, after files that were moved": (cleaning, 30_000),
}


def run(job: Callable[[Path, int], Cost], size: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "in").mkdir()
        return job(Path(name), size)


def main() -> None:
    print_head("Job", "How many", "Seconds", "With ten times as many")
    for name, (job, size) in JOBS.items():
        times = best_seconds(3, partial(run, job, size), partial(run, job, 10 * size))
        print_row(name, f"{size:,}", *(f"{time:.2f}" for time in times))


if __name__ == "__main__":
    main()
