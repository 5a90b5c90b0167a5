import contextlib
import io
import tempfile
import unittest

from todo.cli import main


class CommandLineTest(unittest.TestCase):
    def test_add_then_list(self):
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as out:
            common = ["--file", f"{folder}/todo.json", "--today", "2025-01-01"]
            main([*common, "add", "Pay rent", "--due", "2025-01-31"])
            main([*common, "list"])
        self.assertEqual(out.getvalue(), "Added 1\n1. Pay rent (due 2025-01-31)\n")
