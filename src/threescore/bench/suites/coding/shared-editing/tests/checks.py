import random

from verifier.children import Probes
from verifier.expectations import expect, raises

app = Probes("probes.mjs")
SYNC = ["sync"]


def ends_as(expected, text, *steps):
    expect(app.play(text, steps)["texts"], [expected] * 4)


def schedules(*actions):
    """100 seeded games, in which each inserted character is unique."""
    chance = random.Random(1)
    return [[step(chance, actions, number) for number in range(40)] for _ in range(100)]


def step(chance, actions, number):
    action, who = chance.choice(actions), chance.randrange(3)
    inserted = (chr(0x100 + number) + chr(0x200 + number))[: chance.randrange(3)]
    return (
        [action, who, chance.randrange(99), chance.randrange(4), inserted]
        if action == "splice"
        else [action, who]
    )


def check_compose():
    expect(app.compose([1, "XYZ", 2], [2, -1, 1, -1, 1, "!"]), [1, "XZ", -1, 1, "!"])
    expect(app.compose([1, "7", 1], [1, -1, 1]), [2])


def check_results_are_in_normal_form():
    expect(app.compose([-1, 0, "1", "", 1, 1], [1, "2", -1, 1]), ["12", -2, 1])
    expect(app.transform([-1, "1", 1], ["2", 2]), [["1", 1, -1, 1], [1, "2", 1]])
    expect(app.transform([], [""]), [[], []])


def check_tied_insertions():
    expect(app.transform([1, "A", 1], [1, "BB", 1]), [[1, "A", 3], [2, "BB", 1]])


def check_overlapping_deletions():
    expect(app.transform([1, -3, 2], [2, -3, 1]), [[1, -1, 1], [1, -1, 1]])


def check_insertion_inside_a_deletion():
    expect(app.transform([-4], [2, "X", 2]), [[-2, 1, -2], ["X"]])


def check_edits_that_do_not_fit():
    for function in (app.compose, app.transform):
        for pair in (([2], [3]), ([3, "x"], [2])):
            with raises("RangeError", about=str(pair)):
                function(*pair)


def check_server_rebases_old_edits():
    seen = app.serve("ab", [[0, [1, "X", 1]], [0, [1, "Y", 1]], [1, [2, -1]], [0, [1, "Z", 1]]])
    expect(seen, {"answers": [[1, "X", 1], [2, "Y", 1], [3, -1], [3, "Z"]], "text": "aXYZ"})


def check_server_refuses_bad_messages():
    seen = app.serve("ab", [[1, [2]], [-1, [2]], [0, [5]], [0, [2, "c"]], [0, [3]], [1, [-1, 2]]])
    expect(seen, {"answers": [*["RangeError"] * 3, [2, "c"], "RangeError", [-1, 2]], "text": "bc"})


def check_waiting_edits_go_as_one_message():
    seen = app.play("", [["edit", 0, ["a"]], ["edit", 0, [1, "b"]], ["edit", 0, [2, "c"]]])
    expect(seen["sent"], [{"revision": 0, "edit": ["a"]}, {"revision": 1, "edit": [1, "bc"]}])


def check_clients_converge_and_lose_nothing():
    games = schedules("splice", "splice", "up", "down", "down")
    for game, seen in zip(games, app.playAll("abcdef", games), strict=True):
        typed = "abcdef" + "".join(step[4] for step in game if step[0] == "splice")
        expect(seen["texts"], seen["texts"][:1] * 4)
        expect(sorted(seen["texts"][0]), sorted(set(typed) - set(seen["erased"])))


def check_undo_goes_back_step_by_step():
    edits = [["edit", 0, [1, "XY", -1, 1]], ["edit", 0, [-2, 2]]]
    ends_as("aXYc", "abc", *edits, ["undo", 0])
    ends_as("abc", "abc", *edits, ["undo", 0], SYNC, ["undo", 0], ["undo", 0], ["undo", 1])


def check_undo_keeps_the_work_of_others():
    ends_as("a-b", "ab", ["edit", 0, [1, "XYZ", 1]], SYNC, ["edit", 1, [2, "-", 1, -1, 1]], SYNC, ["undo", 0])


def check_deep_undo_after_remote_edits():
    mine = [["edit", 0, [1, -2, 3]], ["edit", 0, ["123", 4]]]
    theirs = [["edit", 1, [5, "X", 1]], ["up", 1], ["down", 0]]
    ends_as("abcdeXf", "abcdef", *mine, *theirs, ["undo", 0], ["undo", 0])


def check_clients_converge_with_undo():
    for seen in app.playAll("abcdef", schedules("splice", "splice", "undo", "up", "down", "down")):
        expect(seen["texts"], seen["texts"][:1] * 4)


def check_taking_turns_still_works():
    ends_as("bXd!", "abcd", ["edit", 0, [2, "X", -1, 1]], SYNC, ["edit", 1, [-1, 3, "!"]])
    with raises("RangeError"):
        app.apply("abc", [2])
