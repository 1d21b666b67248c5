"""Spark makes tables with the features that Databricks turns on, widen appends, and Spark checks the result."""

import json
import re

from delta.tables import DeltaTable, IdentityGenerator
from judge import SparkTest
from pyspark.sql.types import LongType

USUAL = {
    "enableDeletionVectors": "true",
    "enableRowTracking": "true",
    "enableInCommitTimestamps": "true",
    "checkpointPolicy": "v2",
    "checkpointInterval": "3",
    "dataSkippingNumIndexedCols": "1",
    "dataSkippingStatsColumns": "k",
}


class Features(SparkTest):
    def create(self, columns="v INT", clauses="", **properties):
        settings = ", ".join(f"'delta.{name}' = '{value}'" for name, value in properties.items())
        self.spark_sql(f"CREATE TABLE {{t}} ({columns}) USING DELTA {clauses} TBLPROPERTIES ({settings})")

    def follow_remedy(self):
        statement = re.search(r"with the table's path: (.*)\.$", self.said, re.MULTILINE)[1]
        self.spark_sql(statement.replace("PATH", f"{self.folder}/t").replace("COPY", f"{self.folder}/copy"))

    def row_ids(self):
        query = "SELECT v, _metadata.row_id AS id, _metadata.row_commit_version AS version FROM {t}"
        return {row.v: (row.id, row.version) for row in self.spark_sql(query).collect()}

    def test_all_of_them_in_one_table_with_both_writing_checkpoints(self):
        self.create("v INT, w STRING, k INT", "CLUSTER BY (k)", **USUAL)
        self.spark_sql(
            "INSERT INTO {t} SELECT /*+ COALESCE(1) */ id, 'a', 0 FROM range(1, 4); "
            "INSERT INTO {t} VALUES (4, 'a', 0); INSERT INTO {t} VALUES (5, 'a', 0)"
        )
        self.assertTrue(any((self.folder / "t/_delta_log/_sidecars").glob("*.parquet")))
        before = self.row_ids()
        # A clock that is ahead: the next times must still grow. Spark's own checksum would have the old one.
        last = self.folder / f"t/_delta_log/{3:020}.json"
        last.write_text(re.sub(r'"inCommitTimestamp":\d+', '"inCommitTimestamp":4000000000000', last.read_text()))
        for checksum in self.folder.glob(f"t/_delta_log/*{3:020}*.crc"):
            checksum.unlink()
        self.feed("v,w,k\n6,b,60\n7,b,70\n")
        self.assertEqual(sorted(self.values()), list(range(1, 8)))
        self.spark_sql("DELETE FROM {t} WHERE v = 2")
        self.feed("v,w,k\n8,b,80\n")
        self.assertTrue((self.folder / f"t/_delta_log/{6:020}.checkpoint.parquet").exists())
        times = [info["inCommitTimestamp"] for info in self.actions("commitInfo")]
        self.assertEqual(times[3:], list(range(4000000000000, 4000000000004)))
        stats = json.loads(self.actions("add")[-1]["stats"])
        self.assertEqual((stats["minValues"]["k"], stats["maxValues"]["k"]), (80, 80))

        # From here on, all that Spark knows of the earlier versions is widen's checkpoint.
        for path in self.folder.glob("t/_delta_log/*0000[0-5].*"):
            path.unlink()
        self.spark._jvm.org.apache.spark.sql.delta.DeltaLog.clearCache()
        self.spark_sql("INSERT INTO {t} (v, w, k) VALUES (9, 'a', 0)")
        del before[2]
        self.assertEqual(self.row_ids(), before | {6: (5, 4), 7: (6, 4), 8: (7, 6), 9: (8, 7)})
        self.assertEqual(self.spark_sql("DESCRIBE DETAIL {t}").first().clusteringColumns, ["k"])
        self.spark_agrees()
        self.fails("CREATE OR REPLACE TABLE t (v INT)", "by which it is clustered")
        self.follow_remedy()
        self.sql("UPDATE t SET w = 'c' WHERE v = 9; CREATE OR REPLACE TABLE t AS SELECT v FROM t")
        self.assertIn("have new ids", self.said)
        self.feed("v\n3000000000\n", flags="--auto -o delta.enableTypeWidening=true")
        ids = self.row_ids()
        self.assertEqual((sorted(ids), len(set(ids.values()))), ([1, *range(3, 10), 3000000000], 9))

    def test_checkpoints_in_parquet_with_statistics_only_as_structs(self):
        self.spark.conf.set("spark.databricks.delta.checkpointV2.topLevelFileFormat", "parquet")
        self.addCleanup(self.spark.conf.unset, "spark.databricks.delta.checkpointV2.topLevelFileFormat")
        as_structs = {"checkpoint.writeStatsAsStruct": "true", "checkpoint.writeStatsAsJson": "false"}
        self.create(checkpointPolicy="v2", checkpointInterval=1, **as_structs)
        self.spark_sql("INSERT INTO {t} VALUES (1)")
        (self.folder / f"t/_delta_log/{0:020}.json").unlink()
        self.feed("v\n2\n")
        (self.folder / "t/_delta_log/_last_checkpoint").unlink()
        self.assertEqual((self.values(), self.spark_values()), ([1, 2], [1, 2]))

    def test_a_dropped_feature_leaves_protected_checkpoints(self):
        self.create(enableDeletionVectors="true")
        self.spark_sql("INSERT INTO {t} VALUES (1); ALTER TABLE {t} DROP FEATURE deletionVectors")
        self.assertIn("checkpointProtection", self.actions("protocol")[-1]["writerFeatures"])
        log = set(self.folder.glob("t/_delta_log/0*"))
        self.sql("ALTER TABLE t SET TBLPROPERTIES (delta.checkpointInterval = 1); INSERT INTO t VALUES (2)")
        self.assertLessEqual(log, set(self.folder.glob("t/_delta_log/0*")))
        self.sql("ALTER TABLE t SET TBLPROPERTIES (delta.logRetentionDuration = '0s'); INSERT INTO t VALUES (3)")
        self.assertFalse(log & set(self.folder.glob("t/_delta_log/0*")))
        self.assertEqual(self.spark_values(), [1, 2, 3])

    def test_the_remedy_for_what_stays_refused_leads_to_a_table_that_takes_rows(self):
        self.create(
            "v INT, d INT DEFAULT 7", **{"feature.allowColumnDefaults": "supported", "columnMapping.mode": "id"}
        )
        self.spark_sql("INSERT INTO {t} (v) VALUES (1)")
        self.land("a.csv", "v\n2\n")
        self.refuses("load in t --auto", 1, "columnMapping")
        self.follow_remedy()
        self.widen("load in copy --auto")
        self.assertEqual(self.cat("copy"), [{"v": 1, "d": 7}, {"v": 2, "d": 7}])

    def test_the_remedy_for_a_change_feed(self):
        self.create(enableChangeDataFeed="true")
        self.sql("INSERT INTO t VALUES (1)")
        self.fails("UPDATE t SET v = 2", "changeDataFeed")
        self.follow_remedy()
        self.sql("UPDATE t SET v = 2")
        self.assertEqual(self.spark_values(), [2])

    def test_rows_that_spark_has_deleted_stay_deleted(self):
        self.create("v BIGINT, p INT", "PARTITIONED BY (p)", enableDeletionVectors="true", randomizeFilePrefixes="true")
        self.spark_sql(
            "INSERT INTO {t} SELECT /*+ COALESCE(1) */ id, id % 2 FROM range(300000); "
            "DELETE FROM {t} WHERE v % 7 = 3 OR v BETWEEN 1000 AND 160000; UPDATE {t} SET v = -v WHERE v = 5"
        )
        self.assertIn("deletionVector", self.actions("add")[-1] | self.actions("add")[-2])
        total = "SELECT count(*), sum(v), sum(v * p) FROM "
        for statement in "SELECT 1", "DELETE FROM t WHERE v = 299998", "OPTIMIZE t", "RESTORE t VERSION AS OF 2":
            before = self.select(total + "t")[0]
            self.sql(statement)
            after = self.select(total + "t")[0]
            self.assertEqual(after, tuple(self.spark_sql(total + "{t}").first()))
            self.assertEqual(after[0] - before[0], {"D": -1, "R": 1}.get(statement[0], 0))
        self.sql("REORG TABLE t APPLY (PURGE)")
        self.assertEqual(self.select(total + "t"), [after])
        self.assertNotIn("deletionVector", self.actions("add")[-1])
        self.spark_agrees()

    def take_turns_to_fill(self):
        for v in range(1, 7, 3):
            self.spark_sql(f"INSERT INTO {{t}} (v) VALUES ({v})")
            self.sql(f"INSERT INTO t (v) VALUES ({v + 1})")
            self.feed(f"v\n{v + 2}\n", flags="")
        self.sql("UPDATE t SET v = 20 WHERE v = 1")
        self.spark_sql("UPDATE {t} SET v = 30 WHERE v = 2")
        rows = self.select("SELECT id, v, half, state FROM t ORDER BY id DESC")
        self.assertEqual([row[1:] for row in rows], [(v, v / 2, "new") for v in (20, 30, 3, 4, 5, 6)])
        self.assertEqual({row[0] % 10 for row in rows}, {5})
        self.assertEqual(len({row[0] for row in rows}), 6)
        with self.assertRaisesRegex(Exception, "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES"):
            self.spark_sql("INSERT INTO {t} (v, half) VALUES (1, 1)")
        self.spark_agrees()

    def test_both_fill_the_columns_that_widen_defines(self):
        self.sql(
            "CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 5 INCREMENT BY -10), v INT, "
            "half DOUBLE GENERATED ALWAYS AS (v / 2), state STRING DEFAULT 'new')"
        )
        self.take_turns_to_fill()

    def test_both_fill_the_columns_that_spark_defines(self):
        table = DeltaTable.create(self.spark).location(f"{self.folder}/t")
        table.addColumn("id", LongType(), generatedAlwaysAs=IdentityGenerator(5, -10)).addColumn("v", "INT")
        table.addColumn("half", "DOUBLE", generatedAlwaysAs="v / 2").addColumn("state", "STRING")
        table.property("delta.feature.allowColumnDefaults", "supported").execute()
        self.spark_sql("ALTER TABLE {t} ALTER COLUMN state SET DEFAULT 'new'")
        self.take_turns_to_fill()
