#!/usr/bin/env python3
"""Shows that regress.py finds a slowdown of 15% in each stage, and exits with 1 if it misses one or sees one in vain.

It builds a copy of the last commit that has a delay in the code behind each stage. Two variables switch one delay on,
and give its length.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import revisions
from programs import Program

DELAY = """
#include <cstring>
inline void planted_delay(const char* stage) {
  static const char* const wanted = std::getenv("PLANTED_STAGE");
  static const long steps = wanted == nullptr ? 0 : std::atol(std::getenv("PLANTED_STEPS"));
  if (wanted == nullptr || std::strcmp(wanted, stage) != 0) return;
  volatile unsigned long state = 1;
  for (long step = 0; step < steps; ++step) state = state * 3 + 1;
}
"""
DETAIL = "include/widen/detail/"
# For each stage: a file, and the start of a function there that the stage is meant to watch.
PLACES = {
    "tokenize": (DETAIL + "tokenizer-inl.hpp", "Status AnyTokenizer::step("),
    "classify": (DETAIL + "profile-inl.hpp", "Status Profiler::consume("),
    "profile": (DETAIL + "profile-inl.hpp", "Status Profiler::consume("),
    "merge": (DETAIL + "profile-inl.hpp", "void Profile::merge("),
    "evolve": (DETAIL + "infer/evolver.hpp", "void evolve_fields("),
    "sniff": (DETAIL + "sniff/sniffer.hpp", "Result<Sniffed> run("),
    "advise": (DETAIL + "sniff/steps.hpp", "Result<Findings> run_steps("),
    "convert": (DETAIL + "convert/row_builder.hpp", "Status consume("),
    "rescue": (DETAIL + "convert/rescue.hpp", "void write("),
    "convert_whole": (DETAIL + "convert-inl.hpp", "RecordBatch Converter::take("),
    "cast": (DETAIL + "convert/typed_converter.hpp", "Result<RecordBatch> convert("),
    "print": (DETAIL + "rows-inl.hpp", "Status append_json_lines("),
    "arrow": (DETAIL + "columns/arrow_import.hpp", "Result<RecordBatch> import_rows("),
    "end_to_end": (DETAIL + "infer-inl.hpp", "Result<Inference> infer("),
    "feed": (DETAIL + "rules/saved_feed.hpp", "Result<SavedFeed> parse_feed("),
    "tokenize_simdjson": (DETAIL + "tokenizer-inl.hpp", "Status AnyTokenizer::step("),
    "end_to_end_simdjson": (DETAIL + "convert/row_builder.hpp", "Status consume("),
    "reader": ("src/read/reader.cpp", "Result<Reader> open_reader("),
    "reader_gzip": ("src/io/decoders.cpp", "Decoder gzip_decoder("),
    "parquet": ("src/plugins/arrow/reader.cpp", "Result<Rows> open_columnar("),
    "loader": ("src/loader/loader.cpp", "Status Loader::run_once("),
}


def build_with_delays() -> Path:
    source = revisions.WORK / "planted"
    shutil.rmtree(source, ignore_errors=True)
    revisions.unpack("HEAD", source)
    with (source / DETAIL / "base/config.hpp").open("a") as config:
        config.write(DELAY)
    for stage, (name, function) in PLACES.items():
        text = (source / name).read_text()
        body = text.index("{", text.index(function)) + 1
        (source / name).write_text(f'{text[:body]} planted_delay("{stage}"); {text[body:]}')
    return revisions.build_from(source, source / "build")


def is_found(bench: Path, stage: str, has_clock: bool) -> bool:
    pattern = f"^{stage}/{'events.jsonl' if stage.endswith('simdjson') else 'shipments-local.csv'}/"

    def command(steps: int) -> str:
        return f"PLANTED_STAGE={stage} PLANTED_STEPS={steps} {bench} --best --unchecked --mb 1"

    def cost(steps: int) -> float:
        program = Program(command(steps), pattern)
        runs = [program.microseconds() for _ in range(15)] if has_clock else [program.instructions()]
        return statistics.median(value for run in runs for value in run.values())

    def verdict(steps: int) -> tuple[bool, str]:
        flags = ["--filter", pattern, "--old-cmd", command(0), "--new-cmd", command(steps)]
        regress = [sys.executable, Path(__file__).with_name("regress.py"), *([] if has_clock else ["--instructions"])]
        said = subprocess.run([*map(str, regress), *flags], capture_output=True, text=True).stdout
        return "REGRESSION" in said, re.findall(r"\S+%", said)[0]

    trial_steps = 5_000_000 if has_clock else 1_000_000
    usual = cost(0)
    delay = cost(trial_steps) - usual
    if delay < usual / 100:
        print(f"{stage:20} does not see its delay")
        return False
    (is_seen, change), (is_false_alarm, noise) = verdict(round(0.15 * usual / delay * trial_steps)), verdict(0)
    print(f"{stage:20} {change:>7} {'found' if is_seen else 'MISSED'}; with no delay {noise}", flush=True)
    return is_seen and not is_false_alarm


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", action="store_true", help="judge by the clock, and not by instructions")
    parser.add_argument("stages", nargs="*", default=[*PLACES], help="default: all")
    args = parser.parse_args()
    bench = build_with_delays()
    # `join` has only constexpr functions, in which no delay can stand.
    stages = {name.split("/")[0] for name in revisions.output_of(bench, "--benchmark_list_tests").split()} - {"join"}
    if unplanted := stages - PLACES.keys():
        raise SystemExit(f"Add a place for a delay in {', '.join(sorted(unplanted))}")
    missed = [stage for stage in args.stages if not is_found(bench, stage, args.times)]
    print(f"{len(args.stages) - len(missed)} of {len(args.stages)} stages are judged rightly")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
