import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threescore.agents.live.setup.jsonc import Document

VALUES = st.recursive(
    st.none() | st.integers(0, 9) | st.text('a"\\/*,}é\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", "", " ", "\n", "\r\n\t", ' // a, "note" }\n', "/* b, ] */"])


def spelled(value, gap):
    """JSON with `gap()` between every two tokens."""
    if isinstance(value, dict):
        members = (
            f"{gap()}{json.dumps(key)}{gap()}:{gap()}{spelled(v, gap)}{gap()}" for key, v in value.items()
        )
        return "{" + (",".join(members) or gap()) + "}"
    if isinstance(value, list):
        return "[" + (",".join(f"{gap()}{spelled(item, gap)}{gap()}" for item in value) or gap()) + "]"
    return json.dumps(value)


def is_subsequence(short, long):
    characters = iter(long)
    return all(character in characters for character in short)


@settings(max_examples=60)
@given(st.lists(VALUES, max_size=3), VALUES, st.data())
def test_adding_only_inserts_and_removing_keeps_every_comment(items, added, data):
    text = spelled({"list": items}, lambda: data.draw(GAPS))

    grown = Document(text).with_item(("list",), added).with_member(("new", "key"), added)
    index = data.draw(st.integers(0, len(items)))
    shrunk = grown.without(("new",)).without(("list", index))

    assert grown.value == {"list": [*items, added], "new": {"key": added}}
    assert is_subsequence(text, grown.text)
    assert shrunk.value == {"list": [item for at, item in enumerate([*items, added]) if at != index]}
    if index == len(items):
        assert "".join(shrunk.text.split()) == "".join(text.split())


@settings(max_examples=100)
@given(st.text('{}[]",:/*\\\n a1\ufeff', max_size=14))
def test_any_text_is_an_object_or_is_refused(text):
    with suppress(ValueError):
        assert isinstance(Document(text).value, dict)


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1,}',
        "[]",
        "{} {}",
        '{"a": NaN}',
        "{} /* open",
        "{'a': 1}",
        '{"a":' * 50_000,
        '"\\' * 99_999,
        "/*" * 99_998,
    ],
    ids=lambda text: text[:12],
)
def test_what_the_agents_could_not_read_is_refused(text):
    with pytest.raises(ValueError):
        Document(text)


def test_an_addition_follows_the_files_own_layout():
    text = '{\r\n\t"a": 1 // one\r\n}'
    assert (
        Document(text).with_item(("b",), 2).text == '{\r\n\t"a": 1, // one\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'
    )


def test_of_two_equal_keys_the_last_is_edited():
    assert Document('{"a": [1], "a": [2]}').with_item(("a",), 3).text == '{"a": [1], "a": [2, 3]}'
