"""The answers that Spark has given to SQL, in tests/answers/. A line has a query or an expression, and its answer.

An answer has the names and types of the columns, and then the rows, all as Spark spells them in a STRING.
"""

import json
import re
import subprocess
from pathlib import Path

from support import WIDEN

FOLDER = Path(__file__).parents[1] / "answers"
ARROW = "  ->  "
FAILS = "fails"
# widen refuses what has this before Spark's answer.
REFUSED = "refused; "
TABLE = """WITH t (k, s, d, n, p, x) AS (VALUES
    (1, 'a', DATE '2026-01-01', 10, 1.25, 0.5e0), (1, 'b', NULL, 20, 2.00, 1.5e0),
    (1, 'c', DATE '2026-02-01', NULL, 0.10, 4e0), (2, 'd', DATE '2026-01-05', 5, 7.77, NULL))""".replace("\n", "")


def recorded(path):
    return dict(line.split(ARROW) for line in path.read_text().splitlines())


def in_full(case):
    """Gives the query whose rows have the type and the text of each row of the case."""
    if case.lstrip("(").startswith(("SELECT ", "WITH ", "VALUES ")):
        return f"{TABLE} SELECT typeof(struct(*)) AS type, string(struct(*)) AS text FROM ({case})"
    return f"SELECT typeof(v) AS type, string(v) AS text FROM (SELECT {case} AS v)"


def answer_of(rows):
    texts = [json.dumps(text, ensure_ascii=False) for _, text in rows]
    return " ".join([rows[0][0], *texts]) if rows else "no rows"


def widens_answers(queries):
    """One process answers as many as it can, and the query at which it stops has the message as its answer."""
    answers = {}
    while waiting := [query for query in dict.fromkeys(queries) if query not in answers]:
        script = "".join(f"{query}; SELECT 1 AS next;\n" for query in waiting).encode()
        done = subprocess.run([WIDEN, "sql", "-f", "/dev/stdin"], input=script, capture_output=True, check=False)
        *results, _ = done.stdout.decode().split('{"next":1}\n')
        for query, result in zip(waiting, results, strict=False):
            rows = map(json.loads, result.split("\n")[:-1])
            answers[query] = answer_of([(row["type"], row.get("text")) for row in rows])
        if done.returncode == 0:
            break
        # After a syntax error none has run, and the message has its line.
        line = re.search(rb"/dev/stdin:(\d+):", done.stderr)
        failed = waiting[int(line[1]) - 1 if line else len(results)]
        if done.returncode not in (1, 2):
            raise RuntimeError(f"{failed}\n{done.stderr.decode()}")
        answers[failed] = f"{FAILS}: {done.stderr.decode().splitlines()[-1]}"
    return [answers[query] for query in queries]
