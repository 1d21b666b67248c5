#!/usr/bin/env python3
"""Measures what share of the speed of --auto is left under --sniff."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from measure import Cost, best_seconds, generated, print_head, print_row, run_job


def run(job: str, path: Path, preset: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        return run_job(job, [path, Path(folder, "table")] if job == "load" else [path], 1, preset)


def share(job: str, path: Path, rounds: int) -> str:
    plain, sniffed = best_seconds(rounds, partial(run, job, path, "--auto"), partial(run, job, path, "--sniff"))
    return f"{plain / sniffed:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("files", nargs="*", type=Path, help="default: the generated files")
    args = parser.parse_args()
    jobs = ("infer", "read", "load")
    files = args.files or generated(100)
    print_head("File", *(f"`{job}`" for job in jobs))
    for path in files:
        print_row(path.name, *(share(job, path, args.rounds) for job in jobs))


if __name__ == "__main__":
    main()
