"""A task's instruction: the commit's message, without the fix or the means to look it up."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from threescore.base.redaction import mask_secrets
from threescore.base.text import printable
from threescore.scoring.prompt import advise, score_prompt

MAX_MESSAGE_CHARACTERS = 20_000
# Shorter lines of the fix, such as `return None`, also turn up in honest prose.
_TELLING_LENGTH = 12
_LEFT_OUT = "[...]"
# "Add `slugify`" escapes the Risk band by naming something, and yet does not say what is wanted of it.
_SPECIFIC_ENOUGH = 50

_TRAILER = re.compile(r"(?i)(?:[a-z-]{1,40}-by|change-id|cc|pr-url|see-also): |\(cherry pick_env")
_DIFF_START = re.compile(r"diff --git |--- a/|@@ -\d")
_POINTER = r"(?:https?://[^\s)>]{1,500}|(?:[\w.-]{1,50}/[\w.-]{1,50})?(?<!&)#\d{1,9}\b|\bgh-\d{1,9}\b)"
_LEAD_IN = r"fix(?:es|ed)?|close[sd]?|resolve[sd]?|refs?|see|issue|and"
_REFERENCES = (
    re.compile(rf"(?i)^[*-]? ?(?:(?:{_LEAD_IN}|{_POINTER})[ ,.:]{{0,3}}){{2,20}}+$"),
    re.compile(rf"(?i) ?\((?:(?:{_LEAD_IN}) )?{_POINTER}(?:, {_POINTER}){{0,9}}\)"),
    re.compile(r" ?https?://[^\s/]{1,100}/[^\s]{1,200}/(?:commit|pull|merge_requests|compare)/[^\s)]{1,200}"),
    re.compile(r" ?\b(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])(?:[0-9a-f]{40}|(?<=commit )[0-9a-f]{7,12})\b"),
)
_DEFINITION = re.compile(r"\b(?:def|class|function|func|fn|type|export (?:const|let))\*? ([A-Za-z_$][\w$]*)")
_WORD = re.compile(r"[\w$]+")


@dataclass(frozen=True)
class Instruction:
    """The score is of the message alone, without the lines that we add."""

    text: str
    title: str
    score: int | None
    is_vague: bool
    advice: str


def added_lines(patch: bytes) -> list[str]:
    lines = patch.decode(errors="replace").split("\n")
    return [line[1:].strip() for line in lines if line.startswith("+") and not line.startswith("+++ ")]


def request_in(message: str, fix: Sequence[str]) -> str:
    """`fix` is the lines that the commit adds to the source."""
    code = sorted({line for line in fix if _is_telling(line)}, key=len, reverse=True)
    text = "\n".join(_prose_lines(printable(message[:MAX_MESSAGE_CHARACTERS])))
    for line in code:
        text = text.replace(line, _LEFT_OUT)
    text = mask_secrets(re.sub(r"\n{3,}", "\n\n", text).strip())
    return text if _WORD.search(text) else ""


def new_names(fix: Sequence[str], new_tests: Sequence[str], old_source: Collection[bytes]) -> list[str]:
    """What the fix defines and the tests use. Nobody could guess these, so the instruction gives them."""
    used = {word for line in new_tests for word in _WORD.findall(line)}
    defined = dict.fromkeys(name for line in fix for name in _DEFINITION.findall(line) if name in used)
    return [name for name in defined if not _occurs(name, old_source)]


def instruction_for(request: str, names: Sequence[str], test_command: str) -> Instruction:
    score = score_prompt(request)
    is_vague = (
        score.band == "Risk" or score.dimensions is None or score.dimensions.specific < _SPECIFIC_ENOUGH
    )
    if names:
        request += f"\n\nThe tests expect these new names: {', '.join(f'`{name}`' for name in names)}."
    closing = (
        f"Make this change to the project in this folder. Run its tests with:\n\n    {test_command}\n\n"
        "Hidden tests will check the change, and that what works now still does.\n"
    )
    advice = next((each.title for each in advise(score)), "") if is_vague else ""
    return Instruction(f"{request}\n\n{closing}", request.partition("\n")[0], score.score, is_vague, advice)


def _prose_lines(message: str) -> Iterator[str]:
    in_diff = False
    for line in message.split("\n"):
        if line.startswith(("```diff", "```patch")) or _DIFF_START.match(line):
            in_diff = True
        elif in_diff:
            in_diff = line.startswith(("+", "-", " ", "index ")) or not line
            if not (in_diff or line.startswith("```")):
                yield line
        elif not _TRAILER.match(line):
            for reference in _REFERENCES:
                line = reference.sub("", line)
            yield line.rstrip()


def _is_telling(line: str) -> bool:
    """Comments and signatures say what is wanted, and not how it is done."""
    is_statement = bool(re.search(r"[=(\[]|^return ", line)) and not line.startswith(
        ("#", "//", "*", '"""', ">>>")
    )
    return len(line) >= _TELLING_LENGTH and is_statement and not _DEFINITION.search(line)


def _occurs(name: str, files: Collection[bytes]) -> bool:
    word = re.compile(rb"(?<![\w$])" + re.escape(name.encode()) + rb"(?![\w$])")
    return any(name.encode() in content and word.search(content) for content in files)
