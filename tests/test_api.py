import doctest

import threescore
from tests.support.places import ROOT

PAGE = ROOT / "docs/api.md"


def test_the_documented_examples_hold():
    results = doctest.testfile(str(PAGE), module_relative=False)
    assert (results.failed, results.attempted > 10) == (0, True)


def test_every_public_name_is_documented():
    assert [name for name in threescore.__all__ if name not in PAGE.read_text()] == []
