"""cloudFiles with its files, its schema and its list of files in object stores."""

import shlex

import widen.spark
from streams import WIDENING, StreamTest, stores


class InStore:
    def test_a_stream_and_a_batch(self):
        keys = dict(word.split("=", 1) for word in shlex.split(self.keys) if word != "-o")
        places = {
            "cloudFiles.schemaLocation": f"{self.lake}/schema",
            "cloudFiles.checkpointLocation": f"{self.lake}/files",
        }
        self.source = f"{self.lake}/in".replace("s3:", "s3a:")
        self.put("in/1.csv", "v\n1\n")
        self.load(WIDENING | keys | places)
        self.put("in/day=2/2.csv", "v\n" + "2.5\n" * 5000)
        self.stops("UNKNOWN_FIELD_EXCEPTION", WIDENING | keys | places)
        self.load(WIDENING | keys | places)
        self.assertEqual(sum(self.column("v")), 12501)

        self.addCleanup(self.spark.conf.unset, "spark.sql.files.maxPartitionBytes")
        self.spark.conf.set("spark.sql.files.maxPartitionBytes", "8000")
        frame = widen.spark.read(self.spark, self.source, **keys)
        self.assertEqual((frame.rdd.getNumPartitions(), frame.selectExpr("sum(v)").first()[0]), (4, 12501))


class InS3(InStore, StreamTest, stores.S3Test):
    pass


class InAzure(InStore, StreamTest, stores.AzureTest):
    pass


class InGcs(InStore, StreamTest, stores.GcsTest):
    pass
