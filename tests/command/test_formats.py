"""Files that bring their own schema: Parquet, ORC, Avro, text and binaryFile."""

import datetime
import io
import json
import unittest
import uuid
from decimal import Decimal

from support import HAS_ARROW, WIDEN
from tables import TableTest, rescued

if HAS_ARROW:
    import fastavro
    import pyarrow
    import pyarrow.orc
    import pyarrow.parquet

HAS_AVRO = (WIDEN.parent / "widen-avro.so").exists()
AVRO_NAMES = {"int32": "int", "int64": "long"}


def avro(fields, rows, codec="null"):
    schema = {"type": "record", "name": "r", "fields": [{"name": name, "type": kind} for name, kind in fields.items()]}
    file = io.BytesIO()
    fastavro.writer(file, schema, rows, codec)
    return file.getvalue()


def columnar(extension, table):
    file = io.BytesIO()
    getattr(pyarrow, extension).write_table(table, file)
    return file.getvalue()


class Drift:
    """The same story in each format."""

    def land_row(self, **cells):
        row = {name: value for name, (_, value) in cells.items()}
        if self.extension == "avro":
            content = avro({name: AVRO_NAMES.get(kind, kind) for name, (kind, _) in cells.items()}, [row])
        else:
            schema = pyarrow.schema({name: kind for name, (kind, _) in cells.items()})
            content = columnar(self.extension, pyarrow.Table.from_pylist([row], schema))
        return self.land(f"{next(self.clock)}.{self.extension}", content)

    def test_columns_widen_and_join_and_misfits_are_rescued(self):
        self.land_row(v=("int32", 1), f=("float", 0.5))
        self.load()
        self.land_row(v=("int64", 3_000_000_000), f=("double", 0.1), w=("string", "x"))
        self.load()
        self.land_row(v=("string", "many"), f=("float", 2.0))
        self.load()
        self.assertEqual(self.ddl("schema t"), "v BIGINT, f DOUBLE, _rescued_data STRING, w STRING")
        rows = self.cat()
        self.assertEqual(rows[:2], [{"v": 1, "f": 0.5}, {"v": 3_000_000_000, "f": 0.1, "w": "x"}])
        self.assertEqual((rows[2]["f"], rescued(rows[2])), (2, {"v": "many"}))

    def test_without_widening_a_new_column_stops_once_and_a_wide_value_is_rescued(self):
        self.land_row(v=("int32", 1))
        self.load("--databricks -o mergeSchema=true")
        self.land_row(v=("int64", 3_000_000_000), w=("int32", 2))
        self.load("--databricks -o mergeSchema=true", 3)
        self.load("--databricks -o mergeSchema=true")
        self.assertEqual((self.cat()[1]["w"], rescued(self.cat()[1])), (2, {"v": 3_000_000_000}))

    def test_infer_and_read_take_it_too(self):
        path = self.land_row(v=("int32", 1), s=("string", "größe"))
        self.assertEqual(self.ddl("infer in"), "v INT, s STRING")
        self.assertEqual(self.rows(f"- -o format={self.extension}", stdin=path.read_bytes()), [{"v": 1, "s": "größe"}])

    def test_a_file_that_is_cut_short_is_refused(self):
        path = self.land_row(v=("int32", 1), s=("string", "some text"))
        whole = path.read_bytes()
        for size in (3, len(whole) // 2, len(whole) - 20, len(whole) - 1):
            path.write_bytes(whole[:size])
            self.refuses("load in t --auto", 1, "CORRUPT_FILE")


class Parquet(Drift, TableTest):
    extension = "parquet"

    def test_no_type_changes_a_value(self):
        table = pyarrow.table(
            {
                "u": pyarrow.array([2**64 - 1], "uint64"),
                "ns": pyarrow.array([1_000_000_001], pyarrow.timestamp("ns")),
                "m": pyarrow.array([[(1, b"\xff")]], pyarrow.map_(pyarrow.int32(), pyarrow.binary())),
                "nothing": [None],
            }
        )
        self.land("a.parquet", columnar("parquet", table))
        self.load()
        (row,) = self.cat()
        self.assertEqual(
            (row["u"], row["m"], rescued(row)), (2**64 - 1, {"1": "/w=="}, {"ns": "1970-01-01T00:00:01.000000001"})
        )

    def test_a_dictionary_whose_texts_come_to_over_two_gigabytes(self):
        self.unreadable.add("t")  # The others would hold it all in memory.
        texts = pyarrow.DictionaryArray.from_arrays([0] * 16_383 + [1], ["x" * 140_000, "y"])
        self.land("a.parquet", columnar("parquet", pyarrow.table({"s": texts})))
        self.load()
        stats = json.loads(self.actions("add")[0]["stats"])
        self.assertEqual((stats["numRecords"], stats["nullCount"]["s"], stats["maxValues"]["s"]), (16_384, 0, "y"))

    def test_the_legacy_calendar_is_rebased_or_refused(self):
        julian_year_1 = -719_164
        table = pyarrow.table(
            {
                "days": pyarrow.array([[julian_year_1, None, 0]], pyarrow.list_(pyarrow.date32())),
                "at": pyarrow.array([julian_year_1 * 86_400_000 + 1], pyarrow.timestamp("ms", "UTC")),
            }
        )
        marks = {"org.apache.spark.legacyDateTime": "", "org.apache.spark.timeZone": "UTC"}
        self.land("a.parquet", columnar("parquet", table.replace_schema_metadata(marks)))
        row = {"days": ["0001-01-01", None, "1970-01-01"], "at": "0001-01-01T00:00:00.001000Z"}
        self.assertEqual(self.rows("in"), [row])
        marks["org.apache.spark.timeZone"] = "Europe/Oslo"
        self.land("a.parquet", columnar("parquet", table.replace_schema_metadata(marks)))
        self.refuses("load in t", 1, "legacy calendar")


class Orc(Drift, TableTest):
    extension = "orc"


@unittest.skipUnless(HAS_AVRO, "this build has no Avro")
class Avro(Drift, TableTest):
    extension = "avro"

    def test_logical_and_nested_types(self):
        moment = datetime.datetime(2025, 3, 9, 10, 0, 0, 500_000, datetime.UTC)
        cells = {
            "d": ({"type": "bytes", "logicalType": "decimal", "precision": 25, "scale": 2}, Decimal("-12.50"), -12.5),
            "day": ({"type": "int", "logicalType": "date"}, moment.date(), "2025-03-09"),
            "at": ({"type": "long", "logicalType": "timestamp-millis"}, moment, "2025-03-09T10:00:00.500000Z"),
            "local": ({"type": "long", "logicalType": "local-timestamp-micros"}, 1, "1970-01-01T00:00:00.000001"),
            "id": ({"type": "string", "logicalType": "uuid"}, uuid.UUID(int=1), str(uuid.UUID(int=1))),
            "e": ({"type": "enum", "name": "e", "symbols": ["A", "B"]}, "B", "B"),
            "l": ({"type": "array", "items": ["null", "int"]}, [1, None], [1, None]),
            "m": ({"type": "map", "values": "string"}, {"k": "a\0b"}, {"k": "a\0b"}),
            "u": (["null", "int", "string"], "x", {"member0": None, "member1": "x"}),
        }
        fields, row, expected = ({name: cell[part] for name, cell in cells.items()} for part in range(3))
        self.land("a.avro", avro(fields, [row], "deflate"))
        self.load()
        self.assertEqual(self.cat(), [expected])

    def test_names_that_are_not_ascii(self):
        size = {"type": "enum", "name": "Größe", "namespace": "läden.1a", "symbols": ["S", "L"]}
        fields = [{"name": "größe", "type": size}, {"name": "名前 2", "type": ["null", "läden.1a.Größe"]}]
        packed = io.BytesIO()
        fastavro.writer(packed, {"type": "record", "name": "é", "fields": fields}, [{"größe": "S", "名前 2": "L"}])
        self.write("a.avro", packed.getvalue())
        self.assertEqual(self.rows("a.avro"), [{"größe": "S", "名前 2": "L"}])

    def blocks(self, codec, *blocks):
        file = io.BytesIO()
        schema = {"type": "record", "name": "r", "fields": [{"name": "v", "type": "int"}]}
        writer = fastavro.write.Writer(file, schema, codec, sync_interval=10**9)
        for values in blocks:
            for value in values:
                writer.write({"v": value})
            writer.dump()
        return file.getvalue()

    def test_blocks_of_no_rows_change_nothing_in_any_codec(self):
        many = [7] * 100_000
        for codec in "null", "deflate", "snappy", "zstandard":
            self.land("a.avro", self.blocks(codec, [], [1, 2], [], [], [3, 4], many, []))
            self.assertTrue([row["v"] for row in self.rows("in")] == [1, 2, 3, 4, *many], codec)

    def test_a_block_that_disagrees_with_its_count_or_checksum_is_refused(self):
        whole = self.blocks("null", [1, 2, 3])
        self.assertEqual(whole[-21:-16], b"\x06\x06\x02\x04\x06")
        for count in b"\x04", b"\x08", b"\x00", b"\x01":
            self.land("a.avro", whole[:-21] + count + whole[-20:])
            self.refuses("load in t", 1, "CORRUPT_FILE")
        whole = self.blocks("snappy", [1, 2, 3])
        self.land("a.avro", whole[:-21] + b"\x08" + whole[-20:])
        self.refuses("load in t", 1, "CORRUPT_FILE")

    def test_keys_of_maps_keep_every_character(self):
        point = {"type": "record", "name": "geo.point", "fields": [{"name": "x", "type": "int"}]}
        fields = {
            "m": {"type": "map", "values": {"type": "map", "values": point}},
            "u": [{"type": "array", "items": "geo.point"}, {"type": "map", "values": "geo.point"}],
        }
        points = {"k\0a": {"x": 1}, "k\0b": {"x": 2}, "k": {"x": 3}}
        self.land("a.avro", avro(fields, [{"m": {"\0": points, "": {}}, "u": points}]))
        self.assertEqual(self.rows("in"), [{"m": {"\0": points, "": {}}, "u": {"member0": None, "member1": points}}])

    def test_an_unknown_codec_is_refused_by_name(self):
        self.land("a.avro", avro({"v": "int"}, [{"v": 1}], "bzip2"))
        self.refuses("load in t --auto", 1, "bzip2")


class WholeFiles(TableTest):
    def test_text_has_a_row_for_each_line_or_file(self):
        self.land("a.log", "\ufeffone\r\n\ntwo")
        self.load("-o format=text")
        self.assertEqual([row["value"] for row in self.cat()], ["one", "", "two"])
        self.assertEqual(self.rows("in -o format=text -o wholeText=true"), [{"value": "one\r\n\ntwo"}])

    def test_a_binary_file_is_one_row(self):
        path = self.land("a.png", b"\x89\0\xff")
        self.load("-o format=binaryFile")
        self.assertEqual(
            self.cat(),
            [{"path": str(path), "modificationTime": "2023-11-14T22:13:20Z", "length": 3, "content": "iQD/"}],
        )
