"""Check and compare the addresses of the servers that settings name."""

from urllib.parse import urlsplit


def validate_url(typed: str, key: str, secret: str = "api_key_env") -> None:
    """Refuse all but a plain HTTP address, without repeating it.

    An address is shown and logged, so it may hold no secret. `secret` is the key to use instead.
    """
    url = urlsplit(typed)
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError(f"{key} must be an address such as http://127.0.0.1:11434")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError(f"{key} may hold no password or query; use {secret} for a key")


def endpoint_of(address: str) -> str:
    """Return HOST:PORT, the same for each spelling of a server's address, so they share a queue."""
    url = urlsplit(address)
    local = url.hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
    port = url.port or (443 if url.scheme == "https" else 80)
    return f"{'localhost' if local else url.hostname}:{port}"
