"""Runs the named tests for CTest. unittest would count a suite that skipped every test as passed."""

import os
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SKIPPED = 77

with tempfile.TemporaryDirectory() as reports:
    # Some tests expect the command to fail or be killed, and would not notice what a sanitizer has found on the way.
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
        os.environ[name] = f"{os.environ.get(name, '')}:exitcode=99:log_path={reports}/report"
    # The library that spoils calls is preloaded, and so comes before the sanitizer's. UBSan's findings are traps.
    os.environ["ASAN_OPTIONS"] += ":verify_asan_link_order=0:handle_sigill=1"
    os.environ["LSAN_OPTIONS"] = f"suppressions={HERE / 'leaks.supp'}:print_suppressions=0"
    os.environ["TSAN_OPTIONS"] += f":suppressions={HERE / 'races.supp'}"
    result = unittest.main(module=None, exit=False).result
    found = "".join(path.read_text(errors="replace") for path in sorted(Path(reports).iterdir())[:3])

if found:
    sys.exit(f"A sanitizer has reported:\n{found}")
if not result.wasSuccessful():
    sys.exit(1)
sys.exit(SKIPPED if len(result.skipped) >= result.testsRun else 0)
