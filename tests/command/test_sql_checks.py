"""Constraints that other engines share. tests/judges holds the same conditions against Spark itself."""

import json

from statements import SqlTest


class Checks(SqlTest):
    def setUp(self):
        super().setUp()
        self.sql("CREATE TABLE t (n INT, f FLOAT, d DECIMAL(9,2), s STRING, o STRUCT<l: ARRAY<STRING>, day: DATE>)")

    def constrain(self, condition):
        return f"ALTER TABLE t DROP CONSTRAINT IF EXISTS c; ALTER TABLE t ADD CONSTRAINT c CHECK ({condition})"

    def edit_metadata(self, edit):
        metadata = self.actions("metaData")[-1]
        edit(metadata)
        self.write(f"t/_delta_log/{len(self.actions('commitInfo')):020}.json", json.dumps({"metaData": metadata}))

    def test_a_condition_has_sparks_meaning(self):
        for condition, column, good, bad in (
            ("log(n) < 2", "n", 7, 8),
            ("concat(s, 'x') IS NOT NULL", "s", "''", "NULL"),
            ("f <= 0.1", "f", 0.09375, 0.1),
            ("trim(s) != ''", "s", "'\u00a0'", "' '"),
            (r"s LIKE 'a\_%'", "s", "'a_b'", "'abb'"),
            ("n / 2 > 1", "n", 3, 2),
            ("s RLIKE '^[0-9]+$' AND s > 5", "s", "'10'", "'x'"),
            ("dayofweek(o.day) = 1", "o", "named_struct('day', '2026-01-04')", "named_struct('day', '2026-01-05')"),
        ):
            self.sql(f"TRUNCATE TABLE t; {self.constrain(condition)}; INSERT INTO t ({column}) VALUES ({good})")
            self.fails(f"INSERT INTO t ({column}) VALUES ({bad})", "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES")

    def test_what_another_writer_could_not_judge_is_refused_by_name(self):
        for condition, cause in {
            "regexp_matches(s, 'a')": '"regexp_matches"',
            "n // 2 > 0": '"//"',
            "soundex(s) = 'a'": '"soundex"',
            "n > rand()": "a random value",
            "n > max(n)": "an aggregate",
            "n IN (SELECT 1)": "a subquery",
            "n": "condition of (INT)",
        }.items():
            self.fails(self.constrain(condition), cause)
        self.fails(self.constrain("(" * 150 + "true" + ")" * 150), "less nesting", 2)

    def test_another_writers_constraint_blocks_writes_until_it_is_dropped(self):
        self.edit_metadata(
            lambda metadata: metadata["configuration"].update({"delta.constraints.c": "soundex(s) = 'A000'"})
        )
        self.fails("INSERT INTO t (s) VALUES ('a')", "DROP CONSTRAINT c")
        self.sql("ALTER TABLE t DROP CONSTRAINT c; INSERT INTO t (s) VALUES ('a')")

    def test_varchar_limits_characters_at_any_depth(self):
        def declare(metadata):
            schema = json.loads(metadata["schemaString"])
            kinds = ["varchar(3)", "struct<l:array<char(2)>,day:date>"]
            for field, kind in zip(schema["fields"][3:], kinds, strict=True):
                field["metadata"]["__CHAR_VARCHAR_TYPE_STRING"] = kind
            metadata["schemaString"] = json.dumps(schema)

        self.edit_metadata(declare)
        self.sql("INSERT INTO t (s, o) VALUES ('äö😀', named_struct('l', array('ab', NULL)))")
        self.fails("UPDATE t SET s = 'abc '", "The column s takes 3 characters")
        self.fails("UPDATE t SET o.l = array('abc')", "The column o.l.element takes 2 characters")
        self.fails("ALTER TABLE t ADD COLUMN o.more INT", "has CHAR or VARCHAR in it")
        self.land("a.csv", "s\nabcd\n")
        self.refuses("load in t --auto", 1, "DELTA_EXCEED_CHAR_VARCHAR_LIMIT")
