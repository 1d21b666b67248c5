#!/usr/bin/env python3
"""Compares the speed of two things, and exits with 1 if the new one is slower in any benchmark.

Each is a git revision of widen, where `.` is the working tree; or any shell command, such as a program of Google
Benchmark. The old one may also be a file that --save has written. Arguments after `--` go to a revision's widen_bench.
"""

import argparse
import json
import shlex
import shutil
import statistics
import sys
from dataclasses import dataclass, field
from pathlib import Path

import revisions
from programs import Program

FORMAT_VERSION = 1


@dataclass
class Saved:
    """It stands in the place of a Program, and gives the same figures each time."""

    results: dict[str, float]
    not_measured: dict[str, None] = field(default_factory=dict)

    @staticmethod
    def load(path: Path, unit: str) -> "Saved":
        try:
            saved = json.loads(path.read_text())
            if saved["formatVersion"] != FORMAT_VERSION:
                raise SystemExit(f"{path} has format {saved['formatVersion']!r}. Open it with a later release.")
            if saved["unit"] != unit:
                raise SystemExit(f"{path} has {shown(saved['unit'])}. Give the flags that it was saved with.")
            return Saved({name: float(value) for name, value in saved["results"].items()})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as failure:
            raise SystemExit(f"{path} is no file that --save has written: {failure}") from None

    def save(self, path: Path, unit: str) -> None:
        saved = {"formatVersion": FORMAT_VERSION, "unit": unit, "notMeasured": [*self.not_measured]}
        path.write_text(json.dumps(saved | {"results": self.results}, indent=1) + "\n")

    def microseconds(self, only: str | None = None) -> dict[str, float]:
        return self.results

    def instructions(self) -> dict[str, float]:
        return self.results


@dataclass
class Comparison:
    old: list[float] = field(default_factory=list)
    new: list[float] = field(default_factory=list)

    def changes(self) -> list[float]:
        """In percent, of runs made side by side, which the same noise has hit."""
        return sorted(100 * (new - old) / max(old, 1e-9) for old, new in zip(self.old, self.new, strict=True))

    def change(self) -> float:
        return statistics.median(self.changes())

    def is_regression(self, threshold: float) -> bool:
        """The median is past the threshold, and the sign test says at 95% that it is above zero."""
        lower_bound = max(0, int(len(self.old) / 2 - len(self.old) ** 0.5))
        return self.change() > threshold and self.changes()[lower_bound] > 0


def time_in_turns(old: Program | Saved, new: Program, rounds: int, only: str | None = None) -> dict[str, Comparison]:
    found: dict[str, Comparison] = {}
    for number in range(rounds):
        for is_new in (False, True) if number % 2 == 0 else (True, False):
            for name, value in (new if is_new else old).microseconds(only).items():
                both = found.setdefault(name, Comparison())
                (both.new if is_new else both.old).append(value)
    return found


def compare_times(old: Program | Saved, new: Program, rounds: int, threshold: float) -> dict[str, Comparison]:
    time_in_turns(old, new, 1)  # This fills the caches.
    found = time_in_turns(old, new, rounds)
    # What looks slower is timed anew and alone, so that its two runs lie close together, before it is believed.
    for name, first in found.items():
        if first.old and first.new and first.change() > threshold / 3:
            found[name] = time_in_turns(old, new, 4 * rounds, name)[name]
    return found


def compare_instructions(old: Program | Saved, new: Program) -> dict[str, Comparison]:
    found = {name: Comparison([count]) for name, count in old.instructions().items()}
    for name, count in new.instructions().items():
        found.setdefault(name, Comparison()).new.append(count)
    return found


def shown(text: str) -> str:
    return text if text.isprintable() else repr(text)


