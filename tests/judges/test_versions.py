"""Spark reads what retype, RESTORE, OPTIMIZE and the cleaning of the log leave, and widen what Spark's own leave."""

import os

from judge import SparkTest


class Upkeep(SparkTest):
    def version_agrees(self, version):
        query = f"SELECT * FROM {{t}} VERSION AS OF {version}"
        self.same_rows(self.spark_sql(query).toArrow(), self.arrow(self.line(query.format(t="t"))))

    def test_each_version_and_the_history(self):
        self.feed("v,due\n1,24.05.2026\n", "v,due,w\n2.5,soon,a\n", "v\nx\n")
        self.sql("OPTIMIZE t")
        self.widen("retype t 'v STRING, due DATE' -o dateFormat=dd.MM.yyyy")
        self.sql("RESTORE t VERSION AS OF 0")
        self.feed("v\n3\n")
        self.spark_sql("OPTIMIZE {t}; RESTORE TABLE {t} TO VERSION AS OF 4")
        self.feed("v,due\ny,25.05.2026\n")
        for version in range(3, 10):
            self.version_agrees(version)
        theirs = [(row.version, row.operation) for row in self.spark_sql("DESCRIBE HISTORY {t}").collect()]
        self.assertEqual([(row["version"], row["operation"]) for row in self.sql("DESCRIBE HISTORY t")], theirs)
        self.assertEqual(self.spark_values("due IS NOT NULL"), ["1.0", "y"])

    def test_a_cleaned_log(self):
        self.sql("CREATE TABLE t TBLPROPERTIES (delta.checkpointInterval = 2) AS SELECT 0 AS v")
        self.feed("v\n1\n", "v\n2\n", "v\n3\n")
        for path in self.folder.glob("t/_delta_log/0*"):
            os.utime(path, (1e9 + int(path.name[:20]),) * 2)
        self.feed("v\n4\n")
        self.assertFalse((self.folder / f"t/_delta_log/{1:020}.json").exists())
        self.spark_agrees()
        self.spark_sql("INSERT INTO {t} (v) VALUES (5)")
        self.feed("v\n6\n")
        self.assertEqual(self.spark_values(), list(range(7)))
