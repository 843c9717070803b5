"""Has tts-acoustic and tts-vocode speak lines of IPA, and keeps each sentence's frames and audio apart."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from . import stream
from .programs import run_binary
from .stream import Stream

FULL_SCALE = 32768
VOLUME = 0.5  # at which the vocoder runs, so that its limiter leaves the peaks alone


def with_prosody(ipa: str, speed: float, semitones: float = 0) -> str:
    """A line of tts-lines(5), whose speed is rounded to a percent."""
    return f"{ipa}\twords=prosody:{round(100 * speed)},{round(100 * semitones)},100"


def make_frames(lines: Iterable[str], options: Sequence[str]) -> Stream:
    given = "".join(f"{line}\n" for line in lines).encode()
    return stream.read(run_binary("tts-acoustic", *options, given=given))


def make_audio(frames: Stream, lengths: Sequence[int], options: Sequence[str]) -> list[Tensor]:
    """Each sentence's samples, as [frames, hop], given how many of its frames are heard."""
    command = "tts-vocode", "--raw", "--sentence-pause=0", f"--volume={VOLUME}", *options
    samples = np.frombuffer(run_binary(*command, given=stream.write(frames)), "<i2")
    if len(samples) != sum(lengths) * frames.hop:
        raise ValueError(f"tts-vocode made {len(samples)} samples of {sum(lengths)} frames")
    audio = torch.from_numpy(samples.astype(np.float32)) / (FULL_SCALE * VOLUME)
    return list(audio.view(-1, frames.hop).split(list(lengths)))
