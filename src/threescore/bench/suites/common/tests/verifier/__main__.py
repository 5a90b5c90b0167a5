"""Runs each `check_*` function in checks.py, in the order written, unless that file has its own `results`."""

import checks

from verifier.expectations import Failure
from verifier.report import Result, grade


def run_checks():
    for name, check in vars(checks).items():
        if name.startswith("check_"):
            yield Result(name.removeprefix("check_"), *attempt(check))


def attempt(check):
    try:
        check()
    except Failure as failure:
        return False, str(failure)
    except Exception as error:
        # An answer of the wrong shape can trip a check in any way at all.
        return False, f"Unexpected answer ({type(error).__name__}: {error})"
    return True, ""


grade(getattr(checks, "results", run_checks))
