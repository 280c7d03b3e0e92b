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
from citevault.sources.formats import scan_strikes, writer
from citevault.sources.formats.layout.runs import Run

REMEDY = "To read it, install citevault with its `ocr` extra."
LONGEST_SIDE = 2400
"""In pixels: an A4 page at 200 dots an inch."""

_CONFIDENT = 0.85
_LEGIBLE = 0.5
_lock = threading.Lock()


@dataclass(frozen=True)
class Reading:
    runs: list[Run]
    warnings: list[str]


@dataclass(frozen=True)
class _Recognised:
    boxes: list[Any]
    texts: list[str]
    scores: list[float]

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


def available() -> bool:
    return find_spec("rapidocr") is not None


def read(image: Image, *, scale: float = 1) -> Reading:
    """Return the lines of text from top to bottom. Positions are pixels divided by `scale`."""
    image, found = _upright(image)
    warnings = []
    if erased := scan_strikes.erased(image, found.boxes):
        found = _recognise(erased)
        warnings.append(writer.NOT_CURRENT)
    if not any(score >= _LEGIBLE for score in found.scores):
        return Reading(runs=[], warnings=warnings)
    boxes = found.boxes
    texts = [
        text if score >= _LEGIBLE else writer.not_read("illegible text")
        for text, score in zip(found.texts, found.scores, strict=True)
    ]
    # Scans are rarely straight, and a slight slope would put the cells of a row on several lines.
    slope = median(_slope(box) for box in boxes)
    rotation = np.array([[math.cos(slope), -math.sin(slope)], [math.sin(slope), math.cos(slope)]])
    runs = [_run(box @ rotation / scale, text) for box, text in zip(boxes, texts, strict=True)]
    runs = sorted((run for run in runs if run.text), key=lambda run: run.baseline)
    return Reading(runs=runs, warnings=warnings)


def lines(image: Image) -> tuple[Image, list[tuple[str, Any]]]:
    """Return the picture turned upright, and each line in it with its corners. None is dropped."""
    upright, found = _upright(image)
    return upright, list(zip(found.texts, found.boxes, strict=True))


def _slope(corners: Any) -> float:
    """Return the angle of a box's top edge."""
    across, down = corners[1] - corners[0]
    return math.atan2(down, across)


def _run(corners: Any, text: str) -> Run:
    top, bottom = float(corners[:2, 1].mean()), float(corners[2:, 1].mean())
    size = max(0.8 * (bottom - top), 1)  # the box has a margin around the letters
    left, right = float(corners[:, 0].min()), float(corners[:, 0].max())
    return Run(
        text=writer.clean(text),
        left=left,
        right=right,
        baseline=(top + bottom) / 2,
        size=size,
        estimated=True,
    )


def _upright(image: Image) -> tuple[Image, _Recognised]:
    """Return the page, turned as it reads best, and its lines."""
    upright, best = image, _recognise(image)
    if best.texts and best.confidence < _CONFIDENT:
        for degrees in (90, 180, 270):
            turned = image.rotate(degrees, expand=True)
            found = _recognise(turned)
            if found.confidence > best.confidence:
                upright, best = turned, found
            if best.confidence >= _CONFIDENT:
                break
    return upright, best


def _recognise(image: Image) -> _Recognised:
    with _lock:
        result = _engine()(image)
    if not getattr(result, "txts", None):  # the type of the result depends on what was found
        return _Recognised([], [], [])
    return _Recognised(list(result.boxes), list(result.txts), list(result.scores))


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
