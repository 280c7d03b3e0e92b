"""The small local models, which embed, rerank and judge entailment. Start at `Encoders`.

Importing this is cheap. A model is fetched (`cache`), converted (`transformer`, `published`)
and loaded (`runtime`) when it is first asked for.
"""

from __future__ import annotations

import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from citevault.errors import ModelUnavailable
from citevault.evidence.language import is_english
from citevault.settings import EncoderSettings

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from citevault.encoders.runtime import Embedder, Entailer, Reranker

Role = Literal["embed", "rerank", "entail"]

# Pinned, because the thresholds of ask and the checker were measured with these weights.
ENGLISH = {
    "embed": "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9",
    "rerank": "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "entail": (
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
        "@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
    ),
}
MULTILINGUAL = {
    "embed": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "rerank": "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1@1427fd652930e4ba29e8149678df786c240d8825",
    "entail": "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli@8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
}
_ONNX = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# For each role, the layout of `cache.LAYOUTS` in which its preparation last changed.
_LAYOUTS = {"embed": 3, "rerank": 3, "entail": 2}
# A failed fetch is not tried again for this long, so an offline command waits only once.
RETRY_SECONDS = 60


class Encoders:
    def __init__(self, settings: EncoderSettings) -> None:
        self.settings = settings
        self._loaded: dict[Role, Any] = {}
        self._failed: dict[Role, tuple[float, ModelUnavailable]] = {}
        self._lock = threading.Lock()

    def name(self, role: Role) -> str:
        defaults = MULTILINGUAL if self.settings.multilingual else ENGLISH
        return getattr(self.settings, role) or defaults[role]

    def is_default(self, role: Role) -> bool:
        return self.name(role) == ENGLISH[role]

    def digest(self, role: Role) -> str | None:
        """The digest of the model's weights. None if they are not on this machine."""
        from citevault.encoders import cache  # which a keyword search does without

        prepared = cache.find(self.name(role), self.settings)
        return prepared.digest if prepared else None

    def understands(self, text: str) -> bool:
        """Whether the models know the text's language."""
        return self.settings.multilingual or is_english(text)

    def embedder(self) -> Embedder:
        return cast("Embedder", self._get("embed"))

    def reranker(self) -> Reranker:
        return cast("Reranker", self._get("rerank"))

    def entailer(self) -> Entailer:
        return cast("Entailer", self._get("entail"))

    def _get(self, role: Role) -> Any:
        with self._lock:
            if role in self._failed and time.monotonic() < self._failed[role][0]:
                raise self._failed[role][1]
            if role not in self._loaded:
                try:
                    self._loaded[role] = self._load(role)
                except ModelUnavailable as error:
                    self._failed[role] = time.monotonic() + RETRY_SECONDS, error
                    raise
            return self._loaded[role]

    def _load(self, role: Role) -> Any:
        from citevault.encoders import cache, runtime

        # A cross-encoder's published ONNX files are quantised differently, so ours are preferred.
        weights = ["model.safetensors", *_ONNX]
        if role == "embed":
            weights = [*_ONNX, "model.safetensors"]
        recipe = cache.Recipe(
            name=self.name(role),
            weights=weights,
            files=("config.json", "tokenizer.json"),
            build=_build_default_embedder if self.name(role) == ENGLISH["embed"] else _build,
            optional_files=(runtime.WINDOW_FILE,),
            layout=_LAYOUTS[role],
        )
        prepared = cache.prepare(recipe, self.settings)
        try:
            if role == "rerank":
                return runtime.Reranker(prepared, self._tokenizer_for_reranker())
            if role == "embed":
                return runtime.Embedder(prepared)
            return runtime.Entailer(prepared)
        except Exception as error:  # onnxruntime and tokenizers raise bare exceptions
            raise ModelUnavailable(
                f"The model in {prepared.folder} cannot be used to {role}: {error}.",
                "Delete that folder to fetch it again, or name another model under [encoders].",
            ) from error

    def _tokenizer_for_reranker(self) -> Tokenizer | None:
        """Reuse the embedder's if both are the default models, which have the same one."""
        embedder: Embedder | None = self._loaded.get("embed")
        if embedder and self.is_default("embed") and self.is_default("rerank"):
            return embedder.tokenizer
        return None


def _build_default_embedder(weights: Path, folder: Path) -> None:
    from citevault.encoders import published

    published.build(weights, folder)


def _build(weights: Path, folder: Path) -> None:
    if weights.suffix == ".onnx":
        import onnx

        # Not a plain copy, since the weights may lie in files beside it.
        onnx.save(onnx.load(weights), folder / "model.onnx")
    else:
        from citevault.encoders import transformer

        transformer.build(weights, folder)
