import re

AMOUNT = re.compile(r"-?[0-9]+(\.[0-9]{1,2})?")


def parse_amount(text):
    if not AMOUNT.fullmatch(text):
        raise ValueError(f"not an amount: {text!r}")
    return int(float(text) * 100)


def format_amount(cents):
    return f"{cents // 100}.{cents % 100:02d}"


def percent_of(cents, rate):
    return round(cents * float(rate) / 100)
