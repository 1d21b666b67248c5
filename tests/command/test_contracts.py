"""`widen check` and `widen diff`, whose answer is their exit code."""

import json

from support import CommandTest

CONTRACT = "--schema 'k INT NOT NULL, v DECIMAL(9,2)'"


class Check(CommandTest):
    def test_files_that_meet_the_schema(self):
        for name, text in (
            ("a.csv", "v,k\n2.5,1\n"),
            ("a.json", '{"k":1,"v":null}'),
            ("a.xml", "<a><r><k>1</k><v/></r></a>"),
        ):
            self.write(name, text)
            self.assertEqual(self.widen(f"check {name} {CONTRACT} -o rowTag=r"), b"")
        self.widen(f"check - {CONTRACT} -o header=false -o format=csv", stdin=b"1,2\n")

    def test_each_violation_is_named_with_its_place(self):
        for name, text, told in (
            ("a.csv", "k,v\n1,2\n2,x\n", r'a\.csv:3.* v: type mismatch, 1 value, first "x"'),
            ("a.csv", "k,v\n1,2.555\n", "v: type mismatch"),
            ("a.csv", "k,v\n1,2\n,2\n", "k: NOT NULL is broken, first in record 2"),
            ("a.csv", "k\n1\n", "v: missing column"),
            ("a.csv", "k,v,w\n1,2,\n", "w: new column"),
            ("a.csv", "k,v\n1,2\n1,2,3\n", r"a\.csv:3.*malformed record"),
            ("a.json", '{"k":1,"v":1}\n{"k":\n', r"a\.json:2.*malformed record"),
            ("a.json", '{"k":1,"v":1,"w":null}', "w: new column"),
        ):
            self.write(name, text)
            self.refuses(f"check {name} {CONTRACT}", 1, "SCHEMA_NOT_MET")
            self.assertRegex(self.said, told)

    def test_each_file_must_have_each_column(self):
        self.write("in/a.csv", "k,v\n1,2\n")
        self.write("in/b.csv", "k\n1\n")
        self.write("contract.ddl", "k INT,\nv INT\n")
        self.widen("check in --schema @contract.ddl --report report.json", 1)
        (violation,) = json.loads((self.folder / "report.json").read_text())["violations"]
        self.assertEqual((violation["path"], violation["file"][-5:]), (["v"], "b.csv"))


class Diff(CommandTest):
    def test_only_adding_and_widening_pass(self):
        self.write("old.ddl", "a INT, s STRUCT<x: INT>")
        for ddl, told in (
            ("s STRUCT<x: INT>, A INT", ""),
            ("a BIGINT, s STRUCT<x: INT, y: DATE>", "a: INT -> BIGINT\ns.y: new DATE\n"),
            ("a SMALLINT, s STRUCT<x: INT>", "a: INT -> SMALLINT (breaks)\n"),
            ("a INT NOT NULL, s STRUCT<x: STRING>", "a: now NOT NULL (breaks)\ns.x: INT -> STRING (breaks)\n"),
            ("a INT", "s: removed STRUCT<x: INT> (breaks)\n"),
        ):
            self.write("new.ddl", ddl)
            self.assertEqual(self.widen("diff old.ddl new.ddl", int("breaks" in told)).decode(), told)

    def test_inputs_schema_locations_and_schema_json(self):
        self.write("a.csv", "v,w\n1,x\n")
        self.write("b.json", '{"v":2.5,"w":null}')
        self.widen("read a.csv --auto -o schemaLocation=stored")
        self.widen("infer a.csv --auto --to spark --output a.json")
        for old in "a.csv", "stored", "a.json", "@a.json":
            self.assertEqual(self.widen(f"diff {old} b.json"), b"v: INT -> DECIMAL(11,1)\n")
        self.refuses("diff a.csv nothing.csv", 1, "PATH_NOT_FOUND")
        self.write("empty.ddl", "\n")
        self.refuses("diff empty.ddl a.csv", 2, "EMPTY_SCHEMA")
