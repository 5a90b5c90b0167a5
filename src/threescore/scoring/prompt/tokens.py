"""Turns a prompt into words. A path, a symbol or a number becomes one token, such as "<file>"."""

from threescore.scoring.prompt.lexicon import CLAUSE_ENDS
from threescore.scoring.prompt.locators import Locator, classify
from threescore.scoring.prompt.pasted import Layout
from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.spelling import compiled, is_ideographic
from threescore.scoring.prompt.wordlists import word_set

_TOKEN = (
    r" ?([A-Za-z][a-z]*+)(?![#-+\--:=@-~\xdf])"  # a plain word, as most are
    r"|[a-z]{2,9}://[!-~]+"  # a link
    r"|\[(?:Image|Pasted text) #[^\]]{1,30}\]"  # an attachment
    r"|\"[^\"]{1,120}\"|'(?<!\w')[^' ]{1,40} [^']{1,80}'(?!\w)"  # a quotation
    r"|[#-+\--:=@-~\xdf]+|[^\x00-\x7f\s]+|\S"  # a run of ASCII, a run of another script, a mark
)
# In pasted text only locators matter.
_TECHNICAL = r"(?<![!#-&*+\--:=@-Z\\^_a-z~])[#-&*+\--:=@-Z\\^_a-z~]++(?:[(\[]\d++)?"
_BULLET = r"\s*(?:[-*•・]|\d{1,2}[.),](?!\d)|[a-d]\))(?: +|(?=[^\x00-\x7f]))(?=\S)"
# A list that is run into one line: "a) … b) …", "(1) … (2) …".
_INLINE_LIST = r"(?<!\S)\(?(?:1\) .{1,400}? \(?2|a\) .{1,400}? \(?b)\) |(?<!\S)1\. .{1,400}? 2\. "
_INLINE_BULLET = r"\(?[1-9a-f]\)|[1-9]\."
_NUMBER = r"[~$]?\d+(?:\.\d+)?(?:-\d+)?(?:([A-Za-z]{1,8}|%)(?:/[a-z]+)?|(x)\d+(?:px)?|/([a-z]+)|\+)?"
_PUNCTUATION = {",": ",", ";": ".", "!": ".", "?": "?", "-": ",", "--": ",", "<": "<", ">": ">", "&": "and"}
_ELIDED = frozenset(("l", "d", "j", "n", "c", "s", "m", "t", "qu", "jusqu", "lorsqu"))


def _has_inline_list(line: str) -> bool:
    return ("2) " in line or "b) " in line or " 2. " in line) and compiled(_INLINE_LIST).search(
        line
    ) is not None


