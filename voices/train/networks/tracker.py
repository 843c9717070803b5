"""Finds the pitch in log-mel frames, and makes the signals that the vocoders shape."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from ..mel import BANDS, HOP, LOWEST_HZ, OCTAVES, RATE, standardise
from .filters import pulse_train
from .layers import Conv, Head, Network, Shape, Stack

PITCH_BINS = 256


def seeded_noise(nsamples: int, seed: int = 0) -> Tensor:
    """The two noises that lib/kernel draws for a sentence: [2, 1, nsamples], white, of unit power."""

    def scramble(x: Tensor) -> Tensor:
        for shift, factor in (16, 0x21F0AAAD), (15, 0x735A2D97):
            x = (x ^ x >> shift) * factor & 0xFFFFFFFF
        return x ^ x >> 15

    bits = scramble(torch.arange(nsamples)[None] + scramble(torch.tensor(seed)) & 0xFFFFFFFF)
    sums = (bits & 0x00FF00FF) + (bits >> 8 & 0x00FF00FF)
    return (torch.stack([sums & 0xFFFF, sums >> 16]) - 255) / math.sqrt((256**2 - 1) / 6)


def per_sample(x: Tensor) -> Tensor:
    """[batch, frames] to [batch, samples], in straight lines between the frames' centres."""
    return functional.interpolate(x[None], scale_factor=HOP, mode="linear")[0]


def oscillate(pitch: Tensor) -> tuple[Tensor, Tensor]:
    """Half the phase of each sample, and band-limited pulses of unit power."""
    cycles = LOWEST_HZ / RATE * 2 ** per_sample(pitch)
    half_phase = (((cycles.double().cumsum(1) + 0.5) % 1 - 0.5) * math.pi).float()
    half_phase = torch.where(half_phase.abs() < 1e-6, 1e-6, half_phase)
    return half_phase, pulse_train(half_phase, cycles)


def read_pitch(logits: Tensor) -> Tensor:
    """The mean of the bins round the likeliest, weighted by their probability."""
    bins = torch.arange(PITCH_BINS, device=logits.device)
    far = (bins - logits.argmax(-1, keepdim=True)).abs() > 6
    return (logits.masked_fill(far, -1e4).softmax(-1) * bins).sum(-1) * (OCTAVES / (PITCH_BINS - 1))


class TrackingVocoder(Network):
    def __init__(self, tracker: Shape) -> None:
        super().__init__()
        self.track_in = Conv(BANDS, tracker[0], 3)
        self.track_blocks = Stack(*tracker)
        self.track_head = Head(tracker[0], 1 + PITCH_BINS)

    def listen(self, mel: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of each frame's pitch, and of its being voiced."""
        out = self.track_head(self.track_blocks(self.track_in(standardise(mel))))
        return out[..., 1:], out[..., 0]

    def track(self, mel: Tensor) -> tuple[Tensor, Tensor]:
        """Each frame's pitch, and how voiced it is from 0 to 1."""
        logits, voicing = self.listen(mel)
        return read_pitch(logits), voicing.sigmoid()

    def render(self, mel: Tensor, pitch: Tensor, voiced: Tensor, noise: Tensor) -> Tensor:
        """Audio of [batch, samples], with a noise of [2, batch, samples]."""
        raise NotImplementedError
