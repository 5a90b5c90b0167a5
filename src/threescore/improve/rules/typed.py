"""The sentences of a prompt that its sender typed, as against those they pasted or passed on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threescore.scoring.prompt.pasted import lay_out

# From here on, a prompt is a document or somebody else's words.
_PASTE_BEGINS = re.compile(
    r"^\s*(?:#{1,6} |<[\w-]{1,40}[ >]|-{3,}\s*$|\*\*[^*\n]{1,60}\*\*|\[Pasted)"
    r"|\b(?:says?|said|wrote|writes|reads|feedback|comments?|reviews?|reviewer|issue|ticket|e-?mail|message"
    r"|output|logs?|errors?|warnings?|readme|docs?|spec|plan|text|prompt|pasted?|following|below|here'?s"
    r"|here is)"
    r"\b[^\n:.]{0,40}:(?=\s)",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTATION = re.compile(r'["“](?:[^\s"“”]{1,60} ){3,80}[^\s"“”]{1,60}["”]')
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!ln!)\s+|\.{2,}")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
# Of a longer prompt, only the first and last lines are likely to be typed; of a very long one, the first.
_LONGEST_TYPED = 1_200
_LONGEST_READ = 5_000
_LONGEST_LINE = 700
# So much text that comes again letter for letter is a template.
_TEMPLATE_CHARACTERS = 200


class SentPrompt(NamedTuple):
    session: int
    task: int
    turn: int
    at: int
    role: str | None
    text: str


def typed_sentences(prompts: Sequence[SentPrompt]) -> Iterator[tuple[SentPrompt, str]]:
    typed = [(prompt, _typed_lines(prompt.text)) for prompt in prompts]
    sessions_of = defaultdict(set)
    for prompt, lines in typed:
        for line in lines:
            sessions_of[line].add(prompt.session)
    for prompt, lines in typed:
        repeated = {line for line in lines if len(sessions_of[line]) > 1}
        is_template = sum(map(len, repeated)) >= _TEMPLATE_CHARACTERS
        for line in lines:
            if len(line) <= _LONGEST_LINE and not (is_template and line in repeated):
                sentences = _SENTENCE_END.split(_QUOTATION.sub("..", _BULLET.sub("", line)))
                yield from ((prompt, sentence.strip()) for sentence in sentences if sentence.strip())


def _typed_lines(text: str) -> list[str]:
    if paste := _PASTE_BEGINS.search(text):
        text = text[: paste.start()]
    if len(text) > _LONGEST_READ:
        text = text.partition("\n")[0][: _LONGEST_LINE + 1]
    lines = [line for start, end in lay_out(text).prose if (line := text[start:end].strip())]
    if sum(map(len, lines)) > _LONGEST_TYPED:
        lines = list(dict.fromkeys((lines[0], lines[-1])))
    return [line.replace("’", "'") for line in lines]
