"""Functions on files and tables, those that only the engine has, and streams that select."""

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

    def test_a_path_keeps_the_digits_of_a_number(self):
        self.assertEqual(self.value("""'{"a":[{"b":1.50},{"b":"x"}]}':a[*].b"""), '[1.50,"x"]')

    def test_from_json_tells_of_what_it_makes_null(self):
        self.assertEqual(self.value("""from_json('{"a":1,"c":2}', 'a INT, b DATE')"""), {"a": 1, "b": None})
        self.assertEqual(self.said, "")
        self.assertEqual(self.value("""from_json('{"a":1.5}', 'a INT')"""), {"a": None})
        self.assertIn("from_json gives null", self.said)

    def test_functions_run_on_many_rows_of_a_table(self):
        self.sql("CREATE TABLE t AS SELECT id, nullif('k' || id % 1000 || ',x', 'k7,x') AS s FROM range(10000)")
        query = "SELECT count(part), sum(CAST(regexp_replace(part, '\\\\D', '') AS INT) / 8.0) FROM t "
        query += "LATERAL VIEW explode(split(s, ',')) AS part WHERE part != 'x'"
        self.assertEqual(self.select(query), [(9990, 10 * (sum(range(1000)) - 7) / 8)])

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

    def test_what_only_the_engine_has_keeps_its_meaning(self):
        for expression, expected in {
            "strftime(DATE '2026-01-02', '%d') + 1": 3,
            "list_extract([1, 2], 1) / 2": 0.5,
            "list_transform([1, 2], (x, i) -> x / i)": [1, 1],
            "list_reduce([1, 2], (a, b) -> a + b)": 3,
            "7 // 2 + 2 ** 3": 11,
            "struct_pack(a := 1).a + {b: 2}.b": 3,
            "'ab' GLOB 'a*' AND 'ab' NOT SIMILAR TO 'a'": True,
            "length(gen_random_uuid()::STRING)": 36,
            "1::TEXT || 2::UBIGINT": "12",
            "epoch(INTERVAL 1 DAY)": 86400,
            "product(v) FILTER (WHERE v > 1) FROM generate_series(1, 4) AS t(v)": 24,
            "list(v ORDER BY v DESC) FROM unnest([1, 2]) AS t(v)": [2, 1],
        }.items():
            self.assertEqual(self.value(expression), expected, expression)

    def test_what_widen_lacks_is_refused_by_name(self):
        for expression, cause in {
            "soundex('a')": 'no function "soundex"',
            "version()": 'no function "version"',
            "rand() BETWEEN 0 AND 1": "a random value",
            "'a' RLIKE '(?x)a'": "a flag",
            "repeat('a', 2000000000)": "256 MiB",
            "try_cast(x'FF' AS STRING)": "no UTF-8",
            "nullif(" * 30 + "1" + ", 2)" * 30: "this large",
            "1" + " + 1" * 1000: "less nesting",
        }.items():
            self.fails(f"SELECT {expression}", cause, 2)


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

    def test_a_null_is_never_committed_for_a_rescued_value_that_the_list_leaves_out(self):
        for header in "v", "V ":
            self.sql("DROP TABLE IF EXISTS t")
            refresh = "CREATE OR REFRESH STREAMING TABLE t AS SELECT v{} "
            refresh += f"FROM STREAM read_files('{header}', sniff => true) {{}}"
            for number, row in enumerate(("1,2", "2,x", ",3")):
                self.write(f"{header}/{number}.csv", f"{header},w\n{row}\n")
                self.sql(refresh.format("", ""))
            self.write(f"{header}/bad.csv", f"{header},w\nx,4\n")
            for condition in "", "WHERE v > 0":
                self.refuses(self.line(refresh.format("", condition)), 1, "Add _rescued_data to its SELECT list")
            self.sql(refresh.format(", _rescued_data", ""))
            self.assertEqual(self.select("SELECT v FROM t"), [(1,), (2,), (None,), (None,)])
            self.assertEqual(self.select("SELECT count(*) FROM t WHERE _rescued_data LIKE '%:\"x\"%'"), [(1,)])

    def test_a_query_may_deal_with_the_rescued_value_itself(self):
        self.land("a.csv", "v\n1\n")
        self.land("b.csv", "v\nx\n")
        source = "FROM STREAM read_files('in', schemaHints => 'v INT')"
        self.sql(f"CREATE STREAMING TABLE t AS SELECT coalesce(string(v), _rescued_data:v) AS v {source}")
        self.sql(f"CREATE STREAMING TABLE u AS SELECT v {source} WHERE _rescued_data IS NULL")
        self.assertEqual((self.table(), self.table("u")), ([("1",), ("x",)], [(1,)]))

    def test_a_malformed_record_does_not_become_a_row_of_nulls(self):
        self.land("a.json", '{"v":1}\n{"v":\n{"v":2}\n{"v":3}\n')
        self.refuses(self.line(self.refresh("SELECT v {}")), 1, "would get a null")

    def test_explode_is_row_by_row(self):
        self.land("a.json", '{"k":1,"tags":["a","b"]}\n{"k":2,"tags":[]}\n')
        self.sql(self.refresh("SELECT k, explode(tags) AS tag {}"))
        self.land("b.json", '{"k":3,"tags":["c","d"]}\n')
        self.sql(self.refresh("SELECT f.k, tag {} f LATERAL VIEW explode(tags) AS tag WHERE tag < 'd'"))
        self.assertEqual(self.table(), [(1, "a"), (1, "b"), (3, "c")])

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
