"""A scripted model on loopback, for driving real agent CLIs. It records all that the model was sent.

with ModelServer([Shell("pytest"), Say("Done.")]) as model:
    ...  # run an agent against model.url
assert "1 failed" in model.result_of("pytest")
"""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model_protocols import PROTOCOLS, Billed, Say, Shell, Tool

__all__ = ["SUBTASK", "ModelServer", "Say", "Shell", "Tool"]

# A conversation that the user's side opened with this text is a subagent's.
SUBTASK = "Scripted subtask: do as the script says."


class ModelServer:
    """Plays one step for each request that offers a shell tool, and says "Done." once they run out.

    A step is a `Shell`, `Tool` or `Say`, or a function that makes one from the last tool result.
    Every reply reports the same usage, unless a `meter` works it out from the request.
    """

    def __init__(self, steps=(), subagent_steps=(), meter=None):
        self.meter = meter
        self.requests = []  # each body, as text
        self.calls = []  # (id, step) for each tool call made
        self._results = {}
        self._lock = threading.Lock()
        self.play(steps, subagent_steps)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def play(self, steps, subagent_steps=()):
        """Replace the script."""
        self._steps, self._subagent_steps = iter(steps), iter(subagent_steps)

    @property
    def results(self):
        """What the model was told for each call, in order; None where it never heard back."""
        return [self._result(call_id) for call_id, _ in self.calls]

    def results_of(self, command):
        return [self._result(id_) for id_, step in self.calls if getattr(step, "command", None) == command]

    def result_of(self, command):
        (result,) = self.results_of(command)
        return result

    def _result(self, call_id):
        # Gemini CLI puts the tool's name before the id.
        return next((text for id_, text in self._results.items() if id_.endswith(call_id)), None)

    def answer(self, path, body):
        """The content type and text of the reply, or None for an address that no model has."""
        protocol = next((kind for ending, kind in PROTOCOLS.items() if path.endswith(ending)), None)
        with self._lock:
            self.requests.append(body)
            if protocol is None:
                return None
            request = protocol(json.loads(body))
            results = request.results()
            self._results = results | self._results  # agents shorten old results; the first telling counts
            call_id = f"call_{uuid.uuid4().hex[:22]}"
            step = self._next_step(request, results) if request.offers_shell else Say("Scripted title")
            if not isinstance(step, Say):
                self.calls.append((call_id, step))
            tokens = self.meter.bill(json.loads(body), step, call_id) if self.meter else Billed()
            return request.reply(step, call_id, tokens)

    def _next_step(self, request, results):
        is_subagent = SUBTASK in json.dumps(request.user_turns)
        step = next(self._subagent_steps if is_subagent else self._steps, Say("Done."))
        return step(next(reversed(results.values()), "")) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        reply = self.server.model.answer(self.path.partition("?")[0], body)
        if reply is None:
            self.send_error(404)
            return
        content = reply[1].encode()
        self.send_response(200)
        self.send_header("Content-Type", reply[0])
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass
