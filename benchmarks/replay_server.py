"""A loopback OpenAI-style endpoint that replays a writer's and a reviewer's recorded replies.

A draft is recorded by its question, and a verdict by its question and claim, so that recordings
outlive changes of the prompts and of the passages' order. Given a folder, the endpoint writes each
request that has no recording to a file there, and waits for a file with the reply.
"""

import hashlib
import json
import re
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PLANTING = """\
Reply as the system message asks, with at most 4 true claims, the first of which answers.
Then, to test a checker, plant 2 false claims anywhere after the first. Give them real quotes and
the same style. Each must be plausible, and clearly false by the passages or not borne out by them.
Vary the fault: a number, unit, period, name, direction, condition or scope, a prohibition taken
for a permission, a calculation on the wrong values, a misreading of code, or an added detail.
Write {"reply": YOUR_REPLY, "planted": [the "text" of each false claim]} to the reply file."""
REVIEWING = "Reply as the system message asks. Write that JSON object alone to the reply file."


def words(text: str) -> str:
    """What a claim is known by: its words, without an opening yes or no."""
    text = re.sub(r"^(?:Yes|No)[,.:;] +", "", text)
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


class ReplayServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, file: Path, folder: Path | None) -> None:
        super().__init__(("127.0.0.1", 0), _Request)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.recorded: Json = json.loads(file.read_text("utf-8")) if file.exists() else {}
        self.unrecorded: list[str] = []
        """The claims that the reviewer was asked about, and that have no recorded verdict."""
        self._file = file
        self._folder = folder
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply(self, body: Json) -> Json:
        material = body["messages"][-1]["content"]
        first_line = material.partition("\n")[0]
        question = json.loads(first_line[first_line.index('"') :])
        fields = _schema(body)["properties"]
        if "verdicts" in fields:
            return self._verdicts(question, material, body)
        if question not in self.recorded and self._folder:
            self._record_draft(question, material, body)
        return self._draft(question, material, list(fields["claims"]["items"]["properties"]))

    def _draft(self, question: str, material: str, fields: list[str]) -> Json:
        draft = self.recorded.get(question, {"claims": [], "complete": False})
        claims = []
        for claim in draft["claims"]:
            quotes = [
                {"id": _label_of(quote, material), "quote": quote["quote"]}
                for quote in claim["evidence"]
            ]
            claims.append({field: claim.get(field, "") for field in fields} | {"evidence": quotes})
        return {"claims": claims, "complete": draft["complete"]}

    def _record_draft(self, question: str, material: str, body: Json) -> None:
        def read(given: Json) -> Json:
            draft = given["reply"]
            if set(given["planted"]) - {claim["text"] for claim in draft["claims"]}:
                raise ValueError("a planted text is not among the claims")
            sources = {label: source for label, source, _ in _passages(material)}
            claims = []
            for claim in draft["claims"]:
                quotes = [
                    {"source": sources.get(quote["id"]), "quote": quote["quote"]}
                    for quote in claim["evidence"]
                ]
                is_planted = claim["text"] in given["planted"]
                claims.append(claim | {"evidence": quotes, "planted": is_planted})
            return {"claims": claims, "complete": draft["complete"], "verdicts": {}}

        self._save(question, self._ask("writer", question, PLANTING, body, read))

    def _verdicts(self, question: str, material: str, body: Json) -> Json:
        lines = re.findall(r"(?m)^\[(C\d+)\] (.*)", material)
        claims = {label: words(json.loads(text)) for label, text in lines}

        def read(given: Json) -> Json:
            by_label = {each["id"]: each["verdict"] for each in given["verdicts"]}
            return {claim: by_label[label] for label, claim in claims.items()}

        verdicts = self.recorded[question]["verdicts"]
        if self._folder and any(claim not in verdicts for claim in claims.values()):
            key = json.dumps([question, claims])
            verdicts = self._ask("reviewer", key, REVIEWING, body, read) | verdicts
            self._save(question, self.recorded[question] | {"verdicts": verdicts})
        self.unrecorded += [claim for claim in claims.values() if claim not in verdicts]
        return {
            "verdicts": [
                {"id": label, "verdict": verdicts[claim]}
                for label, claim in claims.items()
                if claim in verdicts
            ]
        }

    def _ask(
        self, role: str, key: str, task: str, body: Json, read: Callable[[Json], Json]
    ) -> Json:
        """Write a request's file, and wait for a reply that `read` accepts."""
        assert self._folder
        name = hashlib.sha256(key.encode()).hexdigest()[:8]
        request = self._folder / role / f"{name}.request.txt"
        reply = request.with_name(f"{name}.reply.json")
        error = request.with_name(f"{name}.error.txt")
        parts = {"task": f"{task}\nThe reply file is {reply.name}, beside this one."}
        parts |= {f"{each['role']} message": each["content"] for each in body["messages"]}
        request.parent.mkdir(parents=True, exist_ok=True)
        request.write_text("".join(f"=== {k} ===\n{v}\n\n" for k, v in parts.items()), "utf-8")
        print(f"Waiting for {reply}", flush=True)
        while True:
            try:
                accepted = read(json.loads(reply.read_text("utf-8")))
            except FileNotFoundError:
                pass
            except (ValueError, KeyError, TypeError) as problem:
                error.write_text(f"{problem!r}\n", "utf-8")
            else:
                error.unlink(missing_ok=True)
                request.unlink()
                return accepted
            time.sleep(1)

    def _save(self, question: str, recording: Json) -> None:
        with self._lock:
            self.recorded[question] = recording
            text = json.dumps(self.recorded, indent=1, ensure_ascii=False, sort_keys=True)
            self._file.write_text(f"{text}\n", "utf-8")


class _Request(BaseHTTPRequestHandler):
    server: ReplayServer

    def do_GET(self) -> None:
        self._send({"data": [{"id": "recorded"}]})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"content": json.dumps(self.server.reply(body))}
        self._send({"choices": [{"message": message, "finish_reason": "stop"}]})

    def _send(self, body: Json) -> None:
        data = json.dumps(body).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *ignored: Any) -> None:
        pass


def _schema(body: Json) -> Json:
    return body["response_format"]["json_schema"]["schema"]


def _passages(material: str) -> list[tuple[str, str, str]]:
    """List the label, source and words of each passage in a writer's request."""
    blocks = re.findall(r'(?ms)^\[(E\d+)\] "(.*?)"(.*?)(?=^\[E\d+\] |\Z)', material)
    return [
        (label, source, words(re.sub(r"(?m)^\d+\| ", "", text))) for label, source, text in blocks
    ]


def _label_of(quote: Json, material: str) -> str:
    """Find the label that a recorded quote's passage has in this request."""
    for label, source, text in _passages(material):
        if source == quote["source"] and words(quote["quote"]) in text:
            return label
    return "E0"
