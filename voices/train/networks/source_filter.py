"""Log-mel frames to audio: pulses, steady noise and pulsed noise, each filtered in a short STFT."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..mel import BANDS, FFT, Comb, bank, pitch_feature, standardise, stft
from .layers import Conv, FixedLinear, Head, Shape, Stack, Weights, shape_of
from .tracker import TrackingVocoder, oscillate

SIZE, STEP = 512, 128  # of the STFT, which takes two steps a frame


def excite(pitch: Tensor, noise: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    half_phase, pulses = oscillate(pitch)
    return pulses, noise[0], noise[1] * 2 * half_phase.cos() ** 4


class SourceFilter(TrackingVocoder):
    knots: Tensor

    def __init__(self, tracker: Shape = (96, 2), blocks: Shape = (192, 5), nknots: int = 96) -> None:
        super().__init__(tracker)
        self.comb = Comb()
        self.mel_in = Conv(2 * BANDS + 2, blocks[0], 3)
        self.blocks = Stack(*blocks)
        self.head = Head(blocks[0], 2 * 4 * nknots)
        self.level = nn.Linear(BANDS, nknots)
        # A filter is drawn through knots, which lie one bin apart at the bottom and wider above.
        u = torch.linspace(0, 1, nknots)
        self.register_buffer("knots", (nknots - 1) * u + (SIZE // 2 + 1 - nknots) * u**3, persistent=False)
        causal = torch.cat([torch.ones(1), torch.full([SIZE // 2 - 1], 2), torch.ones(1)])
        cepstra = torch.fft.irfft(self.draw(torch.eye(nknots)))[:, : len(causal)] * causal
        self.minimum_phase = FixedLinear(torch.fft.rfft(cepstra, SIZE).imag.T)
        with torch.no_grad():  # untrained, each knot follows the bands that lie near it
            centres = bank().argmax(0) * (SIZE / FFT)
            away = self.knots.minimum(centres[-1])[:, None] - centres
            self.level.weight.copy_((-away.square() / 32).softmax(1))
            self.head.out.weight *= 0.1

    @classmethod
    def sizes(cls, weights: Weights) -> dict[str, Any]:
        tracker, blocks = shape_of(weights, "track_blocks"), shape_of(weights, "blocks")
        return {"tracker": tracker, "blocks": blocks, "nknots": len(weights["level.bias"])}

    def draw(self, values: Tensor) -> Tensor:
        """Straight lines through values at the knots: [..., knots] to [..., bins]."""
        bins = torch.arange(SIZE // 2 + 1.0, device=values.device)
        below = (torch.searchsorted(self.knots, bins, right=True) - 1).clamp(max=len(self.knots) - 2)
        part = (bins - self.knots[below]) / self.knots.diff()[below]
        return torch.lerp(values[..., below], values[..., below + 1], part)

    def curves(self, mel: Tensor, pitch: Tensor, voiced: Tensor) -> Tensor:
        """[batch, steps, 4, knots]: the log gains of the three sources, and the pulses' twist."""
        x = torch.cat([standardise(mel), self.comb(pitch), pitch_feature(pitch), voiced[..., None]], -1)
        curves = self.head(self.blocks(self.mel_in(x))).view(len(mel), -1, 4, len(self.knots)).unbind(2)
        level = self.level(mel).repeat_interleave(2, 1)
        return torch.stack([*((level + curves[i] - i).clamp(max=3) for i in range(3)), curves[3]], 2)

    def render(self, mel: Tensor, pitch: Tensor, voiced: Tensor, noise: Tensor) -> Tensor:
        tone, hiss, breath, twist = self.curves(mel, pitch, voiced).unbind(2)
        voiced = voiced.repeat_interleave(2, 1)[..., None]
        phase = self.minimum_phase(tone) + self.draw(twist)
        pulses, steady, pulsed = (stft(source, SIZE, STEP) for source in excite(pitch, noise))
        spectrum = (
            pulses * torch.polar(self.draw(tone).exp() * voiced, phase)
            + steady * self.draw(hiss).exp()
            + pulsed * self.draw(breath).exp() * voiced
        )
        pieces = torch.fft.irfft(spectrum) * torch.hann_window(SIZE, device=mel.device) / 1.5
        quarters = pieces.split(STEP, -1)
        audio = torch.stack([functional.pad(x, (0, 0, i, 3 - i)) for i, x in enumerate(quarters)]).sum(0)
        margin = (SIZE - STEP) // 2
        return audio.flatten(1)[:, margin:-margin]
