"""Each decoder uses all of its input, and knows that it has ended."""

import bz2
import gzip
import json
import lzma

from support import CommandTest
from test_archives import needs_library
from test_inputs import zstd_frame
from workbooks import zipped


class Encodings(CommandTest):
    def test_a_last_letter_that_could_have_taken_an_accent(self):
        for encoding, word in ("CP1258", "Hue"), ("CP1255", "\u05d9\u05e4\u05d5"), ("EUC-JISX0213", "\u304b"):
            self.write("a.csv", f"v\n{word}".encode(encoding))
            self.assertEqual(self.rows(f"a.csv -o encoding={encoding}"), [{"v": word}])

    def test_a_backslash_and_a_tilde_stay_what_they_are(self):
        # The second byte of the first letter is that of a backslash too.
        for encoding, word in (
            ("Shift_JIS", "\u8868\uffe5"),
            ("SJIS", "\u8868"),
            ("CP932", "\u8868"),
            ("JOHAB", "\uac00"),
        ):
            row = {"v": f"{word}\n~/a\\b" * 9000}
            self.write("a.json", json.dumps(row, ensure_ascii=False).encode(encoding))
            self.assertTrue(self.rows(f"a.json -o encoding={encoding}") == [row], encoding)


@needs_library
class PackedStreams(CommandTest):
    def test_a_later_stream_that_is_cut_or_damaged_anywhere_is_an_error(self):
        for ending, pack in ("bz2", bz2.compress), ("xz", lzma.compress), ("gz", gzip.compress), ("zst", zstd_frame):
            first, second = pack(b"v\n1\n"), pack(b"2\n")
            self.write(f"a.csv.{ending}", first + second)
            self.assertEqual(self.rows(f"a.csv.{ending} --auto"), [{"v": 1}, {"v": 2}])
            for spoiled in [second[:size] for size in range(1, len(second), 2)] + [b"?" + second[1:] + second]:
                self.write(f"a.csv.{ending}", first + spoiled)
                self.widen(f"read a.csv.{ending} --auto", 1)

    def test_so_is_an_archive_that_is_cut_before_its_second_file(self):
        packed = zipped({"a.csv": "v\n1\n", "b.csv": "v\n2\n"})
        for more in range(5):
            self.write("a.csv.zip", packed[: packed.index(b"PK\3\4", 1) + more])
            self.widen("read a.csv.zip --auto", 1)
