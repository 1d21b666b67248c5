"""Measures the loader: tools/peer-python bench/loading.py

A peer reads a file and writes it as Parquet with snappy, inside this process. widen loads two copies into a new table,
from start to exit and with every fsync. All run on one core and take turns, and each keeps its best round.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import peers
from measure import Cost, generated, print_head, print_row, run_job


def load(source: Path, table: Path) -> Cost:
    return run_job("load", [source, table], 1)


def land(path: Path, folder: Path, copies: int) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "in").mkdir(parents=True)
    for copy in range(copies):
        shutil.copy(path, folder / f"in/{copy}{path.suffix}")  # Links to one file would be loaded once.
    return folder / "in"


def beside_arrow(path: Path, folder: Path, rounds: int, peaks: str) -> None:
    """Of the peers, Arrow is the fastest to read and to write."""
    from pyarrow import parquet

    source, read = land(path, folder, 2), peers.arrow("read", path)
    ours, theirs = [], []
    for _ in range(rounds):
        shutil.rmtree(folder / "table", ignore_errors=True)
        ours.append(load(source, folder / "table").seconds / 2)
        theirs.append(seconds_of(lambda: parquet.write_table(read(), folder / "peer", compression="snappy")))
    size = sum(file.stat().st_size for file in folder.glob("table/*.parquet")) / 2 / (folder / "peer").stat().st_size
    rates = (f"{path.stat().st_size / 1e6 / min(times):.0f}" for times in (ours, theirs))
    print_row(path.name, *rates, f"{min(theirs) / min(ours):.1f}", f"{size:.2f}", peaks)


def peak_memory(path: Path, folder: Path) -> str:
    return " / ".join(f"{load(land(path, folder, copies), folder / 'table').megabytes:.0f}" for copies in (1, 10))


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def one_more_file(folder: Path, files: int) -> None:
    source = land(Path(), folder, 0)
    for number in range(files):
        (source / f"{number}.csv").write_text(f"v\n{number}\n")
    load(source, folder / "table")
    (source / "new.csv").write_text("v\n1\n")
    listing = seconds_of(lambda: [entry.stat() for entry in os.scandir(source)])
    print(f"\nOne file after {files}: {load(source, folder / 'table').seconds:.2f} s; a listing takes {listing:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="your own CSV or JSON Lines")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    files = args.files or [path for path in generated(100) if path.suffix != ".xml"]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print_head("File", "widen", "Arrow", "Ratio", "Size, to Arrow's", "Peak MB, batch of 100 MB / 1 GB")
    with tempfile.TemporaryDirectory() as scratch:
        # First, since a child's peak counts this process too, which Arrow makes large.
        peaks = {path: peak_memory(path, Path(scratch, "work")) for path in files}
        for path in files:
            beside_arrow(path, Path(scratch, "work"), args.rounds, peaks[path])
        one_more_file(Path(scratch, "work"), 100_000)


if __name__ == "__main__":
    main()
