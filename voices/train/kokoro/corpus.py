"""Kokoro's frames with its generator's audio, and random clips of them."""

import itertools
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor

from .. import shards
from ..networks.kokoro_filter import Frames


class Speech(NamedTuple):
    """One sentence: the fields of its Frames, and its audio."""

    features: Tensor
    pitch_hz: Tensor
    energy: Tensor
    phase: Tensor
    style: Tensor
    mean_features: Tensor
    audio: Tensor  # [frames, HOP]


class Clips(NamedTuple):
    frames: Frames
    audio: Tensor  # [batch, frames, HOP]
    mask: Tensor  # [batch, frames]: false outside the sentence, where all else is 0


def cut(speech: Speech, first: int, nframes: int) -> list[Tensor]:
    """The fields of Speech for those frames, which may pass either end; and then the mask."""
    time = torch.arange(first, first + nframes)
    inside = time.clamp(0, len(speech.audio) - 1)
    mask = time == inside
    features, audio = (x[inside] * mask[:, None] for x in (speech.features, speech.audio))
    curves = (x[inside] * mask for x in (speech.pitch_hz, speech.energy, speech.phase))
    return [features, *curves, speech.style, speech.mean_features, audio, mask]


class Corpus:
    def __init__(self, sentences: Sequence[Speech], device: torch.device) -> None:
        self.sentences, self.device = sentences, device

    @classmethod
    def read(cls, folder: Path, device: torch.device) -> tuple[Self, Self]:
        """The part to train on, and the part held out."""
        kept, held_out = shards.read(folder, Speech, "with --voice, --text and --hours")
        return cls(kept, device), cls(held_out, device)

    def clips(self, count: int, nframes: int, margin: int, chance: random.Random) -> Iterator[Clips]:
        """Batches without end. A clip's margins may lie outside its sentence, so that the ends are learnt."""
        ends = list(itertools.accumulate(len(speech.audio) for speech in self.sentences))

        def clip(speech: Speech) -> list[Tensor]:
            first = chance.randrange(len(speech.audio)) - nframes // 2
            latest = len(speech.audio) - nframes + margin
            return cut(speech, max(min(first, latest), -margin), nframes)

        while True:
            chosen = chance.choices(self.sentences, cum_weights=ends, k=count)
            columns = zip(*map(clip, chosen), strict=True)
            *frames, audio, mask = (torch.stack(column).to(self.device) for column in columns)
            yield Clips(Frames(*(x.float() for x in frames)), audio.float(), mask)
