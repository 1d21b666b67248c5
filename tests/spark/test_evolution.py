"""The schema of a cloudFiles stream."""

import json
import runpy
from pathlib import Path

import pyarrow
import pyarrow.parquet
import widen
from pyspark.errors import StreamingQueryException
from pyspark.sql.types import StructType
from streams import WIDENING, StreamTest


class Widening(StreamTest):
    def test_drift_stops_the_query_and_a_restart_widens_the_table(self):
        self.arrive("1.csv", "id,price,note\n1,4,\n")
        self.assertEqual(self.load(WIDENING), [1])
        self.arrive("2.csv", "id,price,note,paid\n3000000000,12.75,7,true\n")
        self.arrive("3.csv", "id,price\n3,on request\n")
        old = self.frame(WIDENING)
        for _ in range(2):
            with self.assertRaisesRegex(StreamingQueryException, "UNKNOWN_FIELD_EXCEPTION.*id: INT -> BIGINT"):
                self.start(old).awaitTermination()
            self.assertEqual(self.ddl("schema checkpoint"), "id BIGINT, price DECIMAL(12,2), note STRING, paid BOOLEAN")
        self.assertEqual(self.load(WIDENING), [2])
        rows = sorted(self.lines("cat t"), key=lambda row: row["id"])
        self.assertEqual(
            [(row["id"], row["price"], row["note"]) for row in rows],
            [(1, 4, None), (3, None, None), (3000000000, 12.75, "7")],
        )
        self.assertEqual(json.loads(rows[1]["_rescued_data"])["price"], "on request")
        self.assertEqual([one.ingestion_state for one in widen.state(self.checkpoint)], ["INGESTED"] * 3)
        self.assertIsNone(self.spark.conf.get("spark.sql.storeAssignmentPolicy", None))


class Manual(StreamTest):
    def test_the_example_starts_again_by_itself(self):
        load_orders = runpy.run_path(Path(__file__).parents[2] / "docs/examples/cloud_files.py")["load_orders"]
        for name, text in ("1.csv", "v\n1\n"), ("2.csv", "v\n2.5\n"):
            self.arrive(name, text)
            load_orders(self.spark, self.source, self.checkpoint)
        self.assertCountEqual([row.v for row in self.spark.table("orders").collect()], [1, 2.5])


class Modes(StreamTest):
    def drift(self, mode):
        options = {"cloudFiles.inferColumnTypes": True, "cloudFiles.schemaEvolutionMode": mode}
        self.arrive("1.csv", "id\n1\n")
        self.frame(options)
        self.arrive("2.csv", "id,age\n3000000000,25\n")
        return options

    def rescued(self):
        found = [json.loads(text) for text in self.column("_rescued_data") if text]
        return [{name: value for name, value in row.items() if name != "_file_path"} for row in found]

    def test_add_new_columns(self):
        options = self.drift("addNewColumns")
        self.stops("UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_FILE", options)
        self.load(options)
        self.assertCountEqual(self.column("age"), [None, 25])
        self.assertEqual(self.rescued(), [{"id": "3000000000"}])

    def test_rescue(self):
        self.load(self.drift("rescue"))
        self.assertEqual(self.rescued(), [{"id": "3000000000", "age": "25"}])

    def test_fail_on_new_columns(self):
        options = self.drift("failOnNewColumns")
        for _ in range(2):
            self.stops("The data has new columns", options)
        self.assertEqual(self.load(options | {"cloudFiles.schemaHints": "id BIGINT, age INT"}), [2])
        self.assertCountEqual(self.column("id"), [1, 3000000000])

    def test_none_tells_the_driver_what_it_drops(self):
        options = self.drift("none")
        with self.assertLogs("widen") as told:
            self.load(options)
        self.assertCountEqual(self.lines("cat t"), [{"id": 1}, {"id": None}])
        self.assertRegex("\n".join(told.output), r"2 dropped(?s:.*)age: .*2\.csv:2")

    def test_a_table_that_cannot_widen_cuts_no_value(self):
        self.spark.sql(f"CREATE TABLE delta.`{self.target}` (v INT) USING delta")
        self.arrive("1.csv", "v\n12.75\n")
        self.stops("CANNOT_UP_CAST_DATATYPE", WIDENING)
        self.spark.sql(f"ALTER TABLE delta.`{self.target}` SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')")
        self.arrive("2.csv", "v\n1\n")
        self.spark.sql(f"ALTER TABLE delta.`{self.target}` ALTER COLUMN v TYPE DECIMAL(12,2)")
        self.load(WIDENING)
        self.assertCountEqual(self.column("v"), [12.75, 1])

    def test_nor_does_a_stream_that_never_widens(self):
        self.spark.sql(f"CREATE TABLE delta.`{self.target}` (v INT) USING delta")
        self.arrive("1.csv", "v\n12.75\n")
        self.stops("CANNOT_UP_CAST_DATATYPE", {"cloudFiles.inferColumnTypes": True})
        self.assertEqual(self.column("v"), [])


