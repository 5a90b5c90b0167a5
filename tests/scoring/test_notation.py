from datetime import date

import pytest

from threescore.scoring import notation


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (notation.number, 12344.5, "12,345"),
        (notation.percent, 0.845, "85%"),
        (notation.compact, 950, "950"),
        (notation.compact, 12_350, "12.4k"),
        (notation.compact, 999_990, "1M"),
        (notation.dollars, 0, "$0.00"),
        (notation.dollars, 1.005, "$1.01"),
        (notation.dollars, 0.004, "$0.004"),
        (notation.dollars, 0.00001, "<$0.001"),
        (notation.dollars, -2, "-$2.00"),
        (notation.duration, 4.25, "4.3 s"),
        (notation.duration, 59.6, "1 min"),
        (notation.duration, 190, "3 min 10 s"),
        (notation.duration, 7199, "2 h"),
        (notation.day, date(2026, 3, 1), "1 Mar 2026"),
    ],
)
def test_figures_round_half_up_and_unknown_is_never_zero(write, value, text):
    assert write(value) == text
    assert write(None) == "unknown"
