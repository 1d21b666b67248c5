"""Arrow's own arrays, of each layout, through the C Stream interface into `import_stream` and `cast`."""

import ctypes
import datetime
import json
import unittest
import uuid
from decimal import Decimal

from support import HAS_ARROW, WIDEN, CommandTest

if HAS_ARROW:
    import pyarrow as pa
    import pyarrow.compute


@unittest.skipUnless(HAS_ARROW, "this needs pyarrow")
class Import(CommandTest):
    def read(self, column):
        probe = ctypes.CDLL(WIDEN.parent / "tests/libwiden_import_probe.so")
        probe.widen_read_stream.restype = ctypes.c_char_p
        stream = (ctypes.c_void_p * 5)()
        pa.table({"v": column}).to_reader()._export_to_c(ctypes.addressof(stream))
        return probe.widen_read_stream(stream).decode()

    def check(self, column, ddl, expected):
        """Also from each offset, since a slice shares its parent's buffers."""
        for first in range(len(column)):
            with self.subTest(type=str(column.type), first=first):
                head, *lines = self.read(column.slice(first)).splitlines()
                rows = [json.loads(line, parse_float=Decimal) for line in lines]
                values = [
                    {"rescued": json.loads(row["_rescued_data"])["v"]} if row["_rescued_data"] else row["v"]
                    for row in rows
                ]
                self.assertEqual((head, values), (f"v {ddl}", expected[first:]))

    def test_numbers(self):
        for bits, signed, unsigned in (
            (8, "TINYINT", "SMALLINT"),
            (16, "SMALLINT", "INT"),
            (32, "INT", "BIGINT"),
            (64, "BIGINT", "DECIMAL(20,0)"),
        ):
            for name, ddl, edge in ((f"int{bits}", signed, -(2 ** (bits - 1))), (f"uint{bits}", unsigned, 2**bits - 1)):
                self.check(pa.array([1, None, edge], name), ddl, [1, None, edge])
        halves = pa.array([-1.5, 65504.0, 2.0**-24, float("inf")]).cast(pa.float16())
        self.check(halves, "FLOAT", [Decimal("-1.5"), 65504, Decimal("5.9604645e-08"), "Infinity"])
        truths = [True, None, False] * 4
        self.check(pa.array(truths), "BOOLEAN", truths)
        self.check(pa.nulls(2), "VOID", [None, None])

    def test_decimals(self):
        values = [Decimal("-1234567.89"), None, Decimal("0.05")]
        for make in (pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256):
            self.check(pa.array(values, make(9, 2)), "DECIMAL(9,2)", values)
        long = pa.array(
            [Decimal("-" + "9" * 60 + ".5"), Decimal("0.0000000012"), Decimal(0), Decimal("0.001")],
            pa.decimal256(70, 10),
        )
        self.check(long, "STRING", long.cast(pa.string()).to_pylist())
        self.check(
            pa.array([Decimal(9), Decimal(100)], pa.decimal128(3, 0)).view(pa.decimal128(2, 0)).slice(1),
            "DECIMAL(2,0)",
            [{"rescued": "100"}],
        )

    def test_texts(self):
        texts = ["", "a text of over twelve bytes", None, "größe"]
        for type in (pa.string(), pa.large_string(), pa.string_view()):
            self.check(pa.array(texts, type), "STRING", texts)
        self.check(pa.array(texts).dictionary_encode(), "STRING", texts)
        self.check(pa.compute.run_end_encode(pa.array(["a", "a", None, "b"])), "STRING", ["a", "a", None, "b"])
        self.check(pa.array([b"ok", b"\xff"]).view(pa.string()), "STRING", ["ok", {"rescued": "/w=="}])
        self.check(pa.array([b"ab", None], pa.binary(2)), "BINARY", ["YWI=", None])
        self.check(pa.array([uuid.UUID(int=1).bytes], pa.uuid()), "STRING", [str(uuid.UUID(int=1))])

    def test_dates_and_times(self):
        for type in (pa.date32(), pa.date64()):
            self.check(pa.array([datetime.date(1969, 12, 31), None], type), "DATE", ["1969-12-31", None])
        for unit in ("s", "ms", "us", "ns"):
            time = pa.array([datetime.datetime(1969, 12, 31, 23, 59, 59)], pa.timestamp(unit))
            self.check(time, "TIMESTAMP_NTZ", ["1969-12-31T23:59:59"])
            self.check(
                pa.array([datetime.time(1, 2, 3)], pa.time32(unit) if unit in ("s", "ms") else pa.time64(unit)),
                "STRING",
                ["01:02:03"],
            )
        nanos = pa.array([1000, 1001], pa.timestamp("ns", "Europe/Oslo"))
        self.check(nanos, "TIMESTAMP", ["1970-01-01T00:00:00.000001Z", {"rescued": "1970-01-01T00:00:00.000001001Z"}])

    def test_nested_values(self):
        lists = [[1, None], None, [3, 4]]
        for type in (
            *(make(pa.int32()) for make in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)),
            pa.list_(pa.int32(), 2),
        ):
            self.check(pa.array(lists, type), "ARRAY<INT>", lists)
        maps = pa.array([[("a", 1)], None, [("b", None), ("c", 3)]], pa.map_(pa.string(), pa.int8()))
        self.check(maps, "MAP<STRING, TINYINT>", [{"a": 1}, None, {"b": None, "c": 3}])
        hidden = pa.StructArray.from_arrays([pa.array([1, 2, 3])], ["a"], mask=pa.array([False, True, False]))
        self.check(hidden, "STRUCT<a: BIGINT>", [{"a": 1}, None, {"a": 3}])

    def test_what_has_no_type_here_is_refused_by_name(self):
        union = pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])])
        self.assertIn("[UNSUPPORTED_DATA_TYPE] The data has a union", self.read(union))
        self.assertIn("an interval", self.read(pa.array([(1, 2, 3)], pa.month_day_nano_interval())))
