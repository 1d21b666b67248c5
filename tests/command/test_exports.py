"""Schemas as JSON Schema and as DDL, tried on a real validator, PostgreSQL, DuckDB and SQLite."""

import importlib.util
import json
import os
import shlex
import sqlite3
import subprocess
import sys
import unittest
from pathlib import Path

from statements import SqlTest
from support import WIDEN, CommandTest

POSTGRES = Path(sys.executable).with_name("postgres")
NAMES = ["select", 'a"b', "a`b", "it's", "a b.c", "größe", "a\\", "x); DROP TABLE data; --", "Case"]
TYPES = (
    "b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(38,18), day DATE, "
    "at TIMESTAMP, local TIMESTAMP_NTZ, text STRING, bytes BINARY, list ARRAY<INT>, lists ARRAY<ARRAY<INT>>, "
    'map MAP<STRING, INT>, o STRUCT<`a"b`: INT>'
)
ROW = (
    '{"b":true,"t":-128,"s":1,"i":2147483647,"l":1,"f":1.5,"d":"NaN","n":0.5,"day":"2026-05-24",'
    '"at":"2026-05-24T08:00:00Z","local":"2026-05-24T08:00:00.5","text":"x","bytes":"eA==","list":[1,null],'
    '"lists":[[1]],"map":{"k":1},"o":{"a\\"b":1}}'
)


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"this Python has no {module}")


def run_in_postgres(test, script):
    # It refuses to run as root, and another user could not enter root's home, where it lies. In a user namespace
    # root has another name and keeps its own files. In single-user mode the server listens nowhere.
    renamed = ["unshare", "--user", "--map-user=nobody"] if os.getuid() == 0 else []
    settings = {"cwd": test.folder, "capture_output": True, "text": True, "check": True}
    initdb = [POSTGRES.with_name("initdb"), "--no-sync", "--no-locale", "-E", "UTF8", "db"]
    subprocess.run([*renamed, *initdb], **settings)
    done = subprocess.run(
        [*renamed, POSTGRES, "--single", "-j", "-F", "-D", "db", "postgres"], input=script, **settings
    )
    test.assertNotIn("ERROR", done.stderr)


