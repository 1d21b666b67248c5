"""Times widen.spark beside Spark's own readers, on two executors: tools/peer-python bench/on_spark.py

Each infers the schema of two copies of a file, and turns every row into Spark's own. They take turns, and the best of
three rounds counts, since the JVM is slow for both until it has compiled their code.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import widen.spark
from measure import generated, print_head, print_row
from pyspark.sql import SparkSession


def own_reader(spark: Any, path: Path, folder: str, has_quotes: bool) -> Any:
    if path.suffix == ".csv":
        return spark.read.csv(folder, header=True, inferSchema=True, multiLine=has_quotes, escape='"')
    return spark.read.xml(folder, rowTag="row") if path.suffix == ".xml" else spark.read.json(folder)


def seconds(spark: Any, path: Path, folder: str, has_quotes: bool, is_widen: bool) -> float:
    start = time.perf_counter()
    frame = widen.spark.read(spark, folder, rowTag="row") if is_widen else own_reader(spark, path, folder, has_quotes)
    frame.write.save(format="noop", mode="append")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="your own; an XML file's rows must be <row>")
    files = parser.parse_args().files or generated(100)
    spark = SparkSession.builder.master("local-cluster[2,1,1024]").getOrCreate()
    print_head("File", "widen.spark", "Spark", "Ratio")
    for path in files:
        with tempfile.TemporaryDirectory() as folder:
            for copy in "ab":
                shutil.copy(path, f"{folder}/{copy}{path.suffix}")
            has_quotes = b'"' in path.read_bytes()
            times = [seconds(spark, path, folder, has_quotes, is_widen) for is_widen in (True, False) * 3]
        ours, theirs = min(times[::2]), min(times[1::2])
        megabytes = 2 * path.stat().st_size / 1e6
        print_row(path.name, f"{megabytes / ours:.0f}", f"{megabytes / theirs:.1f}", f"{theirs / ours:.1f}")


if __name__ == "__main__":
    main()
