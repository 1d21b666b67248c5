"""A checkpoint that was copied, lost, or forgotten by its table."""

import json
import shutil
import sqlite3
from contextlib import closing

from statements import SqlTest
from support import STORED
from tables import MOVE


class Copies(SqlTest):
    def setUp(self):
        super().setUp()
        self.land("a.csv", "v\n1\n")
        self.load("--auto -o checkpointLocation=one")
        shutil.copytree(self.folder / "one", self.folder / "two")

    def test_a_copy_does_not_take_the_originals_batch_for_its_own(self):
        other = self.write("other/d.csv", b"v\n\xff\n")
        copy = f"load other t --auto -o checkpointLocation=two {MOVE}"
        self.refuses(copy, 1, "INVALID_ENCODING")
        self.land("b.csv", "v\n2\n")
        self.load("--auto -o checkpointLocation=one")
        self.refuses(f"{copy} -o encoding=ISO-8859-1", 1, "batch 1 from a copy of this checkpoint")
        self.assertTrue(other.exists())
        self.assertEqual([row["ingestion_state"] for row in self.lines("state two")], ["INGESTED", "PROCESSING"])

    def test_nor_while_it_runs(self):
        self.write("other/d.csv", "v\n3\n")
        copy = self.start("load other t --auto -o checkpointLocation=two --interval 20ms")
        self.wait_for_batches(2)
        self.wait_for(lambda: len(self.lines("state two")) == 2 and "commit_time" in self.lines("state two")[1])
        shutil.rmtree(self.folder / "one")
        shutil.copytree(self.folder / "two", self.folder / "one")
        self.land("b.csv", "v\n2\n")
        self.load("--auto -o checkpointLocation=one")
        self.write("other/e.csv", "v\n4\n")
        self.assertEqual(copy.wait(), 1)
        self.assertIn("batch 2 from a copy of this checkpoint", copy.stderr.read())
        self.assertEqual(self.values(), [1, 3, 2])

    def test_a_copy_of_both_cannot_be_mixed_with_the_original(self):
        shutil.copytree(self.folder / "t", self.folder / "u")
        self.write("other/d.csv", "v\n3\n")
        self.widen("load other u --auto -o checkpointLocation=two")
        self.land("b.csv", "v\n2\n")
        self.load("--auto -o checkpointLocation=one")
        self.refuses("load other t --auto -o checkpointLocation=two", 1, "CHECKPOINT_MISMATCH")

    def test_a_new_checkpoint_is_warned_of_a_filled_table_once(self):
        self.load("--auto -q -o checkpointLocation=new")
        self.assertIn("another loader has filled the table", self.said)
        for flags in "new", "newer -o includeExistingFiles=false":
            self.load(f"--auto -q -o checkpointLocation={flags}")
            self.assertEqual(self.said, "")


class Moved(SqlTest):
    def deliver(self, value):
        self.clock = iter([1_700_000_000])
        return self.land("a.csv", f"v\n{value}\n")

    def test_a_new_file_with_the_name_size_and_time_of_a_moved_one_is_loaded(self):
        for value in 1, 2:
            self.deliver(value)
            self.load(f"--auto {MOVE}")
        self.assertEqual(self.values(), [1, 2])

    def test_also_if_the_run_that_moved_it_was_killed(self):
        path = self.deliver(1)
        self.load()
        (self.folder / "done").mkdir()
        path.rename(self.folder / "done/a.csv")
        self.load(f"--auto {MOVE}")
        self.deliver(2)
        self.load()
        self.assertEqual(self.values(), [1, 2])

    def test_a_file_that_was_only_away_for_a_while_is_not(self):
        path = self.deliver(1)
        self.load()
        path.rename(self.folder / "away.csv")
        self.load(f"--auto {MOVE}")
        (self.folder / "away.csv").rename(path)
        self.load()
        self.assertEqual(self.values(), [1])


class Expiry(SqlTest):
    """Of records that release 0.1.0 wrote. tests/judges lets Spark try to drop today's."""

    def edit_log(self, edit):
        for commit in self.folder.glob("t/_delta_log/*.json"):
            actions = [json.loads(line) for line in commit.read_text().splitlines()]
            commit.write_text("\n".join(json.dumps(action) for action in map(edit, actions) if action))

    def expire(self):
        def edit(action):
            action.get("metaData", {}).get("configuration", {})["delta.setTransactionRetentionDuration"] = "1 day"
            return None if "txn" in action else action

        self.edit_log(edit)

    def test_the_loader_goes_on_and_says_so(self):
        shutil.copytree(STORED / "table-1", self.folder / "t")
        self.expire()
        self.land("3.csv", "v\n3\n")
        self.load()
        self.assertIn("no longer knows this checkpoint's batches", self.said)
        self.assertEqual(self.values(), [1, 2.5, 3])
        self.expire()
        self.refuses("load in t --auto", 1, "CHECKPOINT_MISMATCH")

    def test_an_open_batch_is_left_to_the_user(self):
        shutil.copytree(STORED / "table-1", self.folder / "t")
        self.expire()
        with closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state:
            state.executescript("UPDATE files SET state = 1")
        self.refuses("load in t --auto", 1, "includeExistingFiles=false")

    def test_copy_into_makes_old_records_last_and_warns_if_it_comes_too_late(self):
        self.land("a.csv", "1\n")
        copy = "COPY INTO t BY POSITION FROM 'in' FILEFORMAT = CSV"
        self.sql(f"CREATE TABLE t (v INT); {copy}")
        (lasting,) = self.actions("txn")
        self.edit_log(lambda action: {"txn": lasting | {"lastUpdated": 1}} if "txn" in action else action)
        self.sql(f"{copy}; {copy}")
        self.assertEqual((self.actions("txn")[1:], self.values(), self.said), ([lasting], [1], ""))
        self.expire()
        self.sql(copy)
        self.assertIn("may have forgotten files", self.said)
