"""How often a turn's role is right, on real follow-ups that the weights were not fitted to."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.support import SHARED, report
from scripts.role_examples import LabelledTurn, class_of, real_turns
from scripts.train_roles import fit
from threescore.scoring.prompt import Conversation, PromptScore, Surroundings, advise
from threescore.scoring.prompt.roles import RoleModel

_METHOD = """\
The weights are fitted afresh, without the turns that are scored: all sessions of {people} people, and a fifth
of two others'. Labels are model-labelled, and only sure ones count. New and refinement are one role."""


def main(home: Path) -> None:
    if not SHARED.is_dir():
        print("Skipped: it needs the shared/ folder beside the checkout.")
        return
    evaluate(real_turns(SHARED / "data/logs-real", home))


def evaluate(turns: Sequence[LabelledTurn]) -> None:
    fitted = [turn for turn in turns if not turn.held_out]
    model = RoleModel(fit(fitted))
    tests = [turn for turn in turns if turn.held_out and turn.sure]
    strangers = {turn.person for turn in tests} - {turn.person for turn in fitted}
    print(_METHOD.format(people=len(strangers)))
    parts = {
        "In history": tests,
        "Only the labels that came with the logs": [turn for turn in tests if turn.independent],
        "Only the people not fitted to": [turn for turn in tests if turn.person in strangers],
        "As a hook sees them, without the agent's part": [
            turn._replace(around=Surroundings(turn.around.resumes)) for turn in tests
        ],
    }
    for name, part in parts.items():
        print(f"\n{name}: {len(part)} turns")
        _report([(turn.label, _scored(model, turn)) for turn in part])


def _scored(model: RoleModel, turn: LabelledTurn) -> PromptScore:
    conversation = Conversation(model)
    if turn.before is not None:
        conversation.add(turn.before)
    return conversation.add(turn.text, around=turn.around)


def _report(results: Sequence[tuple[str, PromptScore]]) -> None:
    found = [label == "correction" for label, score in results if score.correction]
    there = sum(label == "correction" for label, _ in results)
    f1 = 2 * sum(found) / (len(found) + there)
    counts = f"{sum(found)} of {there} found, {found.count(False)} false"
    report("  Corrections, F1", f"{f1:.2f}: {counts}", "0.60", f1 >= 0.6)
    right = _share([class_of(score.role) == label for label, score in results])
    report("  Roles right", f"{right:.1%}", "78%", right >= 0.78)
    talk = [score for label, score in results if label in ("question", "answer", "chore")]
    advised = _share([bool(advise(score)) for score in talk])
    report("  Questions, answers and chores advised", f"{advised:.1%}", "at most 15%", advised <= 0.15)
    for name, labels in (
        ("Answers and chores", ("answer", "chore")),
        ("Others", ("request", "correction", "question")),
    ):
        approved = _share([score.kind == "approval" for label, score in results if label in labels])
        report(f"  {name} taken as approvals", f"{approved:.1%}")


def _share(outcomes: Sequence[bool]) -> float:
    return sum(outcomes) / len(outcomes)
