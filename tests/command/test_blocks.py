"""One bad thing in a landing folder does not stop the rest."""

import gzip
import os
import resource
import shutil
import subprocess
import unittest

from statements import SqlTest
from support import IS_SANITIZED, WIDEN


class Blocks(SqlTest):
    def run_load(self, runner=(), **how):
        command = [*runner, WIDEN, "load", "in", "t", "--sniff", "--threads", "2"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **how)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stderr

    def test_a_held_file_is_tried_again_once_any_option_of_reading_changes(self):
        self.land("a.csv", "Report,May\nby,us\n\nv,w,x\n1,2,3\n4,5,6\n")
        load = "load in t --auto -o onBadFile=hold -o mode=FAILFAST -o sep=, -o skipRows="
        self.widen(f"{load}0", 1)
        self.widen(f"{load}auto")
        self.assertEqual(self.values(), [1, 4])

    def test_a_loop_of_links_leads_nowhere(self):
        self.land("a.csv", "v\n1\n")
        for name, target in ("b.csv", "c.csv"), ("c.csv", "b.csv"), ("d.csv", "a.csv/x"):
            (self.folder / "in" / name).symlink_to(target)
        self.load()
        self.assertEqual(self.values(), [1])

    @unittest.skipUnless(os.geteuid() != 0 or shutil.which("setpriv"), "root may read anything")
    def test_a_folder_and_a_file_that_may_not_be_read_are_held_until_they_may(self):
        closed = [self.land("lost+found/a.csv", "v\n1\n").parent, self.land("b.csv", "v\n2\n")]
        self.land("c.csv", "v\n3\n")
        for path in closed:
            path.chmod(0)
        unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
        self.assertIn("is held with 1 more", self.run_load(unprivileged))
        for path in closed:
            path.chmod(0o700)
        self.load("--sniff")
        self.assertEqual(self.values(), [3, 1, 2])

    @unittest.skipIf(IS_SANITIZED, "a sanitizer maps more memory than any limit allows")
    def test_a_record_that_does_not_fit_in_memory_is_held(self):
        self.land("a.json.gz", gzip.compress(b'{"v": [' + b"1," * 30_000_000 + b"1]}", 1))
        self.land("b.json", '{"v": 2}')
        said = self.run_load(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20)))
        self.assertIn("a.json.gz: [OUT_OF_MEMORY]", said)
        self.assertEqual(self.values(), [2])

    def test_many_bad_files_leave_one_batch(self):
        for value in range(40):
            self.land(f"{value}.csv", b"v,w\n%d,%s\n" % (value, b"\xf6" if value % 2 else b"o"))
        self.load("--sniff", 1)
        self.assertEqual((self.values(), self.batches()), (list(range(0, 40, 2)), [0]))

    def test_files_that_are_bad_only_for_the_table_are_found_too(self):
        self.sql("CREATE TABLE t (v INT NOT NULL, w INT)")
        for value in range(40):
            self.land(f"{value}.csv", f"v,w\n{'' if value % 3 else value},1\n")
        self.load("--sniff", 1)
        self.assertEqual(self.values(), list(range(0, 40, 3)))

    def test_a_line_of_more_cells_than_the_limit_is_no_filler(self):
        self.write("a.csv", "a,b\n1,2\n" + "," * 12 + "3\n")
        self.refuses("read a.csv --sniff -o maxColumns=10", 1, "TOO_MANY_FIELDS")
