"""bzip2, xz and zip, and files whose names do not tell how they are packed."""

import bz2
import gzip
import io
import lzma
import unittest
import zipfile

from support import WIDEN, CommandTest
from tables import TableTest

needs_library = unittest.skipUnless((WIDEN.parent / "widen-archive.so").exists(), "archives need libarchive")
ROWS = [{"v": number * 7919 % 100_003} for number in range(30_000)]
TEXT = ("v\n" + "".join(f"{row['v']}\n" for row in ROWS)).encode()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


PACKERS = {
    "bzip2": (".bz2", bz2.compress),
    "xz": (".xz", lzma.compress),
    "zip": (".zip", lambda content: zipped({"a.csv": content})),
    "gzip": (".gz", gzip.compress),
}


@needs_library
class Archives(CommandTest):
    def test_each_reads_as_the_plain_file(self):
        for extension, pack in PACKERS.values():
            self.write(f"a.csv{extension}", pack(TEXT))
            self.assertTrue(self.rows(f"a.csv{extension} --sniff") == ROWS, extension)

    def test_joined_streams_are_all_read(self):
        for extension, pack in PACKERS["bzip2"], PACKERS["xz"]:
            self.write(f"a.csv{extension}", pack(b"v\n1\n") + pack(b"2\n"))
            self.assertEqual(self.rows(f"a.csv{extension} --auto"), [{"v": 1}, {"v": 2}])

    def test_a_misnamed_file_is_told_the_option_that_reads_it(self):
        for name, (_, pack) in PACKERS.items():
            self.write("a.csv", pack(TEXT))
            self.refuses("read a.csv --auto", 1, f"compression={name}")
            self.assertTrue(self.rows(f"a.csv --auto -o compression={name}") == ROWS, name)
            self.write("a.csv", TEXT)
            self.refuses(f"read a.csv --auto -o compression={name}", 1, "a.csv")
        self.write("a.csv.xz", TEXT)
        self.assertTrue(self.rows("a.csv.xz --auto -o compression=none") == ROWS)

    def test_a_damaged_one_is_an_error(self):
        for extension, pack in PACKERS.values():
            packed = pack(TEXT)
            middle = len(packed) // 2
            for damaged in packed[:middle], packed[:middle] + bytes([packed[middle] ^ 1]) + packed[middle + 1 :]:
                self.write(f"a.csv{extension}", damaged)
                self.refuses(f"read a.csv{extension} --auto", 1, f"a.csv{extension}")

    def test_a_zip_has_the_format_of_its_one_file(self):
        self.write("a.zip", zipped({"out/": "", "out/a.json": '{"v":1}', "__MACOSX/out/._a.json": "\0"}))
        self.assertEqual(self.rows("a.zip --auto"), [{"v": 1}])
        self.write("a.zip", zipped({"a.csv": TEXT, "b.csv": TEXT}))
        self.refuses("read a.zip --auto", 1, "more than one file")


@needs_library
class LoadedArchives(TableTest):
    def test_one_that_is_passed_over_is_reported_even_when_quiet(self):
        self.land("a.csv.xz", lzma.compress(b"v\n1\n"))
        self.land("b.zip", zipped({"b.csv": "v\n2\n"}))
        self.load("--auto -q")
        self.assertRegex(self.said, r"b\.zip: passed over.*format=csv")
        self.load("--auto -q -o format=csv")
        self.assertEqual((self.values(), self.said), ([1, 2], ""))
