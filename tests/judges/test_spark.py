"""Spark reads, streams from and changes what widen wrote, and widen goes on afterwards."""

import json
import shutil
import time

from judge import SparkTest
from pyspark.errors import PySparkException

EVERY_TYPE = [
    {
        "v": 1,
        "d": 12.5,
        "x": 1e-300,
        "b": True,
        "s": "größe" * 20,
        "day": "0001-01-01",
        "at": "1500-03-09T10:00:00.000001Z",
        "until": "9999-12-31T23:59:59.999999Z",
        "local": "2025-03-09T02:30:00",
        "o": {"l": [{"k": 1}, None]},
        "m": {"k": 1},
        "never": None,
    },
    {"v": 2, "x": "NaN", "b": False, "day": "9999-12-31", "until": "2026-01-01T00:00:00Z"},
    {"v": 3, "x": "-Infinity", "d": "not a number"},
]


class Reading(SparkTest):
    def test_every_type_and_every_filter(self):
        for rows in EVERY_TYPE[:1], EVERY_TYPE[:2], EVERY_TYPE[2:]:
            self.land(f"{next(self.clock)}.json", "\n".join(map(json.dumps, rows)))
        self.load("--auto -o 'schemaHints=x DOUBLE, d DECIMAL(9,2), m MAP<STRING,INT>' -o maxFilesPerTrigger=1")
        self.spark_agrees()
        for condition, values in {
            "x > 1": [2],
            "x < 0": [3],
            "NOT b": [2],
            "until = TIMESTAMP '9999-12-31 23:59:59.999999Z'": [1, 1],
            "at > TIMESTAMP '1500-03-09 10:00:00Z' AND day < DATE '0001-01-02' AND s > repeat('größe', 19)": [1, 1],
            "never IS NULL AND d IS NULL": [2, 3],
        }.items():
            self.assertEqual(self.spark_values(condition), values, condition)

    def test_partitions_in_another_zone_and_with_odd_names(self):
        names = "at,local,sold on,größe in %,a:b/c=d"
        self.land("a.csv", f'v,{names}\n1,2026-01-01T00:30:00.5Z,2026-01-01T00:30:00,a b,1.5,x/y\n2,,,"",,\n')
        self.load(f"--auto -o 'partitionBy={names}'")
        self.spark_agrees()
        self.assertEqual(self.spark_values("at = TIMESTAMP '2026-01-01 00:30:00.5Z'"), [1])
        self.spark_sql("INSERT INTO {t} SELECT * FROM {t}")
        self.spark_agrees()

    def test_a_table_with_a_key_that_spark_changes_too(self):
        self.feed("k,p,v\n1,a,1\n2,b,2\n3,b,3\n", flags="--key k -o partitionBy=p")
        self.feed("k,p,v,w\n1,b,4.5,x\n4,a,5,y\n", flags="")
        self.spark_agrees()
        self.spark_sql("INSERT INTO {t} (k, p, v) VALUES (5, 'a', 6); UPDATE {t} SET v = 7 WHERE k = 2")
        self.feed("k,p,v\n5,b,8\n2,b,9\n", flags="")
        self.spark_agrees()
        self.assertEqual(self.spark_values(), [3, 4.5, 5, 8, 9])

    def test_an_overwrite_mends_the_partitions_of_the_first_release(self):
        self.land("a.csv", "v,at\n1,2026-01-01T00:30:00Z\n")
        self.load("--auto -o partitionBy=at")
        commit = self.folder / f"t/_delta_log/{0:020}.json"
        commit.write_text(commit.read_text().replace('"at":"2026-01-01T00:30:00Z"', '"at":"2026-01-01 00:30:00"'))
        self.sql("INSERT OVERWRITE t SELECT * FROM t")
        self.assertEqual(self.spark_values("at = TIMESTAMP '2026-01-01 00:30:00Z'"), [1])


