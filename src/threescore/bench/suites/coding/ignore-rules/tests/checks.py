from verifier.children import Probes
from verifier.expectations import expect

app = Probes("probes.py")


def sorts(rules, kept, dropped, nested=None):
    """With these rules at the top, and `nested` ones by folder, exactly the `kept` files are selected."""
    ignore_files = {f"{folder}/.backupignore": text for folder, text in (nested or {}).items()}
    ignore_files[".backupignore"] = rules
    seen = app.selection(dict.fromkeys([*kept, *dropped], "") | ignore_files)
    expect([path for path in seen["selected"] if path not in ignore_files], sorted(kept), repr(rules[:40]))
    return seen


def check_slashes_anchor_a_rule():
    sorts("/a.txt\ndoc/*.md", ["x/a.txt", "x/doc/b.md", "doc/x/b.md"], ["a.txt", "doc/b.md"])
    sorts("a/b?c\na/d[!x]e", ["a/b/c", "a/d/e"], ["a/b-c", "a/d-e"])


def check_rules_match_folders():
    sorts("build/\ntmp", ["x/build", "builds/a"], ["build/a", "y/build/z/a", "tmp/a", "x/tmp"])


def check_last_match_decides():
    sorts("*.log\n!keep*.log\nkeep-not.log", ["keep.log", "x/keep1.log"], ["a.log", "keep-not.log"])
    sorts("*\n!*/\n!*.py", ["a.py", "x/y/b.py"], ["a.txt", "x/y/b.txt"])
    sorts("*.log\n!logs", ["logs/a.txt"], ["logs/a.log"])


def check_excluded_folder_cannot_be_reentered():
    sorts("out/\n!out/keep\nlib/*\n!lib/keep", ["lib/keep"], ["out/keep", "lib/other"], {"out": "!keep"})


def check_excluded_folder_is_not_touched():
    seen = sorts("cache/", ["a"], ["x/cache/deep/b"], {"x/cache": "c"})
    expect([path for path in seen["touched"] if "cache" in path], [])


def check_double_stars():
    sorts("**/gen/x\na/**/z", ["gen/y", "b/a/z", "a/bz"], ["gen/x", "p/q/gen/x", "a/z", "a/b/c/z"])
    sorts("a/**\n!a/keep\nfile/**", ["a/keep", "file"], ["a/b", "a/c/d"])
    sorts("a/**/", ["a/file"], ["a/b/file"])
    sorts("/a**z\n/b**/c", ["a/z", "b/x/c", "bc"], ["az", "abz", "bx/c"])


def check_nested_files_apply_from_their_folder():
    nested = {"a[1]": "!*.log\n/top\nx/y", "a[1]/b": "*.log"}
    kept = ["a[1]/c.log", "top", "a[1]/b/top", "x/y", "a1/top"]
    sorts("*.log", kept, ["c.log", "a[1]/b/c.log", "a[1]/top", "a[1]/x/y", "z/c.log", "A/c.log"], nested)
    sorts("", ["sub/a"], ["sub/sub/b"], {"sub": "sub"})


def check_character_classes():
    sorts("[a-cx]1\n[!a-c]2\n[^a]3", ["d1", "-1", "b2", "a3"], ["b1", "x1", "d2", "b3"])
    sorts("[]a]1\n[a-]2\n[-a]3\n[!]]4", ["b1", "b2", "]4"], ["]1", "a1", "-2", "-3", "a4"])
    sorts("[z-ax]1\n[a\\-c]2\n[\\]]3\n[\\d]4", ["m1", "z1", "b2", "74"], ["x1", "-2", "]3", "d4"])


def check_escapes():
    sorts("\\#a\n\\!b\nc\\*\nd\\\\\n#e", ["cx", "#e"], ["#a", "!b", "c*", "d\\"])


def check_spaces_and_line_endings():
    rules = "a  \r\nb\\  \r\n c\r\n\r\nd\\\\ \ne/ \n"
    sorts(rules, ["a ", "b", "c", "d\\ "], ["a", "b ", " c", "d\\", "e/x"])


def check_malformed_rules_match_nothing():
    sorts("[a\nb\\\n!\n/\n[]\nc", ["[a", "a", "b", "b\\", "[]"], ["c"])


def check_many_stars_stay_quick():
    sorts("*a" * 30 + "*b\n/c", ["a" * 200, "x/c"], ["a" * 200 + "b", "c"])


def check_many_double_stars_stay_quick():
    deep = "a/" * 60
    sorts("**/a/" * 20 + "b", [deep + "c"], [deep + "b"])


def check_plain_rules_still_work():
    sorts("# Logs\n*.log\n\nv?.(1)+", ["a.LOG", "alog", "v10.(1)+"], [".log", "x/y/a.log", "v1.(1)+"])


def check_ignore_files_are_backed_up():
    expect(app.selection({"b": "", "a/.backupignore": "c"})["selected"], ["a/.backupignore", "b"])
