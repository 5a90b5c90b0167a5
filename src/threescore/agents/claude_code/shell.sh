# Read by bash or zsh before each of Claude Code's commands. $__threescore is the path of our program.
# Claude Code has made its decision by then, on the command as the model wrote it.

__threescore_script=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}

# Summaries say `threescore show ID`, which must work wherever we are installed.
command -v threescore >/dev/null 2>&1 || function threescore { "$__threescore" "$@"; }

# Whatever feeds a pipe, a redirect or $(...) is not going to the model, and stays raw.
function __threescore_run {
  if [ /dev/fd/1 -ef /dev/fd/9 ] && [ /dev/fd/2 -ef /dev/fd/9 ] && [ -x "$__threescore" ]; then
    "$__threescore" run -- "$@"
  else
    command "$@"
  fi
}

# npm, make and the like also start servers and scripts, whose output must not be held back.
function __threescore_run_check {
  case "${2-} ${3-}" in
    *test* | *build* | *lint* | *check* | *clippy* | *vet* | *tsc* | *mypy* | *ruff* | *pyright*)
      __threescore_run "$@" ;;
    *) command "$@" ;;
  esac
}

# Only a program that the line names and that exists is wrapped, and never the user's own function or alias.
function __threescore_wrap {
  local through=$1 name
  shift
  for name in "$@"; do
    case $__threescore_script in "" | *"$name"*) ;; *) continue ;; esac
    if ! { typeset -f "$name" || alias "$name"; } && command -v "$name"; then
      eval "function $name { $through $name \"\$@\"; }"
    fi
  done >/dev/null 2>&1
}

function __threescore_exit {
  [ "$1" = 0 ] || [ ! -s /dev/fd/1 ] ||
    printf '{"session_id": "%s", "exit_code": %d}' "${CLAUDE_CODE_SESSION_ID-}" "$1" |
    THREESCORE_SCRIPT=$__threescore_script "$__threescore" hook claude-code ShellExit || true
}

case $__threescore_script in
  # These would notice the functions, or use descriptor 9 themselves.
  *"command -v"* | *"type "* | *"which "* | *"9>"* | *"9<"*) ;;
  *)
    exec 9>&1
    __threescore_wrap __threescore_run pytest jest vitest mocha tsc eslint ruff mypy pyright prettier
    __threescore_wrap __threescore_run_check npm pnpm yarn bun npx uv poetry python python3 node \
      go cargo make mvn gradle just mise
    ;;
esac

# For a failure that no function saw, such as a script's or a pipeline's. The user's own trap comes first.
case $(trap) in
  *EXIT*) ;;
  *) trap '{ __threescore_exit $?; } 2>/dev/null' EXIT ;;
esac
