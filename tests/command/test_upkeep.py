"""History, earlier versions, RESTORE, OPTIMIZE, forgotten files, and the size of the log."""

import os

from statements import SqlTest


class Upkeep(SqlTest):
    def test_history_has_rows_files_and_schema_changes(self):
        self.feed("v\n1\n2\n", "v,w\n3000000000,x\n")
        self.sql("DELETE FROM t WHERE v = 1")
        counts = "version", "numAddedRows", "numRemovedRows", "numAddedFiles", "numRemovedFiles"
        history = self.sql("DESCRIBE HISTORY t")
        self.assertEqual(
            [[row[name] for name in counts] for row in history], [[2, 1, 2, 1, 1], [1, 1, 0, 1, 0], [0, 2, 0, 1, 0]]
        )
        self.assertEqual([row["schemaChanges"] for row in history[:2]], [[], ["v: INT -> BIGINT", "w: new STRING"]])
        self.assertEqual(self.sql("DESCRIBE HISTORY t LIMIT 2"), history[:2])
        self.fails("SELECT * FROM (DESCRIBE HISTORY t)", "a statement of its own", 2)

    def test_an_earlier_version_has_its_own_rows_and_schema(self):
        self.feed("v\n1\n", "v,w\n2.5,x\n")
        self.assertEqual(self.select("SELECT * FROM t VERSION AS OF 0"), [(1, None)])
        self.assertEqual(self.select("SELECT v FROM t EXCEPT SELECT old.v FROM t VERSION AS OF 0 AS old"), [(2.5,)])
        self.fails("SELECT * FROM t VERSION AS OF 2", "DELTA_VERSION_NOT_FOUND")
        self.fails("SELECT * FROM t TIMESTAMP AS OF '2026-01-01'", "VERSION AS OF", 2)

    def test_what_is_restored_away_stays_away_and_can_come_back(self):
        self.feed("v\n1\n", "v,typo\n0.125,x\n")
        self.assertEqual(self.select("RESTORE TABLE t TO VERSION AS OF 0"), [(1, 1, 0)])
        self.assertIn("--forget", self.said)
        self.assertNotIn("typeWidening", str(self.actions("protocol")[-1]))
        self.feed("v\n3\n")
        self.assertEqual((self.columns(), self.values()), ("v INT, _rescued_data STRING", [1, 3]))
        self.sql("RESTORE t VERSION AS OF 1")
        self.assertEqual(self.cat(), [{"v": 1}, {"v": 0.125, "typo": "x"}])

    def test_a_version_whose_files_are_gone_is_not_restored(self):
        self.sql("CREATE TABLE t AS SELECT 1 AS v; UPDATE t SET v = 2")
        self.sql("SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM t RETAIN 0 HOURS")
        self.fails("RESTORE t VERSION AS OF 0", "VACUUM may have deleted")

    def test_restored_rows_of_copy_into_are_not_copied_again(self):
        self.land("a.csv", "1\n")
        copy = "COPY INTO t BY POSITION FROM 'in' FILEFORMAT = CSV"
        self.sql(f"CREATE TABLE t (v INT); {copy}; TRUNCATE TABLE t; RESTORE t VERSION AS OF 1; {copy}")
        self.assertEqual(self.values(), [1])

    def test_optimize_joins_the_files_of_each_partition_and_changes_no_row(self):
        self.feed("p,v\na,1\nb,2\n", "p,v,w\na,2.5,x\n", "p,v\na,oops\n", flags="--auto -o partitionBy=p")
        before = self.table()
        self.assertEqual(self.select("OPTIMIZE t; OPTIMIZE t"), [(3, 1), (0, 0)])
        self.assertEqual(self.table(), before)
        self.assertEqual(len(self.actions("commitInfo")), 4)
        self.assertFalse(any(action["dataChange"] for action in self.actions("remove") + self.actions("add")[-1:]))

    def test_a_forgotten_file_is_loaded_again(self):
        for name in "a/1.csv", "b/1.csv", "b/2.csv":
            self.land(name, "v\n1\n")
        self.load()
        for pattern, count in ("1.csv", 2), ("b/*", 2), (f"{self.folder}/in/a/1.csv", 1), ("*.csv", 3):
            self.widen(f"state t --forget '{pattern}'")
            self.load()
            self.assertIn(f": {count} file", self.said)
        self.refuses("state t --forget 3.csv", 1, "No file that the loader knows")
        self.refuses("state t --forget ''", 1, "No file that the loader knows")
        loader = self.start("load in t --auto --watch")
        self.land("later.csv", "v\n2\n")
        self.wait_for_batches(6)
        self.refuses("state t --forget 1.csv", 1, "CHECKPOINT_IN_USE")
        self.stop(loader)


