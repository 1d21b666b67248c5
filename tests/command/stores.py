"""Object stores of the test's own on loopback: MinIO, Azurite and fake-gcs-server, each with an empty bucket.

Every client is given its endpoint and its keys, so that none looks for a metadata service.
"""

import base64
import hmac
import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.parse
import urllib.request
from pathlib import Path
from unittest import mock

from relay import Relay
from support import HAS_ARROW, WIDEN
from tables import TableTest

if HAS_ARROW:
    import pyarrow.fs

ROOT = Path(__file__).resolve().parents[2]
MINIO = ROOT / ".env/bin/minio"
EMULATORS = ROOT / ".env-emulators"
HAS_CLOUD = (WIDEN.parent / "widen-cloud.so").exists()
KEY, SECRET = "widen-test", "widen-test-secret"
ACCOUNT, ACCOUNT_KEY = "widentest", base64.b64encode(b"a key for the tests alone").decode()
BUCKETS = (f"lake-{number}" for number in itertools.count())

needs_emulators = unittest.skipUnless(HAS_CLOUD and (EMULATORS / ".emulators").exists(), "run tools/emulators")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def serve(add_cleanup, command, ports, **settings):
    """Starts a server, and waits until it listens."""
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    settings |= {"HOME": folder.name, "PATH": str(EMULATORS / "bin")}
    server = subprocess.Popen(
        command, cwd=folder.name, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    add_cleanup(server.wait)
    add_cleanup(server.kill)
    for port in ports:
        while server.poll() is None:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.02)
    assert server.poll() is None, f"{command[0]} did not start"


def call(method, url, body=None, headers=None):
    headers = {"Content-Type": "text/plain"} | (headers or {})
    with urllib.request.urlopen(urllib.request.Request(url, body, headers, method=method)) as reply:
        return reply.read().decode()


