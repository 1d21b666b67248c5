"""Stores and queues that behave as their documentation says, in ways that the emulators alone do not."""

import gzip
import json
import os
import re
import signal
import sqlite3
import threading
import time
import unittest
from contextlib import closing
from unittest import mock

from stores import ACCOUNT, HAS_CLOUD, AzureTest, GcsTest, S3Test, SqsTest, call, free_port

JSON = {"Content-Type": "application/x-amz-json-1.0"}


def s3_error(status, code):
    return status, {}, f"<Error><Code>{code}</Code><Message>From the relay</Message></Error>".encode()


def is_copy(request):
    return "rewriteTo" in request.path or any(
        name in request.headers for name in ("x-amz-copy-source", "x-ms-copy-source")
    )


def is_download(request):
    return (
        request.command == "GET"
        and "a.csv" in request.path
        and ("alt=media" in request.path or "/v1/" not in request.path)
    )


def cut_short(forward, size):
    status, headers, content = forward()
    return status, headers | {"Connection": "close"}, content[:size]


class InAnyStore:
    def moving(self, keys):
        destination = f"-o cleanSource.moveDestination={self.lake}/done -o cleanSource.retentionDuration=0s"
        return f"load {self.lake}/in t --auto {keys} -o cleanSource=MOVE {destination}"

    def test_an_object_that_is_replaced_at_the_same_size_and_time_is_noticed(self):
        load = f"load {self.lake}/in t --auto {self.keys}"
        self.put("in/a.csv", "v\n1\n")
        self.widen(load)
        self.put("in/a.csv", "v\n1\n")
        self.widen(load)
        self.put("in/a.csv", "v\n2\n")
        self.widen(f"load {self.lake}/in u --auto {self.keys}")
        with closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state:
            state.execute("ATTACH ? AS other", [str(self.folder / "u/_widen/checkpoint/files.sqlite")])
            state.executescript("UPDATE main.files SET modified = (SELECT modified FROM other.files)")
        self.refuses(load, 1, "has changed since it was loaded")
        self.widen(f"{load} -o allowOverwrites=true")
        self.assertEqual(self.values(), [1, 2])

    def test_a_folder_that_is_copied_to_the_store_or_within_it_is_known(self):
        self.land("a.csv", "v\n1\n")
        self.load()
        for folder, value in ("one", 1), ("two", 1), ("three", 3):
            self.put(f"{folder}/a.csv", f"v\n{value}\n")
            self.widen(f"load {self.lake}/{folder} t --auto {self.keys}")
        self.assertEqual(self.values(), [1, 3])

    def test_an_upload_during_a_move_is_the_next_delivery(self):
        def upload_after_the_copy(request, forward):
            if is_copy(request) and not self.stored("done"):
                reply = forward()
                self.put("in/a.csv", "v\n2\n")
                return reply
            return None

        relay, keys = self.relayed()
        relay.answer = upload_after_the_copy
        self.put("in/a.csv", "v\n1\n")
        for _ in range(2):
            self.widen(self.moving(keys))
        self.assertEqual((self.values(), self.stored("in")), ([1, 2], []))
        self.assertEqual([self.content(key) for key in ("done/a.csv", "done/a-1.csv")], [b"v\n1\n", b"v\n2\n"])

    def test_the_copy_and_the_deletion_name_the_version(self):
        relay, keys = self.relayed()
        told = []
        relay.meddle = lambda request: (
            told.append(f"{request.path} {request.headers}".lower())
            if is_copy(request) or request.command == "DELETE"
            else None
        )
        self.put("in/a.csv", "v\n1\n")
        self.widen(self.moving(keys))
        self.assertRegex(told[0], "source-if-match|ifsourcegenerationmatch")
        self.assertRegex(told[-1], "if-match|ifgenerationmatch")

    def test_a_body_that_breaks_off_holds_its_file_only_until_the_next_run(self):
        relay, keys = self.relayed()
        relay.answer = lambda request, forward: cut_short(forward, 0) if is_download(request) else None
        self.put("in/a.csv", "v\n1\n")
        self.put("in/b.csv", "v\n2\n")
        self.refuses(f"load {self.lake}/in t --sniff {keys}", 1, "FILES_HELD")
        self.widen(f"load {self.lake}/in t --sniff {self.keys}")
        self.assertEqual(self.values(), [2, 1])

    def test_an_endpoint_with_a_password_is_refused_before_any_request(self):
        relay, keys = self.relayed()
        # `user` is this machine too, so that nothing could leave it.
        self.refuses(f"read {self.lake}/in {keys.replace('http://', 'http://127.0.0.1:hush@')}", 2, "a password")
        self.assertEqual((relay.requests, "hush" in self.said), ([], False))


