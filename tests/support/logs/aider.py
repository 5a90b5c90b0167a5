from pathlib import Path

from tests.support.logs.writer import LogWriter


class AiderLog(LogWriter):
    """It writes to the current folder, which is the one place that is read without being named."""

    agent = "aider"
    logs = frozenset({"commands", "tokens"})

    def __init__(self, home, **place):
        super().__init__(home, **place)
        self.path = Path.cwd() / ".aider.chat.history.md"
        self.start()

    def start(self):
        return self.add(f"# aider chat started at {self.now:%Y-%m-%d %H:%M:%S}").said(
            "Main model: gpt-4o with diff"
        )

    def said(self, line):
        return self.add(f"> {line}  ")

    def prompt(self, text):
        return self.add("\n".join(f"#### {line}  " for line in text.split("\n")))

    def reply(self, input=10, cache_read=100, output=5):
        self.add("#### A heading in the reply\n<<<<<<< SEARCH\n=======\n>>>>>>> REPLACE")
        return self.said(f"Tokens: {input + cache_read} sent, {cache_read} cache hit, {output} received.")

    def command(self, line, exit_code=0, output=""):
        return self.said(f"Running {line}")

    def edit(self, path):
        return self.said(f"Applied edit to {path}")

    def injected(self):
        return self.prompt("/add cart.py").prompt("# Fix any errors below, if possible.\n\ncart.py:1 E999")

    def content(self):
        return "\n\n".join(self.records).encode() + b"\n"
