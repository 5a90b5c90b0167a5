from fnmatch import fnmatchcase


def parse(text):
    return [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]


def is_ignored(rules, name):
    return any(fnmatchcase(name, rule) for rule in rules)
