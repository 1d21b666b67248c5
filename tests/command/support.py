"""Runs the command that the variable WIDEN names, in a folder of the test's own."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

WIDEN = Path(os.environ["WIDEN"]).resolve()
STORED = Path(__file__).resolve().parents[1] / "stored"
HAS_ARROW = (WIDEN.parent / "widen-arrow.so").exists()
HAS_CONDA_LIBRARIES = (WIDEN.parent / "widen-duckdb.so").exists()
IS_SANITIZED = bool(os.environ.get("WIDEN_SANITIZE"))


def swept(steps):
    """A sanitizer slows each run down, so a long sweep then takes every fifth step. Other builds take all."""
    steps = list(steps)
    return steps[::5] if IS_SANITIZED and len(steps) > 12 else steps


class CommandTest(unittest.TestCase):
    is_cut_short = False

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def skip_for_a_missing_library(self, said):
        if not HAS_CONDA_LIBRARIES and re.search(r"\[MISSING_FEATURE\] (Queries|ORC|Azure)", said):
            self.is_cut_short = True
            self.skipTest(said)

    def widen(self, line, code=0, stdin=b""):
        """Returns standard output, and leaves standard error in `self.said`."""
        done = subprocess.run([WIDEN, *shlex.split(line)], cwd=self.folder, input=stdin, capture_output=True)
        self.said = done.stderr.decode()
        self.skip_for_a_missing_library(self.said)
        self.assertEqual(done.returncode, code, self.said)
        return done.stdout

    def ddl(self, line):
        return self.widen(f"{line} --to ddl").decode().strip()

    def rows(self, line, **keywords):
        rows = map(json.loads, self.widen(f"read {line}", **keywords).splitlines())
        return [{name: value for name, value in row.items() if value is not None} for row in rows]

    def refuses(self, line, code, cause):
        self.assertEqual(self.widen(line, code), b"")
        self.assertIn(cause, self.said)
