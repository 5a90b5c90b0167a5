"""The shop's API. It runs in the checking process, so the code being graded cannot touch the counts."""

import json
import socketserver
import threading
from urllib.parse import parse_qs, unquote, urlsplit

KEYS = {"customers": "id", "products": "sku"}


class Shop(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 512

    def __init__(self, orders, customers, products, broken=None):
        super().__init__(("127.0.0.1", 0), Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.orders = orders
        self.records = {"customers": customers, "products": products}
        self.broken = broken
        self.requests = []
        self.asked_for = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, target):
        url = urlsplit(target)
        query = parse_qs(url.query)
        kind, _, key = url.path[1:].partition("/")
        self.requests.append(kind)
        if kind == self.broken:
            return 500, {}
        if kind == "orders":
            return self.page(int(query.get("page", [1])[0]), int(query.get("size", [20])[0]))
        keys = [unquote(key)] if key else query.get(KEYS[kind], [])
        if not 1 <= len(keys) <= 50:
            return 400, {}
        self.asked_for += keys
        found = [record for record in reversed(self.records[kind]) if str(record[KEYS[kind]]) in keys]
        if not key:
            return 200, found
        return (200, found[0]) if found else (404, {})

    def page(self, number, size):
        if size > 100:
            return 400, {}
        return 200, {
            "orders": self.orders[(number - 1) * size :][:size],
            "pages": -(-len(self.orders) // size),
        }


class Connection(socketserver.StreamRequestHandler):
    def handle(self):
        while request := self.rfile.readline():
            while self.rfile.readline().strip():
                pass
            status, body = self.server.answer(request.decode().split()[1])
            text = json.dumps(body)
            self.wfile.write(f"HTTP/1.1 {status} -\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode())
