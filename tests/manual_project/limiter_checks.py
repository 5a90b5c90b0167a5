"""The failing test run that the manual summarises."""

import pytest


def refill(tokens, seconds):
    return min(tokens + seconds, 20)


@pytest.mark.parametrize("seconds", range(73))
def test_the_burst_is_capped(seconds):
    assert refill(0, seconds) <= 20


def test_refill():
    assert refill(3, seconds=5) == 13
