"""Files that change while they are read, and files with several paths."""

import io
import json
import os
import subprocess
from functools import partial
from pathlib import Path

from statements import SqlTest
from support import HAS_ARROW, WIDEN, CommandTest

if HAS_ARROW:
    import pyarrow.parquet


def read_around(test, change, room="0"):
    """Changes a file after the schema is settled. The output fills its pipe, so the last file's rows are not given."""
    line = [WIDEN, "read", "in", "--auto", "-q", "--threads", "1", "--option", f"maxBufferedBytes={room}"]
    with subprocess.Popen(line, cwd=test.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        change()
        last = json.loads(child.stdout.read().splitlines()[-1])["v"]
        return child.wait(), last, "FILE_CHANGED" in child.stderr.read()


class Changes(CommandTest):
    def outcome(self, before, change, room="0"):
        self.write("in/a.csv", "v\n" + "1\n" * 50_000)
        path = self.write("in/b.csv", before)
        return read_around(self, lambda: change(path), room)

    def append(self, path):
        with path.open("a") as file:
            file.write("567\n")

    def replace(self, text, path):
        self.write("new", text).replace(path)

    def test_a_file_that_is_replaced_or_written_anew_is_not_cut_at_its_old_size(self):
        for text in "v\n1234567\n5\n", "v\n999\n", "v\n999\n5\n":
            for change in partial(self.replace, text), partial(Path.write_text, data=text):
                self.assertEqual(self.outcome("v\n100\n", change), (1, 1, True))

    def test_buffered_rows_are_those_that_the_file_had(self):
        self.assertEqual(self.outcome("v\n100\n", partial(self.replace, "v\n999\n5\n"), "80m"), (0, 100, False))

    def test_a_log_that_grows_gives_the_lines_that_it_had(self):
        self.assertEqual(self.outcome("v\n1234\n", self.append), (0, 1234, False))

    def test_a_line_that_was_not_complete_is_not_taken_for_a_value(self):
        self.assertEqual(self.outcome("v\n1234", self.append), (1, 1, True))


class Links(CommandTest):
    def test_read_takes_a_file_by_its_own_path_alone(self):
        self.write("in/day=1/b.csv", "v\n1\n")
        os.symlink("day=1", self.folder / "in/current")
        os.symlink("day=1/b.csv", self.folder / "in/a.csv")
        os.symlink("in", self.folder / "landing")
        for path in "in", "landing":
            self.assertEqual(self.rows(f"{path} --auto"), [{"v": 1, "day": 1}])
            self.assertIn("current/b.csv: passed over, since it leads to the same file", self.said)
        self.assertEqual(self.rows("'in/*.csv' --auto"), [{"v": 1}])
        self.assertEqual(self.rows("in/a.csv in/a.csv --auto"), [{"v": 1}] * 2)


class InTables(SqlTest):
    def link(self, name, target):
        os.symlink(target, self.folder / "new-link")
        os.replace(self.folder / "new-link", self.folder / "in" / name)

    def test_a_parquet_file_that_is_replaced(self):
        def parquet(values):
            pyarrow.parquet.write_table(pyarrow.table({"v": values}), file := io.BytesIO())
            return file.getvalue()

        self.write("in/a.parquet", parquet([1] * 50_000))
        path = self.write("in/b.parquet", parquet([2]))
        self.assertEqual(read_around(self, lambda: self.write("new", parquet([2.5])).replace(path)), (1, 1, True))

    def test_links_that_follow_the_newest_file_load_nothing_twice(self):
        self.sql("CREATE TABLE c (v INT)")
        for day in 1, 2:
            self.land(f"{day}/z.csv", f"v\n{day}\n")
            self.link("latest.csv", f"{day}/z.csv")
            self.link("current", str(day))
            self.load("--auto -q")
            self.assertEqual(self.said.count(f"leads to the same file as {self.folder}/in/{day}/z.csv"), 2)
            self.sql("COPY INTO c BY POSITION FROM 'in' FILEFORMAT = CSV FORMAT_OPTIONS (skipRows = 1)")
        self.load("--auto -q")
        self.assertEqual((self.said, self.states()["latest.csv"]), ("", "SKIPPED_LINK"))
        self.assertEqual((self.values(), self.values("c")), ([1, 2], [1, 2]))
        self.assertEqual(self.select("SELECT v FROM read_files('in') ORDER BY v"), [(1,), (2,)])

    def test_a_file_that_only_links_reach_is_loaded_once(self):
        self.write("outside.csv", "v\n1\n")
        self.land("_hidden/a.csv", "v\n2\n")
        self.land("data.txt", "v\n3\n")
        for names in "xyz", "abc":
            for name, target in zip(names, ["../outside.csv", "_hidden/a.csv", "data.txt"], strict=True):
                self.link(f"{name}.csv", target)
            self.load()
        self.assertEqual(sorted(self.values()), [1, 2, 3])

    def test_a_link_that_was_loaded_and_leads_elsewhere_now_hides_no_file(self):
        self.sql("CREATE TABLE c (v INT)")
        for day in 1, 2:
            self.write(f"store/{day}", f"v\n{day * 10**day}\n")
            for name in "a-latest.csv", f"day{day}.csv":
                self.link(name, f"../store/{day}")
            for _ in range(2):
                self.load()
                self.sql("COPY INTO c BY POSITION FROM 'in' FILEFORMAT = CSV FORMAT_OPTIONS (skipRows = 1)")
        self.assertEqual((self.values(), self.values("c")), ([10, 200], [10, 200]))

    def test_a_link_that_comes_under_watch(self):
        self.land("a.csv", "v\n1\n")
        loader = self.start("load in t --auto --interval 20ms")
        self.wait_for_batches(1)
        self.link("latest.csv", "a.csv")
        self.wait_for(lambda: "latest.csv" in self.states())
        self.stop(loader)
        self.assertEqual((self.values(), self.states()["latest.csv"]), ([1], "SKIPPED_LINK"))
