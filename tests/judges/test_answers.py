"""Spark itself answers the recorded queries and random ones. Those two tests take minutes, so they need WIDEN_QUERIES,
which is the number of random ones.

To record the answers of new lines in tests/answers/: WIDEN=build/widen tools/judge-python tests/judges/test_answers.py
"""

import os
import re
import unittest

import duckdb
from judge import SparkTest, session
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.logger import PySparkLogger
from random_sql import RandomQuery

# This is found by the path that `judge` adds.
from answers import ARROW, FAILS, FOLDER, REFUSED, answer_of, in_full, recorded, widens_answers  # isort: skip

QUERIES = int(os.environ.get("WIDEN_QUERIES", "0"))
# Many of the queries are meant to fail, and PySpark would log each with its stack.
PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True


def sparks_answer(case):
    try:
        return answer_of(session().sql(in_full(case)).collect())
    except (PySparkException, Py4JJavaError):
        return FAILS


def with_short_numbers(answer):
    """Before version 19, Java prints more digits than it needs for some large numbers."""
    return re.sub(r"\d\.\d+E(1[5-9]|[2-9]\d|\d{3})", lambda number: f"{float(number[0]):.4e}", answer)


class Answers(SparkTest):
    def setUp(self):
        super().setUp()
        self.set("spark.sql.session.timeZone", "UTC")

    @unittest.skipUnless(QUERIES, "no WIDEN_QUERIES")
    def test_the_recorded_answers_are_sparks(self):
        for path in FOLDER.iterdir():
            for case, answer in recorded(path).items():
                with self.subTest(case):
                    self.assertEqual(sparks_answer(case), answer.removeprefix(REFUSED))

    @unittest.skipUnless(QUERIES, "no WIDEN_QUERIES")
    def test_random_expressions_have_sparks_type_and_value_or_fail(self):
        cases = [RandomQuery(seed).text for seed in range(QUERIES)]
        refused = []
        for case, ours in zip(cases, widens_answers(list(map(in_full, cases))), strict=True):
            spark = sparks_answer(case)
            if not ours.startswith(FAILS):
                with self.subTest(case):
                    self.assertEqual(with_short_numbers(ours), with_short_numbers(spark))
            elif spark != FAILS:
                refused.append((case, ours))
        self.assertLess(len(refused), QUERIES / 100, refused)

    def test_no_function_of_sparks_gets_the_engines_meaning(self):
        """Only a call that would go to the engine is refused in these words in a CHECK."""
        sparks = {row.function for row in self.spark.sql("SHOW FUNCTIONS").collect()}
        both = sparks & {name for (name,) in duckdb.sql("SELECT function_name FROM duckdb_functions()").fetchall()}
        self.assertGreater(len(both), 150)
        self.sql("CREATE TABLE t (v INT)")
        for name in sorted(both - {"||"}):
            with self.subTest(name):
                self.widen(self.line(f"ALTER TABLE t ADD CONSTRAINT c CHECK (`{name}`({'v, ' * 9}v) = array())"), 1)
                self.assertNotIn("other writers", self.said)

    def test_upper_and_lower_agree_on_every_letter(self):
        self.spark_sql(
            "CREATE TABLE {t} USING DELTA AS SELECT id, s, upper(s) AS u, lower(s) AS l FROM (SELECT id, "
            "decode(unhex(lpad(hex(id), 8, '0')), 'UTF-32') AS s FROM range(1, 131072) WHERE id DIV 2048 != 27)"
        )
        self.assertEqual(self.select("SELECT id FROM t WHERE upper(s) != u OR lower(s) != l"), [])


def record():
    session().conf.set("spark.sql.session.timeZone", "UTC")
    for path in FOLDER.iterdir():
        lines = path.read_text().splitlines()
        path.write_text("".join(f"{line if ARROW in line else line + ARROW + sparks_answer(line)}\n" for line in lines))


if __name__ == "__main__":
    record()
