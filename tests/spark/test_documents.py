"""The examples in Databricks' documents run as written. WIDEN_DOCUMENTS names a folder of their texts."""

import os
import re
import unittest
from pathlib import Path

import pyarrow
import pyarrow.parquet
from pyspark.sql.streaming import StreamingQuery
from pyspark.sql.types import StructType
from streams import StreamTest

EXAMPLE = re.compile(r"^(?:\w+ = )?(\(spark\.readStream.*\n(?:\s+\..*\n)+\)?)", re.MULTILINE)


@unittest.skipUnless("WIDEN_DOCUMENTS" in os.environ, "no documents")
class Documents(StreamTest):
    def test_each_example_loads_a_row(self):
        texts = sorted(Path(os.environ["WIDEN_DOCUMENTS"]).iterdir())
        examples = [code for path in texts for code in EXAMPLE.findall(path.read_text())]
        self.assertGreaterEqual(len(examples), 6)
        for number, code in enumerate(examples):
            with self.subTest(code):
                self.assertEqual(self.run_example(code, f"example{number}").count(), 1)

    def run_example(self, code, name):
        source, schema, checkpoint = (str(self.folder / name / part) for part in ("in", "schema", "checkpoint"))
        self.write(f"{name}/in/a.json", '{"id": 1, "amount": 2.5, "user_info": {"dob": "2000-01-31"}}')
        self.write(f"{name}/in/a.csv", "1\n" if ".schema(" in code else "id\n1\n")
        pyarrow.parquet.write_table(pyarrow.table({"id": [1]}), f"{source}/a.parquet")
        code = re.sub(r"\.load\(.*?\)", ".load(source_path)", code)
        code = re.sub(r'"/Volumes.*?"|<schemaPath>', "schema_path", code).replace("<checkpointPath>", "checkpoint_path")
        code = re.sub(r'toTable\(".*?"\)', f'toTable("{name}")', code)
        names = {"source_path": source, "schema_path": schema, "checkpoint_path": checkpoint}
        made = eval(code, names | {"spark": self.spark, "expected_schema": StructType.fromDDL("id INT")})
        if not isinstance(made, StreamingQuery):
            made = made.writeStream.trigger(availableNow=True).toTable(name, checkpointLocation=checkpoint)
        made.awaitTermination()
        self.assertEqual(self.spark.sql(f"DESCRIBE DETAIL {name}").first().format, "delta")
        self.assertIn("_rescue", " ".join(self.spark.table(name).columns))
        return self.spark.table(name)
