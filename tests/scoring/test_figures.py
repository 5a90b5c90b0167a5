from datetime import date

import pytest

from threescore.scoring import figures


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (figures.number, 12344.5, "12,345"),
        (figures.percent, 0.845, "85%"),
        (figures.compact, 950, "950"),
        (figures.compact, 12_350, "12.4k"),
        (figures.compact, 999_990, "1M"),
        (figures.dollars, 0, "$0.00"),
        (figures.dollars, 1.005, "$1.01"),
        (figures.dollars, 0.004, "$0.004"),
        (figures.dollars, 0.00001, "<$0.001"),
        (figures.dollars, -2, "-$2.00"),
        (figures.duration, 4.25, "4.3 s"),
        (figures.duration, 59.6, "1 min"),
        (figures.duration, 190, "3 min 10 s"),
        (figures.duration, 7199, "2 h"),
        (figures.day, date(2026, 3, 1), "1 Mar 2026"),
    ],
)
def test_figures_round_half_up_and_unknown_is_never_zero(write, value, text):
    assert write(value) == text
    assert write(None) == "unknown"
