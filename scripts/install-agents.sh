#!/usr/bin/env bash
# Installs the agent CLIs that the end-to-end tests drive into .tools/, unless they are there already.
# They are the makers' own packages, at the versions that docs/agents.md lists as tested.
set -euo pipefail
cd "$(dirname "$0")/.."

npm_packages=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @google/gemini-cli@0.72.0
  opencode-ai@1.19.5
  @github/copilot@1.0.102
)
python_package=mini-swe-agent==2.4.6
agents=$PWD/.tools/agents
mini=$PWD/.tools/mini-swe-agent

is_installed() { [ "$(cat "$1/.installed" 2>/dev/null)" = "$2" ]; }

install_npm_packages() {
  command -v npm >/dev/null || bash scripts/install-system.sh
  local packages=("${npm_packages[@]}")
  # Gemini CLI needs Node 20, and Debian 12 has 18. This package puts one beside the CLIs, where tests look first.
  [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || packages+=("node-linux-$(node -p process.arch)@22")
  mkdir -p "$agents"
  npm install --prefix "$agents" --no-audit --no-fund --no-package-lock --ignore-scripts --loglevel error \
    "${packages[@]}" >/dev/null
  # These two link their native program in a script, which gets a throw-away home in place of the user's.
  local home
  home=$(mktemp -d)
  (cd "$agents/node_modules/@anthropic-ai/claude-code" && env -i PATH="$PATH" HOME="$home" node install.cjs)
  (cd "$agents/node_modules/opencode-ai" && env -i PATH="$PATH" HOME="$home" node postinstall.mjs)
  rm -rf "$home"
}

install_python_package() {
  "${PYTHON:-python3}" -m venv --clear "$mini"
  if [ -x .venv/bin/uv ]; then
    .venv/bin/uv pip install --quiet --python "$mini/bin/python" "$python_package"
  else
    "$mini/bin/python" -m pip install --quiet --disable-pip-version-check "$python_package"
  fi
}

if ! is_installed "$agents" "${npm_packages[*]}"; then
  echo "Installing five agent CLIs into .tools/ ..." >&2
  install_npm_packages
  echo "${npm_packages[*]}" >"$agents/.installed"
fi
if ! is_installed "$mini" "$python_package"; then
  echo "Installing mini-swe-agent into .tools/ ..." >&2
  install_python_package
  echo "$python_package" >"$mini/.installed"
fi
