"""Each model service with a reasoning model, refusing and replying as its documentation says."""

import json
import re

from model_server import ModelServer, Request

KEY = "sk-stand-in-0123456789"
THINKING_TOKENS = 2500
"""More than a reply's own limit, so a request that leaves no room to think is cut off."""


class StandIn(ModelServer):
    """`script` gives the model's output. `errors` are sent first, one for each call."""

    def __init__(self, service):
        super().__init__()
        self.RequestHandlerClass = service
        self.errors = []

    def settings(self, *, named=True):
        service = self.RequestHandlerClass
        lines = ["[models.default]", f'url = "{self.url}{service.root}"', 'name = "thinker"']
        lines.append('api_key_env = "STAND_IN_KEY"')
        if named:
            lines.append(f'service = "{service.name}"')
        return "\n".join(lines) + "\n"


class OpenAI(Request):
    name = "openai"
    root = "/v1"
    chat_path = "/chat/completions"
    bad_key_status = 401

    def do_GET(self):
        if self.has_key():
            page = self.pages().get(self.path)
            self.send(200 if page else 404, page or b"Not Found")

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.has_key():
            return
        if self.path != self.root + self.chat_path:
            self.do_GET()
            return
        self.server.chats.append(self)
        self.instructions = self.body.get("system") or self.body["messages"][0]["content"]
        self.material = self.body["messages"][-1]["content"]
        if self.server.errors:
            status, message = self.server.errors.pop(0)
            self.send(status, self.error(status, message))
        elif objection := self.objection():
            self.send(400, self.error(400, objection))
        else:
            self.send(200, self.reply(json.dumps(self.server.script(self))))

    def has_key(self):
        if self.key() == KEY:
            return True
        self.send(self.bad_key_status, self.error(self.bad_key_status, "API key not valid"))
        return False

    def key(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def pages(self):
        return {f"{self.root}/models": {"data": [{"id": "thinker"} | self.listed()]}}

    def listed(self):
        return {"owned_by": "system"}

    def error(self, status, message):
        return {"error": {"message": message, "type": "invalid_request_error", "code": None}}

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def limit(self):
        return self.body.get("max_completion_tokens") or self.body["max_tokens"]

    def uses(self, *keywords):
        return any(f'"{keyword}":' in json.dumps(self.schema) for keyword in keywords)

    def objection(self):
        known = {"model", "messages", "stream", "response_format", "max_completion_tokens"}
        if unknown := self.body.keys() - known:
            return f"Unsupported parameter: '{min(unknown)}' is not supported with this model."
        if re.search(r'"enum": \[[^]]*\\"', json.dumps(self.schema)):
            return 'Invalid schema: " is not allowed in string literals.'
        return None

    def reply(self, text):
        if self.limit <= THINKING_TOKENS:
            return self.choice({"content": ""}, finish="length")
        return self.choice({"content": text, "refusal": None})

    def choice(self, message, finish="stop"):
        usage = {"prompt_tokens": 200, "completion_tokens": THINKING_TOKENS + 50}
        return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


class Claude(OpenAI):
    name = "claude"
    root = ""
    chat_path = "/v1/messages"

    def key(self):
        return self.headers["anthropic-version"] and self.headers["x-api-key"]

    def pages(self):
        details = {"id": "thinker-1", "max_input_tokens": 200_000, "max_tokens": 64_000}
        return {"/v1/models/thinker": details}

    def error(self, status, message):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    @property
    def schema(self):
        return self.body["output_config"]["format"]["schema"]

    def objection(self):
        if unknown := self.body.keys() - {
            "model",
            "system",
            "messages",
            "max_tokens",
            "output_config",
        }:
            return f"{min(unknown)}: Extra inputs are not permitted"
        if self.uses("maxItems", "minLength", "maxLength", "minimum", "maximum"):
            return "output_config.format.schema: a constraint is not supported"
        return None

    def reply(self, text):
        # It does not promise the capitals of a schema's choices.
        text = re.sub(r'"(kind|conclusion|source)": "[^"]', _capitalised, text)
        return {
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
            "stop_reason": "end_turn" if self.limit > THINKING_TOKENS else "max_tokens",
            "usage": {"input_tokens": 200, "output_tokens": THINKING_TOKENS + 50},
        }


def _capitalised(match):
    return match[0][:-1] + match[0][-1].upper()


class Gemini(OpenAI):
    name = "gemini"
    root = "/v1beta/openai"
    bad_key_status = 400

    def listed(self):
        return {"id": "models/thinker", "owned_by": "google"}

    def error(self, status, message):
        return [{"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}]

    def objection(self):
        if "chat_template_kwargs" in self.body:
            return 'Invalid JSON payload received. Unknown name "chat_template_kwargs".'
        if self.uses("maxItems"):
            return "The specified schema produces a constraint that has too many states."
        return None

    def choice(self, message, finish="stop"):
        total = 250 + THINKING_TOKENS
        usage = {"prompt_tokens": 200, "completion_tokens": 50, "total_tokens": total}
        return super().choice(message, finish) | {"usage": usage}


class OpenRouter(OpenAI):
    """Its provider ignores the schema."""

    name = "openrouter"
    root = "/api/v1"

    def listed(self):
        return {"context_length": 131_072, "top_provider": {"max_completion_tokens": 8000}}

    def error(self, status, message):
        metadata = {"raw": json.dumps({"message": message}), "provider_name": "Some"}
        return {
            "error": {"code": status, "message": "Provider returned error", "metadata": metadata}
        }

    def objection(self):
        return "max_tokens is too large" if self.limit > 8000 else None

    def reply(self, text):
        return super().reply(_unconstrained(self, text))


def _unconstrained(request, text):
    """What a model writes that has only its instructions to go by."""
    if all(f'"{key}"' in request.instructions for key in re.findall(r'"(\w+)":', text)):
        return f"```json\n{text}\n```"
    return "Here is my answer."


class LMStudio(OpenAI):
    name = "lmstudio"

    def pages(self):
        loaded = {"id": "thinker", "state": "loaded", "loaded_context_length": 16_384}
        return super().pages() | {"/api/v0/models": {"data": [loaded]}}

    def listed(self):
        return {"owned_by": "organization_owner"}

    def error(self, status, message):
        return {"error": message}

    def objection(self):
        return None

    def reply(self, text):
        return self.choice({"content": "", "reasoning_content": text})


class VLLM(OpenAI):
    name = "vllm"
    window = 8192
    preamble_tokens = 300

    def pages(self):
        return super().pages() | {"/tokenize": self.tokens("prompt")}

    def tokens(self, field):
        return {"tokens": [0] * (len(getattr(self, "body", {}).get(field, "")) // 4)}

    def listed(self):
        return {"owned_by": "vllm", "max_model_len": self.window}

    def error(self, status, message):
        return {"object": "error", "message": message, "type": "BadRequestError", "code": status}

    def objection(self):
        asked = self.preamble_tokens + len(self.instructions + self.material) // 4 + self.limit
        if asked > self.window:
            return f"This model's maximum context length is {self.window} tokens."
        return None


class LlamaCpp(VLLM):
    name = "llamacpp"

    def pages(self):
        return super().pages() | {"/tokenize": self.tokens("content")}

    def listed(self):
        return {"id": "thinker-Q4.gguf", "owned_by": "llamacpp", "meta": {"n_ctx": self.window}}

    def error(self, status, message):
        return {"error": {"code": status, "message": message, "type": "invalid_request_error"}}

    def objection(self):
        return None


class Ollama(LMStudio):
    """With gpt-oss in its cloud, which ignores the schema."""

    name = "ollama"
    root = ""
    chat_path = "/api/chat"

    def pages(self):
        info = {"general.architecture": "gptoss", "gptoss.context_length": 131_072}
        return {
            "/api/tags": {"models": [{"name": "thinker:latest", "digest": "5c8a" * 16}]},
            "/api/ps": {"models": []},
            "/api/show": {"model_info": info},
        }

    @property
    def schema(self):
        return self.body["format"]

    def reply(self, text):
        thinks = self.body["think"] in ("low", "medium", "high")
        has_room = self.body["options"]["num_predict"] > THINKING_TOKENS
        return {
            "message": {"content": _unconstrained(self, text) if thinks else "", "thinking": "Hm."},
            "done_reason": "stop" if has_room else "length",
            "prompt_eval_count": 200,
            "eval_count": THINKING_TOKENS + 50,
        }


SERVICES = [OpenAI, Claude, Gemini, OpenRouter, LMStudio, VLLM, LlamaCpp, Ollama]
