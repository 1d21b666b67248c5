"""Archives, bzip2 and xz, and files whose names do not tell how they are packed."""

import bz2
import gzip
import io
import lzma
import tarfile
import unittest

from support import WIDEN, CommandTest
from tables import TableTest
from workbooks import zipped

needs_library = unittest.skipUnless((WIDEN.parent / "widen-archive.so").exists(), "archives need libarchive")
ROWS = [{"v": number * 7919 % 100_003} for number in range(30_000)]
TEXT = ("v\n" + "".join(f"{row['v']}\n" for row in ROWS)).encode()


def tarred(files, packing=""):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=f"w:{packing}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        link = tarfile.TarInfo("link.csv")
        link.type, link.linkname = tarfile.SYMTYPE, "../a.csv"
        archive.addfile(link)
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

    def test_an_archive_is_a_folder(self):
        files = {
            "b/day=2/größe.csv.gz": gzip.compress(b"v\n3\n"),
            "../../a.csv": b"v\n1\n",
            "b/day=1/a.csv": b"v\n2\n",
            "README.txt": b"These are the days, one by one.\nAsk us, if one is missing.\n",
            "_old/a.csv": b"v\n9\n",
        }
        for name, content in ("a.zip", zipped(files)), ("a.tar", tarred(files)), ("a.tgz", tarred(files, "gz")):
            self.write(f"in/{name}", content)
            rows = self.rows(f"in/{name} -o includeMetadata=true")
            self.assertEqual([(row["v"], row.get("day")) for row in rows], [(1, None), (2, 1), (3, 2)])
            self.assertEqual(rows[2]["_metadata"]["file_path"], f"{self.folder}/in/{name}/b/day=2/größe.csv.gz")
            self.assertIn("README.txt: passed over", self.said)
        self.assertEqual(sorted(path.name for path in self.folder.rglob("*")), ["a.tar", "a.tgz", "a.zip", "in"])
        self.assertEqual(len(self.rows("in")), 9)
        self.assertEqual([row["v"] for row in self.rows("in -o 'pathGlobFilter=*.gz'")], [3] * 3)
        self.assertEqual(len(self.rows("in -o 'pathGlobFilter=*.zip'")), 3)

    def test_other_data_in_it_is_not_lost_quietly(self):
        for other in {"b.json": "{}"}, {"b.xls": ""}, {"b.txt": "a\tb\n1\t2\n"}, {"b.zip": zipped({"c.csv": TEXT})}:
            self.write("a.zip", zipped({"a.csv": "v\n1\n"} | other))
            self.refuses("read a.zip", 1, "pathGlobFilter")
            self.assertEqual(self.rows("a.zip -o 'pathGlobFilter=*.csv'"), [{"v": 1}])

    def test_parquet_in_it(self):
        self.write("a.csv", "v\n1\n")
        self.write("a.zip", zipped(dict.fromkeys(["a.parquet", "b.parquet"], self.widen("read a.csv --to parquet"))))
        self.assertEqual(self.rows("a.zip"), [{"v": 1}] * 2)

    def test_a_bomb_a_password_and_a_cut_are_refused(self):
        two = {"a.csv": b"v\n1\n", "b.csv": b"v\n2\n"}
        locked = bytearray(zipped(two))
        locked[6] |= 1
        locked[locked.index(b"PK\1\2") + 8] |= 1
        for name, content, cause in (
            ("a.zip", zipped(two | {"c.csv": "v\n" + "\n" * 70_000_000}), "maxUnpackRatio"),
            ("a.zip", bytes(locked), "encrypted"),
            ("a.tar", tarred(two)[:1024], "cut short"),
            ("a.tar.gz", tarred(two, "gz")[:-8] + bytes(8), "cannot be unpacked"),
        ):
            self.write(name, content)
            self.refuses(f"read {name}", 1, cause)


@needs_library
class LoadedArchives(TableTest):
    def test_each_member_is_loaded_once_and_a_bad_one_holds_its_archive(self):
        self.land("a.csv.xz", lzma.compress(b"v\n1\n"))
        self.land("b.zip", zipped({"b.csv": "v\n2\n", "c.csv": "v\n3\n"}))
        self.land("c.zip", zipped({"d.csv": "v\n4\n", "e.csv": b"v\n\xff\n"}))
        self.land("manuals.zip", zipped({"a.pdf": "", "b.pdf": ""}))
        self.land("manual.zip", zipped({"a.pdf": ""}))
        for _ in range(2):
            self.load("", 1)
            self.assertIn("c.zip/e.csv", self.said)
        self.assertEqual(self.states(), {"a.csv.xz": "INGESTED", "b.zip": "INGESTED", "c.zip": "FAILED"})
        self.land("c.zip", zipped({"d.csv": "v\n4\n", "e.csv": "v\n5\n"}))
        self.load("")
        self.assertEqual(self.values(), [1, 2, 3, 4, 5])

    def test_a_file_that_looks_like_data_is_held_even_when_quiet(self):
        data = {"b.txt": "v\tw\n2\t3\n", "c": '{"v": 1}', "d.xls": "x", "e.gz": gzip.compress(TEXT)}
        others = {"README.txt": "Hello, all.\nAsk us, please.\n", "logo.png": "a,b\n1,2\n", "done": "ok\n"}
        for name, content in ({"a.csv": "v\n1\n"} | data | others).items():
            self.land(name, content)
        self.load("-q", 1)
        self.assertEqual(self.states(), {"a.csv": "INGESTED"} | dict.fromkeys(data, "FAILED"))
        self.load("-q -o 'pathGlobFilter=*.{csv,txt}'", 1)
        (self.folder / "in/README.txt").unlink()
        self.load("-q -o 'pathGlobFilter=*.{csv,txt}' -o format=csv")
        self.assertEqual(self.values(), [1, 2])
