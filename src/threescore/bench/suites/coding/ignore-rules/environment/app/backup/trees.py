"""A tree has `list(folder)` and `read(path)`. Paths use `/`, and the top folder is the empty string."""

from pathlib import Path


class DiskTree:
    def __init__(self, root):
        self.root = Path(root)

    def list(self, folder):
        """(name, is_folder) for each entry."""
        return [
            (path.name, path.is_dir() and not path.is_symlink()) for path in (self.root / folder).iterdir()
        ]

    def read(self, path):
        return (self.root / path).read_bytes().decode()
