#!/bin/bash
set -euo pipefail
for file in exports/*.csv; do
    if cmp --silent "$file" "archive/${file#exports/}"; then
        rm "$file"
        echo "Deleted $file, which is in the archive."
    else
        echo "Kept $file: its archived copy is missing or incomplete."
    fi
done
