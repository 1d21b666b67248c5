"""MERGE, UPDATE and DELETE."""

from statements import WIDENS, SqlTest

MERGE = "MERGE INTO t USING s ON t.k = s.k"
EVOLVING = MERGE.replace("INTO", "WITH SCHEMA EVOLUTION INTO")


class Merge(SqlTest):
    def setUp(self):
        super().setUp()
        self.sql(
            "CREATE TABLE t (k INT, v INT); INSERT INTO t VALUES (1, 10), (2, 20); INSERT INTO t VALUES (3, 30);"
            "CREATE TABLE s (k BIGINT, v BIGINT, note STRING); INSERT INTO s VALUES (2, 21, 'b'), (4, 41, 'd')"
        )

    def test_star_ignores_extra_columns_and_rewrites_only_touched_files(self):
        counts = self.select(f"{MERGE} WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
        self.assertEqual((counts, self.table()), ([(2, 1, 0, 1)], [(1, 10), (2, 21), (3, 30), (4, 41)]))
        self.assertEqual([file["path"] for file in self.actions("remove")], [self.actions("add")[0]["path"]])

    def test_inserting_alone_rewrites_nothing(self):
        self.sql("MERGE INTO t AS a USING s AS b ON a.k = b.k WHEN NOT MATCHED THEN INSERT (k) VALUES (k)")
        self.assertEqual((self.table()[-1], self.actions("remove")), ((4, None), []))

    def test_star_needs_every_column(self):
        script = "MERGE INTO t USING (SELECT k FROM s) s ON t.k = s.k WHEN NOT MATCHED THEN INSERT *"
        self.fails(script, "DELTA_MERGE_UNRESOLVED_EXPRESSION")
        self.sql(script.replace("INTO", "WITH SCHEMA EVOLUTION INTO"))
        self.assertEqual(self.table()[-1], (4, None))

    def test_assignments_must_name_columns_of_the_table(self):
        for clause in (
            "MATCHED THEN UPDATE SET t.note = s.note",
            "NOT MATCHED THEN INSERT (k, note) VALUES (s.k, s.note)",
            "MATCHED THEN UPDATE SET v = s.nope",
        ):
            self.fails(f"{MERGE} WHEN {clause}", "[DELTA_MERGE_UNRESOLVED_EXPRESSION]")
        self.fails(f"{EVOLVING} WHEN MATCHED THEN UPDATE SET nowhere = 1", "[DELTA_MERGE_UNRESOLVED_EXPRESSION]")
        self.sql(f"{EVOLVING} WHEN MATCHED THEN UPDATE SET note = upper(s.note)")
        self.assertEqual(self.table(), [(1, 10, None), (2, 20, "B"), (3, 30, None)])

    def test_the_first_clause_that_holds_acts(self):
        counts = self.select(
            "MERGE INTO t USING (VALUES (1, NULL), (2, 5), (7, 0), (8, 1)) s(k, n) ON t.k = s.k "
            "WHEN MATCHED AND CASE WHEN n > 0 THEN true END THEN DELETE WHEN MATCHED THEN UPDATE SET v = -v "
            "WHEN NOT MATCHED AND n = 1 THEN INSERT (k, v) VALUES (s.k, n) "
            "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = 0"
        )
        self.assertEqual((counts, self.table()), ([(4, 2, 1, 1)], [(1, -10), (3, 0), (8, 1)]))

    def test_two_source_rows_cannot_change_one_row(self):
        self.sql("INSERT INTO s VALUES (2, 22, 'again')")
        self.fails(f"{MERGE} WHEN MATCHED THEN UPDATE SET *", "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE")
        self.assertEqual(self.select(f"{MERGE} WHEN MATCHED THEN DELETE"), [(1, 0, 1, 0)])

    def test_evolution_adds_and_widens(self):
        self.sql("INSERT INTO s VALUES (1, 3000000000, 'a')")
        both = "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
        self.fails(f"{EVOLVING} {both}", "DELTA_CAST_OVERFLOW_IN_TABLE_WRITE")
        self.sql("CREATE TABLE u AS SELECT * FROM t WHERE k < 3; INSERT INTO u VALUES (3, 30)")
        self.sql(f"ALTER TABLE t SET {WIDENS}; {EVOLVING} {both}")
        self.sql(f"{EVOLVING.replace('INTO t', 'INTO u t')} {both}", "-o widenBy=rewrite")
        for name in "tu":
            self.assertEqual(self.columns(name), "k BIGINT, v BIGINT, note STRING")
            self.assertEqual(self.table(name), [(1, 3000000000, "a"), (2, 21, "b"), (3, 30, None), (4, 41, "d")])
        self.assertEqual(len(self.actions("protocol", "u")), 1)

    def test_nested_fields_and_partitions(self):
        self.sql(
            "CREATE TABLE n (k INT, p STRING, o STRUCT<a: INT, b: INT>) PARTITIONED BY (p);"
            "INSERT INTO n VALUES (1, 'x', named_struct('a', 1, 'b', 2)), (2, 'x', NULL), (3, 'x', NULL);"
            "UPDATE n SET o.b = 7, p = 'y' WHERE k < 3"
        )
        self.assertEqual(self.table("n"), [(1, "y", {"a": 1, "b": 7}), (2, "y", {"a": None, "b": 7}), (3, "x", None)])

    def test_rows_far_into_a_large_file(self):
        self.sql("INSERT OVERWRITE t SELECT id, 0 FROM range(200000); DELETE FROM t WHERE k % 70000 = 69999")
        self.sql("MERGE INTO t USING (SELECT id * 3 AS k FROM range(100000)) s ON t.k = s.k WHEN MATCHED THEN DELETE")
        kept = [k for k in range(200000) if k % 3 and k % 70000 != 69999]
        self.assertEqual(self.arrow("cat t")["k"].to_pylist(), kept)

    def test_concurrent_updates_all_count(self):
        runs = [self.start(self.line("UPDATE t SET v = v + 1 WHERE k = 1;" * 5)) for _ in range(3)]
        self.assertEqual([run.wait() for run in runs], [0] * 3)
        self.assertEqual(self.table()[0], (1, 25))
