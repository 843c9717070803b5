"""The signal path of the source-filter vocoders: pulses and two noises, each filtered in a short STFT."""

import torch
from torch import Tensor
from torch.nn import functional

from .layers import FixedLinear, Network

SIZE = 512  # of the STFT
BINS = SIZE // 2 + 1
LOG_GAIN_MAX = 3


def pulse_train(half_phase: Tensor, cycles: Tensor) -> Tensor:
    """Band-limited pulses of unit power, given half of each sample's phase, which must not be 0."""
    harmonics = (0.5 / cycles).floor()
    return (((2 * harmonics + 1) * half_phase).sin() / half_phase.sin() - 1) * cycles.sqrt()


def pulsed_noise(noise: Tensor, half_phase: Tensor) -> Tensor:
    """Noise that swells at each pulse."""
    return noise * 2 * half_phase.cos() ** 4


def overlap_add(spectra: Tensor, step: int) -> Tensor:
    """[batch, windows, BINS] to [batch, windows * step]. Window t is centred on sample (t + 1/2) * step."""
    padding = -SIZE % step
    window = functional.pad(torch.hann_window(SIZE, device=spectra.device), (0, padding)).view(-1, step)
    # The analysis had the same window. Unless the step divides it, the squares add up to a ripple.
    window = window / window.square().sum(0)
    pieces = functional.pad(torch.fft.irfft(spectra), (0, padding)).unflatten(-1, window.shape) * window
    last = len(window) - 1
    shifted = [functional.pad(piece, (0, 0, i, last - i)) for i, piece in enumerate(pieces.unbind(2))]
    margin = (SIZE - step) // 2
    return torch.stack(shifted).sum(0).flatten(1)[:, margin : margin + spectra.shape[1] * step]


class FilterNetwork(Network):
    """Predicts four curves for each window: the log gains of the three sources, and the pulses' twist,
    which is added to the phase of a minimum-phase filter."""

    knots: Tensor

    def place_knots(self, nknots: int) -> None:
        """A curve is drawn through knots, which lie one bin apart at the bottom and wider above."""
        u = torch.linspace(0, 1, nknots)
        self.register_buffer("knots", (nknots - 1) * u + (BINS - nknots) * u**3, persistent=False)
        causal = torch.cat([torch.ones(1), torch.full([BINS - 2], 2), torch.ones(1)])
        cepstra = torch.fft.irfft(self.draw(torch.eye(nknots)))[:, :BINS] * causal
        self.minimum_phase = FixedLinear(torch.fft.rfft(cepstra, SIZE).imag.T)

    def draw(self, values: Tensor) -> Tensor:
        """Straight lines through values at the knots: [..., knots] to [..., BINS].

        It is a product with a matrix, whose gradient costs far less than that of indexing.
        """
        bins = torch.arange(float(BINS), device=values.device)
        below = (torch.searchsorted(self.knots, bins, right=True) - 1).clamp(max=len(self.knots) - 2)
        part = (bins - self.knots[below]) / self.knots.diff()[below]
        rows = torch.eye(len(self.knots), device=values.device)
        return values @ torch.lerp(rows[:, below], rows[:, below + 1], part)

    def mix(self, curves: Tensor, pulses: Tensor, steady: Tensor, pulsed: Tensor) -> Tensor:
        """Filters the sources' spectra, [batch, windows, BINS], by curves of [batch, windows, 4, knots]."""
        tone, hiss, breath, twist = curves.unbind(2)
        phase = self.minimum_phase(tone) + self.draw(twist)
        return (
            pulses * torch.polar(self.draw(tone).exp(), phase)
            + steady * self.draw(hiss).exp()
            + pulsed * self.draw(breath).exp()
        )
