"""Valid shell lines, generated from a grammar."""

_WORDS = (
    *("a.py", "-n", "--x=1", "*.md", "é", "a#b", "done", "'a; b'", "'\"'", '"it\'s | x"', '"a\\"b"', "a\\ b"),
    *("$x", '"$x"', "${x:-y}", '"${x%%/*}"', "$((1 + 2))", "$'a\\'b'", "{a,b}", "~/x"),
)
_SUBSTITUTIONS = ("$( {} )", '"$( {} )"', "<( {} )")
_REDIRECTIONS = ("", "", "", " >out", " 2>&1", " <in", " >>out 2>/dev/null", " &>out")
_COMPOUNDS = (
    *("{} && {}", "{} || {}", "{} | {}", "{} |\n{}", "( {}; {} )", "{{ {}\n{}; }}", "( {} & {} )"),
    *("if {}; then {}; else {}; fi", "while {}; do {}; done", "for x in a 'b c'\ndo {}; {}; done"),
    *("case $x in a|b) {};; *) {};; esac", "{{ {} # it's (a comment\n{}; }}", "[[ -f a && $x == b ]] && {}"),
    *("{{ f() {{ {}; }}; {}; }}", "{{ cat <<'END'\nit's $(text\nEND\n{}; }}", "{{ x=`pwd`; {}; }}"),
)


def generated_line(random, depth=3):
    if depth and random.random() < 0.6:
        return random.choice(_COMPOUNDS).format(*(generated_line(random, depth - 1) for _ in range(3)))
    words = [random.choice(("cat", "git", "./run", "A=1 make", '"ls"'))]
    words += [random.choice(_WORDS) for _ in range(random.randrange(4))]
    if depth and random.random() < 0.3:
        words.append(random.choice(_SUBSTITUTIONS).format(generated_line(random, depth - 1)))
    return " ".join(words) + random.choice(_REDIRECTIONS)
