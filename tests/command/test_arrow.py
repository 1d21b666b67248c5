"""The Arrow and Parquet output, read back by pyarrow."""

import datetime
import importlib.util
import io
import unittest
from decimal import Decimal

from support import HAS_ARROW, CommandTest

LINE = (
    '{"b":true,"i":7,"d":-12.50,"f":1e-300,"s":"größe","day":"2025-03-09","at":"2025-03-09T10:00:00.5",'
    '"l":[{"k":1},null],"m":{"x":1}}\n'
)
ROW = {
    "b": True,
    "i": 7,
    "d": Decimal("-12.50"),
    "f": 1e-300,
    "s": "größe",
    "day": datetime.date(2025, 3, 9),
    "at": datetime.datetime.fromisoformat("2025-03-09T10:00:00.5"),
    "l": [{"k": 1}, None],
    "m": [("x", 1)],
    "_rescued_data": None,
}


@unittest.skipUnless(HAS_ARROW and importlib.util.find_spec("pyarrow"), "needs Arrow C++ and pyarrow")
class Arrow(CommandTest):
    def test_every_type_reads_back_over_many_batches(self):
        import pyarrow.ipc
        import pyarrow.parquet

        self.write("a.jsonl", (LINE + "{}\n") * 20_000)
        line = "read a.jsonl --auto -o 'schemaHints=m MAP<STRING,INT>' --to"
        stream = pyarrow.ipc.open_stream(self.widen(f"{line} arrow")).read_all()
        parquet = pyarrow.parquet.ParquetFile(io.BytesIO(self.widen(f"{line} parquet"))).read()
        for table in (stream, parquet):
            table.validate(full=True)
            self.assertTrue(table.to_pylist() == [ROW, dict.fromkeys(ROW)] * 20_000, table.slice(0, 2).to_pylist())

    def test_texts_read_back_whether_they_stay_few_or_not(self):
        import pyarrow.parquet

        def row(n):
            few = [
                None,
                "a",
                "a\u00e9",
                "a long text that differs only at its end: 1",
                "a long text that differs only at its end: 2",
            ]
            return {"few": few[n % 5], "later": f"w{n // 150_000}", "many": f"m{n % 3 if n < 700_000 else n}"}

        rows = [row(n) for n in range(1_200_000)]
        self.write(
            "a.csv", "few,later,many\n" + "".join(",".join(v or "" for v in one.values()) + "\n" for one in rows)
        )
        file = pyarrow.parquet.ParquetFile(io.BytesIO(self.widen("read a.csv --to parquet")))
        self.assertGreater(file.num_row_groups, 1)
        self.assertTrue(file.read(list(rows[0])).equals(pyarrow.Table.from_pylist(rows)))


@unittest.skipIf(HAS_ARROW, "this build has Arrow C++")
class WithoutArrow(CommandTest):
    def test_a_build_without_arrow_says_how_to_get_it(self):
        self.write("a.jsonl", LINE)
        self.refuses("read a.jsonl --to parquet", 2, "Build with libarrow")
        self.refuses("load a.jsonl t", 2, "Build with libarrow")
