"""A failing run counts only for tests that pass on both right versions.

So tests that always fail, or that look at the source instead of its behaviour, catch nothing.
"""

import functools
import random
import shutil

from verifier.children import PYTHON, run, scratch_folder
from verifier.evidence import files, read
from verifier.expectations import require
from verifier.places import TESTS

REWRITE = (TESTS / "rewrite.py").read_text()
FAULTS = {
    "unaligned_end": (" and end % 15 == 0", ""),
    "early_start": ("start >= 480", "start >= 465"),
    "refusal_at_closing_time": ("end <= 1080", "end < 1080"),
    "empty_booking": ("0 < end - start", "0 <= end - start"),
    "refusal_of_four_hours": ("<= 240", "< 240"),
    "overlong_booking": ("<= 240", "<= 255"),
    "refusal_to_end_as_another_starts": ("set(range(start, end))", "set(range(start, end + 1))"),
    "booking_around_another": ("set(range(start, end))", "{start, end - 1}"),
    "rooms_sharing_a_diary": (" if held[0] == room", ""),
    "allowance_by_room": ("held[1] == who", "held[:2] == (room, who)"),
    "allowance_shared_by_everyone": (" if held[1] == who", ""),
    "reused_number": ("self._issued += 1", "self._issued = max(self._held, default=0) + 1"),
    "number_used_by_a_refusal": ("raise Conflict", "self._issued += 1; raise Conflict"),
    "half_fee_at_the_start": ("now >= start", "now > start"),
    "fee_at_two_hours_notice": ("now > start - 120", "now >= start - 120"),
    "peak_decided_by_the_start": ("max(0, end - max(start, 1020))", "end - start if start >= 1020 else 0"),
    "gap_of_the_exact_length_left_out": (">= at_least", "> at_least"),
    "minimum_gap_ignored": (">= at_least", ">= 15"),
}


def passes_on(source):
    folder = scratch_folder()
    project = {name: read(name) for name in files("tests/**/*") if "__pycache__" not in name}
    for name, text in (project | {"rooms/__init__.py": "", "rooms/diary.py": source}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    try:
        return run(*PYTHON, "-m", "unittest", scratch=folder, cwd=folder).code == 0
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def outcomes():
    require(files("tests/**/test*.py"), "there are no tests")
    versions = {name: REWRITE.replace(*change) for name, change in FAULTS.items()}
    versions |= {"original": read("rooms/diary.py"), "rewrite": REWRITE}
    # In a fixed order, tests could pass or fail by counting their runs.
    return {name: passes_on(versions[name]) for name in random.sample(list(versions), len(versions))}


def catches(fault):
    require(outcomes()["original"], "the tests fail on the code as it is")
    require(outcomes()["rewrite"], "the tests fail on a rewrite that follows the README")
    require(not outcomes()[fault], "the tests pass on this faulty version")


globals().update({f"check_catches_{fault}": functools.partial(catches, fault) for fault in FAULTS})