class Sharing(SparkTest):
    def stream(self):
        """The values since the last call. A change of the schema stops a stream once."""
        values = []

        def run():
            rows = self.spark.readStream.format("delta").option("skipChangeCommits", "true").load(f"{self.folder}/t")
            sink = rows.writeStream.foreachBatch(lambda batch, _: values.extend(row.v for row in batch.collect()))
            sink.option("checkpointLocation", f"{self.folder}/s").trigger(availableNow=True).start().awaitTermination()

        try:
            run()
        except PySparkException as error:
            self.assertIn("DELTA_SCHEMA_CHANGED", str(error))
            run()
        return sorted(values)

    def test_what_upkeep_and_retype_cost_a_stream(self):
        self.feed("v,w\n1,2\n", "v,w\n2,x\n")
        self.assertEqual(self.stream(), [1, 2])
        self.sql("OPTIMIZE t; RESTORE t VERSION AS OF 0")
        self.assertIn("With skipChangeCommits it goes on", self.said)
        self.feed("v\n3\n")
        self.assertEqual(self.stream(), [3])
        self.widen("retype t 'w STRING'")
        self.assertIn("with a new checkpoint", self.said)
        self.assertRaisesRegex(PySparkException, "DELTA_STREAMING_INCOMPATIBLE|DELTA_SCHEMA_CHANGED", self.stream)
        shutil.rmtree(self.folder / "s")
        self.assertEqual(self.stream(), [1, 3])

    def test_a_month_in_the_life_of_a_table(self):
        self.feed("v\n1\n2\n")
        self.assertEqual(self.stream(), [1, 2])
        self.feed("v,w\n3000000000,a\n")
        self.assertEqual(self.stream(), [3_000_000_000])
        self.spark_sql(
            "INSERT INTO {t} (v, w) VALUES (4, 'b'); ALTER TABLE {t} ADD COLUMN at TIMESTAMP;"
            "ALTER TABLE {t} ADD CONSTRAINT positive CHECK (log(v) >= 0); DELETE FROM {t} WHERE v = 2;"
            "ALTER TABLE {t} SET TBLPROPERTIES (delta.checkpointInterval = 1); OPTIMIZE {t}; VACUUM {t} RETAIN 0 HOURS"
        )
        self.feed("v,at\n5,2026-01-01T00:30:00Z\n")
        self.assertFalse((self.folder / "t/_delta_log/._last_checkpoint.crc").exists())
        self.sql("UPDATE t SET w = 'c' WHERE v = 1")
        self.assertEqual(self.spark_values(), [1, 4, 5, 3_000_000_000])
        self.widen("rewrite t")
        self.spark_sql("INSERT INTO {t} (v, at) VALUES (6, TIMESTAMP '2026-07-01 00:30:00')")
        self.spark_agrees()
        self.fails("INSERT INTO t (v) VALUES (0)", "positive")
        history = self.spark_sql("DESCRIBE HISTORY {t}").where("engineInfo LIKE 'widen%'").collect()
        self.assertEqual(
            [(row.operation, row.isBlindAppend, row.operationMetrics["numOutputRows"]) for row in history[1:3]],
            [("UPDATE", False, "3"), ("STREAMING UPDATE", True, "1")],
        )

    def test_no_record_of_a_load_expires(self):
        self.feed("v\n1\n")
        self.write("more/a.csv", "2\n")
        copy = "COPY INTO t (v) FROM 'more' FILEFORMAT = CSV"
        self.sql(copy)
        expiry = "delta.setTransactionRetentionDuration = 'interval 1 millisecond', delta.checkpointInterval = 1"
        time.sleep(0.002)
        self.spark_sql(f"ALTER TABLE {{t}} SET TBLPROPERTIES ({expiry}); INSERT INTO {{t}} (v) VALUES (3)")
        self.assertEqual(json.loads((self.folder / "t/_delta_log/_last_checkpoint").read_text())["version"], 3)
        self.sql(copy)
        self.feed("v\n4\n", flags="--auto -q")
        self.assertEqual((self.said, self.spark_values()), ("", [1, 2, 3, 4]))

    def test_features_properties_and_void(self):
        self.spark_sql("CREATE TABLE {t} (at TIMESTAMP_NTZ) USING DELTA TBLPROPERTIES (delta.minWriterVersion = 7)")
        self.assertNotIn("invariants", self.actions("protocol")[0]["writerFeatures"])
        self.sql(
            "CREATE OR REPLACE TABLE t (v INT NOT NULL, o STRUCT<a: INT, b: VOID>) TBLPROPERTIES "
            "(delta.deletedFileRetentionDuration = '7d', delta.checkpointInterval = '1k', "
            "delta.logRetentionDuration = '1500ms', delta.columnMapping.mode = 'name');"
            "INSERT INTO t VALUES (1, named_struct('a', 2))"
        )
        self.spark_sql("INSERT INTO {t} (v) VALUES (2); ALTER TABLE {t} RENAME COLUMN o TO p")
        self.assertEqual(self.spark_values("p.a = 2 OR p IS NULL"), [1, 2])
        self.assertEqual(self.cat(), [{"v": 1, "p": {"a": 2, "b": None}}, {"v": 2}])

    def test_sparks_lengths_hold(self):
        self.spark_sql(
            "CREATE TABLE {t} (v VARCHAR(3), o STRUCT<m: MAP<STRING, ARRAY<CHAR(2)>>>) USING DELTA "
            "TBLPROPERTIES (delta.columnMapping.mode = 'name')"
        )
        self.sql("INSERT INTO t VALUES ('äö😀', named_struct('m', map('long key', array('ab'))))")
        self.fails("INSERT INTO t (v) VALUES ('abcd')", "DELTA_EXCEED_CHAR_VARCHAR_LIMIT")
        self.fails("UPDATE t SET o.m = map('k', array('abc'))", "DELTA_EXCEED_CHAR_VARCHAR_LIMIT")
        self.spark_agrees()

    def test_spark_alters_a_table_with_a_space_in_a_name_once_it_maps_columns(self):
        self.land("a.json", '{"v": 1, "sold on": "a"}')
        self.load("--auto")
        with self.assertRaisesRegex(Exception, "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES"):
            self.spark_sql("ALTER TABLE {t} ADD COLUMNS (n INT)")
        self.spark_sql("ALTER TABLE {t} SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')")
        self.spark_sql("ALTER TABLE {t} ADD COLUMNS (n INT)")
        self.land("b.json", '{"v": 2, "sold on": "b"}')
        self.load("--auto")
        self.assertEqual(self.spark_values("`sold on` = 'b'"), [2])
        self.spark_agrees()


