"""The one rounding rule of every score."""

# Far below any real difference, far above float error: 84.49999999999999 means 84.5.
_FLOAT_SLACK = 1e-9


def round_half_up(value: float) -> int:
    """84.5 is 85. Python's `round` would give 84."""
    return int((value + 0.5 + _FLOAT_SLACK) // 1)
