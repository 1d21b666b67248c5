"""The manual's examples run, or are cut from a program that does."""

import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from support import WIDEN, CommandTest
from tables import TableTest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "docs/examples"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_TABLES = [ROOT / f"docs/{name}.md" for name in ("recovery", "loader", "tables")]
WITH_STORES = ROOT / "docs/cloud.md"


def blocks(language, pages=PAGES):
    found = [block for page in pages for block in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]
    if not found:
        raise unittest.TestCase.failureException(f"the manual has no {language}")
    return found


def squeezed(text):
    return " ".join(text.split())


def follow_transcripts(test, pages):
    """Each command runs in a shell, says what is shown, and fails only where an error is shown."""
    shutil.copytree(EXAMPLES, test.folder, dirs_exist_ok=True, copy_function=shutil.copy)
    variables = os.environ | {"PATH": f"{WIDEN.parent}:{os.environ['PATH']}"}
    for step in re.split(r"(?m)^\$ ", "".join(blocks("console", pages)))[1:]:
        line, _, shown = step.partition("\n")
        done = subprocess.run(line, shell=True, cwd=test.folder, env=variables, capture_output=True, text=True)
        test.skip_for_a_missing_library(done.stderr)
        test.assertEqual(done.returncode, int("widen: " in shown), done.stderr)
        for part in re.split(r"\.\.\.|\n", shown):
            test.assertIn(squeezed(part), squeezed(done.stdout + done.stderr))


class Manual(CommandTest):
    def test_code_is_cut_from_programs_that_are_run(self):
        programs = [*EXAMPLES.iterdir(), *ROOT.glob("fuzz/example/*"), *ROOT.glob("tests/vendor/*/CMakeLists.txt")]
        sources = [squeezed(path.read_text()) for path in programs if path.is_file()]
        for block in blocks("(?:c|cpp|python|cmake)"):
            self.assertTrue(any(squeezed(block) in source for source in sources), block)

    def test_a_transcript_shows_what_the_command_says(self):
        follow_transcripts(self, [page for page in PAGES if page not in WITH_TABLES])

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

    def test_each_page_with_tables_from_an_empty_folder(self):
        for page in WITH_TABLES:
            shutil.rmtree(self.folder)
            follow_transcripts(self, [page])

    def test_each_page_has_an_example_near_its_top(self):
        for page in PAGES:
            self.assertIn("\n```", "\n".join(page.read_text().splitlines()[:15]), page)

    def test_sql(self):
        for block in blocks("sql", [page for page in PAGES if page != WITH_STORES]):
            self.assertEqual(self.lines(f"sql --warehouse . {shlex.quote(block)}")[-1], {"orders": 1})

    def test_sql_with_credentials_gets_as_far_as_the_store(self):
        self.enterContext(mock.patch.dict(os.environ, clear=True))
        self.widen("sql --warehouse . 'CREATE TABLE t (v INT)'")
        causes = "names no storage account", 'no credential "landing"'
        for statement, cause in zip(blocks("sql", [WITH_STORES])[0].splitlines(), causes, strict=True):
            self.refuses(f"sql --warehouse . {shlex.quote(statement)}", 2, cause)

    def test_the_loader_from_cpp(self):
        subprocess.run([WIDEN.parent / "tests/example_load"], cwd=self.folder, check=True)
        self.assertEqual(self.cat("table"), [{"id": 1, "total": 2.5}])
