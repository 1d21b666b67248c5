"""Workbooks as one more source of cells."""

import json
import os
from unittest import mock

from support import CommandTest
from tables import TableTest, rescued
from test_archives import needs_library
from workbooks import stored, workbook, zipped


@needs_library
class Workbooks(CommandTest):
    def column(self, cells, flags="", **more):
        """Gives the type and the values, numbers as their digits."""
        self.write("a.xlsx", workbook([["k", "v"], *enumerate(cells)], **more))
        rows = [json.loads(line, parse_float=str) for line in self.widen(f"read a.xlsx {flags}").splitlines()]
        self.assertEqual([row["_rescued_data"] for row in rows], [None] * len(cells))
        return self.ddl(f"infer a.xlsx {flags}").removeprefix("k BIGINT, v "), [row["v"] for row in rows]

    def test_a_text_stays_text(self):
        for texts in ["123", "007"], ["2026-05-04"], ["24.05.2026"], ["1,50"], ["true"], [' a\t"b"\\\n ', "é;😀"]:
            self.assertEqual(self.column(texts), ("STRING", texts))
        self.column(["123"])
        self.assertIn('"123" of "v" is stored as text', self.said)
        self.assertEqual(self.column(["24.05.2026"], "-o dateFormat=dd.MM.yyyy"), ("DATE", ["2026-05-24"]))
        self.assertEqual(self.column(["12"], "-o 'schemaHints=v INT'"), ("INT", [12]))

    def test_a_number_keeps_its_digits(self):
        for text, digits in {
            "9.6500000000000004": "9.65",
            "0.30000000000000004": "0.30000000000000004",
            "1.1000000000000001E-3": "0.0011",
            "7.0": 7,
            "-.25": "-0.25",
            "9007199254740993": 9007199254740993,
            "1234567890.1234561": "1234567890.1234561",
            "0.12345678901234567891": "0.12345678901234567891",
            "1E+300": "1e+300",
        }.items():
            self.assertEqual(self.column([stored(text)], "-o decimalSeparator=,")[1], [digits])

    def test_dates_and_times_in_both_calendars(self):
        days = [stored(serial, "date") for serial in (1, 59, 61, 46146)]
        self.assertEqual(self.column(days), ("DATE", ["1900-01-01", "1900-02-28", "1900-03-01", "2026-05-04"]))
        self.assertEqual(self.column([stored(0, "date")], from_1904=True), ("DATE", ["1904-01-01"]))
        moments = [
            stored(serial, "moment") for serial in ("46146.520833333336", "46146.99999999999", "46146.500000003")
        ]
        self.assertEqual(
            self.column(moments),
            ("TIMESTAMP_NTZ", ["2026-05-04T12:30:00", "2026-05-05T00:00:00", "2026-05-04T12:00:00.000259"]),
        )
        self.assertEqual(self.column([stored(0.75, "time"), stored(1.5, "duration")])[1], ["18:00:00", "36:00:00"])
        self.assertEqual(self.column([stored(serial, "date") for serial in (60, -1, 10**7)])[1], [60, -1, 10**7])

    def test_only_a_format_for_dates_makes_one(self):
        for code in "dd/mm/yyyy;@", "[$-407]d\\. mmmm", "mmm":
            self.assertEqual(self.column([stored(46146, "own")], own_format=code)[1], ["2026-05-04"], code)
        for code in '0 "days"', "[Red]0.00", "0.0 m", "0.00E+00", "_-* #,##0\\ \\d", "General":
            self.assertEqual(self.column([stored(46146, "own")], own_format=code)[1], [46146], code)

    def test_formulas_and_errors(self):
        self.assertEqual(self.column([stored(3, more="<f>1+2</f>")]), ("BIGINT", [3]))
        self.assertEqual(self.column([stored("", kind="str", more='<f>""</f>'), "a"])[1], [None, "a"])
        self.assertEqual(self.column([stored("", more="<f>A1&amp;B1</f>")])[1], ["=A1&B1"])
        with_error = [1, stored("#N/A", kind="e"), 2]
        self.assertEqual(self.column(with_error), ("STRING", ["1", "#N/A", "2"]))
        for option in "nullValue=#N/A", "nullValue[v]=#N/A":
            self.assertEqual(self.column(with_error, f"-o '{option}'"), ("BIGINT", [1, None, 2]))

    def test_shared_texts_with_runs_sounds_and_escapes(self):
        texts = "<si><r><t>a</t></r><r><t> b</t></r><rPh><t>x</t></rPh></si><si><t>c_x000D__x005F_x0041_</t></si><si/>"
        cells = [stored(index, kind="s") for index in range(3)]
        self.assertEqual(self.column(cells, texts=texts)[1], ["a b", "c\r_x0041_", None])

    def test_titles_footers_and_empty_margins(self):
        table = [["Holdings"], [], ["t", "v", "w"], ["a\nb", 1, 1], ["c", 2, 1], ["d", 3, 1], [], ["Source: the fund"]]
        self.write("a.xlsx", workbook([[None, *row, None] for row in table]))
        self.assertEqual(self.rows("a.xlsx"), [{"t": t, "v": v, "w": w} for t, v, w in table[3:6]])
        self.assertIn("2 passed over", self.said)

    def test_a_line_is_a_row_of_the_sheet_and_a_late_stray_is_rescued(self):
        rows = [[None, "a\nb", number] for number in range(9000)]
        self.write("a.xlsx", workbook([[], [None, "t", "v"], *rows, ["left", "c", 1, "right"], [None, "d", 2]]))
        last = self.widen("read a.xlsx").decode().splitlines()[-2]
        self.assertIn("left", last)
        self.assertIn("right", last)
        self.assertIn("a.xlsx:9003", self.said)

    def test_threads_and_kernels_change_nothing(self):
        rows = [[n, n / 8, f'"{n % 97}\\', stored(40_000 + n % 999, "date"), n % 3 == 0] for n in range(30_000)]
        self.write("a.xlsx", workbook([list("abcde"), *rows, [2**40, "late", None, None, None]]))
        with mock.patch.dict(os.environ, WIDEN_ISA="reference"):
            expected = self.widen("read a.xlsx --threads 1 -o maxBufferedBytes=0")
        self.assertEqual(len(expected.splitlines()), 30_001)
        self.assertTrue(self.widen("read a.xlsx --threads 2") == expected)

    def test_the_choice_of_a_sheet(self):
        blank = [[None, ""]]
        self.write("a.xlsx", workbook(Cover=blank, North=[["k"], [1]], South=[["k"], [2]]))
        self.refuses("read a.xlsx", 1, 'have cells: "North", "South"')
        self.refuses("read a.xlsx -o sheet=4", 1, 'only "Cover", "North", "South"')
        self.assertEqual([self.rows(f"a.xlsx -o sheet={name}") for name in ("south", 2)], [[{"k": 2}], [{"k": 1}]])
        self.write("a.xlsx", workbook(Cover=blank, South=[["k"], [2]]))
        self.assertEqual(self.rows("a.xlsx"), [{"k": 2}])

    def test_one_without_its_ending_or_in_an_archive(self):
        content = workbook([["k"], [1]])
        self.write("a.csv", content)
        self.refuses("read a.csv", 1, "compression=zip")
        self.assertEqual(self.rows("- -o format=csv -o compression=zip", stdin=content), [{"k": 1}])
        self.write("a.zip", content)
        self.write("b.zip", zipped({"a.xlsx": content}))
        self.assertEqual(self.rows("a.zip b.zip"), [{"k": 1}] * 2)

    def test_what_cannot_be_read_is_refused_by_its_cause(self):
        office = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
        long_text = f"<si><t>{'x' * 10**6}</t></si>"
        for content, cause in (
            (office, "encrypted"),
            (workbook([["k"], [1]])[:-30], "cut short"),
            (zipped({"a.txt": ""}), "lacks"),
            (workbook("<row><c><v>1</c></row>"), "not well-formed"),
            (workbook("<row><c><v>&x;</v></c></row>"), "entity"),
            (workbook([[stored(5, kind="s")]]), "a text that is not there"),
            (workbook('<row><c r="A1"><v>1</v></c><c r="A1"><v>2</v></c></row>'), "two values"),
            (workbook('<row><c r="ZZZZ1"><v>1</v></c></row>'), "past the last column"),
            (workbook(" " * 70_000_000), "zip bomb"),
            (workbook([[stored(0, kind="s")]] * 100, texts=long_text), "zip bomb"),
            (workbook(f'<row r="{10**12}"><c><v>1</v></c></row>'), "zip bomb"),
        ):
            self.write("a.xlsx", content)
            self.refuses("read a.xlsx", 1, cause)
        self.write("a.xls", office)
        self.refuses("read a.xls", 1, "Save it as .xlsx")


