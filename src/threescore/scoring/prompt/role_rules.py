"""What is certain about a turn's role, whatever the model's weights say."""

from threescore.scoring.prompt.reading import Reading
from threescore.scoring.prompt.result import Surroundings

_LONGEST_CHORE = 40
_FEW_WORDS = 6


def possible_classes(turn: Reading, before: Reading | None, around: Surroundings) -> set[str]:
    if turn.approval:
        return {"answer", "chore"}
    follows = before is not None or around.resumes
    if follows and "chore" not in turn.phrases and (_retries(turn, before, around) or _rejects(turn, around)):
        return {"correction"}
    allowed = {
        "correction": follows,
        "answer": follows and _may_answer(turn, around),
        "chore": _may_be_chore(turn),
    }
    return {"request", "question", *(name for name, is_allowed in allowed.items() if is_allowed)}


def _retries(turn: Reading, before: Reading | None, around: Surroundings) -> bool:
    """Whether it says little more than "still broken" or "???", or gives the same order again."""
    if not turn.words and "grumble" in turn.cues:
        return True
    if "retry" in turn.cues and turn.words <= _FEW_WORDS:
        return turn.purpose != "question" or not turn.topics
    # A prompt that was cut short, or never taken up, is only sent again.
    was_tried = not around.agent_interrupted and around.agent_answered is not False
    return bool(was_tried and before and turn.changes and turn.repeats(before))


def _rejects(turn: Reading, around: Surroundings) -> bool:
    """An opening "no" can also answer the agent's question, or go on as "no, that's fine"."""
    rejections = turn.phrases.get("rejection")
    if not rejections or turn.topics or "choice" in turn.phrases:
        return False
    return not around.agent_asked or rejections[-1][0] > 0


def _may_answer(turn: Reading, around: Surroundings) -> bool:
    """Without assent it takes a question to answer. Where that is unknown, only an order is ruled out."""
    return turn.assents or (not turn.changes if around.agent_asked is None else around.agent_asked)


def _may_be_chore(turn: Reading) -> bool:
    """With a wish in it, a chore is a request like any other."""
    if turn.changes or turn.pasted or "symptom" in turn.phrases:
        return False
    is_named = (turn.verb and "chore" in turn.phrases) or "conflict" in turn.phrases
    return turn.words <= (_LONGEST_CHORE if is_named else _FEW_WORDS)