class PromptWords:
    """The words of a prompt's prose, always closed by a full stop, and the locators of all of it."""

    def __init__(self, text: str, layout: Layout) -> None:
        self.text = text
        self.words: list[str] = []
        self.spans: list[Span] = []
        self.locators: list[tuple[Locator, Span]] = []
        self._seen: set[str] = set()
        for start, end in layout.prose:
            if start < end:
                self._read_line(start, end)
        self._end_clause(".", len(text))
        for start, end in layout.pasted:
            self._read_pasted(start, end)

    def span(self, start: int, end: int) -> Span:
        """The characters of the words from `start` up to `end`, without closing punctuation."""
        while end - 1 > start and self.words[end - 1] in CLAUSE_ENDS:
            end -= 1
        return self.spans[start][0], self.spans[end - 1][1]

    def typed(self, at: int) -> str:
        """The run of characters that a word came from."""
        return self.text[slice(*self.spans[at])]

    def _add(self, word: str, span: Span) -> None:
        self.words.append(word)
        self.spans.append(span)

    def _end_clause(self, mark: str, at: int) -> None:
        if not self.words or self.words[-1] not in CLAUSE_ENDS:
            self._add(mark, (at, at))
        elif mark in "?•" or self.words[-1] == ",":
            self.words[-1] = mark

    def _read_line(self, start: int, end: int) -> None:
        text, words, spans = self.text, self.words, self.spans
        is_list = _has_inline_list(text[start:end])
        if not text[start : start + 1].isalpha() or text[start + 1 : start + 2] == ")":
            bullet = compiled(_BULLET).match(text, start, end)
            if bullet:
                start = bullet.end()
                self._end_clause("•", start)
        file_names = word_set("code", "file names")
        for found in compiled(_TOKEN).finditer(text, start, end):
            word = found[1]
            if word and (word not in file_names or word.islower()):
                words.append(word.lower())
                spans.append(found.span(1))
            elif word:
                self._read_run(word, found.start(1))
            elif is_list and compiled(_INLINE_BULLET).fullmatch(found[0]):
                self._end_clause("•", found.start())
            else:
                self._read_run(found[0], found.start())
        if words:
            self._end_clause(".", end)

    def _read_run(self, run: str, start: int) -> None:
        if run in _PUNCTUATION:
            mark = _PUNCTUATION[run]
            if mark in CLAUSE_ENDS:
                self._end_clause(mark, start)
            else:
                self._add(mark, (start, start + 1))
        elif run[0] == "[" and " " in run:  # What an agent puts in place of an attachment.
            self._end_clause(",", start)
        elif run[0] > "\xdf":
            self._read_other_script(run, start)
        elif len(run) > 2 and run[0] == run[-1] and (run[0] == '"' or " " in run):
            self._add("<quote>", (start, start + len(run)))
            self._read_pasted(start + 1, start + len(run) - 1)
        else:
            self._read_with_punctuation(run, start)

    def _read_other_script(self, run: str, start: int) -> None:
        if not any(map(is_ideographic, run)) and run.isalpha():
            self._add(run.lower(), (start, start + len(run)))
            return
        for at, character in enumerate(run, start):
            if character.isalnum() or character in word_set("code", "signs"):
                self._add(character, (at, at + 1))

    def _read_with_punctuation(self, run: str, start: int) -> None:
        if run[0] == ":":
            self._end_clause(":", start)
        opened = run.lstrip("([{'`*:")
        core = opened.rstrip(")]}'`*.:")
        closing = opened[len(core) :]
        start += len(run) - len(opened)
        if core:
            if closing.startswith(")") and "(" in core and not core[-1].isdigit():
                core += ")"
            self._read_core(core, start, quoted=run[0] == "`" and "`" in closing)
        if ":" in closing:
            self._end_clause(":", start + len(core))
        elif "." in closing and core.lower() not in word_set("code", "abbreviations"):
            self._end_clause(".", start + len(core))

    def _read_core(self, core: str, start: int, *, quoted: bool) -> None:
        span = (start, start + len(core))
        lowered = core.lower()
        is_word = core.replace("'", "").isalpha() and (core[1:].islower() or core.isupper())
        if is_word and not quoted and core not in word_set("code", "file names"):
            self._add_words(lowered, span)
        elif locator := classify(core, quoted=quoted):
            self._add(locator.kind, span)
            self.locators.append((locator, span))
        elif not core[0].isalpha() and (number := compiled(_NUMBER).fullmatch(core)):
            self._add("<n>", span)
            if number.lastindex or core[0] == "$":
                self._add(number[number.lastindex].lower() if number.lastindex else "dollars", span)
        elif core[0] in "L#" and core[1:].partition("-")[0].isdigit():
            self._add("line" if core[0] == "L" else "#", span)
            self._add("<n>", span)
        elif core.count("=") == 1 and len(core) > 1:
            name, _, value = core.partition("=")
            for part, at in ((name, start), ("=", start + len(name)), (value, span[1] - len(value))):
                if part:
                    self._read_core(part, at, quoted=False)
        else:
            self._add_words(lowered, span)

    def _add_words(self, lowered: str, span: Span) -> None:
        for word in lowered.split("-") if lowered[0].isalpha() else (lowered,):
            article, apostrophe, rest = word.partition("'")
            if apostrophe and article in _ELIDED:
                self._add(article, span)
                word = rest
            if word := word.replace("'", ""):
                self._add(word, span)

    def _read_pasted(self, start: int, end: int) -> None:
        for found in compiled(_TECHNICAL).finditer(self.text, start, end):
            run = found[0].rstrip(".:")
            if run in self._seen:
                continue
            self._seen.add(run)
            if len(run) < 3 or (run.isalpha() and run.islower()):
                continue
            # The type of a pasted error is part of the message, not a place to look.
            if not run.endswith(("Error", "Exception", "Warning")) and (locator := classify(run)):
                self.locators.append((locator, (found.start(), found.start() + len(run))))
