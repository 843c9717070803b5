"""Log-mel frames to audio: pulses, steady noise and pulsed noise, each filtered in a short STFT."""

from typing import Any

import torch
from torch import Tensor, nn

from ..mel import BANDS, FFT, Comb, bank, pitch_feature, standardise, stft
from .filters import LOG_GAIN_MAX, SIZE, FilterNetwork, overlap_add, pulsed_noise
from .layers import Conv, Head, Shape, Stack, Weights, shape_of
from .tracker import TrackingVocoder, oscillate

STEP = 128  # between windows, of which a frame has two
LEAST_VOICED = 0.02  # below which a frame is noise alone, and costs less
NOISE_PERIOD = 128 * STEP  # in samples


def repeating_spectra(noise: Tensor) -> Tensor:
    """Those of the noise's beginning, over and over, so that the C need transform it only once."""
    nsamples = noise.shape[1]
    places = torch.arange(nsamples + SIZE - STEP, device=noise.device) % min(NOISE_PERIOD, nsamples)
    return torch.fft.rfft(
        noise[:, places].unfold(1, SIZE, STEP) * torch.hann_window(SIZE, device=noise.device)
    )


class SourceFilter(TrackingVocoder, FilterNetwork):
    def __init__(self, tracker: Shape = (96, 2), blocks: Shape = (192, 5), nknots: int = 96) -> None:
        super().__init__(tracker)
        self.comb = Comb()
        self.mel_in = Conv(2 * BANDS + 2, blocks[0], 3)
        self.blocks = Stack(*blocks)
        self.head = Head(blocks[0], 2 * 4 * nknots)
        self.level = nn.Linear(BANDS, nknots)
        self.place_knots(nknots)
        with torch.no_grad():  # untrained, each knot follows the bands that lie near it
            centres = bank().argmax(0) * (SIZE / FFT)
            away = self.knots.minimum(centres[-1])[:, None] - centres
            self.level.weight.copy_((-away.square() / 32).softmax(1))
            self.head.out.weight *= 0.1

    @classmethod
    def sizes(cls, weights: Weights) -> dict[str, Any]:
        tracker, blocks = shape_of(weights, "track_blocks"), shape_of(weights, "blocks")
        return {"tracker": tracker, "blocks": blocks, "nknots": len(weights["level.bias"])}

    def curves(self, mel: Tensor, pitch: Tensor, voiced: Tensor) -> Tensor:
        """[batch, steps, 4, knots]: the log gains of the three sources, and the pulses' twist."""
        x = torch.cat([standardise(mel), self.comb(pitch), pitch_feature(pitch), voiced[..., None]], -1)
        curves = self.head(self.blocks(self.mel_in(x))).view(len(mel), -1, 4, len(self.knots)).unbind(2)
        level = self.level(mel).repeat_interleave(2, 1)
        gains = [(level + curves[i] - i).clamp(max=LOG_GAIN_MAX) for i in range(3)]
        return torch.stack([*gains, curves[3]], 2)

    def render(self, mel: Tensor, pitch: Tensor, voiced: Tensor, noise: Tensor) -> Tensor:
        curves = self.curves(mel, pitch, voiced)
        voiced = torch.where(voiced < LEAST_VOICED, 0, voiced).repeat_interleave(2, 1)[..., None]
        half_phase, train = oscillate(pitch)
        pulses, pulsed = (stft(x, SIZE, STEP) * voiced for x in (train, pulsed_noise(noise[1], half_phase)))
        return overlap_add(self.mix(curves, pulses, repeating_spectra(noise[0]), pulsed), STEP)