@unittest.skipUnless(HAS_CLOUD, "needs the clouds' libraries")
class ServicesOfS3(InAnyStore, S3Test):
    def setUp(self):
        super().setUp()
        self.relay, self.through_relay = self.relayed()

    def load_with(self, answer, flags="", code=0, source="in"):
        self.relay.answer = answer
        self.widen(f"load s3://lake/{source} t --sniff {self.through_relay} {flags}", code)

    def test_refused_files_are_held_and_tried_at_each_run(self):
        for value in range(4):
            self.put(f"in/{value}.csv", f"v\n{value}\n")
        errors = {
            "GET /lake/in/0.csv": (400, "KMS.ThrottlingException"),
            "GET /lake/in/1.csv": (403, "InvalidObjectState"),
        }
        errors |= {"HEAD /lake/in/2.csv": (403, "AccessDenied")}

        def refuse(request, _):
            error = errors.get(f"{request.command} {request.path}")
            return error and s3_error(*error)

        self.load_with(refuse, code=1)
        self.assertEqual(self.values(), [3])
        errors.clear()
        self.load_with(refuse)
        self.assertEqual(sorted(self.values()), [0, 1, 2, 3])

    def test_a_watch_tries_such_a_file_again(self):
        self.put("in/a.csv", "v\n1\n")
        self.relay.meddle = is_download
        loader = self.start(f"load s3://lake/in t --sniff --interval 20ms {self.through_relay}")
        self.assertTrue(any("held" in line for line in loader.stderr))
        self.relay.meddle = lambda request: False
        self.wait_for_batches(1)
        self.stop(loader)

    def test_keys_that_are_limited_to_a_folder(self):
        def policy(request, _):
            is_inside = request.path.startswith("/lake/in/") or "prefix=in%2F" in request.path
            return (
                None if is_inside and "secret" not in request.path.partition("?")[0] else s3_error(403, "AccessDenied")
            )

        self.load_with(policy)
        self.put("in/a.csv", "v\n1\n")
        self.load_with(policy)
        self.put("in/secret.csv", "v\n2\n")
        self.load_with(policy, code=1, source="in/secret.csv")
        self.load_with(policy, code=1, source="other")
        self.assertEqual(self.values(), [1])

    def test_a_misspelled_bucket_is_named_although_its_head_is_refused(self):
        self.relay.meddle = lambda request: request.command == "HEAD" and request.path.strip("/") == "laek"
        self.refuses(f"load s3://laek/in t {self.through_relay}", 1, "There is no bucket")

    def test_each_write_has_the_checksum_that_object_lock_demands(self):
        self.relay.meddle = lambda request: request.command == "PUT" and "Content-MD5" not in request.headers
        self.land("a.csv", "v\n1\n")
        self.widen(f"load in s3://lake/table --auto {self.through_relay}")
        self.assertEqual(self.table(), [1])

    def test_the_proxy_of_the_environment_is_used_unless_it_is_told_not_to(self):
        self.put("in/a.csv", "v\n1\n")
        proxy = {"http_proxy": f"http://127.0.0.1:{self.relay.server_port}"}
        unreachable = self.keys.replace(self.address, f"127.0.0.1:{free_port()}")
        with mock.patch.dict(os.environ, proxy):
            self.assertEqual((self.rows(f"s3://lake/in --auto {self.keys}"), self.relay.requests), ([{"v": 1}], []))
        with mock.patch.dict(os.environ, proxy, no_proxy="", NO_PROXY=""):
            self.assertEqual(self.rows(f"s3://lake/in --auto {unreachable}"), [{"v": 1}])

    def test_an_object_past_5_gb_is_moved_in_parts(self):
        size, ranges = 6_000_000_000, []

        def as_large(request, forward):
            if part := request.headers["x-amz-copy-source-range"]:
                self.assertIn("x-amz-copy-source-if-match", request.headers)
                ranges.append(tuple(map(int, re.findall(r"\d+", part))))
                return 200, {}, b'<CopyPartResult><ETag>"part"</ETag></CopyPartResult>'
            if request.command == "POST" and "uploadId" in request.path:
                self.assertEqual(request.content.count(b"<Part>"), len(ranges))
                return 200, {}, b"<CompleteMultipartUploadResult></CompleteMultipartUploadResult>"
            status, headers, content = s3_error(400, "InvalidRequest") if is_copy(request) else forward()
            content = content.replace(b"<Size>4<", b"<Size>%d<" % size)
            is_of_it = request.command == "HEAD" and request.path == "/lake/in/a.csv"
            return status, headers | {"Content-Length": size if is_of_it else len(content)}, content

        self.put("in/a.csv", "v\n1\n")
        self.widen(f"load s3://lake/in t --auto {self.keys}")
        with closing(sqlite3.connect(self.folder / "t/_widen/checkpoint/files.sqlite")) as state:
            state.executescript(f"UPDATE files SET size = {size}")
        self.relay.answer = as_large
        self.widen(self.moving(self.through_relay))
        self.assertEqual([first for first, _ in ranges] + [size], [0] + [last + 1 for _, last in ranges])
        self.assertEqual(self.stored("in"), [])

    def test_a_drop_that_fails_at_each_deletion_can_be_finished(self):
        sql = f"sql --warehouse s3://lake {self.through_relay}"
        for refused, statement in enumerate(["DROP TABLE t", "CREATE OR REPLACE TABLE t (w INT); DROP TABLE t"] * 3):
            self.widen(f"{sql} 'CREATE TABLE t (v INT); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)'")
            deletions = iter(range(99))
            self.relay.meddle = lambda request, n=deletions, at=refused: request.command == "DELETE" and next(n) == at
            self.widen(f"{sql} 'DROP TABLE t'", 1)
            if refused == 0:
                self.assertEqual(self.table("t"), [1, 2])
            else:
                self.refuses(f"cat s3://lake/t {self.keys}", 1, "BEING_DROPPED" if refused < 3 else "no Delta table")
            self.widen(f"{sql} '{statement}'")
            self.assertEqual(self.stored("t"), [])

    def test_a_loader_that_was_paused_past_its_lease_is_not_told_to_start_anew(self):
        def pause(request):
            if request.command == "PUT" and "/part-" in request.path and not is_paused.is_set():
                first.send_signal(signal.SIGSTOP)
                is_paused.set()

        is_paused, self.relay.meddle = threading.Event(), pause
        load = "load s3://lake/in s3://lake/table --auto -o checkpointLease=1s"
        self.put("in/a.csv", "v\n1\n")
        first = self.start(f"{load} {self.through_relay}")
        self.assertTrue(is_paused.wait(60))
        self.put("in/b.csv", "v\n2\n")
        self.widen(f"{load} {self.keys}")
        first.send_signal(signal.SIGCONT)
        self.assertEqual(first.wait(), 1)
        self.assertIn("Nothing is lost or doubled", first.stderr.read())
        self.assertEqual(self.table(), [1, 2])


