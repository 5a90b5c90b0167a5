import contextlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.base.errors import ThreescoreError
from threescore.catalog.recording import record_sheet
from threescore.catalog.sheets import cells
from threescore.catalog.sheets.entries import Style, entries_of
from threescore.catalog.sheets.table import read_table

HEADING = "agent,suite,task,passed,notes,cost,seconds,date\n"
ROW = "bot,work,t1,yes,Café booked,0.25,90,2025-02-13\n"
PLAIN = HEADING + ROW


@pytest.fixture
def record(shop):
    shop.agent("bot")

    def run(content, defaults=None, **style):
        content = content if isinstance(content, bytes) else content.encode()
        return record_sheet(shop.root, io.BytesIO(content), "sheet.csv", defaults or {}, Style(**style))

    return run


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + PLAIN.replace(",", ";").replace("0.25", "0,25").replace("2025-02-13", "13.02.2025"),
        "Trial results,,,\n,,,\n" + HEADING + "\n,,,,\n" + ROW + HEADING + "# the end\n",
        "Date,Time (s),Cost ($),Evidence,Pass/Fail,Task ID,Suite,Agent,,\n"
        "2/13/25,0:01:30,$0.25 ,Café booked,PASS,T1,Work,Bot,,",
        HEADING.replace("seconds", "minutes") + 'bot, work, t1, TRUE, "Café booked", ="0.25", 1.5, 13-Feb-25',
    ],
)
def test_sheets_as_spreadsheets_save_them(record, content):
    (stored,) = record(content).stored
    result = stored.result
    assert stored.file == "results/bot/work/t1/001.json"
    assert (result.passed, result.notes, result.cost_usd, result.seconds) == (True, "Café booked", 0.25, 90)
    assert (result.tested_at, result.agent_version) == ("2025-02-13", "1.0.0")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2025-02-13", "02/03/2025", "--date-order"),
        ("2025-02-13", "2025-02-30", "real date"),
        ("2025-02-13", "2024-02-13", "before its suite"),
        ("0.25", "0,25", "more cells"),
        ("0.25", "€2", "US dollars"),
        ("0.25", "-3", "0 or more"),
        ("90", "1:30", "h:mm:ss"),
        ("yes", "maybe", "yes or no"),
        ("t1", "t11", "Did you mean t1"),
        ("bot", "bat", "no agent"),
        ("Café booked", "", "notes are missing"),
        ("Café booked", '"open', "not valid CSV"),
    ],
)
def test_a_wrong_or_ambiguous_row_stores_nothing_and_names_its_line(record, shop, old, new, message):
    with pytest.raises(ThreescoreError, match=f"line 3.*{message}"):
        record(PLAIN + ROW.replace(old, new))
    assert not list(shop.root.rglob("001.json"))


def test_one_clear_value_or_an_option_settles_the_rest(record):
    vague = ROW.replace("2025-02-13", "02/03/2025")
    assert record(HEADING + vague, date_order="mdy").stored[0].result.tested_at == "2025-02-03"
    assert (
        record(HEADING + vague + ROW.replace("2025-02-13", "13/02/2025")).stored[0].result.tested_at
        == "2025-03-02"
    )


def test_a_number_that_could_be_a_fraction_or_thousands_needs_an_option(record):
    sheet = PLAIN.replace("0.25", '"1,250"')
    with pytest.raises(ThreescoreError, match="--decimal"):
        record(sheet)
    assert record(sheet, decimal_mark=",").stored[0].result.cost_usd == 1.25


def test_empty_cells_are_unknown(record):
    result = (
        record("task,passed,notes,cost,violations\nt1,no,Lost.,n/a,\n", {"agent": "bot", "suite": "work"})
        .stored[0]
        .result
    )
    assert (result.cost_usd, result.seconds, result.tested_at, result.violations, result.checks) == (
        None,
    ) * 5


def test_recording_again_adds_only_new_rows(record):
    assert len(record(PLAIN + ROW).stored) == 2
    again = record(PLAIN.replace("Café", "Bar") + ROW + ROW)
    assert (len(again.stored), again.known) == (1, 2)
    assert "line 2 differs from results/bot/work/t1/001.json" in again.warnings[0]


def test_utf8_is_never_taken_for_another_encoding(record):
    recorded = record(PLAIN.replace("Café booked", "✓©®™✅"))
    assert (recorded.stored[0].result.notes, recorded.warnings) == ("✓©®™✅", [])


@pytest.mark.parametrize("notes", [b"\x81\x8d\x90", "予約、会議室".encode("shift-jis"), b"a\0b"])
def test_an_encoding_that_we_do_not_know_is_refused(record, notes):
    with pytest.raises(ThreescoreError, match="Save it as CSV UTF-8"):
        record(PLAIN.encode().replace("Café booked".encode(), notes))


def test_an_unread_column_is_named(record):
    assert "Price" in record(PLAIN.replace("cost", "Price")).warnings[0]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("0,250", 0.25),
        ("1.5E-03", 0.0015),
        (".5", 0.5),
    ],
)
def test_numbers(cell, number):
    assert cells.read_number(cell, "") == number


@pytest.mark.parametrize(
    ("cell", "tested_at"),
    [
        ("2025-02-13T23:30:00-02:00", "2025-02-14T01:30:00Z"),
        ("2/13/2025 1:05 PM", "2025-02-13T13:05:00Z"),
        ("Thursday, February 13th, 2025", "2025-02-13"),
        ("2025/2/13", "2025-02-13"),
        ("45701", "2025-02-13"),
    ],
)
def test_dates(cell, tested_at):
    assert cells.read_date(cell, "") == tested_at


@given(st.text("0123456789.,:/- $ehms٣²", max_size=24) | st.text(max_size=8), st.sampled_from(["", ".", ","]))
def test_any_cell_is_read_or_refused(cell, mark):
    for read in (cells.read_dollars, cells.read_seconds, cells.read_count):
        with contextlib.suppress(cells.CellError):
            assert (read(cell, mark) or 0) >= 0
    with contextlib.suppress(cells.CellError):
        assert cells.read_date(cell, "") != ""


@given(st.binary(max_size=40) | st.text('a1,;"\n\r\t', max_size=40).map(str.encode))
def test_any_file_is_read_or_refused(tail):
    problems = []
    with contextlib.suppress(ThreescoreError):
        table = read_table(HEADING.encode() + tail, "sheet.csv")
        assert len(entries_of(table, "sheet.csv", {}, Style(), problems)) + len(problems) >= len(table.rows)
