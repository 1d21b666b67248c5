"""A loader that nobody looks after: it holds bad files, logs for machines, and notices another preset."""

import json
import re

from statements import SqlTest

HOLD = "--auto -o onBadFile=hold"
TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"


class Holding(SqlTest):
    def test_a_bad_file_waits_until_it_changes(self):
        for name, content in ("a.csv", "v\n1\n"), ("b.csv", b"v\n2\n\xff\n"), ("c.csv", "v\n3\n"):
            self.land(name, content)
        self.load("--auto", 1)
        self.assertIn("b.csv", self.said)
        for _ in range(2):
            self.load(HOLD, 1)
            self.assertRegex(self.said, r"(?s)warning: held .*b\.csv.*FILES_HELD")
            self.assertEqual((self.values(), self.batches()), ([1, 3], [0]))
        self.assertEqual(self.states(), {"a.csv": "INGESTED", "b.csv": "FAILED", "c.csv": "INGESTED"})
        self.assertIn("encoding", self.lines("state t")[1]["reason"])
        self.assertEqual(self.select("SELECT count(reason) FROM cloud_files_state(TABLE(t))"), [(1,)])
        self.land("b.csv", "v\n2\n")
        self.load(HOLD)
        self.assertEqual((self.values(), self.states()["b.csv"]), ([1, 3, 2], "INGESTED"))

    def test_other_options_give_it_another_try(self):
        self.land("a.csv", b"v\nK\xf6ln\n")
        self.load("--sniff", 1)
        self.assertEqual(self.states(), {"a.csv": "FAILED"})
        self.load("--sniff -o encoding=latin1")
        self.assertEqual(self.values(), ["Köln"])

    def test_sniff_can_be_told_to_fail(self):
        self.land("a.csv", "v\n1\n")
        self.land("b.csv", b"v\n\xff\n")
        self.load("--sniff -o onBadFile=fail", 1)
        self.assertEqual(self.batches(), [])

    def test_each_kind_of_bad_file(self):
        self.sql("CREATE TABLE t (v INT NOT NULL, w STRING); ALTER TABLE t ADD CONSTRAINT small CHECK (v < 100)")
        bad = {
            "stray.json": '{"v":1}',
            "cut.csv.gz": b"\x1f\x8b\x08\0\0\0",
            "null.csv": "v,w\n,x\n",
            "big.csv": "v\n100\n",
        }
        for number, (name, content) in enumerate(bad.items()):
            self.land(f"{number}.csv", f"v\n{number}\n")
            self.land(name, content)
        self.load(HOLD, 1)
        self.assertEqual({name for name, state in self.states().items() if state == "FAILED"}, set(bad))
        self.assertEqual(sorted(self.values()), [0, 1, 2, 3])

    def test_a_held_file_that_is_taken_away_no_longer_fails_the_run(self):
        self.land("a.csv", "v\n1\n")
        bad = self.land("b.csv", b"v\n\xff\n")
        self.load(HOLD, 1)
        bad.unlink()
        self.load(HOLD)

    def test_a_watch_goes_on(self):
        loader = self.start(f"load in t {HOLD} --interval 20ms")
        self.land("a.csv", b"v\n\xff\n")
        self.assertTrue(any("held" in line for line in loader.stderr))
        self.land("b.csv", "v\n1\n")
        self.wait_for_batches(1)
        self.land("a.csv", "v\n2\n")
        self.wait_for_batches(2)
        self.stop(loader)
        self.assertEqual(self.values(), [1, 2])


class Logging(SqlTest):
    def test_json_has_a_line_for_each_batch_and_nothing_else_but_json(self):
        self.land("a.csv", "v\n1\n2\n")
        self.land("b.csv", 'v,"w\n\x1b"\nx,1\n')
        self.land("c.csv", b"v\n\xff\n")
        self.load(f"{HOLD} -o maxFilesPerTrigger=1 --log json", 1)
        events = [json.loads(line) for line in self.said.splitlines()]
        self.assertTrue(all(re.fullmatch(TIME, event["timestamp"]) for event in events))
        first, second = (event for event in events if event["event"] == "batch")
        self.assertEqual((first["batchId"], first["numInputRows"], first["sink"]["numOutputRows"]), (0, 2, 2))
        self.assertEqual(first["sources"][0]["metrics"]["numFilesOutstanding"], 2)
        self.assertEqual([change["path"] for change in second["schemaChanges"]], [["w\n\x1b"]])
        self.assertEqual([(column["path"], column["count"]) for column in second["rescuedColumns"]], [(["v"], 1)])
        self.assertEqual(events[-1]["error"]["class"], "FILES_HELD")

    def test_a_watch_has_times_and_a_current_report(self):
        loader = self.start("load in t --auto --interval 20ms --report report.json")
        for count in 1, 2:
            self.land(f"{count}.csv", "v\n1\n")
            self.assertRegex(loader.stderr.readline(), f"^{TIME} batch")
            self.assertEqual(json.loads((self.folder / "report.json").read_text())["rows"], count)
        self.stop(loader)

    def test_another_preset_than_the_stored_one_is_warned_of(self):
        self.feed("v\n1\n", "v\n2\n")
        self.assertNotIn("warning", self.said)
        for _ in range(2):
            self.feed("v\n3\n", flags="--databricks -q")
            self.assertIn("made with --auto, and this run has --databricks", self.said)
        self.feed("v\n4\n", "v\n5\n", flags="")
        self.assertNotIn("warning", self.said)
        self.widen("read in --sniff -o schemaLocation=s")
        self.widen("read in --auto -o schemaLocation=s")
        self.assertIn("made with --sniff, and this run has --auto", self.said)
