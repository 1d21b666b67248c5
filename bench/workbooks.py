"""Times the reading of workbooks beside calamine: tools/peer-python bench/workbooks.py [FILE.xlsx | FILE.csv]...

calamine runs through fastexcel, which gives Arrow tables, and is timed once it is loaded. widen writes an Arrow stream,
and is timed from start to exit. A CSV file is first saved as Excel would save it, with its rows repeated.
"""

import argparse
import csv
import itertools
import multiprocessing
import os
import random
import re
import resource
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from xml.sax.saxutils import escape

from measure import print_head, print_row, run_checked

SPACE = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SPACE}/spreadsheetml/2006/main"'
KINDS = f"{SPACE}/officeDocument/2006/relationships"


def relations(**targets: str) -> str:
    links = "".join(f'<Relationship Id="{kind}" Type="{KINDS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f'<Relationships xmlns="{SPACE}/package/2006/relationships">{links}</Relationships>'


def cell(place: str, text: str, shared: dict[str, int]) -> str:
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", text):
        return f'<c r="{place}"><v>{float(text):.17g}</v></c>'
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return f'<c r="{place}" s="1"><v>{(date.fromisoformat(text) - date(1899, 12, 30)).days}</v></c>'
    return f'<c r="{place}" t="s"><v>{shared.setdefault(text, len(shared))}</v></c>' if text else ""


def save(rows: Iterable[list[str]], path: Path) -> None:
    alphabet = [chr(code) for code in range(ord("A"), ord("Z") + 1)]
    letters = alphabet + [first + second for first in alphabet for second in alphabet]
    shared: dict[str, int] = {}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        with book.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(f"<worksheet {MAIN}><sheetData>".encode())
            for number, row in enumerate(rows, 1):
                cells = "".join(cell(f"{to}{number}", text, shared) for to, text in zip(letters, row, strict=False))
                sheet.write(f'<row r="{number}" spans="1:{len(row)}">{cells}</row>'.encode())
            sheet.write(b"</sheetData></worksheet>")
        texts = "".join(f"<si><t>{escape(text)}</t></si>" for text in shared)
        book.writestr("xl/sharedStrings.xml", f"<sst {MAIN}>{texts}</sst>")
        styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        book.writestr("xl/styles.xml", f"<styleSheet {MAIN}>{styles}</styleSheet>")
        sheets = '<sheets><sheet name="Data" sheetId="1" r:id="worksheet"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook {MAIN} xmlns:r="{KINDS}">{sheets}</workbook>')
        parts = relations(worksheet="worksheets/sheet1.xml", styles="styles.xml", sharedStrings="sharedStrings.xml")
        book.writestr("xl/_rels/workbook.xml.rels", parts)
        book.writestr("_rels/.rels", relations(officeDocument="xl/workbook.xml"))


def orders(count: int) -> Iterator[list[str]]:
    chance = random.Random(1)
    yield ["id", "day", "customer", "town", "items", "price", "weight", "state"]
    for number in range(count):
        yield [
            str(number),
            str(date.fromordinal(738_000 + number // 1000)),
            f"customer {chance.randrange(50_000)}",
            f"town {chance.randrange(800)}",
            str(chance.randrange(1, 40)),
            f"{chance.uniform(1, 900):.2f}",
            f"{chance.uniform(0, 30):.3f}",
            chance.choice(["open", "sent", "paid"]),
        ]


def save_as_workbook(source: Path | None, path: Path, cells: int) -> None:
    if source is None:
        return save(orders(1_000_000), path)
    with source.open(newline="", encoding="utf-8-sig") as file:
        head, *rows = csv.reader(file)
    return save(itertools.chain([head], itertools.islice(itertools.cycle(rows), cells // len(head))), path)


def time_calamine(path: Path) -> tuple[float, float]:
    import fastexcel
    import pyarrow  # noqa: F401

    start = time.perf_counter()
    fastexcel.read_excel(path).load_sheet(0).to_arrow()
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def print_times(path: Path, rounds: int) -> None:
    cores = os.sched_getaffinity(0)
    one, all_cores, theirs = [], [], []
    for _ in range(rounds):
        all_cores.append(run_checked("read", path, "--to", "arrow", "-o", "sheet=1"))
        os.sched_setaffinity(0, {min(cores)})
        one.append(run_checked("read", path, "--to", "arrow", "-o", "sheet=1"))
        os.sched_setaffinity(0, cores)
        with multiprocessing.Pool(1) as apart:
            theirs.append(apart.apply(time_calamine, [path]))
    seconds = [min(cost.seconds for cost in one), min(cost.seconds for cost in all_cores), min(theirs)[0]]
    peaks = max(cost.megabytes for cost in one + all_cores), min(theirs)[1]
    size = f"{path.stat().st_size / 1e6:.1f}"
    print_row(path.name, size, *(f"{taken:.2f}" for taken in seconds), *(f"{peak:.0f}" for peak in peaks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="beside a generated sheet of a million rows")
    parser.add_argument("--cells", type=int, default=2_000_000, help="of a sheet that is made of a CSV file")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print_head("File", "MB", "widen, one core", "all cores", "calamine", "widen's peak MB", "calamine's")
    with tempfile.TemporaryDirectory() as folder:
        for source in [None, *args.files]:
            path = source
            if source is None or source.suffix == ".csv":
                path = Path(folder) / f"{source.stem if source else 'orders'}.xlsx"
                # A child's peak includes that of this process, which must therefore stay small.
                with multiprocessing.Pool(1) as apart:
                    apart.apply(save_as_workbook, [source, path, args.cells])
            print_times(path, args.rounds)


if __name__ == "__main__":
    main()
