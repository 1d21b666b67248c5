"""widen.spark on two executor processes: tools/peer-python -m unittest tests/python/on_spark.py"""

import json
import os
import tempfile
import unittest
import zipfile
from pathlib import Path

import pyarrow
import pyspark
import widen
import widen.spark
from pyspark.sql import SparkSession


class OnSpark(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.spark = SparkSession.builder.master("local-cluster[2,1,1024]").getOrCreate()
        cls.addClassCleanup(cls.spark.stop)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def agree(self, frame, alone):
        expected = pyarrow.table(alone)
        self.assertEqual(frame.toArrow().cast(expected.schema), expected)
        kinds = [
            [field["type"] for field in json.loads(text)["fields"]]
            for text in (frame.schema.json(), alone.schema.to_json())
        ]
        self.assertEqual(*kinds)

    def test_archives_give_the_rows_of_one_process(self):
        for name in "ab":
            with zipfile.ZipFile(self.folder / f"{name}.zip", "w") as archive:
                for number in range(3):
                    archive.writestr(f"{number}.csv", f"v,{name}{number}\n{number},x\n")
        self.agree(widen.spark.read(self.spark, self.folder), widen.read(self.folder))

    def test_drifting_batches_give_the_rows_of_one_process(self):
        batches = (
            [{"v": 1, "o": {"a": [1]}, "at": "2025-03-09T10:00:00Z"}, {"v": 2, "code": "007", "d": "2025-03-09"}],
            [{"v": 2.5}, {"v": "n/a", "o": {"a": [1.5], "b": True}}, {"d": "2025-03-09T10:00:00", "m": {"k": 1}}],
        )
        for number, records in enumerate(batches):
            for day, record in enumerate(records):
                self.write(f"{number}/day={day}/a.json", (json.dumps(record) + "\n") * 500)
            source, hints = self.folder / str(number), "code INT, m MAP<STRING, INT>"
            frame = widen.spark.read(self.spark, source, schemaLocation=self.folder / "spark", schemaHints=hints)
            self.assertGreater(frame.rdd.getNumPartitions(), 1)
            self.agree(frame, widen.read(source, schemaLocation=self.folder / "alone", schemaHints=hints))
        spread, alone = (
            [path.read_text() for path in sorted(self.folder.glob(f"{name}/_schemas/*"))] for name in ("spark", "alone")
        )
        self.assertEqual((len(spread), spread), (2, alone))

    def test_one_executors_proof_holds_for_the_others_files(self):
        for number, row in enumerate(("4/7/2026;1.250", "24/5/2026;NA", "1/2/2026;2,5", "3/2/2026;7")):
            self.write(f"{number}.csv", f"Report {number}\n\nday;net cost\n{row}\n{row}\n")
        frame = widen.spark.read(self.spark, self.folder, sniff=True)
        self.agree(frame, widen.read(self.folder, sniff=True))
        self.assertEqual((str(frame.first().day), frame.first().net_cost), ("2026-07-04", 1250))

    def test_a_given_schema_and_a_small_sample(self):
        for number, text in enumerate(("1,a\n", "x,b\n", "3000000000,c\n")):
            self.write(f"{number}.csv", text)
        for options in {"schema": "v INT, w STRING", "mode": "FAILFAST"}, {"header": False, "sampleSize.numFiles": 1}:
            self.agree(widen.spark.read(self.spark, self.folder, **options), widen.read(self.folder, **options))

    def test_tasks_that_are_tried_again_on_two_executors(self):
        for number in range(4):
            self.write(f"in/{number}.xml", "<a>" + f"<row><v>{number}</v></row>" * 1000 + "</a>")
        marks = self.folder

        def fail_at_first(batches):
            for batch in batches:
                yield batch
                if pyspark.TaskContext.get().attemptNumber() == 0:
                    (marks / f"failed-{os.getppid()}").touch()
                    raise RuntimeError("the first attempt fails")

        frame = widen.spark.read(self.spark, self.folder / "in", rowTag="row")
        self.agree(frame.mapInArrow(fail_at_first, frame.schema), widen.read(self.folder / "in", rowTag="row"))
        self.assertEqual(len(list(marks.glob("failed-*"))), 2)

    def test_a_large_file_is_cut_and_its_lines_still_count(self):
        self.addCleanup(self.spark.conf.unset, "spark.sql.files.maxPartitionBytes")
        self.spark.conf.set("spark.sql.files.maxPartitionBytes", "10000")
        text = "v,w\n" + '1,"a\nb"\n' * 5000
        self.write("a.csv", text)
        frame = widen.spark.read(self.spark, self.folder)
        self.assertGreater(frame.rdd.getNumPartitions(), 2)
        self.agree(frame, widen.read(self.folder))
        self.write("a.csv", text + "1,2,3\n")
        self.assertRaisesRegex(
            widen.Error, r"a\.csv:10002:", widen.spark.read, self.spark, self.folder, mode="FAILFAST"
        )

    def test_decimals_keep_every_digit(self):
        most = "9" * 16
        self.write("a.csv", f"a.`b,short,long\n1,{most}.99,{most}9.99\n2,-{most}.99,-0.01\n3,,\n4,-0.01,1\n")
        self.agree(widen.spark.read(self.spark, self.folder), widen.read(self.folder))

    def test_an_executors_error_reaches_the_driver(self):
        self.write("a.xml", "<row><v></row>")
        self.assertRaisesRegex(widen.Error, r"a\.xml:1:", widen.spark.read, self.spark, self.folder, rowTag="row")
