"""cloudFiles on Spark with Delta and two executor processes.

After tools/wheel: WIDEN=build/widen tools/judge-python -m unittest discover tests/spark
"""

import functools
import itertools
import json
import logging
import os
import sys
import time
from pathlib import Path

import widen.spark
from pyspark.errors import StreamingQueryException

sys.path += [str(Path(__file__).parents[1] / name) for name in ("command", "judges")]
import judge
import stores
from support import CommandTest

__all__ = ["WIDENING", "StreamTest", "session", "stores"]
MASTER = os.environ.get("WIDEN_SPARK_MASTER", "local-cluster[2,1,1024]")
WIDENING = {"cloudFiles.inferColumnTypes": True, "cloudFiles.schemaEvolutionMode": "addNewColumnsWithTypeWidening"}
SECONDS = itertools.count(int(time.time()) - 100_000)

logging.getLogger("widen").addHandler(logging.NullHandler())


@functools.cache
def session(master=MASTER):
    spark = judge.session(master)
    widen.spark.register(spark)
    return spark


class StreamTest(CommandTest):
    """The stream reads in/ into the Delta table t/, and keeps its schema with its checkpoint."""

    def setUp(self):
        super().setUp()
        self.spark = session()
        self.source, self.target, self.checkpoint = (str(self.folder / name) for name in ("in", "t", "checkpoint"))

    def arrive(self, name, text, seconds=None):
        """Each file is newer than the one before, and appears whole."""
        draft = self.write("draft", text)
        os.utime(draft, (next(SECONDS) if seconds is None else seconds,) * 2)
        (self.folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        return draft.rename(self.folder / "in" / name)

    def frame(self, options=(), schema=None):
        usual = {"cloudFiles.format": "csv", "cloudFiles.schemaLocation": self.checkpoint}
        return (
            self.spark.readStream.format("cloudFiles").options(**usual | dict(options)).load(self.source, schema=schema)
        )

    def start(self, frame, **trigger):
        writer = frame.writeStream.option("mergeSchema", "true").option("checkpointLocation", self.checkpoint)
        query = writer.trigger(**trigger or {"availableNow": True}).start(self.target)
        self.addCleanup(query.stop)
        return query

    def load(self, options=(), schema=None):
        """Gives the number of rows in each batch."""
        query = self.start(self.frame(options, schema))
        query.awaitTermination()
        return [progress.numInputRows for progress in query.recentProgress if progress.numInputRows]

    def stops(self, cause, options=(), schema=None):
        self.assertRaisesRegex(StreamingQueryException, cause, self.load, options, schema)

    def column(self, name):
        return [row[name] for row in self.lines("cat t")]

    def lines(self, line):
        return [json.loads(text) for text in self.widen(line).splitlines()]
