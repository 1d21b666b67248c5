"""--dry-run tells what the real run would, and writes nothing."""

from tables import MOVE, TableTest


class DryRuns(TableTest):
    def disk(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def rehearse(self, line, code=0):
        before = self.disk()
        self.widen(f"{line} --dry-run", code)
        told = self.said.replace("this was a dry run, and nothing was written\n", "")
        self.assertNotEqual(told, self.said)
        self.assertEqual(self.disk(), before)
        self.widen(line, code)
        self.assertEqual(told, self.said)

    def test_a_first_load_and_later_ones(self):
        for number, text in enumerate(["k;v\n1;2,5\n", "k;v;w\n2;0,12345;x\n", "k;v\n3;none of it\n"]):
            self.land(f"{number}.csv", text)
        self.rehearse("load in t -o maxFilesPerTrigger=1")
        self.land("bad.csv", b"k;v\n\xff;1\n")
        self.land("good.csv", "k;v\n4;1\n")
        self.rehearse("load in t", 1)
        self.assertIn("held", self.said)
        self.rehearse("retype t 'v STRING'")
        self.assertIn("1 value taken back", self.said)

    def test_with_a_key_and_a_source_that_is_cleaned(self):
        self.feed("k,v\n1,1\n", flags="")
        self.land("b.csv", "k,v\n1,2\n")
        self.rehearse(f"load in t --key k {MOVE}")
        self.assertEqual(self.values(), [2])
