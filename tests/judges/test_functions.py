"""The functions that widen adds, and the spellings that its warnings give, have Spark's answers."""

import json
import re

from judge import SparkTest

LIST, HOLEY, NO_LIST = "array(2, 1, 2)", "array(2, NULL, 1, 2)", "CAST(NULL AS ARRAY<INT>)"
SUNDAY = "DATE '2026-01-04'"
# A call, and the values of x, y and z in it and in the spelling. An aggregate reads the rows of `FROM`.
FROM = "FROM (VALUES (NULL, 1, NULL), (1.00, 2, 'a'), (1.01, 3, 'b'), (4.00, 4, NULL), (9.00, 0, 'c')) AS s(n, k, t)"
DIFFERENT = [
    ("any_value(x) " + FROM, "n"),
    ("array_agg(x) " + FROM, "t"),
    ("array_append(x, y)", NO_LIST, "1"),
    ("array_contains(x, y)", HOLEY, "7"),
    ("array_distinct(x)", HOLEY),
    ("array_intersect(x, y)", HOLEY, "array(NULL, 1, 2)"),
    ("array_position(x, y)", LIST, "7"),
    ("array_prepend(x, y)", LIST, "7"),
    ("chr(x)", "321"),
    ("concat(x, y)", "'a'", "CAST(NULL AS STRING)"),
    ("concat_ws(x, y)", "'-'", "array('a', 'b')"),
    ("count_if(x) " + FROM + " WHERE k > 9", "k > 1"),
    ("date_part('dow', x)", SUNDAY),
    ("date_part('second', x)", "TIMESTAMP_NTZ '2026-01-04 10:00:07.5'"),
    ("dayname(x)", SUNDAY),
    ("dayofweek(x)", SUNDAY),
    ("element_at(x, y)", "map('a', 1)", "'a'"),
    ("factorial(x)", "-1"),
    ("filter(x, (v, i) -> y)", LIST, "i > 0"),
    ("flatten(x)", f"array({LIST}, {NO_LIST})"),
    ("isnan(x)", "CAST(NULL AS DOUBLE)"),
    ("kurtosis(x) " + FROM, "k"),
    ("left(x, y)", "'abc'", "-1"),
    ("listagg(x) " + FROM, "t"),
    ("log(x)", "100"),
    ("ltrim(x, y)", "'a'", "'aba'"),
    ("max_by(x, y) " + FROM, "t", "k"),
    ("median(x) " + FROM, "n"),
    ("min_by(x, y) " + FROM + " WHERE k > 0", "t", "k"),
    ("monthname(x)", SUNDAY),
    ("regexp_extract(x, y)", "'a12'", "'a(.)'"),
    ("regexp_extract_all(x, y)", "'a1a2'", "'a(.)'"),
    ("regexp_replace(x, y, z)", "'a-b-c'", "'-'", "''"),
    ("reverse(x)", "'ae\u0301'"),
    ("rtrim(x, y)", "'a'", "'aba'"),
    ("skewness(x) " + FROM, "n"),
    ("split(x, y)", "'a1b'", "'[0-9]'"),
    ("substring(x, 0, y)", "'abc'", "2"),
    ("substring(x, y, z)", "'abc'", "2", "-1"),
    ("to_binary(x)", "'41'"),
    ("trim(x, y)", "'a'", "'aba'"),
    ("url_decode(x)", "'a+b'"),
    ("weekday(x)", SUNDAY),
    ("x ^ y", "2", "3"),
    ("CAST(x AS INT)", "1.9"),
    ("x LIKE y", "'a%'", r"'a\\%'"),
]
JSON = """'{"a":[{"b":1},{"b":"x"}],"c d":null,"e":{"f":true}}'"""
PATTERNS = "yyyy-MM-dd HH:mm:ss.SSS", "d/M/yy h:mm a", "EEEE, dd MMMM yyyy", "yyyyMMdd'T'HHmmssXXX"
SAME = [
    *(f"get_json_object({JSON}, '${path}')" for path in ("", ".a[1].b", ".a[*].b", ".a[2]", ".e", ".e.f", ".E")),
    f"from_json({JSON}, 'e STRUCT<f: BOOLEAN>, g INT')",
    f"from_json({JSON}, 'a ARRAY<STRUCT<b: STRING>>')",
    "from_json('[1, null]', 'ARRAY<INT>')",
    "from_json('no json', 'a INT')",
    "to_json(named_struct('a', 1.50, 'b', NULL, 'c', array(NULL, 'x'), 'd', DATE '2026-01-04', 'e', map('k', 1)))",
    "to_json(array(TIMESTAMP '2026-01-04 10:00:00Z'))",
    *(f"date_format(TIMESTAMP '2026-01-04 13:05:07.25Z', \"{pattern}\")" for pattern in PATTERNS),
    "to_date('4.1.2026', 'd.M.yyyy')",
    "to_timestamp('04/Jan/2026:13:05:07 +0200', 'dd/MMM/yyyy:HH:mm:ss Z') = TIMESTAMP '2026-01-04 11:05:07Z'",
    "to_timestamp('1/4/26 12:05 AM', 'M/d/yy h:mm a') = TIMESTAMP '2026-01-04 00:05:00Z'",
    *(f"{part}(TIMESTAMP '2026-01-04 23:30:00-02:00')" for part in ("year", "day", "hour", "to_date", "last_day")),
]


def filled(text, values):
    return re.sub(r"\b[xyz]\b", lambda name: values["xyz".index(name[0])], text)


def comparable(value):
    """Both engines' results as JSON, in which the type of a number and its last bits do not show."""
    text = json.dumps(value, default=lambda other: float(other) if hasattr(other, "quantize") else str(other))
    return json.loads(text, parse_float=lambda digits: round(float(digits), 9))


class Functions(SparkTest):
    def setUp(self):
        super().setUp()
        self.set("spark.sql.session.timeZone", "UTC")

    def theirs(self, expression):
        return comparable(self.spark.sql(f"SELECT {expression}").toArrow()[0][0].as_py())

    def ours(self, expression):
        return comparable(self.arrow(self.line(f"SELECT {expression}"))[0][0].as_py())

    def test_the_spelling_of_each_warning(self):
        for call, *values in DIFFERENT:
            with self.subTest(call):
                expected = self.theirs(filled(call, values))
                self.widen(self.line(f"SELECT {filled(call, values)}"), 1 if "prepend" in call else 0)
                spelling = re.search(r"For Spark's answer write (.*)", self.said)[1]
                self.assertEqual(self.ours(filled(spelling, values) + "".join(call.partition(" FROM")[1:])), expected)
                self.assertNotIn("unlike Spark's", self.said)

    def test_the_functions_that_widen_adds(self):
        for expression in SAME:
            with self.subTest(expression):
                self.assertEqual(self.ours(expression), self.theirs(expression))
