"""A loader that keeps running, and the cleaning of its source."""

import contextlib
import sqlite3

from tables import TableTest

MOVE = "--auto -o cleanSource=MOVE -o cleanSource.moveDestination=done"
AT_ONCE = f"{MOVE} -o cleanSource.retentionDuration=0s"


class Watch(TableTest):
    def follow(self, flags):
        self.land("a.csv", "v\n1\n")
        loader = self.start(f"load in t --auto --interval 20ms {flags}")
        self.wait_for_batches(1)
        self.write("elsewhere/new/b.csv", "v\n2\n")
        (self.folder / "elsewhere").rename(self.folder / "in/moved")
        self.wait_for_batches(2)
        with open(self.folder / "in/moved/new/slow.csv", "w") as growing:
            print("v\n4", end="", file=growing, flush=True)
            self.write("in/.c.csv", "v\n3\n").rename(self.folder / "in/c.csv")
            self.wait_for_batches(3)
            growing.write(".5\n")
        self.wait_for_batches(4)
        self.refuses("load in t --auto", 1, "CHECKPOINT_IN_USE")
        self.assertEqual(len(self.states()), 4)
        self.stop(loader)
        self.assertIn("4 files, 4 rows", self.said)
        self.assertEqual(self.values(), [1, 2, 3, 4.5])

    def test_notifications_alone_find_every_file(self):
        self.follow("-o 'backfillInterval=1 day'")

    def test_listings_alone_find_every_file(self):
        self.follow("-o useNotifications=false")

    def test_the_backfill_finds_what_no_notification_tells_of(self):
        (self.folder / "in/link.csv").symlink_to("../late.csv")
        self.land("a.csv", "v\n1\n")
        loader = self.start("load in t --auto --watch --interval 20ms -o backfillInterval=100ms")
        self.wait_for_batches(1)
        self.write("late.csv", "v\n2\n")
        self.wait_for_batches(2)
        self.stop(loader)
        self.assertEqual(self.values(), [1, 2])


class Cleaning(TableTest):
    def left(self, folder="in"):
        return sorted(str(path.relative_to(self.folder / folder)) for path in (self.folder / folder).rglob("*.csv"))

    def test_files_move_after_their_commit_and_replace_nothing(self):
        for value in (1, 2):
            self.land("x/a.csv", f"v\n{value}\n")
            self.load(AT_ONCE)
        self.assertEqual((self.left(), self.left("done"), self.values()), ([], ["x/a-1.csv", "x/a.csv"], [1, 2]))
        (row,) = self.lines("state t")
        self.assertEqual((row["archive_mode"], row["move_location"]), ("MOVE", str(self.folder / "done/x/a-1.csv")))

    def test_a_file_stays_unless_all_of_it_is_in_the_table_for_long_enough(self):
        self.land("a.csv", "v\n1\n")
        self.load(MOVE)
        self.land("a.csv", "v\n1\n2\n")
        self.load(AT_ONCE, 1)
        self.land("b.csv", "v,w\n1,2\n")
        self.load(f"{AT_ONCE} -o mergeSchema=false", 1)
        self.assertEqual(self.left(), ["a.csv", "b.csv"])

    def test_delete_waits_for_the_retention(self):
        self.land("old.csv", "v\n1\n")
        self.load()
        with contextlib.closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state, state:
            state.execute("UPDATE files SET committed = committed - 31 * 86400000000")
        self.land("new.csv", "v\n2\n")
        self.load("--auto -o cleanSource=DELETE")
        self.assertEqual((self.left(), self.values()), (["new.csv"], [1, 2]))
        self.assertEqual([row.get("archive_mode") for row in self.lines("state t")], [None, "DELETE"])

    def test_a_watching_loader_cleans_when_the_time_has_come(self):
        self.land("a.csv", "v\n1\n")
        loader = self.start(f"load in t {MOVE} -o cleanSource.retentionDuration=200ms --interval 20ms")
        self.wait_for(lambda: self.left("done") == ["a.csv"])
        self.stop(loader)
        self.assertEqual(self.values(), [1])
