"""No key is echoed after a slip, and no control character reaches a terminal or a log."""

import json
import re

from tables import TableTest

KEY = "hushHUSHhush99"
NAME = 'e\x1b[31m\x9b\x7f\\"`'


class Leaks(TableTest):
    def test_a_key_is_not_shown_however_it_was_mistyped(self):
        self.write("a.csv", "v\n1\n")
        self.write("c.json", json.dumps({f"s3.secretKey:{KEY}": ""}))
        slips = [f"-o s3.secretKey{between}{KEY}{end}" for between in (":", "", " ", "= ", " =") for end in ("", "==")]
        slips += [f"-o {KEY}", f"-o 's3.secretKey {KEY}'", f"-o s3.secretKy:{KEY}", f"-o s3.secretKy={KEY}"]
        slips += [f"--s3.secretKey={KEY}", f"--s3.secretKey {KEY}", f"--s3.secretKey:{KEY}", "--config c.json"]
        lines = [f"{command} {slip}" for slip in slips for command in ("read a.csv", "load in t")]
        lines += [f"read 's3://b/a.csv?X-Amz-Signature={KEY}'", f"read 'https://b/a.csv?sig={KEY}'"]
        lines += [f"read az://b/a.csv -o 'azure.account=AccountName=a;AccountKey={KEY}'"]
        for line in lines:
            report = self.write("r.json", "")
            self.widen(f"{line} --report r.json", 2)
            self.assertNotIn("HUSH", self.said + report.read_text(), line)
        self.refuses(f"read a.csv --config 'https://b/c.json?sv=1&sig={KEY}'", 1, "https://b/c.json:")
        for statement in f"SET s3.secretKey {KEY}", f"SET s3.secretKey:{KEY}", f"SET s3.secretKey '{KEY}' x":
            self.widen(f'sql "{statement}"', 2)
            self.assertNotIn("HUSH", self.said, statement)

    def test_a_mistyped_name_is_still_shown(self):
        self.refuses("read - -o schemaHint=x", 2, '"schemaHint". The nearest is schemaHints')
        self.refuses("read - -o header", 2, '"header" has no value')
        self.refuses("read - --snif", 2, "--snif was not expected")

    def test_an_export_has_its_dialect_s_escapes_or_is_refused(self):
        self.land("a.json", json.dumps({NAME: 1}))
        self.assertIn(rb'U&"e\001b[31m\009b\007f\\""`" BIGINT', self.widen("infer in --to postgres"))
        self.assertIn(rb'`e\u001b[31m\u009b\u007f\\"\`` INT64', self.widen("infer in --to bigquery"))
        self.refuses("infer in --to duckdb", 1, "rename[old]=new")

    def test_the_log_and_the_report_have_escapes_that_read_back(self):
        self.feed(json.dumps({NAME: 1}), ending="json")
        self.land("b\x9b.json", json.dumps({NAME: "x"}))
        self.load("--auto --log json --report r.json")
        report = (self.folder / "r.json").read_text()
        self.assertIsNone(re.search("[\x1b\x9b\x7f]", self.said + report))
        self.assertEqual(json.loads(report)["misfits"][0]["path"], [NAME])
