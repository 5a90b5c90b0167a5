"""Masks secrets in text that we store. It goes by shape, so an unlabelled password gets through."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

MASK = "[redacted]"

_VALUE = r"""(?P<secret>"[^"\n]{4,500}"|'[^'\n]{4,500}'|[^\s"'`,;&|)}\]]{4,})"""
_LABELS = ("key", "token", "secret", "passw", "pwd", "credential")
_LABEL = (
    r"(?:(?:api|access|secret|private|account|license)[_-]?key|_key|token|secret"
    r"|passw(?:or)?d|_pwd|credentials?)"
)
_ASSIGNMENT = rf"""(?i){_LABEL}["']? ?(?P<joint>=|: ?) ?{_VALUE}"""
# From a clue to the "=" or ":" of an assignment, at most: `credentials" =`.
_LONGEST_LABEL = 14

# (clues, pattern). A pattern runs only when the lower-cased text has one of its clues, which keeps
# `re` out of most hooks and most of a sync.
_SHAPES = (
    (
        ("private key",),
        r"(?s)(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z))",
    ),
    (
        ("sk-", "k_live_", "k_test_"),
        r"\b(?P<secret>sk-(?=[\w-]{0,200}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{16,})",
    ),
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"),
        r"\b(?P<secret>gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,})",
    ),
    (("akia", "asia", "aiza"), r"\b(?P<secret>A[KS]IA[0-9A-Z]{16}\b|AIza[\w-]{30,})"),
    (
        ("xox", "npm_", "hf_", "pypi-"),
        r"\b(?P<secret>xox[a-z]-[\w-]{10,}|(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,})",
    ),
    (("eyj",), r"(?<![\w-])(?P<secret>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)"),
    (("://",), r"://[^\s/:@]{0,200}:(?P<secret>[^\s/@]{1,500})@"),
    (
        ("bearer ", "basic "),
        r"(?i)(?:\bbearer|authorization: {0,4}basic) (?P<secret>(?=[a-z]*[^a-z\s])[\w.~+/=-]{12,})",
    ),
    (("-u ", "--user "), r"""\s(?:-u|--user) ["']?[^\s:]{1,100}:(?P<secret>[^\s"']+)"""),
    (_LABELS, _ASSIGNMENT),
    (_LABELS, rf"(?i)--[a-z-]{{0,20}}{_LABEL} (?!-){_VALUE}"),
    (("password is",), rf"(?i)password is(?P<joint> ){_VALUE}"),
)
_CLUES = tuple({clue for clues, _ in _SHAPES for clue in clues})


def mask_secrets(text: str) -> str:
    lowered = _lowered(text)
    if present := {clue for clue in _CLUES if clue in lowered}:
        for clues, pattern in _SHAPES:
            if not present.isdisjoint(clues):
                lines = _lines_with(present.intersection(clues), lowered, assigned=pattern is _ASSIGNMENT)
                if lines and (masked := _mask_shape(text, lines, pattern)) != text:
                    text, lowered = masked, _lowered(masked)
    return text


def _lowered(text: str) -> str:
    """In ASCII, which is quick to search and keeps every character in its place."""
    return text.encode("ascii", "replace").lower().decode()


def _lines_with(clues: set[str], lowered: str, *, assigned: bool) -> list[tuple[int, int]]:
    """Searching by pattern is slow beside looking for a clue, and a long paste has few lines with one."""
    lines = set()
    for clue in clues:
        end = 0
        while (found := lowered.find(clue, end)) >= 0:
            label = lowered[found : found + _LONGEST_LABEL]
            if assigned and "=" not in label and ":" not in label:
                end = found + 1
                continue
            end = lowered.find("\n", found) + 1 or len(lowered) + 1
            lines.add((lowered.rfind("\n", 0, found) + 1, end - 1))
    return sorted(lines)


def _mask_shape(text: str, lines: list[tuple[int, int]], pattern: str) -> str:
    import re

    substitute = re.compile(pattern).sub
    if pattern.startswith("(?s)"):
        return substitute(_mask, text)
    parts: list[str] = []
    done = 0
    for start, end in lines:
        parts += text[done:start], substitute(_mask, text[start:end])
        done = end
    return "".join(parts) + text[done:]


def _mask(found: Match[str]) -> str:
    whole, secret = found[0], found["secret"]
    if secret.lstrip("\"'").startswith(("$", "<", "{", MASK[:-1])) or _is_prose_or_code(found):
        return whole
    start = found.start("secret") - found.start()
    return whole[:start] + MASK + whole[start + len(secret) :]


def _is_prose_or_code(found: Match[str]) -> bool:
    """In "token: expired" and "token = next(it)" the label is followed by no secret."""
    joint, secret = found.groupdict().get("joint"), found["secret"]
    if joint is None or secret[0] in "\"'":
        return False
    is_assignment = joint == "=" and " " not in found[0]
    return "(" in secret or not (is_assignment or any(character.isdigit() for character in secret))
