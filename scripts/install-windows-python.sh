#!/usr/bin/env bash
# Installs Debian's Wine, and Windows's Python with our dependencies in .tools/, unless they are there already.
set -euo pipefail
cd "$(dirname "$0")/.."

python=$PWD/.tools/windows-python
linker=x86_64-w64-mingw32-ld

if ! { command -v wine && command -v $linker; } >/dev/null; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    wine wine64 binutils-mingw-w64-x86-64 >/dev/null
fi
[ -f "$python/python.exe" ] ||
  micromamba create --quiet --yes --prefix "$python" --platform win-64 --channel conda-forge python=3.11
.venv/bin/uv pip install --quiet --python-platform windows --python-version 3.11 \
  --target "$python/Lib/site-packages" --constraint requirements-dev.txt --requirement pyproject.toml

# Wheels built with Rust take random bytes from a DLL that Wine 8 lacks. This one forwards to the older call.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$python/bcryptprimitives.def"
$linker --shared --entry 0 -o "$python/bcryptprimitives.dll" "$python/bcryptprimitives.def"
