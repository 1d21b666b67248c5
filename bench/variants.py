#!/usr/bin/env python3
"""Measures what share of a clean file's speed its untidy variants keep, and what ten times the columns cost."""

import argparse
import random
import tempfile
from functools import partial
from pathlib import Path

from measure import best_seconds, generated, print_head, print_row, run_job

JOBS = ("infer", "read")


def share(job: str, variant: Path, rounds: int) -> str:
    clean = variant.with_stem(variant.stem.partition("-")[0])
    usual, untidy = best_seconds(rounds, *(partial(run_job, job, [path] * 3, 1) for path in (clean, variant)))
    return f"{usual / clean.stat().st_size / (untidy / variant.stat().st_size):.0%}"


def wide_file(path: Path, columns: int) -> Path:
    """It has 2,000 rows."""
    draw = random.Random(1)
    rows = [[(f"c{i}", draw.randrange(100_000)) for i in range(columns)] for _ in range(20)]
    if path.suffix == ".csv":
        head = ",".join(name for name, _ in rows[0]) + "\n"
        lines = [",".join(str(value) for _, value in row) for row in rows]
    else:
        head = ""
        lines = ["{" + ",".join(f'"{name}":{value}' for name, value in row) + "}" for row in rows]
    path.write_text(head + ("\n".join(lines) + "\n") * 100)
    return path


def growth(job: str, files: list[Path], rounds: int) -> str:
    narrow, middle, wide = best_seconds(rounds, *(partial(run_job, job, [path], 1) for path in files))
    return f"{middle / narrow:.1f} / {wide / middle:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    variants = [path for path in generated(100, variants=True) if "-" in path.name]
    print_head("File", *(f"`{job}`" for job in JOBS))
    for path in variants:
        print_row(path.name, *(share(job, path, args.rounds) for job in JOBS))
    print_head("Format", *(f"`{job}`, 100 to 1,000 / to 10,000 columns" for job in JOBS))
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("csv", "jsonl"):
            files = [wide_file(Path(folder, f"{columns}.{suffix}"), columns) for columns in (100, 1000, 10_000)]
            print_row(suffix, *(growth(job, files, args.rounds) for job in JOBS))


if __name__ == "__main__":
    main()
