"""Kokoro's frames to audio, by a source and a filter, in place of Kokoro's own generator."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .filters import LOG_GAIN_MAX, SIZE, FilterNetwork, overlap_add, pulse_train, pulsed_noise
from .layers import Head, Shape, Stack, Weights, shape_of, sharpening

RATE, HOP, FEATURES, STYLE = 24000, 300, 512, 128  # as in lib/stream/kokoro_frames.h
PITCH, ENERGY, HEARD = range(FEATURES, FEATURES + 3)  # their places in a frame, which the style ends
STEP = HOP // 2  # between windows, of which a frame has two

# Pitch is given to the network as a number, and as a blend of two levels.
LOWEST_HZ, HIGHEST_HZ = 40.0, 1000.0  # anything lower is unvoiced
LEVELS, LEVELS_PER_OCTAVE = 30, 6

# The sources are made in segments of one pitch, each a hop long and centred on the start of its frame.
# The windows reach into this many before the first frame's, and after the last's.
SEGMENTS_BEFORE, SEGMENTS_AFTER = 1, 2
FIRST_WINDOW = SEGMENTS_BEFORE * HOP + HOP // 2 - (SIZE - STEP) // 2

# A window is too long for the burst of a plosive. So its steady noise has an envelope, of this many gains.
ENVELOPE_STEPS = 32
CONTRAST = 0.15


class Frames(NamedTuple):
    """A sentence or a part of one; or a batch, with one more dimension in front."""

    features: Tensor  # [frames, FEATURES]
    pitch_hz: Tensor  # [frames]
    energy: Tensor  # [frames]
    phase: Tensor  # [frames], in cycles, at the start of each one's segment
    style: Tensor  # [STYLE]
    mean_features: Tensor  # [FEATURES], over the whole sentence

    @classmethod
    def of_sentence(cls, rows: Tensor) -> "Frames":
        """From all of its frames in a stream, [frames, width]."""
        features, pitch_hz, energy = rows[:, :FEATURES], rows[:, PITCH], rows[:, ENERGY]
        cycles = pitch_hz.double() * (HOP / RATE)
        phase = ((cycles.cumsum(0) - cycles) % 1).float()
        return cls(features, pitch_hz, energy, phase, rows[0, -STYLE:], features.mean(0))


def noise_length(nframes: int) -> int:
    return (SEGMENTS_BEFORE + nframes + SEGMENTS_AFTER) * HOP


def excite(frames: Frames, noise: Tensor) -> Tensor:
    """The three sources, [3, batch, samples], from the start of the first segment."""
    pitch_hz, phase = (
        functional.pad(x, (SEGMENTS_BEFORE, SEGMENTS_AFTER))[..., None]
        for x in (frames.pitch_hz, frames.phase)
    )
    voiced, cycles = pitch_hz > LOWEST_HZ, pitch_hz.clamp(LOWEST_HZ, HIGHEST_HZ) / RATE
    phase = phase + cycles * (torch.arange(HOP, device=phase.device) + 0.5)
    half_phase = ((phase - phase.round()).abs() * math.pi).clamp(min=1e-6)
    steady, other = noise.unflatten(-1, (-1, HOP))
    sources = [pulse_train(half_phase, cycles) * voiced, steady, pulsed_noise(other, half_phase) * voiced]
    return torch.stack(sources).flatten(2)


class KokoroFilter(FilterNetwork):
    def __init__(self, blocks: Shape = (192, 6), nknots: int = 96, sentence_units: int = 128) -> None:
        super().__init__()
        width, depth = blocks
        self.frames_in = nn.Linear(FEATURES + 2 + LEVELS, width)
        self.sentence_in = nn.Linear(STYLE + FEATURES, sentence_units)
        self.sentence_out = nn.Linear(sentence_units, depth * width)
        self.blocks = Stack(width, depth)
        self.head = Head(width, 2 * 4 * nknots)
        self.envelope_head = Head(width, 2 * ENVELOPE_STEPS)
        self.place_knots(nknots)
        with torch.no_grad():  # untrained, it makes soft pulses with a falling spectrum, and faint noise
            self.head.out.weight *= 0.1
            self.sentence_out.weight *= 0.1
            for weights in self.envelope_head.out.parameters():
                weights.zero_()
            curves = self.head.out.bias.view(2, 4, nknots)
            curves[:, 0] = torch.linspace(-2, -5, nknots)
            curves[:, 1:3] = -5
            curves[:, 3] = 0

    @classmethod
    def sizes(cls, weights: Weights) -> dict[str, Any]:
        return {
            "blocks": shape_of(weights, "blocks"),
            "nknots": len(weights["head.out.bias"]) // (2 * 4),
            "sentence_units": len(weights["sentence_in.bias"]),
        }

    def sharpen(self) -> None:
        """Adds to the detail of the three gains, which learning the mean has blurred."""
        nknots = len(self.knots)
        gain = sharpening(nknots, CONTRAST)
        window = torch.block_diag(gain, gain, gain, torch.eye(nknots))
        self.head.transform(torch.block_diag(window, window))

    def describe(self, frames: Frames) -> Tensor:
        """Each frame's input. The factors here and in `biases` bring inputs to about unit variance."""
        pitch_hz = frames.pitch_hz[..., None]
        octaves = (pitch_hz.clamp(LOWEST_HZ, HIGHEST_HZ) / LOWEST_HZ).log2()
        away = octaves * LEVELS_PER_OCTAVE - torch.arange(LEVELS, device=octaves.device)
        pitch = torch.cat([3 * (octaves - 2), 4 * (1 - away.abs()).clamp(min=0)], -1) * (pitch_hz > LOWEST_HZ)
        return torch.cat([0.4 * frames.features, frames.energy[..., None] / 2, pitch], -1)

    def biases(self, frames: Frames) -> Tensor:
        """[depth, batch, 1, width]: what each block is told of the voice and of the whole sentence."""
        hidden = self.sentence_in(torch.cat([8 * frames.style, 0.4 * frames.mean_features], -1)).relu()
        return self.sentence_out(hidden).view(len(hidden), len(self.blocks), 1, -1).transpose(0, 1)

    def predict(self, frames: Frames, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The curves, [batch, windows, 4, knots], and the envelopes, [batch, windows, SIZE].

        `mask`, [batch, frames], is false outside a sentence.
        """
        x = self.frames_in(self.describe(frames))
        for block, bias in zip(self.blocks, self.biases(frames), strict=True):
            x = block(x + bias, mask)
        gains, twist = self.head(x).view(len(x), -1, 4, len(self.knots)).split([3, 1], 2)
        steps = self.envelope_head(x).view(len(x), -1, ENVELOPE_STEPS).clamp(max=LOG_GAIN_MAX).exp()
        curves = torch.cat([gains.clamp(max=LOG_GAIN_MAX), twist], 2)
        return curves, steps.repeat_interleave(SIZE // ENVELOPE_STEPS, 2)

    def render(self, frames: Frames, noise: Tensor, mask: Tensor | None = None) -> Tensor:
        """Audio of [batch, frames * HOP], with a noise of [2, batch, noise_length(frames)]."""
        curves, envelopes = self.predict(frames, mask)
        windows = excite(frames, noise)[..., FIRST_WINDOW:].unfold(2, SIZE, STEP)[:, :, : curves.shape[1]]
        pulses, steady, pulsed = windows * torch.hann_window(SIZE, device=noise.device)
        spectra = (torch.fft.rfft(source) for source in (pulses, steady * envelopes, pulsed))
        return overlap_add(self.mix(curves, *spectra), STEP)