class StoreTest(TableTest):
    """`lake` is the bucket's URL, `keys` the options that lead there, and `storage` those of deltalake."""

    def setUp(self):
        super().setUp()
        ours = {name: text for name, text in os.environ.items() if not name.startswith(("AWS_", "AZURE_", "GOOGLE_"))}
        ours |= {"AWS_EC2_METADATA_DISABLED": "true", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        self.enterContext(mock.patch.dict(os.environ, ours, clear=True))

    def put(self, key, content):
        with self.files.open_output_stream(f"{self.bucket}/{key}", compression=None) as stream:
            stream.write(content if isinstance(content, bytes) else content.encode())

    def stored(self, folder=""):
        found = self.files.get_file_info(pyarrow.fs.FileSelector(f"{self.bucket}/{folder}", True, recursive=True))
        return sorted(entry.path.removeprefix(f"{self.bucket}/") for entry in found if entry.is_file)

    def content(self, key):
        with self.files.open_input_stream(f"{self.bucket}/{key}", compression=None) as stream:
            return stream.read()

    def relayed(self):
        """A relay to the store, and the options that lead through it."""
        relay = self.enterContext(Relay(self.address))
        return relay, self.keys.replace(self.address, f"127.0.0.1:{relay.server_port}")

    def table(self, name="table"):
        return self.values(f"{self.lake}/{name} {self.keys}")


@unittest.skipUnless(MINIO.exists(), "no MinIO in .env/")
class S3Test(StoreTest):
    region = "us-east-1"
    bucket, lake = "lake", "s3://lake"
    bad_keys = "-o s3.secretKey=wrong-secret"

    def setUp(self):
        super().setUp()
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        self.endpoint = f"http://{self.address}"
        self.keys = f"-o s3.endpoint={self.endpoint} -o s3.accessKey={KEY} -o s3.secretKey={SECRET}"
        self.storage = {
            "aws_endpoint_url": self.endpoint,
            "aws_access_key_id": KEY,
            "aws_secret_access_key": SECRET,
            "aws_region": self.region,
            "aws_allow_http": "true",
        }
        serve(
            self.addCleanup,
            [MINIO, "server", "--quiet", "--address", self.address, "data"],
            [port],
            MINIO_ROOT_USER=KEY,
            MINIO_ROOT_PASSWORD=SECRET,
            MINIO_SITE_REGION=self.region,
            MINIO_BROWSER="off",
            MINIO_UPDATE="off",
        )
        self.files = pyarrow.fs.S3FileSystem(
            access_key=KEY,
            secret_key=SECRET,
            endpoint_override=self.endpoint,
            region=self.region,
            allow_bucket_creation=True,
        )
        self.wait_for(self.make_bucket)

    def make_bucket(self):
        try:
            self.files.create_dir(self.bucket)
        except OSError:
            return False
        return True


def sas_token(permissions):
    """For the blobs and the queues of the account."""
    fields = {"sp": permissions, "ss": "bq", "srt": "sco", "se": "2099-01-01T00:00:00Z", "sv": "2019-12-12"}
    signed = [ACCOUNT, permissions, fields["ss"], fields["srt"], "", fields["se"], "", "", fields["sv"], ""]
    digest = hmac.digest(base64.b64decode(ACCOUNT_KEY), "\n".join(signed).encode(), "sha256")
    return urllib.parse.urlencode(fields | {"sig": base64.b64encode(digest).decode()})


@needs_emulators
class AzureTest(StoreTest):
    bad_keys = f"-o azure.accountKey={base64.b64encode(b'wrong-secret').decode()}"

    @classmethod
    def setUpClass(cls):
        ports = {service: free_port() for service in ("blob", "queue", "table")}
        command = [EMULATORS / "bin/azurite", "--silent", "--inMemoryPersistence", "--disableTelemetry"]
        command += ["--skipApiVersionCheck", *(f"--{service}Port={port}" for service, port in ports.items())]
        serve(cls.addClassCleanup, command, ports.values(), AZURITE_ACCOUNTS=f"{ACCOUNT}:{ACCOUNT_KEY}")
        cls.address = f"127.0.0.1:{ports['blob']}"
        cls.endpoint = f"http://{cls.address}/{ACCOUNT}"
        cls.queues = f"http://127.0.0.1:{ports['queue']}/{ACCOUNT}"

    def setUp(self):
        super().setUp()
        self.bucket = next(BUCKETS)
        self.lake = f"abfss://{self.bucket}@{ACCOUNT}.dfs.core.windows.net"
        self.keys = f"-o azure.endpoint={self.endpoint} -o azure.accountKey={ACCOUNT_KEY} -o azure.settleTime=0s"
        self.storage = {
            "account_name": ACCOUNT,
            "account_key": ACCOUNT_KEY,
            "azure_endpoint": self.endpoint,
            "allow_http": "true",
        }
        self.files = pyarrow.fs.AzureFileSystem(
            ACCOUNT,
            account_key=ACCOUNT_KEY,
            blob_storage_authority=self.address,
            dfs_storage_authority=self.address,
            blob_storage_scheme="http",
            dfs_storage_scheme="http",
        )
        self.files.create_dir(self.bucket)

    def put(self, key, content, headers=None):
        """In one request, where Arrow would take six."""
        url = f"{self.endpoint}/{self.bucket}/{urllib.parse.quote(key)}?{sas_token('rwc')}"
        body = content if isinstance(content, bytes) else content.encode()
        call("PUT", url, body, {"x-ms-blob-type": "BlockBlob"} | (headers or {}))


@needs_emulators
class GcsTest(StoreTest):
    bad_keys = None  # The emulator takes any.

    @classmethod
    def setUpClass(cls):
        port = free_port()
        cls.address = f"127.0.0.1:{port}"
        cls.endpoint = f"http://{cls.address}"
        flags = {"scheme": "http", "host": "127.0.0.1", "port": port, "backend": "memory", "log-level": "error"}
        flags |= {"public-host": cls.address, "external-url": cls.endpoint}
        command = [EMULATORS / "bin/fake-gcs-server", *(f"-{name}={value}" for name, value in flags.items())]
        serve(cls.addClassCleanup, command, [port])
        cls.xml_port = free_port()
        relay = [sys.executable, "-B", Path(__file__).with_name("relay.py"), cls.address, str(cls.xml_port)]
        serve(cls.addClassCleanup, relay, [cls.xml_port])

    def setUp(self):
        super().setUp()
        self.bucket = next(BUCKETS)
        self.lake = f"gs://{self.bucket}"
        self.keys = f"-o gcs.endpoint={self.endpoint} -o gcs.accessToken={SECRET}"
        account = {"gcs_base_url": f"http://127.0.0.1:{self.xml_port}", "disable_oauth": True}
        account |= dict.fromkeys(["client_email", "private_key", "private_key_id"], "")
        self.storage = {"google_service_account_key": json.dumps(account), "allow_http": "true"}
        self.files = pyarrow.fs.GcsFileSystem(anonymous=True, scheme="http", endpoint_override=self.address)
        call("POST", f"{self.endpoint}/storage/v1/b", json.dumps({"name": self.bucket}).encode())

    def put(self, key, content):
        name = urllib.parse.quote(key, safe="")
        url = f"{self.endpoint}/upload/storage/v1/b/{self.bucket}/o?uploadType=media&name={name}"
        call("POST", url, content if isinstance(content, bytes) else content.encode())


@needs_emulators
class SqsTest(StoreTest):
    @classmethod
    def setUpClass(cls):
        port = free_port()
        serve(cls.addClassCleanup, [EMULATORS / "moto/bin/moto_server", "-H", "127.0.0.1", "-p", str(port)], [port])
        cls.address = f"127.0.0.1:{port}"
        cls.keys = f"-o s3.endpoint=http://{cls.address} -o s3.accessKey={KEY} -o s3.secretKey={SECRET}"

    def aws(self, service, method, path, body, headers=None):
        """moto checks no signature, but finds the service in it."""
        signature = f"AWS4-HMAC-SHA256 Credential={KEY}/20260101/us-east-1/{service}/aws4_request, Signature=0"
        return call(method, f"http://{self.address}/{path}", body, {"Authorization": signature} | (headers or {}))

    def sqs(self, action, **fields):
        headers = {"X-Amz-Target": f"AmazonSQS.{action}", "Content-Type": "application/x-amz-json-1.0"}
        return json.loads(self.aws("sqs", "POST", "", json.dumps(fields).encode(), headers) or "{}")

    def sns(self, **fields):
        form = urllib.parse.urlencode(fields | {"Version": "2010-03-31"}).encode()
        return self.aws("sns", "POST", "", form, {"Content-Type": "application/x-www-form-urlencoded"})

    def route_events(self, kind, target):
        rule = f"<{kind}>{target}</{kind}><Event>s3:ObjectCreated:*</Event>"
        xml = (
            f"<NotificationConfiguration><{kind}Configuration>{rule}</{kind}Configuration></NotificationConfiguration>"
        )
        self.aws("s3", "PUT", f"{self.bucket}?notification", xml.encode())

    def setUp(self):
        super().setUp()
        self.bucket = next(BUCKETS)
        self.lake = f"s3://{self.bucket}"
        self.aws("s3", "PUT", self.bucket, b"")
        self.url = self.sqs("CreateQueue", QueueName=self.bucket)["QueueUrl"]
        self.arn = f"arn:aws:sqs:us-east-1:123456789012:{self.bucket}"
        self.queue = f"-o cloudFiles.useNotifications=true -o cloudFiles.queueUrl={self.url}"

    def put(self, key, content):
        body = content if isinstance(content, bytes) else content.encode()
        self.aws("s3", "PUT", f"{self.bucket}/{urllib.parse.quote(key)}", body)

    def send(self, text):
        self.sqs("SendMessage", QueueUrl=self.url, MessageBody=text)

    def tell(self, key, bucket=None):
        place = {"bucket": {"name": bucket or self.bucket}, "object": {"key": urllib.parse.quote_plus(key, "/")}}
        self.send(json.dumps({"Records": [{"eventName": "ObjectCreated:Put", "s3": place}]}))

    def waiting(self):
        names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
        counts = self.sqs("GetQueueAttributes", QueueUrl=self.url, AttributeNames=names)["Attributes"]
        return sum(int(counts[name]) for name in names)
