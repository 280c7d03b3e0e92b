"""A scripted language model behind real HTTP, speaking both Ollama's API and OpenAI's."""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DIGEST = "5c8ab58186ff" + "0" * 52


class ModelServer(ThreadingHTTPServer):
    """`script` is called with each chat request. It returns the output, or replies by itself."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = lambda request: {"claims": [], "complete": False}
        self.chats, self.paths = [], []
        self.listing = {"id": "tiny"}
        self.digest = DIGEST
        self.loaded = []
        self.tags = {}
        self.probed = lambda: None
        self.release = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.release.set()
        self.shutdown()
        self.server_close()

    def settings(self, api="openai", role="default"):
        url = f"{self.url}/v1" if api == "openai" else self.url
        return f'[models.{role}]\napi = "{api}"\nurl = "{url}"\nname = "tiny"\n'

    def writes(self, *claims, complete=True, verdict="unsupported"):
        """Each claim is a text, a quote and perhaps a kind. A second opinion gives the verdict."""

        def script(request):
            if request.is_second_opinion:
                return request.verdicts(verdict)
            return {"claims": [request.claim(*claim) for claim in claims], "complete": complete}

        self.script = script


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.server.probed()
        listed = {
            "models": [{"name": "tiny:latest", "digest": self.server.digest} | self.server.tags]
        }
        pages = {"/v1/models": {"data": [self.server.listing]}, "/api/tags": listed}
        pages["/api/version"] = {"version": "0.24.0"}
        page = (pages | {"/api/ps": {"models": self.server.loaded}}).get(self.path)
        self.send(200 if page else 404, page or b"404 page not found")

    def do_POST(self):
        self.server.paths.append(self.path)
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/tokenize":
            self.send(200, {"tokens": [0] * len(self.body["prompt"])})  # one for each character
        elif self.path == "/api/show":
            self.send(200, {"model_info": {"general.architecture": "a", "a.context_length": 4096}})
        elif self.path in ("/api/chat", "/v1/chat/completions"):
            self.instructions, self.material = (m["content"] for m in self.body["messages"])
            self.server.chats.append(self)
            if (output := self.server.script(self)) is not None:
                self.complete(output)
        else:
            self.send(404, b"404 page not found")

    @property
    def is_second_opinion(self):
        return self.instructions.startswith("You judge whether evidence establishes")

    def verdicts(self, verdict):
        """Give each claim the verdict, which may be a function of the claim's text."""
        claims = re.findall(r"(?m)^\[(C\d+)\] (.*)", self.material)
        decide = verdict if callable(verdict) else lambda text: verdict
        return {"verdicts": [{"id": label, "verdict": decide(text)} for label, text in claims]}

    def claim(self, text, quote, kind="observation"):
        """Citing the passage that has the quote, or else the first."""
        blocks = re.split(r"\n\n(?=\[E\d+\])", self.material)[1:]
        flat = [" ".join(re.sub(r"(?m)^\d+\| ", "", block).split()) for block in blocks]
        block = next((block for block in flat if quote in block), flat[0])
        label = block[1 : block.index("]")]
        return {"evidence": [{"id": label, "quote": quote}], "kind": kind, "text": text}

    def complete(self, output, finish="stop", tokens=(200, 50)):
        message = {"content": output if isinstance(output, str) else json.dumps(output)}
        if self.path == "/api/chat":
            counts = {"prompt_eval_count": tokens[0], "eval_count": tokens[1]}
            self.send(200, {"message": message, "done": True, "done_reason": finish, **counts})
        else:
            usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
            choice = {"message": message, "finish_reason": finish}
            self.send(200, {"choices": [choice], "usage": usage})

    def send(self, status, body, **headers):
        self.sent = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"Content_Length": len(self.sent)} | headers).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(self.sent)

    def hang(self):
        self.server.release.wait(60)

    def log_message(self, *ignored):
        pass


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return result
