"""Delta on Spark as the judge of widen's tables.

WIDEN=build/widen tools/judge-python -m unittest discover tests/judges
"""

import atexit
import functools
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

sys.path.append(str(Path(__file__).parents[1] / "command"))
from statements import SqlTest
from tables import in_any_order

ZONE = "America/St_Johns"
SETTINGS = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.session.timeZone": ZONE,
    # The defaults of Spark 3, which refuses old dates in a file that does not name its calendar.
    "spark.sql.parquet.datetimeRebaseModeInRead": "EXCEPTION",
    "spark.sql.parquet.int96RebaseModeInRead": "EXCEPTION",
    "spark.databricks.delta.retentionDurationCheck.enabled": "false",
    # The rest only makes small tables quick.
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
    "spark.sql.codegen.wholeStage": "false",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
}


@functools.cache
def session(master="local[2]"):
    warehouse = tempfile.TemporaryDirectory()
    atexit.register(warehouse.cleanup)
    settings = SETTINGS | {"spark.sql.warehouse.dir": warehouse.name}
    return SparkSession.builder.master(master).config(map=settings).getOrCreate()


class SparkTest(SqlTest):
    """In `spark_sql`, {t} is the table t."""

    def setUp(self):
        super().setUp()
        self.spark = session()

    def tearDown(self):
        """Each test says who must agree."""

    def set(self, name, value):
        self.addCleanup(self.spark.conf.set, name, self.spark.conf.get(name))
        self.spark.conf.set(name, value)

    def spark_sql(self, script):
        for statement in script.replace("{t}", f"delta.`{self.folder}/t`").split(";"):
            frame = self.spark.sql(statement)
        return frame

    def spark_values(self, where="true"):
        return [row.v for row in self.spark_sql(f"SELECT v FROM {{t}} WHERE {where} ORDER BY v").collect()]

    def same_rows(self, theirs, ours):
        self.assertEqual(theirs.column_names, ours.column_names)
        self.assertEqual(in_any_order(theirs.cast(ours.schema)), in_any_order(ours))

    def spark_agrees(self):
        self.same_rows(self.spark_sql("SELECT * FROM {t}").toArrow(), self.arrow("cat t"))
