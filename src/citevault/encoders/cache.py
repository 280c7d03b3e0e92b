"""Fetch a small model once, prepare it for this machine, and record what it was made from."""

import hashlib
import json
import logging
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from citevault.errors import ModelUnavailable
from citevault.settings import EncoderSettings

log = logging.getLogger("citevault")

# The ways in which models have been prepared, newest first. An older one still serves.
LAYOUTS = (3, 2)
RECORD = "citevault.json"
# A graph that was written here keeps its weights in this file.
WEIGHTS = "weights.bin"
CONNECT_SECONDS = 15


@dataclass(frozen=True)
class Recipe:
    name: str
    """A Hugging Face name, with an optional `@revision`, or the path of a local folder."""
    weights: Sequence[str]
    """Weight files in order of preference. The first that the model has is used."""
    files: Sequence[str]
    """The other files that `build` needs."""
    build: Callable[[Path, Path], None]
    """Takes the weight file and an empty folder, which already holds copies of `files`."""
    optional_files: Sequence[str] = ()
    """Copied too, if the model has them."""
    layout: int = LAYOUTS[-1]
    """The layout in which `build` last changed."""


@dataclass(frozen=True)
class Prepared:
    folder: Path
    digest: str
    """The digest of the weights as published."""
    layout: int


def find(name: str, settings: EncoderSettings) -> Prepared | None:
    """The model, if it is ready without any download or build."""
    for layout in LAYOUTS:
        folder = _folder(name, layout, settings)
        if (folder / RECORD).exists():
            return Prepared(folder, json.loads((folder / RECORD).read_bytes())["digest"], layout)
    return None


def prepare(recipe: Recipe, settings: EncoderSettings) -> Prepared:
    """Return the model, after fetching and building it if need be."""
    try:
        ready = find(recipe.name, settings)
        if not ready:
            return _build(recipe, settings)
        if ready.layout < recipe.layout:
            return _renewed(ready, recipe, settings)
        return ready
    except ModelUnavailable:
        raise
    except Exception as error:  # the hub, the disk and the builders share no error class
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailable(
            f"The model {recipe.name.partition('@')[0]} could not be fetched or prepared: {cause}.",
            "Check the connection, or name a local folder under [encoders] in citevault.toml.",
        ) from error


def _renewed(old: Prepared, recipe: Recipe, settings: EncoderSettings) -> Prepared:
    """Build a model again if its weights are still on this machine. If not, the old one serves."""
    with suppress(Exception):  # such as a folder that cannot be written to
        if Path(recipe.name).is_absolute() or (settings.download and _in_hub_cache(recipe)):
            return _build(recipe, settings)
    return old


def _folder(name: str, layout: int, settings: EncoderSettings) -> Path:
    home = settings.folder or Path(
        os.environ.get("CITEVAULT_MODELS") or platformdirs.user_cache_path("citevault") / "models"
    )
    identity = f"{layout} {name}"
    if Path(name).is_absolute():  # a local model can be replaced in place
        files = sorted(Path(name).rglob("*.*"))
        identity += repr([(file.name, file.stat().st_mtime_ns) for file in files])
    label = re.sub(r"[^\w.-]", "-", Path(name.partition("@")[0]).name)
    return home / f"{label}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def _build(recipe: Recipe, settings: EncoderSettings) -> Prepared:
    import shutil
    import tempfile

    from filelock import FileLock

    folder = _folder(recipe.name, recipe.layout, settings)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        ready = find(recipe.name, settings)
        if ready and ready.layout >= recipe.layout:
            return ready
        weights, *others = _files(recipe, settings)
        with weights.open("rb") as file:
            digest = "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()
        # Built aside and renamed, so a crash never leaves a folder that looks ready.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fresh = Path(scratch, "model")
            fresh.mkdir()
            for other in others:
                shutil.copyfile(other, fresh / other.name)
            recipe.build(weights, fresh)
            record = {"name": recipe.name, "digest": digest}
            (fresh / RECORD).write_text(json.dumps(record), encoding="utf-8")
            fresh.rename(folder)
    return Prepared(folder, digest, recipe.layout)


def _files(recipe: Recipe, settings: EncoderSettings) -> list[Path]:
    """The weight file, then the others."""
    local = Path(recipe.name)
    if local.is_absolute():
        wanted = (*recipe.weights, *recipe.optional_files)
        present = [name for name in wanted if (local / name).exists()]
        return [local / name for name in _needed(recipe, present)]
    if not settings.download:
        raise ModelUnavailable(
            f"The model {recipe.name.partition('@')[0]} is not on this machine.",
            "Downloads are off under [encoders] in citevault.toml.",
        )
    return _download(recipe)


def _needed(recipe: Recipe, present: Sequence[str]) -> list[str]:
    optional = [name for name in recipe.optional_files if name in present]
    for weights in recipe.weights:
        if weights in present:
            return [weights, *recipe.files, *optional]
    raise FileNotFoundError(f"it has none of {', '.join(recipe.weights)}")


def _download(recipe: Recipe) -> list[Path]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub

    repo, _, wanted = recipe.name.partition("@")
    try:
        info = hub.model_info(repo, revision=wanted or None, timeout=CONNECT_SECONDS)
    except hub.errors.HfHubHTTPError:
        raise  # the hub answered, and refused
    except Exception:  # being offline has no one error class
        if cached := _in_hub_cache(recipe):
            return cached
        raise
    names = _needed(recipe, [file.rfilename for file in info.siblings or []])
    plans = [hub.hf_hub_download(repo, name, revision=info.sha, dry_run=True) for name in names]
    if sizes := [plan.file_size or 0 for plan in plans if plan.will_download]:
        log.warning("Fetching %s from Hugging Face (%.0f MB, once).", repo, sum(sizes) / 1e6)
    return [Path(hub.hf_hub_download(repo, name, revision=info.sha)) for name in names]


def _in_hub_cache(recipe: Recipe) -> list[Path] | None:
    """The files, if the hub's own cache has them all."""
    from huggingface_hub import try_to_load_from_cache

    repo, _, wanted = recipe.name.partition("@")
    present = {
        name: Path(found)
        for name in (*recipe.weights, *recipe.files, *recipe.optional_files)
        if isinstance(found := try_to_load_from_cache(repo, name, revision=wanted or None), str)
    }
    has_weights = any(name in present for name in recipe.weights)
    if not has_weights or not all(name in present for name in recipe.files):
        return None
    return [present[name] for name in _needed(recipe, list(present))]
