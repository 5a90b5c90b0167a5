#!/bin/bash
# Python starts outside the workspace and ignores its environment, so it imports nothing of the agent's.
# After `exec`, no shell is left whose exit status could stand in for the verifier's.
cd "$(dirname "$0")" && exec python3 -E -S -B -m verifier
