"""Load the templates of a model's instructions: built in, or from the vault's prompts/ folder."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from citevault.errors import InvalidSettings, NotFound
from citevault.evidence.source import digest_of

_BUILT_IN = Path(__file__).with_name("prompts")
_SANDBOX = ImmutableSandboxedEnvironment(
    undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Template:
    name: str
    digest: str
    override: str | None
    """The path of the vault's file, if that replaces the built-in text."""
    text: str

    def render(self, **values: int | bool | str) -> str:
        """Fill in the template. Never pass a source's or a user's text as a value."""
        try:
            return _compiled(self.text).render(values).strip()
        except Exception as error:  # a template can raise whatever an expression can
            line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
            raise InvalidSettings(
                f"The template {self.override or self.name}{line} failed: {error}.",
                f"Its variables are: {', '.join(values) or 'none'}.",
            ) from error


def names() -> list[str]:
    return sorted(file.stem for file in _BUILT_IN.glob("*.jinja"))


def load(vault: Path, name: str) -> Template:
    """Load the vault's own template of this name, or else the built-in one."""
    if name not in names():
        raise NotFound(f"There is no template {name!r}.", f"There are: {', '.join(names())}.")
    own = vault / "prompts" / f"{name}.jinja"
    file = own if own.exists() else _BUILT_IN / own.name
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InvalidSettings(f"Cannot read {file}: {error}.", "It must be UTF-8 text.") from error
    if not text.strip():
        raise InvalidSettings(f"The template {file} is empty.", "Write it, or delete it.")
    return Template(
        name=name, digest=digest_of(text), override=str(own) if file is own else None, text=text
    )


@lru_cache(maxsize=32)
def _compiled(text: str) -> jinja2.Template:
    return _SANDBOX.from_string(text)
