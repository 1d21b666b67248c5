"""INSERT: how values find their columns, which casts are made, and when the schema changes."""

from statements import WIDENS, SqlTest


class Insert(SqlTest):
    def setUp(self):
        super().setUp()
        self.sql("CREATE TABLE t (k INT, label STRING, total BIGINT)")

    def test_by_position_by_list_and_by_name(self):
        counts = self.sql("INSERT INTO t VALUES (1, 'a', 10), (2, NULL, DEFAULT)")
        self.assertEqual(counts, [{"num_affected_rows": 2, "num_inserted_rows": 2}])
        self.sql("INSERT INTO t (TOTAL, k) VALUES (42, 3); INSERT INTO t BY NAME SELECT 'd' AS Label, 4 AS k")
        self.sql("INSERT INTO t SELECT k + 10, label, NULL FROM t WHERE k = 1")
        self.assertEqual(self.table(), [(1, "a", 10), (2, None, None), (3, None, 42), (4, "d", None), (11, "a", None)])

    def test_an_unknown_column_gets_suggestions(self):
        self.fails("INSERT INTO t (k, lable) VALUES (1, 'x')", "[UNRESOLVED_COLUMN.WITH_SUGGESTION]")
        self.assertIn("one of these: label, ", self.said)
        self.fails("INSERT INTO t SELECT nope, 1, 2 FROM t", "[UNRESOLVED_COLUMN.WITH_SUGGESTION]")

    def test_the_count_of_columns_must_agree(self):
        self.fails("INSERT INTO t VALUES (1, 'a')", "NOT_ENOUGH_DATA_COLUMNS")
        self.fails("INSERT INTO t VALUES (1, 'a', 2, 3)", "TOO_MANY_DATA_COLUMNS")
        self.fails("INSERT INTO t (k, K) VALUES (1, 2)", "DELTA_DUPLICATE_COLUMNS_FOUND")
        self.fails("INSERT INTO t VALUES (1, 'a', 2), (1)", "NUM_COLUMNS_MISMATCH", 2)
        self.fails("INSERT INTO nowhere VALUES (1)", "TABLE_OR_VIEW_NOT_FOUND")

    def test_casts_that_change_nothing_are_made(self):
        for number, (kind, value, expected) in enumerate(
            (
                ("TINYINT", "127L", 127),
                ("INT", "3.00", 3),
                ("INT", "' 007 '", 7),
                ("BIGINT", "1e3", 1000),
                ("DECIMAL(5,2)", "1.2500", 1.25),
                ("DOUBLE", "0.1", 0.1),
                ("DOUBLE", "'1.5'", 1.5),
                ("FLOAT", "0.1e0", 0.1),
                ("FLOAT", "16777216", 16777216),
                ("STRING", "1.50", "1.50"),
                ("STRING", "12500000e0", "1.25E7"),
                ("STRING", "TIMESTAMP '2025-03-09 10:00:00.5'", "2025-03-09 10:00:00.5"),
                ("STRING", "DATE '2025-03-09'", "2025-03-09"),
                ("BOOLEAN", "'true'", True),
                ("BINARY", "'hi'", "aGk="),
                ("DATE", "'2025-03-09'", "2025-03-09"),
                ("DATE", "TIMESTAMP '2025-03-09 00:00:00'", "2025-03-09"),
                ("DATE", "NULL", None),
                ("TIMESTAMP", "'2025-03-09 10:00:00+02:00'", "2025-03-09T08:00:00Z"),
                ("TIMESTAMP", "DATE '2025-03-09'", "2025-03-09T00:00:00Z"),
                ("TIMESTAMP_NTZ", "TIMESTAMP '2025-03-09 10:00:00'", "2025-03-09T10:00:00"),
                ("ARRAY<BIGINT>", "array(1, NULL)", [1, None]),
                ("ARRAY<DATE>", "array()", []),
                ("MAP<STRING, DOUBLE>", "map('a', 1)", {"a": 1}),
                ("STRUCT<a: BIGINT, b: DATE>", "named_struct('A', 1)", {"a": 1, "b": None}),
            )
        ):
            with self.subTest(f"{value} into {kind}"):
                self.sql(f"CREATE TABLE c{number} (v {kind}); INSERT INTO c{number} SELECT {value}")
                self.assertEqual(self.cat(f"c{number}")[0].get("v"), expected)

    def test_a_value_that_would_change_is_an_error(self):
        overflow, invalid = "CAST_OVERFLOW_IN_TABLE_INSERT", "CAST_INVALID_INPUT"
        for kind, value, cause in (
            ("INT", "2147483648", overflow),
            ("INT", "1.9", overflow),
            ("INT", "'NaN'::DOUBLE", overflow),
            ("DECIMAL(5,2)", "1.255", overflow),
            ("DECIMAL(5,2)", "1000", overflow),
            ("DOUBLE", "9007199254740993", overflow),
            ("FLOAT", "16777217", overflow),
            ("FLOAT", "1e300", overflow),
            ("ARRAY<TINYINT>", "array(1, 300)", overflow),
            ("INT", "'x'", invalid),
            ("INT", "''", invalid),
            ("DATE", "1", invalid),
            ("DATE", "TIMESTAMP '2025-03-09 10:00:00'", invalid),
            ("STRING", "x'FF'", invalid),
            ("INT", "DATE '2025-03-09'", "CANNOT_SAFELY_CAST"),
            ("STRING", "array(1)", "CANNOT_SAFELY_CAST"),
            ("STRUCT<a: INT>", "named_struct('a', 1, 'b', 2)", "UNRESOLVED_COLUMN"),
        ):
            with self.subTest(f"{value} into {kind}"):
                self.sql(f"CREATE OR REPLACE TABLE c (v {kind})")
                self.fails(f"INSERT INTO c VALUES ({value})", cause)

    def test_each_of_the_values_keeps_its_own_type(self):
        self.sql("INSERT INTO t VALUES (1, 2, 9007199254740993), ('2', 1.5, 1e0), (3, 'x', NULL)")
        self.assertEqual(self.table(), [(1, "2", 9007199254740993), (2, "1.5", 1), (3, "x", None)])
        self.sql("INSERT OVERWRITE t (k) VALUES " + ", ".join(f"({k})" for k in range(2500)))
        self.assertEqual([row["k"] for row in self.cat()], list(range(2500)))

    def test_no_write_rounds_to_the_type_of_its_neighbours(self):
        self.sql("CREATE TABLE g (k INT, x BIGINT, l ARRAY<BIGINT>); INSERT INTO g (k, x) VALUES (1, 9007199254740993)")
        rows = "VALUES (2, 9007199254740993), (3, 1e0)"
        for statement in (
            f"MERGE INTO g USING ({rows}) s(k, x) ON g.k = s.k WHEN NOT MATCHED THEN INSERT (k, x) VALUES (s.k, s.x)",
            f"INSERT INTO g (k, x) SELECT * FROM {rows}",
            f"INSERT INTO g (k, x) WITH s AS ({rows}) SELECT * FROM s",
            f"CREATE TABLE h AS {rows}",
            "INSERT INTO g (l) VALUES (array(9007199254740993, 1e0))",
            "UPDATE g SET l = array(1e0, NULL, x)",
            "UPDATE g SET x = coalesce(x, 1e0)",
            "UPDATE g SET x = CASE WHEN k = 1 THEN x ELSE 1e0 END",
            "INSERT INTO g (x) SELECT x FROM g UNION ALL SELECT 1e0",
        ):
            self.fails(statement, "would become")
        for query in (
            "SELECT map('a', x, 'b', 1e0) FROM g",
            "SELECT map(x, 1, 1e0, 2) FROM g",
            "SELECT array(array(1e0), array(x, 1)) FROM g",
            "SELECT array(named_struct('a', x), named_struct('a', 1e0)) FROM g",
            "SELECT array(0.12345678901234567891, 1e0)",
            "SELECT array('0.12345678901234567891', 1.5)",
            "SELECT array(DATE '2025-03-09', '2025-03-09 10:00:00')",
            "VALUES (-9007199254740993), (NULL), (-1e0)",
            "VALUES (0.12345678901234567890123456789), (12345678901234567890.5)",
            "WITH a (v) AS (SELECT 1e0), b AS (SELECT 2) SELECT v FROM a UNION SELECT x FROM g ORDER BY 1",
            "SELECT x FROM g EXCEPT SELECT 1e0",
            "SELECT array(x) FROM g UNION DISTINCT SELECT array(1e0)",
        ):
            self.fails(f"CREATE TABLE h AS {query}", "would become")
        self.sql("CREATE TABLE h AS SELECT array(0.1, 1e0, 16777217, '007') AS l")
        self.assertEqual(self.table("h"), [([0.1, 1, 16777217, 7],)])
        self.sql("UPDATE g SET l = array(x, CAST(1e0 AS BIGINT))")
        self.assertEqual(self.select("SELECT l FROM g"), [([9007199254740993, 1],)])

    def test_the_forms_of_a_union(self):
        pair = "VALUES (1, 'a'), (2, 'b') AS t(k, `union`)"
        for query, expected in {
            "SELECT 1 AS a UNION SELECT 1e0 UNION SELECT 2.5 ORDER BY a DESC": [2.5, 1],
            "SELECT 1 UNION SELECT 1 UNION ALL SELECT 1 UNION ALL SELECT 2e0 ORDER BY 1 LIMIT 2": [1, 1],
            "SELECT 1 UNION ALL SELECT 1 UNION SELECT 1e0": [1],
            "SELECT NULL UNION ALL SELECT DATE '2025-03-09' ORDER BY 1": [None, "2025-03-09"],
            f"SELECT t.union FROM {pair} UNION ALL VALUES ('c') ORDER BY 1 OFFSET 1": ["b", "c"],
            f"(SELECT k FROM {pair} ORDER BY k DESC LIMIT 1) UNION ALL (SELECT 1e0) ORDER BY k": [1, 2],
            f"SELECT (SELECT sum(v) FROM (SELECT k AS v UNION ALL SELECT 1e0)) FROM {pair} ORDER BY k": [2, 3],
            "WITH a AS (SELECT 1) (SELECT * FROM a) UNION ALL SELECT * FROM a": [1, 1],
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r": [1, 2, 3],
            "SELECT 1 UNION SELECT 2 EXCEPT SELECT 1": [2],
            "SELECT 1 AS a UNION BY NAME SELECT 1 AS a": [1],
            "(" * 40 + "SELECT 1" + " UNION SELECT 1)" * 40: [1],
        }.items():
            self.assertEqual(self.select(query), [(value,) for value in expected], query)
        self.assertEqual(self.sql("SELECT 1 AS a, 2 AS a UNION SELECT 1, 2"), self.sql("SELECT 1 AS a, 2 AS a"))

    def test_a_late_error_leaves_nothing(self):
        self.fails("INSERT INTO t (k) SELECT id * 1000 FROM range(3000000)", "CAST_OVERFLOW_IN_TABLE_INSERT")
        late = "CASE WHEN id < 900000 THEN '1' ELSE 'x' END::INT"
        self.fails(f"INSERT INTO t (k) SELECT {late} FROM range(1000000)", "CAST_INVALID_INPUT")

    def test_schema_evolution_adds_columns(self):
        self.sql("INSERT WITH SCHEMA EVOLUTION INTO t (k, extra, later) VALUES (1, 1, NULL), (2, 2.5, NULL)")
        self.assertIn("extra: new DECIMAL(11,1)", self.said)
        self.sql(
            "SET spark.databricks.delta.schema.autoMerge.enabled = true;"
            "INSERT INTO t SELECT 3, 'c', 1, 1, DATE '2025-03-09', true AS flag"
        )
        self.assertEqual(
            self.columns(), "k INT, label STRING, total BIGINT, extra DECIMAL(11,1), later DATE, flag BOOLEAN"
        )
        self.fails("INSERT WITH SCHEMA EVOLUTION INTO t (k) VALUES (3000000000)", "CAST_OVERFLOW_IN_TABLE_INSERT")

    def test_widening_needs_evolution_and_the_property(self):
        self.sql(f"INSERT INTO t (k) VALUES (1); ALTER TABLE t SET {WIDENS}")
        self.fails("INSERT INTO t (k) VALUES (3000000000)", "CAST_OVERFLOW_IN_TABLE_INSERT")
        self.sql("INSERT INTO t (k) VALUES (3000000000)", "-o mergeSchema=true")
        self.assertIn("k: INT -> BIGINT", self.said)
        self.assertEqual(([row["k"] for row in self.cat()], self.actions("remove")), ([1, 3000000000], []))

    def test_a_column_without_a_type_keeps_what_is_inserted(self):
        self.land("a.csv", "v,w\n1,\n")
        self.widen("load in u --auto")
        self.sql("INSERT INTO u (v, w) VALUES (2, 5)")
        self.assertEqual(self.cat("u"), [{"v": 1}, {"v": 2, "w": "5"}])

    def test_overwrite_replaces_the_schema_only_on_request(self):
        self.sql("INSERT INTO t VALUES (1, 'a', 1); INSERT OVERWRITE t SELECT k + 1, label, total FROM t")
        self.assertEqual(self.table(), [(2, "a", 1)])
        self.fails("INSERT OVERWRITE t SELECT 'x' AS other", "NOT_ENOUGH_DATA_COLUMNS")
        self.sql("SET overwriteSchema = true; INSERT OVERWRITE t SELECT 'x' AS k")
        self.assertEqual((self.columns(), self.table()), ("k STRING", [("x",)]))
