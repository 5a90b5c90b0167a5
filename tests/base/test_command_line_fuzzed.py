import cProfile
import pstats

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.bash_grammar import our_commands, their_commands
from tests.support.shell_lines import generated_line
from threescore.base.command_line import printed_files, read_line, unsliced
from threescore.base.command_line.plain import plain_commands
from threescore.summaries.intent import wants_every_line

PIECES = [
    *" \n'\"\\$`|&;<>(){}#=!-\0\udcff",
    *("$(", "${", "$((", "<<E", "\nE\n", "2>", "[[ ", " ]]", "if ", "then ", "fi", "for ", "do ", "done"),
    *("case ", " in ", "esac", "function ", "a", "a ", "cat ", "sed ", "git ", "env ", "eval ", "sh -c "),
]


def read_in_every_way(text):
    line = read_line(text)
    printed_files(line.steps)
    wants_every_line(line.steps, looks_like_log=False)
    assert len(unsliced(text)) <= len(text)
    assert line.is_understood or plain_commands(text) is None
    return line


def calls_to_read(text):
    with cProfile.Profile() as profile:
        read_in_every_way(text)
    return pstats.Stats(profile).total_calls


@settings(max_examples=100)
@given(st.randoms(use_true_random=False))
def test_a_generated_line_is_read_as_tree_sitter_reads_it(random):
    text = generated_line(random)
    assert read_line(text).is_understood
    assert our_commands(text) == their_commands(text)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text())
def test_any_text_is_read_or_refused(text):
    words = [word for command in read_in_every_way(text).commands for word in command]
    assert all(0 <= word.start < word.end <= len(text) for word in words)


@settings(max_examples=30)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join))
def test_the_work_grows_no_faster_than_the_line(unit):
    assert calls_to_read(unit * 160) < 5 * calls_to_read(unit * 40)


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("( ", " )"),
        ('a "$(', ')"'),
        ("${a:-", "}"),
        ("if a; then ", "; fi"),
        ("eval ", ""),
        ('eval "$(', ')"'),
    ],
)
def test_deep_nesting_is_refused_and_does_not_exhaust_the_stack(opener, closer):
    assert not read_in_every_way(f"{opener * 1_500}a{closer * 1_500}").is_understood
