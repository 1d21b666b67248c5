#!/usr/bin/env python3
"""Compares the speed of two git revisions, and exits with 1 if the second is slower in any benchmark.

A revision of `.` is the working tree. Arguments after `--` go to widen_bench, such as your own files.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build-revisions"
Timer = Callable[[], float]  # Runs a benchmark once, and gives its microseconds.


def output_of(*command: str | Path) -> str:
    """Standard error is shown only after a failure: Google Benchmark's versions disagree on the spelling of a flag."""
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


def check_out(revision: str) -> tuple[Path, Path]:
    """Returns the folders of the source and of its build."""
    if revision == ".":
        return ROOT, WORK / "working-tree"
    commit = output_of("git", "-C", ROOT, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    source = WORK / commit
    if not source.exists():
        WORK.mkdir(exist_ok=True)
        output_of("git", "-C", ROOT, "archive", "--output", f"{source}.tar", commit)
        shutil.unpack_archive(f"{source}.tar", source)
        Path(f"{source}.tar").unlink()
    return source, source / "build"


def build(revision: str) -> Path:
    """Both revisions get the compiler and libraries of the build/ folder."""
    print(f"building {revision}", file=sys.stderr)
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (ROOT / "build/CMakeCache.txt").read_text(), re.MULTILINE))
    shared = [
        f"-DCMAKE_{key}={cache.get(f'CMAKE_{key}', '')}" for key in ("CXX_COMPILER", "PREFIX_PATH", "MAKE_PROGRAM")
    ]
    source, folder = check_out(revision)
    cmake = cache["CMAKE_COMMAND"]
    output_of(cmake, "-S", source, "-B", folder, "-G", "Ninja", "-DWIDEN_BUILD_TESTS=OFF", *shared)
    subprocess.run([cmake, "--build", folder, "--target", "widen_bench", "widen"], check=True, stdout=sys.stderr)
    return folder / "widen_bench"


def run(command: list[str], pattern: str, *flags: str) -> dict[str, float]:
    """Microseconds by benchmark, in the order in which they ran."""
    report = json.loads(output_of(*command, f"--benchmark_filter={pattern}", "--benchmark_format=json", *flags))
    return {"/".join(row["name"].split("/")[:3]): row["real_time"] for row in report["benchmarks"]}


def count_instructions(command: list[str], pattern: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        counter = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={folder}/count"]
        counter += ["--toggle-collect=widen_bench_timed", "--dump-after=widen_bench_ended"]
        names = run(counter + command, pattern, "--once", "--unchecked")
        dumps = (Path(f"{folder}/count.{number}").read_text() for number in range(1, len(names) + 1))
        return {
            name: float(re.findall(r"^totals: (\d+)", dump, re.MULTILINE)[0])
            for name, dump in zip(names, dumps, strict=True)
        }


@dataclass
class Comparison:
    old: list[float] = field(default_factory=list)
    new: list[float] = field(default_factory=list)

    def changes(self) -> list[float]:
        """In percent, of runs made side by side, which the same noise has hit."""
        return sorted(100 * (new / old - 1) for old, new in zip(self.old, self.new, strict=True))

    def change(self) -> float:
        return statistics.median(self.changes())

    def is_regression(self, threshold: float) -> bool:
        """The median is past the threshold, and the sign test says at 95% that it is above zero."""
        lower_bound = max(0, int(len(self.old) / 2 - len(self.old) ** 0.5))
        return self.change() > threshold and self.changes()[lower_bound] > 0


def compare_times(old: Timer, new: Timer, rounds: int, threshold: float) -> Comparison:
    comparison = Comparison()
    sides = [(old, comparison.old), (new, comparison.new)]
    # What looks slower gets four times the rounds before it is believed.
    while len(comparison.old) < rounds or (len(comparison.old) < 4 * rounds and comparison.change() > threshold / 2):
        for timer, times in sides:
            times.append(timer())
        sides.reverse()
    return comparison


def time_stage(command: list[str], name: str) -> float:
    # Google Benchmark takes POSIX patterns, which refuse some of Python's escapes. In brackets a sign needs none.
    pattern = re.sub(r"[^\w/^]", r"[\g<0>]", name)
    return run(command, f"^{pattern}/", "--unchecked", "--benchmark_min_time=0.01")[name]


def time_parquet(bench: Path, file: Path) -> float:
    start = time.perf_counter()
    arguments = ["read", *[file] * 10, "--auto", "--quiet", "--threads", "1", "--to", "arrow"]
    subprocess.run([bench.with_name("widen"), *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return 1e6 * (time.perf_counter() - start)


def parquet_timers(old: Path, new: Path, folder: Path, pattern: str) -> dict[str, tuple[Timer, Timer]]:
    """Arrow is a module of the command, so Parquet input is timed there. It has the rows of the generated files."""
    timers: dict[str, tuple[Timer, Timer]] = {}
    output_of(new, f"--write={folder}", "--mb=8")
    for name in ("shipments.csv", "sightings.csv", "baskets.jsonl"):
        if re.search(pattern, f"parquet/{name}/command"):
            file = (folder / name).with_suffix(".parquet")
            output_of(new.with_name("widen"), "read", folder / name, "--auto", "--to", "parquet", "--output", file)
            timers[f"parquet/{name}/command"] = (partial(time_parquet, old, file), partial(time_parquet, new, file))
    return timers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("--threshold", type=float, default=10, help="in percent; default: 10")
    parser.add_argument(
        "--instructions", action="store_true", help="count instructions with valgrind, instead of timing"
    )
    parser.add_argument(
        "--filter",
        default="^(tokenize|classify|profile|convert|convert_whole|cast|rescue|end_to_end|parquet)/",
        help="a pattern of names",
    )
    parser.add_argument("--rounds", type=int, default=21)
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parser.parse_args(sys.argv[1:cut])
    if args.instructions and not shutil.which("valgrind"):
        parser.error("--instructions needs valgrind")

    subprocess.run([ROOT / "tools/build", "widen_compiled"], check=True, stdout=sys.stderr)
    old, new = ([str(build(revision)), "--best", "--mb=1", *sys.argv[cut + 1 :]] for revision in (args.old, args.new))
    known = run(old, args.filter, "--once")
    names = [name for name in run(new, args.filter, "--once") if name in known]
    if args.instructions:
        before, after = (count_instructions(command, args.filter) for command in (old, new))
        comparisons = {name: Comparison([before[name]], [after[name]]) for name in before if name in after}
    else:
        timers: dict[str, tuple[Timer, Timer]] = {
            name: (partial(time_stage, old, name), partial(time_stage, new, name)) for name in names
        }
        with tempfile.TemporaryDirectory() as folder:
            timers |= parquet_timers(Path(old[0]), Path(new[0]), Path(folder), args.filter)
            comparisons = {name: compare_times(*pair, args.rounds, args.threshold) for name, pair in timers.items()}

    print(f"{'instructions' if args.instructions else 'microseconds':48}{'old':>12}{'new':>12}{'change':>9}")
    regressions = [name for name, found in comparisons.items() if found.is_regression(args.threshold)]
    for name, found in comparisons.items():
        medians = f"{statistics.median(found.old):12.0f}{statistics.median(found.new):12.0f}"
        print(f"{name:48}{medians}{found.change():+8.1f}%{'  REGRESSION' if name in regressions else ''}")
    print(f"{len(regressions)} of {len(comparisons)} benchmarks are over {args.threshold:g}% slower")
    return 1 if regressions or not comparisons else 0


if __name__ == "__main__":
    sys.exit(main())
