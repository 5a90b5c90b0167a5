import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.output_samples import HINT, shown
from threescore.summaries import summarize
from threescore.summaries.toolkit.compact_json import compact, decode_at

RUNS = [{"number": n, "title": f"Löse {n}", "draft": False, "labels": [], "base": None} for n in range(20)]
USER = {"login": "dev", "node_id": "U_1", "avatar_url": "https://example.com/a", "site_admin": False}
COMMENT = {"id": 7, "node_id": "C_1", "url": "https://example.com/7", "user": USER, "body": "Fix\nthis"}

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(exclude_characters="\n")),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=4),
)


def test_a_list_states_its_keys_once_and_nothing_counts_as_left_out():
    lines = shown(json.dumps(RUNS, indent=2), "gh pr list --json number").splitlines()
    assert lines[0] == '[20 objects, each with "number","title","draft","labels","base":'
    assert [json.loads(f"[{line}]") for line in lines[1:-2]] == [list(run.values()) for run in RUNS]
    assert lines[-1] == f"[tidied: {HINT}]"


@given(values)
def test_every_value_survives(value):
    assert json.loads(compact(decode_at(json.dumps(value, indent=1))[0])) == value


def test_numbers_stay_as_written():
    text = "[1.10,1e400,-0,0.12345678901234567890123]"
    assert compact(decode_at(text)[0]) == text


def test_a_missing_key_is_not_taken_for_null():
    items = [{"a": None}, {"a": None}, {}]
    assert json.loads(compact(items)) == items


def test_text_of_several_lines_loses_its_escapes_unless_its_end_would_be_unclear():
    code = 'if a {\n\tsay("b")\n}\n\nend'
    assert compact(code) == f'"""{code}"""'
    for unclear in (f'{code}"', f'"""{code}', f"{code}\r"):
        assert json.loads(compact(unclear)) == unclear


def test_lines_around_a_document_stay():
    text = shown(f"warning: old token\n{json.dumps(RUNS, indent=2)}\n[done] 20 runs\n")
    assert text.startswith("warning: old token\n[20 objects")
    assert "\n]\n[done] 20 runs\n" in text


@pytest.mark.parametrize(
    "output",
    [
        json.dumps(RUNS, indent=2)[:-40],
        '{"a":' + "[" * 1_500,
        "{\n" + '    "same": "key",\n' * 40 + '"a": 1}',
    ],
    ids=["cut", "deep", "repeated-key"],
)
def test_what_cannot_be_read_whole_is_left_alone(output):
    assert shown(output) == output


@pytest.mark.parametrize("command", ["cat runs.json", "jq . runs.json", "git show HEAD:runs.json"])
def test_a_printed_file_keeps_its_layout(command):
    assert summarize(json.dumps(RUNS, indent=2), command, 0, raw_hint=HINT).text is None


def test_replies_of_the_github_api_keep_what_people_wrote():
    *replies, note, _ = shown(json.dumps(COMMENT) * 4, "gh api a; gh api b").splitlines()
    assert list(map(json.loads, replies)) == [{"id": 7, "user": {"login": "dev"}, "body": "Fix\nthis"}] * 4
    assert note.startswith("… API links")


@pytest.mark.parametrize("command", ["gh api x --jq .", "./list-nodes"])
def test_links_stay_if_they_were_chosen_or_are_not_githubs(command):
    assert shown(json.dumps([COMMENT] * 4, indent=2), command).count("https://example.com/7") == 4


def test_run_passes_json_on_whole_since_a_program_may_be_reading(threescore):
    text = json.dumps(RUNS, indent=2)
    assert threescore("run", "--", "printf", "%s", text).out == text


def test_objects_inside_the_rows_give_columns_of_their_own():
    items = [{"n": n, "author": {"login": f"dev{n}", "team": {"id": 7}}, "meta": {}} for n in range(3)]
    assert compact(items).splitlines()[:2] == [
        '[3 objects, each with "n","author"."login","author"."team"."id","meta":',
        '0,"dev0",7,{}',
    ]


def test_an_object_that_is_missing_from_one_row_stays_an_object():
    items = [{"author": {"login": "a"}}, {"author": None}, {"author": {"login": "b"}}]
    assert compact(items).splitlines()[1:4] == ['{"login":"a"}', "null", '{"login":"b"}']


def test_a_long_value_that_the_row_above_has_too_is_not_repeated():
    one, other = "a" * 40, "b" * 40
    rows = compact([{"sha": sha, "ok": True} for sha in (one, one, other, one)]).splitlines()[1:-1]
    assert rows == [f'"{one}",true', "<as above>,true", f'"{other}",true', f'"{one}",true']
