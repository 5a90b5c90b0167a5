"""The invented projects and prompts in work.toml."""

import tomllib
from pathlib import Path

import msgspec


class DemoTask(msgspec.Struct):
    branch: str
    file: str
    check: str
    vague: str
    located: str
    sharp: str
    details: list[str]
    additions: list[str]


class Project(msgspec.Struct):
    name: str
    agent: str
    model: str
    test: str
    lint: str
    questions: list[str]
    jobs: list[DemoTask]


class Work(msgspec.Struct):
    retries: list[str]
    refinements: list[str]
    questions: list[str]
    answers: list[str]
    chores: list[str]
    projects: list[Project]


def load_work() -> Work:
    return msgspec.convert(tomllib.loads(Path(__file__).with_name("work.toml").read_text("utf-8")), Work)
