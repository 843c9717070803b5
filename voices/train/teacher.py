"""Any voice that our programs can run, which tells how long it took over each symbol."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.signal import resample_poly
from torch import Tensor

from .mel import HOP, RATE
from .networks.kokoro_filter import HEARD, PITCH
from .programs import card_of
from .script import Line, spell
from .speaking import make_audio, make_frames, with_prosody

# Half of Piper's usual: a student learns the mean, and less chance brings that closer.
STEADY = "--noise=0.333", "--duration-noise=0.333"
INHERITED = "language", "accent", "marks", "spelling", "punctuation", "licence"
# What a word that is alone is read after.
CARRIERS = {"en": "it is the word"}


class Spoken(NamedTuple):
    audio: Tensor  # [frames, HOP]
    frames: Tensor  # [symbols]: how many each has here
    natural: Tensor  # [symbols]: and at the usual speed
    pitch_hz: Tensor | None  # [frames], if the teacher tells it


def whole_frames(ends: np.ndarray) -> Tensor:
    """Each symbol's length, from the times at which they end. Those are rounded, so errors do not add up.

    A student gives every symbol a frame, and must learn what it sounds like. So one that has none takes a
    frame from those before it, as the last marks do when the teacher's silence has been cut.
    """
    places = np.arange(len(ends))
    rounded = ends.round().clip(max=int(ends[-1]))
    parted = np.minimum.accumulate((rounded - places)[::-1])[::-1] + places
    return torch.from_numpy(np.diff(parted.clip(min=0), prepend=0)).long()


def kokoro_pitch(rows: Tensor, nframes: int, ratio: float) -> Tensor:
    """At the centres of a student's frames. Kokoro's own is for the start of each of its frames."""
    hz = rows[rows[:, HEARD] > 0.5, PITCH]
    return torch.from_numpy(np.interp((np.arange(nframes) + 0.5) / ratio, np.arange(len(hz)), hz)).float()


class Teacher:
    def __init__(self, voice: str, speaker: str | None, vocoder: str | None, threads: int) -> None:
        card = card_of(voice)
        self.voice = voice
        self.name = Path(voice).stem if voice.endswith((".onnx", ".voice")) else Path(voice).name
        self.inherited = {key: card[key] for key in INHERITED if key in card}
        self.tells_pitch = card["models"] == "kokoro"
        self.acoustic_options = [f"--voice={voice}", f"--threads={threads}", "--time-symbols"]
        self.vocoder_options = [f"--threads={threads}"]
        if vocoder:
            self.vocoder_options.append(f"--vocoder={vocoder}")

        speakers = card.get("speakers", "0").split()
        names = {str(i): name for i, name in enumerate(speakers)} | {name: name for name in speakers}
        speaker = speaker or card.get("speaker", "0")
        if speaker not in names:
            raise ValueError(f"{voice} has no speaker '{speaker}'; tts-voice info names those that it has")
        if len(speakers) > 1:
            self.name += f", speaker {names[speaker]}"
            self.acoustic_options.append(f"--speaker={speaker}")

    def carrier(self) -> str:
        """The phrase in its symbols, as a card has it."""
        words = CARRIERS.get(self.inherited["language"].partition("-")[0])
        return spell([words], self.voice)[0].symbols.strip("^$") if words else "none"

    def usual_seconds(self, lines: Sequence[Line]) -> float:
        """How long they last with its usual amount of chance, which is more than `speak` allows."""
        frames = make_frames((line.ipa for line in lines), self.acoustic_options)
        return sum(sentence.ends[-1] for sentence in frames.sentences) * frames.hop / frames.rate

    def speak(self, lines: Sequence[Line], speeds: Sequence[float]) -> list[Spoken]:
        """No speed may be above 1, where our programs squeeze the frames and do not ask the model."""
        # A line that named no voice would be taken for the default voice's, and its accent changed.
        given = [
            f"{with_prosody(line.ipa, speed)}\tvoice={self.voice}"
            for line, speed in zip(lines, speeds, strict=True)
        ]
        frames = make_frames(given, [*self.acoustic_options, *STEADY])
        recordings = make_audio(frames, [each.ends[-1] for each in frames.sentences], self.vocoder_options)
        spoken = []
        ratio = (frames.hop * RATE) / (frames.rate * HOP)  # of a student's frames to the teacher's
        for speed, sentence, recording in zip(speeds, frames.sentences, recordings, strict=True):
            ends = np.array(sentence.ends) * ratio
            samples = torch.from_numpy(resample_poly(recording.flatten(), RATE, frames.rate))
            audio = samples[: int(ends[-1]) * HOP].view(-1, HOP)
            pitch_hz = kokoro_pitch(sentence.frames, len(audio), ratio) if self.tells_pitch else None
            spoken.append(Spoken(audio, whole_frames(ends), whole_frames(ends * speed), pitch_hz))
        return spoken
