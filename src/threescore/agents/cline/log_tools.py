"""Cline's tools. One call can run many commands or read many files, and has a result for each."""

import json
import re
import shlex

from threescore.agents.cline.log_records import ClineBlock
from threescore.agents.reading.context_tracker import IMAGE_CHARACTERS
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.tools import ToolNames
from threescore.agents.reading.transcript import Transcript

TOOLS = ToolNames(
    shell=("run_commands",),
    edit=("editor", "apply_patch"),
    read=("read_files",),
    search=("search_codebase",),
    web=("fetch_web_content", "web_search"),
    subagent=("spawn_agent", "team_run_task"),
    skill=("skills",),
    asking=("ask_question",),
)
_EXIT_CODE = re.compile(r"Command exited with code (-?\d{1,10})")
_REFUSED = "NOT a tool or system failure"


def operations_of(call: ClineBlock) -> list[object]:
    """The arguments of each thing that the call does. Cline takes a list, or one item, under many names."""
    if call.name not in TOOLS.shell + TOOLS.read:
        return [call.input]
    given = object_in(call.input)
    many = next((given[name] for name in ("commands", "files", "file_paths", "paths") if name in given), None)
    items = many or call.input
    return [
        _operation(call.name in TOOLS.shell, one) for one in (items if isinstance(items, list) else [items])
    ]


def _operation(is_command: bool, item: object) -> object:
    if isinstance(item, str):
        return {"command" if is_command else "path": item}
    given = object_in(item)
    if is_command and isinstance(arguments := given.get("args"), list):
        return {"command": shlex.join([first_text(given, "command"), *map(str, arguments)])}
    return given


def results_of(block: ClineBlock, count: int) -> list[object]:
    """One for each operation. A call that failed as a whole has the same for all."""
    content = block.content
    return content if isinstance(content, list) and len(content) == count else [content] * count


def size_of(result: object) -> int:
    if isinstance(result, list):
        return sum(map(size_of, result))
    if isinstance(result, dict) and result.get("type") == "image":
        return IMAGE_CHARACTERS
    if isinstance(result, dict) and isinstance(result.get("result"), list):
        return size_of(result["result"])
    return len(result if isinstance(result, str) else json.dumps(result, ensure_ascii=False))


def finish_operation(id: str, result: object, failed: bool, log: Transcript) -> None:
    fields = object_in(result)
    error, output = first_text(fields, "error"), first_text(fields, "result")
    if failed and _REFUSED in str(result):
        log.refuse(id)
    elif code := _EXIT_CODE.match(error):
        log.finish(id, exit_code=int(code[1]), failed=True, output=output.removeprefix(f"[{error}]\n"))
    else:
        succeeded = fields.get("success")
        log.finish(id, exit_code=0 if succeeded else None, failed=failed or succeeded is False, output=output)
