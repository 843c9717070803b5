"""Measures the pitch of recorded speech, for labels and for scores."""

import math

import numpy as np
import torch
from torch import Tensor

from .mel import FFT, HOP, LOWEST_HZ, OCTAVES, RATE, magnitudes

CANDIDATES = 256
JUMP_COST = 1.5  # in correlation, for an octave between one frame and the next
LEAST_CORRELATION, LEAST_POWER = 0.25, 1.0  # of a voiced frame


def correlations(audio: Tensor) -> tuple[Tensor, Tensor]:
    """How well each frame repeats at each candidate's period, [frames, CANDIDATES], and its power."""
    hz = torch.linspace(0, RATE / 2, FFT // 2 + 1)
    periods = 1 / (LOWEST_HZ * 2 ** torch.linspace(0, OCTAVES, CANDIDATES))
    # Above 2.5 kHz harmonics blur, and an exponent under 2 keeps one formant from ruling.
    spectra = magnitudes(audio[None], FFT, HOP)[0] ** 1.3 * (hz > 60) / (1 + (hz / 2500) ** 4)
    power = spectra.sum(1)
    return spectra @ (2 * math.pi * hz.outer(periods)).cos() / power[:, None], power


def best_path(scores: Tensor) -> Tensor:
    """Viterbi's choice of a candidate for each frame."""
    octaves = torch.linspace(0, OCTAVES, CANDIDATES)
    costs = JUMP_COST * (octaves - octaves[:, None]).abs()
    totals = scores.clone()
    for t in range(1, len(scores)):
        totals[t] += (totals[t - 1] - costs).amax(1)
    path = [totals[-1].argmax()]
    for earlier in totals[:-1].flip(0):
        path.append((earlier - costs[path[-1]]).argmax())
    return torch.stack(path[::-1])


def bridge(pitch: Tensor, correlation: Tensor, power: Tensor) -> tuple[Tensor, Tensor]:
    """Decides which frames are voiced, and draws the pitch straight across the others."""
    voiced, time = (correlation > LEAST_CORRELATION) & (power > LEAST_POWER), torch.arange(len(pitch))
    if voiced.any():
        pitch = torch.from_numpy(np.interp(time, time[voiced], pitch[voiced])).float()
    return pitch, voiced


def track(audio: Tensor) -> tuple[Tensor, Tensor]:
    """Each frame's pitch, drawn straight across the unvoiced ones, and whether it is voiced."""
    scores, power = correlations(audio)
    at, time = best_path(scores).clamp(1, CANDIDATES - 2), torch.arange(len(scores))
    below, peak, above = (scores[time, at + i] for i in (-1, 0, 1))
    vertex = (0.5 * (above - below) / (2 * peak - below - above).clamp(min=1e-6)).clamp(-1, 1)
    pitch = (at + vertex) * (OCTAVES / (CANDIDATES - 1))
    return bridge(pitch, peak, power)


def confirm(audio: Tensor, hz: Tensor) -> tuple[Tensor, Tensor]:
    """The same, given the pitch that each frame was meant to have. It has no errors of an octave."""
    scores, power = correlations(audio)
    pitch = (hz.clamp(min=LOWEST_HZ) / LOWEST_HZ).log2().clamp(max=OCTAVES)
    nearest = (pitch * ((CANDIDATES - 1) / OCTAVES)).round().long()
    return bridge(pitch, scores[torch.arange(len(scores)), nearest] * (hz > LOWEST_HZ), power)


def deviation(audio: Tensor) -> float:
    """The standard deviation of the voiced frames' pitch, in semitones."""
    pitch, voiced = track(audio)
    return 12 * float(pitch[voiced].std()) if voiced.sum() > 1 else 0.0
