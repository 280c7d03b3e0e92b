"""Read the text in a picture with RapidOCR, which the `ocr` extra installs."""

import math
import os
import threading
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from PIL.Image import Image

from citevault.errors import ModelUnavailable
from citevault.sources.formats import writer
from citevault.sources.formats.layout.runs import Run

REMEDY = "To read it, install citevault with its `ocr` extra."
LONGEST_SIDE = 2400
"""In pixels: an A4 page at 200 dots an inch."""

_CONFIDENT = 0.85
_LEGIBLE = 0.5
_lock = threading.Lock()


@dataclass(frozen=True)
class _Reading:
    boxes: list[Any]
    texts: list[str]
    scores: list[float]

    @property
    def confidence(self) -> float:
        """The mean score by length of line, in which lines that run downwards score nothing."""
        sides = [np.ptp(box, axis=0) for box in self.boxes]
        level = sum(x * score for (x, y), score in zip(sides, self.scores, strict=True) if x >= y)
        return float(level / (sum(map(max, sides)) or 1))


def available() -> bool:
    return find_spec("rapidocr") is not None


def read(image: Image, *, scale: float = 1) -> list[Run]:
    """The lines from top to bottom, with pixels divided by `scale`."""
    boxes, texts = _upright(image)
    # Scans are rarely straight, and a slight slope would put the cells of a row on several lines.
    slope = median(math.atan2(*(box[1] - box[0])[::-1]) for box in boxes) if texts else 0
    turn = np.array([[math.cos(slope), -math.sin(slope)], [math.sin(slope), math.cos(slope)]])
    runs = [_run(box @ turn / scale, text) for box, text in zip(boxes, texts, strict=True)]
    return sorted((run for run in runs if run.text), key=lambda run: run.baseline)


def _run(corners: Any, text: str) -> Run:
    top, bottom = float(corners[:2, 1].mean()), float(corners[2:, 1].mean())
    size = max(0.8 * (bottom - top), 1)  # the box has a margin around the letters
    left, right = float(corners[:, 0].min()), float(corners[:, 0].max())
    return Run(writer.clean(text), left, right, (top + bottom) / 2, size, estimated=True)


def _upright(image: Image) -> tuple[list[Any], list[str]]:
    """A page may lie on its side or its head. The right way up is the one that reads best."""
    best = _recognise(image)
    if best.texts and best.confidence < _CONFIDENT:
        for degrees in (90, 180, 270):
            turned = _recognise(image.rotate(degrees, expand=True))
            best = max(best, turned, key=lambda reading: reading.confidence)
            if best.confidence >= _CONFIDENT:
                break
    kept = [at for at, score in enumerate(best.scores) if score >= _LEGIBLE]
    return [best.boxes[at] for at in kept], [best.texts[at] for at in kept]


def _recognise(image: Image) -> _Reading:
    with _lock:
        result = _engine()(image)
    if not getattr(result, "txts", None):  # the type of the result depends on what was found
        return _Reading([], [], [])
    return _Reading(list(result.boxes), list(result.txts), list(result.scores))


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import rapidocr

    settings: dict[str, Any] = {
        "Global.log_level": "critical",
        "Global.max_side_len": LONGEST_SIDE,
        "Global.text_score": 0.0,
        "Global.use_cls": False,  # it turns single lines over, sometimes wrongly
        "Det.limit_side_len": 320,
    }
    # Named by path, the models that come in the package are used and nothing is downloaded.
    folder = Path(rapidocr.__file__).parent / "models"
    for stage in ("Det", "Rec"):
        model = max(folder.glob(f"*_{stage.lower()}_*.onnx"), default=None)
        if model is None:
            raise ModelUnavailable(
                f"The OCR models are missing from {folder}.", "Reinstall rapidocr."
            )
        settings[f"{stage}.model_path"] = str(model)
    return rapidocr.RapidOCR(params=settings)
