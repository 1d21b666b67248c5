"""cleanSource, VACUUM and DROP TABLE delete only what they know, whatever ends them."""

import itertools
import json
import os
import shutil
import sqlite3
from contextlib import closing

from faults import FaultTest
from support import STORED, swept
from tables import MOVE

VACUUM = "SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM t RETAIN 0 HOURS"


class DeletingTest(FaultTest):
    def each_step(self, line, prepare):
        """Gives the number of each call of the command, with the folder as `prepare` leaves it."""

        def reset():
            for path in self.folder.iterdir():
                shutil.rmtree(path)
            prepare()

        reset()
        calls = self.calls(line)
        for step in swept(step for step in range(len(calls)) if calls[step - 1 : step + 2] != [calls[step]] * 3):
            reset()
            yield step + 1


class KilledCleaning(DeletingTest):
    def deliver(self, value):
        """Each delivery has the same name, size and time."""
        self.clock = itertools.count(1_700_000_000)
        self.land("a.csv", f"v\n{value}\n")

    def load_long_ago(self):
        self.deliver(1)
        self.load()
        with closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state:
            state.executescript("UPDATE files SET committed = 1")

    def test_the_next_delivery_is_loaded_after_a_kill_at_each_step(self):
        for flags in MOVE, "-o cleanSource=DELETE":
            line = f"load in t --auto {flags}"
            for step in self.each_step(line, self.load_long_ago):
                self.assertEqual(self.with_fault(f"kill:{step}", line).returncode, -9)
                if (self.folder / "in/a.csv").exists():
                    self.widen(line)
                self.assertFalse((self.folder / "in/a.csv").exists())
                self.deliver(2)
                self.widen(line)
                self.assertEqual(self.values(), [1, 2], (flags, step))
                if flags == MOVE:
                    self.assertEqual(sorted(os.listdir(self.folder / "done")), ["a-1.csv", "a.csv"])


class Vacuum(DeletingTest):
    def test_a_file_that_the_log_spells_otherwise_stays(self):
        self.land("a.csv", "v,k\n1,Acme Inc.\n2,Bolt\n")
        self.load("--auto -o partitionBy=k")
        self.write("t/k=Bolt/part-stray.parquet", "")
        # As Azure stores the first, and as a file system without letter case may list the second.
        names = {"k=Acme%20Inc.": "k=Acme%20Inc", "k=Bolt": "k=bolt"}
        for old, new in names.items():
            (self.folder / "t" / old).rename(self.folder / "t" / new)
        self.assertEqual([os.path.basename(row["path"]) for row in self.sql(VACUUM)], ["part-stray.parquet"])
        for old, new in names.items():
            (self.folder / "t" / new).rename(self.folder / "t" / old)
        self.assertEqual(sorted(self.values()), [1, 2])

    def test_no_restore_brings_back_a_file_that_it_is_about_to_delete(self):
        def prepare():
            self.sql("CREATE TABLE t (v INT); INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")

        prepare()
        calls = self.calls(self.line(VACUUM))
        deletion = next(step for step, (call, path) in enumerate(calls, 1) if call == "unlink" and "part-" in path)
        shutil.rmtree(self.folder / "t")
        prepare()
        self.with_fault(f"kill:{deletion}", self.line(VACUUM))
        self.assertEqual(len(list(self.folder.glob("t/*.parquet"))), 2)
        self.fails("RESTORE t VERSION AS OF 1", "DELTA_RESTORE_MISSING_DATA_FILES")
        self.sql("INSERT OVERWRITE t VALUES (3); RESTORE t VERSION AS OF 2")
        self.assertEqual(self.values(), [2])

    def test_with_nothing_to_delete_it_commits_nothing(self):
        self.sql(f"CREATE TABLE t AS SELECT 1 AS v; {VACUUM}")
        self.assertEqual(len(self.actions("commitInfo")), 1)


class FailedDrops(DeletingTest):
    def prepare(self):
        self.feed("v\n1\n", "v\n2\n")
        self.write("t/notes.txt", "not the table's")

    def test_one_that_fails_at_each_step_leaves_the_whole_table_or_none_and_can_be_finished(self):
        drop = self.line("DROP TABLE t")
        for step in self.each_step(drop, self.prepare):
            has_failed = self.with_fault(f"once:{step}", drop).returncode != 0
            if (self.folder / "t/_delta_log").exists():
                self.assertEqual(self.values(), [1, 2])
            self.sql("DROP TABLE t" if has_failed else "DROP TABLE IF EXISTS t")
            left = [path.name for path in self.folder.glob("t/**/*") if path.is_file() and path.name[0] != "."]
            self.assertEqual(left, ["notes.txt"], step)

    def test_a_stored_list_is_finished_and_leads_nowhere_else(self):
        kept = [self.write(name, json.dumps(name)) for name in ("outside/a", "t/notes.txt")]
        gone = self.write("t/k=a b/part-1.parquet", "")
        (self.folder / "t/link").symlink_to("../outside")
        self.write("t/_widen/dropping", (STORED / "dropping-1").read_text() + "../outside/a\nlink/a\n")
        self.sql("CREATE TABLE t (v INT)")
        self.assertEqual([path.exists() for path in (*kept, gone)], [True, True, False])
