#!/usr/bin/env bash
# Installs the makers' own packages of Kilo, pi, Qwen Code and Cline into .tools/, unless they are there already.
# They have a folder of their own, because pi and Qwen Code need a newer Node than the other CLIs.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
  @kilocode/cli@7.7.7
  @earendil-works/pi-coding-agent@1.10.0
  @qwen-code/qwen-code@0.24.4
  cline@3.0.76
)
agents=$PWD/.tools/more-agents

[ "$(cat "$agents/.installed" 2>/dev/null)" != "${packages[*]}" ] || exit 0
echo "Installing four more agent CLIs into .tools/ ..." >&2
command -v npm >/dev/null || bash scripts/install-system.sh
mkdir -p "$agents"
npm install --prefix "$agents" --no-audit --no-fund --no-package-lock --ignore-scripts --loglevel error \
  "${packages[@]}" "node-linux-$(node -p process.arch)@22" >/dev/null
echo "${packages[*]}" >"$agents/.installed"
