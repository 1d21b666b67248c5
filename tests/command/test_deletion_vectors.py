"""Rows that another engine has deleted by a deletion vector. tests/judges tries those that Spark writes."""

import base64
import json
import struct
import uuid
import zlib

from statements import SqlTest

B85 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
Z85 = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
FEATURES = ["deletionVectors"]


def z85(data):
    return base64.b85encode(data, pad=True).translate(bytes.maketrans(B85, Z85)).decode()


def bitmap_of(rows):
    """It has one Roaring bitmap, with one array of rows."""
    return struct.pack(f"<IQI IIHHI {len(rows)}H", 1681511377, 1, 0, 12346, 1, 0, len(rows) - 1, 16, *rows)


class DeletionVectors(SqlTest):
    def setUp(self):
        super().setUp()
        self.unreadable.add("t")
        self.sql("CREATE TABLE t AS SELECT int(id) AS v FROM range(6)")

    def delete(self, rows, storage="u", **wrong):
        """Gives the file of the vector."""
        bitmap, name = bitmap_of(rows), uuid.uuid4()
        framed = struct.pack(f">BI{len(bitmap)}sI", 1, len(bitmap), bitmap, zlib.crc32(bitmap))
        path = self.write(f"t/ab/deletion_vector_{name}.bin", framed)
        place = {"u": "ab" + z85(name.bytes), "p": path.as_uri(), "i": z85(bitmap)}[storage]
        vector = {"storageType": storage, "pathOrInlineDv": place, "sizeInBytes": len(bitmap), "cardinality": len(rows)}
        old = self.actions("add")[-1]
        protocol = {
            "minReaderVersion": 3,
            "minWriterVersion": 7,
            "readerFeatures": FEATURES,
            "writerFeatures": FEATURES,
        }
        new = old | {"deletionVector": vector | ({} if storage == "i" else {"offset": 1}) | wrong}
        lines = map(json.dumps, ({"protocol": protocol}, {"remove": old}, {"add": new}))
        self.write(f"t/_delta_log/{len(list(self.folder.glob('t/_delta_log/*.json'))):020}.json", "\n".join(lines))
        return path

    def test_each_place_of_a_vector(self):
        for storage, rows in ("u", [0]), ("p", [0, 5]), ("i", [0, 2, 5]):
            self.delete(rows, storage)
            self.assertEqual(self.values(), [v for v in range(6) if v not in rows])
            self.assertEqual(self.select("SELECT count(*) FROM t"), [(6 - len(rows),)])

    def test_each_rewrite_drops_the_deleted_rows(self):
        self.delete([1, 2])
        for line, expected in {
            self.line("UPDATE t SET v = 30 WHERE v = 3"): [0, 4, 5, 30],
            self.line("OPTIMIZE t"): [0, 3, 4, 5],
            self.line("REORG TABLE t APPLY (PURGE)"): [0, 3, 4, 5],
            self.line("SET widenBy = rewrite; ALTER TABLE t ALTER COLUMN v TYPE BIGINT"): [0, 3, 4, 5],
            "retype t 'v DOUBLE'": [0, 3, 4, 5],
        }.items():
            self.widen(line)
            self.assertEqual(sorted(self.values()), expected, line)
            self.assertNotIn("deletionVector", self.actions("add")[-1])
            self.sql("RESTORE t TO VERSION AS OF 1")
            self.assertEqual(self.values(), [0, 3, 4, 5])

    def test_a_damaged_vector_gives_no_rows(self):
        for rows, wrong in ([1], {"cardinality": 2}), ([6], {}), ([2], {"offset": 9}), ([3], {"sizeInBytes": -1}):
            self.delete(rows, **wrong)
            self.refuses("cat t", 1, "A deletion vector is damaged")
        path = self.delete([1])
        path.write_bytes(path.read_bytes()[:-6] + b"\2" + path.read_bytes()[-5:])
        self.refuses("cat t", 1, "A deletion vector is damaged")

    def test_vacuum_keeps_a_vector_and_restore_needs_it(self):
        path = self.delete([1])
        self.sql("SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM t RETAIN 0 HOURS")
        self.sql("TRUNCATE TABLE t")
        path.unlink()
        self.fails("RESTORE t TO VERSION AS OF 1", "DELTA_RESTORE_MISSING_DATA_FILES")
