"""The vocoder learns the generator's spectra and phases alone, and then to pass for it with critics."""

import random
from collections.abc import Iterator

import torch
from torch import Tensor, nn

from ..mel import magnitudes, stft
from ..networks.critics import critics
from ..networks.kokoro_filter import KokoroFilter, noise_length
from ..recipes.adversarial import CLIPS, JUDGED, contest, spectral_loss
from ..recipes.recipe import WARM_UP, BaseRecipe, Losses, falling, mean, weighted_sum
from .corpus import Clips, Corpus

CLIP_FRAMES, MARGIN = 112, 16  # the margins lack context, and do not count
FEATURE_NOISE = 0.1  # the most that is added, as features differ a little from one precision to another
WEIGHTS = {"spectral": 30, "phase": 6, "burst": 10}
BURST_BANDS = 3, 3, 5, 8, 12, 2  # in bins of 375 Hz; the first and the last do not count

ALONE = 0.3  # of the run, before there are critics
ALONE_FALLING = 0.6  # of that time, at its end, over which the rate falls
UNOPPOSED = 0.02  # of the rest, while the critics get used to the voices; and again, while they come to count
LATER_RATE, CRITICS_RATE = 0.25, 0.2  # as shares of the peak, once there are critics


def phase_loss(made: Tensor, real: Tensor) -> Tensor:
    """0 where two spectra are the same, and 2 where they are opposite. Loud bins count for more.

    The pulses follow the same pitch as the generator's source, so their phases can be made to agree.
    """
    ours, theirs = (torch.view_as_real(stft(x, 512, 128)) for x in (made, real))
    power = theirs.square().sum(-1) + 1e-8
    return mean(1 - 2 * (ours * theirs).sum(-1) / (ours.square().sum(-1) + power), power**0.35)


def burst_loss(made: Tensor, real: Tensor) -> Tensor:
    """Compares a few bands in windows of under 3 ms. The levels are not logarithms, so peaks count."""

    def levels(audio: Tensor) -> Tensor:
        bands = magnitudes(audio, 64, 16).square().split(list(BURST_BANDS), -1)[1:-1]
        return (torch.stack([band.sum(-1) for band in bands], -1).flatten(1) + 1e-7) ** 0.25

    ours, theirs = levels(made), levels(real)
    return ((ours - theirs).norm(dim=1) / ours.shape[1] ** 0.5 / (theirs.mean(1) + 0.03)).mean()


class KokoroFilterRecipe(BaseRecipe[Corpus]):
    steps, rate, betas, clip, optimiser = 20000, 5e-4, (0.8, 0.99), 100, "muon"
    network: KokoroFilter

    def begin(self, corpus: Corpus) -> None:
        self.network, self.critics = self.voice.seed(self.name, KokoroFilter) or KokoroFilter(), critics()

    def learners(self) -> list[nn.Module]:
        return [self.network, self.critics]

    @property
    def contest_progress(self) -> float:
        """From 0 to 1 while there are critics, and below 0 before."""
        return (self.progress - ALONE) / (1 - ALONE)

    def rate_shares(self, step: int) -> list[float]:
        if self.contest_progress < 0:
            left = min((1 - self.progress / ALONE) / ALONE_FALLING, 1)
            share = LATER_RATE + (1 - LATER_RATE) * left
            return [min(step / WARM_UP, share), 0]
        share = falling(self.contest_progress)
        return [LATER_RATE * share, CRITICS_RATE * min(self.contest_progress / UNOPPOSED, share)]

    def render(self, clips: Clips) -> Tensor:
        frames, count = clips.frames, len(clips.mask)
        if self.network.training:
            spread = FEATURE_NOISE * torch.rand(count, 1, 1, device=self.device)
            frames = frames._replace(features=frames.features + spread * torch.randn_like(frames.features))
        noise = torch.randn(2, count, noise_length(CLIP_FRAMES), device=self.device)
        return self.network.render(frames, noise, clips.mask).view_as(clips.audio) * clips.mask[..., None]

    def losses(self, corpus: Corpus, chance: random.Random) -> Iterator[Losses]:
        judged = JUDGED * self.scale
        for clips in corpus.clips(CLIPS * self.scale, CLIP_FRAMES, MARGIN, chance):
            made, real = (x[:, MARGIN:-MARGIN].flatten(1) for x in (self.render(clips), clips.audio))
            shown = {
                "spectral": spectral_loss(made, real),
                "phase": phase_loss(made, real),
                "burst": burst_loss(made, real),
            }
            own = weighted_sum(shown, WEIGHTS)
            if self.contest_progress < 0:
                yield Losses([own], shown)
                continue
            shown |= contest(self.critics, made[:judged], real[:judged])
            weight = min(max(self.contest_progress / UNOPPOSED - 1, 0), 1)
            yield Losses([own + weight * (shown["fooling"] + shown["matching"]), shown["judging"]], shown)

    def finish(self, corpus: Corpus) -> None:
        self.network.sharpen()
