import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threescore.scoring.prompt import (
    Conversation,
    advise,
    band_of,
    best_habit,
    explain,
    missing,
    score_prompt,
)
from threescore.scoring.prompt.formula import length_share
from threescore.scoring.prompt.lexicon import SPACED_LANGUAGES, UNSPACED_LANGUAGES
from threescore.scoring.prompt.rules import DIMENSIONS
from threescore.scoring.prompt.wordlists import entries, lines, sections

TRACE = (
    "Traceback (most recent call last):\n"
    + '  File "/srv/app/jobs.py", line 41, in run\n    also remove the row and add one\n' * 400
    + "KeyError: 'email'"
)
PIECES = [
    "fix ",
    "no, ",
    "a/b.py:3 ",
    "don't touch ",
    "\n",
    "```",
    "Error: ",
    '"',
    "不要",
    "して",
    "5 ms",
    "İ",
    "- ",
    "(",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=12).map("".join)


def evidence(text, earlier=()):
    return {signal.id: signal.evidence for signal in score_prompt(text, earlier).signals}


def iterations(*turns):
    conversation = Conversation()
    scores = [conversation.add(turn) for turn in turns]
    return [score.dimensions and score.dimensions.iteration for score in scores]


def test_the_worked_example():
    conversation = Conversation()
    asks = [
        "fix the rate limiter",
        "no, the other one",
        "src/mw/rate_limit.go, token bucket, 100 rps burst 20, tests must pass",
    ]
    scores = [conversation.add(ask) for ask in asks]
    assert [score.score for score in scores] == [22, 18, 91]
    assert [score.dimensions for score in scores] == [(0, 8, 55, 40), (0, 0, 55, 30), (92, 88, 84, 100)]
    assert [score.correction for score in scores[:2]] == [False, True]


def test_bands():
    assert [band_of(score) for score in (0, 59, 60, 79, 80)] == ["Risk", "Risk", "Watch", "Watch", "Pass"]


def test_length_rises_holds_and_falls():
    assert [length_share(words) for words in (12, 25, 300, 550, 800, 5000)] == [0, 40, 40, 20, 0, 0]


def test_chinese_is_counted_by_characters():
    assert "specific.length" in evidence(
        "登录页面在手机上显示不完整，底部的按钮被键盘挡住了，用户没有办法提交表单"
    )


def test_blind_retries_fall_until_something_new_is_said():
    turns = ("fix the build", "try again", "still broken", "nope", "no", "no, use the arm image", "try again")
    assert iterations(*turns) == [40, 30, 20, 10, 10, 70, 30]


def test_an_error_is_news_only_once():
    failure = "still fails: KeyError: 'email'"
    assert iterations("fix the digest", failure, failure) == [40, 100, 30]


def test_only_accepted_work_can_be_reverted():
    assert "iteration.revert" in evidence("undo that", ["shrink the header", "looks good"])
    assert "iteration.revert" not in evidence("undo that", ["shrink the header"])


def test_a_handoff_has_no_score_but_can_be_retried():
    conversation = Conversation()
    assert conversation.add("Implement the following plan: ...", handoff=True)[:2] == ("handoff", None)
    assert conversation.add("try again").dimensions.iteration == 30


def test_only_iteration_looks_at_earlier_asks():
    ask = "make parseDate accept 2 formats"
    assert score_prompt(ask).dimensions[:3] == score_prompt(ask, [ask, "fix src/a.py"]).dimensions[:3]


@pytest.mark.parametrize(
    "ask",
    [
        "fix it",
        "fix the digest in jobs/digest.py so that it skips members with no address at all, tests must pass",
    ],
)
def test_a_pasted_trace_never_lowers_a_dimension(ask):
    alone, pasted = score_prompt(ask), score_prompt(f"{ask}\n{TRACE}")
    assert all(after >= before for before, after in zip(alone.dimensions, pasted.dimensions, strict=True))


def test_evidence_is_quoted_as_typed():
    found = evidence("Corrige el cálculo en src/IVA.py, línea 8, máximo 3 decimales")
    assert found["context.file_path"] == "src/IVA.py"
    assert found["context.line_anchor"] == "línea 8"
    assert found["specific.numeric_constraint"] == "máximo 3 decimales"


def test_advice_is_worth_what_it_says():
    before, after = score_prompt("fix the limiter"), score_prompt("fix the limiter in src/limit.go")
    assert best_habit(before) == ("name_the_file", after.score - before.score)
    assert advise(before)[0].habit == "name_the_file"


def test_advice_suits_the_prompt():
    assert best_habit(score_prompt("try again", ["fix it"]))[0] == "say_what_happened"
    for needs_none in (
        "hi",
        "rebase on main and push",
        "yes",
        "fix src/a.py, at most 3 retries, tests must pass",
    ):
        assert advise(score_prompt(needs_none)) == []


def test_a_huge_prompt_is_read_at_both_ends_and_searched_throughout():
    filler = "lorem ipsum dolor " * 30_000
    found = evidence(f"fix it. {filler} src/deep.py {filler}. tests must pass")
    assert {"specific.imperative", "context.file_path", "specific.done_condition"} <= found.keys()


@settings(max_examples=400)
@given(TEXTS, st.lists(TEXTS, max_size=2))
def test_any_text_is_scored_and_every_point_explained(text, earlier):
    score = score_prompt(text, earlier)
    for signal in score.signals:
        assert signal.start == signal.end or text[signal.start : signal.end] == signal.evidence
    for name, value in zip(DIMENSIONS, score.dimensions or (), strict=False):
        assert 0 <= value <= 100
        assert sum(step.gain for step in explain(score, name)) == value
        assert not {signal.id for signal in score.signals} & set(missing(score, name))


@pytest.mark.parametrize("language", ["code", *SPACED_LANGUAGES, *UNSPACED_LANGUAGES])
def test_phrases_are_well_formed(language):
    for section in (name for name in sections(language) if name.startswith("phrases: ")):
        for phrase in lines(language, section):
            parts = phrase.removeprefix("^ ").split()
            assert parts[0][0] not in "(!" and parts[0] not in ("..", "..."), phrase
            for option in (option for part in parts for option in part.strip("()!").split("|")):
                assert option and "_$" not in option, phrase
                if option.startswith("@"):
                    assert entries(language, option[1:]) + entries("code", option[1:]), phrase


def test_the_scorer_imports_nothing_heavy():
    code = "import sys, threescore.scoring.prompt as p; p.score_prompt('fix it'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"dataclasses", "inspect", "click", "msgspec"} & set(loaded.split())


def test_a_pasted_test_run_is_no_second_task_and_no_constraint():
    run = (
        "===== test session starts =====\nplatform linux -- Python 3.11.4, pytest-8.2.0\nrootdir: /srv/shop\n"
        "plugins: cov-5.0.0\ncollected 5 items\n\nunit/cart.py ..F..   [100%]\n\n1 failed, 4 passed in 0.24s"
    )
    alone, with_run = score_prompt("fix src/cart.py"), score_prompt(f"fix src/cart.py\n\n{run}")
    assert with_run.dimensions[1:] == alone.dimensions[1:]
