"""--sniff, its recipe and its advice, as each command gives them. The readings themselves are the library's tests."""

import json
import re
import shutil

from statements import SqlTest
from support import STORED, CommandTest
from tables import TableTest

EXPORT = "Costs in May\n\nDay;Net cost;Land\n24/5/2026;1.200,50;NA\n3/6/2026;NA;DE\n"
EXPORT_ROWS = [{"Day": "2026-05-24", "Net_cost": 1200.5, "Land": "NA"}, {"Day": "2026-06-03", "Land": "DE"}]
# By itself this proves neither the order of its date nor the point of its number.
LATER = "Day;NET COST;Land\n4/7/2026;1.250;FR\n"
LATER_ROW = {"Day": "2026-07-04", "Net_cost": 1250, "Land": "FR"}


class Sniffing(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.csv", EXPORT)
        self.write("b.csv", LATER)

    def test_what_is_taken_and_passed_over_is_told(self):
        self.assertEqual(self.rows("a.csv --report r.json"), EXPORT_ROWS)
        self.assertIn("sniffed: Day: its texts are dates or times; took -o 'dateFormat[Day]=d/M/yyyy'", self.said)
        report = json.loads((self.folder / "r.json").read_text())
        self.assertEqual((report["nullMarkers"], report["passedOver"][0]["what"]), (1, "lines above the table"))
        self.assertEqual([one["text"] for one in report["passedOverText"]], ["Costs in May"])
        self.assertEqual(
            [(one["path"], one["taken"]) for one in report["advice"]], [(["Day"], True), (["Net_cost"], True)]
        )
        self.assertEqual(self.ddl("infer a.csv"), "Day DATE, Net_cost DECIMAL(18,2), Land STRING")

    def test_standard_input_is_sniffed_like_a_file(self):
        self.assertEqual(self.rows("- --sniff -o format=csv", stdin=EXPORT.encode()), EXPORT_ROWS)

    def test_the_recipe_is_stored_and_needs_no_flag(self):
        self.rows("a.csv --sniff -o schemaLocation=s")
        for flag in "--sniff", "--auto":
            self.assertEqual(self.rows(f"b.csv {flag} -o schemaLocation=s"), [LATER_ROW])
            self.assertNotIn("sniffed", self.said)

    def test_a_later_file_adds_a_spelling_and_contradicts_none_in_silence(self):
        self.rows("a.csv --sniff -o schemaLocation=s")
        self.write("c.csv", "Day;Net cost;Land\n04-07-2026;1,5;FR\n")
        self.assertEqual(self.rows("c.csv --sniff -o schemaLocation=s")[0]["Day"], "2026-07-04")
        self.write("d.csv", "Day;Net cost;Land\n7/24/2026;1,5;FR\n")
        self.refuses("read d.csv -o schemaLocation=s", 1, "[FILE_CONTRADICTS_FEED] In the column Day")
        remedy = re.search(r"Read it with (-o '.*?')", self.said)[1]
        self.assertEqual(self.rows(f"d.csv -o schemaLocation=s {remedy}")[0]["Day"], "2026-07-24")

    def test_a_location_has_one_format_with_a_recipe_or_without(self):
        self.rows("b.csv --auto -o schemaLocation=plain")
        self.rows("b.csv --sniff -o schemaLocation=sniffed")
        firsts = [(self.folder / name / "_schemas/0").read_text()[:3] for name in ("plain", "sniffed")]
        self.assertEqual(firsts, ["v2\n", "v2\n"])

    def test_only_its_own_extension_says_that_a_file_has_a_record_on_each_line(self):
        for name in ("plain/a.json", "b.jsonl_export/a.json", "a.jsonl.json", "a.jsonl", "a.NDJSON"):
            self.write(name, '{"next":null,"items":[{"n":1},{"n":2}]}\n')
            is_one_record = name.lower().endswith(("jsonl", "ndjson"))
            self.assertEqual(len(self.rows(f"{name} --sniff")), 1 if is_one_record else 2, name)

    def test_the_printed_recipe_is_a_config_file(self):
        self.write("recipe.json", self.widen("sniff a.csv"))
        self.assertEqual(self.rows("a.csv --config recipe.json"), EXPORT_ROWS)
        self.assertEqual(
            self.rows("b.csv --config recipe.json"), [{"Day": "2026-07-04", "NET_COST": 1250, "Land": "FR"}]
        )
        self.assertEqual(self.rows("b.csv --config recipe.json -o 'dateFormat[Day]=M/d/yyyy'")[0]["Day"], "2026-04-07")

    def test_a_faulty_config_file_is_named(self):
        for text, code, cause in (
            ("header: false", 2, "INVALID_RECIPE"),
            ('{"header": {}}', 2, "INVALID_RECIPE"),
            ('{"formatVersion": 2}', 1, "UNSUPPORTED_FORMAT_VERSION"),
        ):
            self.write("c.json", text)
            self.refuses("read a.csv --config c.json", code, cause)
            self.assertIn("c.json", self.said)
        self.refuses("read a.csv --config none.json", 1, "none.json")

    def test_an_option_that_replaces_another_warns(self):
        self.rows("b.csv --auto -o nullValue=FR -o nullValue=DE")
        self.assertRegex(self.said, "warning: .*nullValue")
        self.write("c.csv", "v\n1\nx\ny\n")
        self.assertEqual(self.rows("c.csv --auto -o 'nullValue[v]=x' -o 'nullValue[v]=y'"), [{"v": 1}, {}, {}])
        self.assertNotIn("warning", self.said)

    def test_many_files_without_a_header_keep_their_first_rows(self):
        for number in range(30):
            self.write(f"in/{number:02}.csv", f"{number},x{number}\n{number + 100},y\n")
        self.assertEqual(len(self.rows("in --sniff -o maxColumns=20")), 60)

    def test_a_currency_stays_in_the_schema(self):
        self.write("c.csv", "v\n$1.50\n($2.00)\n")
        (field,) = json.loads(self.widen("infer c.csv --sniff --to spark"))["fields"]
        self.assertEqual((field["type"], field["metadata"]), ("decimal(18,2)", {"widen.currency": "$"}))

    def test_geojson_is_an_envelope_whose_other_members_are_kept(self):
        self.write("a.geojson", '{"type":"FeatureCollection","features":[{"id":1},{"id":2}]}')
        self.assertEqual(self.rows("a.geojson"), [{"envelope_type": "FeatureCollection", "id": n} for n in (1, 2)])

    def test_a_limit_reports_the_rows_that_it_gives(self):
        self.write("c.csv", "v\n" + "1\n" * 50)
        self.assertEqual(len(self.rows("c.csv --limit 2")), 2)
        self.assertIn("2 rows", self.said)
        self.assertNotIn("50 rows", self.said)

    def test_elements_beside_the_rows_are_counted_even_when_quiet(self):
        self.write("a.xml", "<feed><title>x</title><row><v>1</v></row><row><v>2</v></row></feed>")
        self.assertEqual(self.rows("a.xml --auto -q -o rowTag=row"), [{"v": 1}, {"v": 2}])
        self.assertRegex(self.said, "passed over .*title.*: 1")


class Advising(CommandTest):
    def advice(self):
        return re.findall(r"^(?:advice|warning): .*; try (-o .*?)(?: or .*)?$", self.said, re.MULTILINE)

    def test_advice_works_as_printed_whatever_the_name(self):
        for name in "plain", "it's $HOME", "a=b", "x] [y", "a.b", "größe `1`", "-o":
            with self.subTest(name):
                self.write("a.csv", f"{name},land\n24/5/2026,NA\nNA,DE\n")
                self.rows("a.csv --auto")
                (flags,) = self.advice()
                self.assertEqual(
                    self.rows(f"a.csv --auto {flags}"), [{name: "2026-05-24", "land": "NA"}, {"land": "DE"}]
                )
                self.assertEqual(self.advice(), [])

    def test_a_value_that_may_be_misread_stays_text(self):
        self.write("a.csv", "day;people\n24/5/2026;872.367\n25/5/2026;1.250\n")
        for flag in "--auto", "":
            self.assertEqual(self.rows(f"a.csv {flag}")[0]["people"], "872.367")
        self.assertEqual(self.rows(f"a.csv {self.advice()[0]}")[0]["people"], 872367)

    def test_advice_for_many_columns_with_one_cause_is_one_line(self):
        self.write("a.csv", "\n".join(",".join(row) for row in ([f"c{i}" for i in range(24)], "1" * 24, "-" * 24)))
        self.rows("a.csv")
        self.assertEqual(self.said.count("stands for null"), 1)

    def test_a_feed_is_advised_once_and_a_quiet_run_not_at_all(self):
        self.write("a.csv", "v\n1\nNA\n")
        counts = []
        for flags in "-q", "", "":
            self.rows(f"a.csv --auto -o schemaLocation=s{flags} {flags}")
            counts.append(self.said.count("stands for null"))
        self.assertEqual(counts, [0, 1, 0])


class SniffedTables(TableTest):
    def test_a_feed_loads_under_its_recipe_and_never_widens(self):
        self.land("a.csv", EXPORT)
        self.load("--sniff")
        self.land("b.csv", LATER)
        self.load("--auto")
        self.land("c.csv", "Day;Net cost;Land\n5/7/2026;3.000.000.000,25;IT\n")
        self.load("--sniff")
        last = {"Day": "2026-07-05", "Net_cost": 3_000_000_000.25, "Land": "IT"}
        self.assertEqual(self.cat(), [*EXPORT_ROWS, LATER_ROW, last])
        self.assertNotIn("typeWidening", str(self.actions("protocol")))

    def test_a_column_of_nulls_waits_outside_the_table(self):
        self.land("a.json", '{"v":1,"w":null,"o":{"a":1,"b":[]}}\n')
        self.load("--sniff")
        self.assertIn("o.b", self.said)
        self.assertEqual(self.ddl("schema t"), "v BIGINT, o STRUCT<a: BIGINT>, _rescued_data STRING")
        self.land("b.json", '{"v":2.0,"w":true,"o":{"b":[1]}}\n')
        self.load("--sniff")
        self.assertEqual(self.cat()[1], {"v": 2, "w": True, "o": {"a": None, "b": [1]}})

    def test_a_like_name_that_takes_over_is_advised_as_a_rename(self):
        self.land("a.csv", "id,Longitude\n1,2.5\n")
        self.load("--sniff")
        self.land("b.csv", "id,Long_\n2,3.5\n")
        self.widen("read in --sniff")
        self.assertIn("try -o 'rename[Long_]=Longitude'", self.said)
        self.load("--sniff -o 'rename[Long_]=Longitude'")
        self.assertEqual([row["Longitude"] for row in self.cat()], [2.5, 3.5])


class SniffingSql(SqlTest):
    def test_read_files_sniffs_and_advises(self):
        self.land("a.csv", EXPORT)
        self.assertEqual(self.lines(self.line("SELECT * FROM read_files('in', sniff => true)")), EXPORT_ROWS)
        self.assertEqual(self.select("SELECT `Net cost` FROM read_files('in')"), [(1200.5,), (None,)])
        self.land("a.csv", "v\n1\nNA\n")
        self.assertEqual(self.select("SELECT v FROM read_files('in', sniff => false)"), [("1",), ("NA",)])
        self.assertIn("nullValue[v]=NA", self.said)
        self.assertEqual(
            self.select("SELECT v FROM read_files('in', sniff => false, `nullValue[v]` => 'NA')"), [(1,), (None,)]
        )

    def test_copy_into_keeps_its_recipe_with_the_table(self):
        copy = "COPY INTO t FROM 'in' FILEFORMAT = CSV {} COPY_OPTIONS ('mergeSchema' = 'true')"
        self.land("a.csv", EXPORT)
        self.sql("CREATE TABLE t; " + copy.format("FORMAT_OPTIONS ('sniff' = 'true')"))
        self.land("b.csv", LATER)
        self.sql(copy.format(""))
        self.assertEqual(self.cat(), [*EXPORT_ROWS, LATER_ROW])

    def test_a_stored_recipe_of_copy_into_goes_on(self):
        shutil.copytree(STORED / "table-recipe-1", self.folder / "t")
        self.land("b.csv", "day;cost\n4/7/2026;1,250\n")
        self.sql("COPY INTO t FROM 'in' FILEFORMAT = CSV")
        self.assertEqual(self.table(), [("2026-05-24", 2.5), ("2026-05-25", None), ("2026-07-04", 1.25)])

    def test_a_streaming_table_sniffs(self):
        script = "CREATE OR REFRESH STREAMING TABLE t AS SELECT * FROM STREAM read_files('in', sniff => true)"
        for name, text in ("a.csv", EXPORT), ("b.csv", LATER):
            self.land(name, text)
            self.sql(script)
        self.assertEqual(self.cat(), [*EXPORT_ROWS, LATER_ROW])
