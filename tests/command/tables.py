"""Loads `in` into the table `t`. After each test, the deltalake package must read every table as `widen cat` does."""

import itertools
import json
import os
import shlex
import signal
import subprocess
import time
import unittest

from support import HAS_ARROW, WIDEN, CommandTest

if HAS_ARROW:
    import deltalake
    import polars
    import pyarrow

MOVE = "-o cleanSource=MOVE -o cleanSource.moveDestination=done -o cleanSource.retentionDuration=0s"


def in_any_order(table):
    return sorted(map(repr, table.to_pylist()))


def rescued(row):
    return {name: value for name, value in json.loads(row["_rescued_data"]).items() if name != "_file_path"}


def read_by_others(location, **storage):
    table = deltalake.DeltaTable(location, storage_options=storage)
    features = table.protocol().reader_features or []
    is_widened = any(name.startswith("typeWidening") for name in features)
    if is_widened and not deltalake.__version__.startswith("1.5."):
        return  # Only the QueryBuilder of that version opens it.
    if is_widened or "columnMapping" in features or "delta.columnMapping.mode" in table.metadata().configuration:
        yield pyarrow.table(deltalake.QueryBuilder().register("t", table).execute("select * from t").read_all())
    else:
        yield table.to_pyarrow_table()
        yield polars.read_delta(location, storage_options=storage or None).to_arrow()


@unittest.skipUnless(HAS_ARROW, "tables need Arrow")
class TableTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in").mkdir()
        self.clock = itertools.count(1_700_000_000)
        self.unreadable = set()

    def tearDown(self):
        for log in [] if self.is_cut_short else self.folder.rglob("_delta_log"):
            if any(log.glob("*.json")) and log.parent.name not in self.unreadable:
                self.agree_on(str(log.parent))

    def agree_on(self, location, options="", **storage):
        ours = self.arrow(f"cat {shlex.quote(location)} {options}")
        for theirs in read_by_others(location, **storage):
            self.assertEqual(theirs.column_names, ours.column_names)
            # Polars gives a map as a list, which Arrow can cast a map to, but not back.
            common = theirs.schema if "struct<key:" in str(theirs.schema) else ours.schema
            if theirs.cast(common) != ours.cast(common):
                self.assertEqual(in_any_order(theirs.cast(common)), in_any_order(ours.cast(common)))

    def arrow(self, line):
        return pyarrow.ipc.open_stream(self.widen(f"{line} --to arrow")).read_all()

    def land(self, name, content):
        """Each file is later than the one before."""
        path = self.write(f"in/{name}", content)
        now = next(self.clock)
        os.utime(path, (now, now))
        return path

    def load(self, flags="--auto", code=0):
        self.widen(f"load in t {flags}", code)

    def feed(self, *texts, flags="--auto", ending="csv"):
        """Each text is a file, and a batch of its own."""
        for text in texts:
            self.land(f"{next(self.clock)}.{ending}", text)
            self.load(flags)

    def lines(self, line):
        rows = map(json.loads, self.widen(line).splitlines())
        return [{name: value for name, value in row.items() if value is not None} for row in rows]

    def cat(self, table="t"):
        return self.lines(f"cat {table}")

    def values(self, table="t"):
        return [row["v"] for row in self.cat(table)]

    def states(self):
        return {os.path.basename(row["path"]): row.get("ingestion_state") for row in self.lines("state t")}

    def actions(self, kind, table="t"):
        commits = sorted((self.folder / table / "_delta_log").glob("*.json"))
        actions = (json.loads(line) for commit in commits for line in commit.read_text().splitlines())
        return [action[kind] for action in actions if kind in action]

    def batches(self, table="t"):
        """The numbers that loaders have committed."""
        return [txn["version"] for txn in self.actions("txn", table) if not txn["appId"].startswith("widen.")]

    def start(self, line):
        process = subprocess.Popen(
            [WIDEN, *shlex.split(line)], cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def stop(self, process, code=0):
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), code)
        self.said = process.stderr.read()

    def wait_for(self, condition):
        for _ in range(3000):
            if condition():
                return
            time.sleep(0.02)
        self.fail("it never happened")

    def wait_for_batches(self, count):
        self.wait_for(lambda: len(self.batches()) >= count)
