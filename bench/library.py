#!/usr/bin/env python3
"""What a user of the library gets: the time to compile the manual's programs, and the speed of its first call."""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

from measure import ROOT, generated, print_head, print_row, run_job


def seconds_to_compile(source: str, compiler: str, *flags: str) -> float:
    command = [compiler, "-std=c++20", f"-I{ROOT}/include", f"-idirafter{ROOT}/.env/include", *flags]
    start = time.perf_counter()
    subprocess.run([*command, "-xc++", "-c", "-", "-o", "/dev/null"], input=source, text=True, check=True)
    return time.perf_counter() - start


def seconds_to_profile(path: Path) -> float:
    """`widen_bench` is built without `-march`, and calls `profile` with its defaults."""
    flags = ["--best", "--unchecked", "--once", "--benchmark_filter=^profile/", "--benchmark_format=json"]
    done = subprocess.run([ROOT / "build/widen_bench", path, *flags], capture_output=True, check=True)
    return float(json.loads(done.stdout)["benchmarks"][0]["real_time"]) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compilers", nargs="*", default=["g++", "clang++"])
    parser.add_argument("--rounds", type=int, default=15, help="of the speeds; default: 15")
    args = parser.parse_args()

    print_head("File", "`profile<Csv>`", "`widen infer`", "Share")
    for path in [path for path in generated(100) if path.suffix == ".csv"]:
        # In turns, so that the same noise hits both.
        pairs = [(seconds_to_profile(path), run_job("infer", [path], 1).seconds) for _ in range(args.rounds)]
        speeds = [round(path.stat().st_size / 1e6 / statistics.median(times)) for times in zip(*pairs, strict=True)]
        print_row(path.name, *speeds, f"{statistics.median(command / call for call, command in pairs):.0%}")

    drift, load = ((ROOT / f"docs/examples/{name}.cpp").read_text() for name in ("drift", "load"))
    quick = {
        "Only the include": ('#include "widen/widen.hpp"', "-O2"),
        "`load.cpp`": (load, "-O2", "-DWIDEN_COMPILED", "-DWIDEN_WITH_ADAPTERS"),
        "`drift.cpp`, compiled": (drift, "-O2", "-DWIDEN_COMPILED"),
    }
    print_head("Compiler", *quick, "Header-only", "Header-only, `-O0`")
    for compiler in args.compilers:
        best = [min(seconds_to_compile(job[0], compiler, *job[1:]) for _ in range(3)) for job in quick.values()]
        alone = [seconds_to_compile(drift, compiler, level) for level in ("-O2", "-O0")]
        print_row(Path(compiler).name, *(f"{seconds:.1f} s" for seconds in (*best, *alone)))


if __name__ == "__main__":
    main()
