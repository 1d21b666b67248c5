"""Which files go into which batch of a cloudFiles stream, and that each goes in once."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyspark
import widen
from streams import WIDENING, StreamTest


class Triggers(StreamTest):
    def test_limits_and_filters(self):
        for number in range(6):
            self.arrive(f"{number}.csv", f"v\n{number}\n", 1_700_000_000 + number)
        self.arrive("skipped.csv", "v\n9\n")
        options = {"pathGlobFilter": "[0-9].csv", "modifiedAfter": "2023-11-14T22:13:20"}
        self.assertEqual(self.load(options | {"cloudFiles.maxFilesPerTrigger": 3}), [3, 2])
        for number in 6, 7, 8:
            self.arrive(f"{number}.csv", f"v\n{number}\n")
        self.assertEqual(self.load(options | {"cloudFiles.maxBytesPerTrigger": "8b"}), [2, 1])
        self.assertCountEqual(self.column("v"), list("12345678"))
        offsets = [path.read_text().splitlines()[-1] for path in sorted(self.folder.glob("checkpoint/offsets/[0-9]"))]
        self.assertEqual(offsets, [f'{{"version": 1, "batch": {number}}}' for number in range(4)])

    def test_a_running_query_takes_late_files_with_old_times(self):
        self.arrive("old.csv", "v\nbefore\n")
        query = self.start(self.frame({"cloudFiles.includeExistingFiles": False}), processingTime="100 milliseconds")
        query.processAllAvailable()
        for name, seconds in ("new", None), ("late", 1000):
            self.arrive(f"{name}.csv", f"v\n{name}\n", seconds)
            query.processAllAvailable()
        query.stop()
        self.arrive("a.csv", "v\nlater\n", 10)
        self.assertEqual(self.load(), [1])
        self.assertCountEqual(self.column("v"), ["new", "late", "later"])

    def test_two_sources_in_one_query_and_one_source_in_two(self):
        self.arrive("1.csv", "v\n1\n")
        other = self.write("other/2.csv", "v\n2\n").parent
        both = self.frame().union(self.spark.readStream.format("cloudFiles").load(str(other)))
        names = self.folder.name.replace("_", "") + "a", self.folder.name.replace("_", "") + "b"
        for query in [
            both.writeStream.trigger(availableNow=True).start(format="memory", queryName=name) for name in names
        ]:
            query.awaitTermination()
            self.assertCountEqual([row.v for row in self.spark.table(query.name).collect()], ["1", "2"])

    def test_a_corrupt_file_is_skipped_whole(self):
        self.arrive("1.csv", "1\n")
        self.arrive("2.csv.gz", "no gzip")
        self.stops("2.csv.gz", schema="v INT")
        with self.assertLogs("widen") as told:
            self.assertEqual(self.load({"ignoreCorruptFiles": True}, "v INT"), [1])
        self.assertIn("2.csv.gz", told.output[0])


class ExactlyOnce(StreamTest):
    def test_tasks_that_are_tried_again_on_two_executors(self):
        self.addCleanup(self.spark.conf.unset, "spark.sql.files.maxPartitionBytes")
        self.spark.conf.set("spark.sql.files.maxPartitionBytes", "20000")
        self.arrive("large.csv", "id,text\n" + "".join(f'{number},"a\n""b"", c"\n' for number in range(10_000)))
        marks = self.folder

        def fail_at_first(batches):
            for batch in batches:
                yield batch
                task = pyspark.TaskContext.get()
                if task.attemptNumber() == 0:
                    (marks / f"failed-{os.getppid()}-{task.partitionId()}").touch()
                    raise RuntimeError("the first attempt fails")

        frame = self.frame(WIDENING)
        self.start(frame.mapInArrow(fail_at_first, frame.schema)).awaitTermination()
        self.assertEqual(sorted(self.column("id")), list(range(10_000)))
        executors, tasks = zip(*(path.name.split("-")[1:] for path in marks.glob("failed-*")), strict=True)
        self.assertEqual(len(set(executors)), 2)
        self.assertGreater(len(set(tasks)), 2)

    def test_a_batch_that_spark_runs_again_has_the_same_files(self):
        self.arrive("1.csv", "v\n1\n")
        self.load()
        for number, logs in enumerate((["commits"], ["commits", "offsets"])):
            for log in logs:
                for path in self.folder.glob(f"checkpoint/{log}/*{number}*"):
                    path.unlink()
            self.arrive(f"more{number}.csv", f"v\nmore{number}\n", 10)
            self.load()
        self.assertCountEqual(self.column("v"), ["1", "more0", "more1"])

    def test_a_checkpoint_without_its_list_of_files_is_refused(self):
        self.arrive("1.csv", "v\n1\n")
        self.load()
        shutil.rmtree(self.folder / "checkpoint/_widen")
        self.stops("CHECKPOINT_MISMATCH")

    def test_drivers_that_are_killed(self):
        """Each is killed a moment after it has listed, logged or committed one more batch."""
        for number in range(12):
            self.arrive(f"{number}.csv", f"v\n{number}\n" if number < 6 else f"v,w\n{number}.5,x\n")
        chance = random.Random(1)
        signs = (
            "checkpoint/offsets/[0-9]*",
            "t/_delta_log/*.json",
            "checkpoint/commits/[0-9]*",
            "checkpoint/offsets/[0-9]*",
        )
        for late, sign in enumerate(signs, 112):
            before = len(list(self.folder.glob(sign)))
            command = [sys.executable, Path(__file__).with_name("driver.py"), self.folder]
            with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as driver:
                while len(list(self.folder.glob(sign))) == before and driver.poll() is None:
                    time.sleep(0.002)
                time.sleep(chance.random() / 50)
                os.killpg(driver.pid, signal.SIGKILL)
            self.assertEqual(driver.returncode, -signal.SIGKILL)
            self.arrive(f"{late}.csv", f"v\n{late}\n", 10)
        self.load(WIDENING)
        self.assertCountEqual(
            self.column("v"), [*range(6), *(number + 0.5 for number in range(6, 12)), *range(112, 116)]
        )
        self.assertEqual({one.ingestion_state for one in widen.state(self.checkpoint)}, {"INGESTED"})
