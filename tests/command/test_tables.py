"""The Delta format: statistics, partitions, checkpoints, and the tables of other writers."""

import datetime
import json
import os
import shutil
import sqlite3
from contextlib import closing
from decimal import Decimal

from support import HAS_ARROW, STORED
from tables import TableTest

if HAS_ARROW:
    import deltalake
    import pyarrow
    import pyarrow.parquet


class OwnTables(TableTest):
    def test_statistics_bound_every_value(self):
        self.land(
            "a.jsonl",
            '{"n":5,"d":1.25,"s":"b","day":"2025-03-09","o":{"k":2}}\n{"n":-3,"d":10.5,"s":"a","o":{"k":1}}\n',
        )
        self.load()
        stats = json.loads(self.actions("add")[0]["stats"])
        self.assertEqual(stats["numRecords"], 2)
        self.assertEqual(stats["minValues"], {"n": -3, "d": 1.25, "s": "a", "day": "2025-03-09", "o": {"k": 1}})
        self.assertEqual(stats["maxValues"], {"n": 5, "d": 10.5, "s": "b", "day": "2025-03-09", "o": {"k": 2}})
        self.assertEqual((stats["nullCount"]["day"], stats["nullCount"]["_rescued_data"]), (1, 2))

    def test_no_reader_skips_a_row_by_the_statistics(self):
        long = "é" * 100
        self.land("a.csv", f"s,at,f,d\n{long},2025-03-09T10:00:00.123456Z,NaN,12345678901234567890.123456789\n")
        self.load("--auto -o 'schemaHints=f DOUBLE'")
        engine = deltalake.QueryBuilder().register("t", deltalake.DeltaTable(self.folder / "t"))
        for condition in (
            f"s = '{long}'",
            "\"at\" > '2025-03-09T10:00:00.1234Z'",
            "isnan(f)",
            "d > arrow_cast('12345678901234567890.123456788', 'Decimal128(29, 9)')",
        ):
            self.assertEqual(engine.execute(f"select s from t where {condition}").read_all().num_rows, 1, condition)

    def test_no_value_without_a_bound_hides_its_file_from_a_filter(self):
        end = datetime.datetime(9999, 12, 31, 23, 59, 59, 999999)
        self.land("a.csv", f"v,x,b,until\n1,1.5,true,2026-01-01 00:00:00\n2,2.5,false,{end}\n")
        self.land("b.csv", "v,x\n3,1.5\n4,Infinity\n")
        self.land("c.csv", "v,x\n5,1.5\n6,NaN\n")
        self.load("--auto -o maxFilesPerTrigger=1 -o 'schemaHints=x DOUBLE'")
        table = deltalake.DeltaTable(self.folder / "t")
        for condition, values in {
            ("x", ">", 2.0): [2, 4],
            ("x", "=", 1.5): [1, 3, 5],
            ("x", "!=", 1.5): [2, 4, 6],
            ("b", "=", True): [1],
            ("until", "<", datetime.datetime(2027, 1, 1)): [1],
            ("until", "=", end): [2],
        }.items():
            self.assertEqual(sorted(table.to_pyarrow_table(filters=[condition])["v"].to_pylist()), values, condition)
        highest = json.loads(self.actions("add")[0]["stats"])["maxValues"]
        self.assertEqual((highest["until"], highest["b"]), (end.isoformat(), True))

    def test_a_partition_column_may_have_any_name_that_a_folder_can(self):
        self.land("a.csv", "v,sold on,größe in %,a.b#\n1,x y,2,z\n")
        self.load("--auto -o 'partitionBy=sold on,größe in %,a.b#'")
        self.assertEqual(len(list(self.folder.glob("t/sold on=x%20y/größe in %=2/a.b#=z/*.parquet"))), 1)

    def test_a_timestamp_partition_names_its_zone_and_an_old_one_is_in_utc(self):
        self.land("a.csv", "v,at,local\n1,2026-01-01T00:30:00Z,2026-01-01T00:30:00\n")
        self.load("--auto -o partitionBy=at,local")
        values = self.actions("add")[0]["partitionValues"]
        self.assertEqual(values, {"at": "2026-01-01T00:30:00Z", "local": "2026-01-01 00:30:00"})
        rows = self.cat()
        commit = self.folder / f"t/_delta_log/{0:020}.json"
        commit.write_text(commit.read_text().replace('"at":"2026-01-01T00:30:00Z"', '"at":"2026-01-01 00:30:00"'))
        self.assertEqual(self.cat(), rows)

    def test_the_folder_of_a_timestamp_is_spelled_as_other_writers_do(self):
        at = datetime.datetime(2026, 1, 1, 0, 30, tzinfo=datetime.UTC)
        deltalake.write_deltalake(self.folder / "t", pyarrow.table({"v": [1], "at": [at]}), partition_by=["at"])
        self.land("a.csv", "v,at\n2,2026-01-02T00:30:00Z\n3,2026-01-03T02:30:00.5+02:00\n")
        self.load()
        self.assertEqual(
            sorted(path.name for path in self.folder.glob("t/at=*"))[1:],
            ["at=2026-01-02%2000%3A30%3A00", "at=2026-01-03%2000%3A30%3A00.500000"],
        )

    def test_a_checkpoint_that_is_empty_or_cut_is_passed_over_while_the_commits_are_there(self):
        self.unreadable.add("t")
        for value in range(21):
            self.land(f"{value}.csv", f"v\n{value}\n")
        stale = self.write("t/_delta_log/._last_checkpoint.crc", "of an earlier file")
        self.load("--auto -o maxFilesPerTrigger=1")
        self.assertFalse(stale.exists())
        older, newer = sorted(self.folder.glob("t/_delta_log/*.checkpoint.parquet"))
        for path, size in (newer, 100), (newer, 0), (older, 0):
            path.write_bytes(path.read_bytes()[:size])
            self.assertEqual(self.values(), list(range(21)))
        (self.folder / f"t/_delta_log/{0:020}.json").unlink()
        self.refuses("cat t", 1, newer.name)

    def test_partition_values_stay_text_and_stay_in_the_table(self):
        keys = ["a", "../../up", "a b%20/c=d", "größe", None, "x" * 250, "a"]
        self.land("a.jsonl", "".join(json.dumps({"k": key, "v": value}) + "\n" for value, key in enumerate(keys)))
        self.load("--auto -o partitionBy=K")
        self.assertEqual({row["v"]: row.get("k") for row in self.cat()}, dict(enumerate(keys)))
        self.assertEqual({path.parent.parent.name for path in self.folder.rglob("*.parquet")}, {"t"})
        self.assertEqual(len(self.actions("add")), 6)
        self.land("b.jsonl", '{"k":"a","v":7}\n')
        self.refuses("load in t --auto -o partitionBy=v", 2, "partitioned by")

    def test_partition_columns_have_types_and_widen(self):
        for name, row in (
            ("a", "1,2025-03-09,true,2025-03-09T10:00:00.5Z,7"),
            ("b", "2,2025-03-10,false,2025-03-09T11:00:00Z,2.5"),
        ):
            self.land(f"{name}.csv", f"v,day,b,at,n\n{row}\n")
            self.load("--auto -o partitionBy=day,b,at,n")
        rows = sorted(self.cat(), key=lambda row: row["v"])
        self.assertEqual(rows[0], {"v": 1, "day": "2025-03-09", "b": True, "at": "2025-03-09T10:00:00.500000Z", "n": 7})

    def test_a_checkpoint_stands_for_the_log_before_it(self):
        for value in range(12):
            self.land(f"{value}.csv", f"v\n{value}{'.5' * (value == 3)}\n")
        self.load("--auto -o maxFilesPerTrigger=1")
        self.assertEqual(json.loads((self.folder / "t/_delta_log/_last_checkpoint").read_text())["version"], 10)
        for commit in sorted(self.folder.glob("t/_delta_log/*.json"))[:10]:
            commit.unlink()
        self.land("last.csv", "v\n12\n")
        self.load()
        self.assertEqual(self.values(), [0, 1, 2, 3.5, *range(4, 13)])

    def test_a_damaged_table_is_refused(self):
        self.unreadable.add("t")
        for value in range(3):
            self.land(f"{value}.csv", f"v\n{value}\n")
        self.load("--auto -o maxFilesPerTrigger=1")
        (self.folder / "t" / self.actions("add")[0]["path"]).unlink()
        self.refuses("cat t", 1, "PATH_NOT_FOUND")
        commits = sorted(self.folder.glob("t/_delta_log/*.json"))
        commits[2].write_bytes(commits[2].read_bytes()[:-30])
        self.refuses("cat t", 1, commits[2].name)
        commits[1].unlink()
        self.refuses("load in t --auto", 1, "lacks version 1")

    def test_a_stored_table_and_its_checkpoint_go_on(self):
        for sample in "table-1", "table-2":
            shutil.rmtree(self.folder / "t", ignore_errors=True)
            shutil.copytree(STORED / sample, self.folder / "t")
            link = {"latest.csv": "SKIPPED_LINK"} if sample == "table-2" else {}
            self.assertEqual(self.states(), {"1.csv": "INGESTED", "2.csv": "INGESTED"} | link)
            self.land("3.csv", "v,w\n3,2025-03-09\n")
            self.load()
            self.assertEqual(self.cat(), [{"v": 1}, {"v": 2.5}, {"v": 3, "w": "2025-03-09"}])
            self.assertEqual(self.batches(), [0, 1, 2])

    def test_a_stored_table_keeps_its_held_file_its_preset_and_its_columns_recipe(self):
        shutil.copytree(STORED / "table-3", self.folder / "t")
        self.assertEqual(self.states(), {"1.csv": "INGESTED", "2.csv": "INGESTED", "bad.csv": "FAILED"})
        self.assertIn("INVALID_ENCODING", self.lines("state t")[-1]["reason"])
        self.feed("v,due\n3,25.05.2026\n", flags="")
        self.assertEqual(self.ddl("schema t").split(", ")[0], "v DECIMAL(11,1)")
        self.assertEqual(self.cat(), [{"v": 1}, {"v": 2.5, "due": "2026-05-24"}, {"v": 3, "due": "2026-05-25"}])

    def test_a_stored_checkpoint_of_format_4_goes_on(self):
        shutil.copytree(STORED / "table-3", self.folder / "t")
        shutil.copytree(STORED / "checkpoint-4", self.folder / "t/_widen/checkpoint", dirs_exist_ok=True)
        self.feed("v\n3\n")
        self.assertEqual((self.values(), self.batches()), ([1, 2.5, 3], [0, 1, 2]))
        with closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state:
            self.assertEqual(state.execute("SELECT listed FROM progress").fetchall(), [(1798571360000000,)])

    def test_each_stored_checkpoint_knows_its_files_in_another_folder(self):
        for sample in "table-1", "table-2", "table-3", "table-5":
            shutil.rmtree(self.folder / "t", ignore_errors=True)
            shutil.copytree(STORED / sample, self.folder / "t")
            before = self.cat()
            first = self.lines("state t")[0]
            path = self.write("in/1.csv", "v;kg\n1;1,250\n1;1.234,5\n" if sample == "table-5" else "x" * first["size"])
            if sample != "table-5":  # Without a hash, its size and time tell.
                micros = round(datetime.datetime.fromisoformat(first["create_time"]).timestamp() * 10**6)
                os.utime(path, ns=(micros * 1000, micros * 1000))
            self.load()
            self.assertEqual(self.cat(), before, sample)
            shutil.rmtree(self.folder / "t/_widen")
            self.refuses("load in t --auto", 1, "CHECKPOINT_MISMATCH")

    def test_a_stored_table_keeps_the_origins_of_its_texts_and_its_last_vacuum(self):
        shutil.copytree(STORED / "table-5", self.folder / "t")
        self.write(f"t/{self.actions('remove')[0]['path']}", "It may be deleted at any moment.")
        self.refuses("sql --warehouse . 'RESTORE t VERSION AS OF 0'", 1, "DELTA_RESTORE_MISSING_DATA_FILES")
        self.widen("retype t 'kg DOUBLE'")
        self.assertEqual(self.cat(), [{"v": 1, "kg": 1.25}, {"v": 1, "kg": 1234.5}, {"v": 2, "kg": 1250}])

    def test_a_batch_that_a_stored_checkpoint_left_open_is_known_in_its_table(self):
        for sample in "table-1", "table-2":
            shutil.rmtree(self.folder / "t", ignore_errors=True)
            shutil.copytree(STORED / sample, self.folder / "t")
            with closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state:
                state.executescript(
                    "UPDATE progress SET committed = 0;"
                    "UPDATE files SET state = 1 WHERE CAST(path AS TEXT) LIKE '%/2.csv'"
                )
            self.assertEqual(self.states()["2.csv"], "PROCESSING")
            self.load()
            self.assertEqual((self.states()["2.csv"], self.values()), ("INGESTED", [1, 2.5]))

    def test_a_later_or_damaged_checkpoint_is_refused(self):
        self.load()
        path = self.folder / "t/_widen/checkpoint/files.sqlite"
        with closing(sqlite3.connect(path)) as state:
            state.execute("PRAGMA user_version = 1000")
        self.refuses("load in t", 1, "UNSUPPORTED_FORMAT_VERSION")
        path.write_text("no database " * 100)
        self.refuses("load in t", 1, "INVALID_CHECKPOINT")