class Readings(StreamTest):
    def test_a_given_schema_gets_the_rescue_column(self):
        self.arrive("1.csv", "1\nx\n")
        reader = self.spark.readStream.schema(StructType.fromDDL("v INT")).format("cloudFiles")
        frame = reader.option("cloudFiles.format", "csv").option("rescuedDataColumn", "odd").load(self.source)
        self.start(frame).awaitTermination()
        self.assertEqual([(row["v"], bool(row["odd"])) for row in self.lines("cat t")], [(1, False), (None, True)])

    def test_metadata_is_hidden_until_it_is_named(self):
        (self.folder / "in").mkdir()
        pyarrow.parquet.write_table(pyarrow.table({"v": [1]}), self.folder / "in/a.parquet")
        frame = (
            self.spark.readStream.format("cloudFiles")
            .option("cloudFiles.format", "parquet")
            .load(f"file:{self.source}")
        )
        self.assertEqual(frame.columns, ["v", "_rescued_data"])
        self.start(frame.where("v > 0").select("*", "_metadata.file_name")).awaitTermination()
        self.assertEqual(self.lines("cat t"), [{"v": 1, "_rescued_data": None, "file_name": "a.parquet"}])

    def test_every_type_arrives_as_the_loader_has_it(self):
        record = {"o": {"a": [1.5, None]}, "m": {"k": 1}, "at": "2025-03-09T10:00:00Z", "d": "1500-01-02", "n": None}
        self.arrive("day=1/a.json", json.dumps(record | {"local": "2025-03-09T02:30:00", "b": "AA==", "no": []}))
        hints = "m MAP<STRING, TINYINT>, b BINARY, at TIMESTAMP, d DATE, local TIMESTAMP_NTZ"
        self.load({"cloudFiles.format": "json", "cloudFiles.inferColumnTypes": True, "cloudFiles.schemaHints": hints})
        self.assertEqual(
            self.lines("cat t"), self.lines(f"read in --databricks -o inferColumnTypes=true -o 'schemaHints={hints}'")
        )

    def test_a_sniffed_recipe_lasts(self):
        self.arrive("1.csv", "Report\n\nDay;Net cost\n24/5/2026;2,5\n")
        self.load({"cloudFiles.sniff": True, "rename[Day]": "Date"})
        self.arrive("2.csv", "Report\n\nDay;Net cost\n4/7/2026;1,250\n")
        self.load({"cloudFiles.sniff": True, "rename[Day]": "Date"})
        self.assertCountEqual(
            zip(self.column("Date"), self.column("Net_cost"), strict=True), [("2026-05-24", 2.5), ("2026-07-04", 1.25)]
        )

    def test_mistakes_are_refused_by_load(self):
        self.arrive("1.csv", "v\n1\n")
        self.assertRaisesRegex(widen.Error, "schemaHints", self.frame, {"cloudFiles.schemaHint": "v INT"})
        self.assertRaisesRegex(widen.Error, "cannot reach", self.frame, {"cloudFiles.schemaLocation": "dbfs:/x"})
        self.assertRaisesRegex(Exception, "widen.spark.read", self.spark.read.format("cloudFiles").load, self.source)
