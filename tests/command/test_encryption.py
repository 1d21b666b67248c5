"""COPY INTO from objects that S3 has encrypted with a customer's key. MinIO takes such a key only over TLS."""

import base64
import hashlib
import hmac
import http.client
import os
import shlex
import shutil
import ssl
import subprocess
import time
import unittest
from unittest import mock

from stores import KEY, MINIO, SECRET, StoreTest, free_port, serve
from support import WIDEN

MASTER_KEY = base64.b64encode(bytes(range(32))).decode()


@unittest.skipUnless(MINIO.exists(), "no MinIO in .env/")
class Encryption(StoreTest):
    def setUp(self):
        super().setUp()
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout private.key"
        request += " -out public.crt -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([MINIO.with_name("openssl"), *request.split()], cwd=self.folder, check=True, capture_output=True)
        os.environ["SSL_CERT_FILE"] = str(self.folder / "public.crt")
        command = [MINIO, "server", "--quiet", "--certs-dir", self.folder, "--address", self.address, "data"]
        quiet = {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off"}
        serve(self.addCleanup, command, [port], MINIO_ROOT_USER=KEY, MINIO_ROOT_PASSWORD=SECRET, **quiet)
        self.wait_for(lambda: self.store("/lake", b"", {}) == 200)
        digest = base64.b64encode(hashlib.md5(base64.b64decode(MASTER_KEY)).digest()).decode()
        fields = {"algorithm": "AES256", "key": MASTER_KEY, "key-md5": digest}
        headers = {f"x-amz-server-side-encryption-customer-{name}": value for name, value in fields.items()}
        self.assertEqual(self.store("/lake/in/a.csv", b"1\n2\n", headers), 200)

    def store(self, path, body, headers):
        """Signs a PUT by version 4 of AWS's signatures."""
        now = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        scope = [now[:8], "us-east-1", "s3", "aws4_request"]
        headers = headers | {"host": self.address, "x-amz-content-sha256": "UNSIGNED-PAYLOAD", "x-amz-date": now}
        names = sorted(headers)
        lines = [
            "PUT",
            path,
            "",
            *(f"{name}:{headers[name]}" for name in names),
            "",
            ";".join(names),
            "UNSIGNED-PAYLOAD",
        ]
        digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
        signature = f"AWS4{SECRET}".encode()
        for text in *scope, "\n".join(["AWS4-HMAC-SHA256", now, "/".join(scope), digest]):
            signature = hmac.digest(signature, text.encode(), "sha256")
        parts = f"Credential={KEY}/{'/'.join(scope)}, SignedHeaders={';'.join(names)}, Signature={signature.hex()}"
        connection = http.client.HTTPSConnection(self.address, context=ssl.create_default_context())
        self.addCleanup(connection.close)
        connection.request("PUT", path, body, headers | {"Authorization": f"AWS4-HMAC-SHA256 {parts}"})
        return connection.getresponse().status

    def copy(self, key, code=0, scheme="https"):
        encryption = f"ENCRYPTION (TYPE = 'AWS_SSE_C', MASTER_KEY = '{key}')" if key else ""
        script = (
            f"SET s3.endpoint = '{scheme}://{self.address}'; CREATE TABLE IF NOT EXISTS t (v INT);"
            f"COPY INTO t BY POSITION FROM 's3://lake/in' WITH (CREDENTIAL (AWS_ACCESS_KEY = '{KEY}', "
            f"AWS_SECRET_KEY = '{SECRET}') {encryption}) FILEFORMAT = CSV"
        )
        self.widen(f"sql --warehouse . {shlex.quote(script)}", code)
        self.assertNotIn(key or MASTER_KEY, self.said)

    def test_only_the_right_key_reads_the_files_and_it_is_never_shown_or_stored(self):
        self.copy("", 1)
        self.copy(base64.b64encode(bytes(32)).decode(), 1)
        self.copy("too-short-a-key", 2)
        self.copy(MASTER_KEY, 2, "http")
        self.copy(MASTER_KEY)
        self.copy(MASTER_KEY)
        self.assertEqual(self.values(), [1, 2])
        self.assertFalse(any(MASTER_KEY.encode() in path.read_bytes() for path in self.folder.glob("t/**/*.*")))

    def test_with_arrow_alone(self):
        for name in "widen", "widen-arrow.so":
            shutil.copy(WIDEN.parent / name, self.folder)
        self.enterContext(mock.patch("support.WIDEN", self.folder / "widen"))
        self.copy(MASTER_KEY)
        self.assertEqual(self.values(), [1, 2])
