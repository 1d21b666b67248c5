"""Sources and tables in S3 under s3.singleWriter, which asks for no conditional write."""

import itertools
import random
import shlex
import shutil
import subprocess
from unittest import mock

from stores import HAS_CLOUD, KEY, SECRET, S3Test
from support import WIDEN, swept

WRITER = "--auto -o checkpointLocation=c -o s3.singleWriter=true"


class S3(S3Test):
    def test_read_and_infer_take_a_bucket(self):
        for key, value in (("in/day=1/a.csv", 1), ("in/day=2/b.csv", 2.5), ("in/day=2/c.csv.tmp", "x")):
            self.put(key, f"v\n{value}\n")
        self.assertEqual(self.ddl(f"infer s3://lake/in --auto {self.keys}"), "v DECIMAL(11,1), day INT")
        self.assertEqual(self.rows(f"'s3://lake/in/*/b.*' --auto {self.keys}"), [{"v": 2.5, "day": 2}])
        self.assertEqual(self.rows(f"s3://lake/in -o pathGlobFilter=a.csv {self.keys}"), [{"v": 1, "day": 1}])
        self.refuses(f"read s3://lake/nothing {self.keys}", 1, "There is no file to read")

    def test_from_a_bucket_to_a_table_in_it(self):
        for value in range(11):
            self.put(f"in/day={value % 2}/{value:02} ü.csv", f"v\n{value}\n")
        self.put("in/_hidden/a.csv", "v\n99\n")
        load = f"load s3://lake/in s3://lake/table {WRITER} {self.keys} -o maxFilesPerTrigger=1 -o partitionBy=day"
        self.widen(load)
        self.put("in/day=2/wide.csv", "v\n11.5\n")
        clean = "-o cleanSource=MOVE -o cleanSource.moveDestination=s3://lake/done"
        self.widen(f"{load} {clean} -o cleanSource.retentionDuration=0s")
        self.assertEqual([row.get("archive_mode") for row in self.lines("state c")], ["MOVE"] * 12)
        self.assertTrue(self.files.get_file_info("lake/done/day=2/wide.csv").is_file)
        self.widen(f"rewrite s3://lake/table {self.keys} -o s3.singleWriter=true")
        self.assertEqual(sorted(self.values(f"s3://lake/table {self.keys}")), [*range(11), 11.5])
        self.agree_on("s3://lake/table", self.keys, **self.storage)
        self.assertTrue((self.folder / "c/schema/_schemas/0").exists())

    def test_a_wrong_key_ends_a_watch(self):
        self.put("in/a.csv", "v\n2\n")
        load = f"load 's3://lake/in/*.csv' t --auto {self.keys}"
        self.refuses(f"{load} --watch {self.bad_keys}", 1, "Check the path and the s3 options")
        self.widen(load)
        self.assertEqual(self.values(), [2])

    def test_with_arrow_alone_a_table_needs_a_single_writer(self):
        for name in "widen", "widen-arrow.so":
            shutil.copy(WIDEN.parent / name, self.folder)
        self.enterContext(mock.patch("support.WIDEN", self.folder / "widen"))
        self.put("in/a.csv", "v\n1\n")
        load = f"load s3://lake/in s3://lake/table --auto {self.keys}"
        self.refuses(load, 2, "Set s3.singleWriter=true")
        clean = "-o cleanSource=MOVE -o cleanSource.moveDestination=s3://lake/done -o cleanSource.retentionDuration=0s"
        self.widen(f"{load} {clean} -o s3.singleWriter=true")
        self.put("in/b.csv", "v\n2\n")
        self.widen(f"{load} -o s3.singleWriter=true")
        self.assertEqual((self.table(), self.stored("done")), ([1, 2], ["done/a.csv"]))
        self.refuses("read gs://lake/in", 2, "MISSING_FEATURE")

    def test_copy_into_takes_keys_and_keeps_them_to_itself(self):
        self.put("in/a.csv", "1\n")
        copy = (
            f"SET s3.endpoint = '{self.endpoint}'; CREATE TABLE IF NOT EXISTS t (v INT); COPY INTO t BY POSITION FROM "
            f"'s3://lake/in' WITH (CREDENTIAL (AWS_ACCESS_KEY = '{KEY}', AWS_SECRET_KEY = '{SECRET}')) FILEFORMAT = CSV"
        )
        self.widen(f'sql --warehouse . "{copy}"'.replace(SECRET, "wrong-secret"), 1)
        self.assertNotIn("wrong-secret", self.said)
        self.widen(f'sql --warehouse . "{copy}; {copy}"')
        self.assertEqual(self.values(), [1])
        self.assertFalse(any(SECRET in path.read_text() for path in self.folder.glob("t/_delta_log/*")))

    def test_sql_on_a_table_in_s3(self):
        sql = f"sql --warehouse s3://lake {self.keys} -o s3.singleWriter=true"
        self.widen(f"{sql} 'CREATE TABLE table AS SELECT 1 AS v; UPDATE table SET v = 2'")
        self.assertEqual(self.lines(f"{sql} 'SELECT * FROM table; DROP TABLE table'"), [{"v": 2}])
        self.assertEqual(self.stored(), [])


