"""Transcribe speech with a Whisper model, run by faster-whisper from the `audio` extra."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citevault.encoders import cache, whisper_weights
from citevault.settings import EncoderSettings

DEFAULT = "openai/whisper-base@e37978b90ca9030d5170a5c07aadb050351a65bb"
RATE = 16_000

Samples = NDArray[np.float32]


def transcribe(sound: Samples, settings: EncoderSettings) -> list[tuple[float, float, str]]:
    """The start, end and text of each stretch of speech, in the language that was spoken."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from faster_whisper.vad import get_speech_timestamps

    # Given no speech, the model makes some up. Nor is it worth fetching then.
    if not get_speech_timestamps(sound):
        return []
    recipe = cache.Recipe(
        settings.speech or DEFAULT,
        weights=("model.safetensors", "model.bin"),
        files=("config.json", "tokenizer.json"),
        build=whisper_weights.build,
    )
    segments, _ = _load(cache.prepare(recipe, settings).folder).transcribe(
        sound,
        vad_filter=True,
        temperature=0,  # no sampling: the same recording must give the same text
        condition_on_previous_text=False,  # or one misheard phrase can repeat for minutes
    )
    length = len(sound) / RATE
    return [(part.start, max(part.start, min(part.end, length)), part.text) for part in segments]


@lru_cache(maxsize=1)
def _load(folder: Path) -> Any:
    from faster_whisper import WhisperModel
    from faster_whisper.feature_extractor import FeatureExtractor

    model = WhisperModel(str(folder), device="cpu", compute_type="int8")
    model.feature_extractor = FeatureExtractor(feature_size=model.model.n_mels)
    return model
