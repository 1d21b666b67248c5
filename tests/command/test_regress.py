"""bench/regress.py, on programs that report figures of the test's choice, so that no test depends on a clock."""

import json
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import STORED, CommandTest

REGRESS = Path(__file__).resolve().parents[2] / "bench/regress.py"


class Regress(CommandTest):
    def reporting(self, name, *rows, context=None):
        """Gives a command that writes this report, as a program of Google Benchmark does."""
        usual = {"run_type": "iteration", "time_unit": "us", "iterations": 1}
        report = {"context": context or {}, "benchmarks": [usual | {"name": row["run_name"]} | row for row in rows]}
        self.write(name, json.dumps(report))
        return shlex.quote(f'cp {name} "$BENCHMARK_OUT"')

    def regress(self, line, code):
        command = [sys.executable, "-B", REGRESS, "--rounds", "3", *shlex.split(line)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_only_the_slower_benchmark_is_named_whatever_its_unit(self):
        old = self.reporting("old", {"run_name": "a", "real_time": 1000}, {"run_name": "b", "real_time": 100})
        new = self.reporting(
            "new", {"run_name": "a", "real_time": 1.05, "time_unit": "ms"}, {"run_name": "b", "real_time": 115}
        )
        said = self.regress(f"--old-cmd {old} --new-cmd {new}", 1)
        self.assertRegex(said, r"\na .* \+5.0%\nb .* \+15.0%  REGRESSION\n1 of 2 ")
        self.regress(f"--old-cmd {old} --new-cmd {new} --threshold 20", 0)

    def test_it_says_what_was_not_measured(self):
        old = self.reporting("old", {"run_name": "a", "real_time": 1})
        rows = {"run_name": "a", "real_time": 1}, {"run_name": "b", "real_time": 1}, {"run_name": "c", "skipped": True}
        new = self.reporting("new", *rows, context={"not measured 1": "the moon"})
        said = self.regress(f"--old-cmd {old} --new-cmd {new}", 0)
        for gap in "the moon", "c, which skips itself", "1 of 2 benchmarks, which only one side has":
            self.assertIn(f"Not measured: {gap}\n", said)

    def test_a_failure_or_nothing_in_common_is_no_success(self):
        old = self.reporting("old", {"run_name": "a", "real_time": 1})
        wrong = self.reporting("wrong", {"run_name": "a", "error_occurred": True, "error_message": "wrong result"})
        self.assertIn("wrong result", self.regress(f"--old-cmd {old} --new-cmd {wrong}", 1))
        self.assertIn("exit code 3", self.regress("--old-cmd true --new-cmd 'exit 3'", 1))
        dying = shlex.quote('echo { > "$BENCHMARK_OUT"; exit 4')
        self.assertIn("exit code 4", self.regress(f"--old-cmd true --new-cmd {dying}", 1))
        self.assertIn("0 of 0", self.regress(f"--old-cmd {old} --new-cmd true", 1))
        self.regress("--new-cmd true", 2)

    def test_saved_figures_are_a_baseline_and_format_1_opens(self):
        fast, slow = (self.reporting(str(time), {"run_name": "parse", "real_time": time}) for time in (100, 120))
        self.regress(f"--new-cmd {fast} --save saved.json", 0)
        for baseline in "saved.json", STORED / "baseline-1.json":
            self.regress(f"--new-cmd {fast} --baseline {baseline}", 0)
            self.assertIn("REGRESSION", self.regress(f"--new-cmd {slow} --baseline {baseline}", 1))
        self.assertIn("no file that --save has written", self.regress(f"--new-cmd {fast} --baseline 100", 1))

    @unittest.skipUnless(shutil.which("valgrind"), "no valgrind")
    def test_the_instructions_of_any_command_count_with_its_children(self):
        def counting(last):
            return shlex.quote(f"awk 'BEGIN {{ for (i = 0; i < {last}; i++) n += i }}' | cat")

        self.regress(f"--instructions --new-cmd {counting(20000)} --save saved.json", 0)
        self.regress(f"--instructions --new-cmd {counting(20000)} --baseline saved.json", 0)
        self.assertIn(
            "REGRESSION", self.regress(f"--instructions --new-cmd {counting(26000)} --baseline saved.json", 1)
        )
        self.assertIn("has instructions. Give the flags", self.regress("--new-cmd true --baseline saved.json", 1))
