"""The manual's table of who opens what is true: each cell is tried."""

import json
from importlib import metadata
from pathlib import Path

import deltalake
import duckdb
import duckdb_extension_delta
import polars
import pyarrow
from judge import SparkTest

MANUAL = Path(__file__).parents[2] / "docs/tables.md"
ROW = {
    "v": 1,
    "d": 1.5,
    "at": "2025-03-09T10:00:00Z",
    "local": "2025-03-09T10:00:00",
    "l": [{"a": 1}],
    "sold on": "a b",
}
MAPPED = "ALTER TABLE t SET TBLPROPERTIES (delta.columnMapping.mode = 'name'); ALTER TABLE t RENAME COLUMN v TO w"
# The flags of the loads, what the second file changes in the row, and what is done afterwards.
TABLES = {
    "no widening": ("", {"new": True}, ""),
    "partitions": ("-o 'partitionBy=sold on,at,d'", {"sold on": None}, ""),
    "`/`, `\\`, `=` or `:` in the name of a partition column": ("-o partitionBy=a=b", {"a=b": "c"}, ""),
    "a type widened in place": ("", {"v": 2.5, "l": [{"a": 1.5}]}, ""),
    "a type widened by `widenBy=rewrite`": ("-o widenBy=rewrite", {"v": 2.5}, ""),
    "a type widened, after `widen rewrite`": ("", {"v": 2.5}, "ALTER TABLE t DROP FEATURE typeWidening"),
    "a new field in a struct in an array": ("", {"l": [{"a": 1, "b": 2}]}, ""),
    "a column renamed under column mapping": ("", {}, MAPPED),
    "a VOID column or field": ("", {}, "ALTER TABLE t ADD COLUMNS (none VOID, l.element.none VOID)"),
    "over 41 levels of structs": ("", {"deep": json.loads('{"a":' * 42 + "1" + "}" * 42)}, ""),
}


def by_duckdb(path):
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as engine:
        engine.load_extension(str(next(Path(duckdb_extension_delta.__path__[0]).rglob("delta.duckdb_extension"))))
        return pyarrow.table(engine.execute("FROM delta_scan(?)", [path]).arrow())


def by_query_builder(path):
    return pyarrow.table(
        deltalake.QueryBuilder().register("t", deltalake.DeltaTable(path)).execute("select * from t").read_all()
    )


class Readers(SparkTest):
    def verdict(self, read):
        ours = self.arrow("cat t")
        try:
            theirs = read(f"{self.folder}/t")
        except Exception:
            return "no"
        try:
            self.same_rows(theirs, ours)
        except (AssertionError, pyarrow.ArrowException):
            return "**wrong**"
        return "yes"

    def test_who_opens_what(self):
        readers = {
            f"Spark with Delta {metadata.version('delta-spark')}": lambda path: (
                self.spark.read.format("delta").load(path).toArrow()
            ),
            f"`deltalake` {deltalake.__version__}": lambda path: deltalake.DeltaTable(path).to_pyarrow_table(),
            "its `QueryBuilder`": by_query_builder,
            f"Polars {polars.__version__}": lambda path: polars.read_delta(path).to_arrow(),
            f"DuckDB {duckdb.__version__}": by_duckdb,
        }
        lines = [["A table with", *readers], ["---"] * (len(readers) + 1)]
        home = self.folder
        for number, (name, (flags, change, statement)) in enumerate(TABLES.items()):
            self.folder = home / str(number)
            self.feed(json.dumps(ROW | {"a=b": "b"}), json.dumps(ROW | change), flags=f"--auto {flags}", ending="json")
            self.sql(statement or "SELECT 1")
            lines.append([name, *map(self.verdict, readers.values())])
        table = "".join(f"| {' | '.join(line)} |\n" for line in lines).replace(" --- ", "---")
        self.assertTrue(table in MANUAL.read_text(), f"{MANUAL.name} should have:\n{table}")
