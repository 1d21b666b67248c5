"""Each request of a load into an object store fails in turn, or is its last. The next load completes the table."""

import os
import shlex
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from stores import HAS_CLOUD, AzureTest, GcsTest, S3Test
from support import WIDEN, swept


def changes_something(request):
    return not request.startswith(("GET", "HEAD"))


class FaultsInAnyStore:
    def line(self, name):
        return (
            f"load {self.lake}/{name}/in {self.lake}/{name}/table --auto -o checkpointLease=1s -o cleanSource=MOVE "
            f"-o cleanSource.moveDestination={self.lake}/{name}/done -o cleanSource.retentionDuration=0s"
        )

    def begin(self, line):
        return subprocess.Popen([WIDEN, *shlex.split(line)], cwd=self.folder, stderr=subprocess.PIPE, text=True)

    def load_with_fault(self, name, number, takes_effect, kills):
        """Returns the requests. Each case has a relay and a folder of its own, so that they can wait side by side."""
        relay, keys = self.relayed()
        self.put(f"{name}/in/a.csv", "v\n1\n")
        relay.spoil(number, takes_effect, (lambda: first.kill()) if kills else None)
        first = self.begin(f"{self.line(name)} {keys}")
        said = first.communicate()[1]
        requests = list(relay.requests)
        self.assertIn(first.returncode, (0, -9) if kills else (0, 1), said)
        if first.returncode == 1:
            self.assertRegex(said, rf"{self.lake}/{name}/.*IO_ERROR")
        self.put(f"{name}/in/b.csv", "v\n3000000000\n")
        second = self.begin(f"{self.line(name)} {self.keys}")
        said = second.communicate()[1]
        self.assertEqual(second.returncode, 0, (requests[-3:], said))
        self.assertEqual(sorted(self.table(f"{name}/table")), [1, 3000000000], requests[-3:])
        self.assertEqual(self.stored(f"{name}/in"), [])
        return requests

    def spoil_each_request(self, kills):
        requests = self.load_with_fault("clean", 0, False, False)
        self.assertGreater(sum(map(changes_something, requests)), 10)
        # A kill before a request is the same as one after the last that changed something.
        faults = [(number, True) for number, request in enumerate(requests, 1) if changes_something(request)]
        faults += [(number + 1, False) for number in range(0 if kills else len(requests))]
        with ThreadPoolExecutor(2 * os.cpu_count()) as pool:
            list(
                pool.map(lambda fault: self.load_with_fault("case-{}-{}".format(*fault), *fault, kills), swept(faults))
            )

    def test_a_kill_after_each_request_that_changes_something(self):
        self.spoil_each_request(kills=True)

    def test_a_refusal_of_each_request_before_and_after_it_takes_effect(self):
        self.spoil_each_request(kills=False)


@unittest.skipUnless(HAS_CLOUD, "needs the clouds' libraries")
class FaultsInS3(FaultsInAnyStore, S3Test):
    pass


class FaultsInAzure(FaultsInAnyStore, AzureTest):
    pass


class FaultsInGcs(FaultsInAnyStore, GcsTest):
    pass