@needs_library
class LoadedWorkbooks(TableTest):
    def test_they_share_a_feed_with_csv_of_another_dialect(self):
        self.feed("k;v\n1;1.250,50\n", flags="")
        self.land("b.xlsx", workbook([["k", "v", "new"], [2, 1.125, True], [3, "on request", None]]))
        self.land("~$b.xlsx", "Excel's lock")
        self.load("")
        self.assertEqual([row.get("v") for row in self.cat()], [1250.5, 1.125, None])
        self.assertEqual(rescued(self.cat()[2]), {"v": "on request"})

    def test_their_numbers_prove_no_decimal_sign(self):
        for is_one_batch in True, False:
            self.land(f"{is_one_batch}/a.xlsx", workbook([["v", "w"], [0.5, 0.25]]))
            if not is_one_batch:
                self.widen(f"load in/{is_one_batch} {is_one_batch}")
            self.land(f"{is_one_batch}/b.csv", "v;w\n1.250;2,5\n950;1.000,5\n")
            self.widen(f"load in/{is_one_batch} {is_one_batch}")
            self.assertEqual(self.values(str(is_one_batch)), [0.5, 1250, 950])

    def test_a_number_that_became_text_is_not_misread_by_a_later_proof(self):
        self.feed("k;v\n1;1.250\n2;950\n", flags="")
        self.land("b.xlsx", workbook([["k", "v"], [3, 1.125]]))
        self.load("")
        self.feed("k;v\n4;1.000,5\n", flags="")
        self.assertEqual(self.values(), ["1.250", "950", "1.125", "1.000,5"])

    def test_nor_is_it_by_a_retype(self):
        self.feed("k;v\n1;1.250,50\n", flags="")
        self.widen("retype t 'v STRING'")
        self.land("b.xlsx", workbook([["k", "v"], [2, 1.125]]))
        self.load("")
        self.widen("retype t 'v DOUBLE'")
        self.assertEqual(self.values(), [1250.5, 1.125])

    def test_the_feed_remembers_its_sheet_and_holds_a_workbook_without_it(self):
        self.land("a.xlsx", workbook(Notes=[["x"]], Data=[["v"], [1]]))
        self.load("", 1)
        self.load("-o sheet=Data")
        self.land("b.xlsx", workbook(Other=[["v"], [2]]))
        self.land("c.xlsx", workbook(Notes=[["x"]], Data=[["v"], [3]]))
        self.load("", 1)
        self.assertEqual((self.values(), self.states()["b.xlsx"]), ([1, 3], "FAILED"))
