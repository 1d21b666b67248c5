"""Which files a load takes, in which batches, and what becomes of them."""

import gzip
import json
import os

from tables import TableTest


class Listing(TableTest):
    def test_each_file_is_loaded_once_and_the_oldest_first(self):
        self.land("z.csv", "v\n1\n")
        self.land("deep/er/a.csv.gz", gzip.compress(b"v\n2\n"))
        self.load()
        self.load()
        self.assertIn("0 files, 0 rows", self.said)
        self.widen(f"load {self.folder}/in/ ./t --auto")
        self.assertEqual((self.values(), len(self.batches())), ([1, 2], 1))

    def test_the_state_has_the_columns_of_cloud_files_state(self):
        path = self.land("a.csv", "v\n1\n")
        self.load()
        (row,) = self.arrow("state t").to_pylist()
        self.assertEqual(
            " ".join(row),
            "path size create_time discovery_time commit_time archive_time source_id "
            "processed_time ingestion_state archive_mode move_location flow_name",
        )
        self.assertEqual((row["path"], row["size"], row["create_time"].timestamp()), (str(path), 4, 1_700_000_000))
        self.assertTrue(row["discovery_time"] <= row["processed_time"] <= row["commit_time"])

    def test_limits_cut_the_batches_and_each_reports_its_backlog(self):
        for limit, expected in {
            "maxFilesPerTrigger=2": [(2, 3, 12), (2, 1, 4), (1, 0, 0)],
            "maxBytesPerTrigger=9": [(3, 2, 8), (2, 0, 0)],
        }.items():
            for number in range(5):
                self.land(f"{limit}{number}.csv", f"v\n{number}\n")
            self.load(f"--auto -o {limit} --report r.json")
            self.assertIn("numFilesOutstanding 0, numBytesOutstanding 0", self.said)
            batches = json.loads((self.folder / "r.json").read_text())["batches"]
            self.assertEqual(
                [(b["files"], b["numFilesOutstanding"], b["numBytesOutstanding"]) for b in batches], expected
            )

    def test_hidden_and_half_written_files_are_not_taken(self):
        for name in ("a.csv", ".b.csv", "_c.csv", "_temporary/d.csv", "e.csv.part", "f.csv.tmp"):
            self.land(name, "v\n1\n")
        self.land("empty.csv", "")
        with open(self.folder / "in/open.csv", "w") as growing:
            print("v\n2", end="", file=growing, flush=True)
            self.load()
            self.assertIn("open.csv: is still being written", self.said)
            self.assertEqual(self.states(), {"a.csv": "INGESTED"})
            growing.write("0\n")
        self.land("empty.csv", "v\n3\n")
        self.load()
        self.assertEqual(sorted(self.values()), [1, 3, 20])

    def test_existing_files_are_left_out_only_at_the_first_start(self):
        for number in (1, 2):
            self.land(f"{number}.csv", f"v\n{number}\n")
            self.load("--auto -o includeExistingFiles=false")
        self.load()
        self.assertEqual((self.values(), self.states()), ([2], {"1.csv": "EXCLUDED", "2.csv": "INGESTED"}))

    def test_a_changed_file_is_held_and_loaded_only_with_allow_overwrites(self):
        for code, value in enumerate((1, 2)):
            self.land("a.csv", f"v\n{value}\n")
            self.load("--auto --quiet", code)
        self.assertIn("a.csv: [FILE_CHANGED] The file has changed since it was loaded", self.said)
        self.assertEqual(self.values(), [1])
        self.load("--auto -o allowOverwrites=true")
        self.assertEqual(self.values(), [1, 2])

    def test_names_times_and_globs_choose_the_files(self):
        for number, name in enumerate(["a.csv", "x/b.csv", "x/c(1).csv", "y/d.csv"]):
            self.land(name, f"v\n{number}\n")
        choices = {
            "in -o 'pathGlobFilter={a,d}.c*'": [0, 3],
            "in -o 'fileNamePattern=*(1).csv'": [2],
            "in -o modifiedAfter=2023-11-14T22:13:20Z -o modifiedBefore=2023-11-14T23:13:23 -o timeZone=Europe/Oslo": [
                1,
                2,
            ],
            "'in/*.csv'": [0],
            "'in/{x,z}/'": [1, 2],
            "in/y/d.csv": [3],
        }
        for table, (source, values) in enumerate(choices.items()):
            self.widen(f"load {source} t{table} --auto")
            self.assertEqual(self.values(f"t{table}"), values, source)

    def test_a_table_inside_the_source_is_no_input(self):
        self.land("a.csv", "v\n1\n")
        for _ in range(2):
            self.widen("load in in/t --auto -o format=csv -o checkpointLocation=in/c")
        self.assertEqual(self.values("in/t"), [1])

    def test_other_files_are_passed_over_and_other_formats_refused(self):
        self.land("a.csv", "v\n1\n")
        self.load()
        self.land("README.txt", "hello")
        self.load()
        self.assertIn("README.txt: passed over", self.said)
        self.land("b.json", '{"v":2}')
        self.refuses("load in t --auto", 2, "differ in format")
        self.load("--auto -o format=json -o pathGlobFilter=*.json")
        self.assertEqual(self.values(), [1, 2])

    def test_key_value_folders_become_columns(self):
        self.land("day=2025-03-09/a.csv", "v\n1\n")
        self.load()
        self.assertEqual(self.cat(), [{"v": 1, "day": "2025-03-09"}])

    def test_any_file_name_is_remembered(self):
        for number, name in enumerate(
            ["it's; DROP TABLE files--.csv", "a\nb.csv", os.fsdecode(b"\xff.csv"), "%41.csv"]
        ):
            self.land(name, f"v\n{number}\n")
            self.load()
        self.assertEqual((self.values(), len(self.states())), ([0, 1, 2, 3], 4))

    def test_a_corrupt_file_stops_its_batch_or_is_skipped_whole(self):
        self.land("a.csv", "v\n1\n")
        self.land("b.csv.gz", gzip.compress(b"v\n" + b"2\n" * 100_000)[:-20])
        self.refuses("load in t --auto", 1, "b.csv.gz")
        self.load("--auto -o ignoreCorruptFiles=true --quiet")
        self.assertRegex(self.said, "skipped .*b.csv.gz")
        self.assertEqual((self.values(), self.states()), ([1], {"a.csv": "INGESTED", "b.csv.gz": "SKIPPED_CORRUPTED"}))
        self.land("b.csv.gz", gzip.compress(b"v\n2\n"))
        self.load()
        self.assertEqual(self.values(), [1, 2])

    def test_a_file_that_is_gone_stops_its_batch_or_is_skipped(self):
        self.land("a.csv", "v\n1\n")
        bad = self.land("b.csv.gz", "no gzip")
        self.load(code=1)
        bad.unlink()
        self.refuses("load in t --auto", 1, "ignoreMissingFiles")
        self.load("--auto -o ignoreMissingFiles=true")
        self.assertEqual((self.values(), self.states()), ([1], {"a.csv": "INGESTED", "b.csv.gz": "SKIPPED_MISSING"}))

    def test_a_url_never_becomes_a_local_folder(self):
        self.land("a.csv", "v\n1\n")
        for url in "hdfs://box/x", "dbfs:/mnt/x", "file:///x":
            move = f"-o cleanSource=MOVE -o cleanSource.moveDestination={url}"
            for line in f"read in -o schemaLocation={url}", f"load in t -o schemaLocation={url}", f"load in t {move}":
                self.refuses(line, 2, "UNSUPPORTED_LOCATION")
            self.refuses(f"sql --warehouse {url} 'CREATE TABLE t (v INT)'", 2, "UNSUPPORTED_LOCATION")
            self.refuses(f"load in t -o checkpointLocation={url}", 2, "UNSUPPORTED_LOCATION")
            self.refuses(f"load in {url} -o checkpointLocation=c", 2, "UNSUPPORTED_LOCATION")
        self.assertEqual(os.listdir(self.folder), ["in"])
        self.assertEqual(self.rows("in --auto -o schemaLocation=./dbfs:/x"), [{"v": 1}])

    def test_wrong_requests_are_refused_before_anything_is_made(self):
        self.refuses("load nowhere t", 1, "PATH_NOT_FOUND")
        self.refuses("load in in", 2, "a folder of its own")
        self.refuses("load hdfs://b/in t", 2, "UNSUPPORTED_LOCATION")
        for flags, cause in {
            "-o maxFilesPerTrigger=0": "maxFilesPerTrigger",
            "-o modifiedAfter=yesterday": "modifiedAfter",
            "--interval soon": "a length of time",
            "-o cleanSource=MOVE": "moveDestination",
            "-o cleanSource=MOVE -o cleanSource.moveDestination=in/done": "outside",
            "-o cleanSource=DELETE -o 'cleanSource.retentionDuration=7 days'": "over 7 days",
        }.items():
            self.refuses(f"load in t {flags}", 2, cause)
        self.refuses("read in -o allowOverwrites=true", 2, "no use for allowOverwrites")
        self.refuses("cat t", 1, "no Delta table")
        self.refuses("state t", 1, "no checkpoint")
        self.assertFalse((self.folder / "t").exists())
