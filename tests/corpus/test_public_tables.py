"""Public files through the loader: the COVID-19 daily reports of Johns Hopkins CSSE, the test files of Apache Parquet,
Avro and ORC, and the golden tables of Delta Lake.
"""

import csv
import io
import json
import shutil
import sys
from pathlib import Path

import fastavro
import pyarrow.orc
import pyarrow.parquet
from public_files import CORPUS, files_of

sys.path.append(str(Path(__file__).parent.parent / "command"))
import tables

REFUSED = {"TestOrcFile.testUnionAndTimestamp.orc": "union", "TestOrcFile.testTimestamp.orc": "top-level struct"}


def plain(value):
    """Maps as pairs, and times without their zone, since pyarrow gives INT96 none."""
    if isinstance(value, dict):
        return [(name, plain(part)) for name, part in value.items()]
    if isinstance(value, list | tuple):
        return type(value)(map(plain, value))
    return value.replace(tzinfo=None) if hasattr(value, "tzinfo") else "NaN" if value != value else value


def without_nanoseconds(table):
    fields = [
        field.with_type(pyarrow.timestamp("us")) if field.type == pyarrow.timestamp("ns") else field
        for field in table.schema
    ]
    return table.cast(pyarrow.schema(fields), safe=False)


class PublicTables(tables.TableTest):
    def loaded(self, path):
        table = f"t{next(self.clock)}"
        self.widen(f"load {path} {table} --auto")
        return self.arrow(f"cat {table}")

    def test_the_covid_reports_arrive_one_by_one(self):
        deaths = []
        for path in files_of("covid-daily/*.csv"):
            self.land(path.name, path.read_bytes())
            self.load()
            deaths += [
                int(row["Deaths"]) if row["Deaths"] else None
                for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())
            ]
        self.assertEqual([row.get("Deaths") for row in self.cat()], deaths)

    def test_the_sniffed_covid_reports_never_widen(self):
        for path in files_of("covid-daily/*.csv"):
            self.land(path.name, path.read_bytes())
            self.load("--sniff")
            self.assertNotIn(" -> ", self.said)
        self.assertNotIn("typeWidening", str(self.actions("protocol")))
        self.assertEqual(self.arrow("cat t").num_rows, len(self.rows("in --auto")))

    def test_parquet_files_keep_their_values(self):
        for path in files_of("parquet/*.parquet"):
            with self.subTest(path.name):
                ours = self.loaded(path)
                theirs = pyarrow.parquet.read_table(path, coerce_int96_timestamp_unit="us")
                self.assertEqual(ours["_rescued_data"].null_count, ours.num_rows)
                ours = ours.select(theirs.column_names)
                # Python's own times end with the year 9999, and Arrow's NaN equals nothing.
                if ours != theirs.cast(ours.schema):
                    self.assertEqual(plain(ours.to_pylist()), plain(theirs.to_pylist()))

    def test_orc_files_keep_their_values(self):
        for path in files_of("orc/*.orc"):
            with self.subTest(path.name):
                if path.name in REFUSED:
                    self.refuses(f"load {path} {path.stem} --auto", 1, REFUSED[path.name])
                    continue
                ours, theirs = self.loaded(path), pyarrow.orc.read_table(path)
                rows = zip(ours.to_pylist(), without_nanoseconds(theirs).to_pylist(), strict=True)
                for number, (row, expected) in enumerate(rows):
                    for name, text in json.loads(row.pop("_rescued_data") or "{}").items():
                        if name != "_file_path":
                            self.assertEqual(
                                pyarrow.scalar(text).cast("timestamp[ns]").value, theirs[name][number].value
                            )
                            expected[name] = None
                    self.assertEqual(plain(row), plain(expected))

    def test_avro_files_keep_their_values(self):
        def without_members(value):
            if not isinstance(value, dict):
                return value
            if all(name.startswith("member") for name in value):
                return without_members(next((part for part in value.values() if part is not None), None))
            return {name: without_members(part) for name, part in value.items()}

        for path in files_of("avro/**/*.avro"):
            with self.subTest(path.name), path.open("rb") as file:
                ours = self.loaded(path).drop_columns("_rescued_data").to_pylist()
                # fastavro takes all metadata for text, so a sync marker there is replaced by letters.
                data = file.read()
                data = data.replace(data[-16:], b"x" * 16)
                self.assertEqual(list(map(without_members, ours)), list(fastavro.reader(io.BytesIO(data))))

    def golden(self, name):
        return shutil.copytree(CORPUS / "delta-golden" / name, self.folder / name).name

    def test_golden_tables_take_their_own_rows_again(self):
        self.unreadable.add("basic-decimal-table")  # deltalake fails on its negative partition values, untouched too.
        for name in sorted({path.name for path in files_of("delta-golden/*")} - {"log-replay-dv-key-cases"}):
            with self.subTest(name):
                table = self.golden(name)
                before = self.arrow(f"cat {table}")
                self.write(f"{name}.parquet", self.widen(f"cat {table} --to parquet"))
                self.widen(f"load {name}.parquet {table} -o schemaEvolutionMode=none")
                self.widen(f"rewrite {table}")
                self.assertGreater(before.num_rows, 0)
                self.assertEqual(
                    tables.in_any_order(self.arrow(f"cat {table}")), sorted(tables.in_any_order(before) * 2)
                )

    def test_the_golden_widened_tables_are_read_in_their_new_types(self):
        old, new = self.arrow(f"cat {self.golden('type-widening')}").to_pylist()
        self.assertEqual((old["byte_long"], new["byte_long"]), (1, 2**63 - 1))
        self.assertEqual((old["int_double"], old["long_decimal"]), (7.0, 4))
        self.assertEqual(str(old["date_timestamp_ntz"]), "2024-09-09 00:00:00")
        old, new = self.cat(self.golden("type-widening-nested"))
        self.assertEqual(old, {"struct": {"a": 1}, "map": {"2": 3}, "array": [4, 5]})
        self.assertEqual(new["array"], [2**63 - 1, -(2**63)])

    def test_deleted_rows_are_left_out_and_stay_deleted_under_an_append(self):
        self.unreadable.add(self.golden("log-replay-dv-key-cases"))
        kept = sorted(set(range(50)) - {0, 7, 14})
        self.assertEqual(sorted(row["id"] for row in self.cat("log-replay-dv-key-cases")), kept)
        self.land("a.csv", "id\n77\n")
        self.widen("load in log-replay-dv-key-cases --auto")
        table = tables.deltalake.DeltaTable(self.folder / "log-replay-dv-key-cases")
        rows = tables.deltalake.QueryBuilder().register("t", table).execute("select id from t").read_all()
        self.assertEqual(sorted(rows["id"].to_pylist()), [*kept, 77])
