"""Runs the command with tests/faults.cpp preloaded, which spoils one of its calls that change the disk."""

import os
import shlex
import subprocess

from statements import SqlTest
from support import WIDEN

LOAD = "load in t --auto --threads 1 -o maxFilesPerTrigger=1"
FAULTS = WIDEN.parent / "tests/libwiden_faults.so"


class FaultTest(SqlTest):
    def with_fault(self, fault, line=LOAD):
        settings = {"LD_PRELOAD": str(FAULTS), "WIDEN_FAULT": fault}
        return subprocess.run(
            [WIDEN, *shlex.split(line)], cwd=self.folder, env=os.environ | settings, capture_output=True, text=True
        )

    def calls(self, command=LOAD):
        told = self.with_fault("trace:0", command).stderr
        self.skip_for_a_missing_library(told)
        return [line.split(" ", 2)[1:] for line in told.splitlines() if line.startswith("call ")]
