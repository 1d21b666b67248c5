"""A Reader's ways into pyarrow, Polars and pandas, and the first look."""

import io
import tempfile
import unittest
import zipfile
from decimal import Decimal
from pathlib import Path

import widen

TEXT = b"id,price,exact,day,paid\n9007199254740993,0.10,0.12345678901234567891,0001-01-01,true\n,2.25,1,,\n"


def read(**more):
    return widen.read(io.BytesIO(TEXT), format="csv", **more)


class Frames(unittest.TestCase):
    def test_each_library_gets_all_rows(self):
        rows = read()
        self.assertEqual((rows.head(1).num_rows, rows.to_arrow().num_rows, rows.to_polars().height), (1, 2, 2))
        self.assertEqual(rows.to_polars()["price"].to_list(), [Decimal("0.10"), Decimal("2.25")])

    def test_head_refuses_a_negative_count(self):
        self.assertEqual(read().head(0).num_rows, 0)
        with self.assertRaisesRegex(widen.Error, "0 rows or more, not -1"):
            read().head(-1)

    def test_pandas_gets_floats_only_where_no_digit_changes(self):
        frame = read().to_pandas()
        self.assertEqual((frame["price"].dtype, frame["price"].sum()), ("float64", 2.35))
        self.assertIn("price", frame.describe())
        first = frame.iloc[0]
        self.assertEqual((first["id"], first["exact"]), (9007199254740993, Decimal("0.12345678901234567891")))
        self.assertEqual((first["day"].year, frame["paid"].dtype), (1, "boolean"))
        nested = widen.read(io.BytesIO(b'{"l":[9007199254740993,null]}'), format="json").to_pandas()
        self.assertEqual(nested["l"][0], [9007199254740993, None])

    def test_only_the_chosen_columns_come(self):
        rows = read(columns=["price", "id"])
        for _ in range(2):
            self.assertEqual(rows.to_arrow(), read().to_arrow().select(["price", "id", "_rescued_data"]))

    def test_an_archive_can_be_taken_again(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a.zip"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.csv", "v\n1\n")
            archive.writestr("b.csv", "v\n2\n")
        rows = widen.read(path)
        self.assertEqual([rows.to_arrow()["v"].to_pylist() for _ in range(2)], [[1, 2]] * 2)

    def test_the_first_look_has_charts_and_escapes_texts(self):
        look = widen.describe(io.BytesIO(b"k,t\n1,<b>\n3,<b>\n"), format="csv")
        self.assertEqual((look["k"].mean, look["k"].histogram, look["t"].commonest), (2, [1, 0, 1], [("<b>", 2)]))
        self.assertIn("<svg", look._repr_html_())
        self.assertNotIn("<b>", look._repr_html_())
        self.assertIn("<b> (2)", repr(look))
        self.assertEqual(read().describe()["price"].max, "2.25")

    def test_keys_and_dry_runs(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "a.csv").write_text("k,v\n1,1\n1,2\n")
        self.assertNotIn("replaced", widen.load(folder / "a.csv", folder / "u", key=["v", "k"]).summary)
        self.assertEqual(widen.load(folder / "a.csv", folder / "t", key="k", dry_run=True).summary["replaced"], 1)
        self.assertFalse((folder / "t").exists())
        widen.load(folder / "a.csv", folder / "t", key="k")
        self.assertEqual(widen.retype(folder / "t", "v STRING", dry_run=True).files, 1)
        self.assertEqual(
            (widen.describe(folder / "t")["v"].type, widen.describe(folder / "t")["v"].min), ("BIGINT", "2")
        )
        self.assertTrue(widen.check(folder / "a.csv", "k INT", allow_new=True))
