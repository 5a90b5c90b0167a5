#!/usr/bin/env bash
# Puts an environment with the newest Python in .tools/newest-python, unless it is there already.
# One on PATH is used if there is one, else micromamba fetches one.
set -euo pipefail
cd "$(dirname "$0")/.."

version=3.15
environment=$PWD/.tools/newest-python
python=python$version

[ "$(cat "$environment/.installed" 2>/dev/null)" != "$version" ] || exit 0

if ! "$python" -c pass 2>/dev/null; then
  if ! command -v micromamba >/dev/null; then
    echo "Testing on the newest Python needs $python on PATH, or micromamba to fetch it." >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$environment-base" --channel conda-forge "python=$version" >&2
  python=$environment-base/bin/python
fi
"$python" -m venv --clear "$environment"
echo "$version" >"$environment/.installed"
