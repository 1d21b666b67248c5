"""Every cell of a workbook has the value that openpyxl or calamine reads in it.

The workbooks are random ones, and those in the folder that the variable WIDEN_WORKBOOKS names.
"""

import datetime as dt
import itertools
import json
import os
import random
import re
import resource
import subprocess
import tempfile
import unittest
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import openpyxl
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook

WIDEN = os.environ["WIDEN"]
REAL = sorted(Path(os.environ["WIDEN_WORKBOOKS"]).glob("*.xls[xm]")) if "WIDEN_WORKBOOKS" in os.environ else []


def filled(rows):
    """Gives the rows that have values, each without its empty cells."""
    rows = [[value for value in row if value not in (None, "")] for row in rows]
    return [row for row in rows if row]


def cells_by_widen(path, number):
    options = ["-o", f"sheet={number}", "-o", "header=false"]
    done = subprocess.run([WIDEN, "read", path, "--databricks", *options], capture_output=True, text=True)
    if done.returncode != 0:
        return [] if "CF_FAILED_TO_INFER" in done.stderr else [[done.stderr]]
    rows = []
    for row in map(json.loads, done.stdout.split("\n")[:-1]):
        rescued = json.loads(row.pop("_rescued_data") or "{}", parse_float=str, parse_int=str)
        rescued.pop("_file_path", None)
        row.pop("_corrupt_record", None)
        rows.append([*row.values(), *rescued.values()])
    return filled(rows)


def seconds_in(clock):
    hours, minutes, seconds = clock.split(":")
    return int(hours) * 3600 + int(minutes) * 60 + float(seconds)


def is_same(text, value):
    """Both judges round times to milliseconds, and make February 28 of the day 60 that never was."""
    try:
        if isinstance(value, bool):
            return text == str(value).lower()
        if isinstance(value, int | float):
            return float(text) == value
        if isinstance(value, dt.date):
            moment = value if isinstance(value, dt.datetime) else dt.datetime.combine(value, dt.time())
            if moment.date() == dt.date(1900, 2, 28) and text.partition(".")[0] == "60":
                return True
            return abs(dt.datetime.fromisoformat(text).replace(tzinfo=None) - moment) <= dt.timedelta(milliseconds=0.5)
        if isinstance(value, dt.time | dt.timedelta):
            seconds = seconds_in(value.isoformat()) if isinstance(value, dt.time) else value.total_seconds()
            return abs(seconds_in(text) - seconds) <= 0.00051
    except ValueError:
        return False
    return text == value


def differences(ours, theirs):
    if [len(row) for row in ours] != [len(row) for row in theirs]:
        return [("shape", str(ours)[:200], str(theirs)[:200])]
    pairs = [pair for own, other in zip(ours, theirs, strict=True) for pair in zip(own, other, strict=True)]
    return [pair for pair in pairs if not is_same(*pair)]


def sheets_by_openpyxl(path):
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(path, data_only=True)
    return [filled(getattr(book[name], "values", [])) for name in book.sheetnames]


def sheets_by_calamine(path):
    book = CalamineWorkbook.from_path(path)
    with warnings.catch_warnings(action="ignore"):
        return [filled(book.get_sheet_by_name(name).to_python()) for name in book.sheet_names]


def as_the_judge_gives(rows, judge):
    """Neither judge gives a formula without a result. calamine also loses error cells and the spaces around a text."""

    def seen(value):
        if not isinstance(value, str):
            return value
        if judge is sheets_by_calamine:
            value = "" if re.fullmatch(r"#[A-Z/0]+[!?]?", value) else value.strip()
        return "" if value.startswith("=") else unescape(value)

    return filled([map(seen, row) for row in rows])


def limit_resources():
    """Both judges fill the whole rectangle between two cells that are far apart."""
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def random_value(chance):
    day = dt.datetime(1905, 1, 1) + dt.timedelta(days=chance.randrange(60_000))
    return chance.choice(
        [
            None,
            chance.random() < 0.5,
            chance.randrange(-(10**15), 10**15),
            round(chance.uniform(-1e6, 1e6), chance.randrange(6)),
            float(f"{chance.randrange(10**15)}e{chance.randrange(-45, 15)}"),
            day.date(),
            day + dt.timedelta(milliseconds=chance.randrange(86_400_000)),
            dt.time(chance.randrange(24), chance.randrange(60), 1),
            dt.timedelta(seconds=chance.randrange(10**7)),
            "a" + "".join(chance.choices(' \t\n",;\\<&#0é漢😀', k=chance.randrange(8))) + "z",
            chance.choice(["007", "1,5", "2026-05-04", "TRUE", "NULL"]),
        ]
    )


class Workbooks(unittest.TestCase):
    def test_random_ones(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a.xlsx"
        for seed in range(12):
            chance = random.Random(seed)
            book = openpyxl.Workbook(iso_dates=seed % 4 == 3)
            if seed % 2:
                book.epoch = CALENDAR_MAC_1904
            for _ in range(chance.choice([5, 1500])):
                book.active.append([random_value(chance) for _ in range(1 + seed % 5)])
            book.save(path)
            ours = cells_by_widen(path, 1)
            for judge in sheets_by_openpyxl, sheets_by_calamine:
                self.assertEqual(differences(ours, judge(path)[0])[:3], [], f"seed {seed}, {judge.__name__}")

    @unittest.skipUnless(REAL, "WIDEN_WORKBOOKS names no folder of workbooks")
    def test_real_ones(self):
        """A judge that cannot open a file has no say about it."""
        for path, judge in itertools.product(REAL, [sheets_by_openpyxl, sheets_by_calamine]):
            try:
                with ProcessPoolExecutor(1, initializer=limit_resources) as apart:
                    sheets = apart.submit(judge, path).result()
            except Exception:
                continue
            for number, theirs in enumerate(sheets, 1):
                with self.subTest(file=path.name, sheet=number, judge=judge.__name__):
                    both = [as_the_judge_gives(rows, judge) for rows in (cells_by_widen(path, number), theirs)]
                    self.assertEqual(differences(*both)[:3], [])
