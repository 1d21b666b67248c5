"""The manual's examples run, or are cut from a program that does."""

import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from support import WIDEN, CommandTest
from tables import TableTest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "docs/examples"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    found = [block for page in PAGES for block in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]
    if not found:
        raise unittest.TestCase.failureException(f"the manual has no {language}")
    return found


def squeezed(text):
    return " ".join(text.split())


class Manual(CommandTest):
    def test_code_is_cut_from_programs_that_are_run(self):
        programs = [*EXAMPLES.iterdir(), *ROOT.glob("fuzz/example/*"), *ROOT.glob("tests/vendor/*/CMakeLists.txt")]
        sources = [squeezed(path.read_text()) for path in programs if path.is_file()]
        for block in blocks("(?:cpp|python|cmake)"):
            self.assertTrue(any(squeezed(block) in source for source in sources), block)

    def test_a_transcript_shows_what_the_command_says(self):
        shutil.copytree(EXAMPLES, self.folder, dirs_exist_ok=True)
        self.widen("read day1.csv --auto -o schemaLocation=schema")
        for step in re.split(r"(?m)^\$ ", "".join(blocks("console")))[1:]:
            line, *shown = step.strip().splitlines()
            program, words = line.split(" ", 1)
            output = (self.folder / words).read_text() if program == "cat" else self.widen(words).decode() + self.said
            told = squeezed(output)
            for part in re.split(r"\.\.\.|\n", "\n".join(shown)):
                self.assertIn(squeezed(part), told)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", page.read_text())):
                target = page.parent / (name or page.name)
                self.assertTrue(target.exists(), target)
                if anchor:
                    titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles])


class TableExamples(TableTest):
    def setUp(self):
        super().setUp()
        self.write("landing/a.csv", "id,total\n1,2.50\n")

    def test_sql(self):
        for block in blocks("sql"):
            self.assertEqual(self.lines(f"sql --warehouse . {shlex.quote(block)}")[-1], {"orders": 1})

    def test_the_loader_from_cpp(self):
        subprocess.run([WIDEN.parent / "tests/example_load"], cwd=self.folder, check=True)
        self.assertEqual(self.cat("table"), [{"id": 1, "total": 2.5}])
