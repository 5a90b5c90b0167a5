"""Codex's `.rules` files, read far enough to know that none of them applies to a command.

`codex execpolicy check` takes longer than a hook may. The files are Starlark, whose syntax is Python's, so
they are parsed here, never run. An end-to-end test holds the result to that of Codex.
"""

import os

from threescore.base.fast_imports import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each word of a command's start, the spellings that match.
Pattern = list[list[str]]

_WITHOUT_PATTERNS = ("host_executable", "network_rule")


def patterns_in(source: str) -> list[Pattern]:
    """Raises ValueError unless the file is plain calls with literal patterns."""
    try:
        module: Any = compile(source, "rules", "exec", ast.PyCF_ONLY_AST)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError("not plain rules") from error
    patterns = []
    for statement in module.body:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name), arguments, keywords)) if all(
                map(_is_literal, [*arguments, *(keyword.value for keyword in keywords)])
            ):
                given = [*arguments[:1], *(keyword.value for keyword in keywords if keyword.arg == "pattern")]
                if name == "prefix_rule" and given and isinstance(given[0], ast.List):
                    patterns.append([_spellings(word) for word in given[0].elts])
                elif name not in _WITHOUT_PATTERNS:
                    raise ValueError("not a known rule")
            case _:
                raise ValueError("not plain rules")
    return patterns


def could_match(pattern: Pattern, argv: list[str]) -> bool:
    """Codex may resolve a program's path to its name, so here the folder never counts."""
    if not pattern:
        return True
    is_program = os.path.basename(argv[0]) in map(os.path.basename, pattern[0])
    is_long_enough = len(argv) >= len(pattern)
    return is_program and is_long_enough and all(map(list.__contains__, pattern[1:], argv[1:]))


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) or (isinstance(node, ast.List) and all(map(_is_literal, node.elts)))


def _spellings(node: ast.expr) -> list[str]:
    if isinstance(node, ast.List):
        return [spelling for choice in node.elts for spelling in _spellings(choice)]
    return [str(node.value)] if isinstance(node, ast.Constant) else []
