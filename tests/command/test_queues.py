"""A loader that is told of new files by a queue: SQS in moto, which also makes S3's events, and Azurite's."""

import base64
import json
import re
import urllib.parse
import urllib.request
from xml.sax.saxutils import escape

from stores import (
    ACCOUNT,
    AzureTest,
    SqsTest,
    call,
    sas_token,
)


class WithAnyQueue:
    """`arrive` stores a file and has the queue told of it. `put` only stores it, and `tell` only tells."""

    def arrive(self, key, content):
        self.put(key, content)
        self.tell(key)

    def load(self, flags="", code=0, keys=None):
        self.widen(f"load {self.lake}/in t --auto {keys or self.keys} {self.queue} {flags}", code)

    def test_after_the_first_run_nothing_is_listed(self):
        relay, keys = self.relayed()
        self.put("in/old.csv", "v\n1\n")
        self.load()
        self.arrive("in/day 1/a+ü%41.csv", "v\n2\n")
        self.put("in/missed.csv", "v\n3\n")
        self.load(keys=keys)
        self.assertEqual((self.values(), self.waiting()), ([1, 2], 0))
        self.assertEqual([request for request in relay.requests if "prefix=" in request], [])
        self.load("-o backfillInterval=1ms")
        self.assertEqual(self.values(), [1, 2, 3])
        self.widen("state t --forget old.csv")
        self.load()
        self.assertEqual(self.values(), [1, 2, 3, 1])

    def test_doubled_late_and_foreign_messages_change_nothing(self):
        self.load()
        self.arrive("in/a.csv", "v\n1\n")
        self.tell("in/a.csv")
        self.arrive("in/_hidden/b.csv", "v\n2\n")
        self.tell("in/gone.csv")
        self.tell("in/folder/")
        self.load()
        self.assertEqual((self.values(), self.waiting()), ([1], 0))
        self.put("in/c.csv", "v\n3\n")
        self.tell("in/a.csv")
        self.arrive("inner/b.csv", "v\n2\n")
        self.tell("in/c.csv", "another")
        for text in "no JSON \u00e4", "[]", '{"Records": [7]}':
            self.send(text)
        self.load()
        self.assertEqual(self.said.count("not about this source"), 1)
        self.assertEqual((self.values(), self.waiting()), ([1], 5))

    def test_a_message_stays_until_its_file_is_recorded(self):
        relay, keys = self.relayed()
        self.load()
        self.arrive("in/empty.csv", "")
        self.load()
        self.assertEqual(self.waiting(), 1)
        self.arrive("in/a.csv", "v\n1\n")
        relay.meddle = lambda request: "a.csv" in request.path
        self.load(code=1, keys=keys)
        self.assertEqual((self.states(), self.waiting()), ({}, 2))
        # Once it is recorded, a load that fails needs no message any more.
        self.tell("in/a.csv")
        self.load("-o partitionBy=nothing", 1)
        self.assertEqual(self.waiting(), 2)
        self.load()
        self.assertEqual(self.values(), [1])

    def test_a_watch_takes_many_messages_and_a_held_file_is_tried_again(self):
        loader = self.start(f"load {self.lake}/in t --auto -o onBadFile=hold --interval 20ms {self.keys} {self.queue}")
        self.arrive("in/bad.csv", "v,w\n40,\xe4\n".encode("latin-1"))
        for value in range(40):
            self.arrive(f"in/{value}.csv", f"v\n{value}\n")
        self.wait_for(lambda: self.waiting() == 0 and self.batches() and len(self.cat()) == 40)
        self.stop(loader)
        self.load("-o onBadFile=hold", 1)
        self.load("-o onBadFile=hold -o encoding=latin1")
        self.assertEqual(sorted(self.values()), list(range(41)))

    def test_a_missing_queue_is_named(self):
        self.load(self.queue + "-missing", 1)
        self.assertRegex(self.said, r"-missing: \[IO_ERROR\] Cannot read the queue")
        self.refuses(f"load in t {self.queue}", 2, "queueUrl is for a source in S3")


class WithSqs(WithAnyQueue, SqsTest):
    def test_the_store_s_own_events_directly_and_through_sns(self):
        """The table is in the bucket too, so the queue also hears of the loader's own writes."""
        load = f"load {self.lake}/in {self.lake}/table --auto {self.keys} {self.queue}"
        self.widen(load)
        self.route_events("Queue", self.arn)
        self.put("in/a b.csv", "v\n1\n")
        topic = re.search("<TopicArn>(.*?)<", self.sns(Action="CreateTopic", Name=self.bucket))[1]
        self.sns(Action="Subscribe", TopicArn=topic, Protocol="sqs", Endpoint=self.arn)
        self.route_events("Topic", topic)
        self.put("in/b.csv", "v\n2\n")
        self.widen(load)
        self.widen(load)
        self.assertNotIn("warning", self.said)
        # The one message tells of the last entry of the checkpoint.
        self.assertEqual((self.table(), self.waiting()), ([1, 2], 1))


class WithAzureQueue(WithAnyQueue, AzureTest):
    def setUp(self):
        super().setUp()
        self.url = f"{self.queues}/{self.bucket}"
        call("PUT", f"{self.url}?{sas_token('rwlac')}", b"")
        self.queue = f"-o azure.queueEndpoint={self.queues} -o cloudFiles.queueName={self.bucket}"

    def send(self, text):
        xml = f"<QueueMessage><MessageText>{escape(text)}</MessageText></QueueMessage>"
        call("POST", f"{self.url}/messages?{sas_token('a')}", xml.encode())

    def tell(self, key, bucket=None, kind="BlobCreated", api="PutBlob", account=ACCOUNT):
        event = {
            "topic": f"/subscriptions/0/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/{account}",
            "subject": f"/blobServices/default/containers/{bucket or self.bucket}/blobs/{key}",
            "eventType": f"Microsoft.Storage.{kind}",
            "data": {"api": api},
        }
        self.send(base64.b64encode(json.dumps(event).encode()).decode())

    def waiting(self):
        with urllib.request.urlopen(f"{self.url}?comp=metadata&{sas_token('r')}") as reply:
            return int(reply.headers["x-ms-approximate-messages-count"])

    def test_the_events_of_a_hierarchical_namespace_with_a_token(self):
        keys = f"-o azure.endpoint={self.endpoint} -o 'azure.sasToken={sas_token('rlp')}'"
        self.load(keys=keys)
        for value, name in enumerate(("open.csv", "renamed.csv", "moved/a.csv")):
            self.put(f"in/{name}", f"v\n{value}\n")
        for call_that_leaves_it_open in "CreateFile", "SftpWrite":
            self.tell("in/open.csv", api=call_that_leaves_it_open)
        self.tell("in/open.csv", account="another")
        self.tell("in/renamed.csv", kind="BlobRenamed", api="RenameFile")
        self.load(keys=keys)
        self.assertEqual((self.values(), self.waiting()), ([1], 1))
        self.tell("in/moved", kind="DirectoryRenamed", api="RenameDirectory")
        self.load(keys=keys)
        self.assertEqual((sorted(self.values()), self.waiting()), ([0, 1, 2], 1))
