"""CREATE, ALTER, constraints, and the statements that empty or tidy a table."""

from statements import WIDENS, SqlTest

MAPS = "TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
AT_ONCE = "SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM t RETAIN 0 HOURS"


class Define(SqlTest):
    def setUp(self):
        super().setUp()
        self.sql(
            "CREATE TABLE t (k INT COMMENT 'the key', o STRUCT<a: INT, l: ARRAY<INT>>) USING DELTA;"
            "INSERT INTO t VALUES (1, named_struct('a', 2, 'l', array(3)))"
        )

    def test_create_and_replace(self):
        self.fails("CREATE TABLE t (v INT)", "TABLE_OR_VIEW_ALREADY_EXISTS")
        self.fails("CREATE TABLE u (v INT) PARTITIONED BY (w)", "DELTA_INVALID_PARTITION_COLUMN")
        self.fails("CREATE TABLE u (v INT, V INT)", "DELTA_DUPLICATE_COLUMNS_FOUND", 2)
        self.sql("CREATE TABLE IF NOT EXISTS t (v INT); CREATE OR REPLACE TABLE t AS SELECT o.a AS v FROM t")
        self.assertEqual(self.cat(), [{"v": 2}])
        self.sql(f"CREATE OR REPLACE TABLE Cat.default.X(c1 INT) {WIDENS}")
        self.assertEqual(
            self.select("SHOW TBLPROPERTIES delta.`cat/default/x`"), [("delta.enableTypeWidening", "true")]
        )

    def test_add_columns_anywhere(self):
        self.sql(
            "ALTER TABLE t ADD COLUMNS (z DATE COMMENT 'new' FIRST, o.b STRING AFTER a); ALTER TABLE t ADD COLUMN y INT"
        )
        self.sql("ALTER TABLE t ALTER COLUMN y AFTER z, k COMMENT 'other'")
        self.assertEqual(
            self.select("DESCRIBE TABLE t"),
            [
                ("z", "DATE", "new"),
                ("y", "INT", None),
                ("k", "INT", "other"),
                ("o", "STRUCT<a: INT, b: STRING, l: ARRAY<INT>>", None),
            ],
        )
        self.assertEqual(self.cat(), [{"k": 1, "o": {"a": 2, "b": None, "l": [3]}}])
        self.fails("ALTER TABLE t ADD COLUMNS (fine INT, K INT)", "FIELD_ALREADY_EXISTS")
        self.fails("ALTER TABLE t ADD COLUMN k.x INT", "PARENT_NOT_STRUCT")
        self.fails("ALTER TABLE t ADD COLUMN x INT NOT NULL", "cannot be NOT NULL")

    def test_types_change_by_the_widening_table(self):
        self.fails("ALTER TABLE t ALTER COLUMN k TYPE BIGINT", "delta.enableTypeWidening")
        self.sql(f"ALTER TABLE t SET {WIDENS}")
        for narrow in "SMALLINT", "STRING", "DECIMAL(9,0)", "FLOAT":
            self.fails(f"ALTER TABLE t ALTER COLUMN k TYPE {narrow}", "DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP")
        self.sql("ALTER TABLE t ALTER COLUMN k TYPE DECIMAL(12,2), o.l.element TYPE BIGINT")
        self.assertEqual(self.columns(), "k DECIMAL(12,2), o STRUCT<a: INT, l: ARRAY<BIGINT>>")
        self.assertEqual(self.actions("remove"), [])
        self.agree_on(str(self.folder / "t"))
        self.sql("ALTER TABLE t DROP FEATURE 'typeWidening'")
        self.assertEqual(self.cat(), [{"k": 1, "o": {"a": 2, "l": [3]}}])
        self.assertNotIn("readerFeatures", self.actions("protocol")[-1])

    def test_rename_and_drop_need_column_mapping(self):
        self.fails("ALTER TABLE t RENAME COLUMN k TO key", "DELTA_UNSUPPORTED_RENAME_COLUMN")
        self.fails("ALTER TABLE t DROP COLUMN k", "DELTA_UNSUPPORTED_DROP_COLUMN")
        self.sql(f"ALTER TABLE t SET {MAPS}; ALTER TABLE t RENAME COLUMN o.a TO `b c`; ALTER TABLE t DROP COLUMN k")
        self.sql("ALTER TABLE t ADD COLUMN k STRING; INSERT INTO t (k) VALUES ('new')")
        rows = [{"o": {"b c": 2, "l": [3]}}, {"k": "new"}]
        self.assertEqual(self.cat(), rows)
        self.agree_on(str(self.folder / "t"))
        self.sql("REORG TABLE t APPLY (PURGE)")
        self.assertEqual((self.cat(), len(self.actions("remove"))), (rows[::-1], 1))
        self.fails("ALTER TABLE t UNSET TBLPROPERTIES ('delta.columnMapping.mode')", "from none to name", 2)
        self.fails("ALTER TABLE t DROP COLUMNS (o, k)", "CANNOT_DROP_ALL_COLUMNS")

    def test_a_mapped_partition_column_is_renamed(self):
        self.sql(f"CREATE TABLE p (k INT, v INT) PARTITIONED BY (k) {MAPS}; INSERT INTO p VALUES (1, 2)")
        self.sql("ALTER TABLE p RENAME COLUMN k TO j; INSERT INTO p VALUES (3, 4)")
        self.assertEqual(self.cat("p"), [{"j": 1, "v": 2}, {"j": 3, "v": 4}])
        self.fails("ALTER TABLE p DROP COLUMN j", "DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN")

    def test_every_writer_keeps_the_constraints(self):
        self.sql("CREATE TABLE c (v INT NOT NULL, w INT); ALTER TABLE c ADD CONSTRAINT small CHECK (`w` < 10)")
        self.sql("INSERT INTO c VALUES (1, 1)")
        for number, (v, w, cause) in enumerate(
            (
                ("NULL", 1, "NOT_NULL_CONSTRAINT"),
                (2, 10, 'small (`w` < 10) fails for {"v":2,"w":10'),
                (2, "NULL", "VIOLATE"),
            )
        ):
            self.write(f"{number}.csv", f"v,w\n{v},{w}\n".replace("NULL", ""))
            self.fails(f"INSERT INTO c VALUES ({v}, {w})", cause)
            self.fails(f"UPDATE c SET v = {v}, w = {w}", cause)
            for clause in "", "VALIDATE":
                self.fails(
                    f"COPY INTO c BY POSITION FROM '{number}.csv' FILEFORMAT = CSV {clause} "
                    f"FORMAT_OPTIONS (skipRows = 1)",
                    cause,
                )
            self.refuses(
                f"load {number}.csv c --auto -o checkpointLocation=k{number} -o schemaLocation=k{number}", 1, cause
            )
        self.sql(
            "ALTER TABLE c DROP CONSTRAINT small; ALTER TABLE c ALTER v DROP NOT NULL; INSERT INTO c VALUES (NULL, 10)"
        )
        self.assertEqual(self.table("c"), [(None, 10), (1, 1)])

    def test_a_new_constraint_is_held_against_the_rows(self):
        self.fails("ALTER TABLE t ADD CONSTRAINT c CHECK (o.a > 2)", "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES")
        self.fails("ALTER TABLE t ADD CONSTRAINT c CHECK (nope > 2)", "UNRESOLVED_COLUMN")
        self.sql(
            f"ALTER TABLE t ADD CONSTRAINT c CHECK (k > 0); ALTER TABLE t SET {MAPS}; INSERT INTO t (k) VALUES (2)"
        )
        self.fails("ALTER TABLE t ALTER COLUMN o SET NOT NULL", "DELTA_NOT_NULL_CONSTRAINT_VIOLATED")
        self.fails("ALTER TABLE t RENAME COLUMN k TO j", "DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE")

    def test_properties_are_kept_or_refused(self):
        self.fails("ALTER TABLE t SET TBLPROPERTIES (delta.enableDeletionVectors = true)", "enableDeletionVectors", 2)
        self.fails("ALTER TABLE t SET TBLPROPERTIES (delta.appendOnly = 'maybe')", "INVALID_OPTION_VALUE", 2)
        self.sql("ALTER TABLE t SET TBLPROPERTIES (owner = 'ops', delta.appendonly = true)")
        self.assertEqual(self.select("SHOW TBLPROPERTIES t"), [("delta.appendOnly", "true"), ("owner", "ops")])
        for script in "TRUNCATE TABLE t", "DELETE FROM t":
            self.fails(script, "DELTA_CANNOT_MODIFY_APPEND_ONLY")

    def test_vacuum_takes_only_what_no_version_needs(self):
        self.sql("INSERT OVERWRITE t (k) VALUES (2); CREATE TABLE t.inner AS SELECT 1 AS v")
        stale = [self.write(f"t/{name}", "") for name in ("part-orphan.parquet", "_delta_log/.draft-1")]
        kept = [self.write(name, "") for name in ("t/_widen/.draft-2", "t/notes.txt", "away/part-1.parquet")]
        (self.folder / "t/k=link").symlink_to(self.folder / "away")
        self.assertEqual(self.sql("VACUUM t"), [])
        self.fails("VACUUM t RETAIN 0 HOURS", "RETENTION_PERIOD_TOO_SHORT")
        listed = self.sql(f"{AT_ONCE} DRY RUN")
        self.assertEqual((len(listed), self.sql(AT_ONCE)), (3, listed))
        self.assertEqual([path.exists() for path in stale + kept], [False] * 2 + [True] * 3)
        self.assertEqual((self.cat(), self.values("t/inner")), ([{"k": 2}], [1]))

    def test_drop_leaves_what_is_not_the_tables(self):
        self.land("a.csv", "v\n1\n")
        self.widen("load in u --auto")
        notes = self.write("t/notes.txt", "")
        self.sql("DROP TABLE t; DROP TABLE u; DROP TABLE IF EXISTS u")
        self.assertEqual((list(notes.parent.iterdir()), (self.folder / "u").exists()), ([notes], False))
        self.fails("DROP TABLE delta.`in`", "TABLE_OR_VIEW_NOT_FOUND")
