"""What the role model weighs in a turn. Each feature comes with the words that show it, if any do."""

from collections.abc import Iterator

from threescore.scoring.prompt.lexicon import CLAUSE_ENDS, SENTENCE_ENDS
from threescore.scoring.prompt.reading import Reading
from threescore.scoring.prompt.result import Span, Surroundings

Features = dict[str, Span | None]

# The kinds of phrase that bear on a role, with the words that people see for them.
PHRASES = {
    "symptom": "describes a symptom",
    "blame": "faults what the agent did",
    "doubt": "doubts the work",
    "restated": "restates a wish",
    "retry": "says that it still fails",
    "rejection": "rejects the work",
    "amendment": "accepts only a part",
    "revert": "asks to undo",
    "failure": "speaks of a failure",
    "grumble": "has a negative word",
    "praise": "accepts the work",
    "target change": "changes the target",
    "question": "has a question word",
    "enquiry": "asks for information",
    "request": "makes a request",
    "suggestion": "passes on a suggestion",
    "addition": "adds something",
    "wish": "states a wish",
    "choice": "makes a choice",
    "chore": "names a chore",
    "conflict": "names a merge conflict",
    "done": "says when it is done",
}
TRAITS = {
    "error": "pastes a failure",
    "error alone": "is little but a pasted failure",
    "paste": "pastes code or output",
    "paste alone": "is little but pasted output",
    "locator": "names a place in the code",
    "order": "asks for a change",
    "opening order": "opens by asking for a change",
    "only errands": "asks for nothing but routine steps",
    "only chores": "asks for nothing but routine steps",
    "statement": "neither asks nor orders",
    "observation": "only tells what is so",
    "observation after edit": "only tells what is so, after the agent's edit",
    "contrast": "goes on with a but",
    "question mark": "has a question mark",
    "closing question": "ends with a question",
    "pure question": "asks, and orders nothing",
    "assent": "opens with assent",
    "assent to order": "opens with assent, and names the step",
    "option": "opens with an option's number or letter",
    "list": "opens with a list",
    "impersonal": "reads like a report",
    "approval": "only assents",
    "fault": "reports a fault",
    "fault after edit": "reports a fault after the agent's edit",
    "fault again": "reports a fault, as the turn before did",
    "few words": "is very short",
    "some words": "is short",
    "many words": "is long",
    "opens": "opens the session",
    "repeat": "says the turn before again",
    "after question": "follows a question of yours",
    "asked": "the agent had asked something",
    "not asked": "the agent had asked nothing",
    "reply": "replies to the agent's question without one of its own",
    "interrupted": "the agent was interrupted",
    "edited": "the agent had just edited files",
    "not edited": "the agent had edited nothing",
}
_FAULTS = ("symptom", "blame", "restated", "retry", "rejection")
# People say what they want at the start or the end. The middle of a long prompt is detail.
_HEAD, _TAIL = 40, 15
_OPENING = 8
_FEW, _SOME, _REPORT, _MANY = 3, 8, 20, 40


def traits_of(turn: Reading, before: Reading | None, around: Surroundings) -> Features:
    """The features that mean the same in every language."""
    features: Features = {}
    for kind in PHRASES.keys() & turn.phrases.keys():
        features[kind] = first = turn.phrases[kind][0]
        if first[0] < _OPENING:
            features[f"early {kind}"] = first
    features.update(_form(turn))
    fault = _reports_fault(turn)
    holds = {
        "fault": fault,
        "fault after edit": fault and around.agent_edited,
        "observation after edit": "observation" in features and around.agent_edited,
        "fault again": fault and before and _reports_fault(before),
        "opens": not (before or around.resumes),
        "repeat": before and turn.repeats(before),
        "after question": before and before.purpose == "question",
        "asked": around.agent_asked,
        "not asked": around.agent_asked is False,
        "reply": around.agent_asked and "question mark" not in features,
        "interrupted": around.agent_interrupted,
        "edited": around.agent_edited,
        "not edited": around.agent_edited is False,
    }
    shown_by = next((features[kind] for kind in _FAULTS if kind in features), None)
    features.update((name, shown_by if "fault" in name else None) for name, held in holds.items() if held)
    return features


def _reports_fault(turn: Reading) -> bool:
    return "context.error_output" in turn.spans or not turn.phrases.keys().isdisjoint(_FAULTS)


def _form(turn: Reading) -> Iterator[tuple[str, Span | None]]:
    words, lexicon = turn.tokens.words, turn.lexicon
    asks = "?" in words
    changes = turn.changes
    assent = lexicon["assent"].end(words, 0)
    if changes:
        yield "order", changes[0][:2]
        if changes[0].start < _OPENING:
            yield "opening order", changes[0][:2]
    if assent:
        yield "assent to order" if changes else "assent", (0, assent)
    if words[0] in lexicon["options"].singles and (words[0] != "a" or words[1] in CLAUSE_ENDS):
        yield "option", (0, 1)
    is_statement = not (turn.verb or asks or "question" in turn.phrases)
    error = "context.error_output" in turn.spans
    holds = {
        "error": error,
        "error alone": error and turn.words <= _SOME,
        "paste": turn.pasted,
        "paste alone": turn.pasted and turn.words <= _SOME,
        "locator": turn.tokens.locators,
        "only errands": turn.verb and not changes,
        "only chores": "chore" in turn.phrases and not changes,
        "statement": is_statement,
        "observation": is_statement and turn.topics and not (turn.assents or "wish" in turn.phrases),
        "contrast": is_statement and "but" in words,
        "question mark": asks,
        "closing question": words[-1] == "?",
        "pure question": turn.purpose == "question",
        "list": words[0] == "•",
        "impersonal": turn.words > _REPORT and lexicon["persons"].singles.isdisjoint(words[:_HEAD]),
        "approval": turn.approval,
        "few words": turn.words <= _FEW,
        "some words": turn.words <= _SOME,
        "many words": turn.words > _MANY,
    }
    yield from ((name, None) for name, held in holds.items() if held)


def wording_of(turn: Reading) -> Features:
    """Words and pairs of words, in quotes. `^` is the prompt's start, and `>` a sentence's after lead-ins."""
    words, lead_ins = turn.tokens.words, turn.lexicon["lead-ins"]
    fillers = turn.lexicon["fillers"].singles | CLAUSE_ENDS
    last = len(words) - 1
    features: Features = {f'"^ {words[0]}': (0, 1), '"^ ' + " ".join(words[:2]): (0, min(2, last + 1))}
    for at in (*range(min(last, _HEAD)), *range(max(_HEAD, last - _TAIL), last)):
        word = words[at]
        if word not in fillers:
            features[f'"{word}'] = (at, at + 1)
        features[f'"{word} {words[at + 1]}'] = (at, at + 2)
        if at == 0 or words[at - 1] in SENTENCE_ENDS:
            start = at
            while end := lead_ins.end(words, start) or (start < last and words[start] == "," and start + 1):
                start = end
            features[f'"> {words[start]}'] = (start, start + 1)
    return features
