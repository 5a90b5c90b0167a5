"""Runs in the child. Reads the probes' source from stdin, and then answers one call a line."""

import json
import sys

with open(int(sys.argv[1]), "w", encoding="utf-8") as replies:
    source = json.loads(sys.stdin.readline())
    probes = {}
    for line in sys.stdin:
        name, arguments = json.loads(line)
        try:
            if name not in probes:
                exec(source, probes)
            reply = json.dumps({"value": probes[name](*arguments)})
        except Exception as error:
            kinds = [kind.__name__ for kind in type(error).__mro__]
            reply = json.dumps({"kinds": kinds, "message": str(error)})
        print(reply, file=replies, flush=True)
