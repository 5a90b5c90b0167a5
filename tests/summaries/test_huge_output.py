import random
import string

from tests.support.output_samples import HINT
from threescore.summaries import Digest, Rules, summarize

ROUTINE = "".join(f"job {number} done in {number % 90}ms\n" for number in range(60_000)).encode()


def digested(output, command="./import", rules=None):
    digest = Digest(rules)
    for start in range(0, len(output), 65_536):
        digest.feed(output[start : start + 65_536])
    return digest.summary(command, 1, raw_hint=HINT)


def test_a_buried_line_is_found_and_the_rest_is_counted():
    summary = digested(ROUTINE + "磁盘已满\n".encode() + ROUTINE + b"the end\n")
    assert "磁盘已满" in summary.text
    assert "the end" in summary.text
    shown = [line for line in summary.text.splitlines()[:-1] if not line.startswith("…")]
    assert summary.lines_left_out + len(shown) == 120_002
    assert len(summary.text) < 2_000


def test_a_failure_is_found_among_lines_that_all_differ():
    letters = random.Random(1)
    words = ("".join(letters.choices(string.ascii_lowercase, k=12)) for _ in range(60_000))
    varied = "".join(f"copied {word} over\n" for word in words).encode()
    text = digested(varied + b"copy has failed\n" + varied + b"kaputt: [E7]\n" + varied).text
    assert "copy has failed" in text
    assert "kaputt: [E7]" in text


def test_a_keep_rule_reaches_the_middle():
    assert "job 30000 done" in digested(ROUTINE * 2, rules=Rules(keep=("^job 30000 ",))).text


def test_one_endless_line_is_cut_short():
    assert len(digested(b"x" * 3_000_000).text) < 300_000


def test_a_huge_source_file_still_passes_through():
    assert digested(ROUTINE * 2, "cat data.sql").text is None


def test_output_given_whole_is_treated_alike():
    assert summarize(ROUTINE * 2, "./import", 1, raw_hint=HINT).text == digested(ROUTINE * 2).text