class OtherWriters(TableTest):
    def make(self, columns, **settings):
        deltalake.write_deltalake(self.folder / "t", pyarrow.table(columns), **settings)

    def test_a_load_takes_the_table_s_types_and_partitions(self):
        self.make(
            {
                "v": pyarrow.array([1], pyarrow.int16()),
                "price": pyarrow.array([Decimal("1.50")], pyarrow.decimal128(9, 2)),
                "day": [datetime.date(2025, 3, 9)],
                "code": ["007"],
            },
            partition_by="day",
        )
        deltalake.DeltaTable(self.folder / "t").create_checkpoint()
        self.land("a.csv", "code,v,price,day\n8,2,3,2025-03-10\n")
        self.load()
        self.assertEqual(
            self.ddl("schema t"), "v SMALLINT, price DECIMAL(9,2), day DATE, code STRING, _rescued_data STRING"
        )
        self.assertEqual(self.cat()[1], {"v": 2, "price": 3, "day": "2025-03-10", "code": "8"})

    def test_loads_go_on_after_another_writer_deleted_and_compacted(self):
        for value in range(3):
            self.land(f"{value}.csv", f"v\n{value}\n")
            self.load()
        table = deltalake.DeltaTable(self.folder / "t")
        table.delete("v = 1")
        table.optimize.compact()
        table.create_checkpoint()
        table.vacuum(0, dry_run=False, enforce_retention_duration=False, full=True)
        self.land("3.csv", "v\n3\n")
        self.load()
        self.assertEqual(sorted(self.values()), [0, 2, 3])

    def test_not_null_is_enforced(self):
        schema = pyarrow.schema([pyarrow.field("v", pyarrow.int32(), nullable=False), ("w", pyarrow.string())])
        self.make(pyarrow.table({"v": [1], "w": ["a"]}, schema))
        self.land("a.csv", "v,w\n2,b\n,c\n")
        self.refuses("load in t --auto", 1, "NOT NULL")
        self.assertEqual(self.values(), [1])

    def test_a_feature_that_is_not_implemented_is_refused_by_name(self):
        self.unreadable.add("t")
        self.make({"v": [1]})
        self.land("a.csv", "v\n2\n")
        protocol = {
            "minReaderVersion": 3,
            "minWriterVersion": 7,
            "readerFeatures": [],
            "writerFeatures": ["icebergCompatV2"],
        }
        self.write(f"t/_delta_log/{1:020}.json", json.dumps({"protocol": protocol}))
        self.refuses("load in t --auto", 1, "icebergCompatV2")
        self.assertEqual(self.values(), [1])
        self.write(
            f"t/_delta_log/{2:020}.json", json.dumps({"protocol": protocol | {"readerFeatures": ["catalogManaged"]}})
        )
        self.refuses("cat t", 1, "catalogManaged")
        self.assertFalse((self.folder / "t/_widen").exists())


