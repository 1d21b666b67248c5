"""The functions that widen adds to SQL, the warnings of those that differ from Spark's, and streams that select."""

from statements import SqlTest


class Functions(SqlTest):
    def value(self, expression):
        return self.select(f"SELECT {expression}")[0][0]

    def test_a_path_reads_rescued_data(self):
        self.feed('{"v":1,"o":{"a":1}}', '{"v":"ask","o":{"a":[1.50,{"B c":2}]}}', ending="json")
        (row,) = self.sql(
            "SELECT _rescued_data:V, t._rescued_data:o.a[0]::DOUBLE AS n, "
            "_rescued_data:o.a[1]['B c'] AS m FROM t WHERE _rescued_data:v = 'ask'"
        )
        self.assertEqual(row, {"V": "ask", "n": 1.5, "m": "2"})

    def test_json(self):
        self.assertEqual(self.value("""get_json_object('{"a":[{"b":1.50},{"b":"x"}]}', '$.a[*].b')"""), '[1.50,"x"]')
        self.assertIsNone(self.value("get_json_object('no json', '$.a')"))
        self.assertEqual(self.value("""from_json('{"a":1,"c":2}', 'a INT, b DATE')"""), {"a": 1, "b": None})
        self.assertEqual(self.said, "")
        self.assertEqual(self.value("""from_json('{"a":1.5}', 'a INT')"""), {"a": None})
        self.assertIn("from_json gives null", self.said)
        self.assertEqual(
            self.value("to_json(named_struct('a', array(1), 'b', NULL, 'c', '\"'))"), '{"a":[1],"c":"\\""}'
        )

    def test_explode(self):
        self.sql("CREATE TABLE t AS SELECT * FROM VALUES (1, array('a', 'b')), (2, NULL) AS s(k, tags)")
        self.assertEqual(self.sql("SELECT explode(tags) FROM t"), [{"col": "a"}, {"col": "b"}])
        self.assertEqual(
            self.select("SELECT k, tag FROM t LATERAL VIEW explode(tags) x AS tag ORDER BY tag"), [(1, "a"), (1, "b")]
        )

    def test_patterns_of_dates(self):
        self.assertEqual(self.value("to_date('24.05.2026', 'dd.MM.yyyy')"), "2026-05-24")
        self.assertEqual(self.value("to_timestamp('5/24/26 1:05 PM', 'M/d/yy h:mm a')"), "2026-05-24T13:05:00Z")
        self.assertEqual(self.value("date_format(DATE '2026-05-24', 'EEE, d MMM yyyy')"), "Sun, 24 May 2026")
        self.fails("SELECT to_date('31.02.2026', 'dd.MM.yyyy')", "CANNOT_PARSE_TIMESTAMP")

    def test_date_functions_take_a_timestamp(self):
        self.feed("at\n2026-05-24T23:30:00-02:00\n")
        self.assertEqual(
            self.select(
                "SELECT year(at), day(at), hour(at), to_date(at), date_trunc('month', at), at + INTERVAL 1 DAY FROM t"
            ),
            [(2026, 25, 1, "2026-05-25", "2026-05-01T00:00:00Z", "2026-05-26T01:30:00Z")],
        )

    def test_metadata_is_there_only_by_name(self):
        self.land("a.csv", "v\n1\n")
        self.assertEqual(
            self.sql("SELECT *, _metadata.file_name AS f FROM read_files('in')"),
            [{"v": 1, "_rescued_data": None, "f": "a.csv"}],
        )
        self.sql(
            "CREATE TABLE t (f STRING); COPY INTO t FROM (SELECT _metadata.file_name AS f FROM 'in') "
            "FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')"
        )
        self.assertEqual(self.table(), [("a.csv",)])

    def test_varchar_limits_characters(self):
        self.sql("CREATE TABLE t (v VARCHAR(2)); INSERT INTO t VALUES ('äö')")
        self.fails("INSERT INTO t VALUES ('abc')", "DELTA_EXCEED_CHAR_VARCHAR_LIMIT")

    def test_what_differs_from_spark_keeps_its_meaning_and_warns_once(self):
        self.assertEqual(
            self.select("SELECT concat('a', NULL), concat('b', NULL), 2 ^ 3, CAST(1.9 AS INT)"), [("a", "b", 8, 2)]
        )
        self.assertEqual(self.said.count("unlike Spark's"), 3)
        self.assertIn("For Spark's answer write x || y", self.said)
        self.sql("SELECT 'concat(a)' AS log, split('a,b', ','), log(2, 8), CAST('1' AS INT), trim(' a ')")
        self.assertEqual(self.said, "")


class Streams(SqlTest):
    def refresh(self, query):
        return "CREATE OR REFRESH STREAMING TABLE t AS " + query.format("FROM STREAM read_files('in')")

    def test_a_select_list_and_a_filter_see_each_file_once(self):
        refresh = self.refresh("SELECT v * 2 AS w, _metadata.file_name AS f, _rescued_data {} WHERE v > 1")
        for name, text in ("a.csv", "v\n1\n2\n"), ("b.csv", "v\n0\n"), ("c.csv", "v,more\n3000000000,x\n"):
            self.land(name, text)
            self.sql(f"{refresh}; {refresh}")
        self.assertEqual(self.table(), [(4, "a.csv", None), (6000000000, "c.csv", None)])
        self.assertEqual(self.batches(), [0, 1, 2])

    def test_a_list_without_the_rescue_column_warns_when_it_matters(self):
        for text, warns in ("v\n1\n", False), ("v\nx\n", True):
            self.land(f"{warns}.csv", text)
            self.sql(self.refresh("SELECT v {}"))
            self.assertEqual("SELECT list lacks _rescued_data" in self.said, warns)

    def test_what_is_not_row_by_row_is_refused(self):
        self.land("a.csv", "v\n1\n")
        for query in (
            "SELECT sum(v) {}",
            "SELECT DISTINCT v {}",
            "SELECT v {} GROUP BY v",
            "SELECT v {} LIMIT 1",
            "SELECT row_number() OVER () {}",
        ):
            self.refuses(self.line(self.refresh(query)), 2, "streaming table")
        self.assertEqual(self.batches(), [])
