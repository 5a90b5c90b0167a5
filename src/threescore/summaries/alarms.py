"""Wording that suggests trouble. It only ever adds to what is kept: rare lines stay without it."""

import re

_ALARMS = (
    *("error", "err!", "fail", "fatal", "panic", "exception", "traceback", "denied", "refused", "not ok"),
    *("abort", "crash", "timed out", "cannot", "could not", "not found", "missing", "invalid", "warn"),
    *("critical", "conflict", "killed", "fehler", "erreur", "échec", "erro", "ошибка", "エラー", "失敗"),
    *("错误", "失败", "오류", "✗", "✘", "✖", "✕", "❌"),
)
_FAILURE = (
    r"(?m)^\W{0,12}(?:FAIL|ERROR|FATAL|[Ee]rror[:\[]|[Ff]atal\b|panic:|Traceback|npm (?:ERR|error))"
    r"|^not ok (?!.*# TODO)|\b[1-9]\d{0,8} (?:(?:tests? )?fail|errors?\b)|: \*\*\* |BUILD FAIL"
    r"| (?:ERROR|FATAL|FAIL|FAILED)\b|: (?:fatal )?error\b|\wError: |Segmentation fault"
)
_FAILURE_CLUES = ("fail", "err", "fatal", "panic", "traceback", "not ok", "***", "segmentation")


def is_alarming(line: str) -> bool:
    lowered = line.lower()
    return any(alarm in lowered for alarm in _ALARMS)


def reports_failure(text: str) -> bool:
    lowered = text.lower()
    return any(clue in lowered for clue in _FAILURE_CLUES) and bool(re.search(_FAILURE, text))
