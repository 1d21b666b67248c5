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
PUBLIC = [path for path in HEADERS.rglob("*.hpp") if "detail" not in path.relative_to(HEADERS).parts]
DETAILS = [
    "base",
    "types",
    "simd",
    "parse",
    "values",
    "columns",
    "infer",
    "sniff",
    "formats",
    "convert",
    "rules",
    "testing",
]
SOURCES = [
    "core",
    "io",
    "read",
    "expressions",
    "translator",
    "delta",
    "loader",
    "sql",
    "plugins",
    "c",
    "command",
    "python",
]


def includes_in(folder):
    """Gives the project's own includes of each file, all by their paths below include/ or src/."""
    paths = [*(ROOT / folder).rglob("*.[chi]pp"), *(ROOT / folder).rglob("*.h")]
    return {
        path.relative_to(ROOT / folder).as_posix(): re.findall('#include "(.*)"', path.read_text()) for path in paths
    }


def level_of(path):
    """Gives none for a public header, and for its definitions, which join the folders that they need."""
    parts = path.split("/")
    if parts[:2] == ["widen", "detail"]:
        return DETAILS.index(parts[2]) if len(parts) > 3 else None
    return len(DETAILS) + SOURCES.index(parts[0]) if parts[0] in SOURCES else None


class Layout(CommandTest):
    def test_a_folder_includes_only_those_before_it(self):
        for path, others in (includes_in("include") | includes_in("src")).items():
            for other in others:
                if level_of(path) is not None and level_of(other) is not None:
                    self.assertLessEqual(level_of(other), level_of(path), f"{path} includes {other}")

    def test_the_core_needs_no_adapter_and_no_header_needs_a_private_one(self):
        includes = includes_in("include")
        for path, others in includes.items():
            for other in others:
                self.assertIn(other, includes, path)
                # The benchmarks include these stages only in a program that links an adapter.
                may_need_one = "/adapters/" in path or path.endswith("/file_stages.hpp")
                self.assertTrue(may_need_one or "/adapters/" not in other, f"{path} includes {other}")

    def test_from_a_public_header_the_only_circles_are_of_a_header_and_its_definitions(self):
        includes = includes_in("include")
        for start in PUBLIC:
            whole = set()

            def visit(header, open_headers, whole=whole):
                for other in includes[header]:
                    # A header includes its definitions last, so all its declarations are there by then.
                    if other.endswith("-inl.hpp"):
                        whole.add(header)
                    if other in open_headers:
                        self.assertIn(other, whole, f"{header} needs {other} before it is whole")
                    elif other not in whole:
                        visit(other, [*open_headers, header])
                whole.add(header)

            visit(start.relative_to(HEADERS.parent).as_posix(), [])

    def test_only_inl_files_define_what_the_compiled_core_has(self):
        compiled = {
            other for path, others in includes_in("src").items() if path.startswith("core/") for other in others
        }
        for path in HEADERS.rglob("*.hpp"):
            name = path.relative_to(HEADERS.parent).as_posix()
            if re.search(r"^WIDEN_API [^;]*\)( const)? \{$", path.read_text(), re.MULTILINE):
                self.assertTrue(name.endswith("-inl.hpp"), name)
                self.assertIn(name, compiled)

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
    def public_tags(self, paths):
        command = ["ctags-universal", "--output-format=json", "--fields=+a", "--kinds-c++=+p-dn", *paths]
        listed = subprocess.run([*command, "-I", "WIDEN_API,WIDEN_INLINE"], capture_output=True, text=True, check=True)
        tags = [json.loads(line) for line in listed.stdout.splitlines()]
        scoped = [(f"{tag.get('scope')}::{tag['name']}", tag) for tag in tags]
        private = {scope for scope, tag in scoped if tag.get("access", "public") != "public"}
        private |= {scope for scope, tag in scoped if tag.get("scopeKind") == "function"}
        return {
            tag["name"]
            for scope, tag in scoped
            if scope.startswith("widen") and "detail" not in scope and not {scope, tag["scope"]} & private
        }

    def test_each_public_name_is_in_the_reference(self):
        names = self.public_tags(PUBLIC)
        self.assertLessEqual({"evolve", "plan_insert", "run_once", "max_columns"}, names)
        words = set(re.findall(r"\w+", (ROOT / "docs/reference.md").read_text()))
        missing = {name for name in names if re.fullmatch(r"[A-Za-z]\w*", name)} - words
        self.assertEqual(missing, {"tuning"})  # Its type is in `detail`.

    def test_the_details_declare_nothing_public(self):
        details = [path for path in (HEADERS / "detail").rglob("*.hpp") if not path.name.endswith("-inl.hpp")]
        self.assertEqual(self.public_tags(details), set())
