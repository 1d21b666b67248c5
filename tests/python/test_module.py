"""The installed package."""

import json
import lzma
import pickle
import runpy
import shutil
import threading
from contextlib import chdir, redirect_stdout
from decimal import Decimal
from io import StringIO
from os import mkfifo
from pathlib import Path

import duckdb
import polars
import pyarrow
import widen
from package import PackageTest


class Module(PackageTest):
    def test_infer_gives_a_schema(self):
        schema = widen.infer(self.write("a.csv", "id;größe\n1;2,5\n"), decimalSeparator=",", auto=True)
        self.assertEqual(schema, widen.Schema("id INT, `größe` DECIMAL(2,1)"))
        self.assertEqual(pickle.loads(pickle.dumps(schema)), schema)
        self.assertEqual(pyarrow.schema(schema).types, [pyarrow.int32(), pyarrow.decimal128(2, 1)])
        self.assertEqual(
            widen.infer(self.write("a.xml", "<r><v>1.5</v></r>"), rowTag="r", auto=False).to_ddl(), "v DOUBLE"
        )

    def test_a_sniffed_recipe_reads_a_later_file(self):
        export = self.write("a.csv", "Title\n\nday;cost\n24/5/2026;2,5\n25/5/2026;NA\n26/5/2026;-\n")
        with self.assertLogs("widen") as told:
            rows = widen.read(export, sniff=True)
            self.assertEqual(widen.infer(export, sniff=True).to_ddl(), "day DATE, cost DECIMAL(18,2)")
            recipe = widen.sniff(export)
        self.assertIn("dateFormat[day]=d/M/yyyy", told.output[0])
        for _ in range(2):
            self.assertEqual(pyarrow.table(rows)["cost"].to_pylist(), [Decimal("2.5"), None, None])
        self.assertEqual((rows.summary["null_markers"], sorted(recipe["nullValue[cost]"])), (2, ["-", "NA"]))
        later = pyarrow.table(widen.read(self.write("b.csv", "day;cost\n4/7/2026;1,250\n"), **recipe))
        self.assertEqual((str(later["day"][0]), later["cost"][0].as_py()), ("2026-07-04", Decimal("1.25")))

    def test_advice_is_logged_and_kept(self):
        with self.assertLogs("widen") as told:
            rows = widen.read(self.write("a.csv", "v\n1\nNA\n"))
        self.assertEqual([record.getMessage() for record in told.records], rows.advice)
        self.assertIn("nullValue[v]=NA", rows.advice[0])

    def test_one_cause_is_one_line_and_a_malformed_row_is_a_warning(self):
        lines = [[f"c{i}" for i in range(24)], "1" * 24, ["NA"] * 24, "2" * 24, "3" * 25]
        with self.assertLogs("widen") as told:
            rows = widen.read(self.write("a.csv", "Stock\n\n" + "".join(",".join(line) + "\n" for line in lines)))
        self.assertEqual([record.levelname for record in told.records], ["INFO", "WARNING"])
        self.assertIn("malformed", told.records[1].getMessage())
        self.assertEqual(pyarrow.table(rows)["c0"].to_pylist(), [1, None, 2, None])
        self.assertEqual([(passed.text, passed.line) for passed in rows.passed_over], [("Stock", 1)])

    def test_xz_is_unpacked(self):
        (self.folder / "a.csv.xz").write_bytes(lzma.compress(b"v\n1\n"))
        self.assertEqual(widen.infer(self.folder / "a.csv.xz").to_ddl(), "v BIGINT")

    def test_profiles_pickle_and_merge(self):
        files = [self.write("a.json", '{"v":1}'), self.write("b.json", '{"v":2.5,"w":true}')]
        first, second = (pickle.loads(pickle.dumps(widen.profile(file))) for file in files)
        self.assertEqual((widen.infer(first.merge(second)), first.rows), (widen.infer(files), 1))
        self.assertEqual(widen.evolve(widen.infer(first), second).to_ddl(), "v DECIMAL(22,2), w BOOLEAN")

    def test_every_engine_gets_all_the_rows_of_one_read(self):
        location = self.folder / "_schema"
        widen.read(self.write("a.csv", "v\n1\n"), schemaLocation=location, auto=True)
        rows = widen.read(self.write("b.csv", "v\n2.5\nn/a\n"), schemaLocation=location)
        self.assertIn("v: INT -> DECIMAL(11,1)", rows.changes[0])
        table = pyarrow.table(rows)
        self.assertEqual(table["v"].to_pylist(), [Decimal("2.5"), None])
        self.assertEqual(json.loads(table["_rescued_data"][1].as_py())["v"], "n/a")
        self.assertEqual(polars.DataFrame(rows).to_dicts(), table.to_pylist())
        self.assertEqual(duckdb.sql("SELECT count(*), sum(a.v) FROM rows a, rows b").fetchall(), [(4, 5)])
        self.assertEqual(rows.summary, {"rows": 2, "rescued": 1, "dropped": 0, "malformed": 0})
        self.write("b.csv", "v\n7\n")
        self.assertRaisesRegex(pyarrow.ArrowException, "FILE_CHANGED", pyarrow.table, rows)

    def test_a_given_schema_holds_for_each_pass(self):
        rows = widen.read(self.write("a.csv", "007,x\n"), schema="v INT, w STRING")
        for _ in range(2):
            self.assertEqual(pyarrow.table(rows).to_pylist(), [{"v": 7, "w": "x", "_rescued_data": None}])

    def test_a_nul_in_a_name_is_spelled_out(self):
        rows = widen.read(self.write("a.json", r'{"a":1,"a\u0000b":2,"a\\u0000b":3}'))
        self.assertEqual(polars.DataFrame(rows).row(0)[:3], (1, 2, 3))
        self.assertEqual(pyarrow.schema(rows).names[:3], ["a", r"a\u0000b_2", r"a\u0000b"])

    def test_errors_are_exceptions(self):
        with self.assertRaisesRegex(widen.Error, r"a\.json:2:.*\[MALFORMED") as caught:
            widen.read(self.write("a.json", "{}\n{\n"), mode="FAILFAST")
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).line, 2)
        self.assertRaisesRegex(widen.Error, "The nearest is header", widen.read, self.folder, heder=True)
        self.assertRaisesRegex(widen.Error, "UNSUPPORTED_OPTION", widen.read, self.folder, cleanSource="MOVE")
        with self.assertWarnsRegex(UserWarning, "pric"):
            widen.infer(self.write("a.csv", "price\n1\n"), schemaHints="pric INT")

    def test_other_threads_run_meanwhile(self):
        """With the GIL held, the pipe would never be written."""
        pipe = self.folder / "pipe.csv"
        mkfifo(pipe)
        threading.Timer(0.05, pipe.write_text, ["v\n1\n"]).start()
        self.assertEqual(pyarrow.table(widen.read(pipe))["v"].to_pylist(), [1])

    def test_the_example_of_the_manual(self):
        with chdir(Path(__file__).parents[2] / "docs/examples"), redirect_stdout(StringIO()) as shown:
            runpy.run_path("frames.py")
        self.assertIn("'rescued': 1", shown.getvalue())

    def test_the_feed_of_the_manual(self):
        shutil.copytree(Path(__file__).parents[2] / "docs/examples", self.folder, dirs_exist_ok=True)
        with chdir(self.folder), redirect_stdout(StringIO()) as shown, self.assertLogs("widen"):
            runpy.run_path("feed.py")
        self.assertIn("on request", shown.getvalue())
