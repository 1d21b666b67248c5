"""The first look, CSV as an output, chosen columns, and the readings that only an option turns on."""

import csv
import io
import json
import random
import re
import shlex

from support import CommandTest
from tables import TableTest


class FirstLook(CommandTest):
    def described(self, line):
        return {row.pop("column"): row for row in map(json.loads, self.widen(line).splitlines())}

    def test_each_column_and_each_nested_one(self):
        self.write("a.json", '{"k":1,"o":{"d":"2026-05-04"},"l":["x","y","x"]}\n{"k":6,"p":0.50}\n{"k":2,"p":1.25}\n')
        found = self.described("describe a.json")
        self.assertEqual(list(found), ["k", "o", "o.d", "l", "l.element", "p", "_rescued_data"])
        self.assertEqual([found["k"][name] for name in ("min", "max", "mean", "distinct")], ["1", "6", 3, 3])
        self.assertEqual(found["k"]["histogram"], [1, 1, 0, 0, 0, 1])
        self.assertEqual([found["p"][name] for name in ("min", "mean", "nulls")], ["0.50", 0.875, 1])
        self.assertEqual((found["o.d"]["type"], found["o.d"]["nulls"]), ("DATE", 2))
        self.assertEqual(found["l.element"]["commonest"], [{"value": "x", "count": 2}, {"value": "y", "count": 1}])
        self.assertEqual(self.described("a.json"), found)
        self.assertRegex(self.widen("a.json --to table").decode(), r"\nk +BIGINT +0 +3 +1 +6 +3 +██   █ +1 \(1\)")

    def test_threads_and_buffers_change_nothing(self):
        chance = random.Random(1)
        self.write(
            "a.csv",
            "k,x,t\n" + "".join(f"{k},{chance.random()},t{int(chance.paretovariate(0.1))}\n" for k in range(90_000)),
        )
        found = self.described("describe a.csv --threads 2")
        self.assertEqual([found[name]["exact"] for name in "kxt"], [False] * 3)
        self.assertEqual(found, self.described("describe a.csv --threads 1 -o maxBufferedBytes=0"))


class FirstLookAtTables(TableTest):
    def test_only_the_rows_that_the_table_has_count(self):
        self.feed("v\n1\n", "v\n2.5\n", flags="")
        self.assertEqual([self.lines("describe t")[0][name] for name in ("values", "max")], [2, "2.50"])


class CsvOutput(CommandTest):
    def test_it_reads_back_as_it_was(self):
        rows = [{"t": text, "n": 0.1} for text in ["", " a ", 'a"b', "a,b", "a\r\nb", "\\.", "007"]] + [{"n": -1e-300}]
        self.write("a.json", json.dumps(rows))
        self.widen("read a.json --output b.CSV")
        self.assertEqual(self.rows("b.CSV"), rows)
        self.write("a.json", '{"l":[1,null],"o":{"a":"x"},"at":"2026-05-04T10:00:00Z"}')
        self.assertEqual(
            self.widen("read a.json --to csv"),
            b'l,o,at,_rescued_data\r\n"[1,null]","{""a"":""x""}",2026-05-04T10:00:00Z,\r\n',
        )

    def test_a_spreadsheet_runs_no_text(self):
        formulas = ["=A1", " =1", "-2+cmd|x", "+1+1", "@SUM(A1)", "-B2", '+HYPERLINK ("x")', "-Sheet1!A1", "\uff1d1"]
        others = ["+1 555 0100", "+1 (555) 010-0100", "@name", "@name see (this)!", "-", "- an item", "-5", "a=b", "="]
        self.write("a.json", json.dumps([{"t": text} for text in others + formulas]))
        for option, mark in ("guard", "'"), ("keep", ""):
            written = csv.reader(io.StringIO(self.widen(f"read a.json --to csv -o formulas={option}").decode()))
            self.assertEqual([row[0] for row in written], ["t", *others, *(mark + text for text in formulas)])
        self.refuses("read a.json --output b.csv", 1, 'row 10 of "t"')
        self.assertFalse((self.folder / "b.csv").exists())
        self.write("a.json", '{"=A1":1}')
        self.refuses("read a.json --auto --to csv", 1, "the header")

    def test_an_ending_must_not_name_another_format(self):
        self.write("a.csv", "v\n1\n")
        for line in (
            "read --to jsonl --output b.csv",
            "read --output b.xlsx",
            "read --output b.csv.gz",
            "infer --output b.json",
        ):
            self.refuses(f"{line} a.csv", 2, "--output ends in")
        for line in "read --output b.json", "read --to csv --output b.txt", "sniff --output b.json":
            self.widen(f"{line} a.csv")


class Readings(CommandTest):
    def with_advice(self, name, text):
        self.write(name, text)
        before = self.rows(name)
        return before, self.rows(f"{name} " + " ".join(re.findall(r"try (.*)", self.said)))

    def test_percentages(self):
        before, after = self.with_advice("a.csv", "k;v\n1;12,5 %\n2;-0,05%\n3;1200%\n4;n/a\n")
        self.assertEqual(before[0]["v"], "12,5 %")
        self.assertEqual([row.get("v") for row in after], [0.125, -0.0005, 12, None])
        self.write("a.csv", "k,v\n1,1e3%\n2,007%\n3,%\n")
        self.assertEqual(self.ddl("infer a.csv -o percentages=true"), "k BIGINT, v STRING")

    def test_times_with_seven_digits(self):
        time = "2026-05-04T23:59:59.9999999+01:00"
        for name, text in ("a.csv", f"k,v\n1,{time}\n"), ("a.json", json.dumps({"k": 1, "v": time})):
            before, after = self.with_advice(name, text)
            self.assertEqual((before[0]["v"], after[0]["v"]), (time, "2026-05-04T22:59:59.999999Z"))

    def test_chosen_columns_have_the_types_of_a_whole_read(self):
        self.write("a.csv", "Unit price;n;t\n2,5;1.250;x\n1.000,5;950;y\n")
        for flags in "", "-o maxBufferedBytes=0":
            self.assertEqual(
                self.widen(f"read a.csv --columns T,n --limit 1 {flags}"), b'{"t":"x","n":1250,"_rescued_data":null}\n'
            )
        self.refuses("read a.csv --columns unit_prize", 2, '"Unit_price"')

    def test_json_meets_its_own_schema(self):
        self.write("in/a.json", '{"k":1}')
        self.write("in/b.json", '{"k":2,"o":{"a":1,"b":null}}')
        self.widen(f"check in --schema {shlex.quote(self.ddl('infer in'))}")
        self.refuses("check in --schema 'k INT, o STRUCT<b: INT>'", 1, "new column")
        self.widen("check in --schema 'k INT, o STRUCT<b: INT>' --allow-new")
        self.refuses("check in --schema 'k INT, t STRING NOT NULL' --allow-new", 1, "NOT NULL is broken")
