"""Times a file's way into a whole table in memory, as people call each library: tools/peer-python bench/tables.py

Each library has its own defaults and a process of its own. The libraries take turns, and each keeps its best round. A
peer that refuses a file, or finds another count of rows, is left out.
"""

import argparse
import gzip
import importlib
import os
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from measure import generated, grown, print_head, print_row

PEERS = ("Arrow", "Polars", "DuckDB")
# The first column is left alone, since a fraction would make its ids codes, which is another reading and no widening.
INTEGER = rb",\d+(?=,|$)"
Seconds = dict[str, float]


def limit_threads(threads: int) -> None:
    """The libraries size their pools by the cores that the process may use."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    os.environ.update(POLARS_MAX_THREADS=str(threads), OMP_NUM_THREADS=str(threads))


@cache
def database() -> Any:
    threads = len(os.sched_getaffinity(0))
    return importlib.import_module("duckdb").connect(config={"threads": threads, "autoinstall_known_extensions": False})


def table_of(library: str, path: Path, options: dict[str, int]) -> Any:
    kind = "csv" if ".csv" in path.suffixes else "json"
    if library == "Arrow":
        return getattr(importlib.import_module(f"pyarrow.{kind}"), f"read_{kind}")(path)
    if library == "Polars":
        return getattr(importlib.import_module("polars"), "read_csv" if kind == "csv" else "read_ndjson")(path)
    if library == "DuckDB":
        return database().sql(f"FROM read_{kind}(?)", params=[str(path)]).to_arrow_table()
    rows = importlib.import_module("widen").read(path, threads=len(os.sched_getaffinity(0)), **options)
    return importlib.import_module("pyarrow").table(rows)


def time_once(library: str, path: Path, options: dict[str, int]) -> tuple[float, int]:
    start = time.perf_counter()
    table = table_of(library, path, options)
    return time.perf_counter() - start, len(table)


def race(path: Path, threads: int, rounds: int, libraries: tuple[str, ...], **options: int) -> Seconds:
    """widen comes first among the libraries. The first round pays for the imports."""
    with ExitStack() as stack:
        racers = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), limit_threads, (threads,)))
            for name in libraries
        }
        best: Seconds = {}
        for _ in range(rounds + 1):
            rows: dict[str, int] = {}
            for name, process in list(racers.items()):
                outcome = process.submit(time_once, name, path, options)
                if name != "widen" and (outcome.exception() or outcome.result()[1] != rows["widen"]):
                    del racers[name]
                    continue
                seconds, rows[name] = outcome.result()
                best[name] = min(seconds, best.get(name, seconds))
    return best


def lead(seconds: Seconds) -> float:
    return min(seconds[name] for name in PEERS if name in seconds) / seconds["widen"]


def beside_peers(large: Path, small: Path, scratch: Path, rounds: int) -> dict[str, float]:
    """Prints the file's row, and gives the rates of the large file on one thread."""
    packed = scratch / f"{large.name}.gz"
    packed.write_bytes(gzip.compress(large.read_bytes(), 6))
    races = [race(path, threads, rounds, ("widen", *PEERS)) for path in (large, packed) for threads in (1, 2)]
    races.append(race(small, 1, 5 * rounds, ("widen", *PEERS)))
    rates = {name: large.stat().st_size / 1e6 / seconds for name, seconds in races[0].items()}
    cells = [f"{rates[name]:.0f}" if name in rates else "" for name in ("widen", *PEERS)]
    print_row(large.name, *cells, *(f"{lead(one):.1f}" for one in races), f"{small.stat().st_size / 1e6:.1f}")
    return rates


def late_values(path: Path, scratch: Path, rounds: int) -> None:
    """The time with a last row that spoils the guess, as a share of the clean file's. It takes CSV without quotes."""
    text = path.read_bytes()
    row = text.split(b"\n", 2)[1]
    late_rows = re.sub(INTEGER, rb"\g<0>.5", row, count=1), re.sub(rb"[^,]+", b"word", row)
    widened, spoiled = scratch / "widened.csv", scratch / "spoiled.csv"
    for file, late in zip((widened, spoiled), late_rows, strict=True):
        file.write_bytes(text + late + b"\n")
    clean, *others = (race(file, 1, rounds, ("widen",))["widen"] for file in (path, widened, spoiled))
    others += (race(file, 1, rounds, ("widen",), maxBufferedBytes=0)["widen"] for file in (spoiled, path))
    print_row(path.name, *(f"{seconds / clean:.0%}" for seconds in others))


def draw(by_file: dict[str, dict[str, float]], file: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(7, 1 + 0.36 * len(by_file)), layout="constrained")
    axes = figure.subplots()
    for offset, (label, color, names) in enumerate(
        (("widen", "#1f6fb4", ["widen"]), ("fastest peer", "#a0a0a0", PEERS))
    ):
        rates = [max(of_file.get(name, 0) for name in names) for of_file in by_file.values()]
        bars = axes.barh([row + 0.4 * offset - 0.2 for row in range(len(rates))], rates, 0.4, label=label, color=color)
        axes.bar_label(bars, fmt="%.0f", padding=2, fontsize=8)
    axes.set(title="MB/s into a table, on one core", yticks=range(len(by_file)), yticklabels=list(by_file), xticks=[])
    axes.set_ylim(len(by_file) - 0.5, -0.5)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(file, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="your own CSV or JSON Lines; default: the generated files")
    parser.add_argument("--mb", type=float, default=60, help="the rows of a smaller file repeat up to this size")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--late", action="store_true", help="time values in the last row that spoil the guess instead")
    parser.add_argument("--chart", type=Path, help="an SVG or PNG file to draw")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        pairs = [(grown(path, scratch, args.mb), path) for path in args.files]
        pairs = pairs or [
            pair for pair in zip(generated(args.mb), generated(0.5), strict=True) if pair[0].suffix != ".xml"
        ]
        if args.late:
            print_head("File", "One column widens", "All become text", "The same in two passes", "Clean, in two passes")
            for large, _ in pairs:
                row = large.read_bytes().split(b"\n", 2)[1]
                if large.suffix == ".csv" and b'"' not in row and re.search(INTEGER, row):
                    late_values(large, scratch, args.rounds)
            return
        print_head("File", "widen", *PEERS, "Lead", "2 threads", "`.gz`", "`.gz`, 2 threads", "Small", "Its MB")
        by_file = {large.name: beside_peers(large, small, scratch, args.rounds) for large, small in pairs}
    if args.chart:
        draw(by_file, args.chart)


if __name__ == "__main__":
    main()
