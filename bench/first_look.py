"""Times `widen describe` beside DuckDB's SUMMARIZE and `qsv stats`: tools/peer-python bench/first_look.py FILE...

Each program has its defaults and all cores. widen and qsv are timed from start to exit, and DuckDB once it is loaded.
By default qsv counts no distinct values and finds no commonest ones, so it is also timed with the flags for those.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
from measure import WIDEN, generated, grown, print_head, print_row, run_checked

QSV = Path(sys.executable).with_name("qsv")


def command(*words: str | Path) -> Callable[[], object]:
    return lambda: subprocess.run(words, check=True, capture_output=True)


def summarize(path: Path) -> object:
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        reader = "read_csv" if path.suffix == ".csv" else "read_json"
        return database.execute(f"SUMMARIZE SELECT * FROM {reader}(?)", [str(path)]).fetchall()


def seconds_of(steps: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """A peer that refuses the file has no time."""
    best: dict[str, float] = {}
    for _ in range(rounds):
        for name, step in steps.items():
            start = time.perf_counter()
            try:
                step()
            except (duckdb.Error, subprocess.CalledProcessError):
                continue
            best[name] = min(best.get(name, float("inf")), time.perf_counter() - start)
    return best


def print_times(path: Path, rounds: int) -> None:
    steps = {"widen": command(WIDEN, "describe", path), "DuckDB": lambda: summarize(path)}
    if path.suffix == ".csv":
        # Without this flag qsv would answer from a cache of its last run.
        stats: list[str | Path] = [QSV, "stats", "--cache-threshold", "0", path]
        steps |= {"qsv": command(*stats), "qsv, distinct": command(*stats, "--cardinality", "--mode")}
    best = seconds_of(steps, rounds)
    peers = [f"{best[name] / best['widen']:.1f}" if name in best else "" for name in ("DuckDB", "qsv", "qsv, distinct")]
    print_row(path.name, f"{path.stat().st_size / 1e6 / best['widen']:.0f}", *peers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="CSV or JSON Lines; default: the generated files")
    parser.add_argument("--mb", type=float, default=100, help="of each generated file; smaller ones of yours repeat")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths = [grown(path, Path(folder), args.mb) for path in args.files]
        paths = paths or [path for path in generated(args.mb) if path.suffix != ".xml"]
        # A child's peak includes that of this process, so it is taken before DuckDB has run here.
        peak = max(run_checked("describe", path).megabytes for path in paths)
        print_head("File", "widen, MB/s", "Lead over DuckDB", "over qsv", "over qsv with distinct values")
        for path in paths:
            print_times(path, args.rounds)
    print(f"\nwiden took at most {peak:.0f} MB.")


if __name__ == "__main__":
    main()
