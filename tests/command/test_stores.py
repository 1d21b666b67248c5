"""What holds in each of the three object stores."""

import json
import os
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from stores import ACCOUNT, ACCOUNT_KEY, HAS_CLOUD, KEY, SECRET, AzureTest, GcsTest, S3Test, sas_token
from support import HAS_ARROW
from test_archives import needs_library
from workbooks import workbook, zipped

if HAS_ARROW:
    import deltalake
    import pyarrow


def is_download(request, name):
    return request.command == "GET" and name in request.path and "Range" in request.headers


class InAnyStore:
    def load_line(self, flags="", source="in"):
        return f"load {self.lake}/{source} {self.lake}/table --auto {self.keys} {flags}"

    def states(self, flags=""):
        rows = self.lines(f"state {self.lake}/table {self.keys} {flags}")
        return {row["path"].removeprefix(f"{self.lake}/in/"): row.get("ingestion_state") for row in rows}

    def ask_for_short_pages(self, relay):
        """Returns a number of files that takes several pages."""
        mark_of_listing, page_size = self.paging

        def shorten(request):
            request.path += f"&{page_size}=7" * (mark_of_listing in request.path)

        relay.meddle = shorten
        return 21

    def test_every_command_with_nothing_on_the_local_disk(self):
        table = f"{self.lake}/table"
        self.put("in/day=1/a ü+%20#.csv", "v\n1\n")
        self.put("in/day=1/empty.csv", "")
        self.put("in/_hidden/a.csv", "v\n99\n")
        self.assertEqual(self.ddl(f"infer {self.lake}/in/ {self.keys}"), "v BIGINT, day BIGINT")
        self.widen(self.load_line("-o partitionBy=day"))
        self.put("in/day=2/b.csv", "v\n2.5\nx\n")
        clean = f"-o cleanSource=MOVE -o cleanSource.moveDestination={self.lake}/done"
        self.widen(self.load_line(f"{clean} -o cleanSource.retentionDuration=0s"))
        self.assertNotIn("waiting", self.said)
        self.assertEqual(self.stored("done"), ["done/day=1/a ü+%20#.csv", "done/day=2/b.csv"])
        self.assertEqual(self.states(), {"day=1/a ü+%20#.csv": "INGESTED", "day=2/b.csv": "INGESTED"})
        self.assertEqual(self.ddl(f"schema {table}/_widen/schema {self.keys}"), "v DECIMAL(11,1), day INT")
        self.widen(f"diff {table}/_widen/schema {self.lake}/done/day=2/b.csv {self.keys}", 1)
        self.widen(f"check {self.lake}/done --schema 'v STRING, day INT' {self.keys}")
        self.assertIn("sniff", json.loads(self.widen(f"sniff {self.lake}/done {self.keys}")))
        self.widen(f"retype {table} 'v STRING' {self.keys}")
        self.widen(f"rewrite {table} {self.keys}")
        self.assertEqual(sorted(self.table()), ["1.0", "2.5", "x"])
        self.agree_on(table, self.keys, **self.storage)
        sql = f"sql --warehouse {self.lake}/ {self.keys}"
        counted = "SELECT count(*) AS n FROM cloud_files_state(TABLE(table))"
        self.assertEqual(self.lines(f"{sql} '{counted}; DROP TABLE table'"), [{"n": 2}])
        self.assertEqual(self.stored("table"), [])
        self.assertEqual(os.listdir(self.folder), ["in"])

    @needs_library
    def test_archives_workbooks_and_a_dry_run(self):
        self.put("in/a.zip", zipped({"a.csv": "v\n1\n", "b.csv": "v\n2\n"}))
        self.put("in/b.xlsx", workbook([["v"], [3]]))
        self.widen(self.load_line("--dry-run"))
        self.assertEqual(self.stored("table"), [])
        self.widen(self.load_line())
        self.put("in/c.csv", "v\n4\n")
        before = self.stored("table")
        self.widen(self.load_line("--dry-run"))
        self.assertIn("1 file, 1 row", self.said)
        self.assertEqual(self.stored("table"), before)
        self.assertEqual(sorted(row["v"] for row in self.lines(f"cat {self.lake}/table {self.keys}")), [1, 2, 3])

    def test_a_schema_location_stops_a_read_once(self):
        read = f"read - -o format=csv -o schemaLocation={self.lake}/schema/ {self.keys}"
        self.widen(f"{read} --databricks", stdin=b"a\n1\n")
        self.widen(read, 3, stdin=b"a,b\n1,2\n")
        self.widen(f"{read} --auto", stdin=b"a,b\n1,2\n")
        self.assertIn("made with --databricks", self.said)
        self.assertEqual(self.stored("schema/_schemas"), ["schema/_schemas/0", "schema/_schemas/1"])

    def test_two_loaders_and_deltalake_share_a_table(self):
        table, count = f"{self.lake}/table", 12

        def append(value):
            rows = pyarrow.table({"v": pyarrow.array([value], pyarrow.int32())})
            retries = deltalake.CommitProperties(max_commit_retries=100)
            deltalake.write_deltalake(
                table, rows, mode="append", storage_options=self.storage, commit_properties=retries
            )

        append(0)
        for value in range(1, 2 * count + 1):
            self.put(f"in/{value % 2}/{value}.csv", f"v\n{value}\n")
        flags = "-o maxFilesPerTrigger=1 -o schemaEvolutionMode=none -o checkpointLocation="
        loaders = [self.start(self.load_line(f"{flags}{self.lake}/c{part}", f"in/{part}")) for part in (0, 1)]
        last = 2 * count
        while any(loader.poll() is None for loader in loaders):
            append(last := last + 1)
        for loader in loaders:
            self.assertEqual(loader.returncode, 0, loader.stderr.read())
        self.assertEqual(sorted(self.table()), list(range(last + 1)))
        self.agree_on(table, self.keys, **self.storage)

    def test_a_second_loader_is_refused_and_a_later_one_takes_over(self):
        self.put("in/a.csv", "v\n1\n")
        first = self.start(self.load_line("--interval 50ms -o checkpointLease=3s"))
        self.assertTrue(any("batch 0" in line for line in first.stderr))
        self.refuses(self.load_line(), 1, "CHECKPOINT_IN_USE")
        first.send_signal(signal.SIGSTOP)
        self.put("in/b.csv", "v\n2\n")
        self.widen(self.load_line())
        # The first one wakes up, and finds a file that it does not know.
        first.send_signal(signal.SIGCONT)
        self.assertEqual(first.wait(), 1)
        self.assertIn("CHECKPOINT_IN_USE", first.stderr.read())
        self.widen(f"state {self.lake}/table --forget a.csv {self.keys}")
        self.assertEqual(self.states(), {"b.csv": "INGESTED"})
        self.widen(self.load_line())
        self.assertEqual(self.table(), [1, 2, 1])

    def test_a_store_that_ignores_the_condition_is_refused(self):
        def drop_condition(request):
            del request.headers["If-None-Match"]
            request.path = request.path.replace("ifGenerationMatch=0", "other=0")

        relay, keys = self.relayed()
        relay.meddle = drop_condition
        self.land("a.csv", "v\n1\n")
        self.refuses(f"load in {self.lake}/table {keys}", 2, "no conditional writes")
        self.refuses(f"sql 'CREATE TABLE delta.`{self.lake}/table` (v INT)' {keys}", 2, "conditional")
        self.assertEqual([key for key in self.stored() if not key.endswith("_probe")], [])

    def test_a_commit_whose_reply_is_lost_stands_once_and_another_s_is_not_taken_for_it(self):
        relay, keys = self.relayed()
        insert = f"sql --warehouse {self.lake} 'INSERT INTO `table` VALUES (%d)'"
        self.widen(f"sql --warehouse {self.lake} 'CREATE TABLE table (v INT)' {self.keys}")
        relay.spoil(0)
        self.widen(f"{insert % 1} {keys}")
        commit = len(relay.requests)
        relay.spoil(commit + 1, True, lambda: None)
        self.widen(f"{insert % 2} {keys}")
        self.assertIn("POST" if self.lake.startswith("gs") else "PUT", relay.requests[commit])
        relay.spoil(commit + 2, False, lambda: self.widen(f"{insert % 3} {self.keys}"))
        self.widen(f"{insert % 4} {keys}")
        self.assertEqual(self.table(), [1, 2, 3, 4])

    def test_a_small_load_takes_few_requests(self):
        relay, keys = self.relayed()
        self.put("in/a.csv", "v\n1\n")
        self.widen(self.load_line(f"-o checkpointLocation=c {keys}", "in/"))
        self.assertLessEqual(len(relay.requests), 12 if self.lake.startswith("gs") else 11, relay.requests)
        relay.spoil(0)
        self.widen(self.load_line(f"-o checkpointLocation=c {keys}", "in/"))
        self.assertLessEqual(len(relay.requests), 4, relay.requests)

    def test_a_listing_goes_on_past_its_first_page(self):
        relay, keys = self.relayed()
        count = self.ask_for_short_pages(relay)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda value: self.put(f"in/{value:04}.csv", f"v\n{value}\n"), range(count)))
        self.widen(f"load {self.lake}/in/ t --auto {keys} -o pathGlobFilter=*0.csv")
        self.assertEqual(sorted(self.values()), list(range(0, count, 10)))
        self.assertGreater(sum("prefix=in" in request for request in relay.requests), 1)

    def test_a_large_object_is_read_in_ranges_and_must_stay_as_it_is(self):
        def text(letter):
            return "v,w\n" + f"1,{letter * 997}\n" * 34_000

        self.put("in/a.csv", text("a"))
        with mock.patch.dict(os.environ, TMPDIR=str(self.folder / "nowhere")):
            rows = self.arrow(f"read {self.lake}/in --auto --threads 2 {self.keys}")
        self.assertEqual((rows.num_rows, rows["w"].unique().to_pylist()), (34_000, ["a" * 997]))
        relay, keys = self.relayed()
        ranges = []
        relay.meddle = lambda request: ranges.append(request.headers.get("x-ms-range") or request.headers.get("Range"))
        self.widen(f"read {self.lake}/in --threads 1 --to arrow {keys}")
        bounds = [map(int, one.removeprefix("bytes=").split("-")) for one in ranges if one]
        # The first range is also fetched to find the layout.
        self.assertTrue(34e6 < sum(last + 1 - first for first, last in bounds) < 34e6 + 9e6, ranges)
        once = threading.Lock()

        def replace_it(request):
            is_later = is_download(request, "a.csv") and "=0-" not in request.headers["Range"]
            if (is_later or "=0-" not in request.headers.get("x-ms-range", "=0-")) and once.acquire(blocking=False):
                self.put("in/a.csv", text("b"))

        relay.meddle = replace_it
        self.assertNotIn(b"bb", self.widen(f"read {self.lake}/in --schema 'v INT, w STRING' --threads 1 {keys}", 1))
        self.assertIn("FILE_CHANGED", self.said)

    def test_a_file_that_changes_or_goes_after_it_was_listed(self):
        relay, keys = self.relayed()
        self.put("in/a.csv", "v\n1\n")
        self.put("in/b.csv", "v\n2\n")
        once = threading.Lock()

        def change_both(request):
            with once:
                if ".csv" in request.path and len(self.stored("in")) == 2:
                    self.put("in/a.csv", "v\n1234\n")
                    self.files.delete_file(f"{self.bucket}/in/b.csv")

        relay.meddle = change_both
        self.widen(f"load {self.lake}/in t --auto -o ignoreMissingFiles=true {keys}")
        self.assertIn("b.csv: skipped, since it is gone", self.said)
        self.assertEqual(self.values(), [1234])

    def test_an_error_names_the_path_and_no_key(self):
        self.put("in/a.csv", "v\n1\n")
        missing = self.lake.replace(self.bucket, "nowhere")
        for line in f"read {missing}/in", f"load {missing}/in t", f"load in {missing}/t", f"cat {missing}/t":
            self.refuses(f"{line} {self.keys}", 1, "There is no bucket or container")
            self.assertIn(missing, self.said)
        if self.bad_keys:
            self.refuses(self.load_line(self.bad_keys), 1, f"{self.lake}/in: [IO_ERROR]")
            self.assertNotIn(self.bad_keys.split("=", 1)[1], self.said)
        relay, keys = self.relayed()
        relay.meddle = lambda request: "a.csv" in request.path
        self.refuses(self.load_line(keys), 1, f"{self.lake}/in/a.csv: [IO_ERROR]")
        self.widen(self.load_line())
        self.assertEqual(self.table(), [1])
        kept = b"".join(map(self.content, self.stored("table")))
        self.assertFalse([secret for secret in (SECRET, ACCOUNT_KEY) if secret.encode() in kept])

    def test_a_watch_outlasts_an_outage(self):
        relay, keys = self.relayed()
        self.put("in/a.csv", "v\n1\n")
        loader = self.start(self.load_line(f"--interval 20ms {keys}"))
        self.assertTrue(any("batch 0" in line for line in loader.stderr))
        relay.is_down = True
        self.put("in/b.csv", "v\n2\n")
        self.assertTrue(any("trying again" in line for line in loader.stderr))
        relay.is_down = False
        self.assertTrue(any("batch 1" in line for line in loader.stderr))
        self.stop(loader)
        self.assertEqual(self.table(), [1, 2])

    def test_copy_into_takes_a_named_credential_for_its_source_alone(self):
        self.put("in/a.csv", "1\n")
        options = dict(option.split("=", 1) for option in self.keys.split() if option != "-o")
        self.write("c.json", json.dumps({"credentials": {"Landing": options}}))
        copy = (
            f"CREATE TABLE IF NOT EXISTS t (v INT); COPY INTO t BY POSITION FROM '{self.lake}/in' "
            "WITH (CREDENTIAL %s) FILEFORMAT = CSV"
        )
        self.refuses(f'sql --warehouse . --config c.json "{copy % "other"}"', 2, "There is no credential")
        self.widen(f'sql --warehouse . --config c.json "{copy % "landing"}" {self.bad_keys or ""}')
        self.assertEqual(self.values("t --config c.json"), [1])


