import pytest

from scripts.write_score_tables import DOCS, refreshed, tables
from tests.support.local_pages import synced_pages
from threescore.scoring import session
from threescore.scoring.prompt import rules
from threescore.web.score_examples import EXAMPLES


@pytest.mark.parametrize("name", tables())
def test_no_table_in_a_manual_is_stale(name):
    manual = (DOCS / name).read_text("utf-8")
    assert refreshed(manual, tables()[name]) == manual, "Run: python -m scripts.write_score_tables"


def test_the_manual_gives_the_bands_and_the_weight_of_iteration():
    manual = (DOCS / "prompt-score.md").read_text("utf-8")
    assert "**Pass** from {Pass}, **Watch** from {Watch}".format(**rules.BANDS) in manual
    assert f"Iteration, {rules.DIMENSIONS['iteration'].weight}%" in manual


def test_every_signal_has_an_example():
    assert EXAMPLES.keys() == rules.RULES.keys()


def test_a_changed_constant_changes_the_page_and_the_manual(monkeypatch):
    monkeypatch.setitem(rules.RULES, "context.git_ref", rules.Rule(37, "names a commit"))
    monkeypatch.setattr(session, "GRADES", ((97, "A+"), (0, "F")))
    with synced_pages() as pages:
        text = pages.text("/scoring")
    assert "on main 37" in text and "A+ from 97" in text
    for name, fresh in tables().items():
        manual = (DOCS / name).read_text("utf-8")
        assert refreshed(manual, fresh) != manual
