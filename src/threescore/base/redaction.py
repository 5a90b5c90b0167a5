"""Masks secrets in text that we store. It goes by names and shapes, so a bare password gets through."""

MASK = "[redacted]"
# Raise it when more is masked, and what is already stored is masked again.
MASKING_VERSION = 2

# A name that says it is a secret has one of these in it.
_NAME_CLUES = ("key", "token", "secret", "pass", "pw", "cred", "auth")
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
_LONGEST_NAME = 80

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
    (("://",), r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,500})@"),
    (
        ("bearer ", "basic "),
        r"(?i)(?:\bbearer|authorization: {0,4}basic) (?P<secret>(?=[a-z]*[^a-z\s])[\w.~+/=-]{12,})",
    ),
    (("-u ", "--user "), r"""\s(?:-u|--user) ["']?[^\s:]{1,100}:(?P<secret>[^\s"']+)"""),
    (("password is",), r"""(?i)password is (?P<secret>"[^"\n]+"|'[^'\n]+'|(?=\S*\d)\S*[^\s.,])"""),
)
_CLUES = tuple({clue for clues, _ in _SHAPES for clue in clues})


def mask_secrets(text: str) -> str:
    lowered = _lowered(text)
    if present := {clue for clue in _CLUES if clue in lowered}:
        for clues, pattern in _SHAPES:
            if found := present.intersection(clues):
                text = _masked(text, _shaped_like(pattern, found, text, lowered))
                lowered = _lowered(text)
    if names := _names_with_values(lowered):
        from threescore.base.named_secrets import secret_after

        text = _masked(text, [span for name in names if (span := secret_after(text, *name))])
    return text


def _lowered(text: str) -> str:
    """In ASCII, which is quick to search and keeps every character in its place."""
    return text.encode("ascii", "replace").lower().decode()


def _shaped_like(pattern: str, clues: set[str], text: str, lowered: str) -> list[tuple[int, int]]:
    """Searching by pattern is slow beside looking for a clue, and a long paste has few lines with one."""
    import re

    lines = set()
    for clue in clues:
        end = 0
        while (found := lowered.find(clue, end)) >= 0:
            end = len(text) if pattern.startswith("(?s)") else lowered.find("\n", found) + 1 or len(text)
            lines.add((lowered.rfind("\n", 0, found) + 1, end))
    matches = (match for line in sorted(lines) for match in re.compile(pattern).finditer(text, *line))
    return [match.span("secret") for match in matches if match["secret"][0] not in "$<{"]


def _names_with_values(lowered: str) -> list[tuple[int, int]]:
    """Where each name is that has a clue in it, and is a flag or is followed by `=` or `:`."""
    names = []
    for clue in _NAME_CLUES:
        end = 0
        while (found := lowered.find(clue, end)) >= 0:
            before, after = (
                lowered[max(0, found - _LONGEST_NAME) : found],
                lowered[found : found + _LONGEST_NAME],
            )
            rest = after.lstrip(_NAME_CHARACTERS)
            start = found - len(before) + len(before.rstrip(_NAME_CHARACTERS))
            end = found + len(after) - len(rest)
            if lowered[start] == "-" or rest.lstrip("\\\"'] \t?").startswith(("=", ":")):
                names.append((start, end))
    return sorted(set(names))


def _masked(text: str, spans: list[tuple[int, int]]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in spans:
        if start >= done:
            parts += text[done:start], MASK
        done = max(done, end)
    return "".join(parts) + text[done:]


def mask_fields(stored: object, names: tuple[str, ...], is_inside: bool = False) -> object:
    """A copy of decoded JSON or MessagePack, with all text masked that is under one of these keys."""
    if isinstance(stored, dict):
        return {key: mask_fields(value, names, is_inside or key in names) for key, value in stored.items()}
    if isinstance(stored, list):
        return [mask_fields(item, names, is_inside) for item in stored]
    return mask_secrets(stored) if is_inside and isinstance(stored, str) else stored
