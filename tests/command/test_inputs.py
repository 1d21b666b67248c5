"""Folders, globs, standard input, compression, encodings and time zones."""

import gzip
import json
import re

from support import CommandTest

TEXT = "town,n\nMalmö,4\n"
ROWS = [{"town": "Malmö", "n": 4}]


def zstd_frame(content):
    """A single segment with one stored block, so that the test needs no library."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(content)]) + (len(content) << 3 | 1).to_bytes(3, "little") + content


class Inputs(CommandTest):
    def test_folders_and_globs_pass_over_hidden_files(self):
        for name in ("in/a.csv", "in/deep/b.CSV", "in/.c.csv", "in/_SUCCESS", "in/notes.txt"):
            self.write(name, TEXT)
        self.assertEqual(self.rows("in --auto"), ROWS * 2)
        self.assertIn("notes.txt: passed over", self.said)
        self.assertEqual(self.rows("'in/*.csv' --auto"), ROWS)

    def test_standard_input_is_read_twice(self):
        self.assertEqual(self.rows("- --auto -o format=csv", stdin=TEXT.encode()), ROWS)
        self.refuses("read -", 2, "format=")

    def test_compressed_files(self):
        self.write("a.csv.gz", gzip.compress(TEXT[:9].encode()) + gzip.compress(TEXT[9:].encode()))
        self.write("b.csv.zst", zstd_frame(TEXT.encode()))
        self.assertEqual(self.rows("a.csv.gz b.csv.zst --auto"), ROWS * 2)
        self.write("cut.csv.gz", gzip.compress(TEXT.encode())[:-6])
        self.refuses("read cut.csv.gz", 1, "TRUNCATED_FILE")

    def test_a_gzip_header_may_be_longer_than_a_read_and_damage_is_found(self):
        packed = gzip.compress(TEXT.encode())
        named = packed[:3] + b"\x18" + packed[4:10] + b"n" * 700_000 + b"\0a comment\0" + packed[10:]
        self.write("a.csv.gz", named + gzip.compress(b"") * 40_000)
        for threads in 1, 2:
            self.assertEqual(self.rows(f"a.csv.gz --threads {threads}"), ROWS)
        for damaged, cause in (
            (packed[:-8] + bytes([packed[-8] ^ 1]) + packed[-7:], "checksum"),
            (packed + b"more text after the end\n", "no gzip header"),
            (packed + packed[:5], "TRUNCATED_FILE"),
        ):
            self.write("a.csv.gz", damaged)
            self.refuses("read a.csv.gz", 1, cause)

    def test_an_encoding_is_named_and_never_guessed(self):
        for encoding in ("windows-1252", "UTF-16LE"):
            self.write("a.csv", TEXT.encode(encoding))
            self.refuses("read a.csv", 1, "encoding[a.csv]=")
            self.assertEqual(self.rows(f"a.csv --auto -o encoding={encoding}"), ROWS)
        self.refuses("read a.csv -o encoding=Klingon", 2, "UNSUPPORTED_ENCODING")

    def test_a_byte_order_mark_declares_an_encoding_and_a_glob_gives_one_to_some_files(self):
        for name, encoding in ("a", "UTF-16"), ("b", "UTF-32"), ("c", "UTF-8"), ("old [1]", "windows-1252"):
            self.write(f"in/{name}.csv", TEXT.encode(encoding))
        self.widen("read in", 1)
        remedy = re.search(r"-o '.*?=NAME'", self.said)[0]
        self.assertEqual(self.rows("in " + remedy.replace("NAME", "windows-1252")), ROWS * 4)

    def test_xml_follows_its_declaration(self):
        for encoding in ("ISO-8859-1", "UTF-16"):
            text = f'<?xml version="1.0" encoding="{encoding}"?><r><town>Malmö</town><n>4</n></r>'
            self.write("a.xml", text.encode(encoding))
            self.assertEqual(self.rows("a.xml --auto -o rowTag=r"), ROWS)

    def test_key_value_folders_are_columns(self):
        self.write("in/day=2025-03-09/site=a%2Fb/1.csv", "n\n1\n")
        self.write("in/day=__HIVE_DEFAULT_PARTITION__/site=c/2.csv", "n,site\n2,d\n")
        first, second = self.rows("in --auto ")
        self.assertEqual(first, {"n": 1, "day": "2025-03-09", "site": "a/b"})
        self.assertEqual((second["site"], json.loads(second["_rescued_data"])["site"]), ("c", "d"))
        self.assertEqual(self.ddl("infer in --auto -o partitionColumns=day"), "n INT, site STRING, day DATE")

    def test_metadata_on_request(self):
        path = self.write('a "b".csv', TEXT)
        metadata = self.rows(". -o includeMetadata=true")[0]["_metadata"]
        self.assertEqual((metadata["file_path"], metadata["file_size"]), (str(path), len(TEXT.encode())))

    def test_a_named_zone_follows_its_clocks(self):
        self.write("a.csv", "t\n2025-01-01 12:00\n2055-07-01 12:00\n2025-03-30 02:30\n")
        winter, summer, skipped = self.rows("a.csv --auto -o timeZone=Europe/Oslo -o 'schemaHints=t TIMESTAMP'")
        self.assertEqual((winter["t"], summer["t"]), ("2025-01-01T11:00:00Z", "2055-07-01T10:00:00Z"))
        self.assertEqual(json.loads(skipped["_rescued_data"])["t"], "2025-03-30 02:30")

    def test_an_empty_file_has_no_rows(self):
        for name in ("a.csv", "a.json", "a.xml"):
            self.write(name, "")
            self.assertEqual(self.rows(f"{name} --auto -o rowTag=r"), [])

    def test_the_deepest_nesting_that_can_be_set_is_read(self):
        self.write("a.json", '{"a":' * 1000 + "1" + "}" * 1000)
        self.refuses("read a.json --auto", 1, "maxNestingDepth")
        for _ in range(2):
            out = self.widen("read a.json a.json --auto -o maxNestingDepth=1000 -o schemaLocation=kept --threads 2")
            self.assertEqual(out.count(b'{"a":'), 2000)
