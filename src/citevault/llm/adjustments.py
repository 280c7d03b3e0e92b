"""Apply the `extra` and `omit` settings to a request, and say what to set when one is rejected."""

import re

from citevault.llm.client import Json
from citevault.settings import ModelSettings

# Two names for one limit. OpenAI refuses a request that has both.
_OUTPUT_FIELDS = {"max_tokens", "max_completion_tokens"}
_SCHEMA_FIELDS = ("response_format", "output_config", "format")
_NEEDED_FIELDS = {"model", "messages", "system", "stream"}


def adjusted(request: Json, model: ModelSettings) -> Json:
    """Return the request with the fields of `extra`, and without those of `omit`."""
    fields = dict(request)
    if _OUTPUT_FIELDS & model.extra.keys():
        fields = {key: value for key, value in fields.items() if key not in _OUTPUT_FIELDS}
    for key, value in model.extra.items():
        if isinstance(value, dict) and isinstance(fields.get(key), dict):
            fields[key] = fields[key] | value
        else:
            fields[key] = value
    return {key: value for key, value in fields.items() if key not in model.omit}


def advice(error: str, request: Json, model: ModelSettings) -> str:
    """Say which setting to change, from the field of the request that the server's error names."""
    words = re.findall(r"\w+", error)
    if "schema" in words or "json_schema" in words:
        words += _SCHEMA_FIELDS
    field = next((word for word in words if word in request.keys() - _NEEDED_FIELDS), None)
    if field is None:
        change = "Change the request with omit or extra"
    elif field in model.extra:
        change = f"Take {field} out of extra"
    elif field in _OUTPUT_FIELDS and str(request[field]) in words:
        change = "Set max_output to what the model allows"
    elif field in _OUTPUT_FIELDS:
        [other] = _OUTPUT_FIELDS - {field}
        change = f"Lower max_output, or set extra = {{ {other} = {request[field]} }},"
    else:
        omitted = ", ".join(f'"{name}"' for name in (*model.omit, field))
        change = f"Set omit = [{omitted}]"
    if model.service or model.api != "openai":
        return f"{change} in citevault.toml."
    return f"{change} in citevault.toml, or name the service there with service."
