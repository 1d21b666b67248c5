"""The way back: `widen retype`, the advice that leads to it, and a loader that follows its table."""

import random
import re
import subprocess
from collections import Counter

from statements import SqlTest
from support import WIDEN
from tables import rescued


class Retype(SqlTest):
    def rescued(self):
        return [rescued(row) for row in self.cat() if "_rescued_data" in row]

    def follow_advice(self):
        self.widen(re.search(r"(?m)widen (retype .*?)(`\.)?$", self.said)[1])

    def test_it_is_one_commit_that_writes_only_the_files_it_must(self):
        self.feed("k\n1\n", "k,v\n2,5\n", "k,v\n3,SW1A\n")
        self.widen("retype t 'v STRING'")
        self.assertIn("v: INT -> STRING", self.said)
        self.assertIn("2 files rewritten; 1 value taken back, 0 newly rescued, 0 still rescued", self.said)
        self.assertIn("Spark stream that reads the table stops", self.said)
        self.assertEqual(self.cat(), [{"k": 1}, {"k": 2, "v": "5"}, {"k": 3, "v": "SW1A"}])
        self.assertEqual(len(self.actions("commitInfo")), 4)

    def weights(self):
        return {row["k"]: row.get("kg") for row in self.cat()}

    def print_german_weights(self):
        self.feed("k;kg\n1;1,250\n2;1.234,125\n", "k;kg\n3;later\n", flags="--sniff")
        self.follow_advice()
        self.feed("k;kg\n4;1.250\n5;2,5\n", flags="--sniff")

    def test_printed_texts_and_later_ones_each_go_back_in_their_own_spelling(self):
        self.print_german_weights()
        self.sql("OPTIMIZE t")
        self.widen("retype t 'k INT'")
        self.widen("retype t 'kg DECIMAL(18,3)'")
        self.assertEqual(self.weights(), {1: 1.25, 2: 1234.125, 3: None, 4: 1250, 5: 2.5})

    def test_a_text_whose_origin_is_not_recorded_is_not_guessed(self):
        self.print_german_weights()
        self.sql("DELETE FROM t WHERE k = 2; UPDATE t SET k = 1 WHERE k = 1")
        self.refuses("retype t 'kg DOUBLE'", 1, "AMBIGUOUS_TEXT")
        self.widen("retype t 'kg DOUBLE' -o unknownTexts=printed")
        self.assertEqual(self.weights(), {1: 1.25, 3: None, 4: 1250, 5: 2.5})

    def test_nor_is_one_of_a_column_that_an_earlier_release_printed(self):
        self.print_german_weights()
        for commit in self.folder.glob("t/_delta_log/*.json"):
            commit.write_text(re.sub(r"widen\.(printedFrom|texts)", "other", commit.read_text()))
        self.refuses("retype t 'kg DOUBLE'", 1, "AMBIGUOUS_TEXT")

    def test_one_that_would_rescue_most_of_a_column_says_what_reads_it(self):
        self.feed("due day,v\n24.05.2026,x\n25.05.2026,y\n2026-05-26,3\n")
        self.refuses("retype t 'v INT'", 1, "2 of the 3 values of v would be rescued")
        self.refuses("retype t '`due day` DATE'", 1, "MOST_VALUES_RESCUED")
        self.widen(f"retype t '`due day` DATE' {re.search('Read them with (.*?);', self.said)[1]}")
        self.assertEqual([row["due day"] for row in self.cat()][:2], ["2026-05-24", "2026-05-25"])
        self.assertEqual(len(list(self.folder.glob("t/*.parquet"))), 2)

    def test_the_advice_works_in_a_shell_for_names_with_control_characters(self):
        for value in 1, "x":
            self.land(f"{value}.csv", f'"net\namount\x1b\x9b"\n{value}\n')
            self.widen("load in 'a\nb' --auto")
        command = re.search("run (widen retype .*)", self.said)[1]
        self.assertTrue(command.isprintable())
        subprocess.run(["bash", "-c", f"{WIDEN.parent}/{command}"], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.ddl("schema 'a\nb'").count("STRING"), 2)
        self.unreadable.add("a\nb")

    def test_with_nothing_to_do_it_commits_nothing(self):
        self.feed("v\n1\n", "v\nx\n")
        self.widen("retype t")
        self.assertIn("0 files rewritten; 0 values taken back, 0 newly rescued, 1 still rescued", self.said)
        self.assertEqual(len(self.actions("commitInfo")), 2)

    def test_the_advice_of_a_load_works_as_printed(self):
        self.feed("it's,$b\n1,2\n", "it's,$b\nx,y\n")
        self.follow_advice()
        self.feed("it's,$b\n007,3\n")
        self.assertEqual(self.table(), [("007", "3", None), ("1", "2", None), ("x", "y", None)])

    def test_a_hint_that_contradicts_the_table_gets_it_as_the_remedy(self):
        self.feed("v\n1\n")
        self.land("b.csv", "v\n0042\n")
        hinted = "--auto -o 'schemaHints=v STRING'"
        self.load(hinted, 1)
        self.follow_advice()
        self.load(hinted)
        self.assertEqual(self.values(), ["1", "0042"])

    def test_later_files_are_read_as_the_old_values_were(self):
        self.feed("v,w\n24.05.2026,01.02.2026\nsoon,x\n")
        self.widen("retype t 'v DATE' -o dateFormat=dd.MM.yyyy")
        self.feed("v,w\n25.05.2026,03.02.2026\n")
        self.assertEqual(
            self.select("SELECT v, w, _rescued_data:v FROM t ORDER BY w"),
            [("2026-05-24", "01.02.2026", None), ("2026-05-25", "03.02.2026", None), (None, "x", "soon")],
        )

    def test_rename_joins_two_columns_for_good(self):
        self.feed("Lat\n1\n", "Latitude\n2.5\n")
        self.widen("retype t -o rename[Lat]=Latitude")
        self.feed("Lat\n3\n")
        self.assertEqual(self.table(), [(None, 1), (None, 2.5), (None, 3)])

    def test_nested_values_of_json(self):
        self.feed('{"o":"{\\"a\\":1}","t":"x"}', '{"o":{"a":2,"b":true},"t":["y","z"]}', ending="json")
        self.widen("retype t 'o STRUCT<a: INT>, t ARRAY<STRING>'")
        self.assertEqual(self.select("SELECT o.a, t FROM t ORDER BY 1"), [(1, ["x"]), (2, ["y", "z"])])
        self.assertEqual(self.rescued(), [{"o": {"b": True}}])
        self.feed('{"t":"w"}', ending="json")
        self.assertEqual(self.cat()[-1], {"t": ["w"]})

    def test_a_column_that_was_never_added_gets_its_rescued_values(self):
        self.feed("k\n1\n", "k,note\n2,late\n", flags="--auto -o schemaEvolutionMode=rescue")
        self.refuses("retype t 'nota STRING'", 1, "UNRESOLVED_COLUMN")
        self.widen("retype t 'note STRING'")
        self.assertEqual(
            self.select("SELECT k, note, _rescued_data FROM t ORDER BY k"), [(1, None, None), (2, "late", None)]
        )

    def test_a_table_gets_a_rescue_column_only_if_a_value_needs_it(self):
        self.sql("CREATE TABLE t AS SELECT * FROM VALUES ('1', '2'), ('3', 'x') AS s(v, w)")
        self.widen("retype t 'v INT'")
        self.assertEqual(self.columns(), "v INT, w STRING")
        self.widen("retype t 'w INT'")
        self.assertEqual((self.columns(), self.rescued()), ("v INT, w INT, _rescued_data STRING", [{"w": "x"}]))

    def test_partitions_and_mapped_columns(self):
        self.sql(
            "CREATE TABLE t (p STRING, v STRING) PARTITIONED BY (p) TBLPROPERTIES (delta.columnMapping.mode = 'name');"
            "INSERT INTO t VALUES ('1', '5'), ('x', '6'); ALTER TABLE t RENAME COLUMN v TO w"
        )
        self.widen("retype t 'p INT, w INT'")
        self.assertEqual(self.select("SELECT p, w, _rescued_data:p FROM t ORDER BY w"), [(1, 5, None), (None, 6, "x")])
        self.widen("retype t 'p STRING'")
        self.assertEqual(self.table(), [("1", 5, None), ("x", 6, None)])

    def test_what_the_table_forbids_changes_nothing(self):
        self.sql("CREATE TABLE t (v STRING NOT NULL, w STRING); INSERT INTO t VALUES ('1', 'a'), ('x', 'b')")
        for rule, ddl, cause in (
            ("SET TBLPROPERTIES (a = 1)", "v INT", "DELTA_NOT_NULL_CONSTRAINT_VIOLATED"),
            ("ADD CONSTRAINT known CHECK (w IS NOT NULL)", "w INT", "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES"),
            ("SET TBLPROPERTIES (delta.appendOnly = true)", "w ARRAY<STRING>", "APPEND_ONLY"),
        ):
            self.sql(f"ALTER TABLE t {rule}")
            before = self.files()
            self.refuses(f"retype t '{ddl}'", 1, cause)
            self.assertEqual(self.files(), before)
        self.refuses("retype nothing 'v INT'", 1, "DELTA_MISSING_DELTA_TABLE")
        self.refuses("retype t 'v NUMBERS'", 2, "PARSE_SYNTAX_ERROR")

    def test_whatever_the_drift_each_value_is_there_once(self):
        texts = ["7", "3000000000", "2.5", "true", "2026-05-24", "word"]
        types = ["STRING", "INT", "BIGINT", "DECIMAL(12,1)", "BOOLEAN", "DATE"]
        choose, expected = random.Random(3), Counter()
        for _ in range(12):
            names = choose.sample("abc", 2)
            cells = [[choose.choice(texts) for _ in names] for _ in range(4)]
            expected.update((name, text) for row in cells for name, text in zip(names, row, strict=True))
            self.feed("\n".join(map(",".join, [names, *cells])))
            self.widen(f"retype t '{names[0]} {choose.choice(types)}' -o allowMostRescued=true")
            pairs = [pair for row in self.cat() + self.rescued() for pair in row.items() if pair[0] in "abc"]
            self.assertEqual(Counter((name, str(value).lower().removesuffix(".0")) for name, value in pairs), expected)

    def test_beside_a_running_loader(self):
        self.feed("v\n0\n", "v\nx\n")
        for number in range(1, 60):
            self.land(f"{number}.csv", f"v\n{number}\nx{number}\n")
        loader = self.start("load in t --auto -q -o maxFilesPerTrigger=1")
        self.wait_for_batches(5)
        self.widen("retype t 'v STRING'")
        self.assertEqual(loader.wait(), 0)
        expected = ["0", "x", *(f"{start}{number}" for number in range(1, 60) for start in ("", "x"))]
        self.assertEqual((sorted(self.values()), self.rescued()), (sorted(expected), []))


