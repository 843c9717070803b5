import random
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from ..corpus import Corpus
from ..networks.layers import Network
from ..voice import Voice


class Losses(NamedTuple):
    objectives: list[Tensor]  # one for each learner
    shown: dict[str, Tensor]


class Recipe:
    steps: ClassVar[int]  # by default
    rate: ClassVar[float]  # the peak learning rate, on a CPU's batches
    betas: ClassVar[tuple[float, float]] = 0.9, 0.98
    clip: ClassVar[float] = 1.0  # the longest gradient
    optimiser: ClassVar[str] = "adamw"  # by default

    network: Network
    progress = 0.0  # from 0 to 1, which the loop keeps

    def __init__(self, name: str, voice: Voice, corpus: Corpus) -> None:
        """Starts from the voice's seed of that name if it has one, and otherwise from nothing."""
        self.name, self.voice, self.device = name, voice, corpus.device
        self.scale = 16 if self.device.type == "cuda" else 1  # of a batch
        self.begin(corpus)

    def begin(self, corpus: Corpus) -> None:
        raise NotImplementedError

    def material(self, corpus: Corpus) -> Corpus:
        """What it learns from."""
        return corpus

    def learners(self) -> list[nn.Module]:
        """Each has an optimiser of its own."""
        return [self.network]

    def losses(self, corpus: Corpus, chance: random.Random) -> Iterator[Losses]:
        """Of one batch after another."""
        raise NotImplementedError

    def constrain(self, step: int) -> None:
        """Follows each update."""

    def finish(self, corpus: Corpus) -> None:
        """Follows the last."""


def mean(x: Tensor, weight: Tensor) -> Tensor:
    return (x * weight).sum() / weight.expand_as(x).sum().clamp(min=1)
