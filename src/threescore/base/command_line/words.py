"""The words of a line: quotes, escapes, expansions, comments and here-documents."""

_WORD_ENDS = frozenset(("", *" \t\n;&|()<>"))
_SPECIAL = _WORD_ENDS | frozenset("'\"\\$`")
_ESCAPES = {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}
_BRACKETS = {"(": ")", "{": "}", "[": "]"}
_DEEPEST = 24


def join_words(argv: list[str]) -> str:
    """As `shlex.join`, which imports `re`."""
    return " ".join(
        word if word and is_plain(word) else "'" + word.replace("'", "'\\''") + "'" for word in argv
    )


def is_plain(text: str) -> bool:
    return all(character.isalnum() or character in "_@%+=:,./-" for character in text)


class NotUnderstoodError(Exception):
    """The line is not valid, or is nested too deeply."""


class Word:
    """`text` has no quotes, and has expansions as written. `bare` lacks what is inside either."""

    __slots__ = ("bare", "end", "start", "text")

    def __init__(self, text: str, bare: str, start: int, end: int) -> None:
        self.text = text
        self.bare = bare
        self.start = start
        self.end = end


class WordScanner:
    """Moves through a line and never goes back, so it takes linear time."""

    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.in_backticks = False
        # Those that begin on the next line: the word that ends each, and whether tabs may precede it.
        self.here_documents: list[tuple[Word, bool]] = []

    def read_substitution(self, closer: str) -> None:
        raise NotImplementedError

    def descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise NotUnderstoodError

    def peek(self, ahead: int = 0) -> str:
        return self.text[self.at + ahead : self.at + ahead + 1]

    def skip_blanks(self) -> None:
        while self.text.startswith((" ", "\t", "\\\n"), self.at):
            self.at += 2 if self.peek() == "\\" else 1
        if self.peek() == "#":
            self.at = self._line_end(self.at)

    def skip_lines(self) -> None:
        while self.take("\n"):
            waiting, self.here_documents = self.here_documents, []
            for ending, allows_tabs in waiting:
                self._skip_here_document(ending, allows_tabs)

    def take(self, *marks: str) -> str:
        """Passes the first of these operators or reserved words that comes next, if one does."""
        self.skip_blanks()
        for mark in marks if self.text.startswith(marks, self.at) else ():
            is_whole = mark[0] in _SPECIAL or self.peek(len(mark)) in _WORD_ENDS
            if is_whole and self.text.startswith(mark, self.at):
                self.at += len(mark)
                return mark
        return ""

    def word(self) -> Word | None:
        self.skip_blanks()
        start, text, bare = self.at, [], []
        while not self._is_at_word_end():
            first, piece = self.peek(), self._piece()
            text.append(piece)
            bare.append(first if first in _SPECIAL else piece)
        return Word("".join(text), "".join(bare), start, self.at) if text else None

    def skip_brackets(self, opener: str) -> None:
        """Passes the rest of `${…}` or of arithmetic."""
        self.descend()
        while (character := self._next()) != _BRACKETS[opener]:
            if character == opener != "{":
                self.skip_brackets(opener)
            elif character in "'\"\\$`":
                self.at -= 1
                self._piece()
        self.depth -= 1

    def _is_at_word_end(self) -> bool:
        if self.peek() in _WORD_ENDS:
            return not self.text.startswith(("<(", ">("), self.at)
        return self.in_backticks and self.peek() == "`"

    def _next(self) -> str:
        if self.at >= len(self.text):
            raise NotUnderstoodError
        self.at += 1
        return self.text[self.at - 1]

    def _piece(self) -> str:
        start, character = self.at, self._next()
        if character == "\\":
            return self._next().strip("\n")
        if character == "'":
            end = self.text.find("'", self.at)
            if end < 0:
                raise NotUnderstoodError
            self.at = end + 1
            return self.text[start + 1 : end]
        if character == '"':
            return "".join(self._quoted_piece(each) for each in iter(self._next, '"'))
        if character == "$" and self.peek() == "'":
            self.at += 1
            return "".join(self._escaped() if each == "\\" else each for each in iter(self._next, "'"))
        if character in _SPECIAL:
            return self._expansion(character)
        while self.peek() not in _SPECIAL:
            self.at += 1
        return self.text[start : self.at]

    def _escaped(self) -> str:
        character = self._next()
        return _ESCAPES.get(character, f"\\{character}")

    def _quoted_piece(self, character: str) -> str:
        if character == "\\" and self.peek() in '$`"\\\n':
            return self._next().strip("\n")
        return self._expansion(character) if character in "$`" else character

    def _expansion(self, character: str) -> str:
        start = self.at - 1
        if character == "`":
            self.read_substitution("`")
        elif self.text.startswith(("$((", "${", "$["), start):
            self.skip_brackets(self._next())
        elif self.peek() in ("(", "$") and self._next() == "(":
            self.read_substitution(")")
        return self.text[start : self.at]

    def _skip_here_document(self, ending: Word, allows_tabs: bool) -> None:
        is_quoted = ending.bare != ending.text
        while self.at < len(self.text):
            line = self.text[self.at : self._line_end(self.at)]
            is_last = (line.lstrip("\t") if allows_tabs else line) == ending.text
            if is_last or is_quoted:
                self.at += len(line) + 1
            else:
                for character in iter(self._next, "\n"):
                    self._quoted_piece(character)
            if is_last:
                return
        raise NotUnderstoodError

    def _line_end(self, start: int) -> int:
        end = self.text.find("\n", start)
        return len(self.text) if end < 0 else end
