"""What a load does to the table's schema."""

import json
import shutil

from tables import TableTest

PEOPLE = ["id, name\n1, John\n2, Mary\n", "id, name, age\n2147483648, Bob, 25\n"]
FIRST = [{"id": 1, "name": "John"}, {"id": 2, "name": "Mary"}]
TYPED = "--databricks -o inferColumnTypes=true -o ignoreLeadingWhiteSpace=true"
RESCUE = ", _rescued_data STRING"


class Modes(TableTest):
    def run_mode(self, mode, codes):
        flags = f"{TYPED} -o schemaEvolutionMode={mode} -o mergeSchema=true -o delta.enableTypeWidening=true"
        self.land("1.csv", PEOPLE[0])
        self.load(flags)
        self.land("2.csv", PEOPLE[1])
        for code in codes:
            self.load(flags, code)
        rows = self.cat()
        self.assertEqual(rows[:2], FIRST)
        for row in rows[2:]:
            if "_rescued_data" in row:
                row["R"] = json.loads(row.pop("_rescued_data"))
                self.assertEqual(row["R"].pop("_file_path"), str(self.folder / "in/2.csv"))
        return self.ddl("schema t"), rows[2:]

    def test_add_new_columns_with_type_widening(self):
        self.assertEqual(
            self.run_mode("addNewColumnsWithTypeWidening", [3, 0]),
            (f"id BIGINT, name STRING{RESCUE}, age INT", [{"id": 2147483648, "name": "Bob", "age": 25}]),
        )

    def test_add_new_columns(self):
        self.assertEqual(
            self.run_mode("addNewColumns", [3, 0]),
            (f"id INT, name STRING{RESCUE}, age INT", [{"name": "Bob", "age": 25, "R": {"id": "2147483648"}}]),
        )

    def test_rescue(self):
        self.assertEqual(
            self.run_mode("rescue", [0]),
            (f"id INT, name STRING{RESCUE}", [{"name": "Bob", "R": {"id": "2147483648", "age": "25"}}]),
        )

    def test_fail_on_new_columns(self):
        self.assertEqual(self.run_mode("failOnNewColumns", [4, 4]), (f"id INT, name STRING{RESCUE}", []))
        self.assertEqual(self.states(), {"1.csv": "INGESTED", "2.csv": "PROCESSING"})

    def test_none(self):
        self.assertEqual(self.run_mode("none", [0]), ("id INT, name STRING", [{"name": "Bob"}]))


