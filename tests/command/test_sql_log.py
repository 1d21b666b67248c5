"""What statements leave in the log for other engines: features, properties and the account of each commit."""

import json

from statements import SqlTest
from support import HAS_ARROW

if HAS_ARROW:
    import deltalake
    import pyarrow
    import pyarrow.parquet


class Log(SqlTest):
    def properties(self):
        return self.actions("metaData")[-1]["configuration"]

    def test_the_features_follow_from_the_metadata(self):
        for name, statement in {
            "a": "CREATE OR REPLACE TABLE a (v INT NOT NULL)",
            "b": "ALTER TABLE b ADD COLUMNS (o STRUCT<n: INT NOT NULL>)",
        }.items():
            deltalake.write_deltalake(self.folder / name, pyarrow.table({"at": pyarrow.array([1], "timestamp[us]")}))
            self.sql(f"ALTER TABLE {name} ADD COLUMN m MAP<INT, INT>")
            self.assertEqual(self.actions("protocol", name)[-1]["writerFeatures"], ["timestampNtz"])
            self.sql(statement)
            self.assertEqual(self.actions("protocol", name)[-1]["writerFeatures"], ["invariants", "timestampNtz"])
        self.unreadable.add("b")  # deltalake wants a NOT NULL field in every file.

    def test_an_append_never_adds_the_feature_that_locks_readers_out(self):
        copied = {"delta.typeChanges": [{"fromType": "short", "toType": "integer"}]}
        field = {"name": "v", "type": "integer", "nullable": True, "metadata": copied}
        self.sql("CREATE TABLE t (v INT)")
        metadata = self.actions("metaData")[0] | {"schemaString": json.dumps({"type": "struct", "fields": [field]})}
        self.write(f"t/_delta_log/{1:020}.json", json.dumps({"metaData": metadata}))
        self.sql("INSERT INTO t VALUES (1)")
        self.assertEqual(len(self.actions("protocol")), 1)

    def test_properties_are_stored_as_other_engines_spell_them(self):
        self.sql(
            "CREATE TABLE t (v INT) TBLPROPERTIES (delta.deletedFileRetentionDuration = '7d', delta.appendOnly = FALSE,"
            " delta.logRetentionDuration = 'INTERVAL 90m', delta.checkpointInterval = '1k')"
        )
        self.assertEqual(
            self.properties(),
            {
                "delta.deletedFileRetentionDuration": "interval 7 days",
                "delta.logRetentionDuration": "interval 90 minutes",
                "delta.checkpointInterval": "1024",
                "delta.appendOnly": "false",
            },
        )
        for setting in "checkpointInterval = 0", "checkpointInterval = '2g'", "logRetentionDuration = '1 month'":
            self.fails(f"ALTER TABLE t SET TBLPROPERTIES (delta.{setting})", "INVALID_OPTION_VALUE", 2)

    def test_the_next_commit_mends_what_an_earlier_release_stored(self):
        self.sql("CREATE TABLE t (v INT NOT NULL)")
        kept = {"delta.logRetentionDuration": "2 weeks"}
        old = kept | {"delta.deletedFileRetentionDuration": "7d", "delta.checkpointInterval": "1k"}
        actions = [
            {"metaData": self.actions("metaData")[0] | {"configuration": old}},
            {"protocol": {"minReaderVersion": 1, "minWriterVersion": 7, "writerFeatures": []}},
        ]
        self.write(f"t/_delta_log/{1:020}.json", "\n".join(map(json.dumps, actions)))
        self.widen("rewrite t")
        mended = {"delta.deletedFileRetentionDuration": "interval 7 days", "delta.checkpointInterval": "1024"}
        self.assertEqual(self.properties(), kept | mended)
        self.assertEqual(self.actions("protocol")[-1]["minWriterVersion"], 2)

    def test_void_is_in_no_data_file(self):
        self.unreadable |= {"t", "u"}
        self.sql("CREATE TABLE t (o STRUCT<a: INT, none: VOID>); INSERT INTO t VALUES (named_struct('a', 1))")
        (file,) = self.folder.glob("t/*.parquet")
        self.assertEqual(pyarrow.parquet.read_table(file).to_pylist(), [{"o": {"a": 1}}])
        self.assertEqual(self.cat(), [{"o": {"a": 1, "none": None}}])
        for kind in "ARRAY<VOID>", "MAP<INT, STRUCT<a: INT, b: VOID>>", "STRUCT<a: STRUCT<b: VOID>>":
            self.sql(f"CREATE OR REPLACE TABLE u (v INT, o {kind})")
            self.fails("INSERT INTO u (v) VALUES (1)", "DELTA_COMPLEX_TYPE_COLUMN_CONTAINS_NULL_TYPE")
        self.sql("ALTER TABLE u ALTER COLUMN o.a.b TYPE INT; INSERT INTO u (v) VALUES (1)")
        self.assertEqual(self.values("u"), [1])

    def test_each_commit_tells_what_it_did(self):
        self.land("a.csv", "v\n1\n2\n3\n")
        self.load("--databricks --schema 'v INT' -o header=true")
        self.sql(
            "INSERT INTO t VALUES (4); INSERT INTO t SELECT v + 10 FROM t WHERE v = 4; DELETE FROM t WHERE v < 3;"
            "UPDATE t SET v = 5 WHERE v = 4; MERGE INTO t USING (SELECT 6 AS v) s ON t.v = s.v "
            "WHEN NOT MATCHED THEN INSERT *; INSERT OVERWRITE t VALUES (7)"
        )
        expected = [
            ("STREAMING UPDATE", True, {"numOutputRows": "3", "numAddedFiles": "1"}),
            ("WRITE", True, {"numOutputRows": "1", "numFiles": "1"}),
            ("WRITE", False, {"numOutputRows": "1"}),
            ("DELETE", False, {"numDeletedRows": "2", "numRemovedFiles": "1"}),
            ("UPDATE", False, {"numUpdatedRows": "1"}),
            ("MERGE", False, {"numTargetRowsInserted": "1", "numTargetRowsDeleted": "0"}),
            ("WRITE", False, {"numRemovedFiles": "4"}),
        ]
        for info, (operation, is_blind, metrics) in zip(self.actions("commitInfo"), expected, strict=True):
            self.assertEqual((info["operation"], info["isBlindAppend"]), (operation, is_blind))
            self.assertLessEqual(metrics.items(), info["operationMetrics"].items())
