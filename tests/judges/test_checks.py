"""A CHECK has the same value in widen as in Spark."""

import itertools

from judge import SparkTest

CELLS = {
    "n INT": ["NULL", "0", "-7", "3", "2147483"],
    "y TINYINT": ["127", "-1", "NULL"],
    "l BIGINT": ["9007199254740993", "2", "NULL", "-5"],
    "f FLOAT": ["0.1", "'NaN'", "16777216", "NULL", "-0.0", "2.5"],
    "x DOUBLE": ["0.1", "9007199254740992", "'Infinity'", "'NaN'", "NULL", "4", "0"],
    "d DECIMAL(20,2)": ["0.10", "123456789012345678.91", "-3", "NULL"],
    "s STRING": ["NULL", "''", "' a_b '", "'\u00a0Äö😀'", "'a%'", r"'a\\b\nc'", "'aXb'", "'Z'", "'ñ'"],
    "b BOOLEAN": ["true", "false", "NULL"],
    "day DATE": ["'2026-01-04'", "'0001-01-01'", "NULL", "'2024-02-29'", "'2026-01-10'"],
    "at TIMESTAMP": ["'2026-01-04 00:00:00'", "'2026-01-03 23:30:00.5'", "NULL"],
    "o STRUCT<a: ARRAY<INT>, m: MAP<INT, INT>>": ["NULL", "struct(array(1, 2), map(1, 1))", "struct(NULL, map())"],
}
EXPRESSIONS = r"""
    n + 1; y + 1; n * 2 - y; - n; n % 2; try_mod(l, n); n / 2; try_divide(l, n); f / 3; f * f; f + 1
    x - d; x % 3; d + 1; d * n
    d - 0.005; f <= 0.1; f = 16777217; f = x; f > 1e9; x > 1e308; x = l; x = d; x = 0.1; d = 0.1; d > l
    l = 9007199254740992; l > 9007199254740992.5; n <> 3; n == 3L; n <=> NULL; x >= 4d; d < 1.5BD; n IN (3, NULL)
    n NOT IN (0, 1.5); f IN (0.1, 2.5); n BETWEEN -7 AND 0 AND b; n NOT BETWEEN 1 AND 2.5; b OR n > 0 AND NOT y < 0
    ! b; NOT n = 3; b IS NOT TRUE; b IS FALSE; n IS DISTINCT FROM y; n + 1 IS NULL; b = (n > 0); b < true; s < 'a'
    s || 'x'; concat(s, 'x', s); length(s); trim(s); ltrim(s); rtrim(s); upper(s); lower(s); instr(s, 'b')
    instr(s, ''); substring(s, 2); substr(s, 2, 2); startswith(s, 'a'); endswith(s, ''); contains(s, '_')
    s LIKE 'a_b%'; s LIKE '%\_%'; s NOT LIKE 'a\%'; s LIKE 'a\\\\b_c'; s LIKE '____'; s IN ("Z", 'z'); log(n) > 1.09
    ln(x) IS NULL; log10(d) < 0; sqrt(abs(n)); abs(d); isnan(f); isnan(x); isnull(o); isnotnull(o.a); size(o.a)
    cardinality(o.m); coalesce(n, d, 0); nvl(s, 'none'); ifnull(f, n); if(b, n, 0.5); CASE n WHEN 3 THEN s END
    CASE WHEN b THEN day WHEN n > 0 THEN at END; CAST(n AS BIGINT); n::STRING; CAST(d AS DOUBLE); CAST(at AS DATE)
    day > '2026-01-04'; day = at; day - 3; at >= '2026-01-04'; at < '2026-01-04T01:00:00+02:00'
    day <= DATE '2024-02-29'; at > TIMESTAMP '2026-01-03 23:30:00'; year(day); month(at); day(day); dayofweek(day)
    datediff(day, at); day < current_date; at < current_timestamp(); d / 3; s RLIKE '^.?a'; CAST(d AS BIGINT); f::STRING
"""


class Checks(SparkTest):
    def test_each_expression_on_awkward_values(self):
        """Spark writes each value beside its row, and widen is asked for the constraint that it has the same."""
        self.set("spark.sql.session.timeZone", "UTC")
        self.set("spark.sql.ansi.enabled", "true")
        self.set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED")
        kinds = [column.split(" ", 1) for column in CELLS]
        rows = itertools.islice(zip(*map(itertools.cycle, CELLS.values()), strict=False), 63)
        values = ", ".join(
            "(" + ", ".join(f"CAST({cell} AS {kind})" for cell, (_, kind) in zip(row, kinds, strict=True)) + ")"
            for row in rows
        )
        expressions = [text.strip() for line in EXPRESSIONS.strip().splitlines() for text in line.split(";")]
        results = ", ".join(f"({text}) AS r{number}" for number, text in enumerate(expressions))
        names = ", ".join(name for name, _ in kinds)
        self.spark_sql(f"CREATE TABLE {{t}} USING DELTA AS SELECT *, {results} FROM VALUES {values} AS v({names})")
        for number, text in enumerate(expressions):
            with self.subTest(text):
                self.sql(
                    f"ALTER TABLE t ADD CONSTRAINT c CHECK (({text}) <=> r{number}); ALTER TABLE t DROP CONSTRAINT c"
                )

    def test_spark_writes_under_widens_constraint(self):
        self.sql("CREATE TABLE t (v INT); ALTER TABLE t ADD CONSTRAINT c CHECK (log(v) < 2 /* e² */ AND v != 5)")
        self.spark_sql("INSERT INTO {t} VALUES (7)")
        with self.assertRaisesRegex(Exception, "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES"):
            self.spark_sql("INSERT INTO {t} VALUES (8)")
        self.assertEqual(self.values(), [7])
