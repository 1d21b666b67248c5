"""Times widen beside Arrow, DuckDB, Polars and, for XML, Spark, on one core: tools/peer-python bench/peers.py

Every program reads every record. A peer is timed inside this process, once loaded. widen is timed from start to exit,
on several copies at once. The programs take turns, and each keeps its best round.
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from measure import generated, print_head, print_row, run_job

COPIES = 5
Rates = dict[str, float]


def arrow(job: str, path: Path) -> Callable[[], object]:
    """Arrow has no way to infer but to read."""
    from pyarrow import csv, json, set_cpu_count

    set_cpu_count(1)
    if path.suffix != ".csv":
        return lambda: json.read_json(path)
    layout = csv.ParseOptions(newlines_in_values=b'"' in path.read_bytes())
    return lambda: csv.read_csv(path, parse_options=layout)


def duckdb(job: str, path: Path) -> Callable[[], object]:
    from duckdb import connect

    database = connect(config={"threads": 1, "autoinstall_known_extensions": False})
    table = f"SELECT * FROM read_{'csv' if path.suffix == '.csv' else 'json'}(?, sample_size = -1)"
    return lambda: database.execute(table if job == "read" else f"DESCRIBE {table}", [str(path)]).to_arrow_table()


def polars(job: str, path: Path) -> Callable[[], object]:
    from polars import scan_csv, scan_ndjson

    scan = scan_csv if path.suffix == ".csv" else scan_ndjson
    if job == "told":
        schema = scan(path, infer_schema_length=None).collect_schema()
        return lambda: scan(path, schema=schema).collect()
    return lambda: getattr(scan(path, infer_schema_length=None), "collect" if job == "read" else "collect_schema")()


@cache
def spark_session() -> Any:
    from pyspark.sql import SparkSession

    return SparkSession.builder.master("local[1]").getOrCreate()


def spark(job: str, path: Path) -> Callable[[], object]:
    reader = spark_session().read.option("rowTag", "row")
    if job == "infer":
        return lambda: reader.xml(str(path)).schema
    return lambda: reader.xml(str(path)).write.save(format="noop", mode="append")


def rates_of(job: str, path: Path, rounds: int) -> Rates:
    """In MB/s."""
    peers = {"Spark": spark} if path.suffix == ".xml" else {"Arrow": arrow, "DuckDB": duckdb, "Polars": polars}
    steps = {name: prepare(job, path) for name, prepare in peers.items()}
    if job == "read" and "Polars" in steps:
        steps["Polars, told"] = polars("told", path)
    steps["widen"] = lambda: run_job(job, [path] * COPIES, 1)
    rates: Rates = {}
    for _ in range(rounds):
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            megabytes = path.stat().st_size / 1e6 * (COPIES if name == "widen" else 1)
            rates[name] = max(rates.get(name, 0), megabytes / (time.perf_counter() - start))
    return rates


def fastest_peer(rates: Rates) -> float:
    return max(rate for name, rate in rates.items() if name not in ("widen", "Polars, told"))


def draw(results: dict[str, dict[str, Rates]], file: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for axes, (job, by_file) in zip(figure.subplots(1, 2, sharey=True), results.items(), strict=True):
        series = (("widen", "#1f6fb4", lambda rates: rates["widen"]), ("fastest peer", "#a0a0a0", fastest_peer))
        for offset, (label, color, rate_of) in enumerate(series):
            places = [row + 0.4 * offset - 0.2 for row in range(len(by_file))]
            bars = axes.barh(places, list(map(rate_of, by_file.values())), 0.4, label=label, color=color)
            axes.bar_label(bars, fmt="%.0f", padding=2, fontsize=8)
        axes.set(title=f"{job}, MB/s on one core", yticks=range(len(by_file)), yticklabels=list(by_file), xticks=[])
        axes.set_ylim(len(by_file) - 0.5, -0.5)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(file, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="your own; an XML file's rows must be <row>")
    parser.add_argument("--mb", type=float, default=100, help="the size of each generated file")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path, help="an SVG or PNG file to draw")
    args = parser.parse_args()
    files = args.files or generated(args.mb)
    os.environ["POLARS_MAX_THREADS"] = "1"
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    names = ("widen", "Arrow", "DuckDB", "Polars", "Spark", "Polars, told")
    results: dict[str, dict[str, Rates]] = {"infer": {}, "read": {}}
    print_head("Job", "File", *names, "Ratio")
    for job, by_file in results.items():
        for path in files:
            rates = by_file[path.name] = rates_of(job, path, args.rounds)
            cells = (f"{rates[name]:.{0 if rates[name] > 10 else 1}f}" if name in rates else "" for name in names)
            print_row(job, path.name, *cells, f"{rates['widen'] / fastest_peer(rates):.1f}")
    if args.chart:
        draw(results, args.chart)


if __name__ == "__main__":
    main()
