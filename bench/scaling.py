#!/usr/bin/env python3
"""Measures what threads gain, what rescued values and JSON Lines cost, and the peak memory."""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

from measure import best_seconds, generated, print_head, print_row, repeated, run_job


def thread_gains(paths: list[Path], rounds: int) -> str:
    gains = []
    for job in ("infer", "read"):
        one, two = best_seconds(rounds, partial(run_job, job, paths, 1), partial(run_job, job, paths, 2))
        gains.append(f"{one / two:.2f}")
    return " / ".join(gains)


def measure(path: Path, small: Path, drifted: Path, folder: Path, rounds: int) -> None:
    large = repeated(path, folder, 10)
    peaks = " / ".join(f"{run_job('read', [file], 2).megabytes:.0f}" for file in (path, large))
    stored = ["-o", f"schemaLocation={folder / 'schemas'}"]
    read = partial(run_job, "read", [path] * 3, 1, *stored)
    lines = partial(run_job, "lines", [path] * 3, 1, *stored)
    usual, *others = best_seconds(rounds, read, partial(run_job, "read", [drifted] * 3, 1, *stored), lines)
    shares = (f"{usual / seconds:.0%}" for seconds in others)
    print_row(path.name, thread_gains([large], rounds), thread_gains([small] * 3000, rounds), peaks, *shares)
    large.unlink()
    shutil.rmtree(folder / "schemas")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("names", nargs="*", help="some of the generated files; default: all")
    args = parser.parse_args()
    sets = list(zip(generated(100), generated(0.1), generated(100, misfits=0.1), strict=True))
    gains = ("2 threads, 1 GB file", "2 threads, 3000 files")
    print_head("File", *gains, "Peak MB, 100 MB / 1 GB", "10% rescued", "JSON Lines")
    with tempfile.TemporaryDirectory() as folder:
        for path, small, drifted in sets:
            if path.name in args.names or not args.names:
                measure(path, small, drifted, Path(folder), args.rounds)


if __name__ == "__main__":
    main()
