"""Read a request's body within its limit."""

from starlette.requests import Request

from citevault.errors import TooLarge

MEGABYTE = 1_000_000
JSON_BYTES = MEGABYTE


async def read(request: Request, limit: int) -> bytes:
    too_large = TooLarge(f"The body is over the limit of {limit:,} bytes.", "Send less at a time.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)
