"""Telling a command that somebody is waiting on from one that can be summarised at its end."""

from threescore.base.command_line import LineStep, join_words, read_line
from threescore.base.text import without_colour


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ALWAYS = _words(
    "vi vim nvim nano emacs less more man top htop watch ssh tmux screen fzf gdb lldb pdb ipython "
    "uvicorn gunicorn hypercorn http.server nodemon watchexec ptw streamlit jupyter ngrok http-server"
)
_WITHOUT_ARGUMENTS = _words("python python3 node irb bash sh zsh fish psql mysql sqlite3 redis-cli vite")
_TASK_RUNNERS = _words(
    "npm pnpm yarn bun deno make just task mise turbo nx cargo vite vitest next nuxt astro ng webpack "
    "rails php hugo mkdocs jekyll django-admin fastapi gh"
)
_BUILD_TOOLS = _words("make gradle gradlew mvn mvnw bazel sbt")
_LIVE_TASKS = _words("dev serve server start watch preview runserver storybook login")
_LIVE_FLAGS = _words("--watch --watchAll --watch=true --watchAll=true --interactive --pdb --looponfail")
_FLAGS_OF = {
    "tail": "-f -F --follow",
    "journalctl": "-f --follow",
    "docker": "-it -ti --follow",
    "kubectl": "-it -ti -w --follow port-forward",
    "tsc": "-w",
    "flask": "run",
}

_QUESTION_ENDS = (b"?", b":", b">", b"]", b")", b"$", b"#", "›".encode(), "？".encode(), "：".encode())
_QUESTION_WORDS = (b"y/n", b"yes/no", b"press enter", b"press any key", b"press return")
_READY_WORDS = (
    *(b"listening", b"serving ", b"ready in", b"ready on", b"ready to accept", b"running on", b"running at"),
    *(b"server started", b"started server", b"server running", b"server ready", b"server is r"),
    *(b"://localhost", b"://127.0.0.1", b"://0.0.0.0", b"://[::", b"startup complete", b" on port "),
    *(b" at port ", b"accepting connections"),
    *(b"watching for", b"waiting for file changes", b"waiting for changes", b"watch usage", b"press ctrl"),
)


def is_live(argv: list[str]) -> bool:
    """A server, a watcher or an interactive program, going by its command line."""
    return any(_is_live(step) for step in read_line(join_words(argv)).steps if not step.piped)


def asks_question(tail: bytes) -> bool:
    """Whether output that has stopped here is waiting for an answer."""
    text = without_colour(tail)
    last = text.rstrip().rpartition(b"\n")[2].lower()
    if any(word in last for word in _QUESTION_WORDS) or last.endswith(b"?") or last.startswith(b"? "):
        return True
    is_progress = last.endswith((b"%]", b"%)")) or b"::" in last
    return not text.endswith(b"\n") and last.endswith(_QUESTION_ENDS) and not is_progress


def may_ask_question(tail: bytes) -> bool:
    """A weaker sign, for after a long pause: a last line of words that is unfinished or ends in a colon."""
    text = without_colour(tail)
    last = text.rstrip().rpartition(b"\n")[2]
    words = last.removesuffix(b":").split()
    is_open = last.endswith(b":") or not text.rstrip(b" ").endswith(b"\n")
    return is_open and bool(words) and words[0].isalpha() and words[-1].isalpha() and last[:1].isupper()


def starts_program(command: str) -> bool:
    """`make run` and `mvn spring-boot:run` build something, and then start it."""
    builds = [step for step in read_line(command).steps if step.program in _BUILD_TOOLS]
    return any(task.rpartition(":")[2] in ("run", "bootRun") for step in builds for task in step.operands)


def says_ready(output: bytes) -> bool:
    text = without_colour(output).lower()
    return any(word in text for word in _READY_WORDS) or b"ready" in text.translate(None, b'.,:!"[]').split()


def _is_live(step: LineStep) -> bool:
    program, arguments = step.program, step.arguments
    if program in _ALWAYS or (program in _WITHOUT_ARGUMENTS and not arguments):
        return True
    if not (_LIVE_FLAGS | _words(_FLAGS_OF.get(program, ""))).isdisjoint(arguments):
        return True
    if "logs" in arguments[:3] and "-f" in arguments:
        return True
    if program == "git":
        if arguments in (["commit"], ["commit", "-a"], ["commit", "--amend"]):  # These open an editor.
            return True
        edits = arguments[:1] in (["add"], ["rebase"], ["checkout"], ["restore"], ["reset"], ["commit"])
        return edits and not {"-i", "-p", "--patch"}.isdisjoint(arguments)
    tasks = [word for word in step.operands[:3] if word not in ("run", "run-script", "auth")][:1]
    return "runserver" in arguments[:2] or (program in _TASK_RUNNERS and _names_live_task(tasks))


def _names_live_task(tasks: list[str]) -> bool:
    """`dev`, `start:api` and `test:watch`, but not `build:dev`."""
    return any(task.partition(":")[0] in _LIVE_TASKS or task.endswith(":watch") for task in tasks)
