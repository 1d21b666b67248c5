"""The rules of the house: who includes whom, who may use `detail`, and a reference that has every public name."""

import json
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import CommandTest

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include/widen"
CORE = ["base", "types", "simd", "parse", "values", "columns", "infer", "sniff", "formats", "convert", "rules", "testing"]
ADAPTERS = [
    "io",
    "read",
    "check",
    "archive",
    "arrow",
    "cloud",
    "avro",
    "duckdb",
    "delta",
    "loader",
    "file_stream",
    "sql",
]


def includes_of_each_header():
    texts = {path.relative_to(HEADERS).as_posix(): path.read_text() for path in HEADERS.rglob("*.[hi]pp")}
    return {name: re.findall(r'#include "widen/(.*?)"', text) for name, text in texts.items() }


def level_of(header):
    folder, *rest = header.removesuffix(".hpp").split("/")
    if folder == "adapters":
        return len(CORE) + ADAPTERS.index(rest[0].replace("reader", "read"))
    return CORE.index(folder if rest else "rules")


class Layout(CommandTest):
    def test_a_folder_includes_only_those_above_it(self):
        includes = includes_of_each_header()
        for header, others in includes.items():
            for other in others:
                self.assertIn(other, includes, header)
                self.assertLessEqual(level_of(other), level_of(header), f"{header} includes {other}")

    def test_the_only_circles_are_of_a_header_and_its_own_definitions(self):
        includes = includes_of_each_header()
        for start in includes:
            done = set()

            def visit(header, open_headers, done=done):
                for other in includes[header]:
                    if other in open_headers:
                        self.assertEqual(other, open_headers[-1], f"{header} needs {other} before it is whole")
                    elif other not in done:
                        visit(other, [*open_headers, header])
                done.add(header)

            visit(start, [])

    def test_the_examples_use_public_names_only(self):
        for folder in ("docs", "fuzz/example"):
            for path in (ROOT / folder).rglob("*.[ch]pp"):
                self.assertNotRegex(path.read_text(), r"detail::|namespace .*detail|\.tuning\b", path)

    def test_the_reference_is_that_of_the_headers(self):
        made = subprocess.run([sys.executable, ROOT / "tools/reference"], capture_output=True, text=True, check=True)
        is_current = made.stdout == (ROOT / "docs/reference.md").read_text()
        self.assertTrue(is_current, "run: tools/reference > docs/reference.md")


@unittest.skipUnless(shutil.which("ctags-universal"), "no Universal Ctags")
class Tags(CommandTest):
    def test_each_public_name_that_ctags_finds_is_in_the_reference(self):
        command = ["ctags-universal", "--output-format=json", "--fields=+a", "--kinds-c++=+p-dn", "-R", HEADERS]
        listed = subprocess.run([*command, "-I", "WIDEN_API,WIDEN_INLINE"], capture_output=True, text=True, check=True)
        tags = [json.loads(line) for line in listed.stdout.splitlines()]
        scoped = [(f"{tag.get('scope')}::{tag['name']}", tag) for tag in tags]
        private = {scope for scope, tag in scoped if tag.get("access", "public") != "public"}
        private |= {scope for scope, tag in scoped if tag.get("scopeKind") == "function"}
        names = {
            tag["name"]
            for scope, tag in scoped
            if scope.startswith("widen") and "detail" not in scope and not {scope, tag["scope"]} & private
        }
        self.assertLessEqual({"evolve", "plan_copy", "run_once", "max_columns"}, names)
        words = set(re.findall(r"\w+", (ROOT / "docs/reference.md").read_text()))
        missing = {name for name in names if re.fullmatch(r"[A-Za-z]\w*", name)} - words
        self.assertEqual(missing, {"tuning"})  # Its type is in `detail`.
