"""What the package reads besides text files."""

import gzip
import io
import pickle
import threading
from datetime import datetime
from decimal import Decimal

import duckdb
import fastavro
import polars
import pyarrow
import pyarrow.orc
import pyarrow.parquet
import widen
from package import PackageTest


def rows(reader):
    return pyarrow.table(reader).to_pylist()


class Inputs(PackageTest):
    def test_parquet_orc_and_avro(self):
        table = pyarrow.table({"v": [1, 2**40]})
        pyarrow.parquet.write_table(table, self.folder / "a.parquet")
        pyarrow.orc.write_table(table, self.folder / "a.orc")
        with (self.folder / "a.avro").open("wb") as file:
            record = {"type": "record", "name": "r", "fields": [{"name": "v", "type": "long"}]}
            fastavro.writer(file, record, table.to_pylist())
        for ending in "parquet", "orc", "avro":
            path = self.folder / f"a.{ending}"
            self.assertEqual(widen.infer(path).columns[0][0], "v")
            for reader in widen.read(path), widen.read(path.read_bytes(), format=ending):
                for _ in range(2):
                    self.assertEqual(pyarrow.table(reader)["v"].to_pylist(), [1, 2**40])

    def test_bytes_and_file_objects_read_as_their_file(self):
        path = self.write("a.csv", "id;größe\n1;2,5\n2;n/a\n")
        (self.folder / "a.csv.gz").write_bytes(gzip.compress(path.read_bytes()))
        with self.assertLogs("widen"):
            expected = rows(widen.read(path, sniff=True))
            for content in path.read_bytes(), io.BytesIO(path.read_bytes()), io.StringIO(path.read_text()):
                self.assertEqual(rows(widen.read(content, format="csv", sniff=True)), expected)
            packed = self.folder / "a.csv.gz"
            with path.open() as text, packed.open("rb") as raw, gzip.open(packed) as unpacked:
                for file in text, raw, unpacked:
                    self.assertEqual(rows(widen.read(file, sniff=True)), expected)

    def test_text_is_not_decoded_twice(self):
        xml = '<?xml version="1.0" encoding="ISO-8859-1"?><r><v>größe</v></r>'
        for content in io.StringIO(xml), io.StringIO("\ufeff" + xml), xml.encode("latin-1"):
            self.assertEqual(rows(widen.read(content, format="xml", rowTag="r"))[0]["v"], "größe")
        self.assertEqual(rows(widen.read(io.StringIO("v\ngröße\n"), format="csv", encoding="latin1"))[0]["v"], "größe")

    def test_contents_and_paths_mix(self):
        found = widen.read([b"v\n1\n", self.write("a.csv", "v\n2\n"), b"v\n3\n"], format="csv")
        self.assertEqual([row["v"] for row in rows(found)], [1, 2, 3])

    def test_content_is_named_in_errors_and_rescued_data(self):
        self.assertRaisesRegex(widen.Error, '"<bytes>" does not tell the format', widen.read, b"v\n1\n")
        (row,) = rows(widen.read(b'{"v":"x"}', format="json", schema="v INT"))
        self.assertEqual(row["_rescued_data"], '{"v":"x","_file_path":"<bytes>"}')

    def test_a_cast_rescues_what_does_not_fit(self):
        frame = polars.DataFrame({"id": [1, 2**40], "price": [1.5, 2.125], "more": [None, "x"]})
        cast = widen.cast(frame, "id INT, price DECIMAL(4,2)")
        first, second = rows(cast)
        self.assertEqual(first, {"id": 1, "price": Decimal("1.50"), "_rescued_data": None})
        self.assertEqual((second["id"], second["price"]), (None, None))
        self.assertIn('"id":1099511627776,"price":2.125,"more":"x"', second["_rescued_data"])
        self.assertEqual((cast.summary["rescued"], len(cast.misfits)), (3, 3))
        self.assertRaisesRegex(pyarrow.ArrowException, "only once", rows, cast)

    def test_a_cast_takes_any_stream_and_any_schema(self):
        schema = pyarrow.schema({"v": pyarrow.int8()})
        fitted = widen.cast(duckdb.connect().sql("SELECT 7::BIGINT AS v"), schema)
        self.assertEqual(
            (fitted.schema.columns[0], duckdb.sql("SELECT v FROM fitted").fetchall()), (("v", "TINYINT"), [(7,)])
        )
        self.assertRaisesRegex(TypeError, "list is no Arrow stream", widen.cast, [1], "v INT")

    def test_a_cast_keeps_nanoseconds(self):
        table = pyarrow.table({"at": pyarrow.array([1000, 1001], "timestamp[ns]")})
        first, second = rows(widen.cast(table, "at TIMESTAMP_NTZ"))
        self.assertEqual((first["at"], second["at"]), (datetime(1970, 1, 1, microsecond=1), None))
        self.assertIn(".000001001", second["_rescued_data"])

    def test_check_lists_the_violations(self):
        path = self.write("a.csv", "id,more\n1,\nx,\n")
        outcome = widen.check(path, "id INT")
        self.assertEqual((bool(outcome), outcome.rows), (False, 2))
        self.assertEqual([(one.path, one.line) for one in outcome.violations], [(["id"], 3), (["more"], 0)])
        self.assertTrue(widen.check(path, "id STRING, more STRING"))

    def test_progress_comes_on_the_callers_thread(self):
        path, seen = self.write("a.csv", "v\n" + "1\n" * 1000), []
        widen.infer(path, progress=lambda now: seen.append((now, threading.current_thread())))
        self.assertEqual(seen[-1], (widen.Progress(2002, 2002, "profile"), threading.current_thread()))


class Notebooks(PackageTest):
    def test_users_text_stays_text(self):
        stored = self.folder / "schema"
        widen.read(self.write("a.csv", "<b>\n1\n"), schemaLocation=stored)
        with self.assertLogs("widen"):
            reader = widen.read(self.write("<i>.csv", "<b>,<u>\n1.50,1\n2,NA\n"), schemaLocation=stored)
        for shown in (
            reader,
            reader.schema,
            reader.changes,
            reader.advice,
            widen.check(b"<b>\n1\n", "v INT", format="csv"),
        ):
            self.assertIn("<table>", shown._repr_html_())
            self.assertNotRegex(shown._repr_html_(), "<[biu]>")
        self.assertIn(">1.50<", reader._repr_html_())
        self.assertEqual(reader.summary["rows"], 0)

    def test_changes_and_advice_are_lines_with_parts(self):
        stored = self.folder / "schema"
        widen.read(self.write("a.csv", "v\n1\n"), schemaLocation=stored, auto=True)
        path = self.write("b.csv", "v,w\n1.5,1\n2,NA\n")
        with self.assertLogs("widen"):
            reader = widen.read(path, schemaLocation=stored)
        change = pickle.loads(pickle.dumps(reader.changes[0]))
        self.assertEqual(change, f'v: INT -> DECIMAL(11,1), "1.5" at {path}:2')
        self.assertEqual(
            (change.kind, change.path, change.new_type, change.value, change.line),
            ("widened", ["v"], "DECIMAL(11,1)", "1.5", 2),
        )
        self.assertEqual(widen.infer(path, **reader.advice[0].choices[0]).columns[1], ("w", "BIGINT"))
