"""Schemas as JSON Schema and as DDL, tried on a real validator, PostgreSQL and DuckDB."""

import importlib.util
import json
import os
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

from statements import SqlTest
from support import CommandTest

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
        # It refuses to run as root, and another user could not enter root's home, where it lies. In a user namespace
        # root has another name and keeps its own files. In single-user mode the server listens nowhere.
        renamed = ["unshare", "--user", "--map-user=nobody"] if os.getuid() == 0 else []
        settings = {"cwd": self.folder, "capture_output": True, "text": True, "check": True}
        initdb = [POSTGRES.with_name("initdb"), "--no-sync", "--no-locale", "-E", "UTF8", "db"]
        subprocess.run([*renamed, *initdb], **settings)
        script = (
            self.of_names("postgres")
            + self.of_types("postgres")
            + f"INSERT INTO data SELECT * FROM json_populate_record(NULL::data, '{ROW}');"
            "COPY (SELECT json_agg(column_name ORDER BY ordinal_position) FROM information_schema.columns "
            f"WHERE table_name = 'my \"names') TO '{self.folder}/columns' (FORMAT csv, QUOTE '~', DELIMITER '|');"
            f"COPY (SELECT n, list, o FROM data) TO '{self.folder}/row' (FORMAT csv, QUOTE '~', DELIMITER '|');"
        )
        done = subprocess.run(
            [*renamed, POSTGRES, "--single", "-j", "-F", "-D", "db", "postgres"], input=script, **settings
        )
        self.assertNotIn("ERROR", done.stderr)
        self.assertEqual(json.loads((self.folder / "columns").read_text()), NAMES)
        self.assertEqual((self.folder / "row").read_text(), '0.500000000000000000|{1,NULL}|{"a\\"b": 1}\n')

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


class ExportedTables(SqlTest):
    def test_not_null(self):
        self.sql("CREATE TABLE t (v INT NOT NULL, w INT)")
        for target in "postgres", "duckdb", "bigquery":
            self.assertRegex(self.widen(f"schema t --to {target}").decode(), r"v. \w+ NOT NULL,\n.*w. \w+\n")
        schema = json.loads(self.widen("schema t --to jsonschema"))
        self.assertEqual((schema["required"], schema["properties"]["v"]["type"]), (["v"], "integer"))
