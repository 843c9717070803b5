"""FastSpeech learns the teacher's frames, given its timing and pitch; and those from the text."""

import math
import random
from collections.abc import Iterator

import torch
from torch import Tensor

from ..corpus import Corpus, Speech
from ..networks.acoustic import Acoustic
from ..networks.fastspeech import FastSpeech
from .recipe import Losses, Recipe, mean, weighted_sum

BATCH_FRAMES, DROPOUT = 6000, 0.1
# Intonation needs far more sentences than sounds do, and costs less. So only this share of a batch is
# decoded.
DECODED = 1 / 3
WEIGHTS = {"mel": 1, "pitch": 4, "length": 0.5}


def within(speech: Speech) -> Tensor:
    """Which frames of a batch lie before the end of their sentence."""
    return torch.arange(speech.mel.shape[1], device=speech.mel.device) < speech.frames.sum(1, keepdim=True)


def pitch_loss(pitch: Tensor, speech: Speech) -> Tensor:
    """In octaves. The square makes a missed accent count for more than many small errors."""
    error = (pitch - speech.pitch).abs()
    return mean(error + 3 * error.square(), within(speech) * (0.2 + speech.voiced))


def length_loss(lengths: Tensor, speech: Speech) -> Tensor:
    """Poisson's deviance is least at the mean, so that a sentence's length comes out right."""
    natural = speech.natural.clamp(min=1)
    return mean(lengths - natural - natural * (lengths / natural).log(), speech.ids > 0)


def learn_symbols(network: Acoustic, corpus: Corpus) -> None:
    for id_, symbol in corpus.symbols().items():
        network.symbols[network.symbols == ord(symbol)] = 0  # another teacher may have had another id for it
        network.symbols[id_] = ord(symbol)


class FastSpeechRecipe(Recipe):
    steps, rate, optimiser = 2000, 1.5e-3, "muon"
    network: FastSpeech

    def begin(self, corpus: Corpus) -> None:
        self.network = self.voice.seed(self.name, FastSpeech) or FastSpeech()
        learn_symbols(self.network, corpus)

    def losses(self, corpus: Corpus, chance: random.Random) -> Iterator[Losses]:
        network = self.network
        for speech in corpus.passages(BATCH_FRAMES * self.scale, chance):
            encoded, mask = network.encode(speech.ids, DROPOUT), within(speech)
            states = network.spread(encoded, speech.frames)
            some = chance.sample(range(len(mask)), math.ceil(DECODED * len(mask)))
            mel = network.mel(states[some], speech.pitch[some], mask[some])
            shown = {
                "mel": mean((mel - speech.mel[some]).abs(), mask[some, :, None]),
                "pitch": pitch_loss(network.pitch(states, mask), speech),
                "length": length_loss(network.lengths(encoded, speech.ids > 0), speech),
            }
            yield Losses([weighted_sum(shown, WEIGHTS)], shown)
