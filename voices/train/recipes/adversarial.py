"""The parallel vocoders learn to match the teacher's spectra, and to pass for it with critics."""

import math
import random
from collections.abc import Iterator
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..corpus import Corpus, Speech
from ..mel import HOP, OCTAVES, RATE, log_mel
from ..networks.critics import critics
from ..networks.melgan import MelGAN
from ..networks.source_filter import SourceFilter
from ..networks.tracker import PITCH_BINS, TrackingVocoder, read_pitch
from .material import predicted
from .recipe import Losses, Recipe, mean

SENTENCES = 2000  # whose predicted frames are heard, beside all the true ones
CLIPS, JUDGED = 4, 1
CLIP_FRAMES, MARGIN = 80, 16  # the margins lack context, and do not count
UNOPPOSED = 0.1  # of the run, while the critics get used to the speaker


def tracking_loss(logits: Tensor, voicing: Tensor, speech: Speech) -> Tensor:
    away = torch.arange(PITCH_BINS, device=logits.device) - speech.pitch[..., None] * (
        (PITCH_BINS - 1) / OCTAVES
    )
    surprise = -((-away.square() / 4.5).softmax(-1) * logits.log_softmax(-1)).sum(-1)
    return mean(surprise, 0.1 + speech.voiced) + functional.binary_cross_entropy_with_logits(
        voicing, speech.voiced.float()
    )


def spectral_loss(made: Tensor, real: Tensor) -> Tensor:
    pairs = (
        (log_mel(x, size, size // 8, RATE / 2) for x in (made, real)) for size in (128, 256, 512, 1024, 2048)
    )
    return torch.stack([functional.l1_loss(*pair) for pair in pairs]).mean()


def contest(judges: nn.ModuleList, made: Tensor, real: Tensor) -> dict[str, Tensor]:
    """The critics' loss, and the vocoder's two: for their verdicts, and for what their layers find."""
    judging, fooling, matching = made.new_zeros(3)
    for critic in judges:
        (*of_made, on_made), (*of_real, on_real) = critic(made), critic(real)
        judging = judging + on_made.float().square().mean() + (1 - on_real.float()).square().mean()
        fooling = fooling + (1 - on_made.float()).square().mean()
        for a, b in zip(of_made, of_real, strict=True):
            matching = matching + functional.l1_loss(a, b.detach()).float()
    return {"judging": judging, "fooling": fooling, "matching": matching}


class AdversarialRecipe(Recipe):
    steps, rate, betas, clip = 2000, 5e-4, (0.8, 0.99), 100
    kind: ClassVar[type[SourceFilter | MelGAN]]
    network: TrackingVocoder

    def begin(self, corpus: Corpus) -> None:
        self.network, self.critics = self.voice.seed(self.name, self.kind) or self.kind(), critics()

    def material(self, corpus: Corpus) -> Corpus:
        chosen = corpus.sentences[:: math.ceil(len(corpus.sentences) / (SENTENCES * self.scale))]
        return Corpus(
            corpus.about, corpus.sentences + predicted(chosen, self.voice, self.device), self.device
        )

    def learners(self) -> list[nn.Module]:
        return [self.network, self.critics]

    def losses(self, corpus: Corpus, chance: random.Random) -> Iterator[Losses]:
        inner, judged = slice(MARGIN * HOP, -MARGIN * HOP), JUDGED * self.scale
        for speech in corpus.clips(CLIPS * self.scale, CLIP_FRAMES, chance):
            logits, voicing = self.network.listen(speech.mel)
            settled = self.progress > UNOPPOSED
            # Until then an untrained tracker would mislead it, and the true pitch stands in.
            pitch, voiced = (
                (read_pitch(logits), voicing.sigmoid()) if settled else (speech.pitch, speech.voiced.float())
            )
            real = speech.audio.flatten(1)
            made = self.network.render(
                speech.mel, pitch.detach(), voiced.detach(), torch.randn(2, *real.shape, device=self.device)
            )
            made, real = made[:, inner], real[:, inner]
            shown = {
                "spectral": spectral_loss(made, real),
                "tracking": tracking_loss(logits, voicing, speech),
            }
            shown |= contest(self.critics, made[:judged], real[:judged])
            own = (
                30 * shown["spectral"]
                + 5 * shown["tracking"]
                + settled * (shown["fooling"] + shown["matching"])
            )
            yield Losses([own, shown["judging"]], shown)


class SourceFilterRecipe(AdversarialRecipe):
    kind = SourceFilter


class MelGANRecipe(AdversarialRecipe):
    kind = MelGAN
