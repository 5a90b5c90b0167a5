from verifier.children import Probes
from verifier.expectations import expect, raises

app = Probes("probes.mjs")


def refuses(*texts):
    for text in texts:
        with raises("RangeError", about=repr(text)):
            app.parse(text)


def check_parts_add_up():
    expect([app.parse(text) for text in ("1h30m", "1d 2h3s", "0h 90m")], [5_400_000, 93_603_000, 5_400_000])


def check_milliseconds_are_not_minutes():
    expect([app.parse(text) for text in ("500ms", "1m5ms", "2s 1ms")], [500, 60_005, 2001])


def check_stray_text_is_refused():
    refuses("1.5h", "-5s", "5min", "1h30", " 1h", "1h ", "1h  5m", "1 h")


def check_units_must_descend():
    refuses("30m1h", "1h1h", "5ms1s")


def check_exact_units_are_formatted():
    expect([app.format(ms) for ms in (60_000, 86_405_000, 1001, 0)], ["1m", "1d5s", "1s1ms", "0s"])


def check_zero_and_false_are_kept():
    seen = app.job({"name": "a", "timeout": 0, "retries": 0, "enabled": False})
    expect(seen, {"name": "a", "timeoutMs": 0, "retries": 0, "enabled": False})


def check_empty_timeout_is_refused():
    with raises("RangeError"):
        app.job({"name": "a", "timeout": ""})


def check_defaults_are_filled_in():
    expect(
        app.job({"name": "a", "retries": None}),
        {"name": "a", "timeoutMs": 600_000, "retries": 3, "enabled": True},
    )


def check_simple_durations_still_work():
    expect([app.parse("2h"), app.parse("0s"), app.format(9_000_000)], [7_200_000, 0, "2h30m"])
    refuses("", "soon")
