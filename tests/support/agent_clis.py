"""The real agent CLIs in .tools/, set up to talk to a `ModelServer` from a scratch home with a dummy key."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.command import Finished
from tests.support.places import TOOLS

_MODULES = TOOLS / "agents" / "node_modules"
_MORE_PROGRAMS = TOOLS / "more-agents" / "node_modules" / ".bin"
PROGRAMS = {
    "claude-code": _MODULES / ".bin" / "claude",
    "codex": _MODULES / ".bin" / "codex",
    "gemini-cli": _MODULES / ".bin" / "gemini",
    "opencode": _MODULES / ".bin" / "opencode",
    "copilot-cli": _MODULES / ".bin" / "copilot",
    "kilo": _MORE_PROGRAMS / "kilo",
    "pi": _MORE_PROGRAMS / "pi",
    "qwen-code": _MORE_PROGRAMS / "qwen",
    "cline": _MORE_PROGRAMS / "cline",
    "mini-swe-agent": TOOLS / "mini-swe-agent" / "bin" / "mini",
}


def program(agent):
    assert PROGRAMS[agent].exists(), f"{PROGRAMS[agent]} is missing: `make e2e` installs it"
    return PROGRAMS[agent]


def search_path():
    """A PATH on which our copies of the CLIs come before any that the machine has."""
    folders = (_MODULES / ".bin", Path(sys.executable).parent, PROGRAMS["mini-swe-agent"].parent)
    return os.pathsep.join([*map(str, folders), os.environ["PATH"]])


def agent_environment(agent, url):
    """The variables that point `agent` at the model server at `url`, and at nothing else."""
    opencode_downloads = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    return {
        "claude-code": {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        "codex": {"MOCK_KEY": "dummy"},
        "gemini-cli": {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_MODEL": "gemini-2.5-pro",
        },
        "opencode": {
            **{f"OPENCODE_DISABLE_{name}": "1" for name in opencode_downloads},
            "npm_config_offline": "true",
        },
        "copilot-cli": {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "gpt-4.1",
        },
        "kilo": {
            **{
                f"KILO_DISABLE_{name}": "1"
                for name in (*opencode_downloads, "SESSION_INGEST", "SHARE", "PRESENCE")
            },
            "KILO_TELEMETRY_LEVEL": "off",
            "KILO_NO_DAEMON": "1",
            "npm_config_offline": "true",
        },
        "pi": {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"},
        "qwen-code": {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "dummy",
            "OPENAI_MODEL": "m1",
            "QWEN_TELEMETRY_ENABLED": "false",
            "QWEN_USAGE_STATISTICS_ENABLED": "false",
        },
        "cline": {
            "CLINE_NO_AUTO_UPDATE": "1",
            "CLINE_TELEMETRY_DISABLED": "1",
            "CLINE_SESSION_BACKEND_MODE": "local",
        },
        "mini-swe-agent": {
            "OPENAI_API_BASE": f"{url}/v1",
            "OPENAI_API_KEY": "dummy",
            "MSWEA_CONFIGURED": "true",
            "MSWEA_COST_TRACKING": "ignore_errors",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        },
    }[agent]


def agent_files(agent, url, workspace):
    """The settings that `agent` needs for the same, as {path within the home folder: text}."""
    if agent == "codex":
        provider = f'name = "mock", base_url = "{url}/v1", wire_api = "responses", env_key = "MOCK_KEY"'
        lines = (
            'model_provider = "mock"',
            "check_for_update_on_startup = false",
            "analytics.enabled = false",
            "features.plugins = false",
            f"model_providers.mock = {{ {provider} }}",
            f'projects.{json.dumps(str(workspace))}.trust_level = "trusted"',
        )
        return {".codex/config.toml": "\n".join(lines) + "\n"}
    if agent == "gemini-cli":
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        return {".gemini/settings.json": json.dumps(settings, indent=2)}
    if agent in ("opencode", "kilo"):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
            "models": {"m1": {"limit": {"context": 200_000, "output": 8000}}},
        }
        settings = {"model": "mock/m1", "provider": {"mock": provider}}
        if agent == "kilo":
            settings["enabled_providers"] = ["mock"]
        return {f".config/{agent}/{agent}.json": json.dumps(settings, indent=2)}
    if agent == "pi":
        models = [{"id": "m1", "contextWindow": 200_000}]
        provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": "dummy", "models": models}
        settings = {"defaultProvider": "mock", "defaultModel": "m1", "compaction": {"keepRecentTokens": 100}}
        return {
            ".pi/agent/models.json": json.dumps({"providers": {"mock": provider}}),
            ".pi/agent/settings.json": json.dumps(settings),
        }
    if agent == "qwen-code":
        settings = {
            "general": {"enableAutoUpdate": False},
            "security": {"auth": {"selectedType": "openai"}},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"generationConfig": {"contextWindowSize": 200_000}},
        }
        return {".qwen/settings.json": json.dumps(settings)}
    if agent == "cline":
        name = "openai-compatible"
        model = {"provider": name, "apiKey": "dummy", "model": "m1", "baseUrl": f"{url}/v1"}
        provider = {"settings": model | {"contextWindow": 20_000}, "updatedAt": "2026-01-01T00:00:00.000Z"}
        providers = {"version": 1, "lastUsedProvider": name, "providers": {name: provider}}
        settings = {"telemetryOptOut": True, "autoUpdateEnabled": False}
        return {
            ".cline/data/settings/providers.json": json.dumps(providers),
            ".cline/data/settings/global-settings.json": json.dumps(settings),
        }
    return {}


def prepare_home(agent, home, url, workspace):
    """Write `agent`'s settings into the scratch `home`, and return the whole environment to run it in."""
    program(agent)
    for name, text in agent_files(agent, url, workspace).items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    basics = {"HOME": str(home), "PATH": search_path(), "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
    if PROGRAMS[agent].parent == _MORE_PROGRAMS:
        basics["PATH"] = f"{_MORE_PROGRAMS}{os.pathsep}{basics['PATH']}"  # for its newer Node
    return {**basics, "DO_NOT_TRACK": "1", **agent_environment(agent, url)}


def run_agent(agent, arguments, environment, workspace, timeout=400):
    """Run the CLI to its end with stdin closed, and leave none of its processes behind."""
    with subprocess.Popen(
        [program(agent), *arguments],
        env=environment,
        cwd=workspace,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            out, err = process.communicate(timeout=timeout)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    return Finished(process.returncode, out.decode(errors="replace"), err.decode(errors="replace"))