class Protocols(TableTest):
    """Tables as PROTOCOL.md allows them, made by hand."""

    def make(self, name, versions, mode=None, kind="long", values=(1, 2), **writing):
        field = {"name": "v", "type": kind, "nullable": True, "metadata": {}}
        schema = json.dumps({"type": "struct", "fields": [field]})
        metadata = {"id": name, "format": {"provider": "parquet", "options": {}}, "schemaString": schema}
        metadata |= {"partitionColumns": [], "configuration": {"delta.columnMapping.mode": mode} if mode else {}}
        keys = "minReaderVersion", "minWriterVersion", "writerFeatures", "readerFeatures"
        data = self.write(f"{name}/part-0.parquet", "")
        pyarrow.parquet.write_table(pyarrow.table({"v": values}), data, store_schema=False, **writing)
        added = {"path": data.name, "partitionValues": {}, "size": data.stat().st_size, "modificationTime": 0}
        actions = {"protocol": dict(zip(keys, versions, strict=False)), "metaData": metadata}
        actions |= {"add": added | {"dataChange": True}}
        self.write(f"{name}/_delta_log/{0:020}.json", "\n".join(json.dumps({k: v}) for k, v in actions.items()))

    def test_a_mode_of_mapping_without_its_feature_or_its_names_hides_no_value(self):
        self.land("a.csv", "v,at\n3,2025-03-09 10:00\n")
        cases = [((1, 2), "name"), ((1, 2), "id"), ((1, 5), "name"), ((1, 7, []), "Name"), ((2, 5), "name")]
        for number, (versions, mode) in enumerate(cases):
            self.make(f"t{number}", versions, mode)
            self.widen(f"load in t{number} --auto")
            self.assertEqual(self.values(f"t{number}"), [1, 2, 3], versions)
            self.widen(f"sql --warehouse . 'RESTORE t{number} VERSION AS OF 0'")
            self.assertEqual(self.values(f"t{number}"), [1, 2], versions)

    def test_turning_mapping_on_binds_the_readers(self):
        for number, versions in enumerate([(1, 5), (1, 6), (1, 7, ["columnMapping"])]):
            self.make(f"t{number}", versions)
            mapped = "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
            self.widen(
                f'sql --warehouse . "ALTER TABLE t{number} {mapped}; ALTER TABLE t{number} RENAME COLUMN v TO w"'
            )
            self.assertEqual(self.actions("protocol", f"t{number}")[-1]["minReaderVersion"], 2)
            self.assertEqual(self.cat(f"t{number}"), [{"w": 1}, {"w": 2}])

    def test_the_table_tells_whether_a_time_has_a_zone(self):
        times, features = [datetime.datetime(2020, 1, 2, 3)], ["timestampNtz"]
        self.make("t", (3, 7, features, features), None, "timestamp_ntz", times, use_deprecated_int96_timestamps=True)
        self.make("u", (1, 2), None, "timestamp", times)
        self.assertEqual((self.values("t"), self.values("u")), (["2020-01-02T03:00:00"], ["2020-01-02T03:00:00Z"]))
        self.unreadable |= {"t", "u"}

    def test_wide_rows_that_are_mostly_null_keep_every_value(self):
        kinds = [7, 2.5, "x", {"a": [1, None]}, True, 10**20]
        rows = [{"id": row, f"k{row % 600}": kinds[row % 6]} for row in range(9000)]
        self.land("a.json", "\n".join(map(json.dumps, rows)))
        self.load()
        self.assertEqual(self.cat(), rows)
