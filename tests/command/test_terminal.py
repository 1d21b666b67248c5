"""What a person at a terminal sees: tables, limits, files for the output, and help."""

import contextlib
import fcntl
import os
import pty
import re
import shlex
import struct
import subprocess
import termios

from support import WIDEN, CommandTest


class Terminal(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.csv", "n,text\n1,東京\n22,\n333,a rather long text with an \x1b[31m escape\n")

    def shown(self, line, width=80, **variables):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        subprocess.run(
            [WIDEN, *shlex.split(line)],
            cwd=self.folder,
            env=variables,
            stdout=theirs,
            stderr=subprocess.PIPE,
            check=True,
        )
        os.close(theirs)
        text = b""
        with contextlib.suppress(OSError):  # A terminal that is read to its end fails.
            while more := os.read(ours, 4096):
                text += more
        os.close(ours)
        return text.decode().replace("\r\n", "\n")

    def test_a_terminal_gets_a_table_that_fits_it(self):
        self.assertEqual(
            self.shown(
                "read a.csv --schema 'n INT, text STRING' -o schemaEvolutionMode=none", 20, NO_COLOR="1"
            ).splitlines(),
            ["  n  text", "---  ---------------", "  1  東京", " 22  null", "333  a rather long …"],
        )
        self.assertIn("2 of 3 columns", self.shown("read a.csv --auto", 20))
        self.assertTrue(self.shown("read a.csv --to jsonl").startswith('{"n"'))

    def test_colour_is_the_commands_own_and_only_for_a_terminal(self):
        self.assertIn("\x1b[1m", self.shown("read a.csv"))
        self.assertNotIn("\x1b[31m", self.shown("read a.csv"))
        self.assertNotIn("\x1b", self.shown("read a.csv", NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.widen("read a.csv --to table"))

    def test_limit(self):
        self.assertEqual([len(self.rows(f"a.csv --limit {limit}")) for limit in (0, 2, 9)], [0, 2, 3])
        self.refuses("read a.csv --limit -1", 2, "--limit")

    def test_output_appears_whole_or_not_at_all(self):
        self.assertEqual(self.widen("read a.csv --output rows.jsonl"), b"")
        rows = self.widen("read a.csv")
        self.write("bad.csv", b"n\n\xff\n")
        self.widen("read bad.csv --output rows.jsonl", 1)
        self.assertEqual((self.folder / "rows.jsonl").read_bytes(), rows)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.csv", "bad.csv", "rows.jsonl"])
        self.refuses("read a.csv --output no/such/folder", 1, "no/such")

    def test_each_help_is_short_and_starts_with_an_example(self):
        commands = re.findall(r"(?m)^  ([a-z]+)  ", self.widen("--help").decode())
        self.assertGreater(len(commands), 12)
        for command in ["", *commands]:
            lines = self.widen(f"{command} --help").decode().splitlines()
            self.assertTrue(lines[0].startswith(f"Example: widen {command}"), lines[0])
            self.assertLessEqual(len(lines), 48, command)

    def test_a_mistyped_command_gets_a_suggestion(self):
        self.refuses("laod in t", 2, "Did you mean `widen load`?")
