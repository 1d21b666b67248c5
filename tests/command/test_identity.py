"""The loader knows each file again: after a move or a copy, a touch, a change, or the loss of its checkpoint."""

import os
import re
import shutil
import sqlite3
from contextlib import closing

from statements import SqlTest
from tables import MOVE


class IdentityTest(SqlTest):
    def setUp(self):
        super().setUp()
        self.land("day/a.csv", "v\n1\n")
        self.load()

    def edit_checkpoint(self, script):
        with closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state:
            state.executescript(script)

    def move(self, name="moved"):
        (self.folder / "in").rename(self.folder / name)

    def copy(self):
        """The copies get new times."""
        shutil.copytree(self.folder / "in", self.folder / "copy", copy_function=shutil.copy)


class Moves(IdentityTest):
    def test_a_renamed_folder_loads_only_its_new_files(self):
        self.land("day/b.csv", "v\n2\n")
        self.move()
        self.widen("load moved t --auto -q")
        self.assertRegex(self.said, r"moved: has files that were taken from .*/in with the same content")
        self.widen("load moved t --auto -q")
        self.assertEqual((self.values(), self.said), ([1, 2], ""))

    def test_a_copy_and_its_original_can_take_turns(self):
        self.copy()
        for source in "copy", "in", "copy":
            self.widen(f"load {source} t --auto -o allowOverwrites=true")
        self.assertEqual(self.values(), [1])

    def test_another_file_of_that_name_loads_also_with_the_same_size_and_time(self):
        self.copy()
        other = self.write("copy/day/a.csv", "v\n2\n")
        shutil.copystat(self.folder / "in/day/a.csv", other)
        self.widen("load copy t --auto")
        self.assertEqual(self.values(), [1, 2])

    def test_a_difference_deep_inside_counts(self):
        for source, middle in ("x", 7), ("y", 8):
            self.write(f"{source}/b.csv", "v\n" + "5\n" * 200_000 + f"{middle}\n" + "5\n" * 200_000)
            self.widen(f"load {source} t --auto")
        self.assertEqual(self.select("SELECT v FROM t WHERE v > 5 ORDER BY v"), [(7,), (8,)])

    def test_the_same_bytes_load_under_another_path_or_partition(self):
        self.land("a.csv", "v\n1\n")
        self.load()
        for day in 1, 2:
            self.write(f"days/d={day}/b.csv", "v\n2\n")
            self.widen(f"load days/d={day} t --auto -o partitionColumns=d")
        self.assertEqual(self.values(), [1, 1, 2, 2])

    def test_a_batch_that_was_left_open_follows_the_folder(self):
        for value, relocate, source in (2, self.copy, "copy"), (3, self.move, "moved"):
            self.land(f"{value}.csv", f"v,w{value}\n{value},x\n")
            self.load("--auto -o mergeSchema=false", 1)
            relocate()
            self.widen(f"load {source} t --auto")
        self.assertEqual(self.values(), [1, 2, 3])

    def test_forgetting_either_path_lets_the_file_load(self):
        self.move()
        self.widen("load moved t --auto")
        self.widen(f"state t --forget {self.folder}/moved/day/a.csv")
        self.widen("load moved t --auto")
        self.assertEqual(self.values(), [1, 1])

    def test_a_record_without_a_hash_is_compared_by_what_there_is(self):
        self.edit_checkpoint("UPDATE files SET content = NULL, tag = NULL")
        self.copy()
        self.widen("load copy t --auto")
        self.move()
        self.widen("load moved t --auto")
        self.assertEqual(self.values(), [1])

    def test_and_is_a_cause_to_hold_the_file_where_nothing_tells(self):
        self.edit_checkpoint("UPDATE files SET content = NULL, tag = NULL")
        shutil.rmtree(self.folder / "in")
        self.write("other/day/a.csv", "v\n2\n")
        self.refuses("load other t --auto", 1, "FILE_MAY_BE_LOADED")
        self.widen(f"state t --forget {re.search('the size of (.*), and', self.said)[1]}")
        self.widen("load other t --auto")
        self.assertEqual(self.values(), [1, 2])

    def test_what_clean_source_has_moved_is_not_loaded_through_a_link_or_as_a_source(self):
        self.land("day/a.csv", "v\n1\n")
        self.load(f"--auto {MOVE}")
        self.land("day/a.csv", "v\n2\n")
        (self.folder / "in/archive").symlink_to("../done")
        for flags in MOVE, MOVE, "":
            self.load(f"--auto {flags}")
        self.widen("load done t --auto")
        self.assertEqual(self.values(), [1, 2])

    def test_each_delivery_under_one_name_gets_the_next_number_and_stays_known(self):
        self.load(f"--auto {MOVE}")
        for value in range(2, 14):
            self.land("day/a.csv", f"v\n{value}\n")
            self.load(f"--auto {MOVE}")
        moved = [(self.folder / f"done/day/a-{number}.csv").read_text() for number in range(1, 13)]
        self.assertEqual(moved, [f"v\n{value}\n" for value in range(2, 14)])
        self.assertEqual(len(self.lines("state t")), 1)
        (self.folder / "in/archive").symlink_to("../done")
        self.load()
        self.assertEqual(self.values(), list(range(1, 14)))

    def test_a_link_to_the_table_gives_it_no_rows(self):
        (self.folder / "in/table").symlink_to("../t")
        self.load("--sniff")
        self.assertEqual(self.values(), [1])