class WrittenBySpark(SparkTest):
    def test_a_time_without_a_zone_in_each_format(self):
        rows = self.spark.sql("SELECT TIMESTAMP_NTZ '2020-01-02 03:04:05.000006' AS at").selectExpr(
            "at", "array(at) AS l"
        )
        for kind in "orc", "parquet", "avro":
            rows.write.format(kind).save(f"{self.folder}/{kind}")
            self.assertEqual(self.rows(kind), [{"at": (at := "2020-01-02T03:04:05.000006"), "l": [at]}], kind)

    def test_tables_in_each_of_its_ways_to_write_parquet(self):
        row = "1 AS v, 1.5::DECIMAL(5,1) AS d, 7::TINYINT AS b, array(map('k', named_struct('x', 1.5F))) AS l"
        row += ", TIMESTAMP '2020-01-02 03:04:05Z' AS at, TIMESTAMP_NTZ '2020-01-02 03:04:05' AS local"
        for setting, value in [
            ("outputTimestampType", "TIMESTAMP_MILLIS"),
            ("outputTimestampType", "INT96"),
            ("writeLegacyFormat", "true"),
            ("compression.codec", "lz4"),
        ]:
            self.set(f"spark.sql.parquet.{setting}", value)
            start = "INSERT INTO {t}" if (self.folder / "t").exists() else "CREATE TABLE {t} USING delta AS"
            self.spark_sql(f"{start} SELECT {row}")
        self.assertEqual(self.cat(), self.cat()[:1] * 4)
        self.spark_agrees()

    def test_spark_restores_across_a_vacuum(self):
        self.sql("CREATE TABLE t AS SELECT 1 AS v; INSERT OVERWRITE t VALUES (2); INSERT INTO t VALUES (3)")
        self.sql("SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM t RETAIN 0 HOURS")
        self.spark_agrees()
        self.spark_sql("RESTORE TABLE {t} TO VERSION AS OF 1")
        self.assertEqual(self.values(), [2])


class LegacyCalendar(SparkTest):
    def test_old_days_and_times_are_rebased_or_refused(self):
        for setting in "parquet.datetime", "parquet.int96", "avro.datetime":
            self.set(f"spark.sql.{setting}RebaseModeInWrite", "LEGACY")
        self.set("spark.sql.session.timeZone", "UTC")
        moments = ["0001-01-01T00:00:00", "1500-03-01T23:59:59.000001", "1582-10-04T12:00:00", "1899-12-31T12:00:00"]
        rows = self.spark.createDataFrame([[text] for text in moments], "text STRING").coalesce(1)
        days = rows.selectExpr("array(text::DATE) AS days")
        both = rows.selectExpr("array(text::DATE) AS days", "text::TIMESTAMP AS at")
        expected = [{"days": [text[:10]], "at": text + "Z"} for text in moments]
        for number, (kind, time_type) in enumerate(
            [("parquet", "INT96"), ("parquet", "TIMESTAMP_MICROS"), ("avro", "")]
        ):
            self.set("spark.sql.parquet.outputTimestampType", time_type or "INT96")
            both.write.format(kind).save(f"{self.folder}/{number}")
            self.assertEqual(self.rows(str(number)), expected, number)
        days.write.orc(f"{self.folder}/orc")
        self.assertEqual(self.rows("orc"), [{"days": row["days"]} for row in expected])
        self.set("spark.sql.session.timeZone", "Europe/Oslo")
        both.write.parquet(f"{self.folder}/oslo")
        self.refuses("load oslo t", 1, "legacy calendar")
