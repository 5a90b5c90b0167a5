import tempfile
import unittest
from pathlib import Path

from backup.selection import select
from backup.trees import DiskTree


class SelectionTest(unittest.TestCase):
    def test_leaves_out_matching_files(self):
        with tempfile.TemporaryDirectory() as root:
            for name, text in {".backupignore": "*.log\n", "a.log": "", "a.txt": ""}.items():
                Path(root, name).write_text(text)
            self.assertEqual(select(DiskTree(root)), [".backupignore", "a.txt"])
