"""Run RapidOCR on a picture."""

import math
import os
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from PIL.Image import Image

from citevault.errors import ModelUnavailable

LONGEST_SIDE = 2400
"""In pixels: an A4 page at 200 dots an inch."""

LEGIBLE = 0.5
_CONFIDENT = 0.85
_lock = threading.Lock()


@dataclass(frozen=True)
class Recognised:
    boxes: list[Any]
    """The corners of each line of text, clockwise from its top left."""
    texts: list[str]
    scores: list[float]
    centres: list[Any]
    """For each line, the middle of each character that is no space."""

    @property
    def is_legible(self) -> bool:
        return any(score >= LEGIBLE for score in self.scores)

    @property
    def slope(self) -> float:
        """The usual angle of the lines' top edges."""
        edges = [corners[1] - corners[0] for corners in self.boxes]
        return median(math.atan2(down, across) for across, down in edges)

    @property
    def confidence(self) -> float:
        """The mean score, weighted by the length of each line. Vertical lines score nothing."""
        sizes = [np.ptp(box, axis=0) for box in self.boxes]
        weighted = sum(
            width * score
            for (width, height), score in zip(sizes, self.scores, strict=True)
            if width >= height
        )
        total_length = sum(max(size) for size in sizes)
        return float(weighted / (total_length or 1))


def upright(image: Image) -> tuple[Image, Recognised]:
    """Return the page, turned as it reads best, and its lines."""
    page, best = image, recognise(image)
    if best.texts and best.confidence < _CONFIDENT:
        for degrees in (90, 180, 270):
            turned = image.rotate(degrees, expand=True)
            found = recognise(turned)
            if found.confidence > best.confidence:
                page, best = turned, found
            if best.confidence >= _CONFIDENT:
                break
    return page, best


def recognise(image: Image) -> Recognised:
    with _lock:
        result = _engine()(image, return_word_box=True, return_single_char_box=True)
    if not getattr(result, "txts", None):  # the type of the result depends on what was found
        return Recognised(boxes=[], texts=[], scores=[], centres=[])
    placed = result.word_results
    if len(placed) != len(result.txts):  # lines whose letters have no place are left out of it
        placed = [()] * len(result.txts)
    return Recognised(
        boxes=list(result.boxes),
        texts=list(result.txts),
        scores=list(result.scores),
        centres=[_centres(*line) for line in zip(result.txts, result.boxes, placed, strict=True)],
    )


def _centres(text: str, corners: Any, letters: Any) -> Any:
    count = len("".join(text.split()))
    if len(letters) == count:
        return np.array([np.mean(box, axis=0) for _, _, box in letters])
    return np.linspace(corners[[0, 3]].mean(axis=0), corners[[1, 2]].mean(axis=0), count)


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