class ServicesOfAzure(InAnyStore, AzureTest):
    def test_a_source_is_known_under_both_forms_of_its_url(self):
        self.put("in/a.csv", "v\n1\n")
        for source in self.lake, f"az://{self.bucket}":
            self.widen(f"load {source}/in t --auto {self.keys} -o azure.account={ACCOUNT}")
        self.assertEqual(self.values(), [1])

    def test_a_body_that_breaks_off_is_taken_up_where_it_ended(self):
        relay, keys = self.relayed()
        relay.answer = lambda request, forward: cut_short(forward, 2) if is_download(request) else None
        self.put("in/a.csv", "v\n1\n")
        self.assertEqual(self.lines(f"read {self.lake}/in --auto {keys}")[0]["v"], 1)

    def test_a_blob_that_is_being_written_waits_until_it_has_settled(self):
        def write_on(request, forward):
            if "comp=list" not in request.path:
                return None
            reply = forward()
            threading.Timer(0.5, self.put, ["in/a.csv", "v\n1000\n2000\n"]).start()
            return reply

        relay, keys = self.relayed()
        relay.answer = write_on
        self.put("in/a.csv", "v\n1000\n20")
        self.widen(f"load {self.lake}/in t --auto {keys.replace('-o azure.settleTime=0s', '')}")
        self.assertEqual(self.values(), [1000, 2000])
        self.put("in/b.csv", "v\n3\n")
        self.widen(f"load {self.lake}/in t --auto {self.keys} -o azure.settleTime=1h")
        self.assertIn("b.csv: is still being written", self.said)


