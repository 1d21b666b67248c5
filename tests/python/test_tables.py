"""Loading, appending, retyping and SQL from Python."""

import itertools
import multiprocessing
import os
import signal
import sqlite3
import threading
import time
import warnings
from decimal import Decimal

import deltalake
import polars
import pyarrow
import widen
from package import PackageTest


class TablesTest(PackageTest):
    def setUp(self):
        super().setUp()
        self.source, self.table = self.folder / "in", self.folder / "table"

    def values(self, column="v", **keywords):
        return pyarrow.table(widen.read_table(self.table, **keywords))[column].to_pylist()


class Tables(TablesTest):
    def test_a_feed_widens_is_rescued_and_is_taken_back(self):
        self.write("in/a.csv", "v\n1\n")
        self.assertEqual(widen.load(self.source, self.table).summary["rows"], 1)
        self.assertEqual(polars.read_delta(str(self.table))["v"].to_list(), [1])
        self.write("in/b.csv", "v\n2.5\n")
        self.write("in/c.csv", "v\nmany\n")
        seen = []
        loaded = widen.load(self.source, self.table, maxFilesPerTrigger=1, on_batch=seen.append)
        self.assertEqual((loaded.batches, [batch.files_outstanding for batch in seen]), (seen, [1, 0]))
        self.assertEqual([change.new_type for change in loaded.changes], ["DECIMAL(22,2)"])
        self.assertEqual(
            (seen[0].changes, seen[1].misfits[0].path, loaded.summary["rescued"]), (loaded.changes, ["v"], 1)
        )
        self.assertIn("widen retype", seen[1].remedy)
        self.assertIn("Loaded 2 files, 2 rows, 1 rescued", loaded._repr_html_())
        self.assertCountEqual(self.values(), [1, Decimal("2.5"), None])

        retyped = widen.retype(self.table, "v STRING")
        self.assertEqual((retyped.taken_back, retyped.left, retyped.changes[0].new_type), (1, 0, "STRING"))
        self.assertCountEqual(self.values(), ["1.00", "2.50", "many"])
        self.assertEqual(self.values(version=0), [1])
        self.assertEqual(widen.load(self.source, self.table).batches, [])

    def test_the_state_tells_of_a_held_file(self):
        good, bad = self.write("in/a.json", '{"v":1}'), self.write("in/b.json", "{")
        with self.assertLogs("widen") as told, self.assertRaisesRegex(widen.Error, "FILES_HELD"):
            widen.load(self.source, self.table, mode="FAILFAST", onBadFile="hold")
        self.assertIn("b.json", told.output[0])
        loaded, held = widen.state(self.table)
        self.assertEqual((loaded.path, loaded.ingestion_state, loaded.reason), (str(good), "INGESTED", None))
        self.assertAlmostEqual(loaded.create_time.timestamp(), good.stat().st_mtime, 3)
        self.assertEqual((held.path, held.ingestion_state, held.commit_time), (str(bad), "FAILED", None))

    def test_a_child_that_is_forked_during_a_load_does_not_keep_the_checkpoint(self):
        self.write("in/a.csv", "v\n1\n")
        child = multiprocessing.get_context("fork").Process(target=signal.pause)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            widen.load(self.source, self.table, on_batch=lambda _: child.start())
        self.addCleanup(child.kill)
        self.write("in/b.csv", "v\n2\n")
        widen.load(self.source, self.table)
        self.assertCountEqual(self.values(), [1, 2])

    def test_what_a_load_prints_has_no_control_character(self):
        for name, value in ("a", "1"), ("b", '"x"'):
            self.write(f"in/{name}.json", f'{{"e\\u001b[31m": {value}}}')
            loaded = widen.load(self.source, self.table)
            self.assertNotIn("\x1b", "".join(map(str, [loaded, *loaded.batches, *loaded.changes])))
        self.assertEqual(loaded.batches[0].misfits[0].path, ["e\x1b[31m"])

    def test_dropped_values_are_logged(self):
        self.write("in/a.json", '{"v":1,"w":2}')
        with self.assertLogs("widen") as told:
            widen.load(self.source, self.table, schema="v INT", auto=False)
        self.assertIn("1 dropped", told.output[0])

    def test_append_evolves_or_refuses(self):
        self.assertEqual(widen.append(pyarrow.table({"v": [1]}), self.table).version, 0)
        wider = polars.DataFrame({"v": [2], "w": ["x"]})
        self.assertRaisesRegex(widen.Error, "mergeSchema", widen.append, wider, self.table, auto=False)
        appended = widen.append(wider, self.table)
        self.assertEqual((appended.version, appended.rows, appended.changes[0].path), (1, 1, ["w"]))
        self.assertCountEqual(deltalake.DeltaTable(self.table).to_pyarrow_table()["w"].to_pylist(), [None, "x"])

    def test_append_takes_a_cast_of_a_cursor(self):
        database = sqlite3.connect(":memory:")
        self.addCleanup(database.close)
        schema = pyarrow.schema({"v": pyarrow.int64()})
        batches = (pyarrow.record_batch([row], schema) for row in database.execute("VALUES (1), (3000000000)"))
        widen.append(widen.cast(pyarrow.RecordBatchReader.from_batches(schema, batches), "v INT"), self.table)
        self.assertEqual(self.values(), [1, None])
        self.assertEqual(widen.retype(self.table, "v BIGINT").taken_back, 1)

    def test_a_stream_that_fails_appends_nothing(self):
        def batches():
            yield pyarrow.record_batch({"v": [2]})
            raise ValueError("the source broke")

        first = pyarrow.table({"v": [1]})
        widen.append(first, self.table)
        stream = pyarrow.RecordBatchReader.from_batches(first.schema, batches())
        self.assertRaisesRegex(widen.Error, "the source broke", widen.append, stream, self.table)
        self.assertEqual(self.values(), [1])

    def test_sql_gives_the_rows_of_its_last_statement(self):
        self.assertIsNone(widen.sql("CREATE TABLE t (v INT)", warehouse=self.folder))
        answer = widen.sql("INSERT INTO t VALUES (1), (2); SELECT v * 2 AS w FROM t ORDER BY v", warehouse=self.folder)
        for _ in range(2):
            self.assertEqual(polars.DataFrame(answer)["w"].to_list(), [2, 4])
        with self.assertRaises(widen.Error) as raised:
            widen.sql("SELECT 1;\nINSERT t")
        self.assertEqual((raised.exception.error_class, raised.exception.line), ("PARSE_SYNTAX_ERROR", 2))

    def test_watch_ends_on_request(self):
        self.write("in/a.csv", "v\n1\n")
        stop = threading.Event()

        def go_on(batch):
            self.write("in/b.csv", "v\n2\n") if batch.number == 0 else stop.set()

        widen.watch(self.source, self.table, interval=0.01, stop=stop, on_batch=go_on)
        self.assertCountEqual(self.values(), [1, 2])


