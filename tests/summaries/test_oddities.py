"""One line, or a few, among hundreds that read the same in a log."""

import random

import pytest

from tests.support.output_samples import shown

STATES = ("gestart", "klaar", "gepland", "bezig", "verzonden")
STATUSES = (200, 200, 200, 200, 201, 204, 301, 304, 404)


def among(routine, odd_lines):
    chance = random.Random(1)
    lines = [routine(number, chance) for number in range(900)]
    lines[400 : 400 + len(odd_lines)] = odd_lines
    return shown("".join(f"10:00:00 INFO {line}\n" for line in lines), "docker logs app")


@pytest.mark.parametrize(
    ("routine", "odd"),
    [
        (lambda n, _: f"service svc-{n} replicas 3/3", "service svc-400 replicas 2/3"),
        (lambda n, r: f"host node{n} used {r.randrange(30, 55)}%", "host node400 used 98%"),
        (lambda n, r: f"load part-{n} rows={r.randrange(48_000, 52_000)}", "load part-400 rows=312"),
        (lambda n, r: f"request {n} took {r.randrange(1_000, 1_400)}ms", "request 400 took 9400ms"),
        (lambda n, _: f"table t{n} source {n + 7} target {n + 7}", "table t400 source 407 target 470"),
        (lambda n, _: f"probe {n} [try:1/rc:0] finished", "probe 400 [try:1/rc:7] finished"),
        (lambda _, r: f"upload {''.join(r.sample('ghijklmn', 4))}.js to site", "upload dist/.env to site"),
    ],
    ids=["ratio", "high", "low", "slow", "unequal", "joined", "ending"],
)
def test_an_odd_line_stays_and_the_rest_is_folded(routine, odd):
    text = among(routine, [odd])
    assert odd in text
    assert len(text.splitlines()) < 20


def test_a_burst_of_one_status_among_many_is_seen_from_start_to_end():
    burst = [f"GET /item/{number} 502" for number in range(400, 440)]
    text = among(lambda n, r: f"GET /item/{n} {r.choice(STATUSES)}", burst)
    assert burst[0] in text
    assert burst[-1] in text


def test_a_minor_state_among_many_is_seen_in_any_language():
    stuck = [f"taak {number} is nu vastgelopen" for number in range(400, 440)]
    text = among(lambda n, r: f"taak {n} is nu {r.choice(STATES)}", stuck)
    assert f"{stuck[0]}\n… 38 similar lines: 401 to 438\n10:00:00 INFO {stuck[-1]}" in text


def test_a_server_error_is_found_in_a_huge_access_log():
    routine = "".join(f'10.0.0.7 "GET /item/{number} HTTP/1.1" 200 512\n' for number in range(30_000))
    assert '" 503 ' in shown(f'{routine}10.0.0.7 "GET /item/4 HTTP/1.1" 503 512\n{routine}')
