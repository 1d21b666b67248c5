"""Queries, the functions that read files and state, streaming tables, and what is refused."""

import json

from statements import SqlTest


def quoted(text, mark="'"):
    return mark + (text if mark == "`" else text.replace("\\", "\\\\")).replace(mark, 2 * mark) + mark


class Query(SqlTest):
    def test_read_files_infers_and_takes_hints(self):
        self.land("a.json", '{"n":1,"price":2.5}\n{"n":"x","price":3}\n')
        rows = self.sql("SELECT * FROM read_files('in/', format => 'json', schemaHints => 'n INT, price DECIMAL(9,2)')")
        self.assertIn("fit no column", self.said)
        self.assertEqual([(row["n"], row["price"]) for row in rows], [(1, 2.5), (None, 3)])
        self.assertEqual(json.loads(rows[1]["_rescued_data"])["n"], "x")
        twice = "WITH f AS (SELECT * FROM read_files('in', schema => 'price DOUBLE'))"
        twice += "SELECT sum(a.price), count(*) FROM f a, f b"
        self.assertEqual(self.select(twice), [(11, 4)])

    def test_a_streaming_table_is_a_run_of_the_loader(self):
        refresh = "CREATE OR REFRESH STREAMING TABLE t AS SELECT * FROM STREAM read_files('in', format => 'csv')"
        for name, value in ("a", 1), ("b", 2.5):
            self.land(f"{name}.csv", f"v\n{value}\n")
            self.sql(f"{refresh}; {refresh}")
        self.assertEqual(self.values(), [1, 2.5])
        for place in "TABLE(t)", "'t/_widen/checkpoint'":
            query = f"SELECT size, ingestion_state FROM cloud_files_state({place}) WHERE commit_time IS NOT NULL"
            self.assertEqual(self.select(query), [(4, "INGESTED"), (6, "INGESTED")])

    def test_tables_are_found_wherever_a_query_names_them(self):
        self.sql("CREATE TABLE a.t AS SELECT 1 AS k, DATE '2025-03-09' AS d; CREATE TABLE u AS VALUES (1), (2)")
        for query, expected in (
            ("SELECT t.k FROM a.t JOIN u x ON k = x.col1, u WHERE u.col1 = 2", 1),
            ("SELECT count(*) FROM (a.t RIGHT JOIN delta.`u` u ON k = col1)", 2),
            ("SELECT extract(year FROM d) FROM a.t WHERE k IS DISTINCT FROM 2", 2025),
            ("SELECT (SELECT max(col1) FROM u), 1 FROM VALUES (1), (2) LIMIT 1", 2),
            ("WITH u AS (SELECT 7), w(n) AS (SELECT * FROM u) SELECT n FROM w", 7),
            ("SELECT * EXCEPT (k) FROM a.t -- d is left", "2025-03-09"),
            ("SELECT k::INT < 5 AND k <=> 1 FROM a.t", True),
            ("SELECT at + by + v.at FROM VALUES (1, 2) v(at, by) GROUP BY at, by ORDER BY by", 4),
            ("SELECT DISTINCT by + lambda AS unpack FROM (SELECT 1 by, 2 lambda)", 3),
            ("SELECT TIMESTAMP '2025-03-09 10:00:00' AT TIME ZONE 'Asia/Tokyo'", "2025-03-09T19:00:00"),
            ("SELECT current_timestamp() > TIMESTAMP '2025-03-09 10:00:00'", True),
        ):
            self.assertEqual(self.select(query)[0][0], expected, query)

    def test_a_query_reads_only_the_columns_that_it_uses(self):
        self.unreadable.add("t")
        self.sql(
            "CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES (delta.columnMapping.mode = 'name') AS "
            "SELECT 'spoiled' AS s, named_struct('a', k, 'b', 2) AS o, k, 'x' AS p FROM VALUES (1), (3) AS v(k)"
        )
        (file,) = self.folder.rglob("*.parquet")
        file.write_bytes(b"PAR1" + bytes(8) + file.read_bytes()[12:])
        self.fails("SELECT s FROM t", "CORRUPT_FILE")
        self.assertEqual(self.select("SELECT count(*) FROM t"), [(2,)])
        self.assertEqual(self.select("SELECT p FROM t"), [("x",), ("x",)])
        self.assertEqual(self.select("SELECT k, o.b, p FROM t WHERE o.a > 1"), [(3, 2, "x")])
        self.sql("MERGE INTO t USING VALUES (4) s(k) ON t.k = s.k WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)")
        self.assertEqual(self.select("SELECT sum(k) FROM t"), [(8,)])

    def test_a_cast_of_a_column_keeps_its_name(self):
        query = 'SELECT a::double, CAST(t.`b AS "c` AS STRING), a::INT + 1 AS d FROM VALUES (1, 2) t(a, `b AS "c`)'
        self.assertEqual(self.sql(query), [{"a": 1, 'b AS "c': "2", "d": 2}])

    def test_every_type_passes_through_the_engine_unchanged(self):
        item = {"s": "a long text that is not inlined", "n": None, "l": [1, None]}
        rows = [
            {
                "k": k,
                "d2": -1.25,
                "d9": 1234567.25,
                "d18": -1.5,
                "d38": 10**30,
                "b": k % 2 == 0,
                "f": 0.5,
                "m": {"x": k},
            }
            | {
                "at": "2025-03-09T10:00:00.000001Z",
                "l": [item, None] * (3000 if k == 1 else k % 3),
                "o": item if k % 2 else None,
            }
            for k in range(5000)
        ]
        self.land("a.json", "\n".join(map(json.dumps, rows)))
        hints = (
            "d2 DECIMAL(4,2), d9 DECIMAL(9,2), d18 DECIMAL(18,1), d38 DECIMAL(38,0), f FLOAT, m MAP<STRING, SMALLINT>"
        )
        self.load(f"--auto -o 'schemaHints={hints}'")
        self.assertEqual(self.arrow(self.line("SELECT 1; SELECT * FROM t")), self.arrow("cat t"))

    def test_odd_names_and_paths_stay_text(self):
        for odd in "a\"b'c`d", "x); DROP TABLE t; --", "\\", "../up", "_delta_log", "größe $$ /*":
            name = quoted(odd, "`")
            self.write(f"in/x{odd}.csv".replace("/*", ""), "v\n1\n")
            self.sql(f"CREATE TABLE db.{name} ({name} STRING, v INT); INSERT INTO db.{name} VALUES ({quoted(odd)}, 1)")
            self.sql(f"ALTER TABLE db.{name} ADD CONSTRAINT {name} CHECK ({name} = {quoted(odd)})")
            path = quoted(f"in/x{odd}.csv".replace("/*", ""))
            self.sql(
                f"MERGE INTO db.{name} USING read_files({path}) s ON {name}.v = s.v WHEN MATCHED THEN UPDATE SET v = 2"
            )
            self.assertEqual(self.sql(f"SELECT * FROM db.{name}"), [{odd: odd, "v": 2}])
            self.sql(f"DROP TABLE db.{name}")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"in", "db"})

    def test_the_engine_reaches_no_file(self):
        self.land("a.csv", "v\n1\n")
        self.fails("SELECT * FROM read_csv('in/a.csv')", "disabled")
        self.fails("WITH a AS (SELECT 1) DELETE FROM a", "PARSE_SYNTAX_ERROR", 2)

    def test_what_is_not_supported_is_named(self):
        copy = "COPY INTO t FROM 's3://b/p' WITH ({}) FILEFORMAT = CSV"
        for script, cause in (
            ("MSCK REPAIR TABLE t", "SYNC METADATA"),
            (copy.format("CREDENTIAL some_name"), "There is no credential"),
            (copy.format("ENCRYPTION (TYPE = 'AWS_SSE_C')"), "MASTER_KEY"),
            (copy.format("ENCRYPTION (TYPE = 'hush', MASTER_KEY = 'hush')"), "AWS_SSE_C"),
            (copy.format("ENCRYPTION (TYPE = 'AWS_SSE_C', MASTER_KEY = hush/hush)"), "PARSE_SYNTAX_ERROR"),
            (copy.format("CREDENTIAL (AZURE_TOKEN = 'hush')"), "AZURE_SAS_TOKEN"),
            (copy.format("CREDENTIAL (AWS_SECRET_KEY = hush/hush hush)"), "PARSE_SYNTAX_ERROR"),
            ("SET s3.secretKey = hush+hush", "PARSE_SYNTAX_ERROR"),
            ("SELECT * FROM read_files('hdfs://c/p')", "hdfs://"),
            ("SELECT * FROM range(9) TABLESAMPLE (1 ROWS)", "TABLESAMPLE"),
            (f"SELECT 0.{'1' * 40}", "38 digits"),
            ("CREATE TABLE t (k INT);\n  SELEC 1", "line 2:3"),
        ):
            self.fails(script, cause, 2)
            self.assertNotIn("hush", self.said)
        self.fails("SELECT INTERVAL 1 DAY", "UNSUPPORTED_DATA_TYPE")
        self.fails("SELECT 'infinity'::TIMESTAMPTZ", "infinite")
        self.refuses("sql 'SELECT * FROM t'", 2, "--warehouse")

    def test_a_script_as_people_save_it(self):
        self.write("s.sql", "\ufeff-- größe\r\nselect 'a;b' AS v;\r\n/* x; */\r\nSELECT \"it\\'s\\u00e4\" v;;\r\n")
        self.assertEqual(self.lines("sql -f s.sql"), [{"v": "a;b"}, {"v": "it'sä"}])
        self.write("s.sql", "SELECT 1".encode("utf-16"))
        self.refuses("sql -f s.sql", 2, "s.sql:1:1")
