"""The Transformer learns from the voice's FastSpeech, which reads it all the texts.

The teacher's own speech is scarce and partly chance. A network that cannot look ahead averages that
chance into jitter, which a vocoder makes audible. FastSpeech's is smooth, and there is no end to it.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..corpus import Corpus
from ..networks.acoustic import align, pick
from ..networks.fastspeech import FastSpeech
from ..networks.transformer import CEPSTRA, DWELL, STEP, Text, Transformer, envelope
from .recipe import Losses, Recipe, mean

BATCH_SYMBOLS, DEAF = 500, 0.2
PACED = 24  # sentences on which the pace is set
WEIGHTS = {"mel": 1, "mel_slope": 1, "pitch": 1, "pitch_slope": 6, "tone": 1, "envelope": 0.2, "move": 0.2}


class Lesson(NamedTuple):
    frames: Tensor  # [batch, symbols], in whole steps
    mask: Tensor  # [batch, frames]
    pitch: Tensor
    mel: Tensor


class TransformerRecipe(Recipe):
    steps, rate = 7000, 8e-4
    network: Transformer

    def begin(self, corpus: Corpus) -> None:
        tutor = self.voice.load("fastspeech", FastSpeech)
        if not tutor:
            raise ValueError("the transformer learns from this voice's FastSpeech: add --train fastspeech")
        self.tutor = tutor.to(self.device).train()  # for bfloat16
        self.network = self.voice.seed(self.name, Transformer) or Transformer()
        self.network.symbols.copy_(tutor.symbols)

    @torch.no_grad()
    def lesson(self, ids: Tensor) -> Lesson:
        encoded = self.tutor.encode(ids)
        frames = (
            STEP * (self.tutor.lengths(encoded, ids > 0) / STEP).round().long().clamp(1, DWELL) * (ids > 0)
        )
        states = self.tutor.spread(encoded, frames)
        mask = torch.arange(states.shape[1], device=self.device) < frames.sum(1, keepdim=True)
        pitch = self.tutor.pitch(states, mask)
        return Lesson(frames, mask, pitch, self.tutor.mel(states, pitch, mask))

    @torch.no_grad()
    def overhear(self, text: Text, symbol: Tensor, dwell: Tensor) -> Tensor:
        """What each step will hear. The true envelopes would tell it what, in use, it cannot know.

        So they come from a first pass that hears nothing; and some sentences practise that.
        """
        silence = torch.zeros(*symbol.shape, CEPSTRA, device=self.device)
        guessed = functional.pad(self.network.steps(text, silence, symbol, dwell).envelope, (0, 0, 1, -1))
        return guessed * (torch.rand(len(symbol), 1, 1, device=self.device) > DEAF)

    def losses(self, corpus: Corpus, chance: random.Random) -> Iterator[Losses]:
        network = self.network
        for ids in corpus.readings(BATCH_SYMBOLS * self.scale, chance):
            frames, mask, pitch, mel = self.lesson(ids)
            owner, before = align(frames, torch.arange(mask.shape[1], device=self.device))
            symbol, dwell, live = owner[:, ::STEP], before[:, ::STEP] // STEP, mask[:, ::STEP]
            envelopes = envelope(mel[:, STEP - 1 :: STEP])
            leaves = (STEP * (dwell + 1) == pick(frames, symbol)).float()
            true_tones = torch.zeros_like(ids).float().scatter_add_(1, owner, pitch * mask) / frames.clamp(
                min=1
            )

            # The steps get the predicted tones, so that they learn to join those that do not quite meet.
            encoded = network.encode(ids)
            tones = network.tones(encoded, ids > 0)
            text = network.read(encoded, tones.detach(), ids > 0)
            steps = network.steps(text, self.overhear(text, symbol, dwell), symbol, dwell)
            mel_error, pitch_error = network.mel(steps.states, pitch) - mel, steps.pitch - pitch
            shown = {
                "mel": mean(mel_error.abs(), mask[..., None]),
                "mel_slope": mean(mel_error.diff(dim=1).abs(), mask[:, 1:, None]),
                "pitch": mean(pitch_error.abs(), mask),
                "pitch_slope": mean(pitch_error.diff(dim=1).abs(), mask[:, 1:]),
                "tone": mean((tones - true_tones).abs(), frames.sqrt()),
                "envelope": mean((steps.envelope - envelopes).abs(), live[..., None]),
                "move": mean(
                    functional.binary_cross_entropy_with_logits(steps.move, leaves, reduction="none"), live
                ),
            }
            yield Losses([torch.stack([WEIGHTS[key] * loss for key, loss in shown.items()]).sum()], shown)

    @torch.no_grad()
    def finish(self, corpus: Corpus) -> None:
        """Sets the pace to FastSpeech's. A patience of a half would give median lengths, not mean ones."""
        # They go in one batch, as a step of speech costs little more for many sentences than for one.
        texts = random.Random(0).sample(corpus.texts, min(PACED, len(corpus.texts)))
        ids = pad_sequence([torch.tensor(text) for text in texts], batch_first=True).to(self.device)
        wanted = float((self.tutor.lengths(self.tutor.encode(ids), ids > 0) * (ids > 0)).sum())
        low, high = 0.0, 1.0
        for _ in range(6):
            self.network.patience.fill_(trial := (low + high) / 2)
            hurried = int(self.network.speak(ids)[2].sum()) < wanted
            low, high = (low, trial) if hurried else (trial, high)
