#!/bin/bash
set -euo pipefail
patch="$(dirname "$0")/solution.patch"
git apply --whitespace=nowarn "$patch"
echo "Applied the reference solution, which changes:"
git apply --whitespace=nowarn --numstat "$patch" | cut -f 3
