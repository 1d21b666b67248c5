"""A load with a key keeps one row for each of its values."""

import random
import re
import shutil

from support import STORED
from tables import TableTest


class Keys(TableTest):
    def pairs(self):
        return sorted((row["k"], row.get("v")) for row in self.cat())

    def test_the_latest_row_stays_and_the_key_is_remembered(self):
        self.feed("k,v\n1,10\n2,5\n1,15\n", flags="--key k")
        self.assertIn("1 replaced by key", self.said)
        self.feed("k,v,w\n2,7.5,x\n3,1,y\n", "k\n3\n", flags="")
        self.assertEqual(sorted(self.cat(), key=repr), [{"k": 1, "v": 15}, {"k": 2, "v": 7.5, "w": "x"}, {"k": 3}])
        self.assertEqual(len(list(self.folder.glob("t/*.parquet"))), len({add["path"] for add in self.actions("add")}))
        self.feed("k,v\n1,0\n", flags="--key ''")
        self.feed("k,v\n1,0\n", flags="")
        self.assertEqual(len(self.cat()), 5)

    def test_random_snapshots_by_order_of_arrival_and_by_a_column(self):
        for seed, flags in enumerate(["--key k,t", "--key t,k --order-by at -o partitionBy=p", "--key k,t --auto"]):
            chance, latest = random.Random(seed), {}
            for folder in "in", "t":
                shutil.rmtree(self.folder / folder, ignore_errors=True)
            for file in range(9):
                big = 2**40 if file == 5 else 0
                rows = [
                    (
                        chance.randrange(9) + big * (row % 2),
                        chance.choice("ab"),
                        chance.randrange(5),
                        row % 3,
                        file * 99 + row,
                    )
                    for row in range(12)
                ]
                self.land(f"{file}.csv", "k,t,at,p,v\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
                for row in rows:
                    if "--order-by" not in flags or row[2] >= latest.get(row[:2], row)[2]:
                        latest[row[:2]] = row
                if file % 2 == 0:
                    self.load(flags)
                    self.assertEqual(sorted(self.values()), sorted(row[4] for row in latest.values()), flags)

    def test_files_whose_bounds_hold_no_key_are_not_even_opened(self):
        for table, keys in enumerate([("1", "5", "9"), ("a", "m", "z"), ("2026-01-01", "2026-02-01", "2026-03-01")]):
            for day, key in enumerate(keys):
                self.land(f"{table}/{day}.csv", f"k,v\n{key},old\n")
            self.widen(f"load in/{table} t{table} --key k -o maxFilesPerTrigger=1")
            first, middle, last = (self.folder / f"t{table}" / add["path"] for add in self.actions("add", f"t{table}"))
            for path in first, last:
                path.rename(f"{path}.away")
            self.land(f"{table}/new.csv", f"k,v\n{keys[1]},new\n")
            self.widen(f"load in/{table} t{table}")
            for path in first, last:
                path.with_name(f"{path.name}.away").rename(path)
            self.assertEqual([remove["path"] for remove in self.actions("remove", f"t{table}")], [middle.name])
            self.assertEqual(self.values(f"t{table}"), ["old", "old", "new"])

    def test_names_as_the_files_spell_them_and_as_an_array(self):
        self.write("options.json", '{"key": ["Fire name", " k"]}')
        self.feed("Fire name,k,v\na,1,1\nb,1,2\na,1,3\n", flags="--config options.json")
        self.feed("Fire name,k,v\nb,1,4\n", flags="")
        self.assertEqual(self.values(), [3, 4])

    def test_a_column_that_gets_its_proof_in_the_same_commit(self):
        self.feed("k,v\n1,01/02/2026\n2,03/02/2026\n", "k,v\n1,24/02/2026\n", flags="--key k")
        self.assertEqual(self.pairs(), [(1, "2026-02-24"), (2, "2026-02-03")])

    def test_a_row_that_cannot_be_placed_holds_its_file(self):
        self.feed("k,v\n1,5\n", flags="--key k --order-by v")
        for name, text in {"a.csv": "k,v\n1,6\n,7\n", "b.csv": "k,v\n2,1\n1,\n", "c.csv": "k,v\n3,1\n1,soon\n"}.items():
            self.land(name, text)
        self.load("", 1)
        self.assertEqual(self.pairs(), [(1, 5), (2, 1)])
        self.assertEqual([self.states()[f"{name}.csv"] for name in "abc"], ["FAILED", "INGESTED", "FAILED"])

    def test_the_remedy_for_a_key_that_does_not_fit_its_column(self):
        self.feed("k,v\n1,5\n2,5\n", flags="--key k")
        self.land("a.csv", "k,v\n2,6\nA7,7\n")
        self.load("", 1)
        self.assertIn('line 3 does not fit "k"', self.said)
        self.widen(re.search("`widen (retype .*?)`, and", self.said)[1])
        self.land("a.csv", "k,v\n2,6\nA7,7\n")
        self.load("")
        self.assertEqual(self.pairs(), [("1", 5), ("2", 6), ("A7", 7)])

    def test_a_wrong_key_costs_no_row(self):
        self.feed("k,v\n1,5\n2,5\n", flags="")
        for flags, cause in ("--key v", "another row has too"), ("--key kk", '"k"'), ("--order-by v", "no key"):
            self.refuses(f"load in t {flags}", 2, cause)
        self.load("--key K")
        self.feed("k,v\n1,6\n", flags="")
        self.assertEqual(self.pairs(), [(1, 6), (2, 5)])

    def test_numbers_and_dates_are_not_ordered_as_texts(self):
        for value in "9", "01/02/2026":
            self.land("a.csv", f"k,v\n1,{value}\n")
            self.refuses("load in t --key k --order-by v -o inferColumnTypes=false", 2, "schemaHints")
            shutil.rmtree(self.folder / "t")
        self.land("a.csv", "k,v\n1,10\n1,9\n")
        self.load("--key k --order-by v -o inferColumnTypes=false -o 'schemaHints=v INT'")
        self.assertEqual(self.pairs(), [("1", 10)])

    def test_a_stored_key_of_format_1_is_followed(self):
        shutil.copytree(STORED / "table-key-1", self.folder / "t")
        self.feed("k,v\n1,4\n2,9\n", flags="")
        self.assertEqual(self.pairs(), [(1, 5), (2, 9)])
