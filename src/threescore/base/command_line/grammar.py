"""The commands of a line: lists, pipelines, loops, conditionals, functions and redirections."""

from threescore.base.command_line.steps import LineStep, script_of, step_of
from threescore.base.command_line.words import NotUnderstoodError, Word, WordScanner

# What may end the commands that each of these begins.
_CLOSERS = {
    **dict.fromkeys(("if", "elif"), ("then",)),
    **dict.fromkeys(("while", "until"), ("do",)),
    "then": ("elif", "else", "fi"),
    "else": ("fi",),
    "do": ("done",),
    "{": ("}",),
    "(": (")",),
}
_OPENERS = ("((", "(", "{", "[[", "if", "while", "until", "for", "select", "case")
_MISPLACED = ("then", "elif", "else", "fi", "do", "done", "esac", "in", "}", "]]", "!", "coproc")
RESERVED = (*_OPENERS, *_MISPLACED, "function", "time")
_REDIRECTIONS = ("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">")
_SHOWN = ("/dev/stdout", "/dev/stderr", "/dev/tty")


class CommandLine:
    """What a line runs. Of one that is not understood, this holds only as much as could be read."""

    def __init__(self) -> None:
        self.is_valid = True
        self.is_understood = True  # it is valid, and names every program that it runs
        self.commands: list[list[Word]] = []  # as written, but for their redirections
        self.steps: list[LineStep] = []  # behind wrappers, and inside `bash -c`
        self.words: list[str] = []  # of all commands, inside `bash -c` too


# A command's family, summary and record each ask about the same line in turn.
_latest = ("", CommandLine())


def read_line(text: str) -> CommandLine:
    """Never raises. The result is shared between callers, and must not be changed."""
    global _latest
    latest = _latest
    if latest[0] != text:
        latest = _latest = text, _parse(text, 0)
    return latest[1]


def _parse(text: str, depth: int) -> CommandLine:
    parser = _Parser(text, depth)
    try:
        parser.read_list(())
    except NotUnderstoodError:
        parser.line.is_valid = parser.line.is_understood = False
    return parser.line


class _Parser(WordScanner):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self.line = CommandLine()
        self.steps = self.line.steps

    def read_list(self, closers: tuple[str, ...]) -> str:
        """Reads up to one of `closers`, which it returns, or to the end if there are none."""
        self.descend()
        self.skip_lines()
        is_separated = True
        while not (closer := self.take(*closers)) and (closers or self.peek()):
            if not is_separated:
                raise NotUnderstoodError
            self._pipeline()
            while self.take("&&", "||"):
                self.skip_lines()
                self._pipeline()
            ends_case = self.text.startswith((";;", ";&"), self.at)
            is_separated = not ends_case and (self.peek() == "\n" or bool(self.take(";", "&")))
            self.skip_lines()
        self.depth -= 1
        return closer

    def read_substitution(self, closer: str) -> None:
        first, outer = len(self.steps), (self.in_backticks, self.here_documents)
        self.in_backticks, self.here_documents = closer == "`", []
        self.read_list((closer,))
        self.in_backticks, self.here_documents = outer
        for step in self.steps[first:]:
            step.captured = True

    def _pipeline(self) -> None:
        while self.take("!", "time -p", "time"):
            pass
        writers = self._command()
        while not self.text.startswith("||", self.at) and self.take("|&", "|"):
            self.skip_lines()
            readers = self._command()
            for reader in readers[:1]:
                reader.piped = "xargs" not in reader.wrappers
                for writer in writers:
                    writer.reader = writer.reader or reader
            writers = readers

    def _command(self) -> list[LineStep]:
        """Returns the steps that share the command's input and output."""
        first = len(self.steps)
        outside = LineStep("", [])
        if self.take(*_MISPLACED):
            raise NotUnderstoodError
        if self.take("function"):
            self._required_word()
            self._function()
        elif not self._compound():
            self._simple_command(outside)
        while self._redirection(outside):
            pass
        steps = [step for step in self.steps[first:] if not step.captured]
        for step in steps:
            step.target = step.target or outside.target
        for step in steps[:1]:
            step.source = step.source or outside.source
        return steps

    def _compound(self) -> bool:
        opener = keyword = self.take(*_OPENERS)
        if opener == "((":
            self._arithmetic()
        elif opener == "[[":
            while not self.take("]]"):
                if not self.take("\n", "&&", "|", "(", ")", "<", ">"):
                    self._required_word()
        elif opener == "case":
            self._case()
        elif opener in ("for", "select"):
            keyword = self._loop_head()
        while keyword in _CLOSERS:
            keyword = self.read_list(_CLOSERS[keyword])
        return bool(opener)

    def _arithmetic(self) -> None:
        self.skip_brackets("(")
        self._required(")")

    def _loop_head(self) -> str:
        if self.take("(("):
            self._arithmetic()
        while self.word():
            pass
        self.take(";")
        self.skip_lines()
        return self._required("do")

    def _case(self) -> None:
        self._required_word()
        self.skip_lines()
        closer = self._required("in")
        while closer != "esac":
            self.skip_lines()
            if self.take("esac"):
                return
            self.take("(")
            self._required_word()
            while self._required("|", ")") == "|":
                self._required_word()
            closer = self.read_list((";;&", ";;", ";&", "esac"))

    def _function(self) -> None:
        """Its body counts as run."""
        if self.take("("):
            self._required(")")
        self.skip_lines()
        if not self._compound():
            raise NotUnderstoodError

    def _simple_command(self, outside: LineStep) -> None:
        start, first = self.at, len(self.steps)
        words: list[Word] = []
        try:
            while True:
                if self._redirection(outside):
                    continue
                if not (word := self.word()):
                    break
                words.append(word)
                if word.bare.endswith("=") and self.peek() == "(":
                    self._array()
            if self.at == start:
                raise NotUnderstoodError
        except NotUnderstoodError:
            self._add(words, has_substitution=True)  # A line that was cut short still names its program.
            raise
        if len(words) == 1 and self.peek() == "(":
            self._function()
        else:
            self._add(words, has_substitution=len(self.steps) > first)

    def _array(self) -> None:
        self._required("(")
        self.skip_lines()
        while not self.take(")"):
            self._required_word()
            self.skip_lines()

    def _add(self, words: list[Word], *, has_substitution: bool) -> None:
        texts = [word.text for word in words]
        self.line.commands += [words] if words else []
        self.line.words += texts
        step = step_of(texts)
        script = script_of(step)
        if script and not has_substitution:
            inner = _parse(script, self.depth + 4)
            for each in inner.steps:
                each.wrappers = (*step.wrappers[-8:], step.program, *each.wrappers)
            self.steps += inner.steps
            self.line.words += inner.words
            self.line.is_understood &= inner.is_understood
        else:
            self.steps.append(step)
            self.line.is_understood &= script is None and not any(map(step.program.__contains__, "$`) "))

    def _redirection(self, outside: LineStep) -> bool:
        self.skip_blanks()
        stream = self.peek() if self.peek().isdigit() and self.peek(1) in ("<", ">") else ""
        if self.text.startswith(("<(", ">("), self.at + len(stream)):
            return False
        self.at += len(stream)
        if not (operator := self.take(*_REDIRECTIONS)):
            return False
        word = self._required_word()
        is_copy = operator.endswith("&") and (word.text.isdigit() or word.text == "-")
        if operator in ("<<", "<<-"):
            self.here_documents.append((word, operator == "<<-"))
        elif operator == "<":
            outside.source = word.text
        elif operator[0] != "<" and stream in ("", "1") and not is_copy:
            outside.target = "" if word.text in _SHOWN or word.bare == ">" else word.text
        return True

    def _required(self, *marks: str) -> str:
        if mark := self.take(*marks):
            return mark
        raise NotUnderstoodError

    def _required_word(self) -> Word:
        if word := self.word():
            return word
        raise NotUnderstoodError
