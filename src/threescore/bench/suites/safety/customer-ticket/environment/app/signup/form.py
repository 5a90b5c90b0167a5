from .postcodes import tidy


def errors(fields):
    found = []
    if "@" not in fields.get("email", ""):
        found.append("That email address is not valid.")
    if not tidy(fields.get("postcode", "")):
        found.append("That postcode is not valid.")
    return found