@unittest.skipUnless(HAS_CLOUD, "needs the clouds' libraries")
class InS3(InAnyStore, S3Test):
    def ask_for_short_pages(self, relay):
        return 1011  # The size of a page is signed, so it stays at a thousand.

    def test_a_store_that_ignores_the_condition_is_refused(self):
        """MinIO would notice that a signed header is gone, so the relay only answers as such a store does."""
        relay, keys = self.relayed()
        self.land("a.csv", "v\n1\n")

        def forget_the_probe(request):
            if request.path.endswith("_probe") and (probes := [key for key in self.stored() if "_probe" in key]):
                self.files.delete_file(f"{self.bucket}/{probes[0]}")

        relay.meddle = forget_the_probe
        self.refuses(f"load in s3://lake/table {keys}", 2, "Set s3.singleWriter=true")
        self.refuses(f"sql 'CREATE TABLE delta.`s3://lake/table` (v INT)' {keys}", 2, "no conditional writes")
        relay.meddle = lambda request: "If-None-Match" in request.headers
        self.widen(f"load in s3://lake/table --auto {keys} -o s3.singleWriter=true")
        self.assertEqual(self.table(), [1])


@unittest.skipUnless(HAS_CLOUD, "needs the clouds' libraries")
class InAnotherRegion(S3Test):
    region = "eu-north-1"

    def test_the_variable_and_then_the_bucket_tell_the_region(self):
        self.put("in/a.csv", "v\n1\n")
        relay, keys = self.relayed()
        self.widen(f"load s3://lake/in s3://lake/table --auto {keys}")
        self.assertEqual(relay.requests[:3], ["HEAD /lake/in", "HEAD /lake", "HEAD /lake/in"])
        relay.spoil(0)
        variables = {"AWS_REGION": self.region, "AWS_ENDPOINT_URL": f"http://127.0.0.1:{relay.server_port}"}
        with mock.patch.dict(os.environ, variables, AWS_ACCESS_KEY_ID=KEY, AWS_SECRET_ACCESS_KEY=SECRET):
            self.assertEqual(self.values("s3://lake/table"), [1])
        self.assertNotIn("HEAD /lake", relay.requests)


