"""Transcribe the speech in audio and video files into WebVTT captions."""

import io
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from citevault.encoders import whisper
from citevault.errors import NotADocument, UnreadableFile
from citevault.sources.formats import writer
from citevault.sources.formats.types import Document, Extraction

PIECE_SECONDS = 600
"""A recording is transcribed in pieces, so that memory does not grow with its length."""

# FFmpeg also reads playlists, which would make it open other files and addresses.
_CONTAINERS = "aac,aiff,asf,avi,caf,flac,matroska,mov,mp3,mpeg,mpegts,ogg,wav"


def extract(document: Document) -> Extraction:
    if find_spec("faster_whisper") is None:
        raise NotADocument(
            "It is a recording, and speech recognition is not installed.",
            "To transcribe it, install citevault with its `audio` extra.",
        )
    lines = ["WEBVTT"]
    locators = []
    damage: list[float] = []
    warnings: list[str] = []
    offset = 0.0
    for piece in _pieces(_samples(document.data, damage, warnings)):
        for start, end, spoken in whisper.transcribe(piece, document._encoders):
            if text := writer.clean(spoken).replace("-->", "->"):
                begins, ends = _time(offset + start), _time(offset + end)
                locators.append((len(lines) + 2, begins.partition(".")[0]))
                lines += ["", f"{begins} --> {ends}", text]
        offset += len(piece) / whisper.RATE
    if not locators:
        raise NotADocument("No speech was found in the recording.")
    if damage:
        warnings.append(f"Damaged sound was skipped, first at {_time(damage[0])}.")
    text = "\n".join(lines) + "\n"
    return Extraction(text, syntax="captions", locators=tuple(locators), warnings=tuple(warnings))


def _samples(data: bytes, damage: list[float], warnings: list[str]) -> Iterator[whisper.Samples]:
    """Yield mono sound at the model's rate. Appends the time of each bad packet to `damage`."""
    import av

    resampler = av.AudioResampler("flt", "mono", whisper.RATE)
    count = 0
    try:
        options = {"format_whitelist": _CONTAINERS}
        with av.open(io.BytesIO(data), "r", options=options, metadata_errors="ignore") as media:
            if not media.streams.audio:
                raise NotADocument("It has no sound track.")
            if (tracks := len(media.streams.audio)) > 1:
                warnings.append(f"Only the first of its {tracks} sound tracks was read.")
            for packet in media.demux(media.streams.audio[0]):
                try:
                    frames = packet.decode()
                except av.InvalidDataError:
                    damage.append(count / whisper.RATE)
                    continue
                for frame in frames:
                    for mono in resampler.resample(frame):
                        count += mono.samples
                        yield np.asarray(mono.to_ndarray()[0], np.float32)
        if damage and not count:
            raise ValueError("no packet could be decoded")
    except (av.FFmpegError, ValueError) as error:
        raise UnreadableFile(
            "It is damaged, protected by DRM or not a known kind of recording.",
            "Check that it plays, and convert it to WAV, MP3 or MP4.",
        ) from error


def _pieces(samples: Iterator[whisper.Samples]) -> Iterator[whisper.Samples]:
    """Cut sound into pieces, each at a quiet moment near its end, so that no word is split."""
    size = PIECE_SECONDS * whisper.RATE
    held: list[whisper.Samples] = []
    count = 0
    for part in samples:
        held.append(part)
        count += len(part)
        if count >= size:
            sound = np.concatenate(held)
            cut = _quietest_moment(sound, within_last=size // 10)
            yield sound[:cut]
            held = [sound[cut:]]
            count -= cut
    if held:
        yield np.concatenate(held)


def _quietest_moment(sound: whisper.Samples, *, within_last: int) -> int:
    """Return the index of the sample in the middle of the quietest fifth of a second."""
    moment = whisper.RATE // 5
    moments = within_last // moment
    start = len(sound) - moments * moment
    loudness = np.abs(sound[start:]).reshape(moments, moment).sum(axis=1)
    return start + int(loudness.argmin()) * moment + moment // 2


def _time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
