"""What a feed remembers, proves and holds when it is loaded without flags."""

import json
import shutil

from statements import SqlTest
from support import STORED
from tables import TableTest, rescued

GERMAN = "day;cost\n24/5/2026;1.200,50\n25/5/2026;2,50\n"


class FeedTest(SqlTest):
    def days(self, *texts, ending="csv"):
        self.feed(*texts, flags="", ending=ending)

    def column(self, name):
        return [row.get(name) for row in self.cat()]


class Recipes(FeedTest):
    def test_a_file_that_goes_against_the_feed_is_held_and_the_others_load(self):
        self.days(GERMAN)
        strays = {
            "order.csv": ("day;cost\n5/24/2026;1,5\n6/7/2026;1,5\n", "FILE_CONTRADICTS_FEED"),
            "point.csv": ("day;cost\n26/5/2026;1.5\n27/5/2026;1.250\n", "FILE_CONTRADICTS_FEED"),
            "bare.csv": ("26/5/2026;1,5\n27/5/2026;2,5\n", "FILE_CONTRADICTS_FEED"),
            "other.csv": ("name;town\nAda;London\n", "FOREIGN_FILE"),
            "page.csv": ("<!DOCTYPE html>\n<html><body>Not found</body></html>\n", "["),
        }
        for name, (text, _) in strays.items():
            self.land(name, text)
        self.land("good.csv", "day;cost\n6/7/2026;1.250\n")
        self.load("", 1)
        reasons = {row["path"].rpartition("/")[2]: row.get("reason", "") for row in self.lines("state t")}
        for name, (_, cause) in strays.items():
            self.assertIn(cause, reasons[name])
        self.assertEqual(self.cat()[2:], [{"day": "2026-07-06", "cost": 1250}])

    def test_a_batch_that_is_undone_leaves_nothing_in_the_recipe(self):
        self.days("k,day\n1,2026-01-02\n", "k,day\n2,24/5/2026\n")
        self.sql("RESTORE t VERSION AS OF 0")
        self.days("k,day\n3,5/24/2026\n4,6/7/2026\n")
        self.assertEqual(self.column("day"), ["2026-01-02", "2026-05-24", "2026-06-07"])

    def test_a_column_that_becomes_text_loses_its_null_markers(self):
        self.days("k,land\n1,49\n2,NA\n")
        self.widen("retype t 'land STRING'")
        self.days("k,land\n3,NA\n")
        self.assertEqual(self.column("land")[-1], "NA")

    def test_a_column_gets_its_type_in_the_commit_that_proves_it(self):
        self.days("day;n\n3/4/2026;1.250\n", "day;n\n5/4/2026;980\n")
        self.assertEqual(self.column("day"), ["3/4/2026", "5/4/2026"])
        self.days("day;n\n13/4/2026;1.200.000\n")
        self.assertEqual(self.column("day"), ["2026-04-03", "2026-04-05", "2026-04-13"])
        self.assertEqual(self.column("n"), [1250, 980, 1_200_000])
        self.assertEqual(len(self.actions("commitInfo")), 3)

    def test_earlier_texts_count_against_a_later_proof(self):
        self.days("k,v\n1,3/4/2026\n", "k,v\n2,soon\n", "k,v\n3,13/4/2026\n")
        self.assertEqual(self.column("v"), ["3/4/2026", "soon", "13/4/2026"])

    def test_brackets_after_a_minus_sign_may_be_notes(self):
        self.days("k,a,b\n1,-0.30,0.30\n", "k,a,b\n2,(0.11),(0.11)\n")
        row = self.cat()[1]
        self.assertEqual((rescued(row), row["b"]), ({"a": "(0.11)"}, -0.11))

    def test_a_stored_table_has_its_recipe_its_waiting_column_and_what_was_passed_over(self):
        shutil.copytree(STORED / "table-6", self.folder / "t")
        self.assertEqual(self.lines("state t")[0]["passed_over"], "Costs in May")
        self.days("v;day;cost\n3;13/4/2026;1.250\n")
        self.assertEqual(self.column("day"), ["2026-04-03", "2026-04-05", "2026-04-13"])
        self.assertEqual(self.column("cost"), [2.5, None, 1250])


class Presets(FeedTest):
    def test_a_feed_keeps_its_preset_and_the_options_that_shape_its_table(self):
        self.feed("v\n1\n", flags="--auto -o includeMetadata=true")
        self.days("v,w\n2,2.5\n")
        self.assertIn("w DECIMAL(2,1)", self.ddl("schema t"))
        self.assertIn("_metadata", self.cat()[1])

    def test_a_feed_from_before_presets_were_stored_goes_on_as_it_did(self):
        self.feed("v\n1\n", flags="--databricks -o mergeSchema=true")
        (self.folder / "t/_widen/schema/_preset").unlink()
        self.land("b.csv", "v,w\n2,3\n")
        self.load("-o mergeSchema=true", 3)
        self.load("-o mergeSchema=true")
        self.assertEqual(self.cat(), [{"v": "1"}, {"v": "2", "w": "3"}])

    def test_a_given_schema_loses_no_value(self):
        self.feed("qty,id\n12.75,1\n", flags="--schema 'id INT, qty INT'")
        (row,) = self.cat()
        self.assertEqual((row["id"], rescued(row)), (1, {"qty": "12.75"}))


class OtherReaders(TableTest):
    def test_a_widening_locks_no_reader_out_unless_the_table_asks_for_it(self):
        self.feed("v\n1\n", "v\n2.5\n", flags="")
        self.assertEqual(self.values(), [1, 2.5])
        self.assertNotIn("typeWidening", json.dumps(self.actions("protocol")))
        self.feed("v\n0.125\n", flags="-q -o delta.enableTypeWidening=true")
        self.assertIn("typeWidening", self.actions("protocol")[-1]["readerFeatures"])
        self.assertIn("warning", self.said)

    def test_a_filter_finds_the_nulls_from_before_a_column_had_values(self):
        import deltalake
        import pyarrow.dataset

        self.feed("v,note\n1,\n", "v,note,more\n2,5,x\n3,,\n", flags="")
        for name in "note", "more":
            nulls = deltalake.DeltaTable(self.folder / "t").to_pyarrow_table(
                filters=pyarrow.dataset.field(name).is_null()
            )
            self.assertEqual(sorted(nulls["v"].to_pylist()), [1, 3])
        self.assertEqual(self.values(), [1, 2, 3])

    def test_a_column_that_stops_coming_is_a_warning_even_when_quiet(self):
        self.feed("v,price\n1,2\n", "v\n2\n", flags="-q")
        self.assertRegex(self.said, "warning: .*price")