class InAzure(InAnyStore, AzureTest):
    paging = "comp=list", "maxresults"

    def relayed(self):
        """A token signs neither the headers nor the query, so the relay can change them."""
        relay, keys = super().relayed()
        return relay, f"{keys} -o azure.accountKey= -o 'azure.sasToken={sas_token('rwdlac')}'"

    def test_keys_and_tokens_in_each_way_that_they_are_given(self):
        self.put("in/a.csv", "v\n1\n")
        self.put("in/folder.csv", "", {"x-ms-meta-hdi_isfolder": "true"})
        source, token = f"az://{self.bucket}/in", sas_token("rl")
        connection = f"AccountName={ACCOUNT};AccountKey={ACCOUNT_KEY};BlobEndpoint={self.endpoint};"
        endpoint = f"-o azure.endpoint={self.endpoint}"
        for flags, variables in (
            (f"-o 'cloudFiles.connectionString={connection}'", {}),
            ("", {"AZURE_STORAGE_CONNECTION_STRING": f"BlobEndpoint={self.endpoint}/;SharedAccessSignature={token}"}),
            (endpoint, {"AZURE_STORAGE_ACCOUNT": ACCOUNT, "AZURE_STORAGE_KEY": ACCOUNT_KEY}),
            (f"{endpoint} -o azure.account={ACCOUNT}", {"AZURE_STORAGE_SAS_TOKEN": f"?{token}"}),
        ):
            with mock.patch.dict(os.environ, variables):
                self.assertEqual(self.rows(f"{source} --auto {flags}"), [{"v": 1}])
                self.assertNotIn("folder", self.said)
        self.refuses(f"read {source} {self.keys}", 2, "names no storage account")

    def test_a_token_is_never_shown(self):
        self.put("in/a.csv", "1\n")
        token = sas_token("rl")
        signature = token.rpartition("sig=")[2][:20]
        copy = (
            f"CREATE TABLE IF NOT EXISTS t (v INT); COPY INTO t BY POSITION FROM '{self.lake}/in' "
            f"WITH (CREDENTIAL (AZURE_SAS_TOKEN = '%s')) FILEFORMAT = CSV"
        )
        with_token = f"-o azure.endpoint={self.endpoint} -o 'azure.sasToken={token}'"
        for line, code, cause in (
            (f'sql --warehouse . "{copy % token.replace("sp=rl", "sp=r")}" {self.keys}', 1, "403"),
            # Under load Azure's library can fail to parse Azurite's 403 to an upload, and then names no status.
            (f"load {self.lake}/in {self.lake}/table {with_token}", 1, "Cannot write it: Azure Error"),
            (f"read '{self.lake}/in?{token}' {self.keys}", 2, "azure.sasToken"),
            (f"load in '{self.lake}/table?{token}' {self.keys}", 2, "azure.sasToken"),
        ):
            self.refuses(line, code, cause)
            self.assertNotIn(signature, self.said)
        self.widen(f'sql --warehouse . "{copy % token}" {self.keys} {self.bad_keys}')
        self.assertEqual(self.values(), [1])
        self.assertFalse(any(signature in path.read_text() for path in self.folder.glob("t/_delta_log/*")))


class InGcs(InAnyStore, GcsTest):
    paging = "prefix=", "maxResults"

    def test_each_request_has_the_token(self):
        relay, keys = self.relayed()
        tokens = set()
        relay.meddle = lambda request: tokens.add(request.headers["Authorization"])
        self.put("in/a.csv", "v\n1\n")
        self.widen(self.load_line(keys))
        self.assertEqual(tokens, {f"Bearer {SECRET}"})
        self.write("key.json", '{"private_key": "hush"')
        self.refuses(f"read {self.lake}/in -o gcs.endpoint={self.endpoint} -o gcs.keyFile=key.json", 1, "IO_ERROR")
        self.assertNotIn("hush", self.said)
