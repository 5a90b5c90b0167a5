"""Whether Gemini CLI will read a file for us without asking or refusing.

A summary reaches the model through a call to `read_file`, and were that refused, the model would get the
refusal in place of the command's output. So any doubt, going by the text of the settings, counts as no.
"""

import os
import sys

from threescore.agents.live.payload import folder_from, paths_in, read_file

_SYSTEM_FOLDERS = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli")
_NAMES = ('"read_file"', '"read_file(', '"ReadFile')


def folder() -> str:
    return os.path.join(folder_from("GEMINI_CLI_HOME", ""), ".gemini")


def system_settings() -> list[str]:
    """The administrator's files: the defaults, and then the settings that outrank the user's."""
    moved = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
    settings = moved or os.path.join(_SYSTEM_FOLDERS[sys.platform == "darwin"], "settings.json")
    defaults = os.path.join(os.path.dirname(settings), "system-defaults.json")
    return [os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or defaults, settings]


def file_limiting_reads(project: str) -> str | None:
    if found := next((path for path in system_settings() if _settings_limit(read_file(path))), None):
        return found
    extensions = paths_in(os.path.join(folder(), "extensions"))
    for layer in filter(
        os.path.isdir, (folder(), os.path.join(project, ".gemini"), *_SYSTEM_FOLDERS, *extensions)
    ):
        files = [
            *(
                (os.path.join(layer, name), _settings_limit)
                for name in ("settings.json", "gemini-extension.json")
            ),
            *((path, _policy_limits) for path in paths_in(os.path.join(layer, "policies"), ".toml")),
            *((path, _subagent_limits) for path in paths_in(os.path.join(layer, "agents"), ".md")),
        ]
        if found := next((path for path, limits in files if limits(read_file(path))), None):
            return found
    return None


def _settings_limit(text: str) -> bool:
    def lists_under(*keys: str) -> list[str]:
        return [after.partition("]")[0] for key in keys for after in text.split(f'"{key}"')[1:]]

    def names_it(tools: str) -> bool:
        return any(name in tools for name in _NAMES)

    return (
        any(map(names_it, lists_under("exclude", "excludeTools", "confirmationRequired")))
        or not all(map(names_it, lists_under("core", "coreTools")))
        or bool(lists_under("policyPaths", "adminPolicyPaths"))
    )


def _policy_limits(text: str) -> bool:
    for rule in text.replace("'", '"').split("[[")[1:]:
        is_for_every_tool = ('"*"' in rule or "toolName" not in rule) and "mcpName" not in rule
        if (is_for_every_tool or "read_file" in rule) and ('"deny"' in rule or '"ask_user"' in rule):
            return True
    return False


def _subagent_limits(text: str) -> bool:
    """A subagent's calls look like the main agent's, so one that lacks the tool rules it out for all."""
    front_matter = text.removeprefix("---").partition("\n---")[0]
    return "run_shell_command" in front_matter and "read_file" not in front_matter
