#!/usr/bin/env bash
# Installs Harbor into an environment of its own under .tools/, unless it is there already.
# Harbor needs Python 3.12 or later: one on PATH is used if there is one, else micromamba fetches one.
set -euo pipefail
cd "$(dirname "$0")/.."

package=harbor==0.26.0
harbor=$PWD/.tools/harbor
fetched_python=$PWD/.tools/harbor-python

[ "$(cat "$harbor/.installed" 2>/dev/null)" != "$package" ] || exit 0

is_new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; }

find_python() {
  local name
  for name in python3.12 python3.13 python3.14 python3 "$fetched_python/bin/python"; do
    if is_new_enough "$name"; then
      echo "$name"
      return
    fi
  done
  if ! command -v micromamba >/dev/null; then
    echo "Harbor needs Python 3.12 or later. Put one on PATH, or install micromamba." >&2
    return 1
  fi
  micromamba create --quiet --yes --prefix "$fetched_python" --channel conda-forge python=3.12 >&2
  echo "$fetched_python/bin/python"
}

echo "Installing Harbor into .tools/ ..." >&2
python=$(find_python)
"$python" -m venv --clear "$harbor"
if [ -x .venv/bin/uv ]; then
  .venv/bin/uv pip install --quiet --python "$harbor/bin/python" "$package"
else
  "$harbor/bin/python" -m pip install --quiet --disable-pip-version-check "$package"
fi
echo "$package" >"$harbor/.installed"