class Changes(IdentityTest):
    def test_a_touch_or_the_same_bytes_again_change_nothing(self):
        path = self.land("day/a.csv", "v\n1\n")
        self.load("--auto -q")
        path.chmod(0o600)
        self.load("--auto -q -o allowOverwrites=true")
        self.assertEqual((self.values(), self.said), ([1], ""))

    def test_other_bytes_of_the_same_size_and_time_are_noticed(self):
        path = self.write("in/day/a.csv", "v\n2\n")
        os.utime(path, (1_700_000_000, 1_700_000_000))
        self.load(code=1)
        self.load("--auto -o allowOverwrites=true")
        self.assertEqual(self.values(), [1, 2])

    def test_it_is_held_until_it_is_put_back_and_the_others_load(self):
        self.land("day/a.csv", "v\n1\n9\n")
        self.land("b.csv", "v\n2\n")
        for _ in range(2):
            self.refuses("load in t --auto", 1, "FILES_HELD")
        self.assertEqual(self.states(), {"a.csv": "FAILED", "b.csv": "INGESTED"})
        self.land("day/a.csv", "v\n1\n")
        self.load()
        self.assertEqual((self.values(), self.states()["a.csv"]), ([1, 2], "INGESTED"))

    def test_it_stays_held_when_its_folder_moves(self):
        self.land("day/a.csv", "v\n1\n9\n")
        self.load(code=1)
        self.move()
        for _ in range(2):
            self.refuses("load moved t --auto", 1, "has changed since it was loaded")
        self.assertEqual(self.values(), [1])

    def test_a_link_that_leads_to_a_file_with_no_other_path_is_held(self):
        for value in 2, 30:
            (self.folder / "in/latest.csv").unlink(missing_ok=True)
            (self.folder / "in/latest.csv").symlink_to(self.write(f"store/{value}", f"v\n{value}\n"))
            self.load(code=int(value == 30))
        (self.folder / "in/30.csv").symlink_to("../store/30")
        self.load()
        self.assertEqual(self.values(), [1, 2, 30])


class LostCheckpoints(IdentityTest):
    def test_the_remedy_doubles_nothing_and_names_what_the_table_may_lack(self):
        shutil.rmtree(self.folder / "t/_widen")
        os.utime(self.write("in/b.csv", "v\n2\n"), (4_000_000_000, 4_000_000_000))
        for source in "in", "in/day":
            self.refuses(f"load {source} t --auto", 1, "-o includeExistingFiles=false")
        self.load("--auto -q -o includeExistingFiles=false")
        self.assertRegex(self.said, r"\Awarning: .*b\.csv: is excluded, and newer than the table's last load.*\n\Z")
        self.widen("state t --forget b.csv")
        self.land("c.csv", "v\n3\n")
        self.move()
        self.widen("load moved t --auto")
        self.assertEqual(sorted(self.values()), [1, 2, 3])

    def test_one_that_is_kept_elsewhere_and_is_lost_or_not_named(self):
        self.widen("load in u --auto -o checkpointLocation=c")
        self.refuses("load in u --auto", 1, "CHECKPOINT_MISMATCH")
        shutil.rmtree(self.folder / "c")
        self.refuses("load in u --auto -o checkpointLocation=c", 1, "CHECKPOINT_MISMATCH")
        self.write("other/b.csv", "v\n2\n")
        self.widen("load other u --auto")
        self.assertEqual(self.values("u"), [1, 2])

    def test_an_emptied_table_is_loaded_anew(self):
        self.sql("TRUNCATE TABLE t")
        shutil.rmtree(self.folder / "t/_widen")
        self.load()
        self.assertEqual(self.values(), [1])


class TablesMadeAgain(SqlTest):
    def test_a_watch_writes_to_no_table_but_its_own(self):
        """The new table has fewer versions than the loader knows, as many, or more."""
        for versions in range(4):
            table = f"t{versions}"
            self.write(f"{table}-in/a.csv", "v\n1\n")
            self.sql(f"CREATE TABLE {table} (v INT)")
            loader = self.start(f"load {table}-in {table} --auto -o checkpointLocation={table}-c --interval 20ms")
            self.assertTrue(any("batch 0" in line for line in loader.stderr))
            again = [f"CREATE TABLE {table} (w STRING)", *[f"INSERT INTO {table} VALUES ('x')"] * 2][:versions]
            self.sql("; ".join([f"DROP TABLE {table}", *again]))
            self.write(f"{table}-in/b.csv", "v\n2\n")
            self.assertEqual(loader.wait(), 1)
            self.assertIn("CHECKPOINT_MISMATCH", loader.stderr.read())
            self.assertEqual(len(self.actions("commitInfo", table)), versions)
