import io
import shutil
import sys
import wave

import av
import pytest
import samples

from citevault.encoders import cache
from citevault.errors import ModelUnavailable, NotADocument, UnreadableFile
from citevault.settings import EncoderSettings
from citevault.sources.formats import audio
from citevault.sources.formats.types import Document

TINY = "openai/whisper-tiny"
MEETING = "The meeting is on Friday morning."
RATE = 22_050  # as espeak-ng writes it, in 16-bit samples after a 44-byte header


def read(data, *, speech=TINY, **settings):
    encoders = EncoderSettings(speech=speech, **settings)
    return audio.extract(Document("talk.wav", data, _encoders=encoders))


def wav(sound):
    file = io.BytesIO()
    with wave.open(file, "wb") as output:
        output.setparams((1, 2, RATE, 0, "NONE", ""))
        output.writeframes(sound)
    return file.getvalue()


def video(sound=None):
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as output:
        pictures = output.add_stream("mpeg4", width=32, height=32)
        track = output.add_stream("aac", rate=RATE) if sound else None
        output.mux([*pictures.encode(av.VideoFrame(32, 32)), *pictures.encode()])
        if track:
            with av.open(io.BytesIO(sound)) as source:
                for frame in [*source.decode(audio=0), None]:
                    output.mux(track.encode(frame))
    return file.getvalue()


def test_speech_becomes_cues_whose_times_run_on_across_pieces(monkeypatch):
    monkeypatch.setattr(audio, "PIECE_SECONDS", 60)
    first, second = (samples.speech(text)[44:] for text in (MEETING, "Please bring the report."))
    found = read(wav(first.ljust(2 * RATE * 62, b"\0") + second))
    lines = found.text.split("\n")
    assert (found.syntax, lines[0]) == ("captions", "WEBVTT")
    (early, start), (late, later) = found.locators
    assert (start, later[:-1]) == ("00:00:00", "00:01:0")
    assert lines[late - 1].startswith(later)
    assert "friday morning" in lines[early].lower()
    assert "report" in lines[late].lower()


def test_the_sound_of_a_video_is_read_with_a_model_that_is_already_converted(tmp_path):
    data = video(samples.speech(MEETING))
    expected = read(data)
    assert "friday morning" in expected.text.lower()
    shutil.copytree(cache.find(TINY, EncoderSettings()).folder, tmp_path / "converted")
    assert read(data, speech=str(tmp_path / "converted"), folder=tmp_path / "cache") == expected


def test_only_speech_needs_the_model(tmp_path):
    with pytest.raises(NotADocument, match="No speech"):
        read(wav(bytes(4 * RATE)), download=False, folder=tmp_path)
    with pytest.raises(ModelUnavailable):
        read(samples.speech(MEETING), download=False, folder=tmp_path)


def test_a_video_without_sound_is_not_a_document():
    with pytest.raises(NotADocument, match="no sound track"):
        read(video())


@pytest.mark.parametrize("data", [b"", b"RIFF and no more"])
def test_a_damaged_recording_is_reported(data):
    with pytest.raises(UnreadableFile, match="damaged"):
        read(data)


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(wav(bytes(RATE)))
    with pytest.raises(UnreadableFile):
        read(b"ffconcat version 1.0\nfile other.wav\n")


def test_without_the_extra_the_remedy_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with pytest.raises(NotADocument, match="`audio` extra"):
        read(b"")