class Exports(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("names.json", json.dumps(dict.fromkeys(NAMES, 1)))
        self.write("types.json", ROW)

    def of_names(self, target):
        return self.widen(f"infer names.json --auto --to {target} --name 'my \"names'").decode()

    def of_types(self, target):
        return self.widen(f"infer types.json -o {shlex.quote('schemaHints=' + TYPES)} --to {target}").decode()

    @needs("jsonschema")
    def test_json_schema_takes_the_rows_that_widen_writes_and_no_misfit(self):
        from jsonschema import Draft202012Validator as Validator

        schema = json.loads(self.of_types("jsonschema"))
        Validator.check_schema(schema)
        validator = Validator(schema, format_checker=Validator.FORMAT_CHECKER)
        row = json.loads(self.widen(f"read types.json --databricks --schema {shlex.quote(TYPES)}"))
        validator.validate(row)
        validator.validate(dict.fromkeys(row))
        misfits = {
            "t": 128,
            "i": True,
            "l": 1.5,
            "d": "x",
            "n": 1e20,
            "day": "24.5.",
            "list": ["x"],
            "map": {"k": "x"},
            "o": {"c": 1},
            "new": 1,
        }
        self.assertEqual([name for name, value in misfits.items() if validator.is_valid(row | {name: value})], [])
        self.assertEqual(list(json.loads(self.of_names("jsonschema"))["properties"]), NAMES)

    @needs("duckdb")
    def test_duckdb(self):
        import duckdb

        database = duckdb.connect()
        database.execute(self.of_names("duckdb") + self.of_types("duckdb"))
        self.assertEqual(database.sql('FROM "my ""names"').columns, NAMES)
        self.assertEqual(
            [str(kind) for kind in database.sql("SELECT n, lists, map, o FROM data").types],
            ["DECIMAL(38,18)", "INTEGER[][]", "MAP(VARCHAR, INTEGER)", 'STRUCT("a""b" INTEGER)'],
        )

    @unittest.skipUnless(POSTGRES.exists(), "no PostgreSQL beside this Python")
    def test_postgres(self):
        script = (
            self.of_names("postgres")
            + self.of_types("postgres")
            + f"INSERT INTO data SELECT * FROM json_populate_record(NULL::data, '{ROW}');"
            "COPY (SELECT json_agg(column_name ORDER BY ordinal_position) FROM information_schema.columns "
            f"WHERE table_name = 'my \"names') TO '{self.folder}/columns' (FORMAT csv, QUOTE '~', DELIMITER '|');"
            f"COPY (SELECT n, list, o FROM data) TO '{self.folder}/row' (FORMAT csv, QUOTE '~', DELIMITER '|');"
        )
        run_in_postgres(self, script)
        self.assertEqual(json.loads((self.folder / "columns").read_text()), [*NAMES, "_rescued_data"])
        self.assertEqual((self.folder / "row").read_text(), '0.500000000000000000|[1, null]|{"a\\"b": 1}\n')

    @unittest.skipUnless(POSTGRES.exists(), "no PostgreSQL beside this Python")
    def test_postgres_copies_the_csv(self):
        self.write("a.json", ROW + '\n{"text":""}\n{"text":"\\\\.\\n,"}\n{}')
        self.widen(f"read a.json -o {shlex.quote('schemaHints=' + TYPES)} --output a.csv")
        script = (
            self.widen(f"infer a.json -o {shlex.quote('schemaHints=' + TYPES)} --to postgres").decode()
            + f"COPY data FROM '{self.folder}/a.csv' (FORMAT csv, HEADER match);"
            "SET TimeZone = 'UTC';"
            f"COPY (SELECT json_agg(data) FROM data) TO '{self.folder}/rows' (FORMAT csv, QUOTE '~');"
        )
        run_in_postgres(self, script)
        first, *others = json.loads((self.folder / "rows").read_text().strip("~\n"))
        self.assertIsNone(first.pop("_rescued_data"))
        self.assertEqual(first, json.loads(ROW) | {"at": "2026-05-24T08:00:00+00:00", "bytes": "\\x" + b"eA==".hex()})
        self.assertEqual([row["text"] for row in others], ["", "\\.\n,", None])

    def test_sqlite(self):
        database = sqlite3.connect(":memory:")
        database.executescript(self.of_names("sqlite") + self.of_types("sqlite"))
        self.assertEqual([column[0] for column in database.execute('SELECT * FROM "my ""names"').description], NAMES)
        digits = "12345678901234567890.123456789012345678"
        self.assertEqual(
            database.execute("INSERT INTO data (n) VALUES (?) RETURNING n", [digits]).fetchall(), [(digits,)]
        )

    def test_bigquery_has_its_own_quotes_and_types(self):
        self.assertIn("`a\\`b` INT64", self.of_names("bigquery"))
        for column in (
            "`n` BIGNUMERIC(38,18)",
            "`local` DATETIME",
            "`list` ARRAY<INT64>",
            "`lists` JSON",
            "`i` INT64",
        ):
            self.assertIn(column, self.of_types("bigquery"))

    def test_names_that_postgres_would_confuse_are_refused(self):
        for names in ["xmin"], ["a" * 63 + "1", "a" * 63 + "2"]:
            self.write("names.json", json.dumps(dict.fromkeys(names, 1)))
            self.refuses("infer names.json --to postgres", 1, "rename[old]=new")


class Alterations(CommandTest):
    """A table of the first day gets a row, is altered for the second, and gets the digits that needed that."""

    def statements(self, target, first_row):
        """Gives those that make the table and its first row, and then those that alter it."""
        first = {"i": 1, 'a"b': 2, "day": "2026-05-24", "late": None, "list": [1], "o": {"k": 1}}
        second = {"i": 0.25, 'a"b': 2**64, "day": "2026-05-24T08:00:00", "late": {"x": 1}, "list": [0.5]}
        second |= {"o": {"k": 0.5, "more": True}, "new": True}
        for name, row in ("1.json", first), ("2.json", second):
            self.write(name, json.dumps(row))
            self.widen(f"read {name} --auto -o schemaLocation=schema")
            self.write(f"{name}.schema.json", self.widen("schema schema --to spark"))
            if row is first:
                creation = self.widen(f"schema schema --to {target}").decode()
        alterations = self.widen(f"diff 1.json.schema.json 2.json.schema.json --to {target}").decode()
        return f"""{creation} INSERT INTO data VALUES ({first_row});
            {alterations} INSERT INTO data (i, "a""b", new) VALUES ('0.25', '{2**64}', true);"""

    def test_sqlite(self):
        database = sqlite3.connect(":memory:")
        database.executescript(self.statements("sqlite", "1, 2, '2026-05-24', NULL, '[1]', '{}'"))
        rows = database.execute('SELECT i, "a""b", list, new FROM data').fetchall()
        self.assertEqual(rows, [("1", "2", "[1]", None), ("0.25", str(2**64), None, 1)])

    @needs("duckdb")
    def test_duckdb(self):
        import duckdb

        database = duckdb.connect()
        database.execute(self.statements("duckdb", "1, 2, '2026-05-24', NULL, [1], {k: 1}"))
        first, second = database.sql("SELECT COLUMNS(*)::VARCHAR FROM data").fetchall()
        self.assertEqual(first, ("1.00", "2", "2026-05-24 00:00:00", None, "[1.0]", "{'k': 1.0, 'more': NULL}", None))
        self.assertEqual(second[:2], ("0.25", str(2**64)))

    @unittest.skipUnless(POSTGRES.exists(), "no PostgreSQL beside this Python")
    def test_postgres(self):
        script = self.statements("postgres", "1, 2, '2026-05-24', NULL, '[1]', '{}'")
        run_in_postgres(self, f"{script} COPY data TO '{self.folder}/rows' (FORMAT csv);")
        rows = (self.folder / "rows").read_text().splitlines()
        self.assertEqual(rows, ["1.00,2,2026-05-24 00:00:00,,[1],{},", f"0.25,{2**64},,,,,t"])

    def test_a_breaking_change_gives_no_statement(self):
        self.write("old.ddl", "a INT, b STRING")
        self.write("new.ddl", "a BIGINT, b INT")
        self.refuses("diff old.ddl new.ddl --to postgres", 1, "b: STRING -> INT (breaks)")

    def test_the_example_keeps_a_sqlite_table_in_step_with_a_feed(self):
        source = Path(__file__).resolve().parents[2] / "docs/examples/sqlite.cpp"
        self.assertLess(len(source.read_text().splitlines()), 60)
        for day in "id,n,x\n1,4,\n", "id,n,x\n2,1250.123456789012345,1.0e300\n", "id,n,x,ok\n3,no,NaN,true\n", "":
            subprocess.run(
                [WIDEN.parent / "tests/example_sqlite", "db"], cwd=self.folder, input=day.encode(), check=True
            )
        query = """SELECT id, n, x, ok, _rescued_data ->> 'n' FROM data"""
        self.assertEqual(
            sqlite3.connect(self.folder / "db").execute(query).fetchall(),
            [(1, "4", None, None, None), (2, "1250.123456789012345", 1e300, None, None), (3, None, "NaN", 1, "no")],
        )


class ExportedTables(SqlTest):
    def test_not_null(self):
        self.sql("CREATE TABLE t (v INT NOT NULL, w INT)")
        for target in "postgres", "duckdb", "bigquery", "sqlite":
            self.assertRegex(self.widen(f"schema t --to {target}").decode(), r"v. \w+ NOT NULL,\n.*w. \w+\n")
        schema = json.loads(self.widen("schema t --to jsonschema"))
        self.assertEqual((schema["required"], schema["properties"]["v"]["type"]), (["v"], "integer"))