class FailingRequests(S3Test):
    """Each request of a command fails in turn; one that changes something also fails after it has done so."""

    def setUp(self):
        super().setUp()
        self.relay, keys = self.relayed()
        self.through_relay = f"{keys} -o s3.singleWriter=true"

    def run_with_each_fault(self, prepare, wanted=lambda request: True):
        """`prepare(name)` gives a command that works on places of that name. Yields the name, and how it ended."""

        def run(name, *fault):
            line = f"{prepare(name)} {self.through_relay}"
            self.relay.spoil(*fault)
            return subprocess.run([WIDEN, *shlex.split(line)], cwd=self.folder, capture_output=True, text=True)

        self.assertEqual(run("clean", 0).returncode, 0)
        requests = list(enumerate(self.relay.requests, 1))
        self.assertTrue(any(request.startswith(("PUT", "DELETE")) for _, request in requests))
        faults = [
            (number, request, takes_effect)
            for (number, request), takes_effect in itertools.product(requests, (False, True))
            if wanted(request) and not (takes_effect and request.startswith(("GET", "HEAD")))
        ]
        for number, request, takes_effect in swept(faults):
            name = f"{number}-{takes_effect}".lower()
            done = run(name, number, takes_effect)
            self.assertIn(done.returncode, (0, 1), (request, done.stderr))
            # These may go by without a word: a file of the log that turns out to stand, and the question whether the
            # source is one file, which keys for a prefix may not ask.
            is_standing = takes_effect and request.endswith((".json", ".checkpoint.parquet"))
            if not is_standing and request != "HEAD /lake/in-clean":
                self.assertIn("IO_ERROR", done.stderr, request)
            yield name, done

    def test_a_load_that_moves_its_file_loses_and_doubles_nothing(self):
        def line(name):
            return (
                f"load s3://lake/in-{name} s3://lake/{name} --auto -o checkpointLocation={name} -o cleanSource=MOVE "
                f"-o cleanSource.moveDestination=s3://lake/done-{name} -o cleanSource.retentionDuration=0s"
            )

        def prepare(name):
            self.put(f"in-{name}/a.csv", "v\n1\n")
            return line(name)

        for name, done in self.run_with_each_fault(prepare):
            if done.returncode == 0:
                self.assertEqual(self.table(name), [1])
            self.widen(f"{line(name)} {self.keys} -o s3.singleWriter=true")
            self.assertEqual(self.table(name), [1], name)
            kept = [self.files.get_file_info(f"lake/{folder}-{name}/a.csv").is_file for folder in ("in", "done")]
            self.assertEqual(kept, [False, True])

    def test_a_statement_with_a_checkpoint_and_a_vacuum_says_what_became_of_it(self):
        def prepare(name):
            create = f"CREATE TABLE delta.`s3://lake/{name}` TBLPROPERTIES (delta.checkpointInterval = 1) AS SELECT 1 v"
            self.widen(f"sql '{create}' {self.keys} -o s3.singleWriter=true")
            return (
                f"sql 'UPDATE delta.`s3://lake/{name}` SET v = 2; VACUUM delta.`s3://lake/{name}` RETAIN 0 HOURS' "
                f"-o spark.databricks.delta.retentionDurationCheck.enabled=false"
            )

        for name, done in self.run_with_each_fault(prepare, lambda request: request.startswith(("PUT", "DELETE"))):
            self.assertEqual(self.table(name), [2 if "num_updated_rows" in done.stdout else 1], name)

    def test_no_part_of_a_large_upload_passes_for_the_whole(self):
        content = random.Random(1).randbytes(11 << 20)
        self.land("a.bin", content)

        def line(name):
            return f"load in s3://lake/{name} -o format=binaryFile -o checkpointLocation={name}"

        def is_upload(request):
            return "part-" in request and not request.startswith(("GET", "HEAD"))

        faults = 0
        for name, done in self.run_with_each_fault(line, is_upload):
            self.assertEqual(done.returncode, 1)
            self.widen(f"{line(name)} {self.keys} -o s3.singleWriter=true")
            self.assertTrue(self.arrow(f"cat s3://lake/{name} {self.keys}")["content"].to_pylist() == [content])
            faults += 1
        # Arrow's client sends it in parts.
        self.assertGreaterEqual(faults, 2 if HAS_CLOUD else 8)
