import random
from collections.abc import Iterator, Mapping, Sized
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor, nn

from ..corpus import Corpus
from ..networks.layers import Network
from ..voice import Voice

WARM_UP = 100  # steps over which the rate rises


class Losses(NamedTuple):
    objectives: list[Tensor]  # one for each learner; any after the last of these rests
    shown: dict[str, Tensor]


class Material(Protocol):
    """A corpus of any kind."""

    device: torch.device

    @property
    def sentences(self) -> Sized: ...


AnyCorpus = TypeVar("AnyCorpus", bound=Material)


class BaseRecipe(Generic[AnyCorpus]):
    steps: ClassVar[int]  # by default
    rate: ClassVar[float]  # the peak learning rate, on a CPU's batches
    betas: ClassVar[tuple[float, float]] = 0.9, 0.98
    clip: ClassVar[float] = 1.0  # the longest gradient
    optimiser: ClassVar[str] = "adamw"  # by default

    network: Network
    progress = 0.0  # from 0 to 1, which the loop keeps

    def __init__(self, name: str, voice: Voice, corpus: AnyCorpus) -> None:
        """Starts from the voice's seed of that name if it has one, and otherwise from nothing."""
        self.name, self.voice, self.device = name, voice, corpus.device
        self.scale = 16 if self.device.type == "cuda" else 1  # of a batch
        self.begin(corpus)

    def begin(self, corpus: AnyCorpus) -> None:
        raise NotImplementedError

    def material(self, corpus: AnyCorpus) -> AnyCorpus:
        """What it learns from."""
        return corpus

    def learners(self) -> list[nn.Module]:
        """Each has an optimiser of its own."""
        return [self.network]

    def losses(self, corpus: AnyCorpus, chance: random.Random) -> Iterator[Losses]:
        """Of one batch after another."""
        raise NotImplementedError

    def rate_shares(self, step: int) -> list[float]:
        """Each learner's share of the peak rate."""
        return [min(step / WARM_UP, falling(self.progress))] * len(self.learners())

    def constrain(self, step: int) -> None:
        """Follows each update."""

    def finish(self, corpus: AnyCorpus) -> None:
        """Follows the last."""


class Recipe(BaseRecipe[Corpus]):
    """For a network of a voice, which learns from a teacher's speech."""


def falling(progress: float) -> float:
    """The share of a rate that holds, and then falls in a straight line over the last 70%."""
    return min(1, 0.01 + (1 - progress) / 0.7)


def mean(x: Tensor, weight: Tensor) -> Tensor:
    return (x * weight).sum() / weight.expand_as(x).sum().clamp(min=1)


def weighted_sum(losses: Mapping[str, Tensor], weights: Mapping[str, float]) -> Tensor:
    return torch.stack([weights[key] * loss for key, loss in losses.items()]).sum()
