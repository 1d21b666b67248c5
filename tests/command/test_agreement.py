"""Each rule is written once, so every format and every command must show the same one."""

import json
import os
import random
from decimal import Decimal

from statements import SqlTest
from support import HAS_ARROW

if HAS_ARROW:
    import pyarrow as pa
    import pyarrow.parquet

VALUES = {
    "int64": [0, -7, 128, 2**31, 2**53 + 1],
    "float64": [0.1, 3.0, -2.5, 16777217.0, 1e-30],
    "bool": [True, False],
    "string": ["", "12", "007", "true", "2025-03-09", "2025-03-09T17:45:10Z", "n/a"],
}
TYPES = ["BOOLEAN", "TINYINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(5,1)", "DATE", "TIMESTAMP", "STRING"]


def column(chance, depth=0):
    """Arrow's type, a maker of values, and the DDL of a type that may not hold them."""
    kind = chance.choice([*VALUES, *(["list", "struct"] if depth < 2 else [])])
    if kind in VALUES:
        return pa.type_for_alias(kind), lambda: chance.choice([None, *VALUES[kind]]), chance.choice(TYPES)
    type, make, ddl = column(chance, depth + 1)
    if kind == "list":
        return pa.list_(type), lambda: [make() for _ in range(chance.randrange(3))], f"ARRAY<{ddl}>"
    return pa.struct({"a": type, "b": type}), lambda: {"a": make(), "b": make()}, f"STRUCT<a: {ddl}>"


class Agreement(SqlTest):
    def test_json_and_parquet_give_the_same_rows_and_rescues(self):
        for seed in range(12):
            chance = random.Random(seed)
            columns = {f"c{number}": column(chance) for number in range(10)}
            rows = [{name: make() for name, (_, make, _) in columns.items()} for _ in range(20)]
            self.write("a.json", "\n".join(map(json.dumps, rows)))
            schema = pa.schema({name: type for name, (type, _, _) in columns.items()})
            pa.parquet.write_table(pa.Table.from_pylist(rows, schema), self.folder / "a.parquet")
            ddl = ", ".join(f"{name} {ddl}" for name, (_, _, ddl) in columns.items())
            outputs = [
                self.widen(f"read a.{format} --auto --schema '{ddl}'").decode().replace(f"a.{format}", "a")
                for format in ("json", "parquet")
            ]
            self.assertEqual(*outputs, f"seed {seed}")

    def test_a_folder_has_one_type_and_text_in_every_format(self):
        for values, expected in ((["12.50", "1"], [1, Decimal("12.50")]), (["12.50", "n%2Fa"], ["12.50", "n/a"])):
            outputs = set()
            for format in ("csv", "parquet"):
                for value in values:
                    path = self.write(f"{format}{values[1]}/rate={value}/a.{format}", "k\n1\n")
                    if format == "parquet":
                        pa.parquet.write_table(pa.table({"k": pa.array([1], pa.int32())}), path)
                outputs.add(self.widen(f"read {format}{values[1]} --auto"))
            (output,) = outputs
            self.assertEqual([json.loads(line, parse_float=Decimal)["rate"] for line in output.splitlines()], expected)

    def test_every_command_sees_the_same_files(self):
        names = [
            "a.csv",
            "b.csv.part",
            "c.csv~",
            ".d.csv",
            "_e.csv",
            "f.json",
            "g.txt",
            "sub/h.csv",
            "_sub/i.csv",
            "sub/x/j.csv",
        ]
        for name in names:
            self.land(name, f"name\n{name}\n")
        os.symlink("nowhere", self.folder / "in/gone.csv")
        os.symlink("a.csv", self.folder / "in/link.csv")
        os.symlink("..", self.folder / "in/sub/loop")
        cases = [
            ("in", {}, ["a.csv", "g.txt", "sub/h.csv", "sub/x/j.csv"]),
            ("in/*", {}, ["a.csv", "g.txt", "sub/h.csv", "sub/x/j.csv"]),
            ("in/*/*.csv", {}, ["sub/h.csv"]),
            ("in/{a,sub/x/*}.csv", {}, ["a.csv", "sub/x/j.csv"]),
            ("in/_*", {}, ["_e.csv", "_sub/i.csv"]),
            ("in/*.{json,part}", {}, ["b.csv.part", "f.json"]),
            ("in/f.json", {}, ["f.json"]),
            ("in", {"pathGlobFilter": "[ah].*"}, ["a.csv", "sub/h.csv"]),
            ("in", {"modifiedAfter": "2023-11-14T22:13:26Z", "modifiedBefore": "2023-11-14T22:13:29Z"}, ["sub/h.csv"]),
        ]
        for number, (path, filters, expected) in enumerate(cases):
            with self.subTest(path=path, filters=filters):
                flags = " ".join(f"-o '{key}={value}'" for key, value in {"format": "csv", **filters}.items())
                options = {"header": "true", **filters}
                arguments = "".join(f", {key} => '{value}'" for key, value in options.items())
                settings = ", ".join(f"'{key}' = '{value}'" for key, value in options.items())
                self.widen(f"load '{path}' loaded{number} {flags}")
                self.sql(f"CREATE TABLE c{number} (name STRING)")
                self.sql(f"COPY INTO c{number} FROM '{path}' FILEFORMAT = CSV FORMAT_OPTIONS ({settings})")
                queried = self.sql(f"SELECT name FROM read_files('{path}', format => 'csv'{arguments})")
                for rows in (
                    self.rows(f"'{path}' {flags}"),
                    self.cat(f"loaded{number}"),
                    self.cat(f"c{number}"),
                    queried,
                ):
                    self.assertEqual(sorted(row["name"] for row in rows), expected)
