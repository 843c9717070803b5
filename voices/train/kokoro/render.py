"""Has Kokoro's model and its own generator speak, into a corpus."""

import itertools
import math
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from torch import Tensor

from .. import shards
from ..networks.kokoro_filter import FEATURES, HEARD, RATE, Frames
from ..speaking import make_audio, make_frames, with_prosody
from .corpus import Speech
from .styles import Cast
from .texts import Line, shorten

SHARD = 16  # lines in a file, which is the most that a kill can lose
SHORT = 0.25  # the share of lines that are cut down to a few words
OTHER_SPEED, LOG_SPEED_MAX = 0.25, 0.4  # the share that are at another speed, and how far it may be from 1

# A new style may be one that Kokoro cannot speak in. These limits tell.
FEATURE_MAX, PEAK_MAX, RMS_MIN = 500, 1.6, 0.004


def draw_line(line: Line, cast: Cast, voice: Path, chance: random.Random) -> str:
    """A line for tts-acoustic, with a speed, a pitch and a voice of its own, which is written to `voice`."""
    styles, semitones = cast.draw(line.language, chance)
    cast.natives(line.language)[0].write(voice, styles)
    ipa = shorten(line.ipa, chance) if chance.random() < SHORT else line.ipa
    speed = math.exp(chance.uniform(-LOG_SPEED_MAX, LOG_SPEED_MAX)) if chance.random() < OTHER_SPEED else 1
    return f"{with_prosody(ipa, speed, semitones)}\town-voice={voice}"


def is_usable(rows: Tensor) -> bool:
    """A line with no sound that the model knows has no frames."""
    return len(rows) > 0 and bool(rows[:, :FEATURES].abs().max() < FEATURE_MAX)


def keep(rows: Tensor, audio: Tensor) -> Speech:
    # Without a copy, each view would take all of its sentence's rows into the file.
    frames = Frames(*(x.clone() for x in Frames.of_sentence(rows)))
    return Speech(**frames._replace(features=frames.features.half())._asdict(), audio=audio.half())


def record(lines: Sequence[Line], cast: Cast, threads: int, chance: random.Random) -> list[Speech]:
    with tempfile.TemporaryDirectory() as folder:
        voices = [Path(folder, f"{i}.voice") for i in range(len(lines))]
        given = [draw_line(line, cast, voice, chance) for line, voice in zip(lines, voices, strict=True)]
        # The frames are made at the usual precision, as the vocoder will meet them. Its target is exact.
        stream = make_frames(given, [f"--voice={voices[0]}", f"--threads={threads}"])
        sentences = [each for each in stream.sentences if is_usable(each.frames)]
        for sentence in sentences:
            sentence.frames[:, HEARD] = 1  # so that it learns the silence at the ends too
        recordings = make_audio(
            stream._replace(sentences=sentences),
            [len(sentence.frames) for sentence in sentences],
            ["--vocoder=istftnet", "--precision=float", f"--threads={threads}"],
        )
    kept = [
        keep(sentence.frames, audio)
        for sentence, audio in zip(sentences, recordings, strict=True)
        if audio.abs().max() < PEAK_MAX and audio.std() > RMS_MIN
    ]
    if not kept:
        raise ValueError(f"{len(lines)} lines in a row came out silent or far too loud")
    return kept


def render(folder: Path, cast: Cast, lines: Sequence[Line], hours: float, threads: int) -> None:
    """Goes on from the shards that are there. A line may come again, as it will be in another voice."""

    def make(number: int) -> list[Speech]:
        chance = random.Random(number)
        return record(chance.choices(lines, k=SHARD), cast, threads, chance)

    shards.fill(folder, itertools.count(), make, hours, RATE)
