import codecs
import json
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from decimal import Decimal
from xml.etree import ElementTree

from public_files import CORPUS, WIDEN, files_of, flags, options_for


def read(*arguments, stdin=None):
    return subprocess.run([WIDEN, "read", *arguments], input=stdin, capture_output=True)


def exact(text):
    return json.loads(text, parse_float=Decimal)


def rows_of(done):
    assert done.returncode == 0, done.stderr
    return [{k: v for k, v in exact(line).items() if v is not None} for line in done.stdout.split(b"\n")[:-1]]


def words(text):
    return Counter(re.findall(r"[^\W_]+", text))


def text_in(value):
    """All names and scalars, also those of JSON inside a string."""
    if isinstance(value, dict):
        return " ".join(f"{name} {text_in(part)}" for name, part in value.items())
    if isinstance(value, list):
        return " ".join(map(text_in, value))
    try:
        return text_in(exact(value)) if str(value).startswith(("{", "[")) else str(value)
    except ValueError:
        return value


def text_of_rows(path, options):
    """What the rows of a file hold, by Python's own parsers; None for XML that is not well-formed."""
    if options["format"] != "xml":
        lines = path.read_text(options.get("encoding", "UTF-8")).splitlines()
        return "\n".join(line for line in lines if not line.startswith(options.get("comment", "\0")))
    try:
        root = ElementTree.fromstring(path.read_bytes().replace(codecs.BOM_UTF8, b"").strip() or "<empty/>")
    except ElementTree.ParseError:
        return None
    rows = root.findall("{*}" + options["rowTag"].split(":")[-1])
    attributes = [v for row in rows for e in row.iter() for k, v in e.attrib.items() if not k.endswith("}nil")]
    return " ".join([piece for row in rows for piece in row.itertext()] + attributes)


class PublicFiles(unittest.TestCase):
    def test_csv_spectrum_gives_its_expected_json(self):
        for path in files_of("csv-spectrum/csvs/*"):
            with self.subTest(path.name):
                expected = json.loads((CORPUS / f"csv-spectrum/json/{path.stem}.json").read_bytes())
                self.assertEqual(rows_of(read(path, "--databricks")), expected)

    def test_valid_json_is_a_value(self):
        for path in files_of("jsontestsuite/y_*"):
            with self.subTest(path.name):
                text = b'{"v":[0,"",' + path.read_bytes() + b"]}"
                common = ["-", "-o", "format=json", "-o", "mode=FAILFAST", "-o", "multiLine=true"]
                self.assertEqual(exact(rows_of(read(*common, "--databricks", stdin=text))[0]["v"]), exact(text)["v"])
                self.assertEqual(len(rows_of(read(*common, "--auto", stdin=b'{"v":' + path.read_bytes() + b"}"))), 1)

    def test_sparks_fixtures_lose_no_word(self):
        for path in files_of("spark-*/*"):
            with self.subTest(path.name):
                options = options_for(path)
                expected = text_of_rows(path, options)
                done = read(path, "--databricks", "-o", "multiLine=true", *flags(options))
                if expected is None:
                    self.assertRegex(done.stderr.decode(), r":\d+:\d+: \[MALFORMED_XML\]")
                    continue
                names = subprocess.run(
                    [WIDEN, "infer", "--databricks", path, *flags(options)], capture_output=True
                ).stdout.decode()
                found = words(text_in(rows_of(done)) + " " + names)
                self.assertEqual(list(words(expected) - found - words("null")), [])
                literal = {"header": "true", "mode": "PERMISSIVE"} | options
                self.assertEqual(len(rows_of(read(path, "--auto", *flags(literal)))), len(rows_of(done)))

    def test_a_drifting_feed_loads_day_by_day(self):
        with tempfile.TemporaryDirectory() as schemas:
            for path in files_of("covid-daily/*"):
                rows = rows_of(read(path, "--auto", "-o", f"schemaLocation={schemas}"))
                self.assertEqual(len(rows), len(path.read_text().splitlines()) - 1)
