"""Whatever ends a load, the next one completes the table, with every row once."""

import itertools
import os
import random
import re
import shutil
import time
from unittest import mock

from faults import FAULTS, LOAD, FaultTest
from support import swept

KILLS = int(os.environ.get("WIDEN_KILLS", "25"))


class ExactlyOnce(FaultTest):
    def land_numbers(self, count, rows=1, folder="."):
        """The column widens on the way, and others join it."""
        values = []
        for file in range(count):
            more = [file * rows + row + (3_000_000_000 if file > count // 2 else 0) for row in range(rows)]
            self.land(f"{folder}/{file}.csv", f"v,w{file % 3}\n" + "".join(f"{value},x\n" for value in more))
            values += more
        return values

    def test_all_that_a_commit_depends_on_is_on_disk_before_it(self):
        self.land_numbers(1)
        steps = [f"{call} {os.path.relpath(path, self.folder)}" for call, path in self.calls()]
        steps = [step for step in steps if not re.match("p?write|unlink", step)]
        self.assertRegex(
            "\n".join(steps),
            r"(?s)sync t/_widen/checkpoint/files.sqlite\n.*"
            r"fsync t/\.draft-[^\n]*\nrename t/part-[^\n]*\nfsync t\n.*"
            r"fsync t/_delta_log/\.draft-[^\n]*\nlink t/_delta_log/0+\.json\nfsync t/_delta_log\n.*"
            r"sync t/_widen/checkpoint/files.sqlite\n",
        )

    def spoil_each_step(self, fault, values):
        """Starts each time from the table as it is now."""
        table, start = self.folder / "t", self.folder / "start"
        table.mkdir(exist_ok=True)
        shutil.copytree(table, start)
        calls = self.calls()
        # Of a run of writes to one file, the first and the last stand for all.
        steps = [step for step in range(len(calls)) if calls[step - 1 : step + 2] != [calls[step]] * 3]
        self.assertGreater(len(steps), 30)
        for step in swept(steps):
            shutil.rmtree(table)
            shutil.copytree(start, table)
            done = self.with_fault(f"{fault}:{step + 1}")
            self.assertIn(done.returncode, [-9] if fault == "kill" else [0, 1], (calls[step], done.stderr))
            if done.returncode == 1:
                self.assertIn("IO_ERROR", done.stderr)
            self.widen(LOAD)
            self.assertEqual(self.values(), values, calls[step])

    def test_a_kill_at_each_step_of_the_first_commit(self):
        self.spoil_each_step("kill", self.land_numbers(1))

    def widening_commit_with_a_checkpoint(self):
        values = list(range(10))
        for value in values:
            self.land(f"{value}.csv", f"v\n{value}\n")
        self.widen(LOAD)
        self.land("wide.csv", "v\n3000000000\n")
        return [*values, 3000000000]

    def test_a_kill_at_each_step_of_a_later_commit(self):
        self.spoil_each_step("kill", self.widening_commit_with_a_checkpoint())

    def test_a_kill_at_each_step_of_a_commit_that_replaces_rows_by_key(self):
        self.land("a.csv", "k,v\n1,1\n2,2\n")
        self.widen(f"{LOAD} --key k")
        self.land("b.csv", "k,v\n1,3\n3,4\n1,3000000000\n")
        self.spoil_each_step("kill", [2, 4, 3000000000])

    def test_a_failure_at_each_step(self):
        self.spoil_each_step("once", self.widening_commit_with_a_checkpoint())

    def test_a_call_that_takes_effect_and_reports_a_failure_at_each_step(self):
        self.spoil_each_step("lost", self.widening_commit_with_a_checkpoint())

    def test_a_kill_or_a_failure_at_each_step_of_a_retype(self):
        self.feed("v\n1\n", "v\nx\n")
        retype, table, start = "retype t 'v STRING'", self.folder / "t", self.folder / "start"
        before, after = self.cat(), [{"v": "1"}, {"v": "x"}]
        shutil.copytree(table, start)
        for fault, step in swept(itertools.product(("kill", "once", "lost"), range(len(self.calls(retype))))):
            shutil.rmtree(table)
            shutil.copytree(start, table)
            done = self.with_fault(f"{fault}:{step + 1}", retype)
            self.assertIn(self.cat(), [after] if done.returncode == 0 else [before, after], (fault, step))
            self.widen(retype)
            self.assertEqual(self.cat(), after)

    def test_a_commit_that_link_denies_having_made_stands_once(self):
        self.widen("sql --warehouse . 'CREATE TABLE t (v INT)'")
        insert = "sql --warehouse . 'INSERT INTO t VALUES (1)'"
        link = [call for call, _ in self.calls(insert)].index("link") + 1
        self.assertEqual(self.with_fault(f"lost:{link}", insert).returncode, 0)
        self.assertEqual(self.values(), [1, 1])
        unclear = self.with_fault(f"once:{link + 1}", insert)
        self.assertIn("The commit may stand", unclear.stderr)
        self.assertEqual((unclear.returncode, self.values()), (1, [1, 1, 1]))

    def test_a_file_that_cannot_be_cleared_away_is_told_of(self):
        self.widen("sql --warehouse . 'CREATE TABLE t (v INT)'")
        insert = "sql --warehouse . 'INSERT INTO t VALUES (1)'"
        commit = next(step for step, (_, path) in enumerate(self.calls(insert)) if "_delta_log/.draft" in path)
        self.assertRegex(self.with_fault(f"full:{commit + 1}", insert).stderr, r"left for VACUUM: .*part-")
        self.assertEqual(self.values(), [1])

    def test_output_that_fails_when_it_is_closed_is_an_error(self):
        self.land_numbers(1)
        read = "read in --report a.report"
        closes = [step for step, (call, _) in enumerate(self.calls(read)) if call == "close"]
        self.assertEqual([self.with_fault(f"once:{step + 1}", read).returncode for step in closes], [1, 1])

    def test_a_disk_that_is_full_from_each_step_on(self):
        self.spoil_each_step("full", self.land_numbers(1))

    def test_a_watch_tries_a_full_disk_again_ever_later(self):
        self.land_numbers(1)
        commit = [call for call, _ in self.calls()].index("link") + 1
        shutil.rmtree(self.folder / "t")
        with mock.patch.dict(os.environ, LD_PRELOAD=str(FAULTS), WIDEN_FAULT=f"full:{commit}"):
            loader = self.start(f"{LOAD} --interval 20ms")
        pauses = (found[1] for line in loader.stderr if (found := re.search(r"trying again in (\d+) ms", line)))
        self.assertEqual(list(itertools.islice(pauses, 3)), ["100", "200", "400"])
        self.stop(loader)
        self.load()
        self.assertEqual(self.values(), [0])

    def test_a_replayed_batch_has_exactly_its_own_files(self):
        values = self.land_numbers(2)
        self.with_fault("trace:0", "load in t --auto -o partitionBy=nothing")
        self.land("later.csv", "v\n77\n")
        self.load()
        self.assertRegex(self.said, r"(?s)batch 0: 2 files.*batch 1: 1 file")
        self.assertEqual(self.values(), [*values, 77])

    def test_kills_at_random_times(self):
        choose = random.Random(5)
        values = self.land_numbers(12, rows=2000)
        kills = 0
        while kills < KILLS:
            shutil.rmtree(self.folder / "t", ignore_errors=True)
            while True:
                loader = self.start(LOAD.replace("--threads 1", "--threads 2"))
                # The time counts from its first commit, so that most kills fall into the work on any machine.
                if choose.random() < 0.8:
                    loader.stderr.readline()
                time.sleep(choose.uniform(0, 0.03))
                loader.kill()
                loader.communicate()
                if loader.returncode != -9:
                    break
                kills += 1
            self.assertEqual((loader.returncode, self.values()), (0, values))

    def test_kills_at_random_times_with_a_key(self):
        choose = random.Random(6)
        for file in range(KILLS):
            self.land(f"{file}.csv", "k,v\n" + "".join(f"{k},{file * 100 + k}\n" for k in range(file % 7, 40, 2)))
        while True:
            loader = self.start(f"{LOAD} --key k")
            next((line for line in loader.stderr if line.startswith("batch")), None)
            time.sleep(choose.uniform(0, 0.03))
            loader.kill()
            if loader.wait() != -9:
                break
        latest = {k: file * 100 + k for file in range(KILLS) for k in range(file % 7, 40, 2)}
        self.assertEqual((loader.returncode, sorted(self.values())), (0, sorted(latest.values())))

    def test_two_loaders_with_one_checkpoint(self):
        values = self.land_numbers(30)
        for loader in [self.start(LOAD), self.start(LOAD)]:
            self.assertTrue(loader.wait() == 0 or "CHECKPOINT_IN_USE" in loader.stderr.read())
        self.assertEqual(self.values(), values)

    def test_two_loaders_with_one_table(self):
        values = self.land_numbers(40, folder="a") + self.land_numbers(25, rows=3, folder="b")
        loaders = [
            self.start(f"load in/{name} t --auto -q -o maxFilesPerTrigger=1 -o checkpointLocation={name}")
            for name in "ab"
        ]
        for loader in loaders:
            self.assertEqual(loader.wait(), 0)
            self.assertRegex(loader.stderr.read(), r"\A(warning: the (checkpoint is new|table now has).*\n)*\Z")
        self.assertEqual(sorted(self.values()), sorted(values))

    def test_ctrl_c_stops_cleanly(self):
        values = self.land_numbers(300)
        loader = self.start(LOAD)
        loader.stderr.readline()
        self.stop(loader, 130)
        self.assertIn("Run again", self.said)
        self.assertEqual(list(self.folder.rglob(".draft-*")), [])
        self.assertEqual(len(list(self.folder.glob("t/*.parquet"))), len(self.actions("add")))
        self.load()
        self.assertEqual(self.values(), values)
