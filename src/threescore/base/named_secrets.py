"""Whether a name says that it holds a secret, and how far its value goes."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# `PGPASSWORD` and `DB_PASS`, but not `bypass`, `monkey`, `tests_passed` or `max_tokens`.
_SECRET_WORD = re.compile(
    r"\w*(?:passw(?:or)?d|passphrase|passcode|secret|token)|credentials?|creds|auth|pwd?"
    r"|(?:db|pg|ssh|smtp|mail|root|admin|user|store|key|sql)?pass|(?:api|access|secret|private|auth|app)?key"
)
_NOT_SECRET = re.compile(
    r"^key$|\b(?:public|pub|primary|foreign|sort|partition|cache|row|query|object|hot|short) key"
    r"|\b(?:first|second|last|next|max|min|num|per|eos|bos|pad|tests?|is|has|use|no|skip)"
    r" (?:pass|token|key|auth)$"
)
_KINDS_OF_KEY = re.compile(r"(?i)api|access|secret|private|account|license|signing|encryption|master")
# What may follow the secret word: in a variable, anything but what describes the secret.
_VARIANT = re.compile(r"(?: (?:base|value|hex|b|prod|production|dev|staging|test|old|new|confirmation))*")
_DESCRIPTION = re.compile(
    r" (?:file|path|dir|url|uri|endpoint|host|port|domain|name|id|arn|type|mode|method|provider|header"
    r"|prefix|user|username|length|size|count|rate|limit|budget|ttl|timeout|expiry|enabled|required|command"
    r"|sock|store)s?\b"
)
_JOINT = re.compile(
    r"""(?P<quote>\\*["'])?\]?(?::[ \w|]{1,30}(?= = ))?(?P<joint>=|[ \t]*(?:=>|[:?]?=|:)[ \t]*| +)"""
)
_QUOTED = re.compile(r"""\\"(?:(?!\\").)*\\"|(?:"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\\')+""")
_BLOCK = r"[|>][+-]?(?:\r?\n{indent}[ \t]+[^\r\n]*)+"
_UNQUOTED = re.compile(r"(?:\\ |\S)+")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_LINE_START = re.compile(r"[ \t]*(?:[-+] *|export )?")
_NEXT_TO_VARIABLE = re.compile(r"(?m)^[A-Z][A-Z0-9_]*=\S*\r?$")
_NO_VALUE = re.compile(
    r"(?i:true|false|yes|no|on|off|null|none|nil|undefined)(?:[,\\].*|\W*)|[{\[(\\.*…`]*|=.*|%[+#]?[a-z](?:\W.*)?"
    r"|(?:<[^>]*>|\{.*\})(?:\W*|\\n.*)|<[a-z]+"
    r"|\$(?:[({].*|[A-Z_][A-Z0-9_]*\W*|[a-z_]+\W*|\d)"
)
_CODE = re.compile(
    r"(?:await |new |[&*!(])?[A-Za-z_][A-Za-z_.:?]*(?:\d*[(\[<{](?:.*[)\]>}])?|\.\w+)(?:[\s,;:)}].*)?"
    r"|&?(?i:str|string|bytes|int|number|bool|boolean|any|lambda)\b.*|[{\[(](?:[\s\"'].*)?"
)
# The words that make the `pass` after them a verb, as in "the tests still pass: ...".
_BEFORE_VERB = re.compile(r"(?i)\b(?:tests|checks|specs|suites|they|all|both|must|should|still|now) $")
_NEARBY = 2_000


def secret_after(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Where the value of the name at `start:end` is, if that is a secret."""
    name, joined = text[start:end], _JOINT.match(text, end)
    if not (joined and _says_secret(name)) or (joined["joint"].isspace() and not name.startswith("--")):
        return None
    at, is_tight = joined.end(), joined["joint"] == "=" or joined["joint"].isspace()
    before = text[max(0, start - _NEARBY) : start].rpartition("\n")[2]
    if name.lower() == "pass" and joined["joint"] == ": " and _BEFORE_VERB.search(before):
        return None
    if quoted := _quoted(text, at, before, is_name_quoted=bool(joined["quote"])):
        return quoted if not _NO_VALUE.fullmatch(text[slice(*quoted)].strip("\\\"'")) else None
    indent = before[: len(before) - len(before.lstrip())]
    if block := re.compile(_BLOCK.format(indent=indent)).match(text, at):
        return block.span()
    line = text[at : at + _NEARBY].partition("\n")[0].rstrip()
    starts_line = bool(_LINE_START.fullmatch(before))
    is_variable = name.isupper() or name.startswith("-")
    if not line[:1].strip() or _is_code(line, joined["joint"], is_variable):
        return None
    is_env_file = name.isupper() and _NEXT_TO_VARIABLE.search(text, max(0, start - 200), at + 200)
    takes_line = starts_line and (not is_tight or (is_env_file and line.replace(" ", "").isalnum()))
    value = next((_REST_OF_LINE if takes_line else _UNQUOTED).finditer(text, at))[0].rstrip()
    if joined["quote"] or before.endswith(("?", "&")):  # In JSON or a URL, the next field follows at once.
        value = re.split(r"[,}&\"']", value)[0]
    is_argument = value.endswith((",", ";", ")")) or " =" in joined["joint"]
    value = value.rstrip(",;") if is_variable else _less_closers(value.rstrip(",;"))
    if _NO_VALUE.fullmatch(value) or (joined["joint"].isspace() and value.startswith(("-", "|", "&", ">"))):
        return None
    is_sure = is_tight or starts_line or (name.isupper() and "_" in name)
    return (
        None if _is_ordinary(name, value, is_sure, is_argument and not is_variable) else (at, at + len(value))
    )


def _says_secret(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name)]
    last = max((at for at, word in enumerate(words) if _SECRET_WORD.fullmatch(word)), default=None)
    if last is None or name == "PASS" or _NOT_SECRET.search(" ".join(words[: last + 1])):
        return False
    if name.endswith("Key") and not _KINDS_OF_KEY.search(name):  # In code, most keys are a map's.
        return False
    after = "".join(f" {word}" for word in words[last + 1 :])
    return not _DESCRIPTION.search(after) if name.isupper() else bool(_VARIANT.fullmatch(after))


def _quoted(text: str, at: int, before: str, *, is_name_quoted: bool) -> tuple[int, int] | None:
    """A value in quotes of its own, or one that ends with the quotes around `"NAME=value"`."""
    quote = before[-1:]
    if quote in ('"', "'") and not is_name_quoted:
        end = text.find(quote, at, at + _NEARBY)
        if end >= 0 and "\n" not in text[at:end]:
            return at, end - (text[end - 1] == "\\")
    if not (found := _QUOTED.match(text, at)):
        return None
    goes_on = text[found.end() : found.end() + 1].isalnum() and _UNQUOTED.match(text, found.end())
    return at, (goes_on or found).end()


def _is_code(line: str, joint: str, is_variable: bool) -> bool:
    if is_variable and (joint == "=" or joint.isspace()):
        return False
    return bool(_CODE.fullmatch(line)) or (":=" in joint and not is_variable)


def _less_closers(value: str) -> str:
    """Without the bracket or quote that closes what the name stands in."""
    is_closer = value[-1:] in ")\"'`" and value.count(value[-1:]) > 2 * value.count("(")
    return value[:-1] if is_closer else value


def _is_ordinary(name: str, value: str, is_sure: bool, may_be_code: bool) -> bool:
    """Counts, folders, variables in code and words in prose: `pass=12`, `token=token)`, `token: expired`."""
    is_password = "passw" in name.lower() or (name.isupper() and "_PASS" in name)
    if value.replace(".", "").removesuffix("%").isdigit():
        return len(value) < 6 and not is_password
    if value.startswith(("/", "./", "~/")) and name.lower().endswith(("pwd", "credentials")):
        return True
    if not is_sure and (name.lower() == "auth" or value.startswith("/")):
        return True
    if not re.fullmatch(r"[^\W\d]+(?:[ '-][^\W\d]+)*[.!?]?", value):
        return False
    return may_be_code or not is_sure or (name.lower() in ("token", "pass", "auth") and len(value) < 12)
