"""The installed wheel. Each program runs in a process of its own, since the order of imports and its end matter."""

import os
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

PEERS = "import pyarrow, pyarrow.parquet, pyarrow.fs, polars, deltalake, duckdb\n"
LOAD = """
import widen
export = "landing/may.csv"
assert widen.sniff(export)["dateFormat[Day]"] == "d.M.yyyy"
widen.load("landing", "t", sniff=True)
answer = widen.sql("SELECT sum(Cost) AS v FROM t WHERE Day > to_date('2026-01-01')", warehouse=".")
"""
COMPARE = """
pyarrow.parquet.write_table(pyarrow.table(widen.read(export, sniff=True)), "rows.parquet")
again = widen.read("rows.parquet")
frames = polars.read_delta("t"), polars.DataFrame(deltalake.DeltaTable("t").to_pyarrow_table()), polars.DataFrame(again)
print(*(frame["Cost"].sum() for frame in frames), duckdb.sql("SELECT v FROM answer").fetchall()[0][0])
"""
# All but the C library's own must be the wheel's copies.
FOREIGN = r"""
import re, sys
paths = {line.split()[-1] for line in open("/proc/self/maps") if ".so" in line}
print(*sorted(path for path in paths if re.search(r"lib(arrow|stdc|duckdb|curl|absl)", path) and "widen" not in path))
"""


class Wheel(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "landing").mkdir()
        (self.folder / "landing/may.csv").write_text("Costs\n\nDay;Cost\n24.05.2026;1.250,5\n25.05.2026;2,25\n")

    def call(self, *command, code=0, **variables):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, env=os.environ | variables)
        self.assertEqual(done.returncode, code, done.stderr)
        return (done.stderr if code else done.stdout).strip()

    def python(self, program, **keywords):
        return self.call(sys.executable, "-c", textwrap.dedent(program), **keywords)

    def test_after_the_other_readers(self):
        self.assertEqual(self.python(PEERS + LOAD + COMPARE).split(), ["1252.75"] * 4)

    def test_before_the_other_readers(self):
        self.assertEqual(self.python(LOAD + PEERS + COMPARE).split(), ["1252.75"] * 4)

    def test_it_brings_its_libraries(self):
        self.assertEqual(self.python(LOAD + FOREIGN), "")

    def test_the_command(self):
        self.call("widen", "load", "landing", "t", "--sniff", "-o", "timeZone=Europe/Oslo")
        self.assertEqual(self.call("widen", "sql", "--warehouse", ".", "SELECT count(*) AS n FROM t"), '{"n":2}')
        self.assertIn("PATH_NOT_FOUND", self.call("widen", "read", "nothing.csv", code=1))

    def test_a_store_over_tls(self):
        """The certificate is trusted only when SSL_CERT_FILE names it."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = listener.getsockname()
        (self.folder / "data/lake").mkdir(parents=True)
        making = "req -x509 -newkey rsa:2048 -nodes -keyout private.key -out public.crt -subj /CN=test"
        self.call("openssl", *making.split(), "-addext", "subjectAltName=IP:127.0.0.1")
        keys = {"MINIO_ROOT_USER": "widen-test", "MINIO_ROOT_PASSWORD": "widen-test-secret"}
        server = subprocess.Popen(
            [
                os.environ["MINIO"],
                "server",
                "--quiet",
                "--certs-dir",
                ".",
                "--address",
                f"127.0.0.1:{address[1]}",
                "data",
            ],
            cwd=self.folder,
            env=keys | {"HOME": str(self.folder), "MINIO_BROWSER": "off", "MINIO_UPDATE": "off"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        while server.poll() is None:
            with socket.socket() as client:
                if client.connect_ex(address) == 0:
                    break
            time.sleep(0.05)
        variables = {
            "AWS_ENDPOINT_URL": f"https://127.0.0.1:{address[1]}",
            "AWS_ACCESS_KEY_ID": keys["MINIO_ROOT_USER"],
            "AWS_SECRET_ACCESS_KEY": keys["MINIO_ROOT_PASSWORD"],
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        program = """
            import pyarrow, widen
            widen.load("landing", "s3://lake/t", sniff=True)
            rows = widen.read_table("s3://lake/t")
            print(len(pyarrow.table(rows)))
            """
        self.assertEqual(self.python(program, SSL_CERT_FILE=str(self.folder / "public.crt"), **variables), "2")
        self.assertIn("certificate", self.python(program, code=1, **variables))
