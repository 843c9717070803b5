"""Scores a voice as tts-say speaks it."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from tqdm import tqdm
from transformers.models.whisper.tokenization_whisper import LANGUAGES as WHISPER_LANGUAGES

from . import pitch
from .export import GAIN
from .judge import predicted_mos, whisper_errors, word_errors
from .mel import RATE
from .programs import run_binary
from .speaking import FULL_SCALE


def say(options: Mapping[str, str], sentence: str) -> np.ndarray:
    command = [
        "tts-say",
        "--raw",
        f"--sample-rate={RATE}",
        *(f"--{key}={value}" for key, value in options.items()),
    ]
    return np.frombuffer(run_binary(*command, given=sentence.encode()), "<i2")


def pitch_deviation(recordings: Sequence[np.ndarray]) -> float:
    """The mean over the recordings, in semitones."""
    return float(
        np.mean([pitch.deviation(torch.tensor(x / (FULL_SCALE * GAIN)).float()) for x in recordings])
    )


def evaluate(options: Mapping[str, str], sentences: Sequence[str], language: str) -> dict[str, float | None]:
    """The words of other languages than English are counted by Whisper."""
    recordings = [say(options, each) for each in tqdm(sentences, "evaluate", mininterval=5, leave=False)]
    language = language.partition("-")[0]
    errors: float | None = None
    if language == "en":
        errors = word_errors(sentences, recordings, RATE)
    elif language in WHISPER_LANGUAGES:
        errors = whisper_errors(sentences, recordings, RATE, language)
    return {
        "predicted_mos": round(predicted_mos(recordings, RATE), 2),
        "word_errors_percent": errors and round(errors, 1),
        "pitch_deviation_semitones": round(pitch_deviation(recordings), 2),
        "seconds": round(sum(map(len, recordings)) / RATE, 1),
    }
