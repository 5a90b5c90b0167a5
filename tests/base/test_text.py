from threescore.base.text import one_line, printable, well_formed


def test_controls_become_visible():
    assert printable("a\x1b[2J\r\n\tb\x9b") == "a␛[2J\n\tb\ufffd"


def test_a_split_pair_is_joined_and_a_lone_half_replaced():
    assert well_formed("\ud83d\ude00 \ud83d") == "😀 \ufffd"


def test_one_line_is_cut_with_an_ellipsis():
    assert one_line("fix\n  the   discount", 12) == "fix the dis…"
