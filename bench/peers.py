"""Times widen beside Arrow, DuckDB, Polars, ClickHouse and, for XML, Spark: tools/peer-python bench/peers.py

Every program reads every record, on one core. A peer is timed inside this process, once loaded. widen is timed from
start to exit, on several copies at once. The programs take turns, and each keeps its best round.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from measure import generated, grown, print_head, print_row, run_job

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


def clickhouse(job: str, path: Path) -> Callable[[], object]:
    from chdb import query

    table = f"file({{path:String}}, '{'CSVWithNames' if path.suffix == '.csv' else 'JSONEachRow'}')"
    settings = (
        "SETTINGS max_threads = 1, input_format_parallel_parsing = 0, schema_inference_use_cache_for_file = 0, "
        "input_format_max_rows_to_read_for_schema_inference = 1000000000000, "
        "input_format_max_bytes_to_read_for_schema_inference = 1000000000000, "
        "output_format_arrow_compression_method = 'none'"
    )
    statement = f"{'SELECT * FROM' if job == 'read' else 'DESCRIBE'} {table} {settings}"
    return lambda: query(statement, "ArrowStream", params={"path": str(path)})


@cache
def spark_session() -> Any:
    from pyspark.sql import SparkSession

    return SparkSession.builder.master("local[1]").getOrCreate()


def spark(job: str, path: Path) -> Callable[[], object]:
    reader = spark_session().read.option("rowTag", "row")
    if job == "infer":
        return lambda: reader.xml(str(path)).schema
    return lambda: reader.xml(str(path)).write.save(format="noop", mode="append")


def rates_of(job: str, path: Path, rounds: int, scratch: Path) -> Rates:
    """In MB/s. A peer that refuses the file has none."""
    for_tables = {"Arrow": arrow, "DuckDB": duckdb, "Polars": polars, "ClickHouse": clickhouse}
    steps = {
        name: make(job, path) for name, make in ({"Spark": spark} if path.suffix == ".xml" else for_tables).items()
    }
    if job == "read" and "Polars" in steps:
        steps["Polars, told"] = polars("told", path)
    steps["widen"] = lambda: run_job(job, [path] * COPIES, 1)
    if job == "read":
        steps["widen, next"] = lambda: run_job(job, [path] * COPIES, 1, "-o", f"schemaLocation={scratch / path.name}")
        steps["widen, next"]()
    rates: Rates = {}
    for turn in range(rounds):
        for name, step in list(steps.items()):
            if sits_out(name, turn, rates):
                continue
            start = time.perf_counter()
            try:
                step()
            except Exception as refusal:
                print(f"{name} cannot {job} {path.name}: {str(refusal)[:200]}", file=sys.stderr)
                del steps[name]
                continue
            megabytes = path.stat().st_size / 1e6 * (COPIES if name.startswith("widen") else 1)
            rates[name] = max(rates.get(name, 0), megabytes / (time.perf_counter() - start))
    return rates


def sits_out(name: str, turn: int, rates: Rates) -> bool:
    """Peers that are far behind would take most of the time."""
    if name == "Spark":
        return turn > 1  # It is warm only in its second round.
    return turn > 0 and rates[name] < fastest_peer(rates) / 2


def fastest_peer(rates: Rates) -> float:
    return max(rate for name, rate in rates.items() if name not in ("widen", "widen, next", "Polars, told"))


def print_table(job: str, files: list[Path], rounds: int, scratch: Path) -> None:
    names = ["widen", "Arrow", "DuckDB", "Polars", "ClickHouse", "Spark"]
    if job == "read":
        names = ["widen", "widen, next", *names[1:], "Polars, told"]
    print_head(f"`{job}`", *names, "Ratio")
    for path in files:
        rates = rates_of(job, path, rounds, scratch)
        cells = (f"{rates[name]:.{0 if rates[name] > 10 else 1}f}" if name in rates else "" for name in names)
        print_row(path.name, *cells, f"{rates['widen'] / fastest_peer(rates):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="your own; an XML file's rows must be <row>")
    parser.add_argument("--mb", type=float, default=100, help="of each generated file; smaller ones of yours repeat")
    parser.add_argument("--generated", action="store_true", help="time the generated files as well as yours")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", nargs="+", choices=("infer", "read"), default=("infer", "read"))
    args = parser.parse_args()
    ours = generated(args.mb) if args.generated or not args.files else []
    os.environ["POLARS_MAX_THREADS"] = "1"
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    with tempfile.TemporaryDirectory() as inputs, tempfile.TemporaryDirectory() as schemas:
        yours = [grown(path, Path(inputs), args.mb) for path in args.files]
        for job in args.jobs:
            print_table(job, yours + ours, args.rounds, Path(schemas))


if __name__ == "__main__":
    main()