class ServicesOfGcs(InAnyStore, GcsTest):
    def test_a_gzip_encoded_object_is_read_whole_whatever_its_name(self):
        values = list(range(5000))
        packed = gzip.compress("\n".join(map(str, ["v", *values])).encode())
        for name in "a.csv", "b.csv.gz":
            query = f"uploadType=media&name=in/{name}&contentEncoding=gzip"
            call("POST", f"{self.endpoint}/upload/storage/v1/b/{self.bucket}/o?{query}", packed)
        self.assertEqual([row["v"] for row in self.rows(f"{self.lake}/in --auto {self.keys}")], values * 2)
        self.widen(f"load {self.lake}/in t --auto {self.keys}")
        self.assertEqual(self.values(), values * 2)

    def test_a_key_that_is_given_for_its_file_is_not_shown(self):
        key = json.dumps({"private_key": "hush"})
        self.refuses(f"read {self.lake}/in -o gcs.endpoint={self.endpoint} -o 'gcs.keyFile={key}'", 1, "gcs.keyFile")
        self.assertNotIn("hush", self.said)


class ServicesOfSqs(SqsTest):
    def load(self, flags="", keys=None):
        self.widen(f"load {self.lake}/in t --auto {keys or self.keys} {self.queue} {flags}")

    def test_the_events_of_event_bridge_with_a_key_in_either_spelling(self):
        self.load()
        for value, (key, told) in enumerate([("in/a+b.csv", "in/a+b.csv"), ("in/c d=.csv", "in/c+d%3D.csv")]):
            self.put(key, f"v\n{value}\n")
            detail = {"bucket": {"name": self.bucket}, "object": {"key": told}}
            self.send(json.dumps({"source": "aws.s3", "detail-type": "Object Created", "detail": detail}))
        self.load()
        self.assertEqual((sorted(self.values()), self.waiting()), ([0, 1], 0))

    def test_a_key_with_two_slashes_is_an_object_of_its_own(self):
        self.put("in/x/a.csv", "v\n1\n")
        self.put("in/x//a.csv", "v\n2\n")
        self.load()
        self.put("in//b.csv", "v\n3\n")
        self.tell("in//b.csv")
        self.load(
            f"-o cleanSource=MOVE -o cleanSource.moveDestination={self.lake}/done -o cleanSource.retentionDuration=0s"
        )
        self.assertEqual(sorted(self.values()), [1, 2, 3])
        self.assertEqual(self.aws("s3", "GET", f"{self.bucket}/done/x//a.csv", None), "v\n2\n")

    def test_a_throttle_and_a_failure_inside_a_reply_do_not_end_a_watch(self):
        failed = {"Successful": [], "Failed": [{"Id": "0", "SenderFault": False, "Code": "InternalError"}]}
        replies = {"ReceiveMessage": (400, JSON, b'{"__type": "com.amazonaws.sqs#KmsThrottled"}')}
        replies |= {"DeleteMessageBatch": (200, JSON, json.dumps(failed).encode())}
        relay, keys = self.relayed()
        relay.answer = lambda request, _: replies.get(request.headers.get("X-Amz-Target", "").rpartition(".")[2])
        queue = self.queue.replace(self.address, f"127.0.0.1:{relay.server_port}")
        loader = self.start(f"load {self.lake}/in t --auto --interval 20ms {keys} {queue}")
        self.assertTrue(any("trying again" in line for line in loader.stderr))
        self.put("in/a.csv", "v\n1\n")
        self.tell("in/a.csv")
        del replies["ReceiveMessage"]
        self.assertTrue(any("will come again" in line for line in loader.stderr))
        self.wait_for_batches(1)
        self.stop(loader)

    def test_a_single_run_ends_although_files_keep_coming(self):
        self.load()
        self.put("in/first.csv", "v\n0\n")
        self.tell("in/first.csv")
        loader = self.start(f"load {self.lake}/in t --auto {self.keys} {self.queue}")
        for value in range(1, 600):
            if loader.poll() is not None:
                break
            self.put(f"in/{value}.csv", f"v\n{value}\n")
            self.tell(f"in/{value}.csv")
            time.sleep(0.1)
        self.assertEqual(loader.poll(), 0)
        self.assertIn(0, self.values())
