"""Schema locations, given schemas, exit codes and reports."""

import json
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import CommandTest

KEPT = "--databricks -o inferColumnTypes=true -o schemaLocation=kept"


class Schemas(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("1.csv", "n\n1\n")
        self.write("2.csv", "n,tag\n3000000000,x\n")

    def test_a_stop_comes_before_any_row_and_a_rerun_goes_on(self):
        mode = f"{KEPT} -o schemaEvolutionMode=addNewColumnsWithTypeWidening"
        self.widen(f"read 1.csv {mode}")
        self.refuses(f"read 2.csv {mode}", 3, 'n: INT -> BIGINT, "3000000000" at 2.csv:2')
        self.assertEqual(self.rows(f"2.csv {mode}"), [{"n": 3000000000, "tag": "x"}])
        self.assertEqual(sorted(os.listdir(self.folder / "kept/_schemas")), ["0", "1"])
        self.assertEqual(self.ddl("schema kept --history"), "n INT\nn BIGINT, tag STRING")

    def test_a_stored_schema_is_shown_with_a_config_that_can_be_read_only_once(self):
        self.widen(f"read 1.csv {KEPT}")
        shown = self.widen("schema kept --to ddl --config /dev/stdin", stdin=b'{"s3.region": "eu-west-1"}')
        self.assertEqual(shown, b"n INT\n")

    def test_fail_on_new_columns_stops_every_time(self):
        self.widen(f"read 1.csv {KEPT}")
        for _ in range(2):
            self.refuses(f"read 2.csv {KEPT} -o schemaEvolutionMode=failOnNewColumns", 4, "tag")
        self.assertEqual(self.ddl("schema kept"), "n INT")

    def test_reads_at_the_same_time_lose_no_column(self):
        names = [f"c{i}" for i in range(6)]
        for name in names:
            self.write(f"{name}.csv", f"{name}\n1\n")
        with ThreadPoolExecutor(len(names)) as pool:
            list(pool.map(lambda name: self.widen(f"read {name}.csv --auto -o schemaLocation=kept"), names))
        self.assertEqual(sorted(self.ddl("schema kept").split(", ")), [f"{name} INT" for name in names])

    def test_the_first_schema_comes_from_the_newest_files(self):
        os.utime(self.folder / "2.csv", (1, 1))
        rows = self.rows(f". {KEPT} -o schemaEvolutionMode=rescue -o sampleSize.numFiles=1")
        self.assertEqual(self.ddl("schema kept"), "n INT")
        rescued = {"n": "3000000000", "tag": "x", "_file_path": str(self.folder / "2.csv")}
        self.assertEqual(json.loads(rows[1]["_rescued_data"]), rescued)

    def test_under_databricks_every_column_is_text(self):
        self.assertEqual(self.rows("1.csv --databricks"), [{"n": "1"}])

    def test_under_databricks_a_given_schema_flips_the_defaults_and_counts_its_losses(self):
        self.assertEqual(self.rows("1.csv --databricks --schema 'k INT' -q"), [{}, {"k": 1}])
        self.assertIn("1 dropped", self.said)
        self.refuses("read 1.csv --schema 'n INT' -o schemaEvolutionMode=addNewColumns", 2, "CF_ADD_NEW_NOT_SUPPORTED")

    def test_a_given_schema_finds_its_header_and_loses_no_value(self):
        path = self.write("a.csv", "qty,id,note\n5,1,x\n12.75,2,\n")
        first, second = self.rows("a.csv --schema 'id INT, qty INT'")
        self.assertEqual(json.loads(first.pop("_rescued_data")), {"note": "x", "_file_path": str(path)})
        self.assertEqual(json.loads(second.pop("_rescued_data"))["qty"], "12.75")
        self.assertEqual([first, second], [{"id": 1, "qty": 5}, {"id": 2}])
        self.write("b.csv", "1,5\n")
        self.assertEqual(self.rows("b.csv --schema 'id INT, qty INT'"), [{"id": 1, "qty": 5}])

    def test_failfast_emits_no_row(self):
        self.write("3.csv", "n,m\n" + "1,1\n" * 100_000 + "1,2,3\n")
        self.refuses("read 3.csv --schema 'n INT, m INT' -o mode=FAILFAST", 1, "3.csv:100002:1: [MALFORMED_RECORD]")

    def test_the_report_has_the_changes_and_the_summary(self):
        self.widen(f"read 1.csv {KEPT}")
        self.widen(f"read 2.csv {KEPT} -o restartOnEvolve=true --report report.json")
        report = json.loads((self.folder / "report.json").read_text())
        self.assertEqual([report[key] for key in ("files", "rows", "rescued", "error")], [1, 1, 1, None])
        self.assertEqual(report["changes"][0]["path"], ["tag"])
        self.assertEqual(report["misfits"][0]["remedy"], "schemaHints=n BIGINT")

    def test_infer_explains_and_keeps_controls_off_the_terminal(self):
        self.write("3.csv", "n,\x1b[2J\n1,\nN/A,\n")
        table = self.widen("infer 3.csv --auto --explain").decode()
        self.assertIn('STRING because of "N/A" at 3.csv:3; all other values are INT', table)
        self.assertIn("try -o 'nullValue[n]=N/A'", table)
        self.assertNotIn("\x1b", table)

    def test_a_printed_schema_has_no_terminal_escapes_and_reads_back(self):
        row = {"\x1b]0;a`\x07\x9b": 1, "two\nlines": {"\r\x1b": 2}, r"\u001b": 3}
        self.write("a.json", json.dumps(row))
        for to in "ddl", "spark", "table":
            self.assertNotRegex(self.widen(f"infer a.json --to {to}").decode(), "[\x00-\x08\x0b-\x1f\x7f-\x9f]")
        self.assertEqual(self.rows(f"a.json --auto --schema {shlex.quote(self.ddl('infer a.json --auto'))}"), [row])

    def test_fail_on_new_columns_rescues_under_a_given_schema_only_if_the_column_is_named(self):
        self.write("a.csv", "x\n")
        line = "a.csv --databricks --schema 'v INT' -o schemaEvolutionMode=failOnNewColumns"
        self.assertEqual(self.rows(line), [{}])
        self.assertIn("1 dropped", self.said)
        self.assertIn('"v":"x"', self.rows(f"{line} -o rescuedDataColumn=rest")[0]["rest"])

    def test_wrong_usage(self):
        self.refuses("read 1.csv -o heder=true", 2, "The nearest is header")
        self.refuses("read 1.csv --to yaml", 2, "yaml")
        self.refuses("read absent.csv", 1, "PATH_NOT_FOUND")
        self.refuses("schema .", 1, "No schema is stored here")

    def test_the_page_of_options_is_current(self):
        self.assertEqual(self.widen("options --markdown"), (Path(__file__).parents[2] / "docs/options.md").read_bytes())
