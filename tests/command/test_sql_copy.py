"""COPY INTO."""

import fnmatch

from statements import WIDENS, SqlTest
from support import HAS_ARROW

if HAS_ARROW:
    import fastavro
    import pyarrow.orc
    import pyarrow.parquet

TYPED = "FORMAT_OPTIONS ('header' = 'true', 'inferSchema' = 'true')"
EVOLVES = "COPY_OPTIONS ('mergeSchema' = 'true')"
FROM = "FROM 'in' FILEFORMAT = CSV"
COPY = f"COPY INTO t {FROM} {TYPED}"


class Copy(SqlTest):
    def setUp(self):
        super().setUp()
        self.sql("CREATE TABLE t (v INT, w DOUBLE)")

    def test_each_path_is_loaded_once(self):
        self.land("a.csv", "v,w\n1,1.5\n")
        result = {"num_affected_rows": 1, "num_inserted_rows": 1, "num_skipped_corrupt_files": 0}
        self.assertEqual(self.sql(COPY), [result])
        # Every later release must know a file by this record.
        self.assertEqual(
            [(txn["appId"], txn["version"]) for txn in self.actions("txn")],
            [(f"widen.copy.1:{self.folder}/in/a.csv", 1)],
        )
        self.land("a.csv", "v\n9\n")
        self.assertEqual(self.select(COPY.replace("'in'", f"'{self.folder}/in/../in/'")), [(0, 0, 0)])
        self.land("b.csv", "W,v\n2,2\n")
        self.sql(COPY)
        self.assertEqual((self.table(), len(self.actions("commitInfo"))), ([(1, 1.5), (2, 2)], 3))
        self.sql(f"{COPY} COPY_OPTIONS ('force' = 'true')")
        self.assertEqual(self.values(), [1, 2, 9, 2])

    def test_the_record_outlives_the_log_but_not_the_rows(self):
        self.land("a.csv", "v\n1\n")
        self.sql(
            COPY
            + ";INSERT INTO t SELECT * FROM t WHERE false;"
            + "ALTER TABLE t ALTER v COMMENT 'x'; ALTER TABLE t ALTER v COMMENT 'y';" * 5
        )
        for commit in sorted(self.folder.glob("t/_delta_log/*.json"))[:10]:
            commit.unlink()
        self.assertEqual(self.select(COPY), [(0, 0, 0)])
        for forget in "TRUNCATE TABLE t", "CREATE OR REPLACE TABLE t (v INT)", "DROP TABLE t; CREATE TABLE t (v INT)":
            self.assertEqual((self.select(f"{forget}; {COPY}; {COPY}"), self.values()), ([(1, 1, 0), (0, 0, 0)], [1]))

    def test_the_table_must_exist_but_needs_no_columns(self):
        self.land("a.txt", "a|b\n1|x\n")
        self.land("b.txt", "a|c\n2|y\n")
        copy = f"COPY INTO u {FROM} FORMAT_OPTIONS ('mergeSchema' = 'true', 'delimiter' = '|', 'header' = 'true')"
        self.fails(copy, "DELTA_MISSING_DELTA_TABLE_COPY_INTO")
        self.sql("CREATE TABLE IF NOT EXISTS u")
        for script in "INSERT INTO u VALUES (1)", "MERGE INTO u USING t ON true WHEN NOT MATCHED THEN INSERT *":
            self.fails(script, "DELTA_READ_TABLE_WITHOUT_COLUMNS")
        self.fails(copy, "COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE")
        self.fails(f"{copy.replace('true', 'false', 1)} {EVOLVES}", "COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED")
        self.sql(f"{copy} {EVOLVES}")
        self.assertEqual(self.cat("u"), [{"a": "1", "b": "x"}, {"a": "2", "c": "y"}])

    def test_a_misfit_fails_the_whole_command(self):
        self.land("a.csv", "v,w\n1,1\n")
        self.fails(f"COPY INTO t {FROM} FORMAT_OPTIONS ('header' = 'true')", "DELTA_FAILED_TO_MERGE_FIELDS")
        self.assertIn("inferSchema", self.said)
        for text, cause in (("2,n/a", "b.csv:2"), ("2,2,2", "MALFORMED"), ("2.5,2", "DELTA_FAILED_TO_MERGE_FIELDS")):
            self.land("b.csv", f"v,w\n{text}\n")
            self.fails(f"{COPY} {EVOLVES}", cause)
        self.sql(f"ALTER TABLE t SET {WIDENS}; {COPY} {EVOLVES}")
        self.assertEqual((self.columns(), self.values()), ("v DECIMAL(11,1), w DOUBLE", [1, 2.5]))

    def test_a_duplicate_key_is_a_misfit(self):
        self.land("a.json", '{"v":1,"v":2}\n')
        self.fails("COPY INTO t FROM 'in' FILEFORMAT = JSON", "duplicate")

    def test_corrupt_files_are_skipped_on_request(self):
        self.land("a.json", '{"v":1}\n')
        self.land("b.json", '{"v":2}\n{"v":')
        copy = "COPY INTO t FROM 'in' FILEFORMAT = JSON FORMAT_OPTIONS ('ignoreCorruptFiles' = 'true')"
        self.assertEqual(self.select(copy), [(1, 1, 1)])
        self.assertIn("b.json", self.said)
        self.land("b.json", '{\n"v":2\n}\n')
        self.sql(copy.replace("ignoreCorruptFiles", "multiLine"))
        self.assertEqual(self.values(), [1, 2])

    def test_all_eight_formats(self):
        one = pyarrow.table({"v": [1]})
        pyarrow.parquet.write_table(one, self.write("PARQUET/f", ""))
        pyarrow.orc.write_table(one, self.write("ORC/f", ""))
        with self.write("AVRO/f", "").open("wb") as file:
            fastavro.writer(file, {"type": "record", "name": "r", "fields": [{"name": "v", "type": "int"}]}, [{"v": 1}])
        texts = {"CSV": "v\n1\n", "JSON": '{"v":1}', "XML": "<r><v>1</v></r>", "TEXT": "1\n", "BINARYFILE": "1"}
        for name, text in texts.items():
            self.write(f"{name}/f", text)
        options = {"CSV": TYPED, "XML": "FORMAT_OPTIONS ('rowTag' = 'r')"}
        expected = {"TEXT": ("value", "1"), "BINARYFILE": ("content", "MQ==")}
        for name in *texts, "PARQUET", "ORC", "AVRO":
            self.sql(f"CREATE TABLE t{name}")
            self.sql(f"COPY INTO t{name} FROM '{name}' FILEFORMAT = {name} {options.get(name, '')} {EVOLVES}")
            self.assertIn(expected.get(name, ("v", 1)), self.cat(f"t{name.lower()}")[0].items())

    def test_files_and_patterns(self):
        names = ["a1.csv", "a2.csv", "b1.csv", "c1.csv", "sub/a3.csv"]
        for value, name in enumerate(names):
            self.land(name, f"v\n{value}\n")
        for pattern in "a?.csv", "[a-b]1.*", "[^a]1.csv":
            self.sql(f"TRUNCATE TABLE t; {COPY} PATTERN = '{pattern}'")
            self.assertEqual([names[v] for v in self.values()], fnmatch.filter(names, pattern.replace("^", "!")))
        self.sql(
            f"TRUNCATE TABLE t; {COPY} PATTERN = '{{c1,{{a2,sub/*}}}}.csv';"
            f"{COPY} FILES = ('c1.csv', 'a1.csv', './a1.csv')"
        )
        self.assertEqual(self.values(), [1, 3, 4, 0])
        self.fails(f"{COPY} FILES = ('none.csv')", "PATH_NOT_FOUND")
        self.fails(f"{COPY} FILES = ('../t/x.csv')", "leads out", 2)
        self.fails(f"{COPY} FILES = ('a1.csv') PATTERN = '*'", "exclude each other", 2)
        self.fails(f"{COPY} FILES = ({', '.join([repr('a')] * 1001)})", "more than 1000", 2)

    def test_by_position_and_by_a_list(self):
        self.land("a.csv", "1;2,5\n")
        options = "FORMAT_OPTIONS (\"headers\" = \"false\", sep = ';', decimalSeparator = ',')"
        self.fails(f"COPY INTO t (w, v) {FROM} {options}", "CAST_INVALID_INPUT")
        self.fails(f"COPY INTO t (v) {FROM} {options}", "COPY_INTO_COLUMN_ARITY_MISMATCH")
        self.fails(f"COPY INTO t BY POSITION {FROM} {TYPED}", "without a header", 2)
        self.sql(f"COPY INTO t BY POSITION {FROM} {options}")
        self.land("b.csv", "7\n")
        self.sql(f"COPY INTO t (w) {FROM}")
        self.assertEqual(self.table(), [(None, 7), (1, 2.5)])

    def test_validate_previews_and_writes_nothing(self):
        self.land("a.csv", "v,x\n" + "".join(f"{v},a\n" for v in range(60)))
        self.sql("ALTER TABLE t ADD CONSTRAINT c CHECK (v < 55)")
        before = self.files()
        self.assertEqual(self.select(f"{COPY} VALIDATE 2 ROWS {EVOLVES}"), [(0, None, "a"), (1, None, "a")])
        self.assertEqual((len(self.sql(f"{COPY} VALIDATE 55 ROWS {EVOLVES}")), self.files()), (50, before))
        self.fails(f"{COPY} VALIDATE ALL {EVOLVES}", "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES")
        self.fails(f"{COPY} VALIDATE 2 ROWS", "COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE")
        self.fails(f"{COPY} VALIDATE 0 ROWS", "COPY_INTO_SYNTAX_ERROR.VALIDATE_INVALID_ROWS", 2)

    def test_a_select_over_the_source(self):
        self.land("a.json", '{"at":"2025-03-09 10:00:00","what":"x","n":"2.5","other":1}\n')
        self.sql("CREATE TABLE u (n DOUBLE, day DATE, kind STRING)")
        self.sql("COPY INTO u FROM (SELECT to_date(at) AS day, what kind, n::double FROM 'in') FILEFORMAT = JSON")
        self.assertEqual(self.table("u"), [(2.5, "2025-03-09", "x")])

    def test_options_in_the_wrong_place_are_refused(self):
        self.fails(f"COPY INTO t {FROM} COPY_OPTIONS ('header' = 'true')", "only force and mergeSchema", 2)
        for option in "rescuedDataColumn", "checkpointLocation", "force":
            self.fails(f"COPY INTO t {FROM} FORMAT_OPTIONS ({option} = 'x')", option, 2)

    def test_concurrent_runs_load_each_file_once(self):
        for value in range(24):
            self.land(f"{value:02}.csv", f"v\n{value}\n")
        disjoint = [";".join(f"{COPY} FILES = ('{value:02}.csv')" for value in range(start, 12, 2)) for start in (0, 1)]
        overlapping = [";".join(f"{COPY} PATTERN = '*{digit}.csv'" for digit in range(10))] * 3
        for scripts, count in (disjoint, 12), (overlapping, 24):
            runs = [self.start(self.line(script)) for script in scripts]
            self.assertEqual([run.wait() for run in runs], [0] * len(runs))
            self.assertEqual(sorted(self.values()), list(range(count)))
