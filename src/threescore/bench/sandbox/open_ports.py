"""Runs inside the sandbox, before the command: opens listening sockets there and hands them to the relay.

Usage: open_ports.py CHANNEL_FD ADDRESS:PORT...
"""

import socket
import sys


def _listen(where: str) -> socket.socket:
    address, _, port = where.rpartition(":")
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    return socket.create_server((address, int(port)), family=family)


if __name__ == "__main__":
    listeners = [_listen(where) for where in sys.argv[2:]]
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        socket.send_fds(channel, [b"."], [listener.fileno() for listener in listeners])
