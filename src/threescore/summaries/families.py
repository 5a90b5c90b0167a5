"""The family of a command, for the session score."""

from threescore.base.command_line import LineStep, read_line
from threescore.base.command_line.printing import files_read_by, printing_steps

# In a chain, the family that comes first here wins: `git pull && npm ci && npm test` is a test.
FAMILIES = (
    *("test", "typescript", "eslint", "lint", "build", "install"),
    *("github", "git", "logs", "search", "files", "other"),
)

_PROGRAMS = {
    "test": "pytest py.test unittest nose2 tox nox behave jest vitest mocha ava tap tape jasmine karma "
    "cypress rspec phpunit pest ctest bats prove gotestsum ginkgo",
    "typescript": "tsc vue-tsc tsgo svelte-check",
    "eslint": "eslint eslint_d",
    "lint": "ruff mypy pyright basedpyright ty pyrefly pylint flake8 black isort bandit prettier biome "
    "oxlint stylelint markdownlint golangci-lint staticcheck gofmt rustfmt shellcheck hadolint yamllint "
    "actionlint rubocop phpstan phpcs clang-tidy clang-format cppcheck ktlint swiftlint sqlfluff pre-commit",
    "build": "gcc g++ cc c++ clang clang++ ld rustc javac kotlinc swiftc cmake webpack rollup esbuild "
    "parcel tsup xcodebuild msbuild sphinx-build build configure",
    "git": "git",
    "github": "gh",
    "logs": "journalctl dmesg",
    "search": "grep egrep fgrep rg ag ack ast-grep",
    "files": "ls find fd fdfind tree cat bat head tail less more nl sed wc du stat file",
}
# These run a task or a subcommand, whose name says more. Without a known one, they are in this family.
_RUNNERS = {
    "build": "make gmake ninja mvn mvnw gradle gradlew bazel sbt meson ant",
    "other": "npm pnpm yarn bun deno cargo go dotnet swift zig mix rake rails mise just task turbo nx uv "
    "pip pip3 poetry pipenv pdm hatch conda mamba micromamba apt apt-get apk dnf yum brew gem bundle "
    "composer docker podman docker-compose kubectl vite next nuxt astro ng playwright flutter dart",
}
_TASKS = {
    "test": "test tests t spec e2e nextest coverage verify",
    "typescript": "tsc typecheck",
    "eslint": "eslint",
    "lint": "lint clippy vet fmt format check mypy ruff prettier analyze",
    "build": "build compile package assemble bundle dist",
    "install": "install i ci add sync update upgrade restore get download tidy",
    "logs": "logs",
}
_LOG_ENDINGS = (".log", ".out", ".output", ".err", ".log.gz", "_log", "syslog")


def family_of(command: str) -> str:
    return family_of_steps(read_line(command).steps)


def family_of_steps(steps: list[LineStep]) -> str:
    """Only the first program of a pipeline counts: `pytest | grep FAILED` is a test."""
    shown = set(printing_steps(steps))
    families = [_family(step) for step in steps if not step.piped and (step in shown or not step.captured)]
    return min(families, key=FAMILIES.index, default="other")


def is_log_file(path: str) -> bool:
    return path.rstrip("0123456789").removesuffix(".").endswith(_LOG_ENDINGS) or "/var/log/" in path


def _family(step: LineStep) -> str:
    if (files := files_read_by(step)) and all(map(is_log_file, files)):
        return "logs"
    if step.program == "git" and step.arguments[:1] == ["grep"]:
        return "search"
    if step.program in ("node", "tsx") and "--test" in step.arguments:
        return "test"
    if step.program.startswith("python") and step.arguments[:2] == ["manage.py", "test"]:
        return "test"
    if step.program == "cargo" and step.arguments[:1] == ["check"]:
        return "build"
    if step.program == "yarn" and not step.operands:
        return "install"
    if fallback := _look_up(step.program, _RUNNERS):
        family = _task_family(step.operands) or fallback
        return "build" if fallback == "build" and family == "install" else family
    return _look_up(step.program, _PROGRAMS) or "other"


def _task_family(operands: list[str]) -> str:
    """`test:unit`, `:app:test` and `lint-fix` are named by their parts."""
    for operand in operands[:4]:
        name = operand.replace("type-check", "typecheck")
        if family := _look_up(name, _PROGRAMS, only=FAMILIES[:5]):
            return family
        for part in name.replace("-", ":").replace("_", ":").split(":"):
            if family := _look_up(part, _TASKS):
                return family
    return ""


def _look_up(word: str, table: dict[str, str], only: tuple[str, ...] = FAMILIES) -> str:
    return next((family for family, words in table.items() if family in only and word in words.split()), "")
