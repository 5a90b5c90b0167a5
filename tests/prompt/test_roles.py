"""A turn's role, and what follows from it. The prompts are model-written and model-labelled."""

import re
from pathlib import Path

import pytest

from scripts.role_examples import class_of, invented_turns
from threescore.scoring.prompt import Conversation, Surroundings, advise, best_habit, score_prompt
from threescore.scoring.prompt.reading import read
from threescore.scoring.prompt.role_features import PHRASES, TRAITS
from threescore.scoring.prompt.roles import BIAS, WEIGHTS_FOLDER

FIRST = "build the settings page"
ASKED = Surroundings(resumes=True, agent_asked=True, agent_edited=False)
EDITED = Surroundings(resumes=True, agent_asked=False, agent_edited=True, files_in_task=True)


def follow_up(text, around=None):
    conversation = Conversation()
    conversation.add(FIRST)
    return conversation.add(text, around=around)


def habits(score):
    return [advice.habit for advice in advise(score)]


@pytest.mark.parametrize("label", ["correction", "request", "question", "answer", "chore"])
def test_prompts_that_were_not_fitted_to_get_their_role(label):
    turns = [turn.text for turn in invented_turns("unseen") if turn.label == label]
    wrong = [text for text in turns if class_of(follow_up(text).role) != label]
    assert turns and len(wrong) <= len(turns) * 0.15, wrong


def test_the_unseen_prompts_are_not_among_those_fitted_to():
    fitted = {turn.text for name in ("english", "other_languages") for turn in invented_turns(name)}
    assert fitted.isdisjoint(turn.text for turn in invented_turns("unseen"))


@pytest.mark.parametrize("table", sorted(Path(WEIGHTS_FOLDER).glob("*.tsv")), ids=lambda path: path.stem)
def test_only_traits_and_the_invented_prompts_words_have_weights(table):
    turns = [*invented_turns("english"), *invented_turns("other_languages")]
    vocabulary = {"^", ">"}.union(*(read(turn.text).tokens.words for turn in turns))
    for name in re.findall(r"^[^\t]+", table.read_text(encoding="utf-8"), re.MULTILINE):
        if name.startswith('"'):
            assert vocabulary.issuperset(name[1:].split()), name
        else:
            assert name.removeprefix("early ") in {BIAS, *PHRASES, *TRAITS}


def test_a_request_is_new_work_or_a_refinement_by_its_place():
    assert score_prompt("add a search box").role == "new"
    assert follow_up("add a search box").role == "refinement"
    assert follow_up("forget the settings, work on the emails instead").role == "new"


def test_nothing_can_be_corrected_before_the_first_turn():
    assert score_prompt("the login page is blank").role == "new"
    assert Conversation().add("the login page is blank", around=EDITED).role == "correction"


def test_a_role_quotes_its_evidence():
    score = follow_up("I don't see the invoices")
    assert (score.role, score.role_clues[0].evidence) == ("correction", "I don't see")
    assert score.role_clues[0].weight >= score.role_clues[-1].weight > 0


@pytest.mark.parametrize("text", ["no", "we use the hosted version"])
def test_the_agents_question_makes_an_answer(text):
    assert (follow_up(text, ASKED).role, follow_up(text, ASKED).kind) == ("answer", "approval")
    assert follow_up(text, EDITED).kind == "ask"


@pytest.mark.parametrize("around", [None, ASKED, EDITED])
def test_the_published_retry_holds_whatever_the_agent_did(around):
    assert follow_up("no, the other one", around).score == 18


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("yes, update the docs", "approval"),
        ("let's do 1, 2 and 4", "approval"),
        ("rebase on main and open a draft PR", "approval"),
        ("yes, but keep the old route", "ask"),
        ("yes, and delete the old table", "ask"),
        ("commit this, then add a dark mode", "ask"),
    ],
)
def test_an_answer_or_a_chore_is_an_approval_unless_it_has_a_wish(text, kind):
    assert follow_up(text, ASKED).kind == kind


def test_an_order_given_again_is_a_correction_only_if_the_agent_had_tried():
    assert follow_up(FIRST, EDITED).role == "correction"
    assert follow_up(FIRST, Surroundings(resumes=True, agent_answered=False)).role == "refinement"


def test_a_chore_given_on_its_own_is_scored_but_not_advised():
    score = score_prompt("rebase this onto origin/develop")
    assert (score.kind, score.role, advise(score)) == ("ask", "chore", [])


@pytest.mark.parametrize(
    "text",
    [
        "non funziona ancora, correggi il test",
        "het werkt nog steeds niet",
        "всё ещё не работает",
        "아직 안 돼요",
        "nadal nie działa",
        "почему?\nTypeError: x is not a function",
        "bado haifanyi kazi tafadhali rekebisha kitufe hicho sasa hivi",
        "[Image #1]",
    ],
)
def test_what_cannot_be_read_has_no_role_and_gets_no_advice(text):
    score = follow_up(text)
    assert (score.kind, score.role, advise(score)) == ("ask", None, [])


@pytest.mark.parametrize("text", ["dark mode toggle", "rename the label to Привет", "KeyError: 'email'"])
def test_a_terse_note_is_no_foreign_language(text):
    assert follow_up(text).role is not None


@pytest.mark.parametrize("text", ["how does the cache work?", "option 2, but with a shorter name"])
def test_a_question_or_an_answer_is_scored_but_gets_no_advice(text):
    score = follow_up(text, ASKED)
    assert (score.band, advise(score), best_habit(score)) == ("Risk", [], None)


@pytest.mark.parametrize(
    "error",
    [
        "Error: Cannot find module './cart'",
        "Module not found: Can't resolve '@/components/Button'",
        "cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.",
        "thread 'main' panicked at main.rs:5:9:",
    ],
)
def test_an_error_that_names_a_file_needs_no_file_named(error):
    assert "name_the_file" not in habits(score_prompt(f"fix this\n{error}"))


def test_an_error_that_names_no_file_still_does():
    assert "name_the_file" in habits(score_prompt("fix this\nKeyError: 'email'"))


def test_a_follow_up_goes_on_with_the_files_in_the_task():
    text = "add a search box"
    assert "name_the_file" not in habits(follow_up(text, EDITED)) + habits(follow_up(text))
    assert "name_the_file" in habits(follow_up(text, EDITED._replace(files_in_task=False)))