class Interrupts(TablesTest):
    def interrupted(self, call, *arguments, **keywords):
        # A shell starts a background job with SIGINT ignored, and Python then leaves it so.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        self.addCleanup(timer.cancel)
        with self.assertRaises(KeyboardInterrupt):
            timer.start()
            call(*arguments, **keywords)

    def test_a_watch_gives_up_its_checkpoint(self):
        self.write("in/a.csv", "v\n1\n")
        self.interrupted(widen.watch, self.source, self.table)
        widen.load(self.source, self.table)
        self.assertEqual(self.values(), [1])

    def test_a_query_without_end(self):
        self.interrupted(widen.sql, "SELECT max(hash(id)) > 0 FROM range(1000000000000000)")

    def test_an_append_without_end(self):
        batch = pyarrow.record_batch({"v": [1]})
        self.interrupted(
            widen.append, pyarrow.RecordBatchReader.from_batches(batch.schema, itertools.repeat(batch)), self.table
        )
        self.assertRaisesRegex(widen.Error, "no Delta table", widen.read_table, self.table)

    def test_an_append_whose_generator_waits(self):
        def batches():
            yield pyarrow.record_batch({"v": [1]})
            time.sleep(60)

        stream = pyarrow.RecordBatchReader.from_batches(pyarrow.schema({"v": pyarrow.int64()}), batches())
        self.interrupted(widen.append, stream, self.table)
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)

    def test_a_failing_callback_stops_the_load_and_loses_nothing(self):
        for number in range(3):
            self.write(f"in/{number}.csv", f"v\n{number}\n")
        self.assertRaises(
            ZeroDivisionError, widen.load, self.source, self.table, maxFilesPerTrigger=1, on_batch=lambda _: 1 / 0
        )
        self.assertEqual(len(self.values()), 1)
        widen.load(self.source, self.table)
        self.assertCountEqual(self.values(), [0, 1, 2])
