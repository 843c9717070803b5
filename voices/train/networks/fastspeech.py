"""Symbols to log-mel frames, through a length for each symbol and a pitch for each frame."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from ..mel import BANDS, USUAL_PITCH
from .acoustic import Acoustic, align, pick
from .layers import Head, Shape, Stack, Weights, shape_of, sharpening

CONTRAST = 0.3  # the usual amount of sharpening


class FastSpeech(Acoustic):
    def __init__(
        self, encoder: Shape = (192, 4), duration: int = 1, pitch: Shape = (96, 3), decoder: int = 6
    ) -> None:
        super().__init__(*encoder, decoder, causal=False)
        width = encoder[0]
        self.duration_blocks = Stack(width, duration)
        self.duration_head = Head(width, 1)
        self.place = nn.Linear(3, width)
        self.pitch_in = nn.Linear(width, pitch[0])
        self.pitch_blocks = Stack(*pitch)
        self.pitch_head = Head(pitch[0], 1)

    @classmethod
    def sizes(cls, weights: Weights) -> dict[str, Any]:
        return {
            "encoder": shape_of(weights, "local"),
            "duration": shape_of(weights, "duration_blocks")[1],
            "pitch": shape_of(weights, "pitch_blocks"),
            "decoder": shape_of(weights, "decoder")[1],
        }

    def sharpen(self, contrast: float) -> None:
        """Adds that share to the envelope's detail, and half of it to the harmonics' depth."""
        deepening = torch.eye(BANDS) * (1 + contrast / 2)
        self.mel_head.transform(torch.block_diag(sharpening(BANDS, contrast), deepening))

    def lengths(self, encoded: Tensor, mask: Tensor | None = None) -> Tensor:
        """Each symbol's length, in frames and parts of one."""
        return (self.duration_head(self.duration_blocks(encoded, mask))[..., 0] + 1.5).exp()

    def spread(self, encoded: Tensor, frames: Tensor) -> Tensor:
        """Repeats each symbol's state for its frames, adding each frame's place in the symbol."""
        symbol, before = align(frames, torch.arange(int(frames.sum(1).max()), device=frames.device))
        length = pick(frames, symbol).float()
        left = (length - before - 0.5) / length
        place = torch.stack([2 * left - 1, (2 * math.pi * left).cos(), length.log() - 1.5], -1)
        return pick(encoded, symbol) + self.place(place)

    def pitch(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        return USUAL_PITCH + 0.3 * self.pitch_head(self.pitch_blocks(self.pitch_in(states), mask))[..., 0]

    def speak(self, ids: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The frames' states and pitch, and how many frames each symbol has, for one sentence.

        The ends are rounded, not the lengths, so a symbol may get no frames.
        """
        encoded = self.encode(ids)
        ends = self.lengths(encoded).cumsum(1).round().long()
        frames = ends.diff(prepend=torch.zeros_like(ends[:, :1]))
        states = self.spread(encoded, frames)
        return states, self.pitch(states), frames