class Schemas(TableTest):
    def features(self):
        return self.actions("protocol")[-1].get("readerFeatures", [])

    def test_a_new_column_needs_merge_schema(self):
        self.feed("v\n1\n")
        self.land("b.csv", "v,w\n2,x\n")
        self.refuses("load in t --auto -o mergeSchema=false", 1, "mergeSchema")
        self.assertEqual(self.values(), [1])
        self.load()
        self.assertEqual(self.cat(), [{"v": 1}, {"v": 2, "w": "x"}])

    def test_a_wider_type_needs_the_table_s_leave_too(self):
        self.feed("v\n1\n", flags="--auto -o delta.enableTypeWidening=false")
        self.land("b.csv", "v\n3000000000\n")
        self.refuses("load in t --auto", 1, "delta.enableTypeWidening")
        self.refuses("load in t --auto -o delta.enableTypeWidening=true -o mergeSchema=false", 1, "mergeSchema")
        self.load("--auto -o delta.enableTypeWidening=true")
        self.assertEqual(self.values(), [1, 3000000000])

    def test_widening_rewrites_nothing_and_adds_the_feature_once(self):
        self.feed("v\n1\n")
        self.assertEqual(self.features(), [])
        self.feed("v\n3000000000\n")
        self.assertRegex(self.said, "some readers cannot open.*widen rewrite.*widenBy=rewrite")
        self.feed("v\n0.25\n")
        self.assertNotIn("some readers", self.said)
        self.assertEqual(
            (self.features(), len(self.actions("protocol")), self.actions("remove")), (["typeWidening"], 2, [])
        )
        field = json.loads(self.actions("metaData")[-1]["schemaString"])["fields"][0]
        self.assertEqual(
            field["metadata"]["delta.typeChanges"],
            [{"fromType": "integer", "toType": "long"}, {"fromType": "long", "toType": "decimal(22,2)"}],
        )
        self.assertEqual(self.values(), [1, 3000000000, 0.25])
        self.assertIn(b"v: INT -> BIGINT", self.widen("schema t --history"))

    def test_rewrite_drops_the_feature_and_the_table_may_widen_again(self):
        self.feed("v\n1\n", "v\n2.5\n")
        self.widen("rewrite t")
        self.assertIn("1 file rewritten", self.said)
        self.assertEqual((self.features(), [file["dataChange"] for file in self.actions("remove")]), ([], [False]))
        self.agree_on(str(self.folder / "t"))
        self.feed("v\n0.125\n")
        self.assertEqual(sorted(self.values()), [0.125, 1, 2.5])

    def test_widen_by_rewrite_never_adds_the_feature(self):
        self.feed("v\n1\n", "v\n2.5\n", flags="--auto -o widenBy=rewrite")
        self.assertEqual((len(self.actions("protocol")), self.features(), self.values()), (1, [], [1, 2.5]))

    def test_every_kind_of_widening_is_read_back(self):
        self.feed("a,b,c,d\n1,1.5,7,2025-03-09\n", "a,b,c,d\n3000000000,100.125,1.5e300,2025-03-09T10:00:00\n")
        self.assertEqual(self.ddl("schema t"), f"a BIGINT, b DECIMAL(6,3), c DOUBLE, d TIMESTAMP_NTZ{RESCUE}")
        self.assertEqual(self.cat()[0], {"a": 1, "b": 1.5, "c": 7, "d": "2025-03-09T00:00:00"})

    def test_nested_fields_widen_and_grow(self):
        self.feed('{"o":{"n":[1]}}\n', '{"o":{"n":[2.5],"k":true}}\n', ending="jsonl")
        self.assertEqual(self.cat()[0], {"o": {"n": [1], "k": None}})
        self.assertIn('"fieldPath":"element"', self.actions("metaData")[-1]["schemaString"])

    def test_the_items_of_a_list_grow(self):
        self.feed('{"l":[{"a":1}]}\n', '{"l":[{"a":2,"b":"x"}]}\n', ending="jsonl")
        self.assertEqual(self.cat(), [{"l": [{"a": 1, "b": None}]}, {"l": [{"a": 2, "b": "x"}]}])

    def test_an_undecided_column_settles_without_a_rewrite(self):
        self.feed("v,w\n1,\n", "v,w\n2,2025-03-09\n")
        self.assertEqual(self.ddl("schema t"), f"v INT, w DATE{RESCUE}")
        self.assertEqual((self.features(), self.actions("remove")), ([], []))
        self.assertEqual(self.cat(), [{"v": 1}, {"v": 2, "w": "2025-03-09"}])

    def test_nested_parts_that_had_no_value_keep_later_ones_as_text(self):
        self.feed(
            '{"v":1,"o":{"a":1,"b":null},"l":[],"e":{}}\n',
            '{"v":2,"o":{"a":2,"b":5},"l":[7],"e":{"k":1}}\n',
            ending="jsonl",
        )
        rows = self.cat()
        self.assertEqual((rows[0]["o"], rows[0]["l"]), ({"a": 1, "b": None}, []))
        self.assertEqual([rows[1]["o"]["b"], rows[1]["l"]], ["5", ["7"]])

    def test_names_keep_their_spaces_and_signs(self):
        self.feed('first name,"a,b (c)=d",größe\nAda,1,2\n')
        self.assertEqual(self.cat(), [{"first name": "Ada", "a,b (c)=d": 1, "größe": 2}])
        self.assertEqual(self.actions("protocol"), [{"minReaderVersion": 1, "minWriterVersion": 2}])

    def test_a_given_schema_is_the_table_s(self):
        self.feed("1,x\n", flags="--schema 'v BIGINT, w STRING'")
        self.assertEqual((self.ddl("schema t"), self.cat()), (f"v BIGINT, w STRING{RESCUE}", [{"v": 1, "w": "x"}]))

    def test_the_schema_location_and_the_checkpoint_are_reset_separately(self):
        self.feed("v\n3000000000\n")
        shutil.rmtree(self.folder / "t/_widen/schema")
        self.feed("v\n2\n")
        self.assertEqual((self.values(), self.ddl("schema t/_widen/schema")), ([3000000000, 2], "v BIGINT"))
        shutil.rmtree(self.folder / "t/_widen/checkpoint")
        self.load("--auto -o checkpointLocation=new")
        self.assertEqual(self.values(), [3000000000, 2] * 2)
        self.assertEqual(len({info["operationParameters"]["queryId"] for info in self.actions("commitInfo")}), 2)

    def test_a_checkpoint_is_refused_for_another_table(self):
        self.feed("v\n1\n", flags="--auto -o checkpointLocation=c")
        self.assertEqual(self.lines("state c"), self.lines("state t -o checkpointLocation=c"))
        self.refuses("load in other --auto -o checkpointLocation=c", 1, "CHECKPOINT_MISMATCH")

    def test_files_without_rows_or_columns_are_loaded_once(self):
        self.feed("\n", "v\n", "v\n1\n")
        self.assertEqual((self.values(), set(self.states().values())), ([1], {"INGESTED"}))
