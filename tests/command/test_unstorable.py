"""Names, shapes and values that a table cannot hold: none is lost, and none blocks the loader for good."""

import io
import json

from statements import SqlTest
from support import HAS_ARROW
from tables import rescued

if HAS_ARROW:
    import pyarrow.parquet

NUL = '{"a":2,"a\\u0000b":8,"o":{"\\u0000":1}}\n'


def nested(levels):
    return '{"v":2,"d":' + '{"a":' * levels + "1" + "}" * (levels + 1)


class Columns(SqlTest):
    def test_a_nul_in_a_name_stays_in_arrow_and_parquet(self):
        self.land("a.json", NUL)
        parquet = pyarrow.parquet.read_table(io.BytesIO(self.widen("read in --auto --to parquet")))
        for table in self.arrow("read in --auto"), parquet:
            self.assertEqual(table.to_pylist(), [json.loads(NUL) | {"_rescued_data": None}])

    def test_sql_refuses_it(self):
        self.land("a.json", NUL)
        self.sql("CREATE TABLE t (v INT)")
        self.fails("SELECT * FROM read_files('in')", "NUL")
        self.fails("COPY INTO t FROM 'in' FILEFORMAT = JSON COPY_OPTIONS (mergeSchema = true)", "NUL")

    def test_the_error_names_the_file_and_the_mended_file_loads(self):
        for number, (text, cause) in enumerate([(nested(63), "63 levels"), (NUL, "NUL")] * 2):
            table = f"t{number}" if number < 2 else "t0"
            self.land(f"{number}-good.json", '{"v":1}')
            self.land(f"{number}-bad.json", text)
            self.refuses(f"load in {table} --auto", 1, f"{number}-bad.json: [")
            self.assertIn(cause, self.said)
            self.land(f"{number}-bad.json", '{"v":2}')
            self.widen(f"load in {table} --auto")
            self.assertEqual(self.columns(table), "v BIGINT, _rescued_data STRING")

    def test_the_remedies_work(self):
        self.land("a.json", nested(63))
        self.refuses("read in --auto --to parquet -o schemaLocation=s", 1, "set schemaHints=d STRING")
        self.assertFalse((self.folder / "s").exists())
        self.load("--auto -o 'schemaHints=d STRING'")
        self.assertEqual(json.loads(self.cat()[0]["d"]), json.loads(nested(63))["d"])
        self.land("b.json", NUL)
        self.load("--auto -o ignoreCorruptFiles=true")
        self.assertEqual(self.states()["b.json"], "SKIPPED_CORRUPTED")

    def test_the_deepest_column_is_written(self):
        self.unreadable.add("t")
        self.land("a.json", nested(62))
        self.load()
        self.assertEqual(self.cat(), [json.loads(nested(62))])

    def test_such_a_column_that_an_earlier_release_saved_is_forgotten(self):
        self.write("deep.json", nested(70))
        self.widen("read deep.json --auto -o schemaLocation=t/_widen/schema")
        self.land("a.json", '{"v":1}')
        self.load()
        self.assertEqual(self.columns(), "v BIGINT, _rescued_data STRING")


class Values(SqlTest):
    def rescued(self):
        return {row["v"]: rescued(row) if "_rescued_data" in row else {} for row in self.cat()}

    def test_text_that_cannot_be_a_partition_is_rescued(self):
        long = "é" * 43
        path = self.land("a.csv", f'v,p,n\n1,a,1\n2,"",1\n3,{long},x\n4,{"x" * 253},1\n')
        self.load("--auto -o partitionBy=p -o 'schemaHints=n INT'")
        self.assertIn("p: 2 values, not storable", self.said)
        self.assertEqual(self.rescued(), {1: {}, 2: {"p": ""}, 3: {"p": long, "n": "x"}, 4: {}})
        self.assertEqual({row["v"]: row.get("p") for row in self.cat()}, {1: "a", 2: None, 3: None, 4: "x" * 253})
        self.assertIn({"v": 2, "n": 1, "_rescued_data": f'{{"p":"","_file_path":"{path}"}}'}, self.cat())
        self.fails("INSERT INTO t (v, p) VALUES (5, '')", "DELTA_INVALID_PARTITION_VALUE")
        self.fails(f"INSERT INTO t (v, p) VALUES (5, '{long}')", "too long for the name of a folder")

    def test_without_a_rescue_column_it_is_counted(self):
        self.land("a.csv", '1,""\n')
        self.load("--databricks --schema 'v INT, p STRING' -o partitionBy=p -q")
        self.assertIn("1 dropped", self.said)
        self.assertEqual(self.cat(), [{"v": 1}])

    def test_blank_text_in_a_column_without_a_type_is_rescued_and_leaves_the_type_open(self):
        self.feed('v,w\n1,""\n', "v,w\n2,  \n", "v,w\n3,2025-03-09\n")
        self.assertEqual(self.columns(), "v INT, w DATE, _rescued_data STRING")
        self.assertEqual(self.rescued(), {1: {"w": ""}, 2: {"w": "  "}, 3: {}})
