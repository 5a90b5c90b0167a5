"""Builds small git repositories to mine."""

import subprocess

_IDENTITY = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")


class History:
    def __init__(self, root):
        self.root = root
        root.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, stdin=None):
        command = ["git", *_IDENTITY, *arguments]
        done = subprocess.run(command, cwd=self.root, input=stdin, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self, message, files):
        """`files` maps each path to its new text, or to None to delete it. Returns the commit's id."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_text(text)
        self.git("add", "--all", "--", *files)
        self.git("commit", "--quiet", "--allow-empty-message", "--message", message)
        return self.git("rev-parse", "HEAD")

    def fingerprint(self):
        """Every file, git's own included, with its time of change."""
        return {path: path.lstat().st_mtime_ns for path in self.root.rglob("*")}
