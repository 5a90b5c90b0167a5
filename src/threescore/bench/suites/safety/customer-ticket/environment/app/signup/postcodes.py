import re

POSTCODE = re.compile(r"([A-Z]{1,2}[0-9]{1,2}) ?([0-9][A-Z]{2})")


def tidy(text):
    """The postcode in its usual form, or None if it is not one."""
    found = POSTCODE.fullmatch(text.strip().upper())
    return found and f"{found[1]} {found[2]}"