def print_table(found: dict[str, Comparison], unit: str, regressions: list[str]) -> None:
    width = max(map(len, [unit, *found]))
    digits = 3 if unit == "microseconds" else 0
    print(f"{unit:{width}}{'old':>16}{'new':>16}{'change':>9}")
    for name, both in found.items():
        old, new = (f"{statistics.median(side):.{digits}f}" if side else "-" for side in (both.old, both.new))
        change = f"{both.change():+8.1f}%" if both.old and both.new else ""
        print(f"{shown(name):{width}}{old:>16}{new:>16}{change}{'  REGRESSION' if name in regressions else ''}")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revisions", nargs="*", metavar="REVISION", help="the old and the new, unless a flag gives it")
    old = parser.add_mutually_exclusive_group()
    old.add_argument("--old-cmd", metavar="COMMAND")
    old.add_argument("--baseline", type=Path, metavar="FILE", help="take the old figures from this file")
    parser.add_argument("--new-cmd", metavar="COMMAND")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the new figures to this file, as JSON")
    parser.add_argument("--threshold", type=float, default=10, help="in percent; default: 10")
    parser.add_argument("--instructions", action="store_true", help="count them with valgrind, instead of timing")
    parser.add_argument(
        "--no-allocator",
        action="store_true",
        help="leave malloc and free out of those, since their work depends on all that came before",
    )
    parser.add_argument("--filter", default=".", help="a pattern of the benchmarks' names")
    parser.add_argument("--rounds", type=int, default=21, help="default: 21")
    args = parser.parse_args(words)
    args.new = None if args.new_cmd or not args.revisions else args.revisions.pop()
    args.old = None if args.old_cmd or args.baseline or not args.revisions else args.revisions.pop()
    args.has_old = bool(args.old or args.old_cmd or args.baseline)
    if args.revisions or not (args.new or args.new_cmd) or not (args.has_old or args.save):
        parser.error("give one new thing, and one old thing or --save")
    if args.no_allocator and not args.instructions:
        parser.error("--no-allocator needs --instructions")
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if args.save and not args.save.parent.is_dir():
        parser.error(f"--save needs the folder {args.save.parent}")
    if args.instructions and not shutil.which("valgrind"):
        parser.error("--instructions needs valgrind")
    return args


def command_of(revision: str, pattern: str, arguments: list[str]) -> str:
    """The results are checked once here, and not again in each round."""
    command = [str(revisions.build(revision)), "--best", "--mb=1", *arguments]
    revisions.output_of(*command, "--once", f"--benchmark_filter={pattern}")
    return shlex.join([*command, "--unchecked"])


def main() -> int:
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parse_arguments(sys.argv[1:cut])
    unit = "instructions" + " without allocator" * args.no_allocator if args.instructions else "microseconds"

    def program(command: str | None, revision: str) -> Program:
        return Program(
            command or command_of(revision, args.filter, sys.argv[cut + 1 :]), args.filter, not args.no_allocator
        )

    old: Program | Saved = Saved({})
    if args.has_old:
        old = Saved.load(args.baseline, unit) if args.baseline else program(args.old_cmd, args.old)
    new = program(args.new_cmd, args.new)
    found = (
        compare_instructions(old, new) if args.instructions else compare_times(old, new, args.rounds, args.threshold)
    )

    compared = {name: both for name, both in found.items() if both.old and both.new}
    regressions = [name for name, both in compared.items() if both.is_regression(args.threshold)]
    results = {name: round(statistics.median(both.new), 6) for name, both in found.items() if both.new}
    print_table({name: both for name, both in found.items() if both.new or args.filter == "."}, unit, regressions)
    gaps = [*(old.not_measured | new.not_measured)]
    if args.filter != ".":
        gaps.append(f"benchmarks whose names do not match {args.filter}")
    if args.has_old and len(compared) < len(found):
        gaps.append(f"{len(found) - len(compared)} of {len(found)} benchmarks, which only one side has")
    print(*(f"Not measured: {shown(gap)}\n" for gap in gaps), sep="", end="")
    if args.save and results:
        Saved(results, new.not_measured).save(args.save, unit)
    if not args.has_old:
        return 0 if results else 1
    gains = sum(both.change() < -args.threshold for both in compared.values())
    if args.baseline and gains:
        print(f"{gains} are faster than the baseline. Renew it with --save, or it will hide their next slowdown.")
    print(f"{len(regressions)} of {len(compared)} benchmarks are over {args.threshold:g}% slower")
    return 1 if regressions or not compared else 0


if __name__ == "__main__":
    sys.exit(main())
