"""Times any shell command or counts its instructions: by benchmark if it uses Google Benchmark, and else as a whole.

Google Benchmark takes its flags from the environment too. So a command gets no argument that it may not know, and it
shows that it has benchmarks by writing their report.
"""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

WHOLE = "the whole command"
MICROSECONDS = {"ns": 1e-3, "us": 1, "ms": 1e3, "s": 1e6}
# What stands between the last two is one benchmark's loop. In widen's stages only a part of that counts.
TIMED, START, FINISH = (
    "widen_bench_timed",
    "benchmark::State::StartKeepRunning()",
    "benchmark::State::FinishKeepRunning()",
)


class Program:
    def __init__(self, command: str, pattern: str, counts_allocator: bool = True) -> None:
        self.counts_allocator = counts_allocator
        self.command = command
        self.pattern = pattern
        self.full_names: dict[str, str] = {}
        self.not_measured: dict[str, None] = {}

    def run(self, folder: Path, pattern: str, seconds: float, *wrapper: str) -> list[tuple[str, float, int]] | None:
        """Gives the name, microseconds and iterations of each run of a benchmark, or None if there is no report."""
        report = folder / "report.json"
        flags = {"OUT": str(report), "OUT_FORMAT": "json", "FILTER": pattern, "MIN_TIME": str(seconds)}
        variables = os.environ | {f"BENCHMARK_{name}": value for name, value in flags.items()}
        done = subprocess.run(
            [*wrapper, "sh", "-c", self.command],
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        try:
            found = json.loads(report.read_text(errors="replace") or "{}") if report.exists() else None
        except json.JSONDecodeError:
            if done.returncode == 0:
                raise
            found = None  # A program that dies leaves half a report.
        rows = [row for row in (found or {}).get("benchmarks", []) if row.get("run_type") != "aggregate"]
        failures = [f"{row['name']}: {row['error_message']}\n" for row in rows if row.get("error_occurred")]
        if done.returncode != 0 or failures:
            said = "".join(failures) + done.stderr.decode(errors="replace")[-2000:]
            raise SystemExit(f"`{self.command}` failed, with the exit code {done.returncode}:\n{said}")
        if found is None:
            return None
        context = found.get("context", {})
        self.not_measured |= {text: None for key, text in context.items() if key.startswith("not measured")}
        self.not_measured |= {f"{row['name']}, which skips itself": None for row in rows if row.get("skipped")}
        return [
            (self.short_name(row["run_name"]), row["real_time"] * MICROSECONDS[row["time_unit"]], row["iterations"])
            for row in rows
            if not row.get("skipped")
        ]

    def short_name(self, full_name: str) -> str:
        name = re.sub(r"/(iterations:\d+|manual_time)", "", full_name)
        self.full_names[name] = full_name
        return name

    def microseconds(self, only: str | None = None) -> dict[str, float]:
        # Google Benchmark takes POSIX patterns, which refuse some of Python's escapes. In brackets a sign needs none.
        full_name = re.sub(r"[^\w/^]", r"[\g<0>]", self.full_names.get(only or "", "")).replace("^", r"\^")
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            runs = self.run(Path(folder), f"^{full_name}$" if only else self.pattern, 0.01)
            whole = 1e6 * (time.perf_counter() - start)
        return {WHOLE: whole} if runs is None else medians([(name, value) for name, value, _ in runs])

    def instructions(self) -> dict[str, float]:
        """Those of all threads and child processes count."""
        self.not_measured[
            "waits, cache misses, the operating system's work and AVX-512, which valgrind does not see"
        ] = None
        with tempfile.TemporaryDirectory() as folder:
            # Arrow asks the kernel for the processor's features, and so would use AVX-512 even under valgrind.
            counter = ["env", "ARROW_USER_SIMD_LEVEL=AVX2"]
            counter += ["valgrind", "--quiet", "--tool=callgrind", "--trace-children=yes", "--dump-line=no"]
            counter += [f"--callgrind-out-file={folder}/count.%p", f"--zero-before={TIMED}", f"--dump-after={TIMED}"]
            if not self.counts_allocator:
                self.not_measured["the work inside malloc and free"] = None
                counter += [*(f"--toggle-collect={name}" for name in ("malloc", "free")), "--collect-atstart=yes"]
            runs = self.run(
                Path(folder), self.pattern, 0, *counter, f"--zero-before={START}", f"--dump-before={FINISH}"
            )
            dumps = sorted(Path(folder).glob("count.*"), key=lambda path: [int(n) for n in path.name.split(".")[1:]])
            counts = [count_in(dump) for dump in dumps]
        if runs is None:
            return {WHOLE: sum(count for _, count in counts)}
        loops, timed = [], 0
        for trigger, count in counts:
            if trigger.endswith(FINISH):
                loops.append(timed or count)
            timed = timed + count if trigger.endswith(TIMED) else 0
        if len(loops) != len(runs):
            raise SystemExit(
                f"`{self.command}` has {len(runs)} benchmarks, but valgrind saw {len(loops)} loops. It needs the"
                " symbols of Google Benchmark, and benchmarks with one thread and no minimum time of their own."
            )
        return medians([(name, count / iterations) for (name, _, iterations), count in zip(runs, loops, strict=True)])


def count_in(dump: Path) -> tuple[str, int]:
    """Gives what has made callgrind write a dump, and the instructions in it."""
    text = dump.read_text(errors="replace")
    trigger = re.search(r"^desc: Trigger: (.*)", text, re.MULTILINE)
    total = re.search(r"^totals: (\d+)", text, re.MULTILINE)
    return trigger[1] if trigger else "", int(total[1]) if total else 0


def medians(values: list[tuple[str, float]]) -> dict[str, float]:
    """A benchmark that is repeated has several values."""
    by_name = defaultdict(list)
    for name, value in values:
        by_name[name].append(value)
    return {name: statistics.median(own) for name, own in by_name.items()}
