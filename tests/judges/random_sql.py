"""Makes typed expressions at random. Most have operands of the kinds that they take, and a few have any."""

import random
import re

VALUES = {
    "int": "0; 1; -1; 2; 3; 7; -7; 12; 100; 2147483647; 127Y; -3Y; 300S; 5L; -40L; 9007199254740993; CAST(NULL AS INT)",
    "small": "0; 1; -1; 2; 3; -2; 5",
    "decimal": """0.0; 0.5; -2.5; 1.005; 19.99; 0.000123; 123456789012345678.91; CAST(7.25 AS DECIMAL(38,18));
        CAST(-3 AS DECIMAL(38,0)); CAST(0.1 AS DECIMAL(20,19)); CAST(NULL AS DECIMAL(9,2))""",
    "real": """0e0; 0.1e0; -2.5e0; 1.005e0; 12500000e0; 1e-5; 1e15; 0.5F; 16777216F; double('NaN'); double('-Infinity');
        CAST(NULL AS DOUBLE)""",
    "text": """''; 'a'; 'Ab c'; ' x '; 'é😀ß'; 'a,b,,c'; 'a%_'; '007'; ' 12 '; '-1.50'; '1e3'; 'true'; '2026-03-04';
        '2026-1-31 10:15:00.5'; '2026-03-04T23:30:00-05:00'; CAST(NULL AS STRING)""",
    "truth": "true; false; CAST(NULL AS BOOLEAN)",
    "date": "DATE '2026-01-31'; DATE '2024-02-29'; DATE '1969-12-28'; DATE '2027-01-01'; CAST(NULL AS DATE)",
    "time": """TIMESTAMP '2026-03-29 01:30:00'; TIMESTAMP '1969-12-31 23:59:59.5';
        TIMESTAMP_NTZ '2024-02-29 12:00:00.000001'; CAST(NULL AS TIMESTAMP)""",
    "array": "array(3, 1, 3); array(2L, NULL); array(1.5, 2); CAST(array() AS ARRAY<INT>); CAST(NULL AS ARRAY<INT>)",
    "texts": "array('b', 'a'); array('1', NULL, ''); CAST(NULL AS ARRAY<STRING>)",
}
WORDS = {
    "sign": "+; -; *; /; %",
    "compare": "=; <; >=; <>; <=>",
    "exact": "TINYINT; INT; BIGINT",
    "scaled": "DECIMAL(5,2); DECIMAL(18,0); DECIMAL(38,10)",
    "cast": "CAST; try_cast; try_cast",
    "regex": r"','; '\\s+'; '(\\d)'; '([a-c]+)'; '(^.)'; '(\\W)'; '(?i)(A|$)'",
    "unit": "YEAR; QUARTER; MONTH; WEEK; DAY; HOUR; MINUTE; SECOND",
    "interval": "INTERVAL 1 MONTH; INTERVAL -2 YEARS; INTERVAL 3 DAYS; INTERVAL 90 MINUTES",
    "zone": "'Europe/Berlin'; 'America/St_Johns'; '+05:30'",
}
GROUPS = {
    "number": ["int", "decimal", "real"],
    "moment": ["date", "time"],
    "list": ["array", "texts"],
    "scalar": ["int", "decimal", "real", "text", "truth", "date", "time"],
}
# In `{same}` the operand has the kind of the result.
FOR_ALL = "coalesce({same}, {same}); if({truth}, {same}, {same}); nullif({same}, {same}); greatest({same}, {same})"
FORMS = {
    "int": """({int} + {int}); ({int} * {int}); ({int} % {int}); ({int} div {int}); ({decimal} div {decimal});
        pmod({int}, {int}); try_add({int}, {int}); abs({int}); -({int}); {cast}({scalar} AS {exact});
        round({int}, {small}); floor({real}); length({scalar}); instr({text}, {text}); locate({text}, {text}, {int});
        ascii({text}); datediff({moment}, {moment}); timestampdiff({unit}, {moment}, {moment}); weekofyear({moment});
        dayofweek({moment}); hour({moment}); unix_timestamp({moment}); hash({scalar}, {list}); xxhash64({scalar});
        size({list}); ({int} & {int}); shiftright({int}, {small}); array_position({array}, {int}); ({text} + {int});
        levenshtein({text}, {text}); crc32({text})""",
    "decimal": """({decimal} {sign} {decimal}); ({decimal} {sign} {int}); ({int} {sign} {decimal});
        try_divide({decimal}, {int}); pmod({decimal}, {decimal}); round({decimal}, {small}); bround({decimal}, {small});
        ceil({decimal}); floor({number}, {small}); {cast}({scalar} AS {scaled}); coalesce({int}, {decimal});
        abs({decimal}); extract(SECOND FROM {time}); try_element_at({array}, 1); array_max({array})""",
    "real": """({real} {sign} {number}); ({number} {sign} {real}); ({int} / {int}); ({text} * {real});
        round({real}, {small}); bround({real}, {small}); {cast}({scalar} AS DOUBLE); {cast}({number} AS FLOAT);
        sqrt({number}); sign({number}); exp({number}); ln({number}); log10({number}); pow({number}, {number});
        months_between({moment}, {moment}); coalesce({number}, {real}); nanvl({real}, {number});
        pmod({real}, {number})""",
    "text": """concat({scalar}, {scalar}); concat_ws({text}, {scalar}, {list}); CAST({scalar} AS STRING);
        CAST({list} AS STRING); substring({scalar}, {small}, {small}); left({text}, {small}); right({text}, {small});
        lpad({scalar}, {small}, {text}); rpad({text}, 7, {text}); trim({text}); ltrim({text}, {text}); upper({text});
        initcap({text}); reverse({text}); replace({text}, {text}, {text}); translate({text}, {text}, {text});
        split_part({text}, {text}, {small}); substring_index({text}, {text}, {small});
        regexp_replace({text}, {regex}, '<>'); regexp_extract({text}, {regex}, 0); md5({text}); hex({scalar});
        base64({text}); format_number({number}, {small}); date_format({moment}, 'E d/M/yy h:mm a');
        array_join({texts}, {text}); get({texts}, {small}); to_json(struct({scalar} AS a, {list} AS b));
        overlay({text}, {text}, {small}); CAST({moment} - {moment} AS STRING); repeat({text}, {small})""",
    "truth": """({number} {compare} {number}); ({text} {compare} {scalar}); ({moment} {compare} {moment});
        ({array} {compare} {array}); ({truth} AND {truth}); ({truth} OR {truth}); (NOT {truth}); ({scalar} IS NULL);
        ({number} IN ({number}, {number})); ({number} BETWEEN {number} AND {number}); ({text} LIKE {text});
        ({text} RLIKE {regex}); contains({text}, {text}); {cast}({scalar} AS BOOLEAN);
        array_contains({array}, {number}); exists({array}, v -> v > {number}); isnan({real})""",
    "date": """{cast}({text} AS DATE); to_date({time}); date_add({moment}, {small}); ({date} - {small});
        add_months({moment}, {small}); last_day({moment}); trunc({moment}, '{unit}'); next_day({moment}, 'fri');
        make_date(2024, {int}, {int})""",
    "time": """{cast}({scalar} AS TIMESTAMP); {cast}({text} AS TIMESTAMP_NTZ); ({moment} + {interval});
        ({moment} - {interval}); date_trunc('{unit}', {moment}); timestampadd({unit}, {small}, {moment});
        from_utc_timestamp({moment}, {zone}); to_utc_timestamp({moment}, {zone}); coalesce({date}, {time})""",
    "array": """array({number}, {number}); concat({array}, {array}); sort_array({array}); array_distinct({array});
        array_union({array}, {array}); array_except({array}, {array}); slice({array}, {small}, 2);
        array_append({array}, {int}); transform({array}, v -> v {sign} {number});
        filter({array}, v -> v {compare} {number})""",
    "texts": """split({text}, {regex}); split({text}, {regex}, {small}); array({text}, {text}); array_sort({texts});
        CAST({array} AS ARRAY<STRING>); regexp_extract_all({text}, {regex}, 0);
        transform({texts}, v -> v || {scalar})""",
}


def listed(text):
    return [item.strip() for item in text.split(";")]


class RandomQuery:
    """Half of the values are columns, since widen computes what has only constants in another way than the rest."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.columns = ["0 AS unused"]
        expression = self.expression(self.random.choice(list(FORMS)), self.random.randint(1, 3))
        self.text = f"SELECT {expression} AS v FROM (SELECT {', '.join(self.columns)})"

    def expression(self, kind, depth):
        if kind in WORDS or kind == "small":
            return self.random.choice(listed((WORDS | VALUES)[kind]))
        kind = self.random.choice(GROUPS["scalar"] if self.random.random() < 0.03 else GROUPS.get(kind, [kind]))
        if depth == 0:
            return self.value(kind)
        form = self.random.choice(listed(FORMS[kind]) + listed(FOR_ALL)).replace("{same}", f"{{{kind}}}")
        return re.sub(r"\{(\w+)\}", lambda slot: self.expression(slot[1], self.random.randint(0, depth - 1)), form)

    def value(self, kind):
        literal = self.random.choice(listed(VALUES[kind]))
        if self.random.random() < 0.5:
            return literal
        self.columns.append(f"{literal} AS c{len(self.columns)}")
        return f"c{len(self.columns) - 1}"
