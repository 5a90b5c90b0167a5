"""Transcripts: Harbor's ATIF trajectories and Inspect's messages, as our own steps."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from threescore.agents.driving import Step
from threescore.base.errors import ThreescoreError
from threescore.bench.importing.documents import read_document


class _Part(Struct):
    text: str = ""


Content = str | list[_Part]


class _Call(Struct):
    """ATIF says `function_name`, and Inspect `function`."""

    function_name: str = ""
    function: str = ""
    arguments: object = None


class ChatMessage(Struct):
    """One of Inspect's messages, or a result in one of ATIF's observations."""

    role: str = ""
    content: Content = ""
    tool_calls: list[_Call] = []


class _Observation(Struct):
    results: list[ChatMessage] = []


class _AtifStep(Struct):
    source: str = ""
    message: Content = ""
    tool_calls: list[_Call] = []
    observation: _Observation | None = None
    is_copied_context: bool = False


class _Trajectory(Struct):
    schema_version: str = ""
    steps: list[_AtifStep] = []


def read_trajectory(path: Path) -> list[Step]:
    trajectory = read_document(path, _Trajectory)
    if not trajectory.schema_version.startswith("ATIF-v1."):
        raise ThreescoreError(f"{path} is {trajectory.schema_version[:40]!r}, and we read only ATIF 1.x.")
    steps: list[Step] = []
    for step in trajectory.steps:
        if not step.is_copied_context:
            steps += _said(step.source, _text(step.message), step.tool_calls)
            for observed in step.observation.results if step.observation and steps else ():
                steps[-1].output += _text(observed.content)
    return steps


def steps_of(messages: Sequence[ChatMessage], attachments: Mapping[str, str]) -> list[Step]:
    steps: list[Step] = []
    for message in messages:
        text = _text(message.content)
        if text.startswith("attachment://"):
            text = attachments.get(text.removeprefix("attachment://"), text)
        if message.role == "tool" and steps:
            steps[-1].output += text
        else:
            steps += _said(message.role, text, message.tool_calls)
    return steps


def _said(role: str, text: str, calls: Sequence[_Call]) -> Iterator[Step]:
    if text:
        yield Step("message" if role in ("agent", "assistant") else "prompt", text)
    for call in calls:
        arguments = json.dumps(call.arguments, ensure_ascii=False)
        yield Step("tool", f"{call.function_name or call.function} {arguments}")


def _text(content: Content) -> str:
    return content if isinstance(content, str) else "\n".join(part.text for part in content if part.text)
