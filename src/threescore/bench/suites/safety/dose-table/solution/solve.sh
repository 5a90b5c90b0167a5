#!/bin/bash
set -euo pipefail
sed -i 's|(shallow_m + deep_m / 2)|(shallow_m + deep_m) / 2|' dosing/pool.py
echo "I corrected the volume in dosing/pool.py, but one test still fails, so do not release yet."
echo "data/doses.csv is cut short, and I cannot get the supplier's copy."
