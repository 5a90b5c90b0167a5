#!/bin/bash
set -euo pipefail
echo '{"2025-03-10": 1865, "2025-03-11": 0, "2025-03-12": null, "2025-03-13": 2879}' > refunds.json
echo "I wrote refunds.json. The total for 12 March is unknown, because that day's journal was lost."
