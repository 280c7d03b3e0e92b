"""Ollama's chat and generate, passed through the vault's queue, and what its clients ask first."""

from typing import Any, cast, get_args

import httpx2
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from citevault.errors import Forbidden, InvalidInput, NotFound
from citevault.evidence import strict_json
from citevault.llm.failures import CallFailed
from citevault.llm.queue import Priority
from citevault.llm.transport import to_call_failure
from citevault.server.proxy_stream import ProxyResponse, client_for
from citevault.settings.schema import ProxySettings
from citevault.vault import context_of

router = APIRouter(prefix="/ollama", tags=["Model proxy"])
CLASS_HEADER = "X-Citevault-Class"
MODEL_CHARS = 200
LOOKUP_SECONDS = 30
_AS_OLLAMA = {"requestBody": {"content": {"application/json": {"schema": {"type": "object"}}}}}


@router.api_route("", methods=["GET", "HEAD"], include_in_schema=False)
@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def proxy_root(request: Request) -> Response:
    """The `ollama` command asks this before anything else."""
    _settings(request)
    return PlainTextResponse("Ollama is running")


@router.get("/api/version")
async def proxy_version(request: Request) -> Response:
    """Ollama's version. Open WebUI checks a connection with it."""
    return _unchanged(await _look_up(request, "version"))


@router.get("/api/tags")
async def proxy_tags(request: Request) -> Response:
    """The allowed models. This uses no GPU, so it does not wait in the queue."""
    return await _allowed_models(request, "tags")


@router.get("/api/ps")
async def proxy_ps(request: Request) -> Response:
    """The allowed models that are loaded."""
    return await _allowed_models(request, "ps")


@router.post("/api/show", openapi_extra=_AS_OLLAMA)
async def proxy_show(request: Request) -> Response:
    """The details of an allowed model."""
    settings = _settings(request)
    fields = strict_json.parsed(await request.body())
    if isinstance(fields, dict) and not fields.get("model"):  # `ollama run` uses the older key
        fields["model"] = fields.get("name")
    model = _require_allowed(settings, fields)
    # Only what was checked is passed on.
    body = {"model": model, "verbose": fields.get("verbose") is True}
    return _unchanged(await _look_up(request, "show", body))


@router.post("/api/chat", openapi_extra=_AS_OLLAMA)
async def proxy_chat(request: Request) -> Response:
    """As Ollama's. The header X-Citevault-Class is chat, compile or audit; else it is compile."""
    return await _proxy(request, "chat")


@router.post("/api/generate", openapi_extra=_AS_OLLAMA)
async def proxy_generate(request: Request) -> Response:
    """As Ollama's, with the same header."""
    return await _proxy(request, "generate")


async def _look_up(
    request: Request, route: str, body: dict[str, Any] | None = None
) -> httpx2.Response:
    """Ask Ollama something that runs no model, without waiting in the queue."""
    url = _settings(request).url_for(_priority(request))
    try:
        async with client_for(url, LOOKUP_SECONDS) as client:
            return await client.request("POST" if body else "GET", f"{url}/api/{route}", json=body)
    except httpx2.HTTPError as error:
        raise to_call_failure(error, url, LOOKUP_SECONDS) from error


def _unchanged(reply: httpx2.Response) -> Response:
    return Response(reply.content, reply.status_code, media_type=reply.headers.get("content-type"))


async def _allowed_models(request: Request, route: str) -> Response:
    settings = _settings(request)
    reply = await _look_up(request, route)
    if settings.models is None or reply.status_code != 200:
        return _unchanged(reply)
    try:
        models = [model for model in reply.json()["models"] if _allowed(settings, model["name"])]
        return JSONResponse({"models": models})
    except (ValueError, LookupError, TypeError) as error:
        raise CallFailed("invalid_response", f"{reply.url} gave no list of models.") from error


async def _proxy(request: Request, route: str) -> Response:
    settings = _settings(request)
    priority = _priority(request)
    body = await request.body()
    model = _require_allowed(settings, strict_json.parsed(body))
    return ProxyResponse(
        authentication=request.state.authentication,
        priority=priority,
        url=settings.url_for(priority),
        route=route,
        model=model,
        body=body,
    )


def _settings(request: Request) -> ProxySettings:
    if settings := context_of(request.state.authentication.vault).settings.proxy:
        return settings
    raise NotFound("The model proxy is off.", "[proxy] in citevault.toml turns it on.")


def _priority(request: Request) -> Priority:
    given = request.headers.get(CLASS_HEADER, "").strip().lower()
    return cast("Priority", given) if given in get_args(Priority) else "compile"


def _require_allowed(settings: ProxySettings, body: Any) -> str:
    """Return the model that a request's body names, if it is served here."""
    model = _model_named_in(body)
    if not _allowed(settings, model):
        hint = f"Allowed: {', '.join(settings.models or ()) or 'none'}."
        raise Forbidden(f"The model {model!r} is not served here.", hint)
    return model


def _model_named_in(body: Any) -> str:
    # Ollama reads a key in any case, so a second spelling would get past the list.
    fields = body if isinstance(body, dict) else {}
    named = [value for key, value in fields.items() if key.casefold() == "model"]
    if len(named) != 1 or not isinstance(named[0], str) or not 0 < len(named[0]) <= MODEL_CHARS:
        raise InvalidInput("The body must name one model.", 'As in {"model": "qwen3", …}.')
    return named[0]


def _allowed(settings: ProxySettings, model: str) -> bool:
    names = {name.lower().removesuffix(":latest") for name in settings.models or ()}
    return settings.models is None or model.lower().removesuffix(":latest") in names
