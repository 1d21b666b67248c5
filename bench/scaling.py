#!/usr/bin/env python3
"""Measures what threads gain, what a stored schema and rescued values cost, and the peak memory."""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

from measure import JOBS, best_seconds, generated, print_head, print_row, run_job


def thread_gains(paths: list[Path], rounds: int) -> str:
    gains = []
    for job in JOBS:
        one, two = best_seconds(rounds, partial(run_job, job, paths, 1), partial(run_job, job, paths, 2))
        gains.append(f"{one / two:.2f}")
    return " / ".join(gains)


def tenfold(path: Path, folder: Path) -> Path:
    """The file's rows ten times over, in one file."""
    text = path.read_bytes()
    head = 0 if path.suffix == ".jsonl" else text.index(b"\n") + 1
    end = text.rindex(b"</") if path.suffix == ".xml" else len(text)
    with (folder / path.name).open("wb") as large:
        large.writelines([text[:head], *[text[head:end]] * 10, text[end:]])
    return folder / path.name


def measure(path: Path, small: Path, drifted: Path, folder: Path, rounds: int) -> None:
    large = tenfold(path, folder)
    peaks = " / ".join(f"{run_job('read', [file], 2).megabytes:.0f}" for file in (path, large))
    stored = ["-o", f"schemaLocation={folder / 'schemas'}"]
    one_pass = [*stored, "-o", "schemaEvolutionMode=rescue"]
    variants: tuple[tuple[Path, list[str]], ...] = ((path, []), (path, stored), (path, one_pass), (drifted, stored))
    seconds = best_seconds(rounds, *(partial(run_job, "read", [file] * 3, 1, *more) for file, more in variants))
    rates = (f"{3 * path.stat().st_size / 1e6 / time:.0f}" for time in seconds)
    print_row(path.name, thread_gains([large], rounds), thread_gains([small] * 3000, rounds), peaks, *rates)
    large.unlink()
    shutil.rmtree(folder / "schemas")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("names", nargs="*", help="some of the generated files; default: all")
    args = parser.parse_args()
    sets = list(zip(generated(100), generated(0.1), generated(100, misfits=0.1), strict=True))
    gains = ("2 threads, 1 GB file", "2 threads, 3000 files")
    print_head("File", *gains, "Peak MB, 100 MB / 1 GB", "First read", "Stored", "Stored, `rescue`", "10% rescued")
    with tempfile.TemporaryDirectory() as folder:
        for path, small, drifted in sets:
            if path.name in args.names or not args.names:
                measure(path, small, drifted, Path(folder), args.rounds)


if __name__ == "__main__":
    main()