class Log(SqlTest):
    def load_numbers(self, numbers):
        for number in numbers:
            self.land(f"{number}.csv", f"v\n{number}\n")
        self.load("--auto -o maxFilesPerTrigger=1")

    def commits(self):
        return sorted(int(path.stem) for path in self.folder.glob("t/_delta_log/*.json"))

    def age(self, days):
        for path in self.folder.glob("t/_delta_log/0*"):
            then = path.stat().st_mtime - days * 86400
            os.utime(path, (then, then))

    def test_it_keeps_what_the_versions_of_the_retention_time_need(self):
        self.load_numbers(range(15))
        self.age(29)
        self.load_numbers(range(15, 25))
        self.assertEqual(self.commits(), list(range(25)))
        self.age(2)
        self.load_numbers(range(25, 31))
        self.assertEqual(self.commits(), list(range(10, 31)))
        self.assertEqual(self.select("SELECT count(*) FROM t VERSION AS OF 14"), [(15,)])
        self.assertEqual([row["version"] for row in self.sql("DESCRIBE HISTORY t")], self.commits()[::-1])
        self.fails("RESTORE t VERSION AS OF 9", "DELTA_VERSION_NOT_FOUND")
        self.widen("schema t --history")
        self.load()
        self.assertEqual(sorted(self.values()), list(range(31)))

    def test_the_properties_set_the_time_or_keep_all(self):
        self.load_numbers([0])
        self.sql(
            "ALTER TABLE t SET TBLPROPERTIES (delta.logRetentionDuration = '1 day', "
            "delta.enableExpiredLogCleanup = false)"
        )
        self.load_numbers(range(2, 12))
        self.age(3)
        self.load_numbers(range(12, 21))
        self.assertEqual(self.commits()[0], 0)
        self.sql("ALTER TABLE t UNSET TBLPROPERTIES (delta.enableExpiredLogCleanup)")
        self.load_numbers(range(22, 31))
        self.assertEqual(self.commits()[0], 10)

    def test_a_loader_that_slept_while_the_log_was_cleaned_commits_behind_it(self):
        self.load_numbers([0])
        self.sql("ALTER TABLE t SET TBLPROPERTIES (delta.checkpointInterval = 1, delta.logRetentionDuration = '1 day')")
        loader = self.start("load in t --auto --interval 20ms")
        self.land("1.csv", "v\n1\n")
        self.assertTrue(any("batch 1" in line for line in loader.stderr))
        self.sql("INSERT INTO t (v) VALUES (2); INSERT INTO t (v) VALUES (3); INSERT INTO t (v) VALUES (4)")
        self.age(3)
        self.sql("INSERT INTO t (v) VALUES (5)")
        self.assertEqual(self.commits(), [5, 6])
        self.land("6.csv", "v\n6\n")
        self.assertTrue(any("batch 2" in line for line in loader.stderr))
        self.stop(loader)
        self.assertEqual((self.commits(), sorted(self.values())), ([5, 6, 7], list(range(7))))

    def test_a_pointer_to_the_last_checkpoint_is_only_a_hint(self):
        self.load_numbers(range(23))
        self.unreadable.add("t")
        for text in '{"version":10,"size":14}', '{"version":99,"size":1}', '{"version":-5}', "{", "":
            self.write("t/_delta_log/_last_checkpoint", text)
            self.assertEqual(sorted(self.values()), list(range(23)))