class Following(SqlTest):
    def test_a_column_that_is_removed_by_hand_comes_back_only_with_data(self):
        self.feed("k\n1\n", "k,typo\n2,x\n")
        self.sql("SET overwriteSchema = true; INSERT OVERWRITE t SELECT * EXCEPT (typo) FROM t")
        self.feed("k\n3\n")
        self.assertEqual(self.columns(), "k INT, _rescued_data STRING")
        self.feed("k,typo\n4,5\n")
        self.assertIn("typo: new INT", self.said)
        self.assertEqual(self.cat()[-1], {"k": 4, "typo": 5})

    def test_a_column_that_is_added_by_hand_is_filled(self):
        self.feed("k\n1\n", flags="--auto -o schemaEvolutionMode=failOnNewColumns")
        self.sql("ALTER TABLE t ADD COLUMN v BIGINT")
        self.feed("k,v\n2,5\n", flags="--auto -o schemaEvolutionMode=failOnNewColumns")
        self.assertEqual(self.cat(), [{"k": 1}, {"k": 2, "v": 5}])

    def test_sync_metadata_makes_the_stored_schema_follow_at_once(self):
        self.feed("k\n1\n", "k,typo\n2.5,x\n")
        self.sql("RESTORE t VERSION AS OF 0")
        self.assertEqual(self.columns("t/_widen/schema"), "k DECIMAL(11,1), typo STRING")
        self.sql("MSCK REPAIR TABLE t SYNC METADATA")
        self.assertEqual(self.columns("t/_widen/schema"), "k INT")

    def test_a_schema_that_was_saved_for_a_batch_survives_the_stop(self):
        self.feed("k\n1\n", flags="--databricks -o mergeSchema=true")
        self.land("b.csv", "k,v\n2,x\n")
        self.load("-o mergeSchema=true", 3)
        self.load("-o mergeSchema=true")
        self.assertEqual(self.cat(), [{"k": "1"}, {"k": "2", "v": "x"}])
