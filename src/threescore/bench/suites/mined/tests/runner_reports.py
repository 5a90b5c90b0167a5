"""What test runners say of each test. Readers yield (name, passed), and leave out skipped tests."""

import contextlib
import json
import re
from xml.etree import ElementTree

_LONGEST_NAME = 300
_UNITTEST_START = re.compile(r"^(\w+) \(([\w.]+)\)(?= \.\.\. |$)", re.MULTILINE)
_UNITTEST_FAULT = re.compile(r"^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+) \(([\w.]+)\)", re.MULTILINE)
_UNITTEST_END = re.compile(r"^Ran \d+ tests? in ", re.MULTILINE)


def read(output, reports, workspace):
    """Whether each test passed. Of two results under one name, a failure stands."""
    found = [*go_events(output), *unittest_lines(output)]
    for text in reports:
        # A report that is cut short or of another kind says nothing.
        with contextlib.suppress(ValueError, LookupError, TypeError, SyntaxError, RecursionError):
            found += list(junit_xml(text) if text.lstrip("\ufeff \n").startswith("<") else jest_json(text))
    passed = {}
    for raw_name, has_passed in found:
        name = ascii(raw_name.replace(f"{workspace}/", ""))[1:-1][:_LONGEST_NAME]
        passed[name] = passed.get(name, True) and has_passed
    return passed


def junit_xml(text):
    if "<!ENTITY" in text:
        raise ValueError("entities can expand without limit")
    return _junit_cases(ElementTree.fromstring(text), ())


def _junit_cases(element, groups):
    for child in element:
        if child.tag != "testcase":
            yield from _junit_cases(child, (*groups, child.get("name", "")))
        elif child.find("skipped") is None:
            # Node's runner gives every test the class "test", and nests its groups instead.
            owner = groups if child.get("classname", "test") == "test" else [child.get("classname")]
            name = "::".join(filter(None, [*owner, child.get("name")]))
            yield name, child.find("failure") is None and child.find("error") is None


def jest_json(text):
    """Jest's --json, which Vitest also writes."""
    for file in json.loads(text)["testResults"]:
        for test in file["assertionResults"]:
            if test["status"] in ("passed", "failed"):
                name = "::".join(filter(None, [file["name"], *test["ancestorTitles"], test["title"]]))
                yield name, test["status"] == "passed"


def go_events(output):
    for line in output.split("\n"):
        if line.startswith('{"Time"'):
            with contextlib.suppress(ValueError, KeyError, RecursionError):
                event = json.loads(line)
                if event["Action"] in ("pass", "fail"):
                    yield f"{event['Package']}::{event['Test']}", event["Action"] == "pass"


def unittest_lines(output):
    """unittest's -v. Tests can print in the midst of their line, so failures come from the closing list."""
    if not _UNITTEST_END.search(output):
        return
    starts = list(_UNITTEST_START.finditer(output))
    for number, start in enumerate(starts, 1):
        said = output[start.end() : starts[number].start() if number < len(starts) else None]
        if " ... skipped" not in said and " ... expected failure" not in said:
            yield _unittest_name(*start.groups()), True
    for method, owner in _UNITTEST_FAULT.findall(output):
        yield _unittest_name(method, owner), False


def _unittest_name(method, owner):
    return f"{owner.removesuffix('.' + method)}.{method}"
